"""The roster: a list with its names resolved, as a tree of forces and picks that queries run over.

Nodes are written to only while their roster is being put together (see `assembly`). Sealing it
makes them read-only. After that nothing changes but the memo, whose every entry follows from the
tree, so threads can share a roster.

A node of number 0 stands for something that the list does not hold: an option that is not chosen,
or a kind of force that is absent. It knows its parent, but its parent does not know it. It lets a
rule be judged for it all the same, as in "at least 1 Banner" where there is none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.catalog import Catalog
from armybuilder.model.entries import KeywordUse
from armybuilder.model.lazy import once
from armybuilder.model.numbers import Amount, Number, Unknown, add, divide, known_part, multiply
from armybuilder.model.options import Option
from armybuilder.model.report import Problem
from armybuilder.model.rules import Comparison, Filter, Modifier, Query

# A node to look under, and a tag that narrows it to some of its children.
Region: TypeAlias = "tuple[Node, str]"
# The modifiers that change other nodes than their holders.
Reaching: TypeAlias = "tuple[tuple[Modifier, Node], ...]"


class ModifiedValues(NamedTuple):
    """A node's name, visibility and limits after modifiers, once keywords and costs are settled."""

    name: str
    page: str
    hidden: bool
    bounds: Mapping[str, Amount] = {}  # the limits that modifiers have changed, by their keys
    doubts: tuple[str, ...] = ()  # unsupported features that could change any of this
    defaults: Mapping[str, str] = {}  # the "default" and "default-amounts" that modifiers have set


class Aim(NamedTuple):
    """A quick test for the nodes that the reaching modifiers of one phase may change."""

    tags: frozenset[str] = frozenset()  # Those modifiers that name a tag reach only what has it.
    tops: frozenset[Node] = frozenset()  # Some of the rest stay inside these top-level picks.
    is_anywhere: bool = False

    def may_hit(self, node: Node) -> bool:
        return self.is_anywhere or node.top in self.tops or not self.tags.isdisjoint(node.tags)


class LateValues(NamedTuple):
    """The functions that apply the last phase of modifiers to a node, when it is asked about."""

    every: Callable[[Node], ModifiedValues]
    hidden: Callable[[Node], bool]  # Menus ask only this of most options.


class PickInspector(NamedTuple):
    """The functions with which a condition looks at a pick's profiles and options.

    Profiles have conditions of their own, so these functions call the evaluator. It cannot import
    them in turn, so the roster carries them for it.
    """

    stat: Callable[[Node, str], Amount]
    has_text: Callable[[Node, str], bool]
    offers: Callable[[Node, Filter], bool]


class Memo:
    """What has been worked out about one roster."""

    def __init__(self) -> None:
        self.measures: dict[tuple[Query, Filter, Region], Amount] = {}
        self.force_costs: dict[tuple[Node, str], Amount] = {}  # only once the roster is sealed
        self.members: dict[tuple[Region, bool, bool], list[PickNode]] = {}
        self.by_tag: dict[tuple[Region, bool, bool], dict[str, list[PickNode]]] = {}
        self.scans = 0  # searches for a tag so far, which tells when an index would pay
        self.unchosen_picks: dict[tuple[Node, Option], PickNode] = {}
        self.modified: dict[Node, ModifiedValues] = {}
        self.hidden: dict[Node, bool] = {}
        self.places: dict[Node, int] | None = None
        self.held_tags: frozenset[str] | None = None
        self.starting_picks: dict[tuple[Node, Option, Pick], Pick] = {}  # with default parts
        self.spare_copies: list[Roster] = []  # unsealed, for `resolver.tried_out`
        # A baseline sets this, on a roster of its own, to learn what a rule looks at.
        self.reads: set[tuple[Node, Filter]] | None = None
        # Where this is set too, a test of the whole list's total is noted here with its result,
        # and not as a read. Every edit changes the total, but few change that result.
        self.total_tests: dict[Comparison, bool | None] | None = None

    def watch(self) -> set[tuple[Node, Filter]]:
        """Starts to note reads, and forgets what would spare a rule from making its own."""
        self.modified.clear()
        self.hidden.clear()
        self.unchosen_picks.clear()
        self.reads = set()
        return self.reads


class Node:
    """What the list, its forces and their picks have in common."""

    option: Option
    number: int  # in total, over all the copies of its parent
    parent: Node
    roster: Roster
    force: Node
    top: Node
    catalog: Catalog
    tags: frozenset[str]
    keywords: tuple[KeywordUse, ...]
    costs: Mapping[str, Amount]
    children: Sequence[PickNode] = ()
    forces: Sequence[ForceNode] = ()
    slot: str = ""
    unsettled: tuple[str, ...] = ()  # unsupported features that bear on its keywords or costs
    unresolved: bool = False  # its name is not understood

    def __init__(self, option: Option, number: int) -> None:
        self.option = option
        self.number = number
        self.tags = option.tags
        self.keywords = option.keywords
        self.costs = option.costs

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.option.name!r}, {self.number})"

    @property
    def id(self) -> str:
        """The same before and after an edit. The copies of one pick share it."""
        return ""

    @property
    def key(self) -> tuple[object, ...]:
        """The id, and which copy it is."""
        return (self.id,)

    @property
    def modified(self) -> ModifiedValues:
        return self.roster.memo.modified.get(self) or self.roster.late_values.every(self)

    @property
    def _may_be_modified(self) -> bool:
        return bool(self.option.modifiers or self.roster.reaching[-1])

    @property
    def name(self) -> str:
        return self.modified.name

    @property
    def hidden(self) -> bool:
        known = self.roster.memo.hidden.get(self)
        return self.roster.late_values.hidden(self) if known is None else known

    @property
    def doubts(self) -> tuple[str, ...]:
        """The unsupported features that could change it."""
        return self.unsettled + self.modified.doubts if self._may_be_modified else self.unsettled

    @property
    def offers(self) -> Option:
        """The option whose choices can go under this node."""
        return self.catalog.root

    @property
    def line(self) -> int | None:
        return None

    def descendants(self) -> Iterator[PickNode]:
        """The picks under this node at any depth, each before its options."""
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()

    def lies_in(self, outer: str) -> bool:
        """Whether it is, or is inside, the node of that id."""
        node = self
        while node.id != outer and node is not node.roster:
            node = node.parent
        return node.id == outer

    def all_forces(self) -> Iterator[ForceNode]:
        for force in self.forces:
            yield force
            yield from force.all_forces()

    def listed_cost(self, cost: str) -> Amount:
        """What all the copies cost by the catalog, with their options."""
        each = self.costs.get(cost, 0)
        total = multiply(each, self.number) if each else 0
        for child in self.children:
            # Most parts are free and hold nothing, and every trial adds up the whole list.
            if child.children or child.costs.get(cost):
                total = add(total, child.cost(cost))
        for force in self.forces:
            total = add(total, force.cost(cost))
        return total

    def cost(self, cost: str) -> Amount:
        return self.listed_cost(cost)


class ForceNode(Node):
    """A force. One of number 0 is a kind of force that its parent lacks."""

    spec: Force
    force: ForceNode

    def __init__(self, parent: Node, spec: Force, option: Option, number: int) -> None:
        super().__init__(option, number)
        self.parent = parent
        self.roster = parent.roster
        self.force = self.top = self
        self.catalog = spec.catalog
        self.spec = spec

    @property
    def id(self) -> str:
        return self.spec.id if self.number else f"{self.parent.id}/{self.spec.type.id}"

    @property
    def line(self) -> int | None:
        return self.roster.army.line_of(self.spec.where)


class PickNode(Node):
    """A unit, a model or an option. `top` is the top-level pick that it is, or is part of."""

    force: ForceNode
    top: PickNode
    pick: Pick | None = None  # under its canonical names; None for an implied part
    copy: int = 0  # which one, where the copies of a pick stand apart
    absent: Sequence[PickNode] = ()  # parts written with a count of 0, to leave them out
    misplaced: bool = False  # a real entry, but not one that its parent offers
    faults: tuple[Problem, ...] = ()  # found in resolving its name; without their line

    def __init__(self, parent: Node, option: Option, number: int) -> None:
        # Every trial makes one of these for each pick, so it saves the call to `Node.__init__`.
        self.option = option
        self.number = number
        self.tags = option.tags
        self.keywords = option.keywords
        self.costs = option.costs
        self.parent = parent
        self.roster = parent.roster
        self.catalog = parent.catalog
        if isinstance(parent, PickNode):
            self.force = parent.force
            self.top = parent.top
            self.slot = parent.slot
        else:
            assert isinstance(parent, ForceNode)
            self.force = parent
            self.top = self

    @property
    def id(self) -> str:
        return self.pick.id if self.pick else f"{self.parent.id}/{self.option.path}"

    @once
    def key(self) -> tuple[object, ...]:
        return (*self.parent.key, self.id, self.copy)

    @property
    def offers(self) -> Option:
        return self.option

    @property
    def per_parent(self) -> int:
        return self.number // max(self.parent.number, 1)

    @property
    def line(self) -> int | None:
        return self.roster.army.line_of(self.pick.where) if self.pick else self.parent.line

    def write_in(self) -> Number | None:
        """The written cost of one copy, when it is the one that counts."""
        if self.pick is None or self.pick.points is None:
            return None
        listed, written = self.listed_cost(self.catalog.points), self.pick.points
        settles = isinstance(listed, Unknown) and written * self.number >= known_part(listed)
        return written if settles else None

    def cost(self, cost: str) -> Amount:
        if self.pick and self.pick.points is not None and cost == self.catalog.points:
            written = self.write_in()
            if written is not None:
                return written * self.number
        return self.listed_cost(cost)


class Roster(Node):
    """The root of the tree."""

    reaching: tuple[Reaching, Reaching, Reaching] = ((), (), ())  # for each phase of modifiers
    aims: tuple[Aim, ...] = (Aim(), Aim(), Aim())  # of those
    whole_settlings: int = 0  # how often the keywords and costs of all its nodes were worked out
    doubts_unknown_names: bool = (
        False  # a name that is not understood might be anything, and so counts as "?"
    )
    keywords_are_settled: bool = (
        True  # False while keywords are changing, when nothing may be remembered
    )

    def __init__(self, army: ArmyList, late_values: LateValues, inspector: PickInspector) -> None:
        super().__init__(army.catalog.root, 1)
        self.parent = self.roster = self.force = self.top = self
        self.tags = frozenset()
        self.catalog = army.catalog
        self.army = army
        self.memo = Memo()
        self.late_values = late_values
        self.inspector = inspector

    def all_picks(self) -> list[PickNode]:
        found: list[PickNode] = []
        for force in self.all_forces():
            _gather(force, found)
        return found

    @property
    def held_tags(self) -> frozenset[str]:
        """Every tag that some pick has."""
        memo = self.memo
        if memo.held_tags is None:
            memo.held_tags = frozenset[str]().union(*{pick.tags for pick in self.all_picks()})
        return memo.held_tags

    @property
    def places(self) -> dict[Node, int]:
        """Each force's number, from 1, and each pick's place in the whole list."""
        memo = self.memo
        if memo.places is None:
            forces: dict[Node, int] = {f: n for n, f in enumerate(self.all_forces(), 1)}
            memo.places = forces | {pick: n for n, pick in enumerate(self.all_picks())}
        return memo.places

    @once
    def numbers_by_name(self) -> dict[Node, int]:
        """Each force's number among those of its name; 0 for the only one."""
        named: dict[str, list[Node]] = {}
        for force in self.all_forces():
            named.setdefault(force.option.name, []).append(force)
        return {
            force: number if len(alike) > 1 else 0
            for alike in named.values()
            for number, force in enumerate(alike, 1)
        }

    @once
    def by_id(self) -> dict[str, Node]:
        """The first copy of each pick, and each force. For a sealed roster."""
        return {node.id: node for node in (*reversed(self.all_picks()), *self.all_forces())}

    @once
    def tops(self) -> dict[str, list[PickNode]]:
        """The copies of each top-level pick, by id. For a sealed roster."""
        picks = (pick for force in self.all_forces() for pick in force.children)
        return {copies[0].id: copies for copies in copies_by_pick(picks)}

    @once
    def info_modifiers(self) -> Reaching:
        """Those that change the profiles of other nodes. For a sealed roster."""
        holders = (*self.all_forces(), *self.all_picks())
        return tuple(
            (m, h)
            for h in holders
            for m in (*h.option.modifiers, *(m for info in h.option.info for m in info.modifiers))
            if m.reach and m.reach.info
        )


def _gather(parent: Node, found: list[PickNode]) -> None:
    """The same as `descendants`, and several times quicker for a whole list."""
    for child in parent.children:
        found.append(child)
        if child.children:
            _gather(child, found)


def copies_by_pick(nodes: Iterable[PickNode]) -> list[list[PickNode]]:
    """Gathers the copies that stand apart, for each pick that they were written as."""
    copies: dict[str, list[PickNode]] = {}
    for node in nodes:
        copies.setdefault(node.id, []).append(node)
    return list(copies.values())


def cost_per_parent(copies: Sequence[PickNode]) -> Amount:
    total: Amount = 0
    for copy in copies:
        total = add(total, copy.cost(copy.catalog.points))
    return divide(total, copies[0].parent.number)
