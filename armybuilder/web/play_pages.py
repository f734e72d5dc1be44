"""The play view as it is served."""

from __future__ import annotations

from urllib.parse import urlencode

from armybuilder.model.report import InputError
from armybuilder.render.printouts.html import template_file
from armybuilder.render.printouts.play import Served, play_page, play_policy
from armybuilder.web.home_pages import url_of
from armybuilder.web.http import Request, Response, cause_of
from armybuilder.web.served_folder import ServedFolder


def play_url(file: str, against: str | None = None) -> str:
    """Without `against` the page takes the opponent that its game had. An empty one is none."""
    query = {"file": file} if against is None else {"file": file, "against": against}
    return f"/play?{urlencode(query)}"


def show_play(folder: ServedFolder, request: Request) -> Response:
    """A fault in the opponent's list does not stop the game."""
    file = request.text("file")
    against = request.text("against") if "against" in request.values else None
    checked, opponent, fault = folder.checked(file), None, ""
    try:
        opponent = folder.checked(against) if against else None
    except InputError as error:
        fault = cause_of(error, str(folder.path))
    chooser = f"/opponent?{urlencode({'file': file})}"
    served = Served(
        address=folder.link(play_url(file, against), stands_alone=True),
        alone=folder.link(play_url(file), stands_alone=True),
        chooser=folder.link(chooser),
        builder=folder.link(url_of(file)),
        worker="" if folder.is_site else "/play.js",
        fault=fault,
    )
    policy = play_policy(is_served=True)
    return Response(play_page(checked, opponent, served), policy=policy, may_be_kept=not fault)


def worker_script(folder: ServedFolder, request: Request) -> Response:
    return Response(template_file("web/play-worker.js"), kind="text/javascript")
