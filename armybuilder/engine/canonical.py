"""Reads a list back out of its roster, under canonical names."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import MOST_COPIES, ArmyList, Force, Pick
from armybuilder.model.names import fold


def as_written(roster: Roster) -> ArmyList:
    """Names and counts are made canonical; order and places in the file stay as they are."""
    return replace(roster.army, forces=tuple(_force(force, tidy=False) for force in roster.forces))


def tidied(roster: Roster) -> ArmyList:
    """Also in catalog order, with identical picks merged, and marked with the catalog's version."""
    forces = tuple(_force(force, tidy=True) for force in roster.forces)
    return replace(roster.army, forces=forces, catalog_version=roster.army.catalog.version)


def _force(node: Node, *, tidy: bool) -> Force:
    forces = tuple(_force(child, tidy=tidy) for child in node.forces)
    return replace(node.spec, picks=_picks(node, tidy=tidy), forces=forces)


def pick_of(node: Node, *, tidy: bool = False) -> Pick:
    assert node.pick is not None
    absent = tuple(ghost.pick for ghost in node.absent if ghost.pick)
    return replace(node.pick, options=_picks(node, tidy=tidy) + absent)


def _picks(parent: Node, *, tidy: bool) -> tuple[Pick, ...]:
    # The copies of one written pick share it.
    nodes = {id(child.pick): child for child in parent.children if child.pick}.values()
    picks = [(node, pick_of(node, tidy=tidy)) for node in nodes]
    if not tidy:
        return tuple(pick for _, pick in picks)
    slots = [] if parent.is_pick else [slot.id for slot in parent.spec.type.slots]
    order = parent.offers.order

    def place(pair: tuple[Node, Pick]) -> tuple[int, int, str, str]:
        node, pick = pair
        slot = slots.index(pick.slot) if pick.slot in slots else len(slots)
        return slot, order.get(node.option, len(order)), fold(pick.name), _spelt(pick)

    return merged([pick for _, pick in sorted(picks, key=place)])


def _spelt(pick: Pick) -> str:
    options = [(option.name, option.count, _spelt(option)) for option in pick.options]
    return repr((pick.label, pick.notes, str(pick.points), options))


def merged(picks: list[Pick]) -> tuple[Pick, ...]:
    counts: dict[Pick, int] = {}
    for pick in picks:
        single = replace(pick, count=1)
        counts[single] = counts.get(single, 0) + pick.count
    return tuple(
        replace(pick, count=min(count - done, MOST_COPIES))
        for pick, count in counts.items()
        for done in range(0, max(count, 1), MOST_COPIES)
    )
