"""The finder of the catalog that another program's text is of, by its faction and its units."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from armybuilder.exchange.outline import Outline, Setting
from armybuilder.exchange.placer import force_settings
from armybuilder.exchange.placer.lookup import (
    entries_for,
    faction_keys,
    is_faction_line,
    kind_named,
)
from armybuilder.exchange.text.items import parts
from armybuilder.exchange.text.marks import Marks
from armybuilder.library.catalogs import Library
from armybuilder.library.factions import Faction, folder_factions
from armybuilder.library.installed.store import faction_title, find_game, title_of
from armybuilder.model.catalog import Catalog
from armybuilder.model.help import Action, Help
from armybuilder.model.report import NOT_FETCHED, InputError
from armybuilder.resources import bundled_catalogs

FEWEST_NAMES = 3  # that tell a game by themselves
MOST_HINTS = 30
_FOLDER = re.compile(", which is not in .*")


class FoundCatalog(NamedTuple):
    catalog: Catalog
    reference: str  # from the working folder
    rivals: tuple[str, ...] = ()  # other games that have the faction too
    unopened: tuple[str, ...] = ()  # and those whose data for it is at fault


class FactionSearch(NamedTuple):
    """`game` and `version` narrow it to one installed game."""

    library: Library
    game: str = ""
    version: str = ""

    def factions(self) -> list[Faction]:
        return self.library.games.factions(self.game, self.version)

    def opened(self, reference: str) -> FoundCatalog:
        return FoundCatalog(self.library.open(reference, version=self.version), reference)


def search_for(outline: Outline, library: Library, given: str) -> FactionSearch:
    """`given` is what the player names: a catalog, or just an installed game."""
    name = given if given and "/" not in given and not Path(given).exists() else ""
    game = find_game(name or outline.game) if name or (outline.game and not given) else None
    if game is None or (library.data and not name):
        return FactionSearch(library)
    is_there = game.name == outline.game and outline.game_version in game.versions
    return FactionSearch(library, name or game.name, outline.game_version if is_there else "")


def find_catalog(
    outline: Outline, search: FactionSearch, given: str, file: str
) -> FoundCatalog | None:
    """None means that the text is not in this form after all.

    A form that has no marks of its own looks like a typed list. It holds only for a text that has
    no catalog's line, and is of a faction of community data.
    """
    is_sure = outline.marks == Marks.PROGRAM or outline.has_our_footer
    if not outline.units or (outline.catalog.line and not is_sure):
        return None
    if given and given != search.game:
        found = search.opened(search.library.reference_for(given))
        is_named = any(is_faction_line(setting, found.catalog) for setting in outline.settings)
        is_theirs = found.catalog.is_community and (is_named or outline.marks == Marks.TITLE)
        return found if is_sure or is_theirs else None
    if named := by_faction(outline, search, file):
        return named
    if not is_sure and not search.game:
        return None
    if known := by_names(outline, search, file):
        return known
    raise not_found(search, file)


def named_factions(texts: Sequence[str], factions: list[Faction]) -> list[list[Faction]]:
    """In ranks, from the most particular: a chapter comes after its legion, and says more."""
    places = {key: n for n, key in enumerate(key for text in texts for key in faction_keys(text))}
    ranks = {}
    for faction in factions:
        named = [keys for keys in map(faction_keys, faction.names) if keys[-1] in places]
        if named:
            ranks[faction] = max(
                (sum(k in places for k in keys), places[keys[-1]]) for keys in named
            )
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    return [list(rank) for _, rank in groupby(ranked, ranks.__getitem__)]


def hints_of(outline: Outline) -> list[str]:
    return [setting.whole for setting in outline.settings[:MOST_HINTS]]


def fitness(outline: Outline, catalog: Catalog) -> tuple[int, ...]:
    """How many it has of the units, the settings, their choices and the costs; how little it asks.

    Costs come last but one, since they change within an edition.
    """
    found = [(unit, entries_for(catalog, unit)) for unit in outline.units]
    priced = sum(
        any(o.base_cost(catalog.points) == u.cost for o in options) for u, options in found
    )
    settings = sum(
        bool(
            force_settings.holder_of(s, catalog)
            or kind_named(catalog, catalog.force_types, [s.whole])
        )
        for s in outline.settings[:MOST_HINTS]
    )
    choices = sum(
        bool(force_settings.holder_of(Setting(setting.line, choice), catalog))
        for setting in outline.settings[:MOST_HINTS]
        for choice in islice(parts(setting.text), MOST_HINTS)
    )
    units = sum(bool(options) for _, options in found)
    return units, settings, choices, priced, -len(catalog.root.starters)


def _best(
    outline: Outline, candidates: list[FoundCatalog], fewest: int, file: str
) -> FoundCatalog | None:
    if len(candidates) == 1:
        known = [sum(bool(entries_for(candidates[0].catalog, u)) for u in outline.units)]
        fits: list[tuple[int, ...]] = [tuple(known)]
    else:
        fits = [fitness(outline, found.catalog) for found in candidates]
    most = max(fits, default=(0,))
    priced = sum(unit.cost is not None for unit in outline.units) or len(outline.units)
    if most[0] < fewest or 2 * most[0] < priced:
        return None
    best = [found for found, own in zip(candidates, fits, strict=True) if own == most]
    if len(best) > 1:
        names = (f.reference if f.catalog.installed else Path(f.reference).name for f in best)
        choose = Help(Action.CHOOSE_CATALOG, tuple(f'"{name}"' for name in names))
        raise InputError.of(
            "the list fits several catalogs", "ambiguous-catalog", file, help=choose
        )
    games = (other.catalog.installed for other in candidates if other is not best[0])
    return best[0]._replace(rivals=tuple(game.reference for game in games if game))


def by_faction(outline: Outline, search: FactionSearch, file: str) -> FoundCatalog | None:
    for rank in named_factions(hints_of(outline), search.factions()):
        candidates, errors = [], dict[Faction, InputError]()
        for faction in rank:
            try:
                candidates.append(search.opened(faction.reference))
            except InputError as error:
                if error.problems[0].rule == NOT_FETCHED:
                    raise  # It may be the one that fits best.
                errors[faction] = error
        found = _best(outline, candidates, min(len(outline.units), 1), file)
        for faction, cause in errors.items():
            if found is None:
                raise _cannot_open(faction, cause, "")
            if setting := _setting_only_of(faction.game, outline, found.catalog, search):
                game = title_of(faction.game)
                why = f'the list is of {game}, going by "{setting.whole[:80]}", but '
                raise _cannot_open(faction, cause, why)
        if found:
            return found._replace(unopened=tuple(faction.reference for faction in errors))
    return None


def _cannot_open(faction: Faction, error: InputError, lead: str) -> InputError:
    first = error.problems[0]
    if first.rule != "missing-data" or not faction.game:
        return error
    cause = _FOLDER.sub(", which its data lacks", first.message)
    title = faction_title(faction.reference)
    return InputError.of(f"{lead}{title} cannot be opened: {cause}", first.rule)


def _setting_only_of(
    game: str, outline: Outline, catalog: Catalog, search: FactionSearch
) -> Setting | None:
    """A setting that the catalog lacks and the game has, going by any faction that opens."""
    strange = [
        setting
        for setting in outline.settings[:MOST_HINTS]
        if not (is_faction_line(setting, catalog) or force_settings.holder_of(setting, catalog))
    ]
    for faction in search.factions() if strange else ():
        with suppress(InputError):
            if faction.game == game:
                other = search.opened(faction.reference).catalog
                return next((s for s in strange if force_settings.holder_of(s, other)), None)
    return None


def faction_name(catalog: Catalog) -> str:
    """Without the wider names before it. A bundled game has no factions as catalogs."""
    return catalog.name.rpartition(" - ")[2] if catalog.is_community else ""


def by_names(outline: Outline, search: FactionSearch, file: str) -> FoundCatalog | None:
    """Among the bundled games, which are quick to open."""
    is_community = search.game or search.library.games.only_game
    candidates = [] if is_community else [search.opened(name) for name in bundled_catalogs()]
    named = [
        found
        for found in candidates
        if any(is_faction_line(s, found.catalog) for s in outline.settings)
    ]
    return _best(outline, named or candidates, 0 if named else FEWEST_NAMES, file)


def not_found(search: FactionSearch, file: str) -> InputError:
    message = f"the list names no faction of {where_sought(search)} that has its units"
    return no_faction_error(message, search, file)


def where_sought(search: FactionSearch) -> str:
    game = search.game or search.library.games.only_game
    return title_of(game) if game else str(search.library.data or "an installed game")


def no_faction_error(
    message: str, search: FactionSearch, file: str = "", line: int | None = None
) -> InputError:
    """Where only one game may be found, installing or naming another would not help."""
    if search.library.games.only_game:
        return InputError.of(
            f"{message}, so it may be for another game", "unknown-catalog", file, line
        )
    action = Action.NAME_CATALOG if search.game else Action.INSTALL_OR_NAME_CATALOG
    return InputError.of(message, "unknown-catalog", file, line, help=Help(action))


def ally(name: str, main: FoundCatalog, search: FactionSearch) -> FoundCatalog | None:
    if main.catalog.installed:
        game = main.catalog.installed.reference.partition("/")[0]
        search = search._replace(game=game, version=main.catalog.installed.version)
        factions = search.factions()
    else:
        is_file = main.catalog.is_community
        factions = list(folder_factions(Path(main.reference).parent)) if is_file else []
    ranks = named_factions([name], factions)
    return search.opened(ranks[0][0].reference) if ranks and len(ranks[0]) == 1 else None
