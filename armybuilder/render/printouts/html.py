"""The HTML of a printout. Every value is escaped, and the result refers to no other file."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import font_source_sans_pro
import jinja2
from markupsafe import Markup

from armybuilder.render.printouts.blocks import heading
from armybuilder.render.printouts.cards import Card, common_density
from armybuilder.render.printouts.datasheets import Datasheet
from armybuilder.render.printouts.job import CARDS, GAP, MARGIN, PAPERS, Booklet, Layout
from armybuilder.render.printouts.marks import marked
from armybuilder.render.printouts.page_layout import PagePosition
from armybuilder.render.text import printable
from armybuilder.resources import folder

# File name: weight and style.
FACES = {
    "Regular": (400, "normal"),
    "It": (400, "italic"),
    "Bold": (700, "normal"),
    "Black": (900, "normal"),
}


class Face(NamedTuple):
    """One printed card: part `part` of the `parts` that its card's text needs."""

    card: Card
    part: int = 1
    parts: int = 1


class Frame(NamedTuple):
    """The room on a page for a datasheet, or for one part of it."""

    sheet: Datasheet
    part: int
    place: PagePosition


def font_bytes(face: str) -> bytes:
    return Path(font_source_sans_pro.font_directory, f"SourceSansPro-{face}.ttf").read_bytes()


def _finalize(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(marked=marked, heading=heading)
    return environment


def stylesheet(layout: Layout, font_url: Callable[[str], str], *further: str) -> str:
    """The sizes that the layout decides, the design, then the user's own rules."""
    fonts = [(font_url(face), *style) for face, style in FACES.items()]
    sizes = (
        templates()
        .get_template("sizes.css")
        .render(
            fonts=fonts,
            paper=PAPERS[layout.paper],
            card=CARDS[layout.card_size],
            layout=layout,
            margin=MARGIN,
        )
    )
    return "\n".join([sizes, styles("style", "datasheet", *further), layout.css])


def styles(*names: str) -> str:
    return "\n".join((folder("templates") / f"{name}.css").read_text("utf-8") for name in names)


def template_file(name: str) -> bytes:
    return (folder("templates") / name).read_bytes()


def digest(text: str) -> str:
    return base64.b64encode(sha256(text.encode(errors="replace")).digest()).decode()


def _script() -> str:
    return (folder("templates") / "printout.js").read_text("utf-8")


def printout_policy() -> str:
    script = f"script-src 'sha256-{digest(_script())}'"
    return f"default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; {script}"


def pages(faces: Sequence[Face], layout: Layout) -> list[Sequence[Face]]:
    columns, rows = layout.grid
    return [faces[i : i + columns * rows] for i in range(0, len(faces), columns * rows)]


def _title(booklets: Sequence[Booklet]) -> str:
    is_one = len(booklets) == 1 or booklets[0].contents
    return booklets[0].title if is_one else f"{len(booklets)} army lists"


def document(
    booklets: Sequence[Booklet],
    faces: Sequence[Sequence[Face]],
    layout: Layout,
    spacing: Mapping[str, str],
    frames: Mapping[int, Sequence[Sequence[Frame]]],
) -> str:
    """The pages of a PDF, with the frames that its cards and datasheets are painted into.

    `spacing` has a class for each section, by its id, that is to be set tighter or looser.
    `frames` has the pages of datasheets of each booklet, by its number from 1.
    """
    return (
        templates()
        .get_template("document.html")
        .render(
            title=_title(booklets),
            booklets=[(b, pages(deck, layout)) for b, deck in zip(booklets, faces, strict=True)],
            layout=layout,
            spacing=spacing,
            frames=frames,
        )
    )


def card_bodies(cards: Sequence[Card], layout: Layout, density: str) -> str:
    return (
        templates().get_template("bodies.html").render(cards=cards, layout=layout, density=density)
    )


def datasheet_bodies(sheets: Sequence[tuple[Datasheet, bool]], layout: Layout) -> str:
    """Each comes with whether it is as wide as the page."""
    return templates().get_template("datasheet-bodies.html").render(sheets=sheets, layout=layout)


def to_html(booklets: Sequence[Booklet], layout: Layout, builder: str = "") -> str:
    """A page for the browser's own print. `builder` is the address of the list's own page."""

    def embedded(face: str) -> str:
        return f"data:font/ttf;base64,{base64.b64encode(font_bytes(face)).decode()}"

    return (
        templates()
        .get_template("printout.html")
        .render(
            title=_title(booklets),
            booklets=[(booklet, list(map(Face, booklet.cards))) for booklet in booklets],
            layout=layout,
            spacing={},
            card_size=CARDS[layout.card_size],
            gap=GAP,
            density=common_density(card for booklet in booklets for card in booklet.cards),
            builder=builder,
            policy=printout_policy(),
            css=Markup(stylesheet(layout, embedded, "printout").replace("</", "<\\/")),
            script=Markup(_script()),
        )
    )
