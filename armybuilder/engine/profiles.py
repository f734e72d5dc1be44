"""A pick's profiles and rules texts, as they stand in its roster."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from armybuilder.engine.modifier_operations import changed_text
from armybuilder.engine.modifiers import reaches, repeats_of
from armybuilder.engine.roster import Node, PickNode
from armybuilder.model.entries import Cell, Info
from armybuilder.model.rules import Field, Modifier


def profiles_of(node: Node) -> list[Info]:
    """With modifiers applied, and without what is hidden."""
    return _as_shown(_own_infos(node), node)


def some_profiles_of(node: Node, is_wanted: Callable[[Info], bool]) -> list[Info]:
    """Applying modifiers is dear, so each is first asked about as the data has it."""
    return _as_shown(filter(is_wanted, _own_infos(node)), node)


def may_be_renamed(info: Info, node: Node) -> bool:
    modifiers = (*info.modifiers, *(modifier for modifier, _ in node.roster.info_modifiers))
    return any(modifier.field.kind in ("name", "annotation") for modifier in modifiers)


def _own_infos(node: Node) -> Iterable[Info]:
    own = node.option.info
    return own if isinstance(node, PickNode) else (*own, *node.catalog.info)


def borrowed_profiles(node: Node) -> list[Info]:
    """Those of the groups that a pick is chosen from, and of its categories."""
    keywords = (node.catalog.keywords.get(use.id) for use in node.keywords)
    sources = (*(group.info for group in node.option.groups), *(k.info for k in keywords if k))
    return _as_shown([info for infos in sources for info in infos], node)


def _as_shown(infos: Iterable[Info], node: Node) -> list[Info]:
    changed = (
        _changed(info, node)
        for info in infos
        if not any(_changed(g, node).hidden for g in info.within)
    )
    return [_for_bearer(info, node) for info in changed if not info.hidden]


def _from_elsewhere(info: Info, node: Node) -> Iterable[tuple[Modifier, Node]]:
    kinds = (info.type_name, "profiles") if info.cells else ("rules",)
    return (
        (m, h)
        for m, h in node.roster.info_modifiers
        if m.reach and m.reach.info in kinds and reaches(m, h, node)
    )


def _changed(info: Info, node: Node) -> Info:
    own = ((modifier, node) for modifier in info.modifiers if modifier.reach is None)
    pairs = sorted([*own, *_from_elsewhere(info, node)], key=lambda pair: pair[0].step)
    if not pairs:
        return info
    name, text, page, annotation = Field("name"), Field("text"), Field("page"), Field("annotation")
    texts = {name: info.name, text: info.text, page: info.page, annotation: ""}
    texts.update({Field("figure", cell.stat.id): cell.value or "" for cell in info.cells})
    hidden = info.hidden
    for modifier, holder in pairs:
        if times := repeats_of(modifier, holder):
            if modifier.field.kind == "hidden":
                hidden = bool(modifier.amount)
            elif modifier.field in texts:
                texts[modifier.field] = changed_text(texts[modifier.field], modifier, times)
    return replace(
        info,
        name=f"{texts[name]} ({texts[annotation]})" if texts[annotation] else texts[name],
        text=texts[text],
        page=texts[page],
        cells=tuple(c._replace(value=texts[Field("figure", c.stat.id)]) for c in info.cells),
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
