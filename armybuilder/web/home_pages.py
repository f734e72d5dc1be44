"""The home page, and the pages that deal with a list as a file, without opening it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlencode

from armybuilder.model.names import fold
from armybuilder.model.report import InputError
from armybuilder.session import backups, list_folder, stored_lists
from armybuilder.web.folder_pages import games_of
from armybuilder.web.http import Request, Response, cause_of, list_url, page, redirect
from armybuilder.web.served_folder import ServedFolder


class HomeRow(NamedTuple):
    file: str
    name: str
    game: str  # with its faction
    player: str
    url: str


# The folder gives its lists latest first, and a sort keeps that order among equals.
_ORDERS: dict[str, Callable[[HomeRow], tuple[str, ...]]] = {
    "latest": lambda row: (),
    "name": lambda row: (fold(row.name),),
    "game": lambda row: (fold(row.game), fold(row.name)),
}


def url_of(file: str) -> str:
    is_roster = list_folder.is_roster(Path(file))
    return f"/roster?{urlencode({'file': file})}" if is_roster else list_url(file)


def _row(folder: ServedFolder, file: str, titles: dict[str, str]) -> HomeRow:
    name, catalog, player = stored_lists.top_keys(folder.path / file)
    game, _, faction = catalog.partition("/")
    game = f"{titles.get(game, game)} {faction}".strip()
    return HomeRow(file, name or PurePosixPath(file).stem, game, player, url_of(file))


def home_rows(folder: ServedFolder) -> list[HomeRow]:
    titles = games_of(folder)
    return [_row(folder, file, titles) for file in list_folder.list_files(folder.path)]


def home(folder: ServedFolder, request: Request) -> Response:
    order = request.text("sort") if request.text("sort") in _ORDERS else "latest"
    rows, deleted = home_rows(folder), stored_lists.deleted_lists(folder.path)
    return page(
        "home",
        folder=folder.path.name,
        backup=backups.backup_state(folder.path) if folder.is_site else None,
        rows=sorted(rows, key=_ORDERS[order]),
        orders=_ORDERS,
        order=order,
        deleted=deleted,
        just_deleted=[one for one in deleted if one.file == request.text("deleted")],
    )


def manage_form(folder: ServedFolder, request: Request, fault: str = "") -> Response:
    file = request.text("file")
    path = list_folder.list_path(folder.path, file)
    return page(
        "manage",
        422 if fault else 200,
        row=_row(folder, file, {}),
        digest=stored_lists.digest_of(path),
        is_roster=list_folder.is_roster(path),
        request=request,
        fault=fault,
    )


def unopened_list(folder: ServedFolder, file: str, error: InputError) -> Response:
    """Why a list does not open, and what can be done about it."""
    path = list_folder.list_path(folder.path, file)
    return page(
        "unopened",
        422,
        row=_row(folder, file, {}),
        cause=cause_of(error, str(folder.path)),
        lacks_data=error.problems[0].rule == "missing-data",
        lost=stored_lists.lost_version(path),
        digest=stored_lists.digest_of(path),
    )


def _managed(folder: ServedFolder, request: Request) -> str:
    """Gives the address to go to next."""
    path = list_folder.list_path(folder.path, request.text("file"))
    do, name = request.text("do"), request.text("name")
    if request.text("digest") != stored_lists.digest_of(path):
        raise InputError.of("The list was changed elsewhere, so nothing was done. Try again.")
    if do == "duplicate":
        return list_url(folder.file_of(stored_lists.duplicate(path, name)))
    if do == "rename":
        if stored_lists.rename(path, name) != path:
            folder.close(path)
        return "/"
    if do == "move":
        stored_lists.move_from_lost_version(path)
        return list_url(request.text("file"), pane="problems")
    if do == "delete":
        hidden = stored_lists.delete(path)
        folder.close(path)
        return f"/?{urlencode({'deleted': folder.file_of(hidden)})}"
    raise InputError.of("That cannot be done.")


def manage_list(folder: ServedFolder, request: Request) -> Response:
    try:
        return redirect(_managed(folder, request))
    except InputError as error:
        return manage_form(folder, request, cause_of(error, str(folder.path)))


def restore_or_erase(folder: ServedFolder, request: Request) -> Response:
    if file := request.text("erase"):
        stored_lists.erase(folder.path, file)
    else:
        stored_lists.restore(folder.path, request.text("restore"))
    return redirect("/")
