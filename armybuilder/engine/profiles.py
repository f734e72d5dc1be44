"""A pick's profiles and rules texts, as they stand in its roster."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from armybuilder.engine.changes import changed_text
from armybuilder.engine.modify import reaches, repeats_of
from armybuilder.engine.roster import Node
from armybuilder.model.entries import Cell, Info
from armybuilder.model.rules import Modifier


def profiles_of(node: Node) -> list[Info]:
    """With modifiers applied, and without what is hidden."""
    infos = node.option.info if node.is_pick else (*node.option.info, *node.catalog.info)
    changed = (
        _changed(info, node)
        for info in infos
        if not any(_changed(g, node).hidden for g in info.within)
    )
    return [_for_bearer(info, node) for info in changed if not info.hidden]


def _from_elsewhere(info: Info, node: Node) -> Iterable[tuple[Modifier, Node]]:
    memo = node.roster.memo
    if "info-modifiers" not in memo:
        holders = (*node.roster.all_forces(), *node.roster.all_picks())
        memo["info-modifiers"] = [
            (m, h) for h in holders for m in h.option.modifiers if m.reach and m.reach.info
        ]
    kinds = (info.type_name, "profiles") if info.cells else ("rules",)
    return (
        (m, h) for m, h in memo["info-modifiers"] if m.reach.info in kinds and reaches(m, h, node)
    )


def _changed(info: Info, node: Node) -> Info:
    pairs = [*((modifier, node) for modifier in info.modifiers), *_from_elsewhere(info, node)]
    if not pairs:
        return info
    texts = {"name": info.name, "description": info.text, "page": info.page, "annotation": ""}
    texts.update({cell.stat.id: cell.value or "" for cell in info.cells})
    hidden = info.hidden
    for modifier, holder in pairs:
        if times := repeats_of(modifier, holder):
            if modifier.field == "hidden":
                hidden = modifier.value == "true"
            elif modifier.field in texts:
                texts[modifier.field] = changed_text(texts[modifier.field], modifier, times)
    return replace(
        info,
        name=f"{texts['name']} ({texts['annotation']})" if texts["annotation"] else texts["name"],
        text=texts["description"],
        page=texts["page"],
        cells=tuple(cell._replace(value=texts[cell.stat.id]) for cell in info.cells),
        hidden=hidden,
    )


def _for_bearer(info: Info, node: Node) -> Info:
    """Of two stats that stand in for each other, keeps the one that fits the bearer."""
    if not any(cell.stat.replaces for cell in info.cells):
        return info

    def fits(cell: Cell) -> bool:
        return cell.stat.bearer in node.parent.tags or cell.stat.bearer in node.top.tags

    replaced = {cell.stat.replaces for cell in info.cells if cell.stat.replaces and fits(cell)}
    kept = (c for c in info.cells if (fits(c) if c.stat.replaces else c.stat.id not in replaced))
    return replace(info, cells=tuple(kept))
