"""An event's rules as a few choices, which can be changed while the rest of their file stays."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from armybuilder.builder.destinations import starting_kinds
from armybuilder.builder.outcomes import changed_limits
from armybuilder.catalog.house.overlay import read_house
from armybuilder.event.new_rules import limit_key, require_valid, sample_catalog
from armybuilder.files.decoding import Text
from armybuilder.files.disk import read_text
from armybuilder.files.source import parse_toml
from armybuilder.library.catalogs import Library
from armybuilder.library.house_files import house_source
from armybuilder.library.houses import usual_house
from armybuilder.library.installed.store import find_game
from armybuilder.lists.editor import with_values
from armybuilder.lists.limits import limit_names, parse_limit, written_limit
from armybuilder.model.carried_house import CarriedHouse
from armybuilder.model.catalog import Catalog
from armybuilder.model.names import fold, unadorned
from armybuilder.model.report import InputError
from armybuilder.resources import bundled_id

_FIGURE_SECTIONS = ("entry", "option", "group")


class EventChoices(NamedTuple):
    name: str
    version: str  # of an installed game; with none, the event follows the current one
    limits: Mapping[str, str]  # as typed; a blank one is no limit
    forces: tuple[str, ...]  # with none, every kind may play
    bans: tuple[str, ...]
    takes_write_ins: bool
    takes_saved_figures: bool = False  # in place of any that the rules hold


class RulesText:
    """`folder` is where the text is saved, and `layout` how."""

    def __init__(self, text: str, folder: Path, layout: Text | None = None) -> None:
        self._text, self._folder, self._layout = text, folder, layout or Text(text)
        self._spec = read_house(parse_toml(text, "")).spec
        self._library = Library()
        self.game = self._spec.get("catalog", "")
        if not self.game:
            raise InputError.of("this house file names no game, so it is not an event's rules")
        self._installed = None if bundled_id(self.game) else find_game(self.game)
        self.versions = self._installed.versions if self._installed else []

    @classmethod
    def of_file(cls, path: Path) -> RulesText:
        read = read_text(path)
        return cls(read.text, path.parent, read)

    def _catalog_at(self, version: str) -> Catalog:
        return sample_catalog(self._library, self.game, self._installed, self._folder, version)

    @cached_property
    def _catalog(self) -> Catalog:
        """Rules whose version has been removed can still be opened, to choose another."""
        version = self._spec.get("data_version", "")
        return self._catalog_at(version if version in self.versions else "")

    @property
    def choices(self) -> EventChoices:
        spec, catalog = self._spec, self._catalog
        return EventChoices(
            spec.get("name", ""),
            spec.get("data_version", ""),
            {
                limit_key(parse_limit(key, 0, catalog), catalog): str(bound)
                for key, bound in spec.get("limits", {}).items()
            },
            tuple(spec.get("forces", ())),
            tuple(spec.get("ban", ())),
            spec.get("write_ins", False),
        )

    @property
    def limit_titles(self) -> dict[str, str]:
        """All that can be limited, by key. What sets the size of a game comes first."""
        catalog = self._catalog
        first = starting_kinds(catalog)[0]
        slots = {slot.id: slot.name for kind in catalog.all_force_types for slot in kind.slots}
        titles = {first.plural: first.plural} if first.is_led and first.plural else {}
        for limit, _ in limit_names(catalog):
            key = limit_key(limit, catalog)
            titles[key] = slots[limit.id] if limit.kind == "slot" else key
        return titles

    @property
    def force_kinds(self) -> list[str]:
        """Those to choose among. In a game with pools, each faction has a kind of its own."""
        catalog, stated = self._catalog, self._spec.get("forces", [])
        kinds = [] if catalog.conventions.pools.patterns else starting_kinds(catalog)
        names = [unadorned(kind.name) for kind in kinds] if len(kinds) > 1 else []
        return [*stated, *(name for name in names if fold(name) not in map(fold, stated))]

    @cached_property
    def saved_figures(self) -> dict[str, Any]:
        """The tables of figures that the organiser has typed for their own lists of this game."""
        path = usual_house(self._catalog, self._folder)
        if path is None or self._catalog.is_community:
            return {}
        try:
            tables = CarriedHouse(house_source(path, None).data).plain
        except InputError:
            return {}  # The rules do not need it, and the lists that name it report its fault.
        return {key: tables[key] for key in _FIGURE_SECTIONS if tables.get(key)}

    def with_choices(self, choices: EventChoices) -> bytes:
        """What the file is to hold. Raises InputError for rules that no event could run under."""
        if not choices.name:
            raise InputError.of("Give the event a name.", "bad-value")
        catalog = self._catalog_at(choices.version)
        typed = {key: bound.strip() for key, bound in choices.limits.items() if bound.strip()}
        limits = changed_limits((), typed, catalog)
        values = {
            "name": choices.name,
            "data_version": choices.version or None,
            "forces": list(choices.forces) or None,
            "ban": list(choices.bans),
            "write_ins": choices.takes_write_ins,
            "limits": {limit_key(limit, catalog): written_limit(limit) for limit in limits},
        }
        if choices.takes_saved_figures and self.saved_figures:
            values |= dict.fromkeys(_FIGURE_SECTIONS) | self.saved_figures
        text = with_values(self._text, values)
        require_valid(text, catalog, self._library)
        return self._layout.encoded(text)
