"""A player's own house file: where it is kept, saving figures to it, and sending it with a list."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from armybuilder.files.decoding import Text
from armybuilder.files.disk import (
    is_reachable,
    read_bytes,
    read_text,
    relative_reference,
    within_limit,
    write_file,
)
from armybuilder.files.source import parse_toml
from armybuilder.files.toml_writer import toml_pair
from armybuilder.library.house_files import compiled_under, house_source
from armybuilder.library.list_file import locked
from armybuilder.library.toml_catalogs import open_blueprint
from armybuilder.model.army import ArmyList
from armybuilder.model.carried_house import CarriedHouse, HouseRef
from armybuilder.model.catalog import Catalog
from armybuilder.model.names import fold, slug
from armybuilder.model.report import InputError

if TYPE_CHECKING:
    from armybuilder.catalog.house.editor import Figures

# The usual house file is the one that new lists take. A carried one is inside its list.
FigureHome: TypeAlias = Literal["usual", "other", "carried"]
_USUAL_ENDING = ".house.toml"
_OF_THE_FILE = ("kind", "format")  # keys that say nothing once the file is inside a list


class HouseChange(NamedTuple):
    """A change to a house file. One that it made is left blank by undo, as lists may name it."""

    path: Path
    before: bytes
    after: bytes

    def undo(self) -> None:
        self._swap(self.after, self.before)

    def redo(self) -> None:
        self._swap(self.before, self.after)

    def _swap(self, expected: bytes, data: bytes) -> None:
        with locked(self.path):
            if read_bytes(self.path) != expected:
                message = (
                    "the figures have since been changed elsewhere, so they are left as they are"
                )
                raise InputError.of(message, "bad-house", str(self.path))
            write_file(self.path, data)


def usual_name(catalog: Catalog) -> str:
    return f"{slug(catalog.id)}{_USUAL_ENDING}"


def is_usual_house(file: str) -> bool:
    return file.endswith(_USUAL_ENDING)


def usual_house(catalog: Catalog, folder: Path) -> Path | None:
    """The game's house file in this folder, or in the nearest one above it."""
    start = Path(os.path.abspath(folder))
    paths = (parent / usual_name(catalog) for parent in (start, *start.parents))
    return next((path for path in paths if is_reachable(path) and os.path.isfile(path)), None)


def _path(army: ArmyList, folder: Path) -> Path:
    """That of the list's house file, or else of the usual one for its `folder`."""
    catalog = army.catalog
    if catalog.house:
        return Path(catalog.house.file)
    return usual_house(catalog, folder) or folder / usual_name(catalog)


def figure_home(army: ArmyList) -> FigureHome:
    house = army.catalog.house
    if house and not house.file:
        return "carried"
    return "other" if house and house.file_name != usual_name(army.catalog) else "usual"


def house_tables(army: ArmyList, folder: Path) -> dict[str, Any]:
    """What the house file holds to which the list's figures would be saved."""
    if isinstance(army.house_ref, CarriedHouse) and figure_home(army) == "carried":
        return army.house_ref.tables
    path = _path(army, folder)
    if not path.exists():
        return {}
    is_sheet = _is_sheet(path) and not army.catalog.is_community
    blueprint = open_blueprint(army.catalog_ref, Path(army.file).parent) if is_sheet else None
    return house_source(path, blueprint).data


def unused_house(army: ArmyList, folder: Path) -> str:
    """For a list with no house file, the reference of a usual one that is not blank."""
    path = None if army.catalog.house else usual_house(army.catalog, folder)
    try:
        keys = set(map(fold, house_source(path, None).data)) if path else set()
    except InputError:
        return ""  # The list does not need it, and saving a figure reports its fault.
    is_blank = keys <= {*_OF_THE_FILE, "name", "catalog"}
    return relative_reference(path, Path(army.file).parent) if path and not is_blank else ""


def _carried(tables: dict[str, Any]) -> CarriedHouse:
    return CarriedHouse({k: v for k, v in tables.items() if fold(k) not in _OF_THE_FILE})


def carrying_house(army: ArmyList) -> ArmyList:
    """The list with its own house file inside it. Its catalogs stay as they were opened."""
    house = army.catalog.house
    if not house or house.imposed or not house.file:
        return army
    tables = house_tables(army, Path(army.file).parent)
    named = {} if "name" in map(fold, tables) else {"name": house.name}
    return replace(army, house_ref=_carried({**named, **tables}))


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def why_locked(army: ArmyList) -> str:
    """Why no figure can be saved for this list; empty if one can."""
    catalog, house = army.catalog, army.catalog.house
    if catalog.is_community:
        return f"{catalog.dialect.name} data takes no figures from a house file"
    if house and _is_sheet(Path(house.file)):
        return "this house file is a spreadsheet; fill it in there"
    if house and (house.imposed or house.made_up):
        cause = "is not the list's own" if house.imposed else "holds made-up figures"
        return f"this house file {cause}, so it is left as it is"
    return ""


def save_figures(
    army: ArmyList, folder: Path, given: Iterable[Figures]
) -> tuple[HouseRef, HouseChange | None]:
    """Gives what the list is to have as its house file, and the change to any file on disk."""
    from armybuilder.catalog.house.editor import blank_house

    catalog = army.catalog
    if cause := why_locked(army):
        raise InputError.of(cause, file=catalog.house.file if catalog.house else "")
    if isinstance(army.house_ref, CarriedHouse):
        tables = {"kind": "house", **_carried(army.house_ref.tables).plain}
        text = "".join(toml_pair(*pair) for pair in tables.items())
        return _carried(parse_toml(_with_figures(text, "", army, given), "").data), None
    path = _path(army, folder)
    with locked(path):
        old = read_text(path) if path.exists() else Text(blank_house(catalog))
        before = read_bytes(path) if path.exists() else old.encoded(old.text)
        text = _with_figures(old.text, str(path), army, given)
        after = within_limit(old.encoded(text), str(path))
        write_file(path, after)
    reference = army.house_ref or relative_reference(path, Path(army.file).parent)
    return reference, HouseChange(path, before, after)


def _with_figures(text: str, file: str, army: ArmyList, given: Iterable[Figures]) -> str:
    """Raises InputError rather than give a house file that the catalog would refuse."""
    from armybuilder.catalog.house.editor import with_figures

    def compile_under(text: str) -> None:
        blueprint = open_blueprint(army.catalog_ref, Path(army.file).parent)
        compiled_under(blueprint, parse_toml(text, file))

    compile_under(text)  # its own faults, at their lines
    for figures in given:
        text = with_figures(text, figures, army.catalog)
    try:
        compile_under(text)
    except InputError as error:
        raise InputError.of(error.problems[0].message, "bad-value") from None
    return text
