"""The saves that a unit has outside its stat line: as abilities, rules or categories.

A supplement says what each save is called, and which wordings give it. A save is unconditional only
where its whole text is such a wording: "This model has a 4+ shell save" is, and the same followed
by "against arrows" is not. A text that fits no wording, such as an aura for others, gives nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from armybuilder.engine.profile_text import plain_text
from armybuilder.engine.profiles import some_profiles_of
from armybuilder.engine.roster import Node, PickNode
from armybuilder.model.datasheet_wording import SaveKind
from armybuilder.model.entries import Info

ROLL = re.compile(r"\b[2-6]\+")


class Save(NamedTuple):
    heading: str
    roll: str  # as in "4+"
    models: frozenset[Node]  # those that have it
    is_conditional: bool  # it holds only at times, or for only some of those models
    source: str  # the name of the ability, rule or category
    is_shared: bool = False  # One model gives it to its whole unit.


def saves_of(parts: Sequence[Node]) -> list[Save]:
    """`parts` are a unit and its options."""
    supplement = parts[0].catalog.supplement
    kinds = supplement.datasheets.saves if supplement else ()
    picks = [part for part in parts if isinstance(part, PickNode)]
    return [save for kind in kinds for save in _of_kind(kind, picks)]


def models_of(part: Node) -> frozenset[Node]:
    """The models of a unit, or those that have an option. A unit with none is its own model."""
    while _is_option(part):
        part = part.parent
    if part.option.entry.is_model:
        return frozenset([part])
    models = frozenset[Node](p for p in part.descendants() if p.option.entry.is_model)
    return models or frozenset([part])


def _is_option(part: Node) -> bool:
    entry = part.option.entry
    return part.top is not part and entry.kind != "unit" and not entry.is_model


def _of_kind(kind: SaveKind, parts: Sequence[PickNode]) -> Iterator[Save]:
    called = re.compile(kind.called, re.IGNORECASE)

    def speaks_of_it(info: Info) -> bool:
        return bool(called.match(info.name) or (info.cells and called.search(plain_text(info))))

    categories: list[tuple[PickNode, str]] = []
    rules: list[tuple[PickNode, str]] = []
    abilities: list[tuple[PickNode, Info]] = []
    for part in parts:
        categories += [(part, use.shown) for use in part.keywords if called.match(use.shown)]
        for info in some_profiles_of(part, speaks_of_it):
            if info.cells:
                abilities.append((part, info))
            elif called.match(info.name):
                rules.append((part, info.name))
    explained = set[tuple[Node, str]]()
    for part, info in abilities:
        explained |= {(part, roll) for roll in ROLL.findall(plain_text(info))}
        yield from _from_ability(kind, called, part, info)
    # An ability that grants a save often links the rule too, whatever its conditions are.
    rules = [
        (p, name) for p, name in rules if explained.isdisjoint((p, r) for r in ROLL.findall(name))
    ]
    for part, name in (*categories, *rules):
        if roll := ROLL.search(name):
            yield _save(kind, roll[0], part, name, is_conditional=_is_qualified(name, called))


def _from_ability(
    kind: SaveKind, called: re.Pattern[str], part: PickNode, info: Info
) -> Iterator[Save]:
    text, is_titled = plain_text(info), bool(called.match(info.name))
    always = _first(re.fullmatch(pattern, text, re.IGNORECASE) for pattern in kind.always)
    if always and always.groupdict().get("all"):
        yield Save(kind.heading, always["roll"], models_of(part.top), False, info.name, True)
    elif always or (is_titled and ROLL.fullmatch(text)):
        is_for_one = always.groupdict().get("one") if always else _is_qualified(info.name, called)
        is_partial = bool(is_for_one) and _model_count(part) > part.number
        is_limited = is_partial or "*" in info.name
        yield _save(kind, always["roll"] if always else text, part, info.name, is_limited)
    elif is_titled:
        for roll in dict.fromkeys(ROLL.findall(f"{info.name} {text}")):
            yield _save(kind, roll, part, info.name, is_conditional=True)
    elif found := _first(re.search(pattern, text, re.IGNORECASE) for pattern in kind.sometimes):
        yield _save(kind, found["roll"], part, info.name, is_conditional=True)


def _first(matches: Iterable[re.Match[str] | None]) -> re.Match[str] | None:
    return next(filter(None, matches), None)


def _is_qualified(name: str, called: re.Pattern[str]) -> bool:
    """Whether a name says more than the save and its roll, as "Shell Save 5+ (Ranged)" does."""
    return bool(ROLL.sub("", called.sub("", name)).strip(" ():"))


def _model_count(part: Node) -> int:
    return sum(model.number for model in models_of(part))


def _save(kind: SaveKind, roll: str, part: Node, source: str, is_conditional: bool) -> Save:
    return Save(kind.heading, roll, models_of(part), is_conditional, source)
