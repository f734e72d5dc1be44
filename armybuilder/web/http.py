"""A request and its response, as plain values."""

from __future__ import annotations

import re
import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from armybuilder.model.report import InputError, place
from armybuilder.render.printouts.html import templates
from armybuilder.web.help_words import for_browser, lead_in

LARGEST_UPLOAD = 32 * 2**20
HTML = "text/html; charset=utf-8"
TICKET = "ticket"  # the field by which `repeats` knows a form that is sent twice
_POSTED_FORM = re.compile(r'<form\b[^>]*\bmethod="post"[^>]*>')


class Request(NamedTuple):
    values: Mapping[str, Sequence[str]]  # of the path, the query and the form
    files: Sequence[tuple[str, bytes]] = ()
    is_scripted: bool = False  # our own script asks, and shows the answer in place
    home: str = ""  # the whole address of the home page, as the browser has it

    def text(self, key: str) -> str:
        return next(iter(self.values.get(key, ())), "").strip()


class Response(NamedTuple):
    body: str | bytes = ""
    status: int = 200
    kind: str = HTML
    location: str = ""  # where a 303 leads, or the address of a page that answers a form
    download: str = ""  # the name of the file to save it as
    policy: str = ""  # the Content-Security-Policy of a page that does not use ours
    may_be_kept: bool = False  # by the browser, to show again in a tab that it had put to sleep


def redirect(location: str) -> Response:
    return Response(status=303, location=location)


def list_url(file: str, **query: object) -> str:
    given = urlencode({key: value for key, value in query.items() if value})
    path = f"/lists/{quote(file)}"
    return f"{path}?{given}" if given else path


def command(do: str, **values: object) -> str:
    """The value of a button."""
    return urlencode({"do": do, **{key: value for key, value in values.items() if value}})


def page(template: str, status: int = 200, **values: object) -> Response:
    values = {"said": "", "fault": "", "list_url": list_url, "command": command, **values}
    values["for_browser"] = for_browser
    text = templates().get_template(f"web/{template}.html").render(values)
    ticket = f'<input type="hidden" name="{TICKET}" value="{secrets.token_hex(8)}">'
    text = _POSTED_FORM.sub(lambda form: form[0] + ticket, text)
    # The policy allows no style in a page, so the script applies colours and widths.
    return Response(text.replace(' style="', ' data-style="'), status)


def cause_of(error: InputError, folder: str) -> str:
    lines = (f"{place(problem)}{for_browser(problem).message}" for problem in error.problems[:10])
    return lead_in(error.problems[0]) + "\n".join(lines).replace(f"{folder}/", "")
