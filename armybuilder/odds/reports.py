"""The odds of one unit against one target, and of a whole army against several."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from armybuilder.engine.checker import Checked
from armybuilder.model.catalog import Catalog
from armybuilder.model.names import NameIndex, join_words
from armybuilder.model.report import InputError
from armybuilder.odds import casualties
from armybuilder.odds.armoury import Bearers, Modes, weapon_name
from armybuilder.odds.attack import AttackOutcome, Duel, Salvo
from armybuilder.odds.combatants import Combatant
from armybuilder.odds.game_rules import OddsRules, RuleSource
from armybuilder.odds.profiles import Phase, TargetUnit, target_of
from armybuilder.odds.situation import Situation

NEVER_COUNTED = (
    "Range, sight, army and detachment rules, stratagems and other units' abilities are never "
    "counted."
)


class Opponent(NamedTuple):
    """A standard target, or a unit of a list."""

    name: str
    target: TargetUnit
    combatant: Combatant | None = None

    @property
    def not_counted(self) -> list[str]:
        fault = [f"{self.name} cannot be read: {self.target.fault}"] if self.target.fault else []
        return fault + (self.combatant.not_counted(as_target=True) if self.combatant else [])


class UnitOdds(NamedTuple):
    attacker: str
    target: TargetUnit
    salvos: list[Salvo]
    outcome: AttackOutcome | None  # of all the salvos, one after the other
    not_counted: list[str]
    sources: list[RuleSource]
    situation: Situation


class OddsRow(NamedTuple):
    combatant: Combatant
    outcomes: dict[Phase, list[AttackOutcome | None]]  # against each target
    endurance: list[float | None]  # the attacks of each standard weapon that destroy it
    not_counted: list[str]


class ArmyOdds(NamedTuple):
    opponents: Sequence[Opponent]
    weapons: list[str]
    rows: list[OddsRow]
    sources: list[RuleSource]
    situation: Situation
    not_counted: Sequence[str] = ()  # of the lists as a whole


def standard_opponents(catalog: Catalog, rules: OddsRules) -> list[Opponent]:
    profiles = rules.standard_targets(catalog)
    for profile in profiles:
        if rules.sequence.has_toughness and not profile.toughness:
            message = f'the target "{profile.name}" needs a toughness in this game'
            raise InputError.of(message, "bad-house", catalog.house.file if catalog.house else "")
    return [Opponent(profile.name, target_of(profile)) for profile in profiles]


def doubts_about(checked: Checked, whose: str = "The list") -> list[str]:
    """A list that is incomplete, or was not all read, may lack a weapon or a model."""
    verdict, unread = checked.report.verdict, checked.roster.army.unread
    lines = [f"{whose}: it is {verdict}, and is taken as it stands"] if verdict != "legal" else []
    return lines + [f'{whose}: "{line.text}", which was not read' for line in unread]


def opponent_of(combatant: Combatant) -> Opponent:
    return Opponent(combatant.name, combatant.target, combatant)


def _only(combatant: Combatant, names: Sequence[str]) -> list[Bearers]:
    """A weapon's own name means all its modes, and a mode needs no weapon before it."""
    weapons = list(
        dict.fromkeys(w for b in combatant.bearers for modes in b.weapons for w in modes)
    )
    index = NameIndex(weapons, lambda w: [w.name, *re.split(" - |: ", w.name)])
    names = [weapon_name(name) for name in names]
    for name in names:
        if not index.find(name):
            has = join_words(dict.fromkeys(weapon.name for weapon in weapons)) or "none"
            hint = index.did_you_mean(name) or f"; it has {has}"
            raise InputError.of(f'{combatant.name} has no weapon "{name}"{hint}', "unknown-name")
    wanted = {weapon for name in names for weapon in index.find(name)}

    def kept(bearers: Bearers) -> dict[Modes, int]:
        held = ((tuple(w for w in modes if w in wanted), n) for modes, n in bearers.weapons.items())
        return {modes: each for modes, each in held if modes}

    return [bearers._replace(weapons=kept(bearers)) for bearers in combatant.bearers]


def _sources(salvos: Sequence[Salvo], rules: OddsRules) -> list[RuleSource]:
    used = (pair for salvo in salvos for pair in zip(salvo.weapons, salvo.volleys, strict=True))
    return rules.sources(
        k for (w, _), volley in used for k in w.keywords if k.effect in volley.rules
    )


def unit_odds(
    combatant: Combatant, opponent: Opponent, situation: Situation, weapons: Sequence[str] = ()
) -> UnitOdds:
    bearers = _only(combatant, weapons) if weapons else combatant.bearers
    duel = Duel(bearers, opponent.target, situation, combatant.rules)
    salvos = duel.salvos()
    lines = [line for salvo in salvos for line in salvo.not_counted]
    if len(salvos) > 1 and any("cleave" in volley.rules for volley in salvos[1].volleys):
        lines.append("The models that the shooting slays, where a melee weapon counts models")
    lines += [*combatant.not_counted(as_target=False), *opponent.not_counted]
    outcome, sources = duel.together(salvos), _sources(salvos, combatant.rules)
    lines = list(dict.fromkeys(lines))
    return UnitOdds(combatant.name, duel.target, salvos, outcome, lines, sources, situation)


def endurance(combatant: Combatant) -> list[float | None]:
    target, weapons = combatant.target, combatant.rules.standard_weapons()
    if target.fault:
        return [None] * len(weapons)
    duel = Duel([], target, Situation(), combatant.rules)
    return [casualties.attacks_to_destroy(duel.volley((w, 1)), target) for w in weapons]


def army_odds(
    combatants: Sequence[Combatant],
    opponents: Sequence[Opponent],
    situation: Situation,
    rules: OddsRules,
) -> ArmyOdds:
    rows, every_salvo = [], []
    for combatant in combatants:
        duels = (Duel(combatant.bearers, each.target, situation, rules) for each in opponents)
        salvos = [salvo for duel in duels for salvo in duel.salvos()]
        outcomes: dict[Phase, list[AttackOutcome | None]] = {}
        for salvo in salvos:
            outcomes.setdefault(salvo.phase, []).append(salvo.outcome)
        lines = [f"{combatant.units[0].name}: {line}" for s in salvos for line in s.not_counted]
        lines += [*combatant.not_counted(as_target=False), *opponent_of(combatant).not_counted]
        rows.append(OddsRow(combatant, outcomes, endurance(combatant), list(dict.fromkeys(lines))))
        every_salvo += salvos
    weapons = [weapon.name for weapon in rules.standard_weapons()]
    return ArmyOdds(opponents, weapons, rows, _sources(every_salvo, rules), situation)
