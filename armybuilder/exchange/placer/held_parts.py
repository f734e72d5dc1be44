"""What a unit holds, counted by the names that its text uses, beside what the text states.

The count is taken from the unit as the engine resolved it, and knows nothing of the search that
made it. A text's name can be that of an option, of a profile, or of half of "Sword and shield",
and one weapon may answer to it at several depths. So each name has a least and a most that a true
text could state, and a count outside those is a difference.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from armybuilder.builder.unit_sizes import model_count
from armybuilder.engine.roster import PickNode
from armybuilder.exchange.placer.name_forms import WITHOUT_GLOSS, name_forms_of
from armybuilder.exchange.placer.stated_parts import StatedPart, fixed_bounds


class CountGap(NamedTuple):
    """The counts are for one copy of the unit, and add up all the lines that `part` is like."""

    part: StatedPart
    stated: int
    held: int


def _models_of(holder: PickNode) -> Iterator[PickNode]:
    for child in holder.children:
        yield from [child] if child.option.entry.is_model else _models_of(child)


def _is_past_its_least(node: PickNode) -> bool:
    return node.number > fixed_bounds(node.option).least * node.parent.number


def _is_one_of_several(node: PickNode) -> bool:
    """Whether it is of a group from which some must be taken, but not all."""
    bounds = ((fixed_bounds(group), len(group.choices)) for group in node.option.groups)
    is_chosen = any(least and (room or size) < size for (least, _, room), size in bounds)
    return is_chosen and _is_past_its_least(node)


def _is_of_one_model(part: StatedPart) -> bool:
    """In "1 with Pistol", the count of the models is that of the pistol too."""
    owner = part.owner
    return not part.is_lone and bool(
        owner and owner.count == 1 and (owner.is_counted or not owner.name)
    )


def _total(parts: Sequence[StatedPart]) -> int:
    return sum(part.count for part in parts)


class HeldParts:
    def __init__(self, unit: PickNode, stated: Sequence[StatedPart]) -> None:
        self._unit, self._forms = unit, name_forms_of(unit.catalog)
        self._models = [] if unit.option.entry.is_model else list(_models_of(unit))
        self._lines = [part for part in stated if part.models]
        self._gear: dict[str, list[StatedPart]] = {}
        for part in stated:
            if not part.models:
                self._gear.setdefault(self._forms.key_of(part.name), []).append(part)
        self._keys = {node: self._nearest_keys(node) for node in (unit, *unit.descendants())}

    def lacking(self) -> list[CountGap]:
        """What the text states more of than the unit holds."""
        found = [*self._lacking_models(), *(self._lacking_gear(key) for key in self._gear)]
        return [difference for difference in found if difference]

    def surplus(self) -> list[CountGap]:
        """What the text counts, and the unit holds more of."""
        found = [self._surplus_models(), *(self._surplus_gear(key) for key in self._gear)]
        return [difference for difference in found if difference]

    def unstated_models(self) -> list[PickNode]:
        """Where the text names the unit's models, those that it has no line for.

        A line of "9 Archers" may hold a "Marksman Archer" by another name, but not the "Master
        Archer" that every unit has, since a text that lists models gives him a line.
        """
        lines = [line for line in self._lines if line.name]
        named = {model for line in lines for model in self._named_by(line)}
        return [
            model
            for model in (self._models if lines else ())
            if model not in named
            if fixed_bounds(model.option).least or not self._may_be_listed(model)
        ]

    def unstated_choices(self) -> list[PickNode]:
        """The parts with rules of their own that are one of several, and that are not named."""
        return [
            node
            for node in self._unstated()
            if _is_one_of_several(node)
            if any(part.option.info for part in (node, *node.descendants()))
        ]

    def unstated_extras(self) -> list[PickNode]:
        """The same for wargear with figures, such as a weapon, that a unit can do without."""
        return [
            node
            for node in (self._unstated() if model_count(self._unit) else ())
            if _is_past_its_least(node) and not node.option.entry.is_model
            if any(str(cell.value).isdecimal() for info in node.option.info for cell in info.cells)
        ]

    def is_itemised(self) -> bool:
        """Whether the text names even the wargear that leaves no choice, as most programs do."""
        unstated = (*self.unstated_choices(), *self.unstated_models())
        unsaid = {part for node in unstated for part in node.descendants()}
        parts = (node for node in self._unit.descendants() if not node.option.entry.is_model)
        fixed = [node for node in parts if not node.pick and node.option.info]
        fixed = [node for node in fixed if node not in unsaid]
        return bool(fixed) and all(map(self._is_stated, fixed))

    def _unstated(self) -> Iterator[PickNode]:
        """A model is among these only where the text has lines for its other models."""
        for node in self._unit.descendants():
            is_model = node in self._models
            if not node.pick or (is_model and (not self._lines or self._may_be_listed(node))):
                continue
            if not any(self._is_stated(part) for part in (node, *node.descendants())):
                yield node

    def _may_be_listed(self, model: PickNode) -> bool:
        return any(self._is_of(model, line) for line in self._lines)

    def _is_stated(self, node: PickNode) -> bool:
        """What is said of one line of models says nothing of another."""
        model = next((m for m in self._models if node in m.descendants()), None)
        return any(
            not model or not part.owner or self._is_of(model, part.owner)
            for key, parts in self._gear.items()
            if key in self._keys[node] or self._unnamed(key, node)
            for part in parts
        )

    def _per_unit(self, number: int) -> int:
        return number // self._unit.number

    # Models

    def _number_of(self, models: Sequence[PickNode]) -> int:
        return self._per_unit(sum(model.number for model in models))

    def _lacking_models(self) -> Iterator[CountGap]:
        """Lines that can be of no other models than these must all find room among them."""
        kinds = {line: frozenset(option for option, _ in line.models) for line in self._lines}
        told = 0
        for options in sorted(dict.fromkeys(kinds.values()), key=len):
            lines = [line for line in self._lines if kinds[line] <= options]
            held = self._number_of([model for model in self._models if model.option in options])
            if (short := _total(lines) - held - told) > 0:
                own = [line for line in lines if kinds[line] == options]
                yield CountGap(own[-1], _total(own), max(_total(own) - short, 0))
                told += short
        rest = _total(self._lines) - self._number_of(self._models) - told
        if rest > 0:
            yield CountGap(self._lines[-1], _total(self._lines), _total(self._lines) - rest)

    def _surplus_models(self) -> CountGap | None:
        for line in self._lines:
            if not (line.name and line.is_counted):
                continue
            models = self._named_by(line)
            options = {model.option for model in models}
            rivals = [
                other
                for other in self._lines
                if other.name and any(model.option in options for model in self._named_by(other))
            ]
            if (more := self._number_of(models) - _total(rivals)) > 0:
                return CountGap(line, line.count, line.count + more)
        return None

    def _lines_of(self, model: PickNode) -> list[StatedPart]:
        """The lines whose names are nearest to the model's. A line with no name may be of any."""
        distances = {line: dict(line.models).get(model.option) for line in self._lines if line.name}
        least = min((d for d in distances.values() if d is not None), default=-1)
        return [line for line in self._lines if not line.name or distances[line] == least]

    def _named_by(self, line: StatedPart) -> list[PickNode]:
        distances = dict(line.models)
        farthest = max(min(distances.values()), WITHOUT_GLOSS)
        return [m for m in self._models if distances.get(m.option, farthest + 1) <= farthest]

    def _is_of(self, model: PickNode, line: StatedPart) -> bool:
        return model in self._named_by(line) or line in self._lines_of(model)

    # Wargear

    def _nearest_keys(self, node: PickNode) -> set[str]:
        """Of the stated names, those that are nearest to the node's own."""
        distances = {
            key: distance
            for key, parts in self._gear.items()
            if (distance := self._forms.distance(parts[0].name, node.option)) is not None
        }
        return {key for key in distances if distances[key] == min(distances.values())}

    def _unnamed(self, key: str, node: PickNode) -> int:
        """How many the node stands for by a profile, or by a name such as "2 Pistols"."""
        if count := self._forms.only_in_name(node.option).get(key):
            return count * node.number
        return node.number if key in self._forms.option_profiles(node.option) else 0

    def _most(self, key: str, node: PickNode) -> int:
        own = node.number if key in self._keys[node] else self._unnamed(key, node)
        if own and node is self._unit:
            own = max(own, model_count(node))  # Each model has the unit's name and profiles.
        return max(own, sum(self._most(key, child) for child in node.children))

    def _least(self, key: str, node: PickNode) -> int:
        """A text that names an option and none of its contents does not count those."""
        keys = self._keys[node]
        is_body = node is self._unit or node in self._models
        is_other = bool(keys) and key not in keys and not is_body
        if is_other and not any(part.holders for other in keys for part in self._gear[other]):
            return 0
        own = node.number if key in keys else 0 if is_other else self._unnamed(key, node)
        if node is self._unit or (key in keys and is_body):
            own = 0
        return sum(self._least(key, child) for child in node.children) or own

    def _wrappers(self, key: str) -> int:
        """A text may name both an option and what it holds, where the two have one name."""
        named = [node for node, keys in self._keys.items() if key in keys]
        outer = (n for n in named if any(self._most(key, child) for child in n.children))
        holders = sum(part.holders for part in self._gear[key])
        return min(self._per_unit(sum(node.number for node in outer)), holders)

    def _lacking_gear(self, key: str) -> CountGap | None:
        parts = self._gear[key]
        held = self._per_unit(self._most(key, self._unit)) + self._wrappers(key)
        is_named = any(key in keys for keys in self._keys.values())
        if held and not is_named and not any(part.is_counted for part in parts):
            return None  # A profile with no count is there however many have it.
        if _total(parts) > held:
            return CountGap(parts[-1], _total(parts), held)
        # What one line of models has is of no use to another.
        for part in parts:
            if part.owner and part.is_counted:
                others = (model for model in self._models if not self._is_of(model, part.owner))
                there = held - self._per_unit(sum(self._most(key, model) for model in others))
                if part.count > there:
                    return CountGap(part, part.count, there)
        return None

    def unarmed(self) -> list[CountGap]:
        """Wargear that each of some models is said to have, and that fewer models hold.

        Two models with two pistols are not four with one, though the pistols add up.
        """
        gaps = []
        for key, parts in self._gear.items():
            bearers = [model for model in self._models if self._most(key, model)]
            is_all_borne = sum(self._most(key, m) for m in bearers) == self._most(key, self._unit)
            stated, held = sum(part.bearers for part in parts), self._number_of(bearers)
            if bearers and is_all_borne and stated > held:
                gaps.append(CountGap(parts[-1], stated, held))
        return gaps

    def _surplus_gear(self, key: str) -> CountGap | None:
        parts = self._gear[key]
        if not all(part.is_counted or _is_of_one_model(part) for part in parts):
            return None
        held = self._per_unit(self._least(key, self._unit))
        if held > _total(parts) and (held := held - self._unsaid(key)) > _total(parts):
            return CountGap(parts[-1], _total(parts), held)
        return None

    def _unsaid(self, key: str) -> int:
        """How many may belong to models whose own lines say nothing of this wargear."""
        owners = {part.owner for part in self._gear[key]}
        is_for_all = None in owners and len(self._lines) < 2
        unsaid, each = 0, dict[StatedPart, int]()
        for model in () if is_for_all else self._models:
            held, lines = self._least(key, model), self._lines_of(model)
            silent = [line for line in lines if self._is_silent(line, owners)]
            if len(silent) == len(lines):
                unsaid += held
            else:
                each |= {line: max(each.get(line, 0), held // model.number) for line in silent}
        return self._per_unit(unsaid) + sum(line.count * most for line, most in each.items())

    def _is_silent(self, line: StatedPart, owners: set[StatedPart | None]) -> bool:
        """Where some models of a name are given no wargear at all, the others' counts stand."""
        if line in owners or (not line.name and None in owners):
            return False
        armed = {part.owner for parts in self._gear.values() for part in parts}
        alike = [other for other in self._lines if other.name == line.name]
        return owners.isdisjoint(alike) or armed.issuperset(alike)
