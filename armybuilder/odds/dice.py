"""Dice, and distributions of whole numbers."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, TypeAlias

Distribution: TypeAlias = dict[int, float]  # the chance of each number
Reroll: TypeAlias = Literal["", "ones", "failed", "noncrit"]

REROLLED = {"ones": "1s", "failed": "failures", "noncrit": "all but criticals"}
NEGLIGIBLE = 1e-16  # Leaving out such chances changes no result in its first twelve places.
_DICE = re.compile(r"(?:(\d{1,2})?d([36]))?(?:(?:^|\+)(\d{1,3}))?", re.IGNORECASE)


class Dice(NamedTuple):
    """As in "2D6+1". A plain number has no dice."""

    number: int = 0
    sides: int = 6
    plus: int = 0

    def __str__(self) -> str:
        dice = f"{self.number if self.number > 1 else ''}D{self.sides}" if self.number else ""
        return "+".join(filter(None, [dice, str(self.plus or "")])) or "0"

    @property
    def distribution(self) -> Distribution:
        found, die = {self.plus: 1.0}, dict.fromkeys(range(1, self.sides + 1), 1 / self.sides)
        for _ in range(self.number):
            found = added(found, die)
        return found


def read_dice(text: str) -> Dice | None:
    found = _DICE.fullmatch(text.replace(" ", ""))
    if not found or not found[0]:
        return None
    number, sides, plus = found.groups()
    return Dice(int(number or 1) if sides else 0, int(sides or 6), int(plus or 0))


def mean(distribution: Distribution) -> float:
    return sum(number * chance for number, chance in distribution.items())


def added(one: Distribution, other: Distribution) -> Distribution:
    """The sum of two independent numbers."""
    sums: Distribution = {}
    for first, chance in other.items():
        for second, further in one.items():
            if (both := chance * further) > NEGLIGIBLE:
                sums[first + second] = sums.get(first + second, 0.0) + both
    return sums


def mixed(*parts: tuple[float, Distribution]) -> Distribution:
    """One of several distributions, each with its chance."""
    found: Distribution = {}
    for weight, part in parts:
        for number, chance in part.items() if weight > NEGLIGIBLE else ():
            found[number] = found.get(number, 0.0) + weight * chance
    return found


def repeated(each: Distribution, times: Distribution) -> Distribution:
    """The sum of a random number of independent numbers."""
    parts, total = [], {0: 1.0}
    for count in range(max(times) + 1):
        if count:
            total = added(total, each)
        if count in times:
            parts.append((times[count], total))
    return mixed(*parts)


def maybe(chance: float, number: int = 1) -> Distribution:
    return mixed((chance, {number: 1.0}), (1 - chance, {0: 1.0}))


def capped(modifier: int) -> int:
    return max(-1, min(1, modifier))


class RollOdds(NamedTuple):
    plain: float  # the chance of a success that is not critical
    critical: float
    lowest: int  # the lowest face that succeeds; 7 if none does

    @property
    def success(self) -> float:
        return self.plain + self.critical


def roll_odds(needed: int, critical: int = 6, reroll: Reroll = "", floor: int = 2) -> RollOdds:
    """`needed` has its modifiers. A face of `critical` succeeds, and one below `floor` never."""
    lowest = min(max(min(needed, critical), floor), 7)
    criticals = 7 - max(critical, lowest)
    plains = 7 - lowest - criticals
    again = {"": 0, "ones": 1, "failed": lowest - 1, "noncrit": 6 - criticals}[reroll]
    kept = 0 if reroll == "noncrit" else plains
    return RollOdds((kept + again * plains / 6) / 6, criticals * (1 + again / 6) / 6, lowest)
