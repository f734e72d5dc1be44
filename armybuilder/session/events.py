"""Events: their rules, the table of their submissions, and their printed pack."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from armybuilder.event import tables
from armybuilder.event.rules import EventRules, read_rules
from armybuilder.event.rules_text import EventChoices as EventChoices
from armybuilder.event.rules_text import RulesText as RulesText
from armybuilder.event.runner import EventResults, SubmissionCounter, check_submissions
from armybuilder.event.submissions import gathered, uploaded
from armybuilder.library.houses import is_usual_house
from armybuilder.model.report import Problem
from armybuilder.session.progress import Progress
from armybuilder.session.session import Session


class EventRow(NamedTuple):
    """One submission. Each cell is one line of plain text."""

    cells: tables.Cells
    message: str  # to send to the player, if the list fails
    is_of_another_game: bool
    faults: list[Problem]


class EventTable:
    """The verdicts of an event, problems first."""

    headings = tables.HEADINGS

    def __init__(self, results: EventResults) -> None:
        self._results = results
        self.rows = [
            EventRow(tables.cells_of(entry), entry.message, entry.is_of_another_game, entry.faults)
            for entry in results.entries
        ]
        self.verdicts = [entry.report.verdict for entry in results.entries]
        self.tally = tables.tally(results)
        self.passed_over = tables.passed_lines(results)  # each file that is no list, and why
        self.coverage = tables.coverage_lines(results)  # the rules and data that it ran under

    def written_as(self, form: str) -> str:
        """As "markdown", "csv", "json" or "html"."""
        return tables.FORMS[form](self._results)


def rules_among(house_files: Iterable[str]) -> list[str]:
    """A game's usual house file holds the player's own figures, and is no event's rules."""
    return [file for file in house_files if not is_usual_house(file)]


def new_event_rules(
    game: str,
    folder: Path,
    name: str,
    *,
    points: str | None = None,
    limits: Sequence[str] = (),
    bans: Sequence[str] = (),
    takes_write_ins: bool = False,
) -> str:
    """The text of a house file to be saved in `folder`. Each limit is typed as KEY=VALUE."""
    from armybuilder.builder.new_lists import typed_limits
    from armybuilder.event.new_rules import drafted

    stated = ({"points": points} if points else {}) | typed_limits(limits)
    return drafted(game, folder, name, stated, bans, takes_write_ins=takes_write_ins)


def check_event(
    session: Session,
    path: Path,
    progress: Progress,
    *,
    with_rosters: bool = False,
    in_parallel: bool = False,
) -> EventTable:
    """Checks a folder, a zip or an entry form, under the rules in the session's house file.

    Only the table's web page shows the rosters. `in_parallel` lets a large event use other
    processes.
    """
    rules = _rules(session)
    results = check_submissions(
        gathered(path),
        path,
        rules,
        _counter(progress),
        with_text=with_rosters,
        in_parallel=in_parallel,
    )
    return EventTable(results)


def check_uploaded_event(
    session: Session, files: Iterable[tuple[str, bytes]], progress: Progress
) -> EventTable:
    """The same for files that are given by name and content."""
    rules = _rules(session)
    return EventTable(
        check_submissions(uploaded(files), Path("Event"), rules, _counter(progress), with_text=True)
    )


def print_event_pack(
    session: Session, path: Path, output: Path, progress: Progress, *, paper: str, ink_saver: bool
) -> EventTable:
    """Prints an index, and then each player's sheet."""
    from armybuilder.event.pack import pack_of
    from armybuilder.session.printouts import print_layout, write_printout

    layout = print_layout(paper, parts=["sheet"], ink_saver=ink_saver)
    results, booklets = pack_of(path, _rules(session), layout, _counter(progress))
    write_printout(booklets, output, layout, progress)
    return EventTable(results)


def _rules(session: Session) -> EventRules:
    return read_rules(session.house, session.data)._replace(data_only=session.data_only)


def _counter(progress: Progress) -> SubmissionCounter:
    return lambda done, total: progress(f"Checked {done} of {total}")
