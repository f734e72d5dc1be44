"""A list's link as Share offers it, and the read-only page of a list that came in a link."""

from __future__ import annotations

from itertools import islice

from armybuilder.model.report import InputError
from armybuilder.render.edit_status import placed_problems, problem_kind
from armybuilder.render.printouts.datasheets import screen_datasheet
from armybuilder.render.summary import summarise
from armybuilder.render.waivers import without_rule_ids
from armybuilder.session import exports, links
from armybuilder.web.help_words import for_browser
from armybuilder.web.http import Request, Response, page
from armybuilder.web.served_folder import ServedFolder

MOST_DATASHEETS = 150


def link_part(folder: ServedFolder, request: Request) -> Response:
    with folder.using(request.text("file")) as served:
        checked = served.opened.checked
    try:
        exported = exports.export_list(checked, "link", request.home)
    except InputError as error:
        return page("link", link="", warnings=[for_browser(error.problems[0]).message])
    link = exported.text.strip()
    picture = links.qr_picture(link)
    return page("link", link=link, qr=picture, warnings=exported.warnings, is_site=folder.is_site)


def show_shared(folder: ServedFolder, request: Request) -> Response:
    """It stores nothing. Its address is the home page's, where the link's own # still stands."""
    link = request.text("link")
    try:
        checked = links.check_link(folder.session.refreshed(), link)
    except InputError as error:
        return page("shared-fault", 422, problems=error.problems[:10])._replace(location="/")
    summary = summarise(checked, as_written=True)
    picks = (pick for force in summary.forces for slot in force.slots for pick in slot.picks)
    problems = [
        (problem_kind(problem, finding), without_rule_ids(problem, summary.army))
        for problem, finding, _ in placed_problems(checked)
    ]
    sheets = {pick.id: screen_datasheet(pick.node) for pick in islice(picks, MOST_DATASHEETS)}
    response = page("shared", link=link, summary=summary, problems=problems, sheets=sheets)
    return response._replace(location="/")
