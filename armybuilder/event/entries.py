"""What an event keeps of each submission: plain values, which can come from another process."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.engine.checker import Checked
from armybuilder.event.judge import EVENT
from armybuilder.event.rules import WRONG_GAME
from armybuilder.event.submissions import Submission
from armybuilder.exchange.programs.list_wording import units_of
from armybuilder.model.catalog import Catalog
from armybuilder.model.names import fold
from armybuilder.model.numbers import show
from armybuilder.model.report import EXIT_CODES, InputError, Problem, Report
from armybuilder.render.report_json import checked_json, problem_json, report_json
from armybuilder.render.roster_text import plain_roster
from armybuilder.render.summary import summarise
from armybuilder.render.text import one_line

if TYPE_CHECKING:
    from armybuilder.library.schemas import ListJson

MOST_TOLD = 5
DOUBTS = ("filled-in", "attached")
SECONDS_FOR_A_MEND = 3


class EventEntry(NamedTuple):
    player: str
    report: Report
    json: ListJson
    faction: str = ""
    points: str = ""
    units: tuple[str, ...] = ()
    text: str = ""  # the roster, where it was asked for
    mend: str = ""
    data: str = ""  # a sentence that names the catalog or data, with its version

    @property
    def faults(self) -> list[Problem]:
        return [p for p in self.report.problems if p.severity in ("error", "unchecked")]

    @property
    def is_of_another_game(self) -> bool:
        return any(problem.rule == WRONG_GAME for problem in self.faults)

    @property
    def reason(self) -> str:
        """The first fault, or for a legal list what was taken on trust.

        That its player has sent several lists is always added.
        """
        faults = sorted(self.faults, key=lambda problem: problem.rule == "not-imported")
        problems = self.report.problems
        twins = [problem for problem in problems if problem.rule == "event-twice"]
        warnings = [p for p in problems if p.severity == "warning" and p not in twins]
        doubts = [problem for problem in problems if problem.rule in DOUBTS]
        said = faults[:1] or warnings[:1] + doubts[:1]
        return one_line("; ".join(problem.message for problem in (*said, *twins)))

    @property
    def message(self) -> str:
        """What the organiser can send to the player. A list with no faults needs nothing."""
        if not self.faults:
            return ""
        states = {"illegal": "is not legal", "unverified": "could not be fully checked"}
        refused = "is not for the event's game" if self.is_of_another_game else "could not be read"
        lines = [f"{self.player}: your list {states.get(self.report.verdict, refused)}."]
        for problem in self.faults[:MOST_TOLD]:
            place = f"Line {problem.line}: " if problem.line else ""
            mend = f" Try: {problem.suggestion}." if problem.suggestion and not self.mend else ""
            lines.append(
                f"- {place}{problem.message}{'' if problem.message[-1:] in '.?' else '.'}{mend}"
            )
        if len(self.faults) > MOST_TOLD:
            lines.append(f"- And {len(self.faults) - MOST_TOLD} more.")
        if self.mend:
            lines.append(f"The smallest mend: {self.mend}.")
        return "\n".join(map(one_line, lines))


def unreadable(submission: Submission, error: InputError) -> EventEntry:
    report = Report(submission.file, "unreadable", error.problems)
    return EventEntry(submission.player, report, report_json(report))


def _factions(checked: Checked) -> str:
    """Where a game is one catalog, its factions are the keywords that have a colour."""
    catalog = checked.roster.catalog
    if catalog.is_community:
        return catalog.installed.reference.partition("/")[2] if catalog.installed else catalog.name
    keywords = (catalog.keywords.get(u.id) for n in checked.roster.all_picks() for u in n.keywords)
    named = Counter(keyword.name for keyword in keywords if keyword and keyword.colour)
    return named.most_common(1)[0][0] if named else catalog.name


def _catalog_version(catalog: Catalog) -> str:
    version = f"version {catalog.version}" if catalog.version else "no version"
    return f"Checked against the catalog {catalog.name} ({version})"


def _mend(checked: Checked) -> str:
    """The smallest fix, in games where the solver is exact and quick."""
    is_misspelt = any(node.unresolved for node in checked.roster.all_picks())
    if checked.report.verdict != "illegal" or is_misspelt or checked.roster.catalog.is_community:
        return ""
    from armybuilder.render.proposals import step_words
    from armybuilder.solve.proposals import Clock, Goal, NoAnswerError, OutOfTimeError
    from armybuilder.solve.solver import fix

    with suppress(NoAnswerError, OutOfTimeError, InputError):
        clock = Clock(SECONDS_FOR_A_MEND, is_watched=False)
        proposal = fix(checked, Goal(may_remove=True), clock)[0]
        return "; ".join(step_words(proposal).values()) if proposal.is_proven else ""
    return ""


def entry_of(checked: Checked, *, with_text: bool) -> EventEntry:
    roster = checked.roster
    units = (node.option.name for force in roster.all_forces() for node in units_of(force))
    return EventEntry(
        roster.army.player,
        checked.report,
        checked_json(checked),
        _factions(checked),
        show(roster.cost(roster.catalog.points)) if roster.catalog.costs else "",
        tuple(units),
        plain_roster(summarise(checked)) if with_text else "",
        _mend(checked),
        checked.report.covers or _catalog_version(roster.catalog),
    )


def ranked(entries: Iterable[EventEntry]) -> list[EventEntry]:
    """Problems first, and then by player. Lists from one player are marked."""
    marked, verdicts = list(_with_twins(list(entries))), list(EXIT_CODES)
    return sorted(
        marked, key=lambda e: (verdicts.index(e.report.verdict), not e.reason, fold(e.player))
    )


def _with_twins(entries: list[EventEntry]) -> Iterator[EventEntry]:
    counts = Counter(fold(entry.player) for entry in entries)
    for entry in entries:
        if (count := counts[fold(entry.player)]) > 1:
            twice = Problem(
                "event-twice", "warning", f"this player has sent {count} lists", None, EVENT
            )
            report = replace(entry.report, problems=(*entry.report.problems, twice))
            problems = [*entry.json["problems"], problem_json(twice, report.file)]
            entry = entry._replace(report=report, json={**entry.json, "problems": problems})
        yield entry
