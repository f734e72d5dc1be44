"""The line of a shared text that carries a house file, as one TOML table."""

from __future__ import annotations

import re
from typing import Any

from armybuilder.engine.roster import Roster
from armybuilder.files.source import parse_toml
from armybuilder.files.toml_writer import toml_value
from armybuilder.model.carried_house import CarriedHouse
from armybuilder.model.names import fold

HOUSE_TERM = "House file"
_ONLY_FIGURES = {"name", "points", "points_per_model", "size", "stats", "profiles"}
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def house_line(house: CarriedHouse, roster: Roster) -> str:
    return _STRING.sub(_in_single_quotes, toml_value(used_tables(house, roster)))


def used_tables(house: CarriedHouse, roster: Roster) -> dict[str, Any]:
    """To stay short, they leave out the figures of the entries that the list does not hold."""
    entries = (*(pick.option.entry for pick in roster.all_picks()), *roster.catalog.references)
    held = {fold(name) for entry in entries for name in (entry.name, entry.id, *entry.aliases)}

    def is_needed(table: Any) -> bool:
        is_figures = isinstance(table, dict) and table.keys() <= _ONLY_FIGURES
        return not is_figures or fold(str(table.get("name"))) in held

    tables = dict(house.plain)
    if isinstance(tables.get("entry"), list):
        tables["entry"] = list(filter(is_needed, tables["entry"]))
    return tables


def _in_single_quotes(string: re.Match[str]) -> str:
    """The whole line is put in double ones, inside which those would each need an escape."""
    return string[0] if {"'", "\\"} & set(string[1]) else f"'{string[1]}'"


def is_house_line(text: str) -> bool:
    return text.startswith("{") and text.endswith("}")


def read_house_line(text: str) -> CarriedHouse:
    return CarriedHouse(parse_toml(f"house = {text}", "").data["house"])
