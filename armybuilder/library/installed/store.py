"""Where installed games are kept. A version never changes once it is there.

    games/NAME/game.json        its source, its other names, and which version is current
    games/NAME/VERSION/         the data files, and index.json, with their digests and their date
    packs/NAME/VERSION/         derived from those; it can be deleted

Each of these appears whole or not at all, by a rename.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from armybuilder.files.disk import read_text, write_file
from armybuilder.files.source import FORMAT
from armybuilder.library.installed.well_known import WELL_KNOWN, is_repository
from armybuilder.model.help import Action, Help
from armybuilder.model.names import did_you_mean, fold, join_words, slug
from armybuilder.model.report import InputError

T = TypeVar("T")
INDEX, GAME = "index.json", "game.json"
SITE = "this site"  # the origin of a version that a site has published
SAFE_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
MOST_CHOICES, FEW_CHOICES = 12, 3  # of a longer list of factions, a message shows a few


class InstalledFile(NamedTuple):
    """One data file of a version."""

    file: str
    id: str
    name: str
    revision: str
    kind: str  # "system", "library" or "faction"


class VersionIndex(NamedTuple):
    """What a version holds. A store of the first release has no digests and no date."""

    members: list[InstalledFile]
    digests: dict[str, str]  # by file
    date: str


class Game(NamedTuple):
    name: str
    source: str
    ref: str
    current: str
    aliases: tuple[str, ...] = ()  # the names of the other zips and repositories that it came in
    is_separate: bool = False  # its name was given, so only that name adds to it
    origins: tuple[tuple[str, str], ...] = ()  # each version ever added, with its source

    @property
    def folder(self) -> Path:
        return home() / "games" / self.name

    @property
    def versions(self) -> list[str]:
        paths = self.folder.glob(f"*/{INDEX}")
        return sorted(path.parent.name for path in paths if SAFE_NAME.fullmatch(path.parent.name))

    @property
    def factions(self) -> list[str]:
        names = short_names(self.members(self.current))
        return sorted(name for member, name in names.items() if member.kind == "faction")

    @property
    def title(self) -> str:
        systems = [member.name for member in self.members(self.current) if member.kind == "system"]
        return systems[0] if len(systems) == 1 else self.name

    @property
    def moving_ref(self) -> str:
        """An update stays on a branch or a tag, but leaves a commit for the latest.

        A tag can look like a commit, so a ref is one only if it gave the commit that it spells.
        """
        ref, fetched = self.ref.lower(), [self.current, *dict(self.origins)]
        is_commit = re.fullmatch("[0-9a-f]{4,64}", ref) and any(
            version.startswith(ref[:7]) for version in fetched
        )
        return "" if is_commit else self.ref

    def is_published(self, version: str) -> bool:
        return (version, SITE) in self.origins

    def members(self, version: str) -> list[InstalledFile]:
        return self.contents(version).members

    def contents(self, version: str) -> VersionIndex:
        if not SAFE_NAME.fullmatch(version) or not (self.folder / version / INDEX).is_file():
            raise not_installed(self.name, version, self)
        return _stored(self.folder / version / INDEX, _index_of)


def _index_of(stated: Any) -> VersionIndex:
    members = [InstalledFile(**member) for member in stated["files"]]
    return VersionIndex(members, dict(stated.get("digests", {})), str(stated.get("date", "")))


def _game_of(name: str, stated: Any) -> Game:
    source = str(stated["source"])
    return Game(
        name,
        source,
        str(stated["ref"]),
        str(stated["current"]),
        tuple(map(str, stated.get("aliases", ()))),
        # The first release did not record this, but a name that was not given came from the source.
        bool(stated["separate"] if "separate" in stated else slug(name) not in slug(source)),
        tuple((key, str(value)) for key, value in dict(stated.get("origins", {})).items()),
    )


def home() -> Path:
    if given := os.environ.get("ARMYBUILDER_HOME"):
        return Path(given)
    from platformdirs import user_data_path

    return user_data_path("armybuilder", appauthor=False)


def packs_folder(name: str, version: str) -> Path:
    return home() / "packs" / name / version


def _stored(path: Path, read: Callable[[Any], T]) -> T:
    try:
        return read(json.loads(read_text(path).text))
    except (ValueError, KeyError, TypeError):
        message = "the installed game is damaged"
        raise InputError.of(
            message, "bad-file", str(path), help=Help(Action.REINSTALL_GAME)
        ) from None


def write_game(game: Game) -> None:
    stated = {
        "format": FORMAT,
        "source": game.source,
        "ref": game.ref,
        "current": game.current,
        "aliases": game.aliases,
        "separate": game.is_separate,
        "origins": dict(game.origins),
    }
    write_file(game.folder / GAME, json.dumps(stated, indent=1).encode())


def game_names() -> list[str]:
    paths = (home() / "games").glob(f"*/{GAME}")
    return sorted(path.parent.name for path in paths if SAFE_NAME.fullmatch(path.parent.name))


def own_name(name: str) -> str:
    """As the store spells it, or "" if no game has it. An alias is not a game's own name."""
    return next((known for known in game_names() if fold(known) == fold(name)), "")


def find_game(name: str) -> Game | None:
    """By its own name, or else by an alias."""
    if found := own_name(name):
        return _stored(home() / "games" / found / GAME, lambda stated: _game_of(found, stated))
    return next((game for game in sound_games() if fold(name) in map(fold, game.aliases)), None)


def titles() -> dict[str, str]:
    """What each game's data calls it, by the name that lists know it by. A damaged one has none.

    Games that share a title are told apart by their names.
    """
    own = {}
    for game in sound_games():
        with suppress(InputError):
            own[game.name] = game.title
    uses = Counter(own.values())
    return {name: t if uses[t] == 1 else f"{t} ({name})" for name, t in own.items()}


def title_of(name: str) -> str:
    """Of a game that is missing or damaged, only the name is known."""
    return titles().get(own_name(name), name)


def faction_title(reference: str) -> str:
    """An installed GAME/FACTION as a player would say it. Any other reference stays as it is."""
    name, _, faction = reference.partition("/")
    return f"{faction} of {title_of(name)}" if faction and own_name(name) else reference


def require_game(name: str) -> Game:
    if game := find_game(name):
        return game
    raise not_installed(name)


def sound_games() -> list[Game]:
    """Without the damaged ones, which must not stand in the way of work on another."""
    games = []
    for name in game_names():
        with suppress(InputError):
            games.append(_stored(home() / "games" / name / GAME, partial(_game_of, name)))
    return games


def installed_games() -> list[Game]:
    return [game for name in game_names() if (game := find_game(name))]


def not_installed(name: str, version: str = "", game: Game | None = None) -> InputError:
    """`game` is given where only the version is missing."""
    is_known = fold(name) in map(fold, WELL_KNOWN)
    title = game.title if game and version != game.current else name  # It is in the current data.
    what = f"version {version} of {title}" if version else f"the game {name}"
    if not is_known and not game and (hint := did_you_mean(name, [*game_names(), *WELL_KNOWN])):
        return InputError.of(f"{what} is not installed{hint}", "missing-data")
    origins = dict(game.origins) if game else {}
    source = origins.get(version) or (name if is_known else game.source if game else "")
    has_commits = (
        (is_known and source == name)
        or is_repository(source)
        or bool(source and os.path.exists(Path(source, ".git")))
    )
    if not version or (has_commits and re.fullmatch("[0-9a-f]+", version)):
        help = Help(Action.INSTALL_GAME, (source, name, version))
    else:
        # A zip or a folder that has given another version since no longer holds this one.
        gave = [other for other, origin in origins.items() if origin == source]
        holds_it = gave == [version] and not has_commits and os.path.exists(source)
        help = Help(Action.INSTALL_COPY, (source if holds_it else "", name, version))
    return InputError.of(f"{what} is not installed", "missing-data", help=help)


def short_names(members: Sequence[InstalledFile]) -> dict[InstalledFile, str]:
    """What a list calls each: the last part of its name where that is its own, else its file."""
    lasts = {m: " ".join(m.name.rpartition(" - ")[2].replace("/", " ").split()) for m in members}
    uses = Counter(map(fold, lasts.values()))
    return {
        m: last if last and uses[fold(last)] == 1 else Path(m.file).stem
        for m, last in lasts.items()
    }


def find_faction(members: Sequence[InstalledFile], text: str, game: str) -> InstalledFile:
    """By its short name, its file, its name or its id; or else by some of its words."""
    names, wanted = short_names(members), fold(text)
    factions = [member for member in members if member.kind == "faction"]
    tests: tuple[Callable[[InstalledFile], bool], ...] = (
        lambda m: wanted == fold(names[m]),
        lambda m: wanted in map(fold, (m.file, Path(m.file).stem, m.name, m.id)),
        lambda m: m in factions and fold(m.name.rpartition(" - ")[2]) in (wanted, f"the{wanted}"),
        lambda m: m in factions and all(fold(word) in fold(m.name) for word in text.split()),
    )
    found = next(filter(None, ([m for m in members if test(m)] for test in tests)), [])
    if wanted and len(found) == 1:
        return found[0]
    shown = [f'"{names[member]}"' for member in found or factions]
    if len(shown) > MOST_CHOICES:
        shown[FEW_CHOICES:] = [f"one of {len(shown) - FEW_CHOICES} more in the list of catalogs"]
    choices = join_words(shown, "or")
    hint = "" if found else did_you_mean(text, [names[member] for member in factions])
    cause = (
        f'"{text}" could be several factions of'
        if found and wanted
        else f'no faction "{text}" is in'
    )
    message = f"{cause} {title_of(game)}" if wanted else f"name a faction, as {game}/FACTION"
    raise InputError.of(message + (hint or f": choose {choices}"), "unknown-catalog")
