"""Reads a list back out of its roster, in one canonical form."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.editing import Edit, shortest_pick
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import MOST_COPIES, ArmyList, Force, Pick
from armybuilder.model.names import fold
from armybuilder.model.options import Option


def as_written(roster: Roster) -> ArmyList:
    """Names and counts are made canonical; order and places in the file stay as they are."""
    if roster.army.verbatim:
        forces = tuple(map(_shortened, roster.forces))
        return replace(roster.army, forces=forces, verbatim=False, stored_totals=())
    return Edit(roster).army()


def _shortened(force: Node) -> Force:
    picks = tuple(map(shortest_pick, force.children))
    return replace(force.spec, picks=picks, forces=tuple(map(_shortened, force.forces)))


def tidied(roster: Roster) -> ArmyList:
    """Also in catalog order, with identical picks merged, and marked with the catalog's version."""
    army = as_written(roster)
    forces = tuple(map(_tidy_force, army.forces))
    return replace(army, forces=forces, catalog_version=army.catalog.version)


def _tidy_force(force: Force) -> Force:
    slots = [slot.id for slot in force.type.slots]
    picks = sorted(tidy_picks(force.picks, force.catalog.root), key=lambda p: slots.index(p.slot))
    return replace(force, picks=tuple(picks), forces=tuple(map(_tidy_force, force.forces)))


def tidy_picks(picks: tuple[Pick, ...], among: Option | None) -> tuple[Pick, ...]:
    counts: dict[Pick, int] = {}
    places: dict[Pick, int] = {}
    for pick in picks:
        option = among.index.first(pick.name) if among else None
        single = replace(pick, count=1, options=tidy_picks(pick.options, option))
        counts[single] = counts.get(single, 0) + pick.count
        places[single] = among.order[option] if among and option else MOST_COPIES**2
    return tuple(
        replace(pick, count=min(counts[pick] - done, MOST_COPIES))
        for pick in sorted(counts, key=lambda pick: (places[pick], fold(pick.name), _spelt(pick)))
        for done in range(0, max(counts[pick], 1), MOST_COPIES)
    )


def _spelt(pick: Pick) -> str:
    options = [(option.name, option.count, _spelt(option)) for option in pick.options]
    return repr((pick.label, pick.notes, str(pick.points), options))
