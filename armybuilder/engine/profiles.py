"""A pick's profiles and rules texts, as they stand in its roster."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.roster import Node
from armybuilder.model.entries import Cell, Info


def profiles_of(node: Node) -> list[Info]:
    return [_for_bearer(info, node) for info in node.option.info]


def _for_bearer(info: Info, node: Node) -> Info:
    """Of two stats that stand in for each other, keeps the one that fits the bearer."""
    if not any(cell.stat.replaces for cell in info.cells):
        return info

    def fits(cell: Cell) -> bool:
        return cell.stat.bearer in node.parent.tags or cell.stat.bearer in node.top.tags

    replaced = {cell.stat.replaces for cell in info.cells if cell.stat.replaces and fits(cell)}
    kept = (c for c in info.cells if (fits(c) if c.stat.replaces else c.stat.id not in replaced))
    return replace(info, cells=tuple(kept))
