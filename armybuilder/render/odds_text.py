"""Odds for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from click import style

from armybuilder.odds.attack import AttackOutcome, Salvo
from armybuilder.odds.reports import ArmyOdds, UnitOdds
from armybuilder.render import odds_tables
from armybuilder.render.odds_tables import OddsTable, outcome_words, percent
from armybuilder.render.text import one_line, wrap

COLUMN, NAMES, LONGEST_BAR = 11, 20, 40


def _section(title: str, lines: Sequence[str], width: int) -> list[str]:
    return ["", style(title, bold=True), *(w for line in lines for w in wrap(line, width, "  "))]


def _working(salvo: Salvo, width: int) -> Iterator[str]:
    yield ""
    yield f"{style(salvo.phase.capitalize(), bold=True)}: {outcome_words(salvo.outcome)}"
    for choice in salvo.choices:
        yield from wrap(f"Uses {choice}.", width, "  ")
    for (weapon, copies), volley in zip(salvo.weapons, salvo.volleys, strict=True):
        yield f"  {copies} × {one_line(weapon.name)}"
        for title, mean, words in volley.working:
            yield from wrap(words, width, f"    {title:<8}{mean:6.2f}  ", " " * 20)


def _chart(outcome: AttackOutcome) -> Iterator[str]:
    title, bars = odds_tables.bars(outcome)
    yield from ("", style(title, bold=True))
    for label, chance in bars:
        yield f"  {label:>5} {percent(chance):>4} {'#' * round(LONGEST_BAR * chance)}".rstrip()


def unit_lines(odds: UnitOdds, width: int) -> list[str]:
    lines = wrap(f"{odds.attacker} against {odds_tables.target_words(odds.target)}", width)
    lines += wrap(odds_tables.situation_words(odds.situation), width)
    if not odds.salvos:
        lines.append("It has no weapon for that.")
    elif len(odds.salvos) > 1:
        lines.append(f"Shooting and then melee: {outcome_words(odds.outcome)}")
    lines += (line for salvo in odds.salvos for line in _working(salvo, width))
    lines += _chart(odds.outcome) if odds.outcome and odds.salvos else ()
    lines += _section("Not counted", odds_tables.by_owner(odds.not_counted), width)
    return lines + _section("Rules", odds_tables.source_lines(odds.sources), width)


def _row(name: str, cells: Sequence[str]) -> Iterator[str]:
    """Each cell may take several lines."""
    parts = [textwrap.wrap(one_line(name), NAMES, subsequent_indent=" ")]
    parts += (textwrap.wrap(one_line(cell), COLUMN) for cell in cells)
    for first, *rest in zip_longest(*parts, fillvalue=""):
        yield f"{first:<{NAMES}}{''.join(f' {cell:>{COLUMN}}' for cell in rest)}".rstrip()


def _table(table: OddsTable) -> Iterator[str]:
    yield f"{style(table.title, bold=True)}: {table.legend}"
    yield from _row("", table.columns)
    for name, cells in table.rows:
        yield from _row(name, [f"{cell.figure} {cell.aside}" for cell in cells])
    yield ""


def army_lines(odds: ArmyOdds, width: int) -> list[str]:
    sheet = odds_tables.odds_sheet(odds)
    lines = [line for table in sheet.tables for line in _table(table)][:-1]
    return [
        *wrap(sheet.situation, width),
        "",
        *(lines or ["The list has no units."]),
        *_section("Targets", sheet.targets, width),
        *_section("Not counted", sheet.not_counted, width),
        *_section("Rules", sheet.sources, width),
    ]
