"""The parts of a list's page that show odds. Each is fetched as it comes into view."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import NamedTuple

from armybuilder.model.report import InputError
from armybuilder.render import odds_tables
from armybuilder.session import list_folder, odds, stored_lists
from armybuilder.session.editor.offers import OfferView
from armybuilder.session.odds import Matchup
from armybuilder.web.edit_forms import EditForm
from armybuilder.web.http import Request, Response, cause_of, page
from armybuilder.web.served_folder import ServedFolder, ServedList


class OptionChange(NamedTuple):
    target: str
    words: str


def _matchup(folder: ServedFolder, served: ServedList, request: Request) -> Matchup:
    """Each switch is a field of its own name."""
    checked = served.opened.checked
    when = [
        f"{switch.name}={value}" if switch.values or switch.takes_text else switch.name
        for switch in odds.switches_of(checked)
        if (value := request.text(switch.name))
    ]
    against = request.text("against")
    return Matchup(checked, folder.checked(against) if against else None, when)


def _other_lists(folder: ServedFolder, served: ServedList, request: Request) -> dict[str, str]:
    """By file, the names of those that may be of the same game. A roster does not say.

    Reading every list would slow a unit's page, which thus offers only the one that was chosen.
    """
    if request.text("at"):
        return {file: PurePosixPath(file).stem for file in request.values.get("against", ())}
    game = served.opened.army.catalog_ref.partition("/")[0]
    keys = {f: stored_lists.top_keys(folder.path / f) for f in list_folder.list_files(folder.path)}
    return {
        file: own.name or PurePosixPath(file).stem
        for file, own in keys.items()
        if own.catalog.partition("/")[0] in (game, "")
    }


def odds_part(folder: ServedFolder, served: ServedList, request: Request) -> Response:
    """Of the unit at the request's address, or with none of the whole army."""
    shown: dict[str, object] = {"unit": None, "sheet": None, "targets": [], "trouble": ""}
    try:
        matchup = _matchup(folder, served, request)
        if not request.text("at"):
            shown["sheet"] = odds_tables.odds_sheet(matchup.of_army())
        elif unit := matchup.unit_with_id(
            EditForm(served, request).place_at(request.text("at")).id
        ):
            shown["unit"] = matchup.of_unit(unit, matchup.opponent_or_first(request.text("target")))
            shown["targets"] = [(opponent.name, opponent.name) for opponent in matchup.opponents]
        else:
            return Response()
    except InputError as error:
        shown["trouble"] = cause_of(error, str(folder.path))
    return page(
        "odds",
        200,
        **shown,
        words=odds_tables,
        request=request,
        switches=odds.switches_of(served.opened.checked),
        others=_other_lists(folder, served, request),
    )


def option_change(
    folder: ServedFolder, served: ServedList, request: Request, offer: OfferView
) -> OptionChange | None:
    """A fault in the switches is told where they stand, and not beside each option."""
    if not odds.has_odds(served.opened.checked):
        return None
    try:
        matchup = _matchup(folder, served, request)
        opponent = matchup.opponent_or_first(request.text("target"))
        changes = matchup.change_by(offer, opponent)
    except InputError:
        return None
    words = (f"{phase} {'?' if by is None else f'{by:+.2f}'}" for phase, by in changes.items())
    return OptionChange(opponent.name, ", ".join(words).replace("-", "−")) if changes else None
