"""What to print and how: the parts of each list, and the geometry of paper and cards."""

from __future__ import annotations

from typing import NamedTuple

from armybuilder.engine.check import Checked
from armybuilder.model.catalog import Catalog
from armybuilder.render.printing import cards
from armybuilder.render.printing.cards import Card
from armybuilder.render.summary import NEUTRAL, Summary, summarise

# Millimetres.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARDS = {"poker": (63.0, 88.0), "tarot": (70.0, 120.0)}
PARTS = ("sheet", "cards", "reference")
LEAST_MARGIN = 6


class Layout(NamedTuple):
    paper: str = "a4"
    card: str = "poker"
    parts: tuple[str, ...] = PARTS
    per_copy: bool = False
    ink_saver: bool = False
    css: str = ""

    @property
    def grid(self) -> tuple[int, int]:
        """Columns and rows of cards on a page."""
        (page_x, page_y), (x, y) = PAPERS[self.paper], CARDS[self.card]
        return int((page_x - 2 * LEAST_MARGIN) // x), int((page_y - 2 * LEAST_MARGIN) // y)

    def corner(self, column: int, row: int) -> tuple[float, float]:
        """Cards touch, so that one cut serves two, and the block is centred on the page."""
        (page_x, page_y), (x, y) = PAPERS[self.paper], CARDS[self.card]
        columns, rows = self.grid
        return (page_x - columns * x) / 2 + column * x, (page_y - rows * y) / 2 + row * y

    def position(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.grid[0])
        return self.corner(column, row)


class Booklet(NamedTuple):
    """The printout of one list, or of one catalog."""

    title: str
    accent: str
    sheet: Summary | None
    cards: list[Card]
    reference: list[tuple[str, list[Card]]]
    mark: str = ""


def list_booklet(checked: Checked, layout: Layout) -> Booklet:
    summary, roster = summarise(checked), checked.roster
    return Booklet(
        summary.name,
        summary.forces[0].accent if summary.forces else NEUTRAL,
        summary if "sheet" in layout.parts else None,
        cards.list_cards(checked, per_copy=layout.per_copy) if "cards" in layout.parts else [],
        cards.reference_sections(roster) if "reference" in layout.parts else [],
        " · ".join([summary.verdict, *([f"house file: {summary.house}"] if summary.house else [])]),
    )


def catalog_booklet(catalog: Catalog) -> Booklet:
    mark = f"house file: {catalog.house.name}" if catalog.house else ""
    return Booklet(catalog.name, NEUTRAL, None, cards.catalog_cards(catalog), [], mark)
