"""A printout's file: PDF or HTML, as its name asks."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from armybuilder.files.disk import write_file
from armybuilder.model.report import InputError
from armybuilder.render.printouts.html import to_html
from armybuilder.render.printouts.job import Booklet, Layout
from armybuilder.render.printouts.pdf import Progress, to_pdf


def write_booklets(
    booklets: Sequence[Booklet], path: Path, layout: Layout, progress: Progress | None = None
) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".pdf", ".html", ".htm"):
        raise InputError.of("a printout's name ends in .pdf or .html", "bad-file", str(path))
    parts = (
        (b.sheet, b.cards, b.datasheets, b.reference, b.turn, b.contents, b.odds) for b in booklets
    )
    if not any(map(any, parts)):
        raise InputError.of("there is nothing to print in the chosen parts")
    if suffix == ".pdf":
        write_file(path, to_pdf(booklets, layout, progress))
    else:
        write_file(path, to_html(booklets, layout).encode())
