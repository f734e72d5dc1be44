"""A folder's lists as files: what they say of themselves, and their renaming, copying and deletion.

No catalog is opened here, so it all works on a list whose game is gone. A list never leaves its own
folder, so the house file, catalog and pictures that it names by their paths stay within its reach.
"""

from __future__ import annotations

import re
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from armybuilder.files.decoding import decode
from armybuilder.files.disk import is_reachable, move_file, read_bytes, remove_file, write_file
from armybuilder.files.source import parse_toml
from armybuilder.library.installed.store import find_faction
from armybuilder.library.installed.unpinned import lost_version as lost_version
from armybuilder.library.list_file import locked
from armybuilder.library.lists import DELETED_ENDING, all_files_in
from armybuilder.model.report import InputError
from armybuilder.session.list_folder import is_roster, unused_path

# A deleted list is hidden where it lay, under its old name and the time of its deletion.
_DELETED = re.compile(rf"\.(?P<name>.+)\.(?P<time>\d+){re.escape(DELETED_ENDING)}")


class TopKeys(NamedTuple):
    """The keys at the top of a TOML file. They are empty for one that cannot be read."""

    name: str = ""
    catalog: str = ""
    player: str = ""


class DeletedList(NamedTuple):
    file: str  # its hidden path within the folder
    name: str


def top_keys(path: Path) -> TopKeys:
    with suppress(InputError):
        source = parse_toml(decode(read_bytes(path), str(path)).text, str(path))
        values = (source.top(key) for key in TopKeys._fields)
        return TopKeys(*(value if isinstance(value, str) else "" for value in values))
    return TopKeys()


def digest_of(path: Path) -> str:
    """It tells whether a file is still the one that a player was shown."""
    status = path.stat()
    return sha256(f"{status.st_size} {status.st_mtime_ns}".encode()).hexdigest()[:16]


def _with_key(path: Path, key: str, value: str) -> bytes:
    from armybuilder.lists.editor import with_values

    old = decode(read_bytes(path), str(path))
    parse_toml(old.text, str(path))
    return old.encoded(with_values(old.text, {key: value}))


def _with_name(path: Path, name: str) -> bytes:
    if not name:
        raise InputError.of("Give the list a name.", "bad-value")
    if is_roster(path):
        raise InputError.of("A roster keeps its name until it is made a list.", "bad-file")
    return _with_key(path, "name", name)


def move_from_lost_version(path: Path) -> None:
    """Pins a list to its game's current version. With no old data to follow, its names stay."""
    with locked(path):
        if not (lost := lost_version(path)):
            raise InputError.of("The list's own version is installed, so nothing was done.")
        game, faction = lost.game, top_keys(path).catalog.partition("/")[2]
        # If the faction is gone, the list could open only on the version that it names.
        find_faction(game.members(game.current), faction, game.name)
        write_file(path, _with_key(path, "data_version", game.current))


def rename(path: Path, name: str) -> Path:
    """Names the list, and its file after it. A saved encounter goes along."""
    with locked(path):
        write_file(path, _with_name(path, name))
        new = unused_path(path.parent, name, own=path)
        if new != path:
            move_file(path, new)
            saved, moved = (file.with_suffix(".encounter.json") for file in (path, new))
            if saved.exists() and not moved.exists():
                move_file(saved, moved)
    return new


def duplicate(path: Path, name: str) -> Path:
    with locked(path):
        new = unused_path(path.parent, name)
        write_file(new, _with_name(path, name))
    return new


def delete(path: Path) -> Path:
    """Gives the path where it is kept. What it names stays, since other lists may name it too."""
    hidden = path.with_name(f".{path.name}.{time.time_ns()}{DELETED_ENDING}")
    with locked(path):
        move_file(path, hidden)
    return hidden


def deleted_lists(folder: Path) -> list[DeletedList]:
    """The latest first."""
    found = [
        (int(match["time"]), path, Path(match["name"]).stem)
        for path in all_files_in(folder)
        if (match := _DELETED.fullmatch(path.name)) and is_reachable(path)
    ]
    return [
        DeletedList(path.relative_to(folder).as_posix(), top_keys(path).name or stem)
        for _, path, stem in sorted(found, reverse=True)
    ]


def _deleted_path(folder: Path, file: str) -> Path:
    if all(deleted.file != file for deleted in deleted_lists(folder)):
        raise InputError.of("That is no longer among the deleted lists.", "not-found")
    return folder / file


def restore(folder: Path, file: str) -> Path:
    """Under its old file name, unless another file has taken that."""
    hidden = _deleted_path(folder, file)
    old = hidden.with_name(_DELETED.sub(r"\g<name>", hidden.name))
    with locked(hidden):
        is_taken = old.exists() or old.is_symlink()
        path = unused_path(old.parent, old.stem, old.suffix) if is_taken else old
        move_file(hidden, path)
    return path


def erase(folder: Path, file: str) -> None:
    """Only a list that is deleted already can be erased for good."""
    remove_file(_deleted_path(folder, file))
