"""Where community data is found: among the installed games, or in a folder of loose files."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from armybuilder.library.installed.well_known import WELL_KNOWN
from armybuilder.model.dialects import Dialect

if TYPE_CHECKING:
    from armybuilder.catalog.battlescribe.folder import DataFolder
    from armybuilder.library.installed.data import InstalledData
    from armybuilder.library.installed.store import Game

_FILE_ENDINGS = (".toml", ".cat", ".catz", ".gst", ".gstz", ".json", ".xml", ".zip")


class CommunityData:
    """Keeps each game and folder that it has opened, since that takes long."""

    def __init__(self, data: Path | None, dialect: Dialect | None) -> None:
        """`data` is a folder that a player names. `dialect` overrides the data's own."""
        self.data, self._dialect = data, dialect
        self._folders: dict[Path | None, DataFolder] = {}
        self._installed: dict[tuple[Game, str], InstalledData] = {}

    def reread(self) -> CommunityData:
        """One that reads loose files afresh. Installed games never change, so it shares those."""
        other = CommunityData(self.data, self._dialect)
        other._installed = self._installed
        return other

    def game_named(self, reference: str, folder: Path, version: str) -> InstalledData | None:
        """A reference that names an existing file is that file."""
        name, slash, faction = reference.partition("/")
        is_path = faction.lower().endswith(_FILE_ENDINGS) and not version
        if is_path or "/" in faction or os.path.isfile(folder / reference):
            return None
        from armybuilder.library.installed import store

        game = store.find_game(name) if store.SAFE_NAME.fullmatch(name) else None
        if game is None and (
            name in WELL_KNOWN
            or (slash and store.SAFE_NAME.fullmatch(name) and not (folder / name).is_dir())
        ):
            raise store.not_installed(name, version)
        return game and self.installed(game, version or game.current)

    def installed(self, game: Game, version: str) -> InstalledData:
        from armybuilder.library.installed.data import InstalledData

        if (game, version) not in self._installed:
            kind = InstalledData
            if game.is_published(version):
                from armybuilder.library.installed.published import PublishedData

                kind = PublishedData
            self._installed[game, version] = kind(game, version)
        return self._installed[game, version]

    def file_of_faction(self, reference: str) -> str:
        """The file of a faction that is named loosely."""
        from armybuilder.library.factions import folder_members
        from armybuilder.library.installed.store import find_faction

        if not self.data or reference.lower().endswith(_FILE_ENDINGS):
            return reference
        members = folder_members(self.data)
        return str(self.data.resolve() / find_faction(members, reference, str(self.data)).file)

    def located(self, path: Path) -> Path:
        """With a data folder, a catalogue that has moved is looked for there."""
        moved = self.data / path.name if self.data else path
        return moved if os.path.lexists(moved) else path

    def data_folder(self, beside: Path | None = None) -> DataFolder:
        from armybuilder.catalog.battlescribe.folder import DataFolder

        if beside not in self._folders:
            self._folders[beside] = DataFolder(
                *dict.fromkeys(filter(None, [self.data, beside])),
                dialect=self._dialect,
            )
        return self._folders[beside]
