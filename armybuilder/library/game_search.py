"""The search for the game of a paste or a roster, among those that a library can open."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from armybuilder.files.disk import relative_reference
from armybuilder.library.community_data import CommunityData
from armybuilder.library.exported import remembered_catalog
from armybuilder.library.factions import Faction, folder_factions, installed_factions
from armybuilder.library.installed.store import find_game, installed_games
from armybuilder.model.names import fold
from armybuilder.resources import bundled_catalogs

if TYPE_CHECKING:
    from armybuilder.library.game_data import GameData


class GameSearch:
    only_game = ""  # the one installed game that it may find, as at an event

    def __init__(self, data: Path | None, community: CommunityData) -> None:
        self.data, self.community = data, community

    def to_try(self) -> list[str]:
        """For a typed list that names no catalog."""
        return list(bundled_catalogs())

    def factions(self, game: str = "", version: str = "") -> list[Faction]:
        """Those that a paste can be of: of one installed game, of the data folder, or of any."""
        if self.data and not game:
            return list(folder_factions(self.data))
        if game and (installed := find_game(game)):
            game = installed.name
        return [f for f in installed_factions({game: version}) if fold(game) in ("", fold(f.game))]

    def faction_named(self, name: str, folder: Path, version: str) -> str:
        """How a file in `folder` refers to the catalog that an export names."""
        if not self.data and (path := remembered_catalog(name, version)):
            return path
        found = [f for f in self.factions() if fold(name) in map(fold, f.names)]
        if len(found) != 1:
            return ""
        reference = found[0].reference
        return reference if found[0].game else relative_reference(Path(reference), folder)

    def roster_data(self, system: str, revisions: dict[str, str]) -> GameData | None:
        """The data folder, or else the installed version whose catalogues fit a roster best."""
        if self.data:
            return self.community.data_folder()
        fits = {}
        for game in installed_games():
            for version in game.versions:
                held = {member.id: member.revision for member in game.members(version)}
                if system in held and revisions.keys() <= held.keys():
                    same = sum(held[catalogue] == wanted for catalogue, wanted in revisions.items())
                    fits[game, version] = same, version == game.current
        return self.community.installed(*max(fits, key=fits.__getitem__)) if fits else None
