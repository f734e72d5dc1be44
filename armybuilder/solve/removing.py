"""Removes the pick that a player names, or says why it is not clear which."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.editing import Edit
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.titles import force_title, node_title
from armybuilder.model.names import fold
from armybuilder.model.numbers import times
from armybuilder.model.report import InputError
from armybuilder.solve.requests import (
    Outcome,
    Request,
    count_for,
    find_force,
    find_pick,
    matching,
    one_kind,
    option_picks,
    pick_for,
    top_picks,
)


def remove(roster: Roster, request: Request) -> Outcome:
    if request.on:
        parent = find_pick(roster, request)
        nodes, where = parent.children, node_title(parent)
    else:
        nodes, where = top_picks(roster, request)
    try:
        count, found = matching(nodes, request.name, where)
    except InputError:
        bearers = (n for n in nodes if any(fold(o.name) == fold(request.name) for o in n.children))
        if bearer := next(bearers, None):
            raise InputError.of(
                f'"{request.name}" is an option of {bearer.name}: name that with --on'
            ) from None
        raise
    count, edit = count_for(request, count), Edit(roster)
    found = _narrowed(found, request, edit)
    picks = list(
        {
            id(node.pick or node): node
            for node in one_kind(found, "--force, --slot, --label or --option")
        }.values()
    )
    held = sum(edit.current(node).count for node in picks)
    if count > held:
        raise InputError.of(f"{where} has only {times(held, picks[0].name)}")
    left = count
    for node in reversed(picks):
        taken = min(left, edit.current(node).count)
        edit.remove(node, taken)
        left -= taken
    node, force = picks[0], picks[0].force
    words = f"Removed {times(count, node_title(node))} from {node_title(node.parent)}"
    alone = count == held and set(force.children) == set(found) and not force.forces
    if (
        alone
        and force.spec.type.slot(node.slot).single
        and not (force.spec.label or force.spec.notes)
    ):
        edit.change_force(force, None)
        words = f"Removed {node_title(node)}, and the empty {force.name.lower()}"
    return Outcome(edit.army(), words)


def _narrowed(nodes: list[Node], request: Request, edit: Edit) -> list[Node]:
    """Those with the label, write-in and options asked for; an exact fit beats a partial one."""
    wanted = option_picks(nodes[0].option, request.options)

    def fits(node: Node) -> bool:
        pick, held = edit.whole(node), {fold(child.name) for child in node.children}
        held |= {fold(option.name) for option in pick.options}
        return (
            (not request.label or fold(pick.label) == fold(request.label))
            and request.points in (None, pick.points)
            and all(fold(option.name) in held for option in wanted)
        )

    fitting = [node for node in nodes if fits(node)]
    if not fitting:
        raise InputError.of(f"no {nodes[0].name} in the list has that label, cost and options")
    if len({(node.force, node.slot) for node in fitting}) > 1:
        return fitting
    first = fitting[0]
    as_added = pick_for(
        request, first.parent, first.option, first.pick.slot if first.pick else "", 1
    )
    return [node for node in fitting if replace(edit.whole(node), count=1) == as_added] or fitting


def remove_force(roster: Roster, text: str) -> Outcome:
    force = find_force(roster, text)
    return Outcome(Edit(roster).change_force(force, None).army(), f"Removed {force_title(force)}")
