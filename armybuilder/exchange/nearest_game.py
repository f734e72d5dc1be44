"""What is said of another program's text that fits no catalog: which was nearest, and why not."""

from __future__ import annotations

from contextlib import suppress

from armybuilder.exchange import game_finder
from armybuilder.exchange.foreign_names import language_error, naming_lines
from armybuilder.exchange.forms import read_outlines
from armybuilder.exchange.game_finder import FactionSearch, FoundCatalog
from armybuilder.exchange.outline import Heading, Outline
from armybuilder.exchange.placer.lookup import entries_for
from armybuilder.exchange.text.chatter import is_footer
from armybuilder.exchange.text.marks import Marks
from armybuilder.exchange.text.paste import Paste
from armybuilder.exchange.typed_games import MOST_REPORTED
from armybuilder.library.catalogs import Library
from armybuilder.library.installed.store import faction_title
from armybuilder.model.help import Action, Help
from armybuilder.model.names import NameIndex, join_words
from armybuilder.model.report import InputError, Problem

NO_FIT = ("unknown-catalog", "nothing-to-import")


def explained(error: InputError, paste: Paste, library: Library, given: str) -> InputError:
    """`error` is why the text was refused. It stands unless more can be said."""
    if error.problems[-1].rule not in NO_FIT or not paste.text.strip():
        return error
    outline = next(read_outlines(paste))
    search = game_finder.search_for(outline, library, given)
    if (
        outline.is_ours
        or not outline.units
        or outline.catalog.line
        or given not in ("", search.game)
    ):
        return error
    if nearest := _nearest(outline, search):
        lacking = [unit.line for unit in outline.units if not entries_for(nearest.catalog, unit)]
        if not lacking:
            return error
        return language_error(outline, lacking) or _lacks_units(outline, nearest)
    if foreign := language_error(outline, naming_lines(outline)):
        return foreign
    return _no_faction(outline, search) or error


def _nearest(outline: Outline, search: FactionSearch) -> FoundCatalog | None:
    opened = []
    for rank in game_finder.named_factions(game_finder.hints_of(outline), search.factions())[:1]:
        for faction in rank:
            with suppress(InputError):
                opened.append(search.opened(faction.reference))
    return max(opened, key=lambda found: game_finder.fitness(outline, found.catalog), default=None)


def _lacks_units(outline: Outline, found: FoundCatalog) -> InputError:
    catalog = found.catalog
    lacking = [unit for unit in outline.units if not entries_for(catalog, unit)]
    name = faction_title(catalog.installed.reference) if catalog.installed else catalog.name
    problems = []
    for unit in lacking[:MOST_REPORTED]:
        message = f'{name} has no "{unit.name[:80]}"{catalog.root.index.did_you_mean(unit.name)}'
        problems.append(Problem("not-imported", "error", message, unit.line.number))
    message = (
        f"{name} is installed, but its data lacks {len(lacking)} of the list's "
        f"{len(outline.units)} units; the list may be of another edition, or newer than the data"
    )
    return InputError([*problems, *InputError.of(message, "unknown-catalog").problems])


def _no_faction(outline: Outline, search: FactionSearch) -> InputError | None:
    """Gives None for what may be a typed list, whose own faults say more."""
    factions = NameIndex(search.factions(), lambda faction: [faction.names[0].rpartition(" - ")[2]])
    named = [setting for setting in outline.settings[:4] if not setting.key]
    if len(named) > 1 and named[0].is_hint:
        del named[0]  # It is the game, or the alliance.
    is_exported = any(is_footer(line.text) for line in outline.chatter) or any(
        isinstance(item, Heading) and item.line.text.isupper() for item in outline.body
    )
    if outline.marks != Marks.PROGRAM and not (outline.marks == Marks.TITLE and is_exported):
        return None
    if not named:
        message = "the list does not name its faction"
        return InputError.of(message, "unknown-catalog", help=Help(Action.NAME_CATALOG))
    hints = (factions.did_you_mean(setting.text.rpartition(" - ")[2]) for setting in named[:2])
    hint = next(filter(None, hints), "")
    names = join_words([f'"{setting.text[:60]}"' for setting in named[:2]], "or")
    message = f"no faction of {game_finder.where_sought(search)} is called {names}{hint}"
    if hint:
        return InputError.of(message, "unknown-catalog", line=named[0].line.number)
    return game_finder.no_faction_error(message, search, line=named[0].line.number)
