"""Adds and removes games. Stopped at any point, it leaves a store that works."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from armybuilder.catalog.battlescribe.documents import flag
from armybuilder.catalog.battlescribe.folder import read_data_file
from armybuilder.files.disk import write_file
from armybuilder.files.lock import holding
from armybuilder.files.source import FORMAT
from armybuilder.library.installed import store
from armybuilder.library.installed.download import Progress
from armybuilder.library.installed.naming import game_for
from armybuilder.library.installed.sources import FetchedGame, digest_of
from armybuilder.library.installed.store import Game, InstalledFile, VersionIndex
from armybuilder.library.installed.versions import is_older
from armybuilder.model.report import InputError

STAGING, LOCK = ".staging", ".lock"


class Installation(NamedTuple):
    game: Game
    before: str  # the version that was current, if any
    unread: list[str]  # why each data file that is left out could not be read
    version: str  # the one that was asked for, which is current unless it was held back
    is_older: bool = False  # than the one that was current
    differs_from: str = ""  # a version that states the same commit, but holds other data
    repaired: tuple[str, ...] = ()  # the files that were damaged or missing


@contextmanager
def _own_store(progress: Progress = lambda words: None) -> Iterator[Path]:
    """Gives a place to build in. What a killed run left there goes first."""
    games = store.home() / "games"
    try:
        with holding(games / LOCK, lambda: progress("Waiting for another installation")):
            games.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(games / STAGING, ignore_errors=True)
            # The first release kept this in place of packs.
            shutil.rmtree(store.home() / "prepared", ignore_errors=True)
            try:
                yield games / STAGING
            finally:
                shutil.rmtree(games / STAGING, ignore_errors=True)
    except OSError as error:
        raise InputError.of(f"cannot write: {error.strerror}", "bad-file", str(games)) from None


def member_of(path: Path) -> InstalledFile:
    document = read_data_file(path)
    root = document.root
    kind = (
        "system" if root.tag == "gameSystem" else "library" if flag(root, "library") else "faction"
    )
    return InstalledFile(path.name, document.id, document.name, root.get("revision", ""), kind)


def _known_members(digests: dict[str, str], version: str) -> dict[str, InstalledFile]:
    """The files that a stored version has read already, which saves parsing them again."""
    for game in store.sound_games():
        with suppress(InputError):
            index = game.contents(version)
            same = {file for file, digest in index.digests.items() if digests.get(file) == digest}
            return {member.file: member for member in index.members if member.file in same}
    return {}


def _stage(
    fetched: FetchedGame, staging: Path, progress: Progress
) -> tuple[VersionIndex, list[str]]:
    """Writes the data files, and says why any of them is left out."""
    staging.mkdir()
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in fetched.files.items()}
    known = _known_members(digests, fetched.version)
    members, unread = [], []
    for number, (name, data) in enumerate(sorted(fetched.files.items()), 1):
        progress(f"Reading file {number} of {len(fetched.files)}")
        write_file(staging / name, data)
        try:
            member = known.get(name) or member_of(staging / name)
            if name.lower() == store.INDEX:
                raise InputError.of("the store needs that name for itself; rename the file")
            members.append(member)
        except InputError as error:
            (staging / name).unlink()
            # A repository has other JSON and XML files too.
            if not name.lower().endswith((".json", ".xml", ".zip")) or b'"catalogue"' in data[:99]:
                unread.append(f"{name}: {error.problems[0].message}")
    if not any(member.kind == "system" for member in members):
        cause = "; ".join(["it has no game system (.gst) at its top", *unread[:3]])
        raise InputError.of(f"{fetched.source} is not a game: {cause}", "bad-catalog")
    return VersionIndex(members, {m.file: digests[m.file] for m in members}, fetched.date), unread


def _write_index(folder: Path, index: VersionIndex) -> None:
    files = [member._asdict() for member in index.members]
    stated = {"format": FORMAT, "date": index.date, "files": files, "digests": index.digests}
    write_file(folder / store.INDEX, json.dumps(stated, indent=1).encode())


def _stored_index(game: Game, version: str) -> VersionIndex | None:
    with suppress(InputError):
        return game.contents(version)
    return None


def _has_content(path: Path, data: bytes | None) -> bool:
    return data is not None and path.is_file() and path.read_bytes() == data


def _is_data_file(path: Path) -> bool:
    with suppress(InputError):
        return bool(member_of(path))
    return False


def _holds_other_data(game: Game, fetched: FetchedGame, staged: VersionIndex) -> bool:
    """Whether the stored version of that name is other data, rather than the same or damaged."""
    folder, stored = game.folder / fetched.version, _stored_index(game, fetched.version)
    if not folder.is_dir() or fetched.version == digest_of(fetched.files):
        return False
    if stored and stored.digests:
        return stored.digests != staged.digests
    if stored and {member.file for member in stored.members} != staged.digests.keys():
        return True
    # With no digests to go by, a file that differs was edited if it can be read, and else damaged.
    return any(
        not _has_content(path, fetched.files.get(path.name)) and _is_data_file(path)
        for path in folder.iterdir()
    )


def _repair(game: Game, version: str, staging: Path, staged: VersionIndex) -> tuple[str, ...]:
    """File by file, so that the version is never absent. Gives the files that were damaged."""
    folder, stored = game.folder / version, _stored_index(game, version)
    damaged = [
        name
        for name in staged.digests
        if not _has_content(folder / name, (staging / name).read_bytes())
    ]
    if damaged or not stored or stored.members != staged.members:
        _drop_packs(game.name, version)
    for name in damaged:
        os.replace(staging / name, folder / name)
    index = staged._replace(date=stored.date) if stored and stored.date else staged
    if index != stored:
        _write_index(folder, index)
    return tuple(damaged) if stored else (*damaged, store.INDEX)


def _drop_packs(name: str, version: str) -> None:
    shutil.rmtree(store.packs_folder(name, version), ignore_errors=True)


def install(
    fetched: FetchedGame, name: str, progress: Progress, *, may_go_back: bool = True
) -> Installation:
    """Stores what was fetched and makes it current, unless it is older and may not go back."""
    if name and not store.SAFE_NAME.fullmatch(name):
        raise InputError.of("a game's name has only letters, digits, dots, hyphens and underscores")
    with _own_store(progress) as staging:
        staged, unread = _stage(fetched, staging, progress)
        game = game_for(fetched, staged.members, name)
        version, before, differs_from = fetched.version, game.current, ""
        if _holds_other_data(game, fetched, staged):
            # Lists rely on the stored version as it is, so the new data gets a name of its own.
            content = digest_of({file: fetched.files[file] for file in staged.digests})
            version, differs_from = f"{version}-{content}", version
        repaired: tuple[str, ...] = ()
        if (game.folder / version).is_dir():
            repaired = _repair(game, version, staging, staged)
        else:
            _write_index(staging, staged)
            game.folder.mkdir(exist_ok=True)
            _drop_packs(game.name, version)
            os.rename(staging, game.folder / version)
        goes_back = is_older(game, version, before)
        game = game._replace(
            origins=tuple((dict(game.origins) | {version: fetched.source}).items())
        )
        if may_go_back or not goes_back:
            game = game._replace(source=fetched.source, ref=fetched.ref, current=version)
        store.write_game(game)
    return Installation(game, before, unread, version, goes_back, differs_from, repaired)


def make_current(name: str, version: str, progress: Progress, *, may_go_back: bool) -> Installation:
    """Of the versions that are installed. Updates still come from where they did."""
    with _own_store(progress):
        game = store.require_game(name)
        game.members(version)  # it must be there, and readable
        before, goes_back = game.current, is_older(game, version, game.current)
        if may_go_back or not goes_back:
            game = game._replace(current=version)
            store.write_game(game)
    return Installation(game, before, [], version, goes_back)


def remove(name: str, version: str = "") -> str:
    """A whole game, or one version that is not its current one. Gives what went."""
    with _own_store() as staging:
        found = store.own_name(name)
        if not found:
            if other := store.find_game(name):
                raise InputError.of(f"{name} is another name of {other.name}; remove it as that")
            raise store.not_installed(name)
        game = store.find_game(found) if version else None
        if game and version not in game.versions:
            raise InputError.of(
                f"{found} has no version {version}, only {', '.join(game.versions)}"
            )
        if game and version == game.current and len(game.versions) > 1:
            raise InputError.of(f"{version} is the current version of {found}; add another first")
        part = version if game and len(game.versions) > 1 else ""
        os.rename(staging.parent / found / part, staging)
        _drop_packs(found, part)
    return f"version {version} of {found}" if part else found
