"""The weapons of a unit, sorted by the models that bear them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from armybuilder.engine.roster import Node, PickNode
from armybuilder.engine.unit_models import UnitModel
from armybuilder.model.entries import Info
from armybuilder.model.names import fold
from armybuilder.odds.game_rules import OddsRules
from armybuilder.odds.profiles import Weapon

Modes: TypeAlias = tuple[Weapon, ...]  # the profiles of one weapon, of which one is used


class Bearers(NamedTuple):
    """Models with the same weapons."""

    models: int
    weapons: Mapping[Modes, int]  # how many of each one model has
    fires_all_guns: bool = False
    champions: int = 0


def cells_of(info: Info) -> dict[str, str | None]:
    return {cell.stat.name: cell.value for cell in info.cells}


def weapon_name(text: str) -> str:
    """Without the arrow that marks a mode."""
    return " ".join(re.sub(r"^\W+ ", "", text).split())


def _own_weapons(
    part: Node, profiles: Mapping[Node, Sequence[Info]], rules: OddsRules
) -> list[Modes]:
    """A part may list a profile that one of its own parts has too, which is the same weapon."""

    def is_repeated_below(info: Info) -> bool:
        below = (inner for child in part.descendants() for inner in profiles.get(child, ()))
        return any(
            (fold(inner.name), inner.type_name) == (fold(info.name), info.type_name)
            for inner in below
        )

    weapons: dict[tuple[str, str], dict[Weapon, None]] = {}
    is_wargear = part.option.entry.kind == "upgrade"
    for info in profiles[part]:
        phase = rules.phases.get(info.type_name)
        if phase and not is_repeated_below(info) and not rules.is_absent(info.name):
            mode = re.match(rules.spec["mode"], info.name)
            name = weapon_name(info.name)
            # The modes of one piece of wargear are one weapon, however the data spells each.
            weapon = name if not mode else "" if is_wargear else fold(mode["weapon"] or "")
            modes = weapons.setdefault((phase, weapon), {})
            modes[rules.weapon(name, phase, cells_of(info))] = None
    return [tuple(modes) for modes in weapons.values()]


def _bearer(part: Node, models: Mapping[Node, int]) -> Node | None:
    while part not in models and part.top is not part:
        part = part.parent
    return part if part in models else None


def bearers_of(
    unit: PickNode,
    profiles: Mapping[Node, Sequence[Info]],
    models: Sequence[UnitModel],
    rules: OddsRules,
    doubts: list[str],
) -> list[Bearers]:
    """For one copy of the unit. What had to be assumed is added to `doubts`."""
    numbers: dict[Node, int] = {model.part.node: model.part.copies for model in models}
    numbers = numbers or {unit: unit.number}
    held: dict[Node, Counter[Modes]] = {node: Counter() for node in numbers}
    # A champion's option may give its model a weapon that the model has anyway.
    as_champion: dict[Node, Counter[Modes]] = {node: Counter() for node in numbers}
    champion = re.compile(rules.spec.get("champion", ""), re.IGNORECASE)
    loose, champions = list[Bearers](), Counter[Node]()
    commonest = max(numbers, key=numbers.__getitem__)
    for part in profiles:
        bearer = _bearer(part, numbers)
        if champion.fullmatch(part.name):
            champions[bearer or commonest] += part.number // unit.number
        for modes in _own_weapons(part, profiles, rules):
            if bearer:
                is_champions = part is not bearer and champion.fullmatch(part.parent.name)
                (as_champion if is_champions else held)[bearer][modes] += (
                    part.number // bearer.number
                )
            else:
                loose += _of_the_unit(part, modes, held, doubts)
    all_guns = set(map(fold, rules.spec.get("all_guns", ())))
    armed = (
        Bearers(
            numbers[node] // unit.number,
            weapons | as_champion[node],
            any(fold(use.shown) in all_guns for use in (*node.keywords, *unit.keywords)),
            champions[node],
        )
        for node, weapons in held.items()
    )
    return loose + _gathered(armed)


def _gathered(armed: Iterable[Bearers]) -> list[Bearers]:
    """Data often makes each model a pick of its own."""
    alike: dict[object, Bearers] = {}
    for some in armed:
        key = frozenset(some.weapons.items()), some.fires_all_guns
        if more := alike.get(key):
            some = more._replace(
                models=more.models + some.models, champions=more.champions + some.champions
            )
        alike[key] = some
    return list(alike.values())


def _of_the_unit(
    part: Node, modes: Modes, held: Mapping[Node, Counter[Modes]], doubts: list[str]
) -> Iterator[Bearers]:
    """A weapon that the data gives to a unit, and to none of its models."""
    copies, size = part.number // part.top.number, sum(n.number for n in held) // part.top.number
    if part.option.entry.kind == "unit" or copies == size:
        if size > 1 and copies != size:
            doubts.append(
                f"The data does not say who has {modes[0].name}; every model is given it."
            )
        for weapons in held.values():
            weapons[modes] += 1
    else:
        if size > 1:
            doubts.append(
                f"The data does not say which model has {modes[0].name}, so "
                f"{'one is' if copies == 1 else f'{copies} are'} used beside all the other weapons."
            )
        yield Bearers(copies, {modes: 1})
