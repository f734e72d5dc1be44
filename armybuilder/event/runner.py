"""The run over all of an event's submissions, on several cores where that pays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from armybuilder.engine.checker import Checked
from armybuilder.event.entries import EventEntry, entry_of, ranked, unreadable
from armybuilder.event.judge import judged
from armybuilder.event.rules import EventLibrary, EventRules
from armybuilder.event.submissions import Submission
from armybuilder.exchange.any_list import name_of
from armybuilder.files.disk import same_file
from armybuilder.library.lists import NOT_A_LIST
from armybuilder.model.report import InputError

# Each process opens every faction that it meets, so a few lists are quicker in one.
FEWEST_FOR_A_CORE = 12
MOST_CORES = 8
SubmissionCounter = Callable[[int, int], None]  # It is told how many are done, of how many.


class EventResults(NamedTuple):
    name: str
    entries: list[EventEntry]
    passed_over: list[Submission]
    rules: EventRules


class SubmissionChecker:
    def __init__(
        self, rules: EventRules, with_text: bool, keep: Callable[[Checked], None] | None = None
    ) -> None:
        """`keep` is given each list that can be read."""
        self._rules, self._with_text, self._keep = rules, with_text, keep

    @cached_property
    def library(self) -> EventLibrary:
        """It is made on first use, so that each worker process has its own."""
        return EventLibrary(self._rules)

    def __call__(self, submission: Submission) -> EventEntry | Submission:
        """Gives back what turns out to be no submission."""
        if submission.passed_over:
            return submission
        try:
            checked = judged(submission, self.library)
            if self._keep:
                self._keep(checked)
            return entry_of(checked, with_text=self._with_text)
        except InputError as error:
            first, house = error.problems[0], self.library.house
            is_in_the_rules = house and first.file and same_file(Path(first.file), house)
            if is_in_the_rules and first.rule not in (NOT_A_LIST, "bad-house"):
                raise  # a fault in the event's own rules is not a player's
            if first.rule == NOT_A_LIST and not submission.is_row:
                return submission._replace(passed_over=first.message, data=b"")
            return unreadable(submission, error)
        except Exception as error:  # A fault of ours must not cost the organiser the whole table.
            return _unchecked(submission, f"failed in armybuilder ({type(error).__name__})")


def _unchecked(submission: Submission, cause: str) -> EventEntry:
    message = f"its check {cause}; check it again by itself"
    return unreadable(submission, InputError.of(message, "check-failed", submission.file))


def _useful_workers(submissions: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_CORES, submissions // FEWEST_FOR_A_CORE)


def _checked(
    found: list[Submission], checker: SubmissionChecker, workers: int
) -> Iterator[tuple[int, EventEntry | Submission]]:
    """Each with its place among those found."""
    if workers < 2:
        yield from enumerate(map(checker, found))
        return
    # Some platforms have no processes, and cannot even import this.
    from armybuilder.event.workers import in_processes

    for place, result in in_processes(checker, found, workers):
        yield place, result or _unchecked(found[place], "was stopped")


def check_submissions(
    found: list[Submission],
    path: Path,
    rules: EventRules,
    progress: SubmissionCounter,
    *,
    with_text: bool,
    in_parallel: bool = False,
) -> EventResults:
    """`path` is where they were found, and names the event if its rules do not."""
    workers = _useful_workers(len(found)) if in_parallel else 1
    done = {}
    for place, result in _checked(found, SubmissionChecker(rules, with_text), workers):
        done[place] = result
        progress(len(done), len(found))
    return results_of([done[place] for place in sorted(done)], path, rules)


def results_of(done: list[EventEntry | Submission], path: Path, rules: EventRules) -> EventResults:
    entries = ranked(result for result in done if isinstance(result, EventEntry))
    if not entries:
        raise InputError.of("there is no submission in it", "bad-file", str(path))
    passed = [result for result in done if isinstance(result, Submission)]
    return EventResults(rules.name or Path(name_of(path)).resolve().stem, entries, passed, rules)
