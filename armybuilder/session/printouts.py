"""Printouts of lists and catalogs, and the page to play from."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from armybuilder.engine.checker import Checked
from armybuilder.exchange.any_list import is_stored
from armybuilder.files.disk import read_text, write_file
from armybuilder.model.report import InputError, Report
from armybuilder.render.printouts.job import (
    LAYOUTS,
    ODDS,
    PAPERS,
    PARTS,
    Booklet,
    Layout,
    catalog_booklet,
    list_booklet,
)
from armybuilder.render.printouts.output import write_booklets
from armybuilder.render.printouts.pdf import to_pdf
from armybuilder.session.checks import readable_lists
from armybuilder.session.progress import Progress, unreported
from armybuilder.session.session import Session


def print_layout(
    paper: str = "a4",
    card: str = "auto",
    parts: Sequence[str] = (),
    *,
    per_copy: bool = False,
    ink_saver: bool = False,
    stylesheet: Path | None = None,
    with_odds: bool = False,
) -> Layout:
    """Without `parts`, all are printed but the odds."""
    if paper not in PAPERS or card not in LAYOUTS:
        papers, cards = " or ".join(PAPERS), " or ".join(LAYOUTS)
        raise InputError.of(f"paper is {papers}, and card is {cards}")
    css = read_text(stylesheet).text if stylesheet else ""
    wanted = (*(parts or PARTS), *([ODDS] if with_odds else []))
    return Layout(paper, card, wanted, per_copy, ink_saver, css)


def list_pdf(checked: Checked, layout: Layout, progress: Progress = unreported) -> bytes:
    progress("Laying out")
    return to_pdf([list_booklet(checked, layout)], layout, _card_counter(progress))


def print_checked(
    checked: Checked, output: Path, layout: Layout, progress: Progress = unreported
) -> None:
    write_printout([list_booklet(checked, layout)], output, layout, progress)


def print_files(
    session: Session,
    paths: Sequence[Path],
    output: Path,
    layout: Layout,
    progress: Progress,
    on_checked: Callable[[Report], None],
) -> None:
    """Prints the lists of these files and folders as one document, whatever their verdicts.

    The session's `paste_catalog` adds its own reference cards, unless a paste needs it as its game.
    """
    booklets = []
    for given in paths:
        for checked in readable_lists(session, given):
            on_checked(checked.report)
            booklets.append(list_booklet(checked, layout))
    if session.paste_catalog and not _has_paste(paths):
        booklets.append(catalog_booklet(session.library.open(session.paste_catalog)))
    write_printout(booklets, output, layout, progress)


def write_printout(
    booklets: Sequence[Booklet], output: Path, layout: Layout, progress: Progress
) -> None:
    """The file is a PDF or a web page, as its name says."""
    progress("Laying out")
    write_booklets(booklets, output, layout, _card_counter(progress))


def write_play_view(checked: Checked, output: Path, opponent: Checked | None = None) -> None:
    from armybuilder.render.printouts.play import play_page

    write_file(output, play_page(checked, opponent).encode())


def _has_paste(paths: Iterable[Path]) -> bool:
    return not all(is_stored(path) or os.path.isdir(path) for path in paths)


def _card_counter(progress: Progress) -> Callable[[int, int], None]:
    def count(done: int, total: int) -> None:
        next_step = ", writing" if done == total else ""
        progress(f"Laid out {done} of {total} cards{next_step}")

    return count
