"""One unit's attacks on one target: which weapons it uses, in what order, and what they do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from armybuilder.model.names import fold, join_words
from armybuilder.model.report import InputError
from armybuilder.odds import casualties
from armybuilder.odds.armoury import Bearers, Modes
from armybuilder.odds.casualties import Losses, Volley
from armybuilder.odds.dice import mean
from armybuilder.odds.game_rules import OddsRules
from armybuilder.odds.profiles import PHASES, Phase, TargetUnit, Weapon
from armybuilder.odds.situation import Situation
from armybuilder.odds.volleys import MOST_ATTACKS, Attack, TooManyAttacksError

Armed: TypeAlias = tuple[Weapon, int]  # a weapon, and how many of it attack


class AttackOutcome(NamedTuple):
    losses: Losses
    target: TargetUnit

    @property
    def mean_damage(self) -> float:
        """The wounds that are really lost."""
        return casualties.mean_lost(self.losses)

    @property
    def slain(self) -> list[float]:
        return casualties.slain(self.losses, self.target)

    @property
    def mean_slain(self) -> float:
        return casualties.mean_lost(self.slain)

    @property
    def p_destroyed(self) -> float:
        return self.losses[-1]


class Salvo(NamedTuple):
    """The attacks of one phase. It has no outcome where a figure cannot be read."""

    phase: Phase
    weapons: list[Armed]
    volleys: list[Volley]
    outcome: AttackOutcome | None
    choices: list[str]
    not_counted: list[str]


class Duel:
    """Some models against one target, in one situation."""

    def __init__(
        self, bearers: Sequence[Bearers], target: TargetUnit, situation: Situation, rules: OddsRules
    ) -> None:
        self._rules = rules
        self.target = target.with_saves(situation.invulnerable, situation.ward)
        if not target.keywords.isdisjoint(map(fold, rules.spec.get("no_cover", ()))):
            situation = situation._replace(cover=False)
        self._situation, self._bearers = situation, _with_champions(bearers, situation.champions)
        self._gained, unknown = rules.keywords(situation.gains)
        if unknown:
            raise InputError.of(f'"{unknown[0]}" is no weapon keyword that is known', "bad-value")
        self._volleys: dict[tuple[Armed, bool], Volley] = {}
        self._outcomes: dict[tuple[Armed, ...], AttackOutcome] = {}

    def salvos(self) -> list[Salvo]:
        """Those of the phases that the situation asks for, and in which it has a weapon."""
        is_asked = {"shooting": self._situation.shooting, "melee": self._situation.melee}
        phases = [phase for phase in PHASES if is_asked[phase]] or PHASES
        return [salvo for phase in phases if (salvo := self._salvo(phase))]

    def together(self, salvos: Sequence[Salvo]) -> AttackOutcome | None:
        """Each salvo falls on what the one before has left."""
        if self.target.fault or not all(salvo.outcome for salvo in salvos):
            return None
        losses = casualties.unhurt(self.target)
        for salvo in salvos:
            losses = casualties.after_volleys(losses, salvo.volleys)
        return AttackOutcome(losses, self.target)

    def volley(self, armed: Armed, *, is_last: bool = True) -> Volley:
        is_last = is_last or not armed[0].keyword("devastating-wounds")
        if (armed, is_last) not in self._volleys:
            if armed[1] > MOST_ATTACKS:
                raise TooManyAttacksError
            attack = Attack(*armed, self.target, self._situation, is_last=is_last)
            self._volleys[armed, is_last] = self._rules.sequence.volley(attack)
        return self._volleys[armed, is_last]

    def _salvo(self, phase: Phase) -> Salvo | None:
        owned = (modes for bearers in self._bearers for modes in bearers.weapons)
        if not any(modes[0].phase == phase for modes in owned):
            return None
        if self.target.fault:
            return Salvo(phase, [], [], None, [], [])
        choices, left_out = list[str](), list[str]()
        if self._situation.unseen and phase == "shooting":
            choices.append("only the weapons that can shoot at a target out of sight")
        try:
            chosen = [a for b in self._bearers for a in self._chosen(b, phase, choices, left_out)]
            weapons = _in_order(chosen)
            left_out += (f"{w.name} cannot be read: {w.fault}" for w, _ in weapons if w.fault)
            left_out += (line for weapon, _ in weapons for line in self._unapplied(weapon))
            if any(weapon.fault for weapon, _ in weapons):
                return Salvo(phase, [], [], None, [], left_out)
            volleys, outcome = self._volleys_of(weapons), self._outcome(weapons)
        except TooManyAttacksError:
            return Salvo(phase, [], [], None, [], [f"A weapon has over {MOST_ATTACKS:,} attacks"])
        return Salvo(phase, weapons, volleys, outcome, list(dict.fromkeys(choices)), left_out)

    def _unapplied(self, weapon: Weapon) -> list[str]:
        keywords = list(weapon.unknown_keywords)
        if self.target.has_attached_character and (precision := weapon.keyword("precision")):
            keywords.append(precision.shown)
        return [f"{weapon.name}: {keyword}" for keyword in keywords]

    def _volleys_of(self, weapons: Sequence[Armed]) -> list[Volley]:
        return [self.volley(armed, is_last=armed is weapons[-1]) for armed in weapons]

    def _outcome(self, weapons: Sequence[Armed]) -> AttackOutcome:
        if (key := tuple(weapons)) not in self._outcomes:
            unhurt, volleys = casualties.unhurt(self.target), self._volleys_of(weapons)
            losses = casualties.after_volleys(unhurt, volleys)
            self._outcomes[key] = AttackOutcome(losses, self.target)
        return self._outcomes[key]

    # What a model chooses

    def _chosen(
        self, bearers: Bearers, phase: Phase, choices: list[str], left_out: list[str]
    ) -> list[Armed]:
        def best(options: Iterable[list[Armed]]) -> list[Armed]:
            """By what each does alone. One that cannot be read is taken only if all are so."""
            options = [option for option in options if option]
            sound = [option for option in options if not any(w.fault for w, _ in option)]
            if len(options) < 2 or not sound:
                return options[0] if options else []
            left_out.extend(
                f"{w.name} cannot be read: {w.fault}" for o in options for w, _ in o if w.fault
            )
            taken = max(sound, key=lambda o: round(self._outcome(_in_order(o)).mean_damage, 12))
            if others := [_names(option) for option in sound if _names(option) != _names(taken)]:
                choices.append(f"{_names(taken)}, rather than {join_words(others, 'or')}")
            return taken

        def in_best_mode(modes: Modes, each: int) -> list[Armed]:
            ways = (way for mode in modes for way in self._ways(mode, bearers.champions * each))
            return best([(way, each * bearers.models)] for way in ways)

        held = {m: each for m, each in bearers.weapons.items() if self._can_use(m[0], phase)}
        if self._rules.sequence.uses_every_weapon or (
            phase == "shooting" and bearers.fires_all_guns
        ):
            return [armed for modes, each in held.items() for armed in in_best_mode(modes, each)]
        effect = "pistol" if phase == "shooting" else "extra-attacks"
        marked = [a for m, n in held.items() if m[0].keyword(effect) for a in in_best_mode(m, n)]
        plain = {modes: each for modes, each in held.items() if not modes[0].keyword(effect)}
        if phase == "shooting":
            return best([[a for m, each in plain.items() for a in in_best_mode(m, each)], marked])
        return [*best(in_best_mode(modes, 1) for modes in plain), *marked]

    def _can_use(self, weapon: Weapon, phase: Phase) -> bool:
        is_blind = self._situation.unseen and phase == "shooting"
        return weapon.phase == phase and not (is_blind and not weapon.keyword("indirect-fire"))

    def _ways(self, weapon: Weapon, champions: int) -> Sequence[Weapon]:
        gained = () if weapon.keyword("companion") else self._gained
        if gained or champions:
            # Of two keywords with one effect the first counts, so the greater goes first.
            both = dict.fromkeys((*weapon.keywords, *gained))
            keywords = sorted(both, key=lambda keyword: -mean(keyword.x.distribution))
            weapon = weapon._replace(keywords=tuple(keywords), extra_attacks=champions)
        return self._rules.sequence.ways(weapon)


def _with_champions(bearers: Sequence[Bearers], champions: int | None) -> Sequence[Bearers]:
    if champions is None or not bearers:
        return bearers
    commonest = max(bearers, key=lambda group: group.models)
    return [
        b._replace(champions=min(champions, b.models) if b is commonest else 0) for b in bearers
    ]


def _names(weapons: Sequence[Armed]) -> str:
    return " and ".join(dict.fromkeys(weapon.name for weapon, _ in weapons))


def _in_order(weapons: Iterable[Armed]) -> list[Armed]:
    """Like weapons attack together. Heavy blows go first, so that light ones finish hurt models."""
    copies, extra = Counter[Weapon](), Counter[Weapon]()
    for weapon, number in weapons:
        plain = weapon._replace(extra_attacks=0) if weapon.extra_attacks else weapon
        copies[plain] += number
        extra[plain] += weapon.extra_attacks
    merged = [
        (w._replace(extra_attacks=extra[w]) if extra[w] else w, n) for w, n in copies.items() if n
    ]
    return sorted(merged, key=lambda armed: -mean(armed[0].damage.distribution))
