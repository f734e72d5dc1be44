"""The bridge between Starlette and our own plain requests and responses."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import quote

from starlette import requests, responses
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.routing import Route

from armybuilder.web.app import WebApp
from armybuilder.web.http import LARGEST_UPLOAD, Request, Response, page

MOST_FILES = 2000
# No upload is written to a temporary file.
MultiPartParser.spool_max_size = LARGEST_UPLOAD


async def _received(incoming: requests.Request) -> Request:
    values: dict[str, list[str]] = {}
    files = []
    async with incoming.form(max_files=MOST_FILES, max_part_size=LARGEST_UPLOAD) as form:
        for key, value in (*incoming.query_params.multi_items(), *form.multi_items()):
            if not isinstance(value, UploadFile):
                values.setdefault(key, []).append(value)
            elif value.filename:
                files.append((value.filename, await value.read()))
    return Request(values, files, "x-in-place" in incoming.headers, str(incoming.base_url))


def _to_send(response: Response) -> responses.Response:
    headers = {}
    if response.location:
        headers["Location" if response.status == 303 else "X-Address"] = response.location
    if response.policy:
        headers["Content-Security-Policy"] = response.policy
    if response.download:
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(response.download)}"
    if response.may_be_kept:
        headers["Cache-Control"] = "private, no-cache"
    if response.kind.startswith("font/"):
        headers["Cache-Control"] = "max-age=86400"
    return responses.Response(response.body, response.status, headers, response.kind)


def _failure(incoming: requests.Request, error: Exception) -> responses.Response:
    if isinstance(error, HTTPException):
        return _to_send(page("fault", error.status_code, cause=error.detail))
    cause = (
        "armybuilder itself has failed; its terminal has the details. Your list is as it was saved."
    )
    return _to_send(page("fault", 500, cause=cause))


def make_app(root: Path) -> Starlette:
    app = WebApp(root)

    async def endpoint(incoming: requests.Request) -> responses.Response:
        method = "GET" if incoming.method == "HEAD" else incoming.method
        path, request = incoming.scope["path"], await _received(incoming)
        return _to_send(await run_in_threadpool(app.answer, method, path, request))

    route = Route("/{path:path}", endpoint, methods=["GET", "POST"])
    return Starlette(routes=[route], exception_handlers={HTTPException: _failure, 500: _failure})
