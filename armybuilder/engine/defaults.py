"""What a pick or a force starts with when it is added: its compulsory parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from armybuilder.engine.editing import shortest_pick
from armybuilder.engine.evaluate import holds, value_of
from armybuilder.engine.findings import has_slot, is_hidden
from armybuilder.engine.modify import ghost_of, settle
from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node
from armybuilder.engine.trials import with_force, with_pick
from armybuilder.model.army import DEEPEST_NESTING, Force, Pick
from armybuilder.model.catalog import Catalog, ForceType
from armybuilder.model.numbers import Unknown, known_part
from armybuilder.model.options import Option
from armybuilder.model.report import InputError
from armybuilder.model.rules import Comparison, queries_in

MOST_PARTS = 2000


def choose(parent: Node, option: Option, *, guess: bool = True) -> Node:
    """Adds one copy with its compulsory parts; of a collective option, one for each model.

    `guess` lets a group that must be filled, and names no default, take its cheapest member, and
    passes over what is hidden. Without it, the data is followed to the letter.
    """
    each = parent.number
    there = next((child for child in parent.children if child.option is option), None)
    if there and not parent.catalog.stands_apart(option, parent.is_pick):
        there.resize(there.number + each)
        settle(parent.roster, [there])
        return there
    node = parent.add(option, each, "")
    depth, above = 0, parent
    while above.is_pick:
        depth, above = depth + 1, above.parent
    if depth > DEEPEST_NESTING or (depth and sum(1 for _ in node.top.descendants()) > MOST_PARTS):
        message = f'the compulsory parts of "{node.top.name}" form a cycle, or are too many'
        raise InputError.of(message, "link-cycle")
    settle(parent.roster, [node])
    complete(node, guess=guess)
    return node


def _lacking(parent: Node, option: Option, hidden_too: bool) -> int:
    """How many more copies the option's minimum asks for."""
    holder = next((c for c in parent.children if c.option is option), None) or ghost_of(
        parent, option
    )
    lacking = 0
    for rule in option.plain_minimums:
        test = rule.test
        assert isinstance(test, Comparison)
        is_local = not parent.is_pick or queries_in(test)[0].scope == "parent"
        if is_local and (rule.when is None or holds(rule.when, holder)):
            have, need = value_of(test.left, holder), value_of(test.right, holder)
            if not isinstance(have, Unknown) and not isinstance(need, Unknown):
                lacking = max(lacking, -int((have - need) // 1))
    return 0 if not lacking or (not hidden_too and is_hidden(holder)) else min(lacking, MOST_PARTS)


def _has_room(parent: Node, option: Option) -> bool:
    ghost = ghost_of(parent, option)
    taken = sum(child.per_parent for child in parent.children if child.option is option)
    caps = (known_part(value_of(bound, ghost)) for _, op, bound in option.count_rules if op == "<=")
    return not is_hidden(ghost) and all(cap == -1 or taken < cap for cap in caps)


def _members_for(parent: Node, group: Option, guess: bool) -> Iterator[Option]:
    """The options that fill a group, the likeliest first."""
    default = next((m for m in group.members if group.entry.default in m.ids), None)
    if default and default.is_group:
        yield from _members_for(parent, default, guess)
    elif default and (not guess or _has_room(parent, default)):
        yield default
    if guess:
        taken = [child.option for child in parent.children]
        costs = [cost.id for cost in parent.catalog.costs]
        ranked = sorted(
            group.choices,
            key=lambda o: (o not in taken, [abs(known_part(o.base_cost(c))) for c in costs]),
        )
        yield from (option for option in ranked if _has_room(parent, option))


def complete(parent: Node, *, guess: bool = True) -> None:
    """Adds what the options of a pick or a force demand. Single options go before groups."""
    wanting = [option for option in parent.offers.offered if option.plain_minimums]
    for option in sorted(wanting, key=lambda o: (o.is_group, -len(o.groups) * o.is_group)):
        if parent.is_pick or has_slot(parent, option):
            for _ in range(_lacking(parent, option, not guess and not parent.is_pick)):
                member = (
                    next(_members_for(parent, option, guess), None) if option.is_group else option
                )
                if member:
                    choose(parent, member, guess=guess)


def starting_pick(parent: Node, option: Option, slot: str, wanted: tuple[Pick, ...] = ()) -> Pick:
    """The options that are `wanted` go in first, so that they take the place of defaults."""
    pick = Pick(written_name(option, parent.offers), slot=slot, options=wanted)
    if not wanted and not any(inner.plain_minimums for inner in option.offered):
        return pick
    with with_pick(parent, pick, settled=False) as (node,):
        for part in [node, *node.descendants()]:
            complete(part)
        return replace(shortest_pick(node), slot=node.slot if slot else "")


def starting_force(parent: Node, spec: Force) -> Force:
    with with_force(parent, spec) as force:
        complete(force)
        return replace(spec, picks=tuple(shortest_pick(pick) for pick in force.children))


def first_force_type(catalog: Catalog) -> ForceType:
    """The kind of force that a list starts with when its owner does not say."""
    if not catalog.force_types:
        raise InputError.of(f"{catalog.name} has no kind of force to build")
    return next(
        (kind for kind in catalog.force_types if not kind.entry.hidden), catalog.force_types[0]
    )
