"""A list with its names resolved: a tree of forces and picks that queries run over."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.catalog import Catalog, ForceType
from armybuilder.model.entries import KeywordUse
from armybuilder.model.numbers import Amount, Number, Unknown, add, known_part, multiply
from armybuilder.model.options import Option
from armybuilder.model.report import Problem
from armybuilder.model.rules import TOP_LEVEL, Modifier, slot_tag


@lru_cache(maxsize=1 << 14)
def _top_level_tags(option: Option, slot: str) -> frozenset[str]:
    return option.tags | {TOP_LEVEL, slot_tag(slot)}


@lru_cache(maxsize=1 << 10)
def _option_for(force: ForceType, catalog: Catalog) -> Option:
    return Option(force.entry, catalog.shared)


class Node:
    """The list, a force or a pick. `number` is a total over all the copies of its parent.

    An option that was not chosen is judged through a ghost: a node of number 0 that knows its
    parent, while the parent does not know it.
    """

    # Modifiers set these on the nodes that they reach.
    adjusted: Mapping[str, Amount] = {}
    doubts: tuple[str, ...] = ()  # unsupported features that could change it

    pick: Pick | None = None  # None for an implied part
    absent: tuple[Node, ...] = ()  # parts written with a count of 0, to leave them out
    unresolved = False
    misplaced = False  # a real entry, but not one that its parent offers
    spec: Force  # forces only
    slot: str
    tags: frozenset[str]
    roster: Roster
    force: Node
    top: Node

    def __init__(self, parent: Node, option: Option, number: int, slot: str = "") -> None:
        self.parent = parent
        self.roster = parent.roster
        self.force = parent.force
        self.top = self if parent is parent.force else parent.top
        self.slot = slot or parent.slot
        self._start(option, number)
        if self.top is self and not option.is_group:
            if self.force.spec.catalog.files_by_keyword:
                self.slot = self.force.spec.type.slot_for(option.keywords).id
            self.tags = _top_level_tags(option, self.slot)

    def _start(self, option: Option, number: int) -> None:
        self.option = option
        self.number = number
        self.children: list[Node] = []
        self.forces: list[Node] = []
        self.name = option.name
        self.page = option.page
        self.hidden = option.hidden
        self.costs: Mapping[str, Amount] = option.costs
        self.keywords: tuple[KeywordUse, ...] = option.keywords
        self.tags = option.tags

    def reset(self) -> None:
        """Takes back what modifiers did."""
        option = self.option
        self.name, self.page, self.hidden, self.costs = (
            option.name,
            option.page,
            option.hidden,
            option.costs,
        )
        self.adjusted, self.doubts = {}, ()
        if self.keywords is not option.keywords:
            self.set_keywords(option.keywords)

    def set_keywords(self, keywords: tuple[KeywordUse, ...]) -> None:
        fixed = self.tags - {use.id for use in self.keywords} | self.option.fixed_tags
        self.keywords, self.tags = keywords, fixed | {use.id for use in keywords}
        if (
            self.is_pick
            and self.top is self
            and self.catalog.files_by_keyword
            and not self.option.is_group
        ):
            slot = self.force.spec.type.slot_for(keywords).id
            self.tags = self.tags - {slot_tag(self.slot)} | {slot_tag(slot)}
            for node in (self, *self.descendants()):
                node.slot = slot

    def resize(self, number: int) -> None:
        """Each copy keeps the options that it has."""
        for child in self.children:
            child.resize(child.number * number // self.number)
        self.number = number

    def __repr__(self) -> str:
        return f"Node({self.name!r}, {self.number})"

    @property
    def is_pick(self) -> bool:
        return self.force is not self

    @property
    def catalog(self) -> Catalog:
        return self.roster.army.catalog if self is self.roster else self.force.spec.catalog

    @property
    def offers(self) -> Option:
        """The option whose choices can go under this node."""
        return self.option if self.is_pick else self.catalog.root

    @property
    def per_parent(self) -> int:
        return self.number // max(self.parent.number, 1)

    @property
    def line(self) -> int | None:
        if self is self.roster:
            return None
        if not self.is_pick:
            return self.roster.army.line_of(self.spec.where)
        return self.roster.army.line_of(self.pick.where) if self.pick else self.parent.line

    def add(self, option: Option, number: int, slot: str = "") -> Node:
        child = Node(self, option, number, slot)
        self.children.append(child)
        if option.modifiers:
            self.roster.has_modifiers = True
        return child

    def ghost_force(self, spec: Force) -> Node:
        force = Node.__new__(Node)
        force.parent, force.roster, force.force, force.top = self, self.roster, force, force
        force.slot, force.spec = "", spec
        force._start(_option_for(spec.type, spec.catalog), 0)
        force.tags |= {spec.catalog.id, *spec.type.id.split("::")}
        return force

    def add_force(self, spec: Force) -> Node:
        force = self.ghost_force(spec)
        force.number = 1
        self.forces.append(force)
        self.roster.has_modifiers |= bool(force.option.modifiers)
        return force

    def descendants(self) -> Iterator[Node]:
        """The picks under this node at any depth, each before its options."""
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()

    def all_forces(self) -> Iterator[Node]:
        for force in self.forces:
            yield force
            yield from force.all_forces()

    def listed_cost(self, cost: str) -> Amount:
        """What all the copies cost by the catalog, with their options."""
        total = multiply(self.costs.get(cost, 0), self.number)
        for child in self.children:
            total = add(total, child.cost(cost))
        for force in self.forces:
            total = add(total, force.cost(cost))
        return total

    def write_in(self) -> Number | None:
        """The written cost of one copy, when it is the one that counts."""
        if self.pick is None or self.pick.points is None:
            return None
        listed = self.listed_cost(self.catalog.points)
        settles = isinstance(listed, Unknown) and self.pick.points * self.number >= known_part(
            listed
        )
        return self.pick.points if settles else None

    def cost(self, cost: str) -> Amount:
        if self.pick and self.pick.points is not None and cost == self.catalog.points:
            written = self.write_in()
            if written is not None:
                return written * self.number
        return self.listed_cost(cost)


class Roster(Node):
    """The root of the tree. After changing the tree, call `forget`."""

    def __init__(self, army: ArmyList) -> None:
        self.army = army
        self.parent = self.roster = self.force = self.top = self
        self.slot = ""
        self._start(army.catalog.root, 1)
        self.tags = frozenset()
        self.problems: list[Problem] = []  # found while resolving names
        self.has_unresolved = False
        self.has_modifiers = False
        self.is_steady = True  # False while keywords are changing, when nothing may be remembered
        # For each phase, the modifiers that change other nodes than their holders.
        self.reaching: tuple[tuple[tuple[Modifier, Node], ...], ...] = ((), (), ())
        self.asking: Node = self  # whose condition is being tested, for "before"
        self.memo: dict[Any, Any] = {}

    def forget(self) -> None:
        self.memo = {}

    def all_picks(self) -> list[Node]:
        return [pick for force in self.all_forces() for pick in force.descendants()]
