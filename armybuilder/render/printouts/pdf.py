"""The PDF of a printout.

A card's text is laid out on pages of the card's own size, so whatever does not fit flows onto a
further page, under any stylesheet. Those small pages are then painted into frames on the paper.
So are datasheets, whose heights are read off pages as tall as the paper.
"""

from __future__ import annotations

import contextlib
import gc
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import ModuleType
from typing import Any

from armybuilder.model.help import Action, Help
from armybuilder.model.report import InputError
from armybuilder.render.printouts import html
from armybuilder.render.printouts.cards import Card, common_density
from armybuilder.render.printouts.datasheets import Datasheet
from armybuilder.render.printouts.html import Face, Frame
from armybuilder.render.printouts.job import Booklet, Layout
from armybuilder.render.printouts.page_layout import DatasheetSize, pack

PIXELS_PER_MM = 96 / 25.4
BATCH = 30
MOST_RESPACED = 4
LEAST_FILLED = 0.22  # of a page's height, its top margin included
SPACINGS = ("tight", "loose")  # the first may save the page, and the second fills it
Progress = Callable[[int, int], None]

PANGO_INSTALL = {
    "darwin": "brew install weasyprint",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in MSYS2)",
}
PANGO_ON_DEBIAN = "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
PANGO_ELSEWHERE = {
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "apk": "sudo apk add pango",
}


def _weasyprint() -> ModuleType:
    try:
        # Without Pango it prints a banner of its own before it fails.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        from shutil import which

        linux = next(
            (line for tool, line in PANGO_ELSEWHERE.items() if which(tool)), PANGO_ON_DEBIAN
        )
        line = PANGO_INSTALL.get(sys.platform, linux)
        raise InputError.of(
            "a PDF needs the Pango library", "no-pango", help=Help(Action.INSTALL_PANGO, (line,))
        ) from None
    module: ModuleType = weasyprint
    return module


class _Press:
    """Lays out HTML with one stylesheet and one set of fonts, fetching nothing else."""

    def __init__(self, layout: Layout) -> None:
        self._weasyprint = weasyprint = _weasyprint()
        self._fetcher = fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        fetch_data = fetcher.fetch

        def fetch(url: str, headers: Any = None) -> Any:
            if (face := url.removeprefix("font:")) in html.FACES:
                return weasyprint.urls.URLFetcherResponse(url, html.font_bytes(face))
            return fetch_data(url, headers)

        fetcher.fetch = fetch
        self._fonts = weasyprint.text.fonts.FontConfiguration()
        css = html.stylesheet(layout, lambda face: f"font:{face}")
        self._css = weasyprint.CSS(string=css, url_fetcher=fetcher, font_config=self._fonts)
        self._images: dict[str, Any] = {}

    def render(self, page: str) -> Any:
        source = self._weasyprint.HTML(string=page, url_fetcher=self._fetcher)
        return source.render(font_config=self._fonts, stylesheets=[self._css], cache=self._images)


def _lay_out(press: _Press, bodies: str) -> list[list[Any]]:
    """The small pages of each card or datasheet."""
    parts: list[list[Any]] = []
    for page in press.render(bodies).pages:
        if f"card-{len(parts)}" in page.anchors:
            parts.append([])
        parts[-1].append(page)
    return parts


def _set_cards(
    press: _Press, cards: Sequence[Card], layout: Layout, density: str
) -> list[list[Any]]:
    """A card that runs over is set again more closely, and kept so if that saves it a face."""
    faces = _lay_out(press, html.card_bodies(cards, layout, density))
    if long := [place for place, own in enumerate(faces) if len(own) > 1]:
        bodies = html.card_bodies([cards[place] for place in long], layout, "dense snug")
        for place, snug in zip(long, _lay_out(press, bodies), strict=True):
            faces[place] = min(faces[place], snug, key=len)
    return faces


def _set_datasheets(
    press: _Press, sheets: Sequence[Datasheet], layout: Layout
) -> Iterator[tuple[Datasheet, int, DatasheetSize, Any]]:
    """Lays each out half a page wide, unless that makes one too cramped or too long."""
    for start in range(0, len(sheets), BATCH):
        batch = [(sheet, sheet.is_broad) for sheet in sheets[start : start + BATCH]]
        laid_out = _lay_out(press, html.datasheet_bodies(batch, layout))
        for (sheet, is_wide), pages in zip(batch, laid_out, strict=True):
            if len(pages) > 1 and not is_wide:
                is_wide = True
                (pages,) = _lay_out(press, html.datasheet_bodies([(sheet, True)], layout))
            for part, page in enumerate(pages, 1):
                ends = (box[3] for name, box in page.anchors.items() if name.startswith("card-"))
                height = max(ends, default=page.height) if len(pages) == 1 else page.height
                yield sheet, part, DatasheetSize(height / PIXELS_PER_MM, is_wide, part > 1), page


def _stray_endings(document: Any) -> list[str]:
    """The sections whose last page holds only a few lines."""
    return [
        section
        for page in document.pages
        for anchor, (_, y, *_) in page.anchors.items()
        if (section := anchor.removeprefix("end-")) != anchor
        and f"start-{section}" not in page.anchors
        and y < page.height * LEAST_FILLED
    ]


def _paint(
    paint_frames: Any, bodies: Iterable[tuple[Any, float, float]], stream: Any, scale: float = 1
) -> None:
    paint_frames(stream, scale)
    for body, x, y in bodies:
        with stream.stacked():
            stream.transform(e=x * PIXELS_PER_MM * scale, f=y * PIXELS_PER_MM * scale)
            body.paint(stream, scale)


def to_pdf(booklets: Sequence[Booklet], layout: Layout, progress: Progress | None = None) -> bytes:
    press = _Press(layout)
    distinct = list({id(card): card for booklet in booklets for card in booklet.cards}.values())
    density = common_density(distinct)
    laid_out: dict[int, list[Any]] = {}
    for start in range(0, len(distinct), BATCH):
        batch = distinct[start : start + BATCH]
        small_pages = _set_cards(press, batch, layout, density)
        laid_out.update(zip(map(id, batch), small_pages, strict=True))
        if progress:
            progress(start + len(batch), len(distinct))
    faces = [
        [
            Face(card, part, len(laid_out[id(card)]))
            for card in booklet.cards
            for part in range(1, len(laid_out[id(card)]) + 1)
        ]
        for booklet in booklets
    ]
    painted: dict[str, list[tuple[Any, float, float]]] = {}  # by the id of a page of paper
    frames: dict[int, list[list[Frame]]] = {}
    for number, (booklet, deck) in enumerate(zip(booklets, faces, strict=True), 1):
        for n, on_page in enumerate(html.pages(deck, layout), 1):
            painted[f"cards-{number}-{n}"] = [
                (laid_out[id(face.card)][face.part - 1], *layout.position(index))
                for index, face in enumerate(on_page)
            ]
        parts = list(_set_datasheets(press, booklet.datasheets, layout))
        packed = pack([size for _, _, size, _ in parts], layout)
        frames[number] = [[Frame(*parts[p.datasheet][:2], p) for p in places] for places in packed]
        for n, places in enumerate(packed, 1):
            painted[f"datasheets-{number}-{n}"] = [
                (parts[p.datasheet][3], p.x, p.y) for p in places
            ]
    spacing: dict[str, str] = {}
    document = press.render(html.document(booklets, faces, layout, spacing, frames))
    # Each attempt sets the whole job again, which is too dear for a pack of many lists.
    for attempt in SPACINGS if len(booklets) <= MOST_RESPACED else ():
        if not (strays := _stray_endings(document)):
            break
        spacing |= dict.fromkeys(strays, attempt)
        # Laid-out boxes refer to each other, so without this both settings would be held at once.
        del document
        gc.collect()
        document = press.render(html.document(booklets, faces, layout, spacing, frames))
    for page in document.pages:
        for name in painted.keys() & page.anchors:
            page.paint = partial(_paint, page.paint, painted[name])
    pdf: bytes = document.write_pdf()
    return pdf
