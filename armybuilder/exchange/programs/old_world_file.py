"""Old World Builder's saved list, which is JSON. It holds every option, and marks those taken."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from armybuilder.exchange.outline import Heading, ListedUnit, Outline, Setting
from armybuilder.exchange.programs import layout
from armybuilder.exchange.programs.old_world import GROUPS, add_options
from armybuilder.exchange.programs.old_world_mark import is_saved_list
from armybuilder.exchange.text.lines import Line
from armybuilder.exchange.text.paste import Paste
from armybuilder.model.army import MOST_COPIES
from armybuilder.model.report import InputError

Table = dict[str, Any]
_TAG = re.compile(r" ?\{[^{}]*\}|\*")
_TYPES = {str: "text", int: "a whole number", list: "an array", dict: "an object"}


def read(paste: Paste) -> Outline | None:
    if not is_saved_list(paste.text):
        return None
    try:
        return _outline(json.loads(paste.text))
    except (ValueError, RecursionError) as error:
        message = f"this is a saved list of Old World Builder, but it is damaged: {error}"
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
        raise InputError.of(message, "bad-file", paste.file, line) from None


def _value(table: Table, key: str, kind: type) -> Any:
    """Raises ValueError if it is of another kind. One that is missing is empty."""
    value = table.get(key) or kind()
    if kind is int and isinstance(value, str) and value.isdecimal():
        value = int(value)  # It keeps some numbers as they were typed.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_out_of_range = isinstance(value, int) and not 0 <= value <= 100 * MOST_COPIES
    if type(value) is not kind or is_out_of_range:
        raise ValueError(f'"{key}" is not {_TYPES[kind]}')
    return value


def _tables(table: Table, key: str) -> list[Table]:
    tables: list[Table] = _value(table, key, list)
    if not all(isinstance(item, dict) for item in tables):
        raise ValueError(f'"{key}" is not an array of objects')
    return tables


def _line(text: str) -> Line:
    """The file is saved as one line."""
    return Line.plain(1, text)


def _name(table: Table) -> str:
    if not (name := _TAG.sub("", _value(table, "name_en", str))):
        raise ValueError('a unit or an option has no "name_en"')
    return name


def _outline(saved: Table) -> Outline:
    outline = Outline(_value(saved, "name", str), limit=_value(saved, "points", int) or None)
    ids = (_value(saved, key, str) for key in ("army", "armyComposition", "compositionRule"))
    names = (name.replace("-", " ") for name in dict.fromkeys(ids) if name)
    outline.settings += [Setting(_line(name), name) for name in names]
    body = layout.Body(outline)
    for group in GROUPS:
        for index, unit in enumerate(_tables(saved, group)):
            if not index:
                body.add(Heading(_line(group), "group", (group.title(),)))
            body.add(_unit(unit))
            for option in _options(unit):
                add_options(body, _line(option), option)
    return outline


def _unit(saved: Table) -> ListedUnit:
    size = _value(saved, "strength", int) or _value(saved, "minimum", int) or None
    unit = ListedUnit(_line(_name(saved)), _name(saved), number=size, counting="models")
    unit.label, unit.notes = _value(saved, "name", str), _value(saved, "customNote", str)
    unit.may_be_singular = unit.counts_rank_and_file = True
    return unit


def _options(holder: Table) -> Iterator[str]:
    """In the words of the program's own text, for a unit or for anything that it has."""
    for kind in ("equipment", "armor", "options", "command", "mounts"):
        for option in _tables(holder, kind):
            if count := _value(option, "stackableCount", int):
                yield _phrase(option, count)
            elif any(map(option.get, ("active", "alwaysActive", "equippedDefault"))):
                yield _phrase(option, 0)
    for items in (*_tables(holder, "items"), _value(holder, "magic", dict)):
        for item in _tables(items, "selected"):
            amount = _value(item, "amount", int)
            yield _phrase(item, amount if amount > 1 else 0)
    for detachment in _tables(holder, "detachments"):
        if size := _value(detachment, "strength", int):
            yield _phrase(detachment, size)
    # The first lore stands until the player chooses another.
    lore = _value(holder, "activeLore", str) or next(iter(_value(holder, "lores", list)), "none")
    if lore != "none":
        yield str(lore).replace("-", " ")


def _phrase(option: Table, count: int) -> str:
    name = f"{count}x {_name(option)}" if count else _name(option)
    inner = " + ".join(_options(option))
    return f"{name} [{inner}]" if inner else name
