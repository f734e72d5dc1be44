"""Adds what a player asks for, inferring the slot and the force where only one fits."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.defaults import first_force_type, starting_force
from armybuilder.engine.editing import Edit
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.titles import force_title, node_title
from armybuilder.engine.trials import with_force
from armybuilder.model.army import Force, Pick
from armybuilder.model.catalog import Slot
from armybuilder.model.names import counted_readings, join_words
from armybuilder.model.numbers import show, times
from armybuilder.model.report import InputError
from armybuilder.solve.choices import Chooser
from armybuilder.solve.requests import (
    Outcome,
    Request,
    count_for,
    find_force,
    find_pick,
    find_slot,
    named_option,
    numbered,
    option_picks,
    pick_for,
)


def add(roster: Roster, request: Request) -> Outcome:
    if request.on:
        parent = find_pick(roster, request)
        (pick,) = option_picks(parent.option, [request.name])
        count = count_for(request, pick.count)
        if option := parent.option.index.first(pick.name):
            pick = pick_for(request, parent, option, "", count)
        words = (
            f"Added {times(count, option.name if option else pick.name)} to {node_title(parent)}"
        )
        if (written := parent.top.write_in()) is not None:
            words += f"; its write-in cost of {show(written)} covers its options, so check that"
        return Outcome(Edit(roster).add(parent, pick).army(), words)
    forces = [find_force(roster, request.force)] if request.force else list(roster.all_forces())
    catalog = roster.army.catalog
    kind = forces[-1].spec.type if forces else first_force_type(catalog)
    with with_force(roster, Force(kind, catalog)) as new:
        places = _places(request, forces or [new])
        leads = all(slot.single for _, slot, _ in places) and not request.force
        vacant = [p for p in places if not any(pick.slot == p[1].id for pick in p[0].children)]
        if leads:
            places = vacant[:1] or _places(request, [new])
    force, slot, pick = _the_place(roster, places)
    option = force.catalog.root.index.first(pick.name)
    said = times(pick.count, option.name if option else pick.name)
    chosen = (
        [o.name for o in pick.options if o not in option_picks(option, request.options)]
        if option
        else []
    )
    note = f", with {join_words(chosen)}" if chosen else ""
    if force is new:
        spec = starting_force(roster, new.spec)
        picks = (*(other for other in spec.picks if other.name != pick.name), pick)
        army = Edit(roster).add_force(roster, replace(spec, picks=picks)).army()
        return Outcome(army, f"Added {said} to {slot.name} of a new {new.name.lower()}{note}")
    words = f"Added {said} to {force.spec.type.slot(pick.slot).name} of {force_title(force)}{note}"
    return Outcome(Edit(roster).add(force, pick).army(), words)


def _places(request: Request, forces: list[Node]) -> list[tuple[Node, Slot, Pick]]:
    places, refusal = [], None
    for force in forces:
        try:
            places.append((force, *_place_in(force, request)))
        except InputError as error:
            refusal = refusal or error
    if refusal and not places:
        raise refusal
    return places


def _place_in(force: Node, request: Request) -> tuple[Slot, Pick]:
    catalog, kind = force.catalog, force.spec.type
    slot = find_slot([kind], request.slot) if request.slot else None
    if slot and slot.open and not catalog.root.index.find_counted(request.name)[1]:
        count, name = next(iter(counted_readings(request.name)), (1, request.name.strip()))
        return slot, Pick(name, count_for(request, count), slot.id, request.label, request.notes)
    if not catalog.root.index.find_counted(request.name)[1]:
        _refuse_option(force, request.name)
    count, option = named_option(catalog.root, request.name, f"{catalog.name} has no", force)
    slots = [slot] if slot else catalog.slots_of(option, kind)
    if len(slots) != 1:
        choices = join_words([f"--slot {slot.id}" for slot in slots or kind.slots], "or")
        raise InputError.of(
            f"{option.name} fits {'several slots' if slots else 'no slot'}: add {choices}"
        )
    return slots[0], pick_for(request, force, option, slots[0].id, count_for(request, count))


def _refuse_option(force: Node, name: str) -> None:
    if found := force.catalog.everything.find_counted(name)[1]:
        raise InputError.of(f"{found[0].name} is an option: add it to a pick, with --on PICK")
    slots = [f"--slot {slot.id}" for slot in force.spec.type.slots if slot.open]
    if slots and not force.catalog.root.index.nearest(name):
        raise InputError.of(
            f'"{name}" is not in the catalog; to take it anyway, add {join_words(slots, "or")}'
        )


def _the_place(roster: Roster, places: list[tuple[Node, Slot, Pick]]) -> tuple[Node, Slot, Pick]:
    """Of several forces, the only one where no rule stands in the way."""
    if len(places) == 1:
        return places[0]
    chooser, fitting = Chooser(roster), []
    for force, slot, pick in places:
        option = force.catalog.root.index.first(pick.name)
        if option is None or not chooser.judge(force, option, slot, pick).blocked:
            fitting.append((force, slot, pick))
    if len(fitting) != 1:
        choices = numbered(roster, [force for force, _, _ in fitting or places])
        cause = "fits several forces" if fitting else "breaks a rule in every force"
        raise InputError.of(f"{places[0][2].name} {cause}: add --force {choices}")
    return fitting[0]


def add_force(roster: Roster, force: Force, parent: Node) -> Outcome:
    inside = "" if parent is roster else f" to {force_title(parent)}"
    return Outcome(Edit(roster).add_force(parent, force).army(), f"Added {force.type.name}{inside}")
