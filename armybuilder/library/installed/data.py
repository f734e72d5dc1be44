"""One installed version of a game. Its factions open from packs, which are made where they lack.

    FILE.family         for a catalogue: its dialect, and the packs that it is made of
    FILE.READING.pack   a data file, compiled in one dialect and for one game system
    names.pack          every name in the game

A faction needs its own `.family` and the packs named there, and nothing else of the game.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from armybuilder.catalog.battlescribe.catalogs import Family, build_catalog
from armybuilder.files.disk import write_file
from armybuilder.library.installed.store import Game, find_faction, packs_folder, short_names
from armybuilder.library.packs.pack_file import Origin, packed, read_pack
from armybuilder.model.catalog import Catalog, Installed
from armybuilder.model.dialects import BATTLESCRIBE, NEW_RECRUIT
from armybuilder.model.help import Action, Help
from armybuilder.model.lazy import once
from armybuilder.model.report import InputError

if TYPE_CHECKING:
    from armybuilder.catalog.battlescribe.folder import DataFolder

_DIALECTS = {dialect.name: dialect for dialect in (BATTLESCRIBE, NEW_RECRUIT)}
_NAMES = "names.pack"


def _checksum(facts: object) -> int:
    return zlib.crc32(ascii(facts).encode())


@contextmanager
def _damage_explained() -> Iterator[None]:
    """Each file was read when it was installed, so one that cannot be read now is damaged."""
    try:
        yield
    except InputError as error:
        problem = error.problems[0]
        if problem.rule not in ("syntax", "bad-file", "bad-catalog"):
            raise
        message = f"the installed game is damaged ({problem.message})"
        help = Help(Action.REINSTALL_GAME)
        raise InputError.of(message, problem.rule, problem.file, problem.line, help=help) from None


class InstalledData:
    def __init__(self, game: Game, version: str) -> None:
        self.game, self.version = game, version
        self._index = game.contents(version)
        self.members = self._index.members
        self._folder = game.folder / version
        self._packs_folder = packs_folder(game.name, version)
        self._packs: dict[str, Any] = {}
        self._catalogs: dict[Path, Catalog] = {}

    def faction(self, text: str) -> Catalog:
        member = find_faction(self.members, text, self.game.name)
        return self.catalog(self._folder / member.file)

    def catalog(self, path: Path) -> Catalog:
        if path not in self._catalogs:
            family = self._packed_family(path.name)
            if family is None:
                with _damage_explained():
                    self._pack_family(path.name)
                family = self._packed_family(path.name) or self._data.family(path)
            installed = Installed(self._reference(path), self.version, self.game.current)
            catalog = replace(build_catalog(family, self._reference_of), installed=installed)
            self._catalogs.setdefault(path, catalog)
        return self._catalogs[path]

    def path_of(self, wanted: str, what: str, needed_by: str, revision: str = "") -> Path:
        files = [member.file for member in self.members if member.id == wanted]
        if len(files) == 1:
            return self._folder / files[0]
        return self._data.path_of(wanted, what, needed_by, revision)

    @once
    def names(self) -> frozenset[str]:
        names: frozenset[str] | None = self._read(_NAMES)
        if names is None:
            names = self._data.names
            self._write(_NAMES, names)
        return names

    @property
    def titles(self) -> list[str]:
        return [Path(member.file).stem for member in self.members]

    def make_packs(self, progress: Callable[[str], object]) -> None:
        """The game opens without them, only more slowly, so a failure here is none."""
        for number, member in enumerate(self.members, 1):
            progress(f"Compiling file {number} of {len(self.members)}")
            # A catalogue that cannot be opened says why when a list asks for it.
            with suppress(InputError):
                if self._packed_family(member.file) is None:
                    self._pack_family(member.file)
        if self._read(_NAMES) is None:
            self._write(_NAMES, self._data.names)

    def packs_of(self, file: str) -> list[Path]:
        """All that one catalogue opens from, for copying it without the rest of its game."""
        if self._packed_family(file) is None:
            self._pack_family(file)
        if (family := self._read(f"{file}.family")) is None:
            raise InputError.of("its packs cannot be written", "bad-file", str(self._packs_folder))
        _, _, members = family
        return [self._packs_folder / name for name in (f"{file}.family", *dict(members))]

    @property
    def names_pack(self) -> Path:
        return self._packs_folder / _NAMES

    @once
    def _origin(self) -> Origin:
        """The data files stay the truth, so a pack is made again if one of them has changed."""
        stats = []
        for member in self.members:
            with suppress(OSError):
                stat = (self._folder / member.file).stat()
                stats.append((stat.st_size, stat.st_mtime_ns))
        members = _checksum((self.members, self._index.digests))
        return Origin(members, _checksum(stats) if stats else None)

    @once
    def _data(self) -> DataFolder:
        """The data files themselves. Most runs never need them, nor the code that reads them."""
        from armybuilder.catalog.battlescribe.folder import DataFolder

        return DataFolder(self._folder, ids={self._folder / m.file: m.id for m in self.members})

    def _reference(self, path: Path) -> str:
        names = {member.file: name for member, name in short_names(self.members).items()}
        return f"{self.game.name}/{names[path.name]}"

    def _reference_of(self, wanted: str) -> str:
        return self._reference(self.path_of(wanted, "another catalogue", "a force"))

    def _packed_family(self, file: str) -> Family | None:
        if (stored := self._read(f"{file}.family")) is None:
            return None
        dialect, remarks, members = stored
        files = tuple(self._read(pack, data_file) for pack, data_file in members)
        return Family(files, _DIALECTS[dialect], remarks) if all(files) else None

    def _pack_family(self, file: str) -> None:
        family = self._data.family(self._folder / file)
        source = self._data.data_file(self._folder / file)
        names = [Path(member.file).name for member in source.family]
        reading = _checksum((source.dialect.name, names[-1], source.looks_ahead))
        members = tuple((f"{name}.{reading:08x}.pack", name) for name in names)
        for (pack, name), compiled in zip(members, family.files, strict=True):
            if self._read(pack, name) is None:
                self._write(pack, compiled)
        self._write(f"{file}.family", (family.dialect.name, family.remarks, members))

    def _read(self, pack: str, data_file: str = "") -> Any:
        """Factions that share a pack share its entries too."""
        if pack not in self._packs:
            value = read_pack(
                self._packs_folder / pack, self._origin, str(self._folder / data_file)
            )
            if value is None:
                return None
            self._packs.setdefault(pack, value)
        return self._packs[pack]

    def _write(self, pack: str, value: object) -> None:
        """A read-only or full store goes without, and so does data that nests too deeply."""
        with suppress(OSError, InputError, RecursionError):
            self._packs_folder.mkdir(parents=True, exist_ok=True)
            if os.access(self._packs_folder, os.W_OK):
                write_file(self._packs_folder / pack, packed(value, self._origin))
