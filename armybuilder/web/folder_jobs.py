"""The jobs that belong to no one list: installing a game, and checking an event."""

from __future__ import annotations

from collections.abc import Mapping

from armybuilder.session import games, site_games
from armybuilder.session.events import check_uploaded_event
from armybuilder.session.session import Session
from armybuilder.web.help_words import lead_in
from armybuilder.web.http import Request, Response
from armybuilder.web.jobs import Job, Jobs

# The table's page has its styles inside it, and may load nothing.
_TABLE_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_TABLE_FILES = {"csv": "table.csv", "markdown": "table.md", "json": "table.json"}


def install_game(jobs: Jobs, request: Request, job: Job) -> Mapping[str, object]:
    """Whoever has the address may ask for this, so it reads none of this machine's files."""
    try:
        if request.files:
            change = games.add_from_archive(*request.files[0], job.report, may_go_back=False)
        elif name := request.text("update"):
            change = games.update_game(name, job.report, may_read_files=False, may_go_back=False)
        elif version := request.text("version"):
            is_sure = bool(request.text("sure"))
            change = games.choose_version(
                request.text("game"), version, job.report, may_go_back=is_sure
            )
        else:
            change = games.add_from_github(request.text("source"), job.report, may_go_back=False)
    finally:
        jobs.folder.forget()
    folder = jobs.folder.path
    paths = [folder / file for file in jobs.folder.files("list")] if change.moves_lists else []
    moving = [p.relative_to(folder).as_posix() for p in games.unpinned_lists(change.name, paths)]
    title = games.installed_titles().get(change.name, change.name)
    return {"game": change, "title": title, "moving": moving}


def keep_game(jobs: Jobs, request: Request, job: Job) -> Mapping[str, object]:
    name = request.text("game")
    site_games.fetch_whole_game(name, job.report)
    return {"kept": games.installed_titles()[name]}


def check_event(jobs: Jobs, request: Request, job: Job) -> Mapping[str, object]:
    house = jobs.folder.path_of(request.text("house")) if request.text("house") else None
    table = check_uploaded_event(Session(house), request.files, job.report)
    job.files["table.html"] = Response(table.written_as("html"), policy=_TABLE_POLICY)
    for form, name in _TABLE_FILES.items():
        job.files[name] = Response(table.written_as(form), kind="text/plain", download=name)
    lead_ins = [lead_in(row.faults[0]) if row.faults else "" for row in table.rows]
    return {"table": table, "lead_ins": lead_ins, "house": request.text("house")}
