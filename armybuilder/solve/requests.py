"""Turns what a player asks for by name into an edit, inferring what can be inferred."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from armybuilder.engine.defaults import first_force_type, starting_force, starting_pick
from armybuilder.engine.editing import Edit
from armybuilder.engine.findings import is_hidden
from armybuilder.engine.modify import ghost_of
from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.trials import with_force
from armybuilder.engine.wording import force_title, node_title
from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.catalog import ForceType, Slot
from armybuilder.model.names import NameIndex, counted_readings, fold, join_words
from armybuilder.model.numbers import Number
from armybuilder.model.options import Option
from armybuilder.model.report import InputError
from armybuilder.solve.choices import Chooser

INSIDE = ">"  # "Sergeant > Axe" is the Axe of the Sergeant


class Request(NamedTuple):
    name: str
    count_: int | None = None
    slot: str = ""
    force: str = ""
    on: str = ""
    options: Sequence[str] = ()
    label: str = ""
    notes: str = ""
    points: Number | None = None


class Outcome(NamedTuple):
    army: ArmyList
    words: str


def _numbered(roster: Roster, forces: Sequence[Node]) -> str:
    numbers = {force: number for number, force in enumerate(roster.all_forces(), 1)}
    return join_words([f"{numbers[force]} ({force_title(force)})" for force in forces], "or")


def find_force(roster: Roster, text: str) -> Node:
    """By number, label, leader or kind."""
    forces = list(roster.all_forces())
    if text.strip().isdecimal() and len(text) < 9 and 1 <= int(text) <= len(forces):
        return forces[int(text) - 1]

    def names(force: Node) -> list[str]:
        leaders = [p.option for p in force.children if force.spec.type.slot(p.slot).single]
        aliases = (name for option in leaders for name in (option.name, *option.entry.aliases))
        return [force_title(force), force.name, *aliases]

    found = NameIndex(forces, names).find(text)
    if len(found) != 1:
        choices = f"choose {_numbered(roster, found or forces)}" if forces else "the list has none"
        cause = "several forces are" if found else "there is no force"
        raise InputError.of(f'{cause} "{text}": {choices}')
    return found[0]


def find_slot(kinds: Sequence[ForceType], text: str) -> Slot:
    slot = next((slot for kind in kinds if (slot := kind.slot_index.first(text))), None)
    if slot is None:
        slots = join_words((slot.id for slot in kinds[0].slots), "or")
        hint = kinds[0].slot_index.did_you_mean(text) or f"; use {slots}"
        raise InputError.of(f'unknown slot "{text}"{hint}', "unknown-slot")
    return slot


def _count(request: Request, in_name: int) -> int:
    if in_name != 1 and request.count_ not in (None, in_name):
        raise InputError.of(f'"{request.name}" has a count in its name and another in --count')
    if in_name < 1:
        raise InputError.of("a count is 1 or more")
    return request.count_ or in_name


def _named(among: Option, text: str, owner: str, parent: Node | None) -> tuple[int, Option]:
    count, found = among.index.find_counted(text)
    if not found:
        raise InputError.of(f'{owner} "{text}"{among.index.did_you_mean(text)}', "unknown-name")
    if parent and len(found) > 1:
        found = [option for option in found if not is_hidden(ghost_of(parent, option))] or found
    if len({option.entry for option in found}) > 1:
        ids = join_words([f'"{written_name(option, among)}"' for option in found], "or")
        raise InputError.of(f'several entries are "{text}"; write {ids}', "ambiguous-name")
    return count, found[0]


def _option_picks(parent: Option, texts: Sequence[str]) -> tuple[Pick, ...]:
    """Each text is an option, or a path to an option of an option."""
    inner: dict[tuple[str, int], list[str]] = {}
    for number, text in enumerate(texts):
        head, _, rest = (text, "", "") if parent.index.find(text) else text.partition(INSIDE)
        inner.setdefault((head.strip(), 0 if rest else number + 1), []).extend(
            [rest] if rest else []
        )
    picks = []
    for (head, _), rests in inner.items():
        if not parent.index.find_counted(head)[1] and any(o.entry.open for o in parent.offered):
            picks.append(Pick(head))
            continue
        count, option = _named(parent, head, f"{parent.name} has no option", None)
        picks.append(
            Pick(written_name(option, parent), count, options=_option_picks(option, rests))
        )
    return tuple(picks)


def _pick_for(request: Request, parent: Node, option: Option, slot: str, count: int) -> Pick:
    pick = starting_pick(parent, option, slot, _option_picks(option, request.options))
    return replace(
        pick, count=count, label=request.label, notes=request.notes, points=request.points
    )


def _matching(nodes: list[Node], text: str, where: str) -> tuple[int, list[Node]]:
    def names(node: Node) -> list[str]:
        label = [node.pick.label] if node.pick and node.pick.label else []
        return [node.name, node.option.name, *node.option.entry.aliases, *node.option.ids, *label]

    index = NameIndex(nodes, names)
    count, found = index.find_counted(text)
    if not found:
        raise InputError.of(f'{where} has no "{text}"{index.did_you_mean(text)}', "unknown-name")
    return count, found


def _top_picks(roster: Roster, request: Request) -> tuple[list[Node], str]:
    forces = [find_force(roster, request.force)] if request.force else list(roster.all_forces())
    picks = [pick for force in forces for pick in force.children]
    if request.slot and forces:
        slot = find_slot([force.spec.type for force in forces], request.slot)
        return [pick for pick in picks if pick.slot == slot.id], slot.name
    return picks, force_title(forces[0]) if request.force else "the list"


def _one_kind(nodes: list[Node], flags: str) -> list[Node]:
    """The nodes, when nothing tells them apart."""
    edit = Edit(nodes[0].roster)
    kinds = {(n.force, n.slot, replace(edit.whole(n), count=1)): n for n in nodes}
    if len(kinds) > 1:
        numbers = {force: n for n, force in enumerate(nodes[0].roster.all_forces(), 1)}
        places = (
            f"{node_title(node)} in {force.spec.type.slot(slot).name} of force {numbers[force]}"
            + (f" with {', '.join(option.name for option in pick.options)}" if pick.options else "")
            for (force, slot, pick), node in kinds.items()
        )
        raise InputError.of(f"that could be {'; or '.join(places)}. Say which with {flags}")
    return nodes


def find_pick(roster: Roster, request: Request) -> Node:
    """The pick that `--on` names, by name or label, or a path to one of its options."""
    nodes, where = _top_picks(roster, request)
    for step in request.on.split(INSIDE):
        node = _one_kind(_matching(nodes, step.strip(), where)[1], "--force, --slot or its label")[
            0
        ]
        nodes, where = node.children, node.name
    return node


def _said(count: int, name: str) -> str:
    return name if count == 1 else f"{count} × {name}"


def add(roster: Roster, request: Request) -> Outcome:
    if request.on:
        parent = find_pick(roster, request)
        (pick,) = _option_picks(parent.option, [request.name])
        count = _count(request, pick.count)
        if option := parent.option.index.first(pick.name):
            pick = _pick_for(request, parent, option, "", count)
        words = (
            f"Added {_said(count, option.name if option else pick.name)} to {node_title(parent)}"
        )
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
    said = _said(pick.count, option.name if option else pick.name)
    chosen = (
        [o.name for o in pick.options if o not in _option_picks(option, request.options)]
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
        return slot, Pick(name, _count(request, count), slot.id, request.label, request.notes)
    if not catalog.root.index.find_counted(request.name)[1]:
        _refuse_option(force, request.name)
    count, option = _named(catalog.root, request.name, f"{catalog.name} has no", force)
    slots = [slot] if slot else catalog.slots_of(option, kind)
    if len(slots) != 1:
        choices = join_words([f"--slot {slot.id}" for slot in slots or kind.slots], "or")
        raise InputError.of(
            f"{option.name} fits {'several slots' if slots else 'no slot'}: add {choices}"
        )
    return slots[0], _pick_for(request, force, option, slots[0].id, _count(request, count))


def _refuse_option(force: Node, name: str) -> None:
    if found := force.catalog.everything.find_counted(name)[1]:
        raise InputError.of(f"{found[0].name} is an option: add it to a pick, with --on PICK")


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
        choices = _numbered(roster, [force for force, _, _ in fitting or places])
        cause = "fits several forces" if fitting else "breaks a rule in every force"
        raise InputError.of(f"{places[0][2].name} {cause}: add --force {choices}")
    return fitting[0]


def remove(roster: Roster, request: Request) -> Outcome:
    if request.on:
        parent = find_pick(roster, request)
        nodes, where = parent.children, node_title(parent)
    else:
        nodes, where = _top_picks(roster, request)
    count, found = _matching(nodes, request.name, where)
    count, edit = _count(request, count), Edit(roster)
    found = _narrowed(found, request, edit)
    picks = list(
        {
            id(node.pick or node): node
            for node in _one_kind(found, "--force, --slot, --label or --option")
        }.values()
    )
    held = sum(edit.current(node).count for node in picks)
    if count > held:
        raise InputError.of(f"{where} has only {_said(held, picks[0].name)}")
    left = count
    for node in reversed(picks):
        taken = min(left, edit.current(node).count)
        edit.remove(node, taken)
        left -= taken
    node, force = picks[0], picks[0].force
    words = f"Removed {_said(count, node_title(node))} from {node_title(node.parent)}"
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
    wanted = _option_picks(nodes[0].option, request.options)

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
    as_added = _pick_for(
        request, first.parent, first.option, first.pick.slot if first.pick else "", 1
    )
    return [node for node in fitting if replace(edit.whole(node), count=1) == as_added] or fitting


def add_force(roster: Roster, force: Force, parent: Node) -> Outcome:
    inside = "" if parent is roster else f" to {force_title(parent)}"
    return Outcome(Edit(roster).add_force(parent, force).army(), f"Added {force.type.name}{inside}")


def remove_force(roster: Roster, text: str) -> Outcome:
    force = find_force(roster, text)
    return Outcome(Edit(roster).change_force(force, None).army(), f"Removed {force_title(force)}")
