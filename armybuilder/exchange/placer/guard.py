"""The guard, which compares what a text states with the list that was made of it.

It runs when all is placed, and trusts nothing that the placer did: it looks only at what was read
and at the resolved list. Whatever is stated and not held becomes an unread line, so the list is not
legal, in its file either. A name that the catalog lacks is held, as a pick for the check to flag.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from armybuilder.builder.unit_sizes import size_of
from armybuilder.engine.roster import PickNode, Roster
from armybuilder.exchange.outline import BodyItem, Heading, ListedUnit, Outline
from armybuilder.exchange.placer.draft import Draft, Statement
from armybuilder.exchange.placer.held_parts import CountGap, HeldParts
from armybuilder.exchange.placer.name_forms import name_forms_of
from armybuilder.exchange.programs.list_wording import units_of
from armybuilder.exchange.text.lines import Line
from armybuilder.model.army import GUESSED, Unread
from armybuilder.model.names import fold, join_words


def guard(outline: Outline, body: Sequence[BodyItem], draft: Draft) -> None:
    """`body` is that of the outline, with its loose lines sorted out."""
    if outline.is_ours and not draft.statements:
        return  # Its picks are in the list as they were written.
    roster = draft.roster
    draft.unread += (_unread(line, why) for line, why in outline.conflicts)
    for pick_id, statement in draft.statements.items():
        if copies := roster.tops.get(pick_id):
            held = HeldParts(copies[0], statement.parts)
            if differences := list(_differences(statement, held, copies)):
                draft.unread += differences
            elif not outline.is_whole:
                _tell_choices(statement.unit, held, copies[0], draft)
        else:
            draft.skip(statement.unit.line, "the list does not hold it")
    draft.unread += _lost_lines(body, draft, roster)
    # A count of units that is wrong only follows from a line that is already named.
    if outline.unit_count and not any(item.line for item in draft.unread):
        line, stated = outline.unit_count
        units = sum(len(units_of(force)) for force in roster.all_forces())
        if units != stated:
            draft.skip(line, f"the list has {units} units, so the text may not be whole")


def _unread(line: Line, why: str) -> Unread:
    return Unread(line.written, why, line.number)


def _lost_lines(body: Sequence[BodyItem], draft: Draft, roster: Roster) -> list[Unread]:
    """The units and forces of which there is no trace, in the list or among its problems."""
    forces = list(roster.all_forces())
    traced = {node.line for force in forces for node in (force, *force.children)}
    traced.update(item.line for item in draft.unread)
    traced.update(part.line.number for own in draft.statements.values() for part in own.unit.parts)
    stated = (
        item.line
        for item in body
        if isinstance(item, ListedUnit) or (isinstance(item, Heading) and item.kind == "force")
    )
    return [_unread(ln, "the list does not hold it") for ln in stated if ln.number not in traced]


def _differences(
    statement: Statement, held: HeldParts, copies: Sequence[PickNode]
) -> Iterator[Unread]:
    """One fault of a unit upsets its other counts, so only the first kind found is told."""
    node, unit = copies[0], statement.unit
    unknown = {fold(part.option.name) for part in node.descendants() if part.unresolved}
    lacking = [found for found in held.lacking() if fold(found.part.name) not in unknown]
    missing = sum(found.stated - found.held for found in lacking if found.part.models)
    if any(part.models and not part.name for part in statement.parts):
        missing = 0  # Its lines do not add up to its number, which is then a fact of its own.
    why = _wrong_number(unit, node, sum(copy.number for copy in copies), missing)
    if why:
        yield _unread(unit.line, why)
    # The models that only make up the unit's number have no line of their own.
    yield from (_lack(found, node) for found in lacking if found.part.name or not why)
    if not (why or lacking or unknown):
        for part, stated, number in held.surplus():
            why = f"the data makes it {number} × {part.name} in {node.option.name}, not {stated}"
            yield _unread(part.line, why)
        for part, stated, number in held.unarmed():
            why = f"the data gives {part.name} to {number} of {node.option.name}, not to {stated}"
            yield _unread(part.line, why)


def _tell_choices(unit: ListedUnit, held: HeldParts, node: PickNode, draft: Draft) -> None:
    """A brief text means the usual wargear. One that names all the rest has lost a line."""
    if any(part.unresolved for part in node.descendants()):
        return
    choices = [*held.unstated_models(), *held.unstated_choices()]
    is_setting = node.option.entry.kind == "upgrade"
    if is_setting:  # What lies deeper, such as the spells of a lore, comes with the choice.
        choices = [choice for choice in choices if choice.parent is node]
    if choices and (is_setting or held.is_itemised()):
        text = f"{GUESSED}{_names(choices)} {'as' if is_setting else 'for'} {node.option.name}"
        draft.unread.append(Unread(text, "the text does not give it", unit.line.number))
    elif usual := _names([*choices, *held.unstated_extras()]):
        draft.note(f"{node.option.name} has the usual {usual}, as the text does not say", unit.line)


def _names(nodes: Sequence[PickNode]) -> str:
    return join_words(dict.fromkeys(node.option.name for node in nodes))


def _wrong_number(unit: ListedUnit, node: PickNode, copies: int, missing: int) -> str:
    """A number counts copies or models. `missing` is how many models are told of apart."""
    if unit.number == 0:
        return "a unit's count is 1 or more"
    number, size = unit.number or 1, size_of(node)
    may_be_size = unit.number is not None and unit.counting != "copies"
    is_size = may_be_size and unit.counting == "models" and size and not node.option.entry.is_model
    if may_be_size and copies == unit.copies and number in (size, size + missing):
        return ""
    if copies == number * unit.copies and not is_size:
        return ""
    if may_be_size and copies == unit.copies:
        return f"the data makes it {size} models, and not {number}"
    return f"the list holds {copies} of it, and not {number * unit.copies}"


def _lack(difference: CountGap, node: PickNode) -> Unread:
    (part, stated, held), unit = difference, node.option.name
    forms = name_forms_of(node.catalog)
    names = forms.under_with_profiles.below(node.option)
    if not (held or part.models) and names.isdisjoint(forms.stated_keys(part.name)):
        return Unread(f"{part.name} (in {unit})", f"{unit} has no such option", part.line.number)
    why = f"{unit} cannot hold that many" + (f", and is read with {held}" if held else "")
    return Unread(f"{stated}x {part.name or 'model'} (in {unit})", why, part.line.number)
