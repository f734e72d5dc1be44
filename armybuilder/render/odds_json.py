"""Odds as the JSON that `odds --json` prints, and that the API gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from armybuilder.odds.attack import AttackOutcome, Salvo
from armybuilder.odds.game_rules import RuleSource
from armybuilder.odds.reports import ArmyOdds, OddsRow, UnitOdds
from armybuilder.render.odds_tables import per_100_points

Json = dict[str, Any]


def _means(outcome: AttackOutcome | None) -> Json:
    return {
        "mean_damage": outcome.mean_damage if outcome else None,
        "mean_slain": outcome.mean_slain if outcome else None,
        "p_destroyed": outcome.p_destroyed if outcome else None,
    }


def _outcome(outcome: AttackOutcome | None, salvos: Sequence[Salvo]) -> Json:
    raw = sum(volley.working[-1].mean for salvo in salvos for volley in salvo.volleys)
    return {
        **_means(outcome),
        "mean_raw_damage": raw if outcome else None,
        "slain": outcome.slain if outcome else None,
        "damage": outcome.losses if outcome else None,
    }


def _salvo(salvo: Salvo) -> Json:
    weapons = [
        {"name": weapon.name, "count": copies, "working": [w._asdict() for w in volley.working]}
        for (weapon, copies), volley in zip(salvo.weapons, salvo.volleys, strict=True)
    ]
    return {**_outcome(salvo.outcome, [salvo]), "weapons": weapons, "choices": salvo.choices}


def _sources(sources: Sequence[RuleSource]) -> list[Json]:
    return [{"rule": r, "source": source, "third_party": theirs} for r, source, theirs in sources]


def unit_json(odds: UnitOdds) -> Json:
    return {
        "unit": odds.attacker,
        "target": odds.target.name,
        **_outcome(odds.outcome, odds.salvos),
        "phases": {salvo.phase: _salvo(salvo) for salvo in odds.salvos},
        "not_counted": odds.not_counted,
        "sources": _sources(odds.sources),
    }


def _row(row: OddsRow, odds: ArmyOdds) -> Json:
    phases = {
        phase: [{**_means(o), "damage_per_100_points": per_100_points(row, o)} for o in outcomes]
        for phase, outcomes in row.outcomes.items()
    }
    return {
        "unit": row.combatant.name,
        "points": row.combatant.points,
        "phases": phases,
        "attacks_to_destroy": dict(zip(odds.weapons, row.endurance, strict=True)),
        "not_counted": row.not_counted,
    }


def army_json(odds: ArmyOdds) -> Json:
    return {
        "targets": [{"target": o.name, "not_counted": o.not_counted} for o in odds.opponents],
        "units": [_row(row, odds) for row in odds.rows],
        "not_counted": list(odds.not_counted),
        "sources": _sources(odds.sources),
    }
