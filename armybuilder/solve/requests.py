"""What a player means by the name of a force, a slot, an entry or a pick."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from armybuilder.engine.defaults import starting_pick
from armybuilder.engine.editing import Edit
from armybuilder.engine.findings import is_hidden
from armybuilder.engine.modify import ghost_of
from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.titles import force_title, node_title
from armybuilder.model.army import ArmyList, Pick
from armybuilder.model.catalog import ForceType, Slot
from armybuilder.model.names import NameIndex, join_words
from armybuilder.model.numbers import Number
from armybuilder.model.options import Option
from armybuilder.model.report import InputError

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


def numbered(roster: Roster, forces: Sequence[Node]) -> str:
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
        choices = f"choose {numbered(roster, found or forces)}" if forces else "the list has none"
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


def count_for(request: Request, in_name: int) -> int:
    if in_name != 1 and request.count_ not in (None, in_name):
        raise InputError.of(f'"{request.name}" has a count in its name and another in --copies')
    if in_name < 1:
        raise InputError.of("a count is 1 or more")
    return request.count_ or in_name


def named_option(among: Option, text: str, owner: str, parent: Node | None) -> tuple[int, Option]:
    count, found = among.index.find_counted(text)
    if not found:
        raise InputError.of(f'{owner} "{text}"{among.index.did_you_mean(text)}', "unknown-name")
    if parent and len(found) > 1:
        found = [option for option in found if not is_hidden(ghost_of(parent, option))] or found
    if len({option.entry for option in found}) > 1:
        ids = join_words([f'"{written_name(option, among)}"' for option in found], "or")
        raise InputError.of(f'several entries are "{text}"; write {ids}', "ambiguous-name")
    return count, found[0]


def option_picks(parent: Option, texts: Sequence[str]) -> tuple[Pick, ...]:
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
        count, option = named_option(parent, head, f"{parent.name} has no option", None)
        picks.append(Pick(written_name(option, parent), count, options=option_picks(option, rests)))
    return tuple(picks)


def pick_for(request: Request, parent: Node, option: Option, slot: str, count: int) -> Pick:
    pick = starting_pick(parent, option, slot, option_picks(option, request.options))
    return replace(
        pick, count=count, label=request.label, notes=request.notes, points=request.points
    )


def matching(nodes: list[Node], text: str, where: str) -> tuple[int, list[Node]]:
    def names(node: Node) -> list[str]:
        label = [node.pick.label] if node.pick and node.pick.label else []
        return [node.name, node.option.name, *node.option.entry.aliases, *node.option.ids, *label]

    index = NameIndex(nodes, names)
    count, found = index.find_counted(text)
    if not found:
        raise InputError.of(f'{where} has no "{text}"{index.did_you_mean(text)}', "unknown-name")
    return count, found


def top_picks(roster: Roster, request: Request) -> tuple[list[Node], str]:
    forces = [find_force(roster, request.force)] if request.force else list(roster.all_forces())
    picks = [pick for force in forces for pick in force.children]
    if request.slot and forces:
        slot = find_slot([force.spec.type for force in forces], request.slot)
        return [pick for pick in picks if pick.slot == slot.id], slot.name
    return picks, force_title(forces[0]) if request.force else "the list"


def one_kind(nodes: list[Node], flags: str) -> list[Node]:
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
    nodes, where = top_picks(roster, request)
    for step in request.on.split(INSIDE):
        node = one_kind(matching(nodes, step.strip(), where)[1], "--force, --slot or its label")[0]
        nodes, where = node.children, node.name
    return node
