"""Compiles the standard targets of a supplement or a house file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from armybuilder.model.targets import NO_ROLL, TargetProfile

if TYPE_CHECKING:
    from armybuilder.catalog.targets_model import TargetSpec


def target_profile(spec: TargetSpec) -> TargetProfile:
    return TargetProfile(
        spec["name"],
        spec["wounds"],
        spec["save"],
        spec.get("models", 1),
        spec.get("toughness"),
        spec.get("invulnerable", NO_ROLL),
        spec.get("ward", NO_ROLL),
        tuple(spec.get("keywords", ())),
        spec.get("source", ""),
    )
