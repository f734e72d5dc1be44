"""Costs, limits, names and keywords are a base value plus conditional changes."""

from __future__ import annotations

from armybuilder.engine.evaluate import holds, value_of
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.numbers import ARITHMETIC, UNKNOWN, Amount, multiply
from armybuilder.model.options import Option


def settle(roster: Roster, only: list[Node] | None = None) -> None:
    roster.forget()
    if roster.has_modifiers:
        for pick in reversed(
            roster.all_picks() if only is None else [n for o in only for n in (o, *o.descendants())]
        ):
            _apply(pick)
        roster.forget()


def ghost_of(parent: Node, option: Option) -> Node:
    """An option that is not chosen, as it would be under this parent."""
    memo = parent.roster.memo
    ghost: Node | None = memo.get((parent, option))
    if ghost is None:
        ghost = memo[parent, option] = Node(parent, option, 0)
    return ghost


def _apply(node: Node) -> None:
    costs = dict(node.option.costs)
    for modifier in node.option.modifiers:
        applies = modifier.when is None or holds(modifier.when, node)
        if applies is False or isinstance(modifier.value, str):
            continue
        value: Amount = UNKNOWN if applies is None else modifier.value
        if modifier.times:
            value = multiply(value, value_of(modifier.times, node))
        old = costs.get(modifier.field, 0)
        costs[modifier.field] = value if modifier.op == "set" else ARITHMETIC["+"](old, value)
    node.costs = costs
