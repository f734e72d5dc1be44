"""A list's printout as a page, for the browser's own print."""

from __future__ import annotations

from armybuilder.render.printouts.html import printout_policy, to_html
from armybuilder.render.printouts.job import Layout, list_booklet
from armybuilder.session.printouts import print_layout
from armybuilder.web.http import Request, Response, list_url
from armybuilder.web.served_folder import ServedFolder


def chosen_layout(request: Request) -> Layout:
    paper, card = request.text("paper") or "a4", request.text("card") or "auto"
    has_odds = bool(request.text("odds"))
    return print_layout(paper, card, ink_saver=bool(request.text("ink")), with_odds=has_odds)


def show_printout(folder: ServedFolder, request: Request) -> Response:
    layout = chosen_layout(request)
    with folder.using(request.text("file")) as served:
        booklet = list_booklet(served.opened.checked, layout)
    page = to_html([booklet], layout, builder=folder.link(list_url(served.file)))
    return Response(page, policy=printout_policy())
