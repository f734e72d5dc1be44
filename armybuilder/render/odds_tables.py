"""Odds in words and tables, which the terminal, the charts and the printout all draw."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from armybuilder.model.names import join_words
from armybuilder.model.targets import NO_ROLL
from armybuilder.odds.attack import AttackOutcome
from armybuilder.odds.game_rules import RuleSource
from armybuilder.odds.profiles import PHASES, TargetUnit
from armybuilder.odds.reports import NEVER_COUNTED, ArmyOdds, OddsRow
from armybuilder.odds.situation import Situation

MOST_COLUMNS = 5  # that a phone or a terminal has room for
MOST_BARS = 12
UNKNOWN = "?"
THIRD_PARTY = "†"


class OddsCell(NamedTuple):
    figure: str
    aside: str = ""
    share: float = 0.0  # of the target's wounds


class OddsTable(NamedTuple):
    title: str
    legend: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[OddsCell]]]

    def headings(self, letters: int) -> list[list[str]]:
        """The lines of each column's name."""
        return [textwrap.wrap(name, letters, max_lines=5, placeholder="…") for name in self.columns]


class OddsSheet(NamedTuple):
    tables: list[OddsTable]
    targets: list[str]
    not_counted: list[str]
    sources: list[str]
    situation: str


def percent(chance: float) -> str:
    """What is not certain is never rounded to 0% or 100%."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"


def outcome_words(outcome: AttackOutcome | None) -> str:
    if outcome is None:
        return "no number, since a figure cannot be read"
    slain = f"{outcome.mean_slain:.2f} slain, " if outcome.target.models > 1 else ""
    return f"{outcome.mean_damage:.2f} damage, {slain}{percent(outcome.p_destroyed)} to destroy it"


def target_words(target: TargetUnit) -> str:
    """Its models, in the order in which they are hit."""
    if target.fault:
        return f"{target.name}: {UNKNOWN}"
    groups = []
    for group in target.groups:
        saves = (
            ("save", group.save),
            ("invulnerable", group.invulnerable),
            ("invulnerable to shooting", group.against_shooting),
            ("invulnerable in melee", group.against_melee),
            ("ignores damage on", group.ward),
        )
        rolls = [f"{name} {roll}+" for name, roll in saves if roll != NO_ROLL] or ["no save"]
        whose = f" {group.name}" if len(target.groups) > 1 else ""
        wounds = f"{group.wounds} wound{'s' if group.wounds > 1 else ''}"
        groups.append(f"{group.models} ×{whose} ({', '.join([wounds, *rolls])})")
    toughness = f"T{target.toughness}, " if target.toughness else ""
    return f"{target.name}: {toughness}{', then '.join(groups)}"


def situation_words(situation: Situation) -> str:
    switches = [
        f"{switch.title[0].lower()}{switch.title[1:]} {value}".strip()
        for switch, value in situation.in_force
    ]
    return f"Switches set: {'; '.join(switches) or 'none'}."


def bars(outcome: AttackOutcome) -> tuple[str, list[tuple[str, float]]]:
    """A title, and each bar with its chance. For one model it counts wounds, not models."""
    is_one = outcome.target.models == 1
    chances = outcome.losses if is_one else outcome.slain
    likely = [number for number, chance in enumerate(chances) if chance >= 0.002] or [0]
    if len(likely) == 1:  # One bar would take in every number.
        likely = [max(likely[0] - 1, 0), min(likely[0] + 1, len(chances) - 1)]
    width = -(-(likely[-1] - likely[0] + 1) // MOST_BARS)
    starts = list(range(likely[0], likely[-1] + 1, width))
    # The first and the last bar take in all that lies beyond them.
    spans = zip([0, *starts[1:]], [*starts[1:], len(chances)], strict=True)
    rows = [(_span(low, high - 1, len(chances) - 1), sum(chances[low:high])) for low, high in spans]
    return "Wounds lost" if is_one else "Models slain", rows


def _span(low: int, high: int, most: int) -> str:
    if low == high:
        return str(low)
    return f"{low}+" if high == most and low else f"{low}–{high}"


def source_lines(sources: Sequence[RuleSource]) -> list[str]:
    rules: dict[tuple[str, bool], list[str]] = {}
    for rule, source, is_third_party in sources:
        rules.setdefault((source, is_third_party), []).append(rule)
    lines = [
        f"{join_words(names)}: {source}{THIRD_PARTY if is_theirs else ''}."
        for (source, is_theirs), names in rules.items()
    ]
    is_marked = any(source.is_third_party for source in sources)
    return [*lines, *([f"{THIRD_PARTY} This rests only on a third party."] if is_marked else [])]


def by_owner(lines: Sequence[str]) -> list[str]:
    """Lines such as "Archers: Volley", gathered under what comes before their colons."""
    owned: dict[str, dict[str, None]] = {}
    for owner, _, words in (line.partition(": ") for line in lines):
        owned.setdefault(owner, {})[words.rstrip(".")] = None
    gathered = (f"{owner}: {'; '.join(words)}".removesuffix(": ") for owner, words in owned.items())
    return [*(f"{line}." for line in gathered), NEVER_COUNTED]


def per_100_points(row: OddsRow, outcome: AttackOutcome | None) -> float | None:
    points = row.combatant.points
    return 100 * outcome.mean_damage / points if outcome and points else None


def _cell(row: OddsRow, outcome: AttackOutcome | None) -> OddsCell:
    if outcome is None:
        return OddsCell(UNKNOWN)
    rate, damage = per_100_points(row, outcome), outcome.mean_damage
    aside = f"{rate:.1f}" if rate is not None else "free" if row.combatant.points == 0 else UNKNOWN
    return OddsCell(f"{damage:.1f}", f"({aside})", damage / outcome.target.wounds)


def _tables(odds: ArmyOdds) -> Iterator[OddsTable]:
    names, legend = [o.name for o in odds.opponents], "mean damage (and for each 100 points)"
    parts = -(-len(names) // MOST_COLUMNS)
    size = -(-len(names) // parts)
    for phase in PHASES:
        armed = [row for row in odds.rows if phase in row.outcomes]
        for start in range(0, len(names), size) if armed else ():
            part = slice(start, start + size)
            rows = [
                (r.combatant.name, [_cell(r, o) for o in r.outcomes[phase][part]]) for r in armed
            ]
            yield OddsTable(phase.capitalize(), legend, names[part], rows)
    lasting = [
        (
            row.combatant.name,
            [OddsCell(UNKNOWN if n is None else f"{n:.0f}") for n in row.endurance],
        )
        for row in odds.rows
    ]
    if lasting:
        legend = "mean attacks to destroy it"
        legend += ", with no switch" if odds.situation.in_force else ""
        yield OddsTable("What it can take", legend, odds.weapons, lasting)


def odds_sheet(odds: ArmyOdds) -> OddsSheet:
    lines = [line for row in odds.rows for line in row.not_counted]
    lines += (line for opponent in odds.opponents for line in opponent.not_counted)
    lines += odds.not_counted
    targets = [target_words(opponent.target) for opponent in odds.opponents]
    sources, situation = source_lines(odds.sources), situation_words(odds.situation)
    return OddsSheet(list(_tables(odds)), targets, by_owner(lines), sources, situation)
