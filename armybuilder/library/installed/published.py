"""Games that a site has published: their packs without their data files, fetched as needed.

The site's catalogue, a `Publication` for each game, names the versions. In the player's browser
they become installed games whose origin is `SITE`, and lie beside those from the player's own zips.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from armybuilder.files.disk import read_bytes, write_file
from armybuilder.library.installed import store
from armybuilder.library.installed.data import InstalledData
from armybuilder.library.installed.store import SITE, Game
from armybuilder.library.installed.versions import is_older
from armybuilder.library.packs.pack_file import RELEASE, is_sound
from armybuilder.model.catalog import Catalog
from armybuilder.model.lazy import once
from armybuilder.model.report import NOT_FETCHED, InputError

if TYPE_CHECKING:
    from armybuilder.catalog.battlescribe.folder import DataFolder

NOTES = "published.json"  # beside a version's index
_LAST_TAKEN = "site-games.json"


class PublishedVersion(TypedDict):
    """`faults` and `factions` are what only the data files can tell."""

    index: Any  # as the store's index.json has it
    faults: dict[str, tuple[str, str]]  # by file: why that catalogue does not open, and the rule
    factions: dict[str, list[str]]  # by heading


class Publication(TypedDict):
    current: str
    aliases: list[str]
    versions: dict[str, PublishedVersion]


# It takes a path within the site. It gives None where there is no such file, and raises OSError
# where the site cannot be reached.
SiteReader = Callable[[str], bytes | None]
_read_site: SiteReader | None = None


def pack_path(game: str, version: str, pack: str) -> str:
    """A digest, since web hosts differ in what they make of spaces, commas and accents."""
    return f"games/{game}/{version}/{sha256(f'{RELEASE} {pack}'.encode()).hexdigest()[:20]}.bin"


def notes_of(game: Game, version: str) -> PublishedVersion:
    notes: PublishedVersion = json.loads(read_bytes(game.folder / version / NOTES))
    return notes


def take_published(games: dict[str, Publication], read_site: SiteReader) -> None:
    """No version is ever taken away, since a list may name it."""
    global _read_site
    _read_site = read_site
    record = store.home() / _LAST_TAKEN
    before = json.loads(read_bytes(record)) if record.exists() else {}
    now = {name: game["current"] for name, game in games.items()}
    for name, published in games.items():
        _take_game(name, published, has_moved=before.get(name) != now[name])
    if now != before:
        record.parent.mkdir(parents=True, exist_ok=True)
        write_file(record, json.dumps(now).encode())


def _take_game(name: str, published: Publication, *, has_moved: bool) -> None:
    """The site's new current version is the player's too, unless their own zip is newer."""
    held = next((game for game in store.sound_games() if game.name == name), None)
    game = held or Game(name, SITE, "", published["current"])
    origins, versions = dict(game.origins), game.versions
    for version, notes in published["versions"].items():
        if version not in versions:
            (game.folder / version).mkdir(parents=True, exist_ok=True)
            write_file(game.folder / version / NOTES, json.dumps(notes).encode())
            write_file(game.folder / version / store.INDEX, json.dumps(notes["index"]).encode())
            origins[version] = SITE
    aliases = tuple(dict.fromkeys((*game.aliases, *published["aliases"])))
    game = game._replace(origins=tuple(origins.items()), aliases=aliases)
    if has_moved and (
        game.is_published(game.current) or not is_older(game, published["current"], game.current)
    ):
        game = game._replace(current=published["current"], source=SITE)
    if game != held:
        store.write_game(game)


class PublishedData(InstalledData):
    def catalog(self, path: Path) -> Catalog:
        if fault := self._faults.get(path.name):
            raise InputError.of(*fault)
        return super().catalog(path)

    def make_packs(self, progress: Callable[[str], object]) -> None:
        """Fetches them all, so that every faction opens with no network."""
        for number, member in enumerate(self.members, 1):
            progress(f"Fetching file {number} of {len(self.members)}")
            if member.file not in self._faults:
                self._packed_family(member.file)
        _ = self.names

    def refresh_packs(self) -> None:
        """Fetches again those that an earlier release had fetched, as far as it can."""
        held = sorted(self._packs_folder.glob("*"))
        if all(is_sound(path.read_bytes(), self._origin) for path in held):
            return
        with suppress(InputError):
            for family in (path for path in held if path.suffix == ".family"):
                self._packed_family(family.stem)
            if self.names_pack in held:
                self._read(self.names_pack.name)

    @once
    def _faults(self) -> dict[str, tuple[str, str]]:
        return notes_of(self.game, self.version)["faults"]

    @once
    def _data(self) -> DataFolder:
        message = f"it needs a file that version {self.version} of {self.game.title} lacks"
        raise InputError.of(message, "missing-data")

    def _read(self, pack: str, data_file: str = "") -> Any:
        if (value := super()._read(pack, data_file)) is None:
            self._packs_folder.mkdir(parents=True, exist_ok=True)
            write_file(self._packs_folder / pack, self._fetched(pack))
            value = super()._read(pack, data_file)
        return value

    def _fetched(self, pack: str) -> bytes:
        what = f"version {self.version} of {self.game.title}"
        try:
            data = _read_site and _read_site(pack_path(self.game.name, self.version, pack))
        except OSError:
            message = f"this part of {what} is not on this device yet; open it once with a network"
            raise InputError.of(message, NOT_FETCHED) from None
        if not data or not is_sound(data, self._origin):
            message = (
                f"the site no longer has {what}, or has a new release that a reload will start"
            )
            raise InputError.of(message, NOT_FETCHED)
        return data
