"""The models of a unit, each with its stat line.

Data puts a stat line wherever suits its author: on the model, on its unit, on its group, or on one
model for all of them. So counting stat lines miscounts models. This finds the models first, and
then looks for the line of each. A model whose line is not found is still a model.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from armybuilder.engine.profiles import borrowed_profiles, some_profiles_of
from armybuilder.engine.roster import Node, PickNode
from armybuilder.model.entries import Cell, Info
from armybuilder.model.options import Option
from armybuilder.model.supplement import WoundRules

_FIGURE = re.compile(r"(\d{1,6})(?![\d+Dd-])(?: ?(?:→|->) ?(\d{1,6}))?")  # "4 → 5" has two sides
NO_WOUNDS = ("-", "–", "—")


class UnitPart(NamedTuple):
    """A pick, as far as it bears on wounds."""

    name: str
    copies: int
    node: PickNode
    lines: Sequence[Info]  # its stat lines that have wounds
    inner: Sequence[UnitPart]

    @property
    def option(self) -> Option:
        return self.node.option

    @property
    def is_model(self) -> bool:
        return self.option.entry.is_model

    def descendants(self) -> Iterator[UnitPart]:
        for part in self.inner:
            yield part
            yield from part.descendants()


class UnitModel(NamedTuple):
    part: UnitPart
    copies: int
    line: Info | None  # None while it is unknown
    elements: tuple[UnitModel, ...] = ()  # the mount and crew that are one model with it


def models_in(unit: PickNode, parts: Iterable[Node]) -> tuple[UnitPart, list[UnitModel]]:
    """The unit as a whole, and its models. Only the `parts` count."""
    rules = unit.catalog.supplement.wounds if unit.catalog.supplement else WoundRules()
    whole = _part(unit, set(parts))
    return whole, _with_lines_of_fellows(_models(whole, rules), whole)


def has_track(info: Info) -> bool:
    return any(cell.stat.track and not cell.stat.on_bearer for cell in info.cells)


def wounds_of(cell: Cell) -> int:
    """It is 0 where the figure is unknown, or is no plain number."""
    found = _FIGURE.match(cell.value or "")
    return max(int(side) for side in found.groups() if side) if found else 0


def _part(node: PickNode, wanted: Container[Node]) -> UnitPart:
    order = node.option.order
    children = sorted(node.children, key=lambda child: order.get(child.option, len(order)))
    inner = (_part(child, wanted) for child in children if child in wanted)
    lines = some_profiles_of(node, has_track)
    if not lines and (node.option.entry.is_model or node.top is node):
        lines = list(filter(has_track, borrowed_profiles(node)))
    bearing = [part for part in inner if part.is_model or part.lines or part.inner]
    return UnitPart(node.name, node.number, node, lines, bearing)


# Which picks are models


def _models(part: UnitPart, rules: WoundRules) -> list[UnitModel]:
    """The models that a pick is or holds."""
    if part.is_model and (part.lines or not any(p.is_model for p in part.descendants())):
        return _model_and_helpers(part, rules)
    if rules.split_profiles and part.lines and part.option.entry.kind != "unit":
        return _model_and_helpers(part, rules)
    inner = [model for held in part.inner for model in _models(held, rules)]
    if not inner and part.lines:
        # Where its line is for models that have not been chosen, their number is unknown.
        line = None if _offers_bare_models(part.option) else _own_line(part)
        return [UnitModel(part, part.copies, line)]
    inner = _with_lines_of_unit(inner, part.lines)
    inner = _with_crews(_with_promotions(inner, rules), rules)
    own = _line_of_holder(part, inner)
    return [UnitModel(part, part.copies, own), *inner] if own else inner


def _model_and_helpers(part: UnitPart, rules: WoundRules) -> list[UnitModel]:
    """What a model holds may be its own stat line, an element of it, or another model."""
    line, others = _own_line(part), []
    for held in (model for inner in part.inner for model in _models(inner, rules)):
        is_restated = line and held.line and held.line.name == line.name
        is_its_line = is_restated or (not part.lines and not line) or _is_promotion(held, rules)
        if is_its_line and not held.part.is_model and held.line and _has_wounds(held):
            line = held.line
        else:
            others.append(held)
    if not rules.split_profiles:
        return [UnitModel(part, part.copies, line), *filter(_has_wounds, others)]
    elements = (element for held in others for element in (held, *held.elements))
    return [UnitModel(part, part.copies, line, tuple(elements))]


def _line_of_holder(part: UnitPart, inner: Sequence[UnitModel]) -> Info | None:
    """The line of a unit that is itself a model, as a character who brings a helper is."""
    used = [model.line for model in inner if model.line]
    spare = [
        line
        for line in part.lines
        if not any(line.name == other.name or line.cells == other.cells for other in used)
    ]
    if any(model.part.is_model for model in inner):
        spare = [line for line in spare if _are_namesakes(line.name, part.name)]
    if not spare or len(used) < len(inner) or _offers_bare_models(part.option):
        return None
    return _own_line(part._replace(lines=spare))


def _offers_bare_models(option: Option, depth: int = 2) -> bool:
    """Whether it can hold models that have no stat line of their own."""
    return depth > 0 and any(
        not any(map(has_track, choice.info))
        if choice.entry.is_model
        else _offers_bare_models(choice, depth - 1)
        for choice in option.choices
    )


def _is_promotion(model: UnitModel, rules: WoundRules) -> bool:
    option = model.part.option
    names = [group.name for group in option.groups] + [info.name for info in option.info]
    return not model.part.is_model and any(map(rules.promotions.fits, names))


def _with_promotions(models: Sequence[UnitModel], rules: WoundRules) -> list[UnitModel]:
    """A champion takes the place of one of the unit's plain models."""
    found = list(models)
    plain = [place for place, model in enumerate(found) if model.part.is_model]
    lines = {model.line.name for model in models if model.line and model.part.is_model}
    for champion in filter(_has_wounds, models):
        is_crew = champion.part.option.entry.kind == "crew"
        is_one_of_them = is_crew and champion.line and champion.line.name in lines
        if plain and (is_one_of_them or _is_promotion(champion, rules)):
            most = max(plain, key=lambda place: found[place].copies)
            found[most] = found[most]._replace(copies=found[most].copies - champion.copies)
    return [model for model in found if model.copies > 0]


def _with_crews(models: Sequence[UnitModel], rules: WoundRules) -> list[UnitModel]:
    """Elements that the data lists beside their model are put with it."""

    def is_element(model: UnitModel) -> bool:
        is_crew = not model.part.is_model and rules.crews.fits(model.part.name)
        may_be_one = rules.split_profiles or not model.part.is_model
        return is_crew or (may_be_one and not _has_wounds(model))

    whole = [model for model in models if not is_element(model)]
    if not whole:
        return list(models)
    host = next((model for model in whole if model.part.is_model), whole[0])
    crewed = host._replace(elements=(*host.elements, *filter(is_element, models)))
    return [crewed if model is host else model for model in whole]


# Which stat line is a model's


def name_words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", name.casefold())}


def _are_namesakes(one: str, other: str) -> bool:
    return name_words(one) <= name_words(other) or name_words(other) <= name_words(one)


def wound_cells(line: Info) -> list[Cell]:
    return [cell for cell in line.cells if cell.stat.track and not cell.stat.on_bearer]


def _has_wounds(model: UnitModel) -> bool:
    """Unknown wounds are wounds too."""
    return not model.line or any(cell.value not in NO_WOUNDS for cell in wound_cells(model.line))


def _agreed(lines: Sequence[Info]) -> Info | None:
    """The first, if it makes no difference which is taken."""
    figures = {tuple(cell.value for cell in wound_cells(line)) for line in lines}
    return lines[0] if len(figures) == 1 else None


def _own_line(part: UnitPart) -> Info | None:
    """Lines of a model's own name are its sides, and the longest track serves for them all."""
    named = [line for line in part.lines if _are_namesakes(line.name, part.name)]
    exact = [line for line in named if name_words(line.name) == name_words(part.name)]
    sides = named if part.is_model else exact or named
    return max(sides, key=lambda line: wounds_of(wound_cells(line)[0]), default=_agreed(part.lines))


def _named_line(name: str, lines: Sequence[Info]) -> Info | None:
    """The line that names a model most closely."""
    within = [line for line in lines if name_words(line.name) <= name_words(name)]
    most = max((len(name_words(line.name)) for line in within), default=0)
    closest = [line for line in within if len(name_words(line.name)) == most]
    return _agreed(closest or [line for line in lines if name_words(name) <= name_words(line.name)])


def _with_lines_of_unit(models: Sequence[UnitModel], lines: Sequence[Info]) -> list[UnitModel]:
    """A model without a line has its unit's of that name, or else the one that is left over."""
    named = [_named_line(model.part.name, lines) for model in models]
    spare = _agreed([line for line in lines if line not in named] or lines)
    return [
        model if model.line or model.part.lines else model._replace(line=line or spare)
        for model, line in zip(models, named, strict=True)
    ]


def _with_lines_of_fellows(models: Sequence[UnitModel], unit: UnitPart) -> list[UnitModel]:
    """One model may carry the line for others, if that has their name or their unit's."""
    lines = [line for model in models for line in model.part.lines]
    of_unit = _agreed([line for line in lines if name_words(line.name) == name_words(unit.name)])

    def line_for(model: UnitModel) -> Info | None:
        own = [line for line in lines if name_words(line.name) <= name_words(model.part.name)]
        is_trooper = model.part.name != unit.name and not unit.is_model
        return _named_line(model.part.name, own) or (of_unit if is_trooper else None)

    return [m if m.line or m.part.lines else m._replace(line=line_for(m)) for m in models]
