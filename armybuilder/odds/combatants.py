"""A unit of a list, with those that are attached to it, as an attacker and as a target."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from armybuilder.builder.roles import role_of
from armybuilder.engine.partners import hosts_in
from armybuilder.engine.profile_text import plain_text
from armybuilder.engine.profiles import borrowed_profiles, profiles_of
from armybuilder.engine.roster import Node, PickNode, Roster
from armybuilder.engine.saves import ROLL, models_of, saves_of
from armybuilder.engine.titles import node_title
from armybuilder.engine.unit_models import UnitModel, has_track, models_in
from armybuilder.model.entries import Info
from armybuilder.model.lazy import once
from armybuilder.model.names import fold, join_words
from armybuilder.model.numbers import Unknown
from armybuilder.model.targets import NO_ROLL
from armybuilder.odds.armoury import Bearers, bearers_of, cells_of
from armybuilder.odds.game_rules import OddsRules, ProfileCells, UnreadFigureError
from armybuilder.odds.profiles import Defender, TargetUnit

MOST_WOUNDS = 400  # of a whole target


def _present(part: PickNode, rules: OddsRules) -> Iterator[Node]:
    yield part
    for child in part.children:
        if not rules.is_absent(child.name):
            yield from _present(child, rules)


class Member:
    """One unit of the list. Its figures are for one copy."""

    def __init__(self, unit: PickNode, rules: OddsRules) -> None:
        self.unit, self._rules = unit, rules
        self.parts = list(_present(unit, rules))
        self.profiles = {part: profiles_of(part) for part in self.parts}
        self.models = models_in(unit, self.parts)[1]
        self.keywords = [use.shown for part in self.parts for use in part.keywords]
        self.attack_doubts: list[str] = []
        self.defence_doubts: list[str] = []
        self.bearers = bearers_of(unit, self.profiles, self.models, rules, self.attack_doubts)
        self._saves = saves_of(self.parts)

    def defenders(self, *, is_attached: bool) -> Iterator[tuple[Defender, int | None]]:
        """Each with its toughness."""
        spec = self._rules.spec
        for model in self.models:
            if model.line is None:
                raise UnreadFigureError(f"{model.part.name} has no stat line")
            figures = ProfileCells(self._rules, cells_of(model.line))
            keywords = {fold(use.shown) for use in model.part.node.keywords}
            is_character = not keywords.isdisjoint(map(fold, spec.get("characters", ())))
            defender = Defender(
                model.line.name,
                model.copies // self.unit.number,
                figures.number("wounds"),
                figures.roll("save"),
                self._sure_save(model, self._rules.invulnerable),
                self._sure_save(model, spec["ward"]),
                is_attached or is_character,
                *self._saves_by_phase(model, figures.text("invulnerable")),
            )
            has_chart = self._rules.sequence.has_toughness
            yield defender, figures.number("toughness") if has_chart else None

    def _saves_by_phase(self, model: UnitModel, cell: str) -> tuple[int, int]:
        """Those of its stat line and its abilities. A mark in the cell may point to an ability."""
        read, own = self._rules.saves_by_phase, models_of(model.part.node)
        texts = (plain_text(i) for p, i in self._texts if i.cells and own <= models_of(p))
        pairs = [(NO_ROLL, NO_ROLL), *filter(None, map(read, (cell, *texts)))]
        if ROLL.fullmatch(cell):
            pairs.append((int(cell[0]), int(cell[0])))
        elif (roll := ROLL.search(cell)) and not any(int(roll[0][0]) in pair for pair in pairs):
            self.defence_doubts.append(f"the invulnerable save of {cell}")
        return min(shooting for shooting, _ in pairs), min(melee for _, melee in pairs)

    def shared_save(self, heading: str) -> int:
        """One that it gives to the units that it is joined with too."""
        shared = (s for s in self._saves if s.heading == heading and s.is_shared)
        return min((int(save.roll[0]) for save in shared), default=NO_ROLL)

    def _sure_save(self, model: UnitModel, heading: str) -> int:
        own = models_of(model.part.node)
        sure = (s for s in self._saves if s.heading == heading and not s.is_conditional)
        return min((int(save.roll[0]) for save in sure if own <= save.models), default=NO_ROLL)

    @once
    def _texts(self) -> list[tuple[Node, Info]]:
        infos = ((p, i) for p in self.parts for i in (*self.profiles[p], *borrowed_profiles(p)))
        return [
            (p, i) for p, i in infos if i.type_name not in self._rules.phases and not has_track(i)
        ]

    @once
    def has_stealth(self) -> bool:
        """An ability that grants it on some condition often links the rule too."""
        if not (pattern := self._rules.spec.get("stealth")):
            return False
        hidden = {m for p, i in self._texts if re.fullmatch(pattern, i.name) for m in models_of(p)}
        is_granted = any(i.cells and re.search(pattern, plain_text(i)) for _, i in self._texts)
        return hidden >= models_of(self.unit) and not is_granted

    def abilities(self, side: Literal["bears_on_attack", "bears_on_defence"]) -> Iterator[str]:
        """The names of those that may bear on the odds, and that are not applied."""
        spec, is_defence = self._rules.spec, side == "bears_on_defence"
        bears = re.compile("|".join(spec[side]), re.IGNORECASE)
        never = re.compile("|".join(spec["no_bearing"]), re.IGNORECASE)
        unread = [i for _, i in self._texts if not self._rules.saves_by_phase(plain_text(i))]
        applied = {info.name for _, info in self._texts} - {info.name for info in unread}
        unsure = [s.source for s in self._saves if s.is_conditional and s.source not in applied]
        yield from unsure if is_defence else ()
        for info in unread:
            is_stealth = "stealth" in spec and re.fullmatch(spec["stealth"], info.name)
            if never.fullmatch(info.name) or (is_stealth and (self.has_stealth or not is_defence)):
                continue
            if not self._only_gives_a_save(info) and bears.search(plain_text(info)):
                yield info.name

    def _only_gives_a_save(self, info: Info) -> bool:
        """Such as the rule "Shell Save 5+", or one clause that `saves_of` has read."""
        if info.cells:
            is_read = any(save.source == info.name for save in self._saves)
            return is_read and not re.search(r"\band\b|[.,] \w", plain_text(info))
        supplement = self.unit.catalog.supplement
        kinds = supplement.datasheets.saves if supplement else ()
        is_named = any(re.match(kind.called, info.name, re.IGNORECASE) for kind in kinds)
        return is_named and any(save.roll in info.name for save in self._saves)


class Combatant:
    """The first of `units` is the one that the others are attached to."""

    def __init__(self, units: Sequence[PickNode], rules: OddsRules) -> None:
        self.rules, self.units = rules, units
        self.members = [Member(unit, rules) for unit in units]
        host, *joiners = map(node_title, units)
        self.name = f"{host} with {join_words(joiners)}" if joiners else host
        self.bearers: list[Bearers] = [b for member in self.members for b in member.bearers]
        self._mixed_toughness = ""

    @property
    def points(self) -> float | None:
        costs = [(unit.cost(unit.catalog.points), unit.number) for unit in self.units]
        known = [float(cost) / number for cost, number in costs if not isinstance(cost, Unknown)]
        return sum(known) if len(known) == len(costs) else None

    @once
    def target(self) -> TargetUnit:
        """Its rank and file are hit first, the commonest of them first, and its characters last."""
        try:
            found = [
                defender
                for place, member in enumerate(self.members)
                for defender in member.defenders(is_attached=place > 0)
            ]
        except UnreadFigureError as error:
            return TargetUnit(self.name, (), fault=str(error))
        numbers = Counter[tuple[Defender, int | None]]()
        names: dict[object, str] = {}
        shared = [
            min(member.shared_save(heading) for member in self.members)
            for heading in (self.rules.invulnerable, self.rules.spec["ward"])
        ]
        for defender, toughness in found:
            key = defender.with_saves(*shared)._replace(name="", models=0), toughness
            numbers[key] += defender.models
            names.setdefault(key, defender.name)
        order = sorted(+numbers, key=lambda key: (key[0].is_character, -numbers[key]))
        groups = [key[0]._replace(name=names[key], models=numbers[key]) for key in order]
        if not 0 < sum(group.models * group.wounds for group in groups) <= MOST_WOUNDS:
            fault = f"it has over {MOST_WOUNDS} wounds" if groups else "it has no models"
            return TargetUnit(self.name, (), fault=fault)
        _, toughness = order[0]
        if any(other != toughness for _, other in order):
            self._mixed_toughness = (
                f"Its models differ in toughness; that of {groups[0].name} is used."
            )
        keywords = [keyword for member in self.members for keyword in member.keywords]
        # The data writes a faction's keyword as "Faction: Moths".
        keywords = [keyword.rpartition(":")[2] for keyword in keywords]
        has_stealth = all(member.has_stealth for member in self.members)
        return TargetUnit(self.name, groups, toughness, keywords, has_stealth=has_stealth)

    def not_counted(self, *, as_target: bool) -> list[str]:
        lines = []
        if as_target and not self.target.fault and self._mixed_toughness:
            lines.append(f"{self.name}: {self._mixed_toughness}")
        for member in self.members:
            names = member.abilities("bears_on_defence" if as_target else "bears_on_attack")
            doubts = member.defence_doubts if as_target else member.attack_doubts
            lacking = (p for p in member.parts if p.unresolved and not p.parent.unresolved)
            unknown = (f'"{part.name}", which the data lacks' for part in lacking)
            lines += [f"{member.unit.name}: {words}" for words in (*names, *doubts, *unknown)]
        return list(dict.fromkeys(lines))


def combatant_of(unit: PickNode, rules: OddsRules) -> Combatant:
    hosts = hosts_in(unit.roster)
    host = hosts.get(unit.top, unit).top
    joined = [host, *(joiner for joiner in hosts if hosts[joiner] is host)]
    return Combatant([node for node in joined if isinstance(node, PickNode)], rules)


def is_unit(node: PickNode) -> bool:
    role = role_of(node.option, node.force.spec.type.slot(node.slot), node.catalog)
    return role == "unit" and (node.option.entry.kind != "upgrade" or node.unresolved)


def combatants_in(roster: Roster, rules: OddsRules) -> list[Combatant]:
    """Copies of a unit that are alike stand once."""
    tops = (pick for force in roster.all_forces() for pick in force.children)
    hosts = [pick for pick in tops if is_unit(pick) and pick not in hosts_in(roster)]
    distinct: dict[object, Combatant] = {}
    for combatant in (combatant_of(host, rules) for host in hosts):
        parts = [(p.option, p.number // m.unit.number) for m in combatant.members for p in m.parts]
        distinct.setdefault((combatant.name, *parts), combatant)
    seen = Counter[str]()
    for combatant in distinct.values():
        seen[combatant.name] += 1
        if seen[combatant.name] > 1:
            combatant.name = f"{combatant.name} ({seen[combatant.name]})"
    return list(distinct.values())
