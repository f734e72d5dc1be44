"""The steps by which the tree of a roster is put together, and the sealing that ends them."""

from __future__ import annotations

from dataclasses import FrozenInstanceError

from armybuilder.engine.roster import ForceNode, Memo, Node, PickNode, Roster
from armybuilder.model.army import Force, Pick
from armybuilder.model.catalog import Catalog, ForceType
from armybuilder.model.entries import KeywordUse
from armybuilder.model.lazy import kept
from armybuilder.model.numbers import Amount
from armybuilder.model.options import Option
from armybuilder.model.rules import TOP_LEVEL, label_tag, slot_tag


def forget(roster: Roster) -> None:
    """To be called after any change, since the memo describes the tree as it was."""
    roster.memo = Memo()


@kept
def _force_option(catalog: Catalog, kind: ForceType) -> tuple[Option, frozenset[str]]:
    option = Option(kind.entry, catalog.shared)
    return option, option.tags | {catalog.id, *kind.id.split("::")}


def force_node(parent: Node, spec: Force, number: int = 0) -> ForceNode:
    option, tags = _force_option(spec.catalog, spec.type)
    force = ForceNode(parent, spec, option, number)
    force.tags = tags
    return force


def add_force(parent: Node, spec: Force) -> ForceNode:
    force = force_node(parent, spec, 1)
    parent.forces = (*parent.forces, force)
    return force


@kept
def _filed(option: Option, kind: ForceType | None, slot: str) -> tuple[str, frozenset[str]]:
    """The slot and the tags of a top-level pick. With `kind`, its keywords choose the slot."""
    slot = kind.slot_for(option.keywords).id if kind else slot
    return slot, option.tags | {TOP_LEVEL, slot_tag(slot)}


def _pick_node(parent: Node, option: Option, number: int, slot: str) -> PickNode:
    node = PickNode(parent, option, number)
    if node.top is node and not option.is_group:
        kind = node.force.spec.type if node.catalog.dialect.slots_follow_keywords else None
        node.slot, node.tags = _filed(option, kind, slot)
    return node


def _append(parent: Node, node: PickNode) -> None:
    """Children are a list while they grow, and a tuple before that and once they are sealed."""
    if isinstance(parent.children, list):
        parent.children.append(node)
    else:
        parent.children = [*parent.children, node]


def unchosen_node(parent: Node, option: Option, slot: str = "") -> PickNode:
    return _pick_node(parent, option, 0, slot)


def add_pick(parent: Node, option: Option, number: int, slot: str = "") -> PickNode:
    node = _pick_node(parent, option, number, slot)
    _append(parent, node)
    return node


def drop(node: PickNode) -> None:
    node.parent.children = [child for child in node.parent.children if child is not node]


def set_pick(node: PickNode, pick: Pick) -> None:
    node.pick = pick
    if pick.label:
        node.tags |= {label_tag(pick.label)}


def add_copy(parent: Node, source: PickNode) -> PickNode:
    """A pick with all its parts, as it was before any modifier."""
    node = _copied(parent, source)
    _append(parent, node)
    return node


def _copied(parent: Node, source: PickNode) -> PickNode:
    pick = source.pick
    node = _pick_node(parent, source.option, source.number, pick.slot if pick else "")
    node.pick = pick
    node.copy = source.copy
    if pick and pick.label:
        node.tags |= {label_tag(pick.label)}
    if source.children:
        node.children = [_copied(node, child) for child in source.children]
    if source.faults or source.absent or source.misplaced or source.unresolved:
        node.faults = source.faults
        node.misplaced = source.misplaced
        node.unresolved = source.unresolved
        node.absent = tuple(_copied(node, part) for part in source.absent)
    return node


def set_keywords(node: Node, keywords: tuple[KeywordUse, ...]) -> None:
    tags = node.tags - {use.id for use in node.keywords} | node.option.fixed_tags
    tags |= {use.id for use in keywords}
    is_filed = node.catalog.dialect.slots_follow_keywords and not node.option.is_group
    if isinstance(node, PickNode) and node.top is node and is_filed:
        slot = node.force.spec.type.slot_for(keywords).id
        if slot != node.slot:
            tags = tags - {slot_tag(node.slot)} | {slot_tag(slot)}
            for part in (node, *node.descendants()):
                part.slot = slot
    node.keywords = keywords
    node.tags = tags


def resize(node: PickNode, number: int) -> None:
    """Each copy keeps the options that it has."""
    for child in node.children:
        resize(child, child.number * number // node.number)
    node.number = number


class _Sealed(Node):
    """Sealing changes a node's class, since a guard on every write would slow each trial down."""

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"a sealed roster cannot be changed, so {name} cannot be set")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)


class _SealedPick(_Sealed, PickNode):
    pass


class _SealedForce(_Sealed, ForceNode):
    def listed_cost(self, cost: str) -> Amount:
        """The check, the totals and the gauges all ask for this, and it can no longer change."""
        known = self.roster.memo.force_costs
        if (self, cost) not in known:
            known[self, cost] = super().listed_cost(cost)
        return known[self, cost]


class _SealedRoster(_Sealed, Roster):
    pass


_SEALED: dict[type[Node], type[Node]] = {
    PickNode: _SealedPick,
    ForceNode: _SealedForce,
    Roster: _SealedRoster,
}


def seal(root: Node) -> None:
    """Makes a node read-only, with all that is under it."""
    pending = [root]
    for node in pending:
        if node.children != ():
            node.children = tuple(node.children)
            pending += node.children
        pending += node.absent if isinstance(node, PickNode) else node.forces
        node.__class__ = _SEALED[type(node)]
