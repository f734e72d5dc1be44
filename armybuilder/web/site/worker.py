"""The site's way into the routes. `templates/site/worker.js` calls it, in a worker of the browser.

Python sees ordinary files. The script brings those up to date before each request, and stores what
has changed before it passes an answer on.
"""

from __future__ import annotations

import gc
import json
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from jinja2 import FileSystemBytecodeCache

from armybuilder.render.printouts.html import templates
from armybuilder.session import site_games
from armybuilder.web.app import WebApp
from armybuilder.web.http import LARGEST_UPLOAD, Request, Response, page

COMPILED_TEMPLATES = Path("/app/compiled-templates")
# The seconds of quiet after which a page is drawn ahead, so that it later shows without Python.
SOON, LATER = 0.5, 3


def compile_templates() -> None:
    COMPILED_TEMPLATES.mkdir()
    use_compiled_templates()
    for name in templates().list_templates(["html"]):
        templates().get_template(name)


def use_compiled_templates() -> None:
    templates().bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))


def _request(address: str, fields: Iterable[tuple[str, str]], home: str) -> Request:
    values: dict[str, list[str]] = {}
    for key, text in (*parse_qsl(urlsplit(address).query, keep_blank_values=True), *fields):
        values.setdefault(key, []).append(text)
    return Request(values, (), True, home)


def _to_draw_ahead(address: str) -> list[tuple[str, float]]:
    path = unquote(urlsplit(address).path)
    if not path.startswith("/lists/"):
        return [("/", SOON)]
    query = urlencode({"file": path.removeprefix("/lists/")})
    return [("/", SOON), (f"/row?{query}", SOON), (f"/play?{query}", LATER)]


class SiteWorker:
    def __init__(self, lists: str, home: str) -> None:
        """`home` is the address of the site."""
        self._app, self._home = WebApp(Path(lists), is_site=True), home
        # Catalogs are many small objects with few cycles; looking for cycles often only costs time.
        gc.set_threshold(50_000, 20, 20)

    def take_games(self, catalogue: str, read_site: Callable[[str], Any]) -> None:
        """`read_site` gives the status and the bytes of a file. The status is 0 with no network."""

        def read(path: str) -> bytes | None:
            status, data = read_site(path)
            if status not in (200, 404):
                raise OSError(status)
            return data.to_bytes() if status == 200 else None

        site_games.take_games(catalogue.encode(), read)
        site_games.refresh_packs()

    def answer(self, asked: str, uploads: Iterable[Any] = ()) -> tuple[str, bytes]:
        """Takes and gives JSON, with the contents of files apart. It follows redirections."""
        method, address, fields, names = json.loads(asked)
        files = [(name, data.to_bytes()) for name, data in zip(names, uploads, strict=True)]
        response = self._response(method, address, fields, files)
        while response.status == 303:
            method, address = "GET", response.location
            response = self._response(method, address)
        # A refused form leaves the browser at the address that it had.
        shown = response.location or (address if method == "GET" else "")
        job = self._app.jobs.waiting[0][0] if self._app.jobs.waiting else None
        head = {
            "status": response.status,
            "kind": response.kind,
            "address": shown,
            "download": response.download,
            "mayBeKept": response.may_be_kept or (address == "/" and response.status == 200),
            "drawAhead": _to_draw_ahead(shown) if response.status == 200 else [],
            "job": job and {"address": f"/jobs/{job.id}"},
        }
        body = response.body
        return json.dumps(head), body.encode(errors="replace") if isinstance(body, str) else body

    def _response(
        self,
        method: str,
        address: str,
        fields: Iterable[tuple[str, str]] = (),
        files: Iterable[tuple[str, bytes]] = (),
    ) -> Response:
        request = _request(address, fields, self._home)._replace(files=list(files))
        if sum(len(data) for _, data in request.files) > LARGEST_UPLOAD:
            cause = f"At most {LARGEST_UPLOAD // 2**20} MB can be read at once."
            return page("refusal", 413, cause=cause)
        try:
            return self._app.answer(method, unquote(urlsplit(address).path), request)
        except Exception:
            traceback.print_exc()
            cause = "armybuilder itself has failed; the browser's console has the details."
            return page("fault", 500, cause=f"{cause} Your list is as it was saved.")

    def run_job(self, report: Callable[[str], bool]) -> bool:
        """`report` is given the progress, and says whether the player has asked to stop.

        Gives whether the job has promised that its packs are kept.
        """
        job, work = self._app.jobs.waiting.pop(0)
        job.on_progress = lambda progress: job.cancel() if report(progress) else None
        self._last_job = job
        self._app.jobs.run(job, work)
        return "kept" in job.result

    def fail_job(self, cause: str) -> None:
        """For the job that has just run, whose files could not be stored."""
        self._last_job.state, self._last_job.fault = "failed", cause

    def take_back(self) -> None:
        """The last request's files could not be stored, so its answer must not be given again."""
        self._app.repeats.forget()
        while self._app.jobs.waiting:
            self._app.jobs.waiting.pop()[0].cancel()

    def forget_games(self) -> None:
        """After another tab has installed or removed a game."""
        self._app.folder.forget()
