"""Weapons and targets, as the figures that an attack sequence needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from armybuilder.model.lazy import once
from armybuilder.model.names import fold
from armybuilder.model.targets import NO_ROLL, TargetProfile
from armybuilder.odds.dice import Dice

Phase: TypeAlias = Literal["shooting", "melee"]
PHASES: tuple[Phase, ...] = ("shooting", "melee")


class WeaponKeyword(NamedTuple):
    effect: str  # as the supplement names it
    shown: str  # as the data spells it
    x: Dice = Dice(plus=1)
    roll: int = NO_ROLL
    against: str = ""  # a keyword of the target, folded


class Weapon(NamedTuple):
    name: str
    phase: Phase
    attacks: Dice = Dice()
    hit: int = NO_ROLL
    strength: int = 0  # A game has this or the next.
    wound: int = NO_ROLL
    penetration: int = 0  # how much it worsens a save
    damage: Dice = Dice()
    keywords: tuple[WeaponKeyword, ...] = ()
    unknown_keywords: tuple[str, ...] = ()
    fault: str = ""  # the figure that cannot be read, if any
    extra_attacks: int = 0  # that a champion has

    def keyword(self, effect: str) -> WeaponKeyword | None:
        return next((keyword for keyword in self.keywords if keyword.effect == effect), None)

    def without(self, dropped: Sequence[WeaponKeyword]) -> Weapon:
        return self._replace(keywords=tuple(k for k in self.keywords if k not in dropped))


class Defender(NamedTuple):
    """Models that are alike."""

    name: str
    models: int
    wounds: int
    save: int
    invulnerable: int = NO_ROLL
    ward: int = NO_ROLL
    is_character: bool = False
    # Invulnerable saves that hold in one phase.
    against_shooting: int = NO_ROLL
    against_melee: int = NO_ROLL

    def invulnerable_in(self, phase: Phase) -> int:
        own = self.against_shooting if phase == "shooting" else self.against_melee
        return min(self.invulnerable, own)

    def with_saves(self, invulnerable: int, ward: int) -> Defender:
        """It has at least these. A save for one phase is kept only where it is the better."""
        shooting, melee = (min(self.invulnerable_in(phase), invulnerable) for phase in PHASES)
        return self._replace(
            invulnerable=max(shooting, melee),
            ward=min(self.ward, ward),
            against_shooting=shooting if shooting < melee else NO_ROLL,
            against_melee=melee if melee < shooting else NO_ROLL,
        )


class TargetUnit:
    """`groups` are in the order in which they take damage."""

    def __init__(
        self,
        name: str,
        groups: Sequence[Defender],
        toughness: int | None = None,
        keywords: Sequence[str] = (),
        *,
        has_stealth: bool = False,
        fault: str = "",
    ) -> None:
        self.name, self.groups, self.toughness = name, tuple(groups), toughness
        self.keywords = frozenset(map(fold, keywords))
        self.has_stealth, self.fault = has_stealth, fault
        self.models = sum(group.models for group in groups)
        self.wounds = sum(group.models * group.wounds for group in groups)
        self.steps: dict[object, list[list[tuple[int, float]]]] = {}  # kept by `casualties`

    @once
    def ends(self) -> list[tuple[Defender, int]]:
        """For each number of wounds lost: who takes the next, and at what number that one falls."""
        ends: list[tuple[Defender, int]] = []
        for group in self.groups:
            for _ in range(group.models):
                ends += [(group, len(ends) + group.wounds)] * group.wounds
        return ends

    @property
    def has_attached_character(self) -> bool:
        return len({group.is_character for group in self.groups}) > 1

    def with_saves(self, invulnerable: int, ward: int) -> TargetUnit:
        """Every model has at least these."""
        if invulnerable == ward == NO_ROLL:
            return self
        return TargetUnit(
            self.name,
            [group.with_saves(invulnerable, ward) for group in self.groups],
            self.toughness,
            [*self.keywords],
            has_stealth=self.has_stealth,
            fault=self.fault,
        )


def target_of(profile: TargetProfile) -> TargetUnit:
    name, wounds, save, models, toughness, invulnerable, ward, keywords, _ = profile
    group = Defender(name, models, wounds, save, invulnerable, ward)
    return TargetUnit(name, [group], toughness, keywords)
