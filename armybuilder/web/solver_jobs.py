"""The jobs that run the solver on a list, and the choices that they offer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from armybuilder.model.army import ArmyList
from armybuilder.render.differences import ListComparison
from armybuilder.session.editor.searches import ListSearch, Suggestion, Wishes
from armybuilder.web.http import Request
from armybuilder.web.jobs import Job, Jobs

MOST_FIXES = 3
MOST_WAYS_TO_SPEND = 5

Result = Mapping[str, Any]


class Choice(NamedTuple):
    """A list that the player may take for their own, once they have seen how it differs."""

    army: ArmyList | None
    lines: list[str]
    outcome: str = ""
    title: str = ""
    comparison: ListComparison | None = None


def _choice(suggestion: Suggestion) -> Choice:
    outcome = " ".join([suggestion.outcome, *suggestion.remarks])
    return Choice(suggestion.army if suggestion.edits else None, suggestion.edits, outcome)


def _fix(search: ListSearch, request: Request) -> Result:
    suggestions = search.fix(most=MOST_FIXES)
    if gentler := suggestions[0].keeping_units:
        suggestions.insert(0, gentler)
    return {"choices": [_choice(suggestion) for suggestion in suggestions]}


def _fill(search: ListSearch, request: Request) -> Result:
    seed = int(request.text("seed")[:9]) if request.text("seed").isdecimal() else None
    return {"choices": [_choice(search.fill(Wishes(seed=seed)))], "next_seed": (seed or 0) + 1}


def _spend(search: ListSearch, request: Request) -> Result:
    options = search.spend(MOST_WAYS_TO_SPEND)
    return {"choices": [Choice(way.army, [options.describe(way)]) for way in options.suggestions]}


SOLVER_JOBS: dict[str, tuple[str, Callable[[ListSearch, Request], Result]]] = {
    "fix": ("Mend the list", _fix),
    "fill": ("Complete the list", _fill),
    "spend": ("Spend what is left", _spend),
}


def _report_search(job: Job, seconds: float) -> None:
    job.report(f"Searching, for {seconds:.0f} s so far")


def start_solver_job(jobs: Jobs, request: Request) -> Job:
    title, work = SOLVER_JOBS[request.text("kind")]
    with jobs.folder.using(request.text("file")) as served:
        job = Job(title, served.file, served.revision)
        progress = partial(_report_search, job)
        search = ListSearch(served.opened, progress, may_use_thread=not served.is_site)
        job.search = search
    return jobs.start(job, lambda _: work(search, request))
