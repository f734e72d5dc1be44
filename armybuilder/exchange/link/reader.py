"""Reads the list of a link. It is a stranger's, so it may name games but never a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from armybuilder.exchange.link.fragment import BAD_LINK, json_in, without_links
from armybuilder.exchange.placer.lookup import unit_within
from armybuilder.exchange.text.paste import Paste
from armybuilder.files.source import parse_json
from armybuilder.library.catalogs import Library
from armybuilder.library.installed.store import SAFE_NAME
from armybuilder.lists.reader import read_list
from armybuilder.model.army import ArmyList, Pick, Unread
from armybuilder.model.carried_house import HouseRef
from armybuilder.model.catalog import Catalog
from armybuilder.model.report import InputError
from armybuilder.resources import bundled_id

_NOWHERE = Path(os.devnull)  # as a folder, it holds no file that a name could mean
_FACTION = re.compile(rf"{SAFE_NAME.pattern}/[^/\\]+", re.ASCII)


class _GamesOnly(NamedTuple):
    """Opens a bundled game, or a faction of one version of an installed game, and nothing else."""

    library: Library

    def open(
        self, reference: str, folder: Path = _NOWHERE, house: HouseRef = "", version: str = ""
    ) -> Catalog:
        if house and isinstance(house, str):
            raise _names_a_file("house file")
        is_installed = _FACTION.fullmatch(reference) and SAFE_NAME.fullmatch(version)
        if not (is_installed or bundled_id(reference)):
            message = (
                f'the link is for "{reference[:100]}", which is neither a built-in game nor '
                "a version of an installed one"
            )
            raise InputError.of(message, "unknown-catalog")
        return self.library.open(reference, _NOWHERE, house, version)


def read_link(text: str, file: str, library: Library) -> ArmyList:
    """The text may have other words round its link."""
    try:
        army = read_list(parse_json(json_in(text), file), _GamesOnly(library))
        if any(_has_picture(force.picks) for force in army.all_forces()):
            raise _names_a_file("picture")
    except InputError as error:
        raise InputError(replace(p, file=p.file or file) for p in error.problems) from None
    return replace(army, unread=(*army.unread, *_units_outside(text, file, army.catalog)))


def _names_a_file(what: str) -> InputError:
    return InputError.of(f"the link names a {what} by its path, which no link may do", BAD_LINK)


def _has_picture(picks: Iterable[Pick]) -> bool:
    return any(pick.picture or _has_picture(pick.options) for pick in picks)


def _units_outside(text: str, file: str, catalog: Catalog) -> Iterator[Unread]:
    """As in any paste, chat is passed over unless it speaks of a unit: it may change the list."""
    for line in Paste(without_links(text), file).lines_as_sent:
        if unit := unit_within(catalog, line.text):
            why = f"it is outside the link, yet speaks of {unit.name}"
            yield Unread(line.written, why, line.number)
