"""A unit's further saves, as columns of its stat lines."""

from __future__ import annotations

from collections.abc import Sequence

from armybuilder.engine.profiles import some_profiles_of
from armybuilder.engine.roster import Node, PickNode
from armybuilder.engine.saves import ROLL, Save, models_of, saves_of
from armybuilder.engine.unit_models import has_track
from armybuilder.model.entries import Cell, Stat
from armybuilder.render.printouts.blocks import breadth
from armybuilder.render.printouts.tables import NOTHING, ProfileRow, ProfileTable

CONDITIONAL = "*"
_ADDED = "save:"


def is_added(stat: Stat) -> bool:
    """Whether a column is one of these, and not the data's own."""
    return stat.id.startswith(_ADDED)


def with_saves(tables: Sequence[ProfileTable], parts: Sequence[Node]) -> tuple[ProfileTable, ...]:
    saves = saves_of(parts)
    for heading in dict.fromkeys(save.heading for save in saves):
        of_kind = [save for save in saves if save.heading == heading]
        tables = [_with_column(table, heading, of_kind, parts) for table in tables]
    return tuple(tables)


def _with_column(
    table: ProfileTable, heading: str, saves: Sequence[Save], parts: Sequence[Node]
) -> ProfileTable:
    """A column that the data has already is filled in, and any other goes last."""
    names = [stat.name for stat in table.stats]
    place = names.index(heading) if heading in names else len(names)
    stat = table.stats[place] if heading in names else Stat(_ADDED + heading, heading)
    rows = []
    for row in table.rows:
        own = row.cells[place] if heading in names else Cell(stat, "")
        value, sources = _reading(saves, _models_on(row, parts), own.value or "")
        cell = own._replace(value=value) if value else own
        note = [Cell(stat, f"{heading}{CONDITIONAL}: see {', '.join(sources)}")] if sources else []
        cells = (*row.cells[:place], cell, *row.cells[place + 1 :])
        rows.append(row._replace(cells=cells, remarks=(*row.remarks, *note)))
    room = max(1.08 * len(heading), *(breadth(row.cells[place]) for row in rows))
    return table._replace(
        stats=(*table.stats[:place], stat, *table.stats[place + 1 :]),
        rows=tuple(rows),
        letters=(*table.letters[:place], room, *table.letters[place + 1 :]),
    )


def _models_on(row: ProfileRow, parts: Sequence[Node]) -> frozenset[Node]:
    """The models that a stat line may stand for. One with no line of its own may use any."""
    figures = {cell for cell in row.cells if not is_added(cell.stat)}
    lines = {
        model: [set(info.cells) for info in some_profiles_of(model, has_track)]
        for model in {model for part in parts for model in models_of(part)}
        if isinstance(model, PickNode)
    }
    owners = {model for model, own in lines.items() if any(figures <= line for line in own)}
    return frozenset(owners | {model for model, own in lines.items() if not own} or lines)


def _reading(saves: Sequence[Save], models: frozenset[Node], own: str) -> tuple[str, list[str]]:
    """As in "5+/4+*": the best that all the models always have, then any better that some may.

    With it come the names of the texts that give the conditions.
    """
    saves = [save for save in saves if save.models & models]
    sure = {
        save.roll
        for save in saves
        if models <= {m for s in saves if _is_sure_of(s, save.roll) for m in s.models}
    }
    if own not in NOTHING and not ROLL.fullmatch(own):
        return own, []  # The data has marked its own condition.
    best = min(sure | ({own} - set(NOTHING)), default="")
    better = [save for save in saves if not best or save.roll < best]
    rolls = [best, min(save.roll for save in better) + CONDITIONAL if better else ""]
    return "/".join(filter(None, rolls)), list(dict.fromkeys(save.source for save in better))


def _is_sure_of(save: Save, roll: str) -> bool:
    return not save.is_conditional and save.roll <= roll
