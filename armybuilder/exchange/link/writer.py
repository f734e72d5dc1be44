"""Writes a list as the part of a link from its #. Any address may be put before it."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import PureWindowsPath

from armybuilder.engine.checker import Checked, check_army
from armybuilder.engine.written_form import storable
from armybuilder.exchange.forms import Export
from armybuilder.exchange.house_line import used_tables
from armybuilder.exchange.link.fragment import QR_CAPACITY, fragment_of
from armybuilder.exchange.link.reader import read_link
from armybuilder.exchange.losses import HOUSE, PICTURES, loss_warnings
from armybuilder.library.catalogs import Library
from armybuilder.library.exported import catalog_files
from armybuilder.library.houses import carrying_house
from armybuilder.lists.writer import list_data
from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.carried_house import CarriedHouse
from armybuilder.model.catalog import Catalog
from armybuilder.model.numbers import plain
from armybuilder.model.report import InputError

ROOM_FOR_ADDRESS = 150


def to_link(checked: Checked) -> Export:
    army = carrying_house(_portable(checked.roster.army))
    lost = [PICTURES]
    if isinstance(army.house_ref, str):  # A path is left only where another house file is imposed.
        army, lost = replace(army, house_ref=""), [PICTURES, HOUSE] if army.house_ref else lost
    fragment = _fragment(army)
    if len(fragment) + ROOM_FOR_ADDRESS > QR_CAPACITY:
        fragment = _with_used_figures(army, checked) or fragment
    return Export(f"{fragment}\n".encode(), loss_warnings(checked, lost))


def _fragment(army: ArmyList) -> str:
    data = list_data(army)
    return fragment_of(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=plain))


def _with_used_figures(army: ArmyList, checked: Checked) -> str:
    """Without the house figures of other entries; empty if the list would then check otherwise."""
    house = army.house_ref
    if not isinstance(house, CarriedHouse):
        return ""
    if (tables := used_tables(house, checked.roster)) == house.plain:
        return ""
    fragment = _fragment(replace(army, house_ref=CarriedHouse(tables)))
    try:
        copy = check_army(read_link(fragment, army.file, Library())).report
    except InputError:
        return ""
    is_same = (copy.verdict, copy.totals) == (checked.report.verdict, checked.report.totals)
    return fragment if is_same else ""


def _portable(army: ArmyList) -> ArmyList:
    """The list as any machine knows it: pinned to its data, and with no path of this one."""
    if files := catalog_files(storable(army)):
        message = (
            f"the list cannot travel in a link, since its game is a file of its own, "
            f"{PureWindowsPath(files[0]).name}; send that file with the list in another form"
        )
        raise InputError.of(message, "local-catalog", army.file)
    catalogs = (army.catalog, *(force.catalog for force in army.all_forces()))
    return replace(
        army,
        catalog_ref=_reference(army.catalog, army.catalog_ref),
        catalog_version=army.catalog_version or army.catalog.version,
        data_version=next((c.installed.version for c in catalogs if c.installed), ""),
        forces=tuple(map(_portable_force, army.forces)),
    )


def _reference(catalog: Catalog, written: str) -> str:
    """A list may call an installed game by an alias that only this machine knows."""
    return catalog.installed.reference if written and catalog.installed else written


def _portable_force(force: Force) -> Force:
    return replace(
        force,
        catalog_ref=_reference(force.catalog, force.catalog_ref),
        picks=tuple(map(_without_picture, force.picks)),
        forces=tuple(map(_portable_force, force.forces)),
    )


def _without_picture(pick: Pick) -> Pick:
    return replace(pick, picture="", options=tuple(map(_without_picture, pick.options)))
