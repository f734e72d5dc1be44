"""The way of a pasted text to a list: its form, its outline, its game, and then the placer."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from armybuilder.builder.new_lists import with_usual_house
from armybuilder.exchange import game_finder
from armybuilder.exchange.fenced_lists import with_outside_lines
from armybuilder.exchange.foreign_names import require_english
from armybuilder.exchange.forms import read_outlines
from armybuilder.exchange.house_line import is_house_line, read_house_line
from armybuilder.exchange.link.fragment import has_link, without_links
from armybuilder.exchange.link.reader import read_link
from armybuilder.exchange.nearest_game import explained
from armybuilder.exchange.outline import Outline
from armybuilder.exchange.placer.draft import Draft
from armybuilder.exchange.placer.placer import place
from armybuilder.exchange.placer.stated_costs import with_typed_costs
from armybuilder.exchange.programs.app_phrases import spell_out
from armybuilder.exchange.programs.old_world_mark import is_saved_list
from armybuilder.exchange.second_list import refuse_second_list
from armybuilder.exchange.spreadsheet.reader import find_sheet
from armybuilder.exchange.text.fences import fenced_list
from armybuilder.exchange.text.lines import FENCE
from armybuilder.exchange.text.paste import Paste
from armybuilder.exchange.text.quotes import unquote
from armybuilder.exchange.typed_games import only_fit, require_picks
from armybuilder.files.decoding import JSON_FORMS, form_of
from armybuilder.files.disk import CATALOGUE_ENDINGS, nearby, relative_reference
from armybuilder.files.source import parse_data
from armybuilder.library.catalogs import Library
from armybuilder.library.installed.store import faction_title
from armybuilder.lists.reader import read_list
from armybuilder.model.army import ArmyList
from armybuilder.model.catalog import Catalog
from armybuilder.model.help import Action, Help
from armybuilder.model.names import fold, join_words
from armybuilder.model.report import InputError
from armybuilder.resources import bundled_id, canonical

_TOML = re.compile(r"^ *+(?:catalog|format|kind) *+=", re.MULTILINE | re.IGNORECASE)


def is_stored(text: str) -> bool:
    """Whether it holds a list as we store one, so that nothing has to be interpreted."""
    return _is_list_file(text) or _is_link(text)


def _is_link(text: str) -> bool:
    """A link in the notes or comments of one of our own forms is only a part of that list."""
    if not has_link(text) or _is_list_file(text):
        return False
    rest = Paste(without_links(text))
    is_our_text = any(term.key == "catalog" and "(version" in term.value for term in rest.terms)
    return not (is_our_text or find_sheet(rest))


def _is_list_file(text: str) -> bool:
    bare = FENCE.sub("", text)
    return form_of(bare) in JSON_FORMS or bool(_TOML.search(bare) or fenced_list(text))


def read_paste(
    text: str, file: str, library: Library, catalog: str = "", home: Path | None = None
) -> ArmyList:
    """`catalog` may be just a game. A list for the folder `home` gets that folder's house file."""
    if _is_link(text):
        return read_link(text, file, library)
    paste, origin = Paste(text, file), _Origin(file, library)
    try:
        if not paste.text.strip():
            raise InputError.of("the text is empty", "nothing-to-import")
        if (fenced := fenced_list(text)) and not is_saved_list(paste.text):
            return with_outside_lines(_list_file(fenced.inside, origin, catalog), fenced)
        is_json = form_of(paste.text) in JSON_FORMS
        if (
            not is_saved_list(paste.text)
            and _is_list_file(text)
            and (is_json or not find_sheet(paste))
        ):
            return _list_file(paste.text, origin, catalog)
        for outline in read_outlines(paste):
            refuse_second_list(paste, outline, library)
            place_on_its_game = _place_ours if outline.is_ours else _place_a_programs
            if draft := place_on_its_game(outline, origin, catalog or library.house_game):
                break
        assert draft  # The last outline is that of a typed list, which is placed or refused.
        army = draft.finished()
        if not (army.name or outline.is_whole or outline.has_our_footer):
            army = replace(army, name=game_finder.faction_name(army.catalog))
        if home and not outline.is_whole:
            army = with_usual_house(army, library, home)
        army = with_typed_costs(army, draft.costs, draft.last_roster)
        says_so = any(term.key == "unattached" for term in outline.terms)
        return army if says_so else army.from_another_form()
    except InputError as error:
        problems = explained(error, paste, library, catalog or library.house_game).problems
        raise InputError(replace(p, file=p.file or file) for p in problems) from None


class _Origin(NamedTuple):
    """Where a text comes from. The paths in it, and in its list, start at its folder."""

    file: str
    library: Library

    @property
    def folder(self) -> Path:
        return Path(self.file).parent

    def relative(self, reference: str) -> str:
        """`reference` is an id, or a path from the working folder."""
        is_kept = bundled_id(reference) or Path(reference).is_absolute()
        if not reference or is_kept or not Path(reference).exists():
            return reference
        return relative_reference(Path(reference), self.folder)

    def given(self, catalog: str) -> str:
        """The reference for a catalog that the player names."""
        return self.relative(catalog and self.library.reference_for(catalog))

    def located(self, name: str, version: str) -> str:
        """The reference for a catalog that an export names."""
        if bundled_id(name):
            return name
        found = nearby(name, self.folder, CATALOGUE_ENDINGS)
        if found == name and "/" not in name and not os.path.lexists(self.folder / name):
            return self.library.games.faction_named(name, self.folder, version) or name
        return found


def _list_file(text: str, origin: _Origin, given: str) -> ArmyList:
    """TOML or JSON needs no outline. The catalog that is `given` wins over its own."""
    source, catalog = parse_data(text, origin.file), origin.given(given)
    if catalog and source.kind not in ("house", "catalog"):
        source.data = {key: value for key, value in source.data.items() if fold(key) != "catalog"}
        source.data["catalog"] = catalog
    return with_typed_costs(read_list(source, origin.library, origin.folder), {})


def _place_a_programs(outline: Outline, origin: _Origin, given: str) -> Draft | None:
    """Another program names factions, and never our catalogs."""
    search = game_finder.search_for(outline, origin.library, given)
    found = game_finder.find_catalog(outline, search, given, origin.file)
    if found is None:
        return None
    data_version = found.catalog.installed.version if found.catalog.installed else ""
    draft = _empty_draft(outline, origin, origin.relative(found.reference), "", data_version)
    title = faction_title(found.reference)
    if found.rivals:
        others = join_words(map(faction_title, found.rivals))
        draft.remark(1, f"it is read as {title}, which fits it better than {others}")
    if found.unopened:
        others = join_words(map(faction_title, found.unopened))
        draft.remark(1, f"it is read as {title}, since {others} cannot be opened")

    def ally(faction: str) -> tuple[Catalog, str] | None:
        other = game_finder.ally(faction, found, search)
        return other and (other.catalog, origin.relative(other.reference))

    spell_out(outline, found.catalog)
    for line, remark in outline.remarks:
        draft.remark(line.number, remark)
    place(outline, draft, ally)
    require_english(outline, draft)
    return draft


def _place_ours(outline: Outline, origin: _Origin, given: str) -> Draft | None:
    """Our own forms name their catalog, or else are tried on each bundled game."""
    library, named = origin.library, outline.catalog
    reference, data_version = origin.given(given), "" if given else named.data_version
    if named.line:
        reference = reference or origin.located(named.name, named.version)
        try:
            library.open(reference, origin.folder, version=data_version)
        except InputError as error:
            advice = Help(Action.NAME_CATALOG)
            raise InputError.of(
                str(error), "unknown-catalog", origin.file, named.line, help=advice
            ) from None

    def placed_on(reference: str) -> Draft:
        draft = _empty_draft(outline, origin, reference, named.version, data_version)

        def ally(name: str) -> tuple[Catalog, str]:
            army = draft.army
            other = origin.located(name, army.catalog_version)
            return library.open(other, origin.folder, army.house_ref, army.data_version), other

        return place(outline, draft, ally)

    if reference:
        draft = placed_on(reference)
    else:
        draft = only_fit([placed_on(game) for game in library.games.to_try()])
    require_picks(draft, outline.is_whole)
    return draft


def _empty_draft(
    outline: Outline, origin: _Origin, reference: str, version: str, data_version: str
) -> Draft:
    """A list with no forces yet, under the house file that the text names."""
    library, houses = origin.library, [term for term in outline.terms if term.key == "house"]
    catalog = library.open(reference, origin.folder, version=data_version)
    army = ArmyList(
        catalog,
        canonical(reference),
        catalog_version=version or catalog.version,
        data_version=catalog.installed.version if catalog.installed else "",
        file=origin.file,
    )
    skipped = []
    for term in houses:
        text = unquote(term.value)
        if term is not houses[0] or not text:
            skipped.append((term, "a list names one house file"))
            continue
        try:
            house = read_house_line(text) if is_house_line(text) else nearby(text, origin.folder)
            housed = library.open(reference, origin.folder, house, data_version)
            army = replace(army, catalog=housed, house_ref=house)
        except InputError as error:
            # A friend's list is still worth having without the friend's house file.
            skipped.append((term, f"the list is read without it: {error.problems[0].message}"))
    draft = Draft(army)
    for term, why in skipped:
        draft.skip_text(term.line, term.written, why)
    return draft
