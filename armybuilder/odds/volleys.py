"""What every attack sequence is given, and the working that each keeps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from armybuilder.odds.casualties import Volley, WorkingLine, after_ward
from armybuilder.odds.dice import REROLLED, Distribution, Reroll, RollOdds, mean
from armybuilder.odds.profiles import TargetUnit, Weapon, WeaponKeyword
from armybuilder.odds.situation import Situation

MOST_ATTACKS = 1000  # of one weapon, from all the models that have it


class TooManyAttacksError(Exception):
    pass


class Attack:
    """Several copies of one weapon against one target. It notes each rule as it is applied."""

    def __init__(
        self,
        weapon: Weapon,
        copies: int,
        target: TargetUnit,
        situation: Situation,
        *,
        is_last: bool,
    ) -> None:
        """`is_last`: no other weapon of the unit follows it in this phase."""
        self.weapon, self.copies, self.target = weapon, copies, target
        self.situation, self.is_last = situation, is_last
        self.working: list[WorkingLine] = []
        self.rules: list[str] = []
        self._remarks: list[str] = []

    def uses(self, effect: str, when: object = True) -> WeaponKeyword | None:
        """The weapon's keyword of that effect, if it has one and that counts here."""
        keyword = self.weapon.keyword(effect) if when else None
        return keyword and self.apply(keyword)

    def apply(self, keyword: WeaponKeyword) -> WeaponKeyword:
        self.rules.append(keyword.effect)
        self.remark(keyword.shown)
        return keyword

    def remark(self, words: str, when: object = True) -> None:
        if when:
            self._remarks.append(words)

    def write(self, title: str, number: float, words: str) -> None:
        """One line of the working, with what has been applied since the last."""
        self.working.append(WorkingLine(title, number, "; ".join([words, *self._remarks])))
        self._remarks.clear()

    def write_attacks(self, attacks: Distribution) -> None:
        if max(attacks) > MOST_ATTACKS:
            raise TooManyAttacksError
        self.write("Attacks", mean(attacks), f"{self.copies} × {self.weapon.attacks}")

    def write_damage(self, unsaved: float, damage: Distribution) -> None:
        ward = self.target.groups[0].ward
        self.remark(f"each point is ignored on {ward}+", ward <= 6)
        each = mean(after_ward(damage, ward))
        self.write("Damage", unsaved * each, f"{self.weapon.damage} each, before any is wasted")


def roll_words(roll: RollOdds, reroll: Reroll) -> str:
    again = f", re-rolling {REROLLED[reroll]}" if reroll else ""
    return f"on {roll.lowest}+{again} ({roll.success:.0%})"


class AttackSequence(NamedTuple):
    volley: Callable[[Attack], Volley]
    switches: Sequence[str]
    # The ways in which a player may use a weapon, each under a name of its own.
    ways: Callable[[Weapon], Sequence[Weapon]] = lambda weapon: [weapon]
    has_toughness: bool = True
    uses_every_weapon: bool = (
        False  # If not, a model chooses one melee weapon, and pistols or guns.
    )
