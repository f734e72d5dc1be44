"""A plain profile to work odds out against, from a supplement or a house file."""

from __future__ import annotations

from typing import NamedTuple

NO_ROLL = 7  # what a save needs where there is none


class TargetProfile(NamedTuple):
    name: str
    wounds: int
    save: int = NO_ROLL
    models: int = 1
    toughness: int | None = None
    invulnerable: int = NO_ROLL
    ward: int = NO_ROLL  # the roll that ignores one point of damage, whatever its game calls it
    keywords: tuple[str, ...] = ()
    source: str = ""
