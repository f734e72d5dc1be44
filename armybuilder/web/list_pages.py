"""The pages of one list."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

from armybuilder.model.report import InputError
from armybuilder.render.printouts.play import play_page, play_policy
from armybuilder.render.report_json import checked_json
from armybuilder.render.summary import summarise
from armybuilder.session import exports
from armybuilder.session.editor.controls import option_panel
from armybuilder.session.editor.offers import find_absent
from armybuilder.session.editor.open_list import STALE
from armybuilder.session.editor.places import (
    ListForce,
    ListPick,
    Spending,
    can_add_force,
    find_place,
    list_spending,
)
from armybuilder.session.editor.problems import problems_of
from armybuilder.session.editor.searches import mend_problem
from armybuilder.session.odds import has_odds
from armybuilder.web.edit_forms import EditForm, perform
from armybuilder.web.home_pages import unopened_list
from armybuilder.web.http import Request, Response, cause_of, page, redirect
from armybuilder.web.odds_pages import odds_part, option_change
from armybuilder.web.panes import PANES, offer_key
from armybuilder.web.play_pages import show_play
from armybuilder.web.served_folder import ServedFolder, ServedList

# A refusal shows these again, for a browser that has no script to keep them in their fields.
_TYPED_FIELDS = ("name", "label", "notes", "points", "points_per_model", "size", "stats")


def _percent_spent(spending: Spending) -> int:
    return min(int(100 * spending.spent / spending.limit), 100) if spending.limit > 0 else 100


def list_page(
    served: ServedList,
    view: Request,
    status: int = 200,
    own: Mapping[str, object] = {},
    **notices: str,
) -> Response:
    """`view` says which pane is open, and on what. `own` is a pane that the caller has made."""
    opened, pane, addresses = served.opened, view.text("pane"), served.addresses
    place = served.place_at(view.text("at"), view.text("rev"))
    if view.text("at") and not place:
        pane, gone = "", served.why_gone(view.text("rev"))
        notices["fault"] = gone if status == 200 else f"{gone} Nothing was done."
    shown = own or (PANES[pane](opened, place, view) if pane in PANES else None)
    if shown is None:
        pane, place, shown = "", None, PANES["problems"](opened, None, view) or {}
    query = {key: view.text(key) for key in ("slot", "form") if pane}
    here = served.url(served.file, pane=pane, at=place and addresses[place.id], **query)
    summary = summarise(opened.checked, as_written=True)
    problems, spending = problems_of(opened), list_spending(opened)
    response = page(
        "list",
        status,
        **notices,
        file=served.file,
        rev=served.revision,
        is_site=served.is_site,
        has_odds=has_odds(opened.checked),
        here=here,
        opened=opened,
        army=opened.army,
        summary=summary,
        accent=summary.accent,
        spending=spending,
        percent_spent=_percent_spent(spending) if spending else None,
        at=addresses,
        list_url=served.url,
        subject=f"{served.id_prefix}-{place.id}" if place else "",
        find_place=partial(find_place, opened),
        offer_key=offer_key,
        can_add_force=can_add_force(opened),
        problems=problems,
        flagged={p.unit.id for p in problems if p.unit and p.problem.severity == "error"},
        chosen=place.unit_id if isinstance(place, ListPick) and pane == "unit" else "",
        pane=pane,
        p=shown,
    )
    return response._replace(location=here)


def show_list(folder: ServedFolder, request: Request) -> Response:
    try:
        with folder.using(request.text("file")) as served:
            return list_page(served, request)
    except InputError as error:
        return unopened_list(folder, request.text("file"), error)


def _view_of(request: Request) -> Request:
    """The query of the page that a form was sent from."""
    query = parse_qs(request.text("view").partition("?")[2])
    return Request({"rev": [request.text("rev")], **query})


def _next_view(served: ServedList, request: Request, edited_id: str | None, was_on: str) -> Request:
    """An edit stays on its pane, but a new unit with options opens, and so does a new force."""
    view, do, at = _view_of(request), request.text("do"), served.addresses
    edited = find_place(served.opened, edited_id)
    if isinstance(edited, ListForce) and do == "force":
        return Request({} if request.text("ready") else {"pane": ["add"], "at": [at[edited.id]]})
    if isinstance(edited, ListPick):
        if view.text("pane") == "add" and do == "take":
            if option_panel(served.opened, edited.unit_id).has_choices:
                return Request({"pane": ["unit"], "at": [at[edited.unit_id]]})
            slot = "" if edited.slot.single else view.text("slot")
            return Request({"pane": ["add"], "at": [at[edited.force_id]], "slot": [slot]})
        if view.text("pane") == "unit" and do in ("duplicate", "move"):
            was_on = edited.unit_id
    if "at" in view.values and was_on not in at:
        return Request({})
    return Request({**view.values, "at": [at.get(was_on, "")], "rev": []})


def edit_list(folder: ServedFolder, request: Request) -> Response:
    request = request._replace(values={**request.values, **parse_qs(request.text("command"))})
    with folder.using(request.text("file")) as served:
        view = _view_of(request)
        shown = served.place_at(view.text("at"), view.text("rev"))
        was_on = shown.id if shown else ""
        is_behind = not served.is_current(request.text("rev"))
        try:
            edited = perform(served, request)
        except InputError as error:
            served.refresh()
            status = 409 if error.problems[0].rule == STALE else 422
            typed = "\n".join(filter(None, map(request.text, _TYPED_FIELDS)))
            fault = cause_of(error, str(folder.path))
            return list_page(served, view, status, fault=fault, typed=typed)
        said = f"{edited.words}."
        if is_behind:
            said += " The list had also changed in another tab."
        response = list_page(served, _next_view(served, request, edited.id, was_on), said=said)
        return response if request.is_scripted else redirect(response.location)


def list_row(folder: ServedFolder, request: Request) -> Response:
    file = request.text("file")
    try:
        checked = folder.checked(file)
    except InputError as error:
        return page("row", file=file, summary=None, fault=cause_of(error, str(folder.path)))
    summary = summarise(checked)
    return page("row", file=file, summary=summary, accent=summary.accent)._replace(may_be_kept=True)


def list_report(folder: ServedFolder, request: Request) -> Response:
    """As `check --json` gives it in the list's folder."""
    file = request.text("file")
    text = json.dumps({"lists": [checked_json(folder.checked(file, hints=True))]}, indent=2)
    in_folder = text.replace(json.dumps(f"{folder.path}{os.sep}")[:-1], '"')
    return Response(in_folder, kind="application/json", download=f"{Path(file).stem}-report.json")


def _mend_part(served: ServedList, request: Request) -> Response:
    """A problem's mend, with a link to the unit that it changes unless that is the one shown."""
    number = request.text("problem")
    mend = mend_problem(served.opened, number)
    unit = find_place(served.opened, mend.place_id) if mend else None
    link = ""
    if isinstance(unit, ListPick) and (address := served.addresses[unit.id]) != request.text("at"):
        link = served.url(served.file, pane="unit", at=address)
    return page("parts", part="mend", mend=mend, problem=number, unit=unit, link=link)


def list_part(folder: ServedFolder, request: Request) -> Response:
    """A part of the page that is slow to work out, and so is fetched as it comes into view."""
    with folder.using(request.text("file")) as served:
        if not served.is_current(request.text("rev")):
            return Response(status=409)
        form, part = EditForm(served, request), request.text("part")
        if part == "none":
            return Response()
        if part == "judgement":
            offer = form.offer()
            change = option_change(folder, served, request, offer) if request.text("odds") else None
            return page("parts", part=part, offer=offer, change=change)
        if part == "odds":
            return odds_part(folder, served, request)
        if part == "absence":
            path, slot = request.text("option"), request.text("slot")
            absent = find_absent(served.opened, form.optional_id("at"), path, slot)
            return page("parts", part=part, why=absent.blocked)
        if part == "mend":
            return _mend_part(served, request)
        subject = form.offer() if request.text("option") else form.place_at(request.text("at"))
        sheet = None if isinstance(subject, ListForce) else subject.datasheet()
        return page("parts", part="datasheet", sheet=sheet)


def export_list(folder: ServedFolder, request: Request) -> Response:
    form = request.text("form")
    if form == "play" and not request.text("save"):
        return show_play(folder, request)
    with folder.using(request.text("file")) as served:
        checked, stem = served.opened.checked, served.path.stem
    if form == "play":
        return Response(play_page(checked), policy=play_policy(), download=f"{stem}-play.html")
    exported = exports.export_to_share(checked, form, request.home)
    if request.text("save"):
        name = stem + exported.form.ending
        return Response(exported.data, kind=exported.form.media_type, download=name)
    text = exported.text if exported.form.is_text else ""
    return page("parts", part="export", text=text, warnings=exported.warnings)
