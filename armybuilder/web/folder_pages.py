"""The pages that start a list, and those of the installed games."""

from __future__ import annotations

from pathlib import Path

from armybuilder.model.report import InputError
from armybuilder.session import catalogs, games, site_games
from armybuilder.session.editor import edits, new_lists
from armybuilder.session.editor.open_list import OpenList
from armybuilder.session.output_files import write_output
from armybuilder.session.stored_lists import top_keys
from armybuilder.web.http import (
    LARGEST_UPLOAD,
    Request,
    Response,
    cause_of,
    list_url,
    page,
    redirect,
)
from armybuilder.web.served_folder import ServedFolder

UPLOAD_MB = LARGEST_UPLOAD // 2**20


def games_of(folder: ServedFolder) -> dict[str, str]:
    """The names of the games that a list can be started in, by reference."""
    own = {file: file for file in folder.files("catalog")}
    return catalogs.bundled_names() | games.installed_titles() | own


def _is_installed(game: str) -> bool:
    """A bundled game comes before an installed one of the same name."""
    return game in games.installed_names() and game not in catalogs.bundled_ids()


def game_reference(folder: ServedFolder, game: str, faction: str = "") -> str:
    if game not in games_of(folder):
        raise InputError.of(f'there is no game "{game}" here', "not-found")
    if _is_installed(game):
        return f"{game}/{faction}"
    return game if game in catalogs.bundled_ids() else str(folder.path_of(game))


def save_new(folder: ServedFolder, name: str, data: bytes, ending: str = ".toml") -> str:
    """Gives the name of the file, which no other had."""
    with folder.new_path(name, ending) as path:
        write_output(path, data, is_edited_by_hand=True)
    return path.name


def new_form(folder: ServedFolder, request: Request, fault: str = "") -> Response:
    offered = games_of(folder)
    game = request.text("game") if request.text("game") in offered else ""
    factions = games.faction_groups(game) if _is_installed(game) else {}
    faction = request.text("faction")
    catalog = None
    if game and (not _is_installed(game) or any(faction in group for group in factions.values())):
        reference = game_reference(folder, game, faction)
        catalog = catalogs.open_catalog(folder.session.refreshed(), reference)
    kinds = new_lists.first_force_types(catalog) if catalog else []
    return page(
        "new",
        422 if fault else 200,
        games=offered,
        game=game,
        factions=factions,
        catalog=catalog,
        kinds=kinds,
        kind=kinds[0] if kinds else None,
        usual_points=new_lists.usual_points(catalog) if catalog else "",
        request=request,
        fault=fault,
    )


def _started(folder: ServedFolder, request: Request, path: Path) -> OpenList:
    session, name = folder.session.refreshed(), request.text("name") or request.text("faction")
    reference = game_reference(folder, request.text("game"), request.text("faction"))
    pairs = zip(request.values.get("limit", ()), request.values.get("bound", ()), strict=False)
    limits, kind = dict(pairs), request.text("kind")
    if (ready := request.values.get("ready", ())) or request.text("start") == "ready":
        opened = new_lists.start_ready_list(session, reference, ready, path, may_grow=True)
        edits.change_settings(opened, name=name or None, limits=limits)
        return opened
    return new_lists.start_list(session, reference, path, name=name, limits=limits, force_type=kind)


def start_list(folder: ServedFolder, request: Request) -> Response:
    # The file is named after the list, and until then only its folder matters.
    unnamed = folder.path / "army.toml"
    try:
        opened = _started(folder, request, unnamed)
        name = opened.army.name or opened.army.catalog.id
        file = save_new(folder, name, opened.file_data(unnamed))
    except InputError as error:
        return new_form(folder, request, cause_of(error, str(folder.path)))
    return redirect(list_url(file))


def games_page(folder: ServedFolder, request: Request) -> Response:
    titles = games.installed_titles()
    return page(
        "games",
        titles=titles,
        installed=[games.installed_game(name) for name in titles],
        damaged=[name for name in games.installed_names() if name not in titles],
        known=games.games_to_install(),
        most=UPLOAD_MB,
        is_site=folder.is_site,
        published={name: site_games.published_versions(name) for name in titles},
    )


def removal_form(folder: ServedFolder, request: Request) -> Response:
    game, version, lists = request.text("game"), request.text("version"), folder.files("list")
    if game not in games.installed_names():
        raise InputError.of(f'there is no game "{game}" here', "not-found")
    paths = [folder.path / file for file in (*lists, *folder.files("house"))]
    users = {
        folder.file_of(path): top_keys(path).name or path.stem
        for path in games.files_that_use(game, version, paths)
    }
    title = games.installed_titles().get(game, game)
    return page("remove-game", game=game, title=title, version=version, users=users, lists=lists)


def remove_game(folder: ServedFolder, request: Request) -> Response:
    games.remove_game(request.text("game"), request.text("version"))
    folder.forget()
    return redirect("/games")
