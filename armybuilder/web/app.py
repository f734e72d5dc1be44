"""The routes, as one plain function from a request to a response.

`serve` calls it through Starlette, in `bridge.py`. The site calls it in a worker of the browser, in
`site/worker.py`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from armybuilder.model.report import InputError
from armybuilder.render.printouts.html import FACES, font_bytes, styles, template_file
from armybuilder.web import (
    backup_pages,
    event_pages,
    folder_pages,
    home_pages,
    import_pages,
    job_pages,
    link_pages,
    list_pages,
    opponent_pages,
    play_pages,
    printout_pages,
)
from armybuilder.web.http import Request, Response, cause_of, page
from armybuilder.web.jobs import Jobs
from armybuilder.web.repeats import Repeats
from armybuilder.web.served_folder import ServedFolder

# A part in braces becomes a value of the request. Only a file's name may hold a slash.
_ON_FOLDER: list[tuple[str, str, Callable[[ServedFolder, Request], Response]]] = [
    ("GET", "/", home_pages.home),
    ("GET", "/manage", home_pages.manage_form),
    ("POST", "/manage", home_pages.manage_list),
    ("POST", "/deleted", home_pages.restore_or_erase),
    ("GET", "/new", folder_pages.new_form),
    ("POST", "/new", folder_pages.start_list),
    ("GET", "/paste", import_pages.paste_form),
    ("POST", "/paste", import_pages.import_lists),
    ("GET", "/roster", import_pages.show_roster),
    ("POST", "/roster", import_pages.import_roster),
    ("GET", "/games", folder_pages.games_page),
    ("GET", "/games/remove", folder_pages.removal_form),
    ("POST", "/games/remove", folder_pages.remove_game),
    ("GET", "/event", event_pages.event_form),
    ("GET", "/event/rules", event_pages.rules_form),
    ("POST", "/event/rules", event_pages.save_rules),
    ("GET", "/lists/{file}", list_pages.show_list),
    ("POST", "/lists/{file}", list_pages.edit_list),
    ("GET", "/row", list_pages.list_row),
    ("GET", "/report", list_pages.list_report),
    ("GET", "/part", list_pages.list_part),
    ("GET", "/export", list_pages.export_list),
    ("GET", "/link", link_pages.link_part),
    ("POST", "/shared", link_pages.show_shared),
    ("GET", "/printout", printout_pages.show_printout),
    ("GET", "/play", play_pages.show_play),
    ("GET", "/play.js", play_pages.worker_script),
    ("GET", "/opponent", opponent_pages.opponent_form),
    ("POST", "/opponent", opponent_pages.import_opponent),
]
_ON_THE_SITE: list[tuple[str, str, Callable[[ServedFolder, Request], Response]]] = [
    ("GET", "/backup", backup_pages.backup_form),
    ("POST", "/backup", backup_pages.restore_backup),
    ("GET", "/backup.zip", backup_pages.backup_file),
]
_ON_JOBS: list[tuple[str, str, Callable[[Jobs, Request], Response]]] = [
    ("POST", "/jobs", job_pages.start_job),
    ("GET", "/jobs/{job}", job_pages.show_job),
    ("POST", "/jobs/{job}", job_pages.end_job),
    ("GET", "/jobs/{job}/state", job_pages.job_state),
    ("GET", "/jobs/{job}/files/{name}", job_pages.job_file),
]


class Route(NamedTuple):
    method: str
    path: re.Pattern[str]
    answer: Callable[[Request], Response]


def _pattern(path: str) -> re.Pattern[str]:
    with_file = path.replace(".", r"\.").replace("{file}", "(?P<file>.*)")
    return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", with_file), re.DOTALL)


def asset(request: Request) -> Response:
    name = request.text("name")
    if name == "app.css":
        return Response(styles("web/fonts", "screen", "datasheet", "web/app"), kind="text/css")
    if name == "app.js":
        script = template_file("web/server-host.js") + template_file("web/app.js")
        return Response(script, kind="text/javascript")
    if (face := name.removesuffix(".ttf")) in FACES:
        return Response(font_bytes(face), kind="font/ttf")
    raise InputError.of("there is no such file", "not-found")


class WebApp:
    def __init__(self, root: Path, *, is_site: bool = False) -> None:
        self.folder = ServedFolder(root, is_site=is_site)
        self.jobs = Jobs(self.folder)
        self.repeats = Repeats()
        on_folder = [*_ON_FOLDER, *(_ON_THE_SITE if is_site else ())]
        self._routes = [
            *(Route(m, _pattern(path), partial(do, self.folder)) for m, path, do in on_folder),
            *(Route(m, _pattern(path), partial(do, self.jobs)) for m, path, do in _ON_JOBS),
            Route("GET", _pattern("/assets/{name}"), asset),
        ]

    def answer(self, method: str, path: str, request: Request) -> Response:
        """`path` has no query, and is not quoted."""
        fitting = {r.method: (r, found) for r in self._routes if (found := r.path.fullmatch(path))}
        if not fitting:
            return page("fault", 404, cause="There is no such page.")
        if method not in fitting:
            return page("fault", 405, cause="That cannot be done at this address.")
        route, found = fitting[method]
        in_path = {key: [text] for key, text in found.groupdict().items()}
        request = request._replace(values={**request.values, **in_path})
        try:
            with self.folder.fence():
                if method == "POST":
                    return self.repeats.once(path, route.answer, request)
                return route.answer(request)
        except InputError as error:
            status = 404 if error.problems[0].rule == "not-found" else 422
            return page("fault", status, cause=cause_of(error, str(self.folder.path)))
