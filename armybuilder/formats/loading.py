"""Opens a list of any stored kind, going by its content."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from armybuilder.formats.files import decode, is_roster, read_bytes, read_start
from armybuilder.formats.library import Library
from armybuilder.formats.list_reader import read_list
from armybuilder.formats.source import Source, parse_toml, refuse_many_values, refuse_wide_tables
from armybuilder.model.army import ArmyList
from armybuilder.model.report import InputError

NOT_A_LIST = "not-a-list"
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def load_list(path: Path, library: Library) -> ArmyList:
    if is_roster(read_start(path)):
        from armybuilder.formats.battlescribe.documents import LARGEST_DATA

        return load_roster(read_bytes(path, LARGEST_DATA), str(path), library)
    return parse_list(decode(read_bytes(path), str(path)).text, str(path), library)


def load_roster(data: bytes, file: str, library: Library) -> ArmyList:
    from armybuilder.formats.battlescribe.documents import document_text
    from armybuilder.formats.battlescribe.roster_reader import read_roster

    folder = library.data_folder() if library.data else None
    return read_roster(document_text(data, file), file, folder, library.roster_catalog)


def parse_list(text: str, file: str, library: Library) -> ArmyList:
    is_json = text.lstrip()[:1] == "{"
    return read_list(parse_json(text, file) if is_json else parse_toml(text, file), library)


def parse_json(text: str, file: str) -> Source:
    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(data := dict(pairs)) < len(pairs):
            raise InputError.of("not valid JSON: a key is written twice", "syntax", file)
        return data

    refuse_many_values(_JSON_STRING.sub("", text), file)
    try:
        data = json.loads(
            text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=table
        )
    except json.JSONDecodeError as error:
        raise InputError.of(f"not valid JSON: {error.msg}", "syntax", file, error.lineno) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError.of("a value is too large or too deep", "size-limit", file) from None
    refuse_wide_tables(data, file)
    data.pop("verdict", None)  # an export's mark, which a check works out anew
    return Source(file, data, lambda where: None)


def files_in(folder: Path) -> Iterator[Path]:
    """The files under a folder that may be lists, in a stable order."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith((".toml", ".ros", ".rosz")) and not name.startswith("."):
                yield Path(parent, name)
