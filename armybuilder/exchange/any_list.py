"""The way in for a list in any form: a list file, another program's roster, a paste or a link."""

from __future__ import annotations

import os
from pathlib import Path

from armybuilder.exchange.link.fragment import has_link
from armybuilder.exchange.programs.old_world_mark import is_saved_list
from armybuilder.files.decoding import ROSTER_FORMS, decode, form_of
from armybuilder.files.disk import (
    LARGEST_TEXT,
    STANDARD_STREAM,
    form_of_file,
    read_bytes,
    read_input,
    read_text,
    within_limit,
)
from armybuilder.library.catalogs import Library
from armybuilder.library.lists import parse_list
from armybuilder.model.army import ArmyList

STORED_ENDINGS = (".toml", ".json", ".ros", ".rosz")
STANDARD_INPUT, GIVEN_LINK = "standard input", "link"


def is_stored(path: Path) -> bool:
    return path.suffix.lower() in STORED_ENDINGS


def is_link(path: Path) -> bool:
    """Whether a link was given in the place of a file."""
    return has_link(str(path)) and not os.path.lexists(path)


def name_of(path: Path) -> str:
    """What messages call it. A link is too long to repeat."""
    return GIVEN_LINK if is_link(path) else str(path)


def open_list(path: Path, library: Library, catalog: str = "") -> ArmyList:
    """The path may be a link, or "-" for standard input. `catalog` is for a paste that has none."""
    if is_stored(path) and not is_link(path):
        return load_list(path, library)
    return read_list_data(*input_data(path), library, catalog)


def load_list(path: Path, library: Library) -> ArmyList:
    """A list file, a roster or Old World Builder's saved list, going by its content."""
    if form_of_file(path) in ROSTER_FORMS:
        from armybuilder.catalog.battlescribe.documents import LARGEST_DATA

        return load_roster(read_bytes(path, LARGEST_DATA), str(path), library)
    text = read_text(path).text
    if is_saved_list(text) or _is_fenced(text):
        from armybuilder.exchange.pasted_text import read_paste

        return read_paste(text, str(path), library)
    return parse_list(text, str(path), library)


def _is_fenced(text: str) -> bool:
    """Most lists have no mark of a fence, and so need not wait for its reader to load."""
    if "```" not in text and "~~~" not in text:
        return False
    from armybuilder.exchange.text.fences import fenced_list

    return fenced_list(text) is not None


def load_roster(data: bytes, file: str, library: Library) -> ArmyList:
    from armybuilder.catalog.battlescribe.documents import document_text
    from armybuilder.exchange.rosz.reader import read_roster

    return read_roster(
        document_text(data, file), file, library.games.roster_data, library.roster_catalog
    )


def input_data(path: Path) -> tuple[bytes, str]:
    from armybuilder.catalog.battlescribe.documents import LARGEST_DATA

    if is_link(path):
        return os.fsencode(path), GIVEN_LINK
    name = str(path)
    return read_input(name, LARGEST_DATA), STANDARD_INPUT if name == STANDARD_STREAM else name


def read_list_data(
    data: bytes, file: str, library: Library, catalog: str = "", home: Path | None = None
) -> ArmyList:
    from armybuilder.exchange.pasted_text import read_paste

    if form_of(data) in ROSTER_FORMS:
        return load_roster(data, file, library)
    text = decode(within_limit(data, file, LARGEST_TEXT), file).text
    return read_paste(text, file, library, catalog, home)
