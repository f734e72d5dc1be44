"""Costs, limits, names and keywords are a base value plus conditional changes.

Keywords feed the queries that change keywords and costs, and costs feed those that change costs,
so each is applied until it is stable, under a cap for data that never settles.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.changes import changed_keywords, changed_number, changed_text
from armybuilder.engine.evaluate import holds, value_of
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.catalog import Catalog
from armybuilder.model.numbers import ANYTHING, UNKNOWN, Amount, Unknown
from armybuilder.model.options import Option
from armybuilder.model.rules import Comparison, Fact, Figure, Modifier, parts_of, queries_in

MOST_PASSES = 8
KEYWORDS, COSTS, REST = range(3)
_COSMETIC = ("name", "annotation", "page")


class _Sorted(NamedTuple):
    own: tuple[tuple[Modifier, ...], ...]  # by phase
    reaching: tuple[Modifier, ...]


def _phase(modifier: Modifier, catalog: Catalog) -> int:
    if modifier.field == "category":
        return KEYWORDS
    return COSTS if any(cost.id == modifier.field for cost in catalog.costs) else REST


@lru_cache(maxsize=1 << 15)
def _sorted(option: Option, catalog: Catalog) -> _Sorted:
    own = [m for m in option.modifiers if m.reach is None]
    by_phase = tuple(tuple(m for m in own if _phase(m, catalog) == p) for p in range(3))
    return _Sorted(by_phase, tuple(m for m in option.modifiers if m.reach and not m.reach.info))


def repeats_of(modifier: Modifier, holder: Node) -> int | None:
    """How often a modifier applies, or None when that is not known."""
    applies = True if modifier.when is None else holds(modifier.when, holder)
    if not applies:
        return None if applies is None else 0
    times = 1 if modifier.times is None else value_of(modifier.times, holder)
    return None if isinstance(times, Unknown) else max(int(times), 0)


def reaches(modifier: Modifier, holder: Node, target: Node) -> bool:
    reach = modifier.reach
    assert reach is not None
    scope = (holder, "") if reach.scope == "self" else scopes.find_scope(reach.scope, holder)
    if scope is None or (reach.tag and reach.tag not in target.tags):
        return False
    start, node, steps = scope[0], target, 0
    while node is not start:
        if node is node.roster or not (
            reach.children if node.is_pick else reach.forces or start is node.roster
        ):
            return False
        steps += node.is_pick or not reach.children
        node = node.parent
    return reach.itself if target is start else reach.recursive or steps <= 1


def _active(node: Node, phase: int) -> Iterator[tuple[Modifier, int | None]]:
    roster = node.roster
    pairs = [(m, node) for m in _sorted(node.option, node.catalog).own[phase]]
    pairs += [(m, holder) for m, holder in roster.reaching[phase] if reaches(m, holder, node)]
    for modifier, holder in pairs:
        times = repeats_of(modifier, holder)
        if times is None and _bears_on_verdict(modifier, node):
            for part in parts_of(modifier.when):
                if isinstance(part, Fact) and part.kind == "unsupported":
                    node.doubts += (part.key,)
        if times != 0:
            yield modifier, times


def _bears_on_verdict(modifier: Modifier, node: Node) -> bool:
    return modifier.field not in _COSMETIC and (node.number > 0 or bool(node.option.rules))


def _apply_keywords(node: Node) -> bool:
    """A node starts again from its own keywords, and sees the others' as they now stand.

    That lets data say "be the leader, if the force has none".
    """
    before, known = node.keywords, node.catalog.keywords
    if before is not node.option.keywords:
        node.set_keywords(node.option.keywords)
    for modifier, times in _active(node, KEYWORDS):
        if times:
            keyword = known.get(str(modifier.value))
            node.set_keywords(
                changed_keywords(node.keywords, modifier, keyword.name if keyword else "")
            )
    return node.keywords != before


def _apply_costs(node: Node) -> bool:
    costs = dict(node.option.costs)
    for modifier, times in _active(node, COSTS):
        old = costs.get(modifier.field, 0)
        costs[modifier.field] = UNKNOWN if times is None else changed_number(old, modifier, times)
    changed, node.costs = costs != node.costs, costs
    return changed


@lru_cache(maxsize=1 << 15)
def _bounds(option: Option) -> dict[str, Amount]:
    """The bounds that modifiers can adjust, by their key."""
    tests = (rule.test for rule in option.rules if isinstance(rule.test, Comparison))
    figures = (part for test in tests for part in parts_of(test.right) if isinstance(part, Figure))
    return {figure.key: figure.value for figure in figures if figure.origin == "adjusted"}


def _apply_rest(node: Node) -> None:
    option = node.option
    texts = {"name": option.name, "annotation": "", "page": option.page}
    hidden, adjusted = option.hidden, dict[str, Amount]()
    for modifier, times in _active(node, REST):
        field = modifier.field
        if field in texts:
            texts[field] = changed_text(texts[field], modifier, times) if times else texts[field]
        elif field == "hidden":
            hidden = modifier.value == "true" if times else hidden
        elif field in _bounds(option):
            old = adjusted.get(field, _bounds(option)[field])
            adjusted[field] = ANYTHING if times is None else changed_number(old, modifier, times)
    node.name = f"{texts['name']} ({texts['annotation']})" if texts["annotation"] else texts["name"]
    node.page, node.hidden, node.adjusted = texts["page"], hidden, adjusted


def _touched(nodes: Sequence[Node], phase: int) -> list[Node]:
    if not nodes or nodes[0].roster.reaching[phase]:
        return list(nodes)
    return [n for n in nodes if n.option.modifiers and _sorted(n.option, n.catalog).own[phase]]


def _until_stable(nodes: list[Node], apply: Callable[[Node], bool], passes: int) -> list[Node]:
    """Gives the nodes that the last pass still changed."""
    changed: list[Node] = []
    for _ in range(passes):
        if not (changed := [node for node in nodes if apply(node)]):
            break
        nodes[0].roster.forget()
    return changed


def _children_first(parent: Node) -> Iterator[Node]:
    for child in (*parent.children, *parent.forces):
        yield from _children_first(child)
        yield child


@lru_cache(maxsize=1 << 15)
def _reads_costs(modifier: Modifier) -> bool:
    return any(q.measure == "cost" for q in queries_in(modifier.when) + queries_in(modifier.times))


def settle(roster: Roster, only: Sequence[Node] | None = None) -> None:
    """Applies every modifier from the data's own values, or just those of some new picks."""
    roster.forget()
    if not roster.has_modifiers:
        return
    if only is None:
        nodes = list(_children_first(roster))
        roster.reaching = ((), (), ())
        for node in nodes:
            node.reset()
    else:
        nodes = [node for top in only for node in (*_children_first(top), top)]
    reaching = [
        (m, n) for n in nodes if n.option.modifiers for m in _sorted(n.option, n.catalog).reaching
    ]
    roster.reaching = tuple(
        (*dict.fromkeys([*earlier, *(p for p in reaching if _phase(p[0], p[1].catalog) == phase)]),)
        for phase, earlier in enumerate(roster.reaching)
    )
    roster.is_steady = False
    restless = _until_stable(_touched(nodes, KEYWORDS), _apply_keywords, MOST_PASSES)
    roster.is_steady = True
    for node in restless:
        node.doubts += ("categories that depend on each other in a circle",)
    priced = _touched(nodes, COSTS)
    own = (m for node in priced for m in _sorted(node.option, node.catalog).own[COSTS])
    circular = roster.reaching[COSTS] or any(map(_reads_costs, own))
    unsettled = _until_stable(priced, _apply_costs, MOST_PASSES if circular else 1)
    for node in unsettled if circular else ():
        node.doubts += ("costs that depend on each other in a circle",)
        changed = (
            cost for cost, value in node.costs.items() if value != node.option.costs.get(cost)
        )
        node.costs = {**node.costs, **dict.fromkeys(changed, UNKNOWN)}
        roster.forget()
    for node in _touched(nodes, REST):
        _apply_rest(node)


def ghost_of(parent: Node, option: Option) -> Node:
    """An option that is not chosen, as it would be under this parent."""
    memo = parent.roster.memo
    ghost: Node | None = memo.get((parent, option))
    if ghost is None:
        ghost = memo[parent, option] = settled_ghost(Node(parent, option, 0))
    return ghost


def settled_ghost(ghost: Node) -> Node:
    if ghost.option.modifiers or any(ghost.roster.reaching):
        _apply_keywords(ghost)
        _apply_rest(ghost)
    return ghost
