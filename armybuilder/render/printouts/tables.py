"""The tables of a datasheet: a unit's profiles, sorted into stat lines, tables and abilities.

Community data does not say which profile is a model and which a weapon, so unless a catalog or a
supplement does, we go by shape. Profiles with wounds to track are stat lines; those with three or
more short figures, as in "Range 24, Attacks 2, Damage 1", make a table; the rest are text.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from armybuilder.engine.unit_models import has_track
from armybuilder.model.entries import Cell, Stat
from armybuilder.model.markup import unmarked
from armybuilder.model.names import fold
from armybuilder.render.printouts.blocks import (
    Block,
    CarriedProfile,
    Clauses,
    breadth,
    heading,
    passage,
    rules_text,
)

Role = Literal["model", "table", "text"]
ROLES: dict[str, Role] = {
    "model": "model",
    "weapon": "table",
    **dict.fromkeys(("ability", "spell", "rule"), "text"),
}
LONGEST_FIGURE = 12
NOTHING = ("", "-", "–", "—")
_WORD = re.compile(r"[^\W\d_]{4}")


class ProfileRow(NamedTuple):
    name: str
    copies: int  # 0 where a count would say nothing
    cells: tuple[Cell, ...]
    remarks: tuple[Cell, ...]  # those too long for a column


class ProfileTable(NamedTuple):
    name: str
    stats: tuple[Stat, ...]
    rows: tuple[ProfileRow, ...]
    letters: tuple[float, ...]  # how wide each column must be


class SortedProfiles(NamedTuple):
    models: tuple[ProfileTable, ...]
    tables: tuple[ProfileTable, ...]
    texts: tuple[CarriedProfile, ...]


def _fit(values: Sequence[str]) -> bool:
    """Whether values fit a column. One of them may be a few words: some data has a heading row."""
    *rest, longest = sorted(map(len, values))
    has_one_long = (
        len(rest) > 1 and max(rest) <= LONGEST_FIGURE / 2 and longest <= 3 * LONGEST_FIGURE
    )
    return longest <= LONGEST_FIGURE or (
        has_one_long and sum(any(map(str.isdigit, v)) for v in values) > 1
    )


def _figures(group: Sequence[CarriedProfile]) -> list[Stat]:
    """The stats whose values fit a column."""
    values: dict[Stat, list[str]] = {}
    for cell in (cell for carried in group for cell in carried.info.cells):
        values.setdefault(cell.stat, []).append("?" if cell.value is None else unmarked(cell.value))
    stats = [
        stat
        for stat, found in values.items()
        if stat.highlight or (_fit(found) and not stat.is_prose)
    ]
    # Last columns of words are lists of traits, even where this unit's happen to be short.
    while stats and len(stats[-1].name) > 3 and not (stats[-1].track or stats[-1].highlight):
        if not all(v in NOTHING or _WORD.search(v) for v in values[stats[-1]]):
            break
        stats.pop()
    return stats


def _role(group: Sequence[CarriedProfile], is_first: bool) -> Role:
    info = group[0].info
    if info.kind in ROLES:
        return ROLES[info.kind]
    figures = set(_figures(group))
    filled = {c.stat for carried in group for c in carried.info.cells if c.value != ""}
    if has_track(info) and len(figures) > 1:
        return "model"
    if len(figures & filled) < max(3, len(filled) / 2) or not info.type_name:
        return "text"
    return "model" if is_first and group[0].owner_kind in ("unit", "model") else "table"


def _room(cell: Cell) -> float:
    words = unmarked(cell.value or "").split()
    wraps = (
        len(words) > 1 and len(cell.value or "") > LONGEST_FIGURE / 2 and not cell.stat.highlight
    )
    shown = max(words, key=len) if wraps else cell.value
    return breadth(cell._replace(value=shown)) + 0.7 * len(re.findall("[mwMW]", shown or ""))


def _table(
    group: Sequence[CarriedProfile], names: Sequence[str], counts: Sequence[int]
) -> ProfileTable:
    stats, rows = _figures(group), []
    for carried, name, copies in zip(group, names, counts, strict=True):
        cells = {cell.stat: cell for cell in carried.info.cells}
        remarks = (c for c in cells.values() if c.stat not in stats and c.value not in NOTHING)
        columns = tuple(cells.get(stat, Cell(stat, "")) for stat in stats)
        rows.append(ProfileRow(name, copies, columns, tuple(remarks)))
    letters = (
        max(
            2.5,
            *(1.08 * len(w) for w in heading(stat, stats).split()),
            *(_room(r.cells[n]) for r in rows),
        )
        for n, stat in enumerate(stats)
    )
    return ProfileTable(group[0].info.type_name, tuple(stats), tuple(rows), tuple(letters))


def _stat_lines(group: Sequence[CarriedProfile], title: str) -> ProfileTable:
    """Models whose figures are equal share a line."""
    equal: dict[tuple[Cell, ...], list[CarriedProfile]] = {}
    for carried in group:
        equal.setdefault(carried.info.cells, []).append(carried)
    names = [
        ", ".join(dict.fromkeys(c.info.name or c.owner for c in like)) for like in equal.values()
    ]
    if len(names) == 1 and fold(names[0]) == fold(title):
        names = [""]
    return _table([like[0] for like in equal.values()], names, [0] * len(names))


def _aligned(tables: Sequence[ProfileTable]) -> tuple[ProfileTable, ...]:
    """The columns of like tables stand under each other, counted from the right."""

    def widest(table: ProfileTable) -> tuple[float, ...]:
        mine = {stat.name for stat in table.stats}
        like = [t for t in tables if 2 * len(mine & {s.name for s in t.stats}) > len(mine)]
        places = range(-len(table.letters), 0)
        return tuple(
            max(t.letters[n] for t in (table, *like) if len(t.letters) >= -n) for n in places
        )

    return tuple(table._replace(letters=widest(table)) for table in tables)


def sort_profiles(carried: Sequence[CarriedProfile], title: str) -> SortedProfiles:
    by_type: dict[tuple[object, ...], list[CarriedProfile]] = {}
    for one in carried:
        stats = tuple(cell.stat.name for cell in one.info.cells)
        by_type.setdefault((one.info.type_name, stats), []).append(one)
    models, tables, texts = (
        list[ProfileTable](),
        list[ProfileTable](),
        list[CarriedProfile](),
    )
    has_model = any(has_track(one.info) or one.info.kind == "model" for one in carried)
    for group in by_type.values():
        match _role(group, not has_model and not models):
            case "model":
                models.append(_stat_lines(group, title))
            case "table":
                if len({re.sub(r"\d", "", one.info.name) for one in group}) == 1:
                    group.sort(key=lambda one: one.info.name)  # the steps of one track
                counts = [0 if one.owner == title else one.copies for one in group]
                tables.append(_table(group, [c.info.name or c.owner for c in group], counts))
            case "text":
                texts += group
    tables.sort(key=lambda table: (len(table.stats), table.name), reverse=True)
    return SortedProfiles(tuple(models), _aligned(tables), tuple(texts))


def text_block(carried: CarriedProfile, title: str) -> Block:
    info = carried.info
    name = info.name or ("" if carried.owner == title else carried.owner)
    cells = tuple(cell for cell in info.cells if cell.value != "")
    if len(cells) == 1 and cells[0].value and info.name:
        return passage(name, cells[0].value)
    if cells:
        return Clauses(name if fold(name) not in ("", fold(title)) else info.type_name, cells)
    return passage(name, rules_text(info))


def wording_of(carried: CarriedProfile) -> str:
    return "\n".join([carried.info.text, *(cell.value or "" for cell in carried.info.cells)])
