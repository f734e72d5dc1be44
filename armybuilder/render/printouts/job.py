"""What to print and how: the parts of each list, and the geometry of paper and cards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from armybuilder.engine.checker import Checked
from armybuilder.model.catalog import Aid, Catalog
from armybuilder.odds.combatants import combatants_in
from armybuilder.odds.game_rules import require_odds_rules
from armybuilder.odds.reports import army_odds, doubts_about, standard_opponents
from armybuilder.odds.situation import Situation
from armybuilder.render.colours import NEUTRAL
from armybuilder.render.odds_tables import OddsSheet, odds_sheet
from armybuilder.render.printouts import cards
from armybuilder.render.printouts.cards import Card
from armybuilder.render.printouts.datasheets import (
    Datasheet,
    joined_sheets,
    list_datasheets,
    printed_units,
)
from armybuilder.render.printouts.pictures import pictures_left_out
from armybuilder.render.printouts.reference import reference_sections, shared_sections
from armybuilder.render.printouts.reference_cards import reference_cards
from armybuilder.render.printouts.sheet import RosterSheet, roster_sheet
from armybuilder.render.printouts.turn import TurnSection, abridged, turn_reference
from armybuilder.render.summary import ForceSummary, summarise

# Millimetres.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARDS = {"poker": (63.0, 88.0), "tarot": (70.0, 120.0)}
PARTS = ("sheet", "cards", "reference", "turn")
ODDS = "odds"  # a further part, which is printed only when asked for
LAYOUTS = ("auto", "datasheet", *CARDS)
LEAST_MARGIN = 6
MARGIN, FOOT, GAP = 10.0, 14.0, 4.0  # around and between datasheets


class Layout(NamedTuple):
    paper: str = "a4"
    card: str = "auto"
    parts: tuple[str, ...] = PARTS
    per_copy: bool = False
    ink_saver: bool = False
    css: str = ""

    @property
    def card_size(self) -> str:
        return self.card if self.card in CARDS else "poker"

    def area(self, is_wide: bool) -> tuple[float, float]:
        """The most that a datasheet can take of a page."""
        x, y = PAPERS[self.paper]
        return x - 2 * MARGIN if is_wide else (x - GAP) / 2 - MARGIN, y - MARGIN - FOOT

    @property
    def grid(self) -> tuple[int, int]:
        """Columns and rows of cards on a page."""
        (page_x, page_y), (x, y) = PAPERS[self.paper], CARDS[self.card_size]
        return int((page_x - 2 * LEAST_MARGIN) // x), int((page_y - 2 * LEAST_MARGIN) // y)

    def corner(self, column: int, row: int) -> tuple[float, float]:
        """Cards touch, so that one cut serves two, and the block is centred on the page."""
        (page_x, page_y), (x, y) = PAPERS[self.paper], CARDS[self.card_size]
        columns, rows = self.grid
        return (page_x - columns * x) / 2 + column * x, (page_y - rows * y) / 2 + row * y

    def position(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.grid[0])
        return self.corner(column, row)


class IndexLine(NamedTuple):
    cells: tuple[str, ...]
    booklet: int  # its number in the job, from 1; 0 if it has none


class Booklet(NamedTuple):
    """The printout of one list, or of one catalog."""

    title: str
    accent: str
    sheet: RosterSheet | None
    cards: list[Card]
    reference: list[tuple[str, list[Card]]]
    mark: str = ""
    aids: tuple[Aid, ...] = ()
    tokens: tuple[Aid, ...] = ()
    contents: tuple[IndexLine, ...] = ()  # of the other booklets, under a line of headings
    datasheets: Sequence[Datasheet] = ()
    remarks: Sequence[str] = ()  # below the contents
    turn: Sequence[TurnSection] = ()
    pictures_left_out: Sequence[str] = ()
    odds: OddsSheet | None = None


def _with_rows(aid: Aid, forces: list[str]) -> Aid:
    rows = (name for row in aid.rows for name in (forces if row == "{force}" else [row]))
    return aid._replace(rows=tuple(rows))


def player_of(force: ForceSummary) -> str:
    leaders = (pick for slot in force.slots if slot.slot.single for pick in slot.picks)
    return force.node.spec.label or next((p.label for p in leaders if p.label), force.title)


def list_booklet(checked: Checked, layout: Layout) -> Booklet:
    summary, roster = summarise(checked), checked.roster
    aids = [
        _with_rows(aid, [player_of(force) for force in summary.forces])
        for aid in roster.army.catalog.aids
    ]
    house = [f"house file: {summary.house}"] if summary.house else []
    sheet, deck, reference, turn = (part in layout.parts for part in PARTS)
    units, faces, datasheets = printed_units(checked), list[Card](), list[Datasheet]()
    is_large = roster.army.catalog.dialect.outgrows_cards
    if layout.card == "datasheet" or (layout.card == "auto" and is_large):
        if deck or reference:
            datasheets = list_datasheets(checked, units, per_copy=layout.per_copy)
        # Datasheets only name the rules that they share, so those are printed with them.
        rules = shared_sections(roster, datasheets) if deck or reference else []
    else:
        if deck:
            faces = cards.list_cards(checked, per_copy=layout.per_copy, has_reference=reference)
        rules = reference_sections(roster) if reference else []
    if deck:
        faces += reference_cards(roster, summary.accent)
    # Without phases it would only repeat the cards, so it is printed when they are not.
    has_turn = turn and (roster.army.catalog.turn.phases or not deck)
    phases = turn_reference(roster, units) if has_turn else []
    return Booklet(
        summary.name,
        summary.accent,
        roster_sheet(summary, units) if sheet else None,
        faces,
        rules,
        " · ".join([summary.verdict, *house]),
        tuple(aid for aid in aids if sheet and not aid.tokens),
        tuple(aid for aid in aids if deck and aid.tokens),
        datasheets=joined_sheets(datasheets) if deck else (),
        turn=abridged(phases) if deck and reference else phases,
        pictures_left_out=pictures_left_out(roster),
        odds=_odds(checked) if ODDS in layout.parts else None,
    )


def _odds(checked: Checked) -> OddsSheet:
    roster = checked.roster
    rules = require_odds_rules(roster.catalog)
    opponents = standard_opponents(roster.catalog, rules)
    odds = army_odds(combatants_in(roster, rules), opponents, Situation(), rules)
    return odds_sheet(odds._replace(not_counted=doubts_about(checked)))


def catalog_booklet(catalog: Catalog) -> Booklet:
    tokens = tuple(aid for aid in catalog.aids if aid.tokens)
    return Booklet(catalog.name, NEUTRAL, None, cards.catalog_cards(catalog), [], tokens=tokens)
