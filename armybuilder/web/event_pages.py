"""The pages that make and edit an event's rules, and that take its submissions."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlencode

from armybuilder.model.report import InputError
from armybuilder.session import events, games, stored_lists
from armybuilder.session.output_files import write_output
from armybuilder.web.folder_pages import UPLOAD_MB, game_reference, games_of, save_new
from armybuilder.web.help_words import for_browser
from armybuilder.web.http import Request, Response, page, redirect
from armybuilder.web.served_folder import ServedFolder


def event_form(folder: ServedFolder, request: Request) -> Response:
    files = events.rules_among(folder.files("house"))
    houses = {file: stored_lists.top_keys(folder.path / file) for file in files}
    return page(
        "event",
        houses=houses,
        games=games_of(folder),
        chosen=request.text("house"),
        most=UPLOAD_MB,
    )


def _rules_of(folder: ServedFolder, request: Request) -> tuple[events.RulesText, Path | None]:
    """Those that the request names, and their file unless they are new."""
    if file := request.text("file"):
        path = folder.path_of(file)
        return events.RulesText.of_file(path), path
    game = game_reference(folder, request.text("game")).removesuffix("/")
    return events.RulesText(events.new_event_rules(game, folder.path, ""), folder.path), None


def _typed(request: Request) -> events.EventChoices:
    values = request.values
    return events.EventChoices(
        name=request.text("name"),
        version=request.text("version"),
        limits=dict(zip(values.get("limit", ()), values.get("bound", ()), strict=False)),
        forces=tuple(values.get("force", ())),
        bans=tuple(filter(None, map(str.strip, request.text("bans").splitlines()))),
        takes_write_ins=bool(request.text("write_ins")),
        takes_saved_figures=bool(request.text("figures")),
    )


def rules_form(folder: ServedFolder, request: Request, fault: str = "") -> Response:
    if not request.text("file") and not request.text("game"):
        return page("event-rules", games=games_of(folder), rules=None)
    rules, path = _rules_of(folder, request)
    return page(
        "event-rules",
        422 if fault else 200,
        games=games_of(folder),
        rules=rules,
        versions=games.installed_game(rules.game).versions if rules.versions else (),
        choices=_typed(request) if fault else rules.choices,
        digest=stored_lists.digest_of(path) if path else "",
        request=request,
        fault=fault,
    )


def _saved(folder: ServedFolder, request: Request) -> str:
    (rules, path), choices = _rules_of(folder, request), _typed(request)
    if path is None:
        return save_new(folder, choices.name, rules.with_choices(choices))
    if request.text("digest") != stored_lists.digest_of(path):
        raise InputError.of(
            "The rules were changed elsewhere. Save again to put these in their place."
        )
    write_output(path, rules.with_choices(choices), overwrite=True)
    return request.text("file")


def save_rules(folder: ServedFolder, request: Request) -> Response:
    try:
        return redirect(f"/event?{urlencode({'house': _saved(folder, request)})}")
    except InputError as error:
        # The organiser sees a form, so a line of the file would say nothing.
        causes = (for_browser(problem).message for problem in error.problems)
        return rules_form(folder, request, "\n".join(causes))
