"""An event's rules: its house file, and a library that opens only what they allow."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.catalog.house.overlay import read_house
from armybuilder.files.disk import CATALOGUE_ENDINGS
from armybuilder.library.catalogs import Library
from armybuilder.library.community_data import CommunityData
from armybuilder.library.factions import Faction, folder_members
from armybuilder.library.game_search import GameSearch
from armybuilder.library.house_files import house_source
from armybuilder.library.installed.data import InstalledData
from armybuilder.library.installed.store import find_faction, find_game, not_installed, title_of
from armybuilder.library.installed.well_known import WELL_KNOWN
from armybuilder.model.carried_house import HouseRef
from armybuilder.model.catalog import Catalog
from armybuilder.model.names import fold
from armybuilder.model.report import InputError
from armybuilder.resources import bundled_id, bundled_name

if TYPE_CHECKING:
    from armybuilder.library.game_data import GameData

WRONG_GAME = "wrong-game"
_NOWHERE = Path(os.devnull)  # as a folder, it holds no file that a name could mean


class EventRules(NamedTuple):
    house: Path | None = None
    data: Path | None = None
    name: str = ""
    catalog: str = ""  # a bundled game, or the path of the organiser's own
    game: str = ""  # or else an installed game
    version: str = ""
    takes_write_ins: bool = False
    forces: tuple[str, ...] = ()
    data_only: bool = False  # the game's supplement is left out


def read_rules(house: Path | None, data: Path | None) -> EventRules:
    if house is None or house.suffix.lower() in (".csv", ".tsv"):
        return EventRules(house, data)
    spec = read_house(house_source(house, None)).spec
    forces, meant = tuple(spec.get("forces", ())), spec.get("catalog", "")
    rules = EventRules(
        house,
        data,
        spec.get("name", ""),
        takes_write_ins=spec.get("write_ins", False),
        forces=forces,
    )
    if bundled := bundled_id(meant):
        return rules._replace(catalog=bundled)
    for path in (house.parent / meant, house.parent / f"{meant}.toml") if meant else ():
        if os.path.isfile(path) and path.resolve() != house.resolve():
            return rules._replace(catalog=str(path.resolve()))
    version = spec.get("data_version", "")
    if meant and not data:
        if (game := find_game(meant)) is None:
            raise not_installed(meant, version)
        game.members(version or game.current)
        return rules._replace(game=game.name, version=version or game.current)
    return rules


def _game_title(game: str) -> str:
    """Of a bundled game, an installed one or the organiser's own catalog."""
    return bundled_name(game) if bundled_id(game) == game else title_of(Path(game).name)


def _of_another_game(game: str, rules: EventRules) -> InputError:
    """`game` is empty for a roster whose game is not installed."""
    theirs = f' "{_game_title(game)}",' if game else ""
    ours = _game_title(rules.catalog or rules.game)
    message = f'the list is for another game,{theirs} and the event is for "{ours}"'
    return InputError.of(message, WRONG_GAME)


class EventLibrary(Library):
    """Whatever a list names, it gets the event's catalog, version and house file."""

    def __init__(self, rules: EventRules) -> None:
        super().__init__(rules.house, rules.data, data_only=rules.data_only)
        self.rules = rules

    def open(
        self, reference: str, folder: Path = Path(), house: HouseRef = "", version: str = ""
    ) -> Catalog:
        return super().open(self._own(reference), _NOWHERE, "", self.rules.version)

    def _own(self, reference: str) -> str:
        rules, path = self.rules, PureWindowsPath(reference)
        named = bundled_id(reference)
        is_installed = len(path.parts) == 2 and path.suffix.lower() not in (
            ".toml",
            *CATALOGUE_ENDINGS,
        )
        is_installed = is_installed and (
            path.parts[0] in WELL_KNOWN or find_game(path.parts[0]) is not None
        )
        faction = path.stem if path.suffix.lower() in CATALOGUE_ENDINGS else path.name
        own = rules.catalog or rules.game
        if own and ((named and named != own) or (is_installed and rules.catalog)):
            raise _of_another_game(named or path.parts[0], rules)
        if rules.catalog or named:
            return rules.catalog or reference
        if rules.game:
            if is_installed:
                self._require_faction(path.parts[0], faction)
            return f"{rules.game}/{faction}"
        if rules.data:
            return str(
                rules.data.resolve()
                / find_faction(folder_members(rules.data), faction, str(rules.data)).file
            )
        alike = [f.reference for f in self.games.factions() if fold(faction) in map(fold, f.names)]
        if is_installed or len(alike) == 1:
            return reference if is_installed else alike[0]
        message = (
            f'the list has a catalog of its own, "{path.name}"; name the event\'s in its rules'
        )
        raise InputError.of(message, WRONG_GAME)

    def _require_faction(self, list_game: str, faction: str) -> None:
        """A list of another edition is checked as one of the event's, if that has its faction."""
        game, own = find_game(self.rules.game), find_game(list_game)
        if game and own != game:
            try:
                find_faction(game.members(self.rules.version), faction, game.name)
            except InputError:
                raise _of_another_game(list_game, self.rules) from None

    def reference_for(self, typed: str, version: str = "") -> str:
        return self._own(typed)

    @cached_property
    def games(self) -> GameSearch:
        return EventGameSearch(self.rules, self.community)


class EventGameSearch(GameSearch):
    """It finds only the event's own game, at the event's version."""

    def __init__(self, rules: EventRules, community: CommunityData) -> None:
        super().__init__(rules.data, community)
        self.rules, self.only_game = rules, rules.game

    def faction_named(self, name: str, folder: Path, version: str) -> str:
        return name

    def to_try(self) -> list[str]:
        if self.rules.game:
            message = f"no list of a faction of {title_of(self.rules.game)} was found in the text"
            raise InputError.of(message, "unknown-catalog")
        return super().to_try()

    def factions(self, game: str = "", version: str = "") -> list[Faction]:
        return self._factions

    @cached_property
    def _factions(self) -> list[Faction]:
        """Every pasted list asks for them, and they stay the same while an event is checked."""
        return [] if self.rules.catalog else super().factions(self.rules.game, self.rules.version)

    def roster_data(self, system: str, revisions: dict[str, str]) -> GameData | None:
        if self.data:
            return self.community.data_folder()
        found = super().roster_data(system, revisions)
        own = found.game.name if isinstance(found, InstalledData) else ""
        if own and bundled_id(self.rules.catalog):
            raise _of_another_game(own, self.rules)
        name = self.rules.game or own
        if not (game := find_game(name) if name else None):
            return None
        version = self.rules.version or game.current
        if {system, *revisions}.isdisjoint(member.id for member in game.members(version)):
            raise _of_another_game(own, self.rules._replace(game=name))
        return self.community.installed(game, version)
