"""What a unit's lines state, as counts of names, each of the unit or of one kind of its models."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from armybuilder.exchange.outline import Part
from armybuilder.exchange.placer.name_forms import (
    A_MODEL,
    BY_PROFILE,
    IN_PART,
    SAME_NAME,
    WITHOUT_GLOSS,
    name_forms_of,
)
from armybuilder.exchange.text.items import TextItem, scan
from armybuilder.exchange.text.lines import Line
from armybuilder.model.army import DEEPEST_NESTING, MOST_COPIES, Unread
from armybuilder.model.catalog import Catalog
from armybuilder.model.lazy import kept
from armybuilder.model.names import fold
from armybuilder.model.numbers import Number, known_part
from armybuilder.model.options import Option
from armybuilder.model.rules import Comparison, Fact, Query, parts_of, queries_in

MOST_STATED = 120
_UNFINISHED = re.compile(r"(?:[,;:&+/-]| and) ?$")
_COUNT_ALONE = re.compile(r"(\d{1,4})x")

_COUNT_FIRST = re.compile(r"\d{1,4}x ")


@dataclass(eq=False)
class StatedPart:
    """`models` is empty for wargear. A model with no name may be any of them."""

    name: str
    count: int
    line: Line
    owner: StatedPart | None = None  # the models that have it, or None for the unit
    models: tuple[tuple[Option, int], ...] = ()  # each that it may be, with its distance
    is_counted: bool = True  # the text gives its count, which is otherwise taken to be 1
    is_lone: bool = False  # it is in brackets or has some, as a champion with his own weapon has
    holders: int = 0  # how many of it are written with contents
    bearers: int = 0  # how many models are each said to have it, if several are


class FixedBounds(NamedTuple):
    """How many of an option there may be, as far as that is known without a list."""

    least: int
    most: int | None  # that nothing can raise
    room: int | None  # the most to begin with, which a larger unit or a condition may raise


@kept
def fixed_bounds(option: Option) -> FixedBounds:
    least, firm, usual = 0, list[int](), list[int]()
    for rule, op, figure in option.count_rules:
        bound, is_firm = int(known_part(figure.value)), figure.key not in option.changed_figures
        always = not queries_in(rule.when) and not any(
            isinstance(p, Fact) for p in parts_of(rule.when)
        )
        if op in (">=", "==") and always:
            least = max(least, bound)
        if op in ("<=", "==") and bound >= 0:
            (firm if is_firm and always else usual).append(bound)
    return FixedBounds(least, min(firm, default=None), min(firm + usual, default=None))


def _is_rare(option: Option) -> bool:
    """Whether a limit counts it beyond the model that has it."""
    tests = (rule.test for part in (option, *option.groups) for rule in part.rules)
    limits = (test.left for test in tests if isinstance(test, Comparison) and test.op == "<=")
    return any(
        isinstance(q, Query) and q.measure == "count" and q.scope != "parent" for q in limits
    )


def models_under(catalog: Catalog, option: Option, depth: int = 0) -> Iterator[Option]:
    """A model's own models, such as its mount, are its wargear."""
    under = name_forms_of(catalog).under
    for choice in option.choices if depth < 3 else ():
        if choice.entry.is_model:
            yield choice
        elif A_MODEL in under.below(choice):
            yield from models_under(catalog, choice, depth + 1)


class StatedUnit:
    """Splits a unit's lines into names, and tells its models from its wargear."""

    def __init__(self, catalog: Catalog, unit: Option, parts: list[Part]) -> None:
        self._forms, self._unit = name_forms_of(catalog), unit
        self.models = [] if unit.entry.is_model else list(models_under(catalog, unit))
        self._names = self._forms.under.below(unit)
        self._stated: dict[tuple[object, ...], StatedPart] = {}
        self.unread: list[Unread] = []
        self.extra_cost: Number = 0  # of the parts that state one
        self._has_itself = False  # a form may list a unit of one model as its own part
        for part in parts:
            self._read(part, None, 1, 0)
        for line in self.stated:
            if line.models and line.count > 1:
                self._spread(line, [model for model, _ in line.models], line.count)

    @property
    def stated(self) -> list[StatedPart]:
        return list(self._stated.values())

    @property
    def size(self) -> int:
        return sum(stated.count for stated in self.stated if stated.models)

    def sized(self, size: int, line: Line) -> None:
        """Wargear with no count is then for all its models, if it is for the rank and file."""
        if size > self.size:
            self._add(StatedPart("", size - self.size, line, models=self._models("", True)))
        self._spread(None, self.models, size)

    def _spread(self, owner: StatedPart | None, models: list[Option], size: int) -> None:
        """Gives the owner's wargear that has no count to all of the models that can have it."""
        under = self._forms.under
        for stated in self.stated:
            if stated.is_counted or stated.is_lone or stated.owner is not owner or stated.models:
                continue
            keys = self._forms.stated_keys(stated.name)
            able = [model for model in models if keys & under.below(model)]
            others = [] if owner else [model for model in models if model not in able]
            rank = size - sum(fixed_bounds(model).least for model in others)
            is_common = any((fixed_bounds(model).room or rank) >= rank for model in able)
            is_the_units = any(
                self._forms.distance(stated.name, o) is not None for o in self._unit.choices
            )
            choices = (choice for model in able for choice in model.choices)
            is_rare = any(
                _is_rare(c) for c in choices if self._forms.distance(stated.name, c) is not None
            )
            if is_common and not is_the_units and not is_rare:
                stated.count = max(rank, stated.count)

    def _is_gear(self, name: str) -> bool:
        return not self._names.isdisjoint(self._forms.stated_keys(name))

    def _known(self, name: str) -> bool:
        is_several = ", " in name and all(map(self._is_gear, name.split(", ")))
        # "2x Pistol" is two of them, though the data may also have a choice called "2x Pistols".
        is_counted = (count := _COUNT_FIRST.match(name)) and self._is_gear(name[count.end() :])
        if _UNFINISHED.search(name) or (
            (is_several or is_counted) and fold(name) not in self._names
        ):
            return False
        return self._is_gear(name) or self._forms.distance(name, self._unit) is not None

    def _models(self, name: str, is_likely: bool) -> tuple[tuple[Option, int], ...]:
        """`is_likely`: it is written as a model is, so a looser name will do."""
        found = [(m, self._forms.model_distance(name, m) if name else 0) for m in self.models]
        is_gear = self._is_gear(name)
        farthest = WITHOUT_GLOSS
        if is_likely:
            farthest = BY_PROFILE if is_gear else IN_PART
        near = tuple((m, d) for m, d in found if d is not None and d <= farthest)
        if any(d <= WITHOUT_GLOSS for _, d in near):
            # An "Archer" may then be a "Master Archer", but never the other way round.
            near = tuple((m, d) for m, d in near if d < IN_PART or self._is_within(name, m))
        # The name of a piece of wargear is that of a model only if it is near the model's own.
        return near if not is_gear or any(d <= WITHOUT_GLOSS for _, d in near) else ()

    def _is_within(self, name: str, model: Option) -> bool:
        stated, own = (set(self._forms.key_of(n).split("+")) for n in (name, model.name))
        return stated <= own

    def _add(self, new: StatedPart) -> StatedPart:
        key = (new,) if new.models else (new.owner, fold(new.name))
        if key in self._stated:
            self._stated[key].count = min(self._stated[key].count + new.count, MOST_COPIES)
            self._stated[key].is_counted = True
        elif not new.count:
            self._skip(new.line, "", "a count is 1 or more")
        elif len(self._stated) >= MOST_STATED or new.count > MOST_COPIES:
            self._skip(new.line, new.name, "the unit has too many parts to share out")
        else:
            self._stated[key] = new
        return self._stated.get(key, new)

    def _skip(self, line: Line, text: str, why: str) -> None:
        self.unread.append(Unread(text or line.written, why, line.number))

    def _listed(self, text: str) -> str:
        """The "and" before the last of a list is a comma, unless it is inside a name."""
        head, _, last = text.rpartition(" and ")
        is_joint = (
            ", " in head and self._is_gear(last) and not self._is_gear(text.rpartition(", ")[2])
        )
        return f"{head}, {last}" if is_joint else text

    def _items(self, part: Part) -> Iterator[TextItem]:
        if part.count is not None:
            yield TextItem(part.text, part.count, is_counted_first=part.count > 1)
        elif alone := _COUNT_ALONE.fullmatch(part.text):
            yield TextItem("", int(alone[1]))
        else:
            yield from (item for item in scan(self._listed(part.text), self._known) if item.written)

    def _read(self, part: Part, owner: StatedPart | None, times: int, depth: int) -> None:
        # The first name holds those after its colon or "with", and the parts below.
        inside, is_first, has_opened = (owner, times), True, False
        for item in self._items(part):
            opens = is_first and item.joint in (":", "with")
            holds = opens or bool(item.inner) or (is_first and bool(part.parts))
            own = self._item(item, part, inside if has_opened else (owner, times), holds, depth)
            if is_first:
                inside, is_first, has_opened = own, False, opens
        for inner in part.parts:
            self._read(inner, *inside, depth)

    def _item(
        self,
        item: TextItem,
        part: Part,
        place: tuple[StatedPart | None, int],
        holds: bool,
        depth: int,
    ) -> tuple[StatedPart | None, int]:
        """Gives the owner of what it holds, and how many times over that is counted."""
        owner, times = place
        count, is_counted = item.count * times, item.is_counted_first or item.count != 1
        for text, why in item.faults:
            self._skip(part.line, text, why)
        self.extra_cost += item.cost or 0
        if item.number or item.label:
            item.name = item.written
        models = () if owner else self._models(item.name, holds or is_counted)
        is_itself = not models and not self._is_gear(item.name) and self._known(item.name)
        is_priced_unit = (
            item.cost
            and not is_counted
            and self._forms.distance(item.name, self._unit) == SAME_NAME
        )
        is_again = self._has_itself or (is_counted and not holds and bool(self._stated))
        if is_priced_unit or (is_itself and (item.cost or is_again)):
            self._skip(part.line, "", f"another {self._unit.name} needs a line of its own")
        elif is_itself and count == 1:
            self._has_itself = True
        elif models or item.name:
            # A bare name in brackets may be there once for each of what holds it.
            is_counted |= times > 1 and (part.each or not depth)
            stated = StatedPart(item.name, count, part.line, owner, models, is_counted)
            stated.is_lone = bool(depth or item.inner)
            stated = self._add(stated)
            stated.holders += count if holds else 0
            if owner and part.each and not depth and times > 1:
                stated.bearers = min(stated.bearers + times, owner.count)
            owner = stated if models else owner
        elif count > 1:
            self._skip(part.line, "", f"{self._unit.name} is one model")
        inside = owner, count if part.each else times
        for text in item.inner:
            if depth < DEEPEST_NESTING:
                self._read(Part(part.line, text, each=part.each), *inside, depth + 1)
            else:
                self._skip(part.line, "", "its brackets nest too deeply")
        return inside
