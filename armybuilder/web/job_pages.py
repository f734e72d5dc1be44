"""The pages that start a job, show how it goes, and take its result."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlencode

from armybuilder.model.names import join_words
from armybuilder.model.report import InputError
from armybuilder.render.differences import comparison_of
from armybuilder.session.printouts import list_pdf
from armybuilder.session.upgrades import in_newest_season, on_current_data
from armybuilder.web import folder_jobs
from armybuilder.web.edit_forms import require_current
from armybuilder.web.http import TICKET, Request, Response, list_url, page, redirect
from armybuilder.web.jobs import Job, Jobs, Work
from armybuilder.web.list_pages import list_page
from armybuilder.web.printout_pages import chosen_layout
from armybuilder.web.served_folder import ServedList
from armybuilder.web.solver_jobs import SOLVER_JOBS, Choice, start_solver_job

Result = Mapping[str, Any]
_PRESS = Lock()  # Pango is not made for two threads


def _upgrade(served: ServedList, request: Request) -> Work:
    checked = served.opened.checked

    def work(job: Job) -> Result:
        session = served.session.refreshed()
        after, notes = on_current_data(session, checked)
        choices = [Choice(after.roster.army, [], comparison=comparison_of(checked, after, notes))]
        if newest := in_newest_season(session, after):
            kinds = join_words(note.names[0] for note in notes if note.kind == "newer-force")
            others = [note for note in notes if note.kind == "switch-dropped"]
            comparison = comparison_of(checked, newest, others)
            title = f"Or move to {kinds} as well"
            choices.append(Choice(newest.roster.army, [], title=title, comparison=comparison))
        return {"choices": choices}

    return work


def _pdf(served: ServedList, request: Request) -> Work:
    checked = served.opened.checked

    def work(job: Job) -> Result:
        layout = chosen_layout(request)
        with _PRESS:
            pdf = list_pdf(checked, layout, job.report)
        job.files[f"{Path(job.file).stem}.pdf"] = Response(pdf, kind="application/pdf")
        return {}

    return work


# Each takes the list as it stands, and gives the work to do on that while others may edit it.
_ON_A_LIST: dict[str, tuple[str, Callable[[ServedList, Request], Work]]] = {
    "upgrade": ("Move to the current data", _upgrade),
    "pdf": ("Print", _pdf),
}
_ON_THE_FOLDER = {
    "install": ("Install a game", folder_jobs.install_game),
    "keep": ("Keep a game on this device", folder_jobs.keep_game),
    "event": ("Check an event", folder_jobs.check_event),
}


def start_job(jobs: Jobs, request: Request) -> Response:
    kind = request.text("kind")
    if kind in SOLVER_JOBS:
        job = start_solver_job(jobs, request)
    elif kind in _ON_A_LIST:
        title, prepare = _ON_A_LIST[kind]
        with jobs.folder.using(request.text("file")) as served:
            job = Job(title, served.file, served.revision)
            jobs.start(job, prepare(served, request))
    elif kind in _ON_THE_FOLDER:
        title, work = _ON_THE_FOLDER[kind]
        job = jobs.start(Job(title), partial(work, jobs, request))
    else:
        raise InputError.of(f'there is no work "{kind}"', "not-found")
    asked = {key: texts for key, texts in request.values.items() if key != TICKET}
    job.again = f"/jobs?{urlencode(asked, doseq=True)}"
    return redirect(f"/jobs/{job.id}")


def show_job(jobs: Jobs, request: Request) -> Response:
    job = jobs.get(request.text("job"))
    if not job.file:
        return page("job", job=job)
    with jobs.folder.using(job.file) as served:
        is_stale = job.state != "running" and not served.is_current(job.revision)
        own = {"job": job, "is_stale": is_stale}
        response = list_page(served, Request({"pane": ["job"]}), own=own)
    return response._replace(location="")


def job_state(jobs: Jobs, request: Request) -> Response:
    job = jobs.get(request.text("job"))
    return Response(
        job.progress, 202 if job.state == "running" else 200, "text/plain; charset=utf-8"
    )


def job_file(jobs: Jobs, request: Request) -> Response:
    if found := jobs.get(request.text("job")).files.get(request.text("name")):
        return found
    raise InputError.of("there is no such file", "not-found")


def end_job(jobs: Jobs, request: Request) -> Response:
    """Takes one of its choices, or else cancels it."""
    job = jobs.get(request.text("job"))
    choices = {str(n): choice for n, choice in enumerate(job.result.get("choices", ()), 1)}
    if not (choice := choices.get(request.text("take"))) or not choice.army:
        job.cancel()
        return redirect(list_url(job.file) if job.file else "/")
    with jobs.folder.using(job.file) as served:
        try:
            require_current(served, job.revision)
        except InputError as error:
            return list_page(served, Request({}), 409, fault=str(error))
        served.opened.adopt(choice.army)
        served.save()
        response = list_page(served, Request({}), said="Done. Undo takes it back.")
    return response if request.is_scripted else redirect(response.location)
