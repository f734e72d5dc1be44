"""The pages that take in pasted or dropped lists, and that show a roster which is no list yet."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from armybuilder.model.report import InputError, Problem
from armybuilder.render.summary import summarise
from armybuilder.session import list_folder
from armybuilder.session.imports import import_data, roster_without_data
from armybuilder.web.folder_pages import UPLOAD_MB, game_reference, games_of, save_new
from armybuilder.web.home_pages import url_of
from armybuilder.web.http import Request, Response, cause_of, page, redirect
from armybuilder.web.play_pages import show_play
from armybuilder.web.served_folder import ServedFolder


class Arrival(NamedTuple):
    """What became of one text or file. Only a list or a roster has a file."""

    name: str
    file: str = ""
    verdict: str = ""
    doubts: Sequence[Problem] = ()
    fault: str = ""

    @property
    def url(self) -> str:
        return self.file and url_of(self.file)


def paste_form(folder: ServedFolder, request: Request, fault: str = "") -> Response:
    values = {"games": games_of(folder), "request": request, "fault": fault, "most": UPLOAD_MB}
    return page("paste", 422 if fault else 200, **values)


def _kept(folder: ServedFolder, name: str, data: bytes, game: str) -> Arrival:
    """A pasted text has no name."""
    if not data.strip():
        cause = "the file is empty" if name else "Paste a list, or choose a file."
        raise InputError.of(cause, file=name)
    if list_folder.is_named_by_lists(data):
        list_folder.keep_as(folder.path, name, data)
        return Arrival(name)
    sent = PurePosixPath(name or "pasted.txt")
    session, source = folder.session.refreshed(), str(folder.path / sent)
    catalog = game_reference(folder, game).removesuffix("/") if game else ""
    try:
        imported = import_data(session, data, source, folder.path, catalog)
    except InputError:
        if not (roster := roster_without_data(session, data, source)):
            raise
        file = save_new(folder, roster.name or sent.stem, data, roster.ending)
        return Arrival(roster.name or name, file, roster.verdict)
    # A TOML list is kept as it is, with its comments.
    toml = data if sent.suffix.lower() == ".toml" else imported.toml
    file = save_new(folder, imported.army.name or (sent.stem if name else ""), toml)
    doubts = () if imported.is_list_file else imported.doubts
    return Arrival(imported.army.name or name, file, imported.report.verdict, doubts)


def _arrival(folder: ServedFolder, name: str, data: bytes, game: str = "") -> Arrival:
    name = PurePosixPath(name.replace("\\", "/")).name
    try:
        return _kept(folder, name, data, game)
    except InputError as error:
        return Arrival(name, fault=cause_of(error, str(folder.path)))


def _shown(arrivals: list[Arrival], text: str = "") -> Response:
    first, *others = arrivals
    if first.url and not first.doubts and not others:
        return redirect(first.url)
    return page("imported", arrivals=arrivals, text=text)


def receive_lists(folder: ServedFolder, request: Request) -> list[Arrival]:
    # House files and catalogs come first, since the lists that came with them may name them.
    sent = sorted(request.files, key=lambda file: not list_folder.is_named_by_lists(file[1]))
    if request.text("text") or not sent:
        sent.append(("", request.text("text").encode()))
    return [_arrival(folder, name, data, request.text("game")) for name, data in sent]


def import_lists(folder: ServedFolder, request: Request) -> Response:
    arrivals = receive_lists(folder, request)
    if all(arrival.fault for arrival in arrivals):
        return paste_form(folder, request, "\n".join(arrival.fault for arrival in arrivals))
    return _shown(arrivals, request.text("text"))


def show_roster(folder: ServedFolder, request: Request) -> Response:
    if request.text("play"):
        return show_play(folder, request)
    file = request.text("file")
    checked = folder.checked(file)
    return page("roster", file=file, summary=summarise(checked), problems=checked.report.problems)


def import_roster(folder: ServedFolder, request: Request) -> Response:
    path = list_folder.list_path(folder.path, request.text("file"))
    return _shown([_arrival(folder, path.name, list_folder.roster_data(path))])
