"""Lays a house file over a catalog."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from armybuilder.catalog.community_rules import CommunityWords, community_rule, nowhere_else
from armybuilder.catalog.file_model import CATALOG_KEYS, EntrySpec, HouseFile, HouseSpec
from armybuilder.catalog.house.references import is_players_own, player_references
from armybuilder.catalog.targets import target_profile
from armybuilder.catalog.toml.blueprint import Blueprint, LocatedTable, id_of, names_of, tables
from armybuilder.catalog.toml.declared_names import attempt
from armybuilder.files.source import Place, Source
from armybuilder.files.value_types import is_blank, validate
from armybuilder.lists.limits import limit_names, read_limits
from armybuilder.model.catalog import Catalog, House, Owned
from armybuilder.model.names import NameIndex, did_you_mean, fold, slug
from armybuilder.model.report import InputError
from armybuilder.model.rules import Comparison, Figure, Query, Rule, combined, has, same

_ADDED_TO = ("aliases", "keywords", "disputes", "unknown")
_MERGED = ("costs", "boxes", "abilities")


class HouseTables(NamedTuple):
    spec: HouseSpec
    source: Source

    @property
    def name(self) -> str:
        return self.spec.get("name") or Path(self.source.file).stem or "House rules"

    @property
    def citation(self) -> str:
        return f"house file {Path(self.source.file).name or 'in the list'}"


def read_house(source: Source) -> HouseTables:
    # Until it says what it is, it may be any file that a stranger's list points at.
    if source.kind != "house":
        raise InputError.of(
            'this is not a house file: it lacks kind = "house"', "bad-house", source.file
        )
    source.require_format()
    spec = validate(HouseFile, source.data, Place(source), CATALOG_KEYS)
    source.raise_faults()
    return HouseTables(spec, source)


def overlay(blueprint: Blueprint, house: HouseTables) -> None:
    """Changes the blueprint's entries, keywords and rules."""
    spec, top = house.spec, Place(house.source)
    _require_game(house, blueprint.spec["id"])
    blueprint.files.append(house.source)
    blueprint.is_trusted = False
    blueprint.add_sources(spec.get("sources", {}))
    keywords = {fold(id_of(keyword.spec)): keyword for keyword in blueprint.keywords}
    for keyword in tables(spec.get("keyword", []), top.at("keyword")):
        old = keywords.setdefault(fold(id_of(keyword.spec)), keyword)
        keyword.spec.setdefault("source", house.citation)
        if old is not keyword:
            old.spec = {**old.spec, **keyword.spec, "id": id_of(old.spec)}
            old.place = keyword.place
        else:
            blueprint.keywords.append(keyword)
    rules = tables(spec.get("rule", []), top.at("rule"))
    for rule in rules:
        rule.spec.setdefault("source", house.citation)
    replaced = {fold(rule.spec["id"]) for rule in rules}
    blueprint.rules = [
        rule for rule in blueprint.rules if fold(rule.spec["id"]) not in replaced
    ] + rules
    merger = _Merger(blueprint, house)
    for section, specs in (
        ("option", spec.get("option", [])),
        ("group", spec.get("group", [])),
        ("entry", spec.get("entry", [])),
    ):
        for table in tables(specs, top.at(section)):
            merger.lay(section, table)
    for index, reference in enumerate(spec.get("reference", [])):
        if not is_players_own(reference, catalog_is_community=False):
            merger.lay("reference", LocatedTable(reference, top.at("reference", index)))


def refuse_figures(house: HouseTables) -> None:
    for section in ("keyword", "entry", "option", "group"):
        if section in house.spec:
            message = (
                f"[[{section}]] can be laid over a TOML catalog only, not over BattleScribe data"
            )
            house.source.fault((section,), message, "bad-house")


def _require_game(house: HouseTables, *names: str) -> None:
    meant = house.spec.get("catalog")
    if meant and not {fold(meant), fold(Path(meant).stem)} & set(map(fold, names)):
        message = f'this house file is for "{meant}", and the list is for "{names[0]}"'
        house.source.fault(("catalog",), message, "bad-house")
        house.source.raise_faults()


class _Merger:
    def __init__(self, blueprint: Blueprint, house: HouseTables) -> None:
        self.blueprint = blueprint
        self.house = house
        everything = [table for section in blueprint.entries.values() for table in section]
        self.index = NameIndex(everything, lambda table: names_of(table.spec))
        self.sections = {id(t): name for name, inside in blueprint.entries.items() for t in inside}
        self.stat_ids = {fold(name): stat for name, stat in blueprint.stat_names().items()}

    def lay(self, section: str, table: LocatedTable[EntrySpec]) -> None:
        name = table.spec.get("name") or table.spec.get("id", "")
        found = self.index.find(table.spec.get("id", name)) or self.index.find(name)
        own = (t for t in found if self.sections[id(t)] == section)
        old = next(own, found[0] if found else None)
        if old:
            changes = cast(
                "EntrySpec", {k: v for k, v in table.spec.items() if k not in ("name", "id")}
            )
            old.spec, marks = self._merged(old.spec, changes)
            if marks:
                old.place, old.from_house = table.place, old.from_house | marks
        elif section == "entry" and "slots" not in table.spec:
            hint = self.blueprint.hint(self.index.did_you_mean, name)
            hint = hint or "; a new entry needs slots = [...]"
            table.place.fault(f'the catalog has no "{name}"{hint}', "dangling-reference")
        else:
            spec, marks = self._merged({"source": self.house.citation}, table.spec)
            self.blueprint.entries[section].append(LocatedTable(spec, table.place, marks))

    def _stats(self, written: dict[str, Any]) -> dict[str, Any]:
        given = ((key, value) for key, value in written.items() if not is_blank(value))
        return {self.stat_ids.get(fold(key), key): value for key, value in given}

    def _merged(self, old: EntrySpec, changes: EntrySpec) -> tuple[EntrySpec, frozenset[str]]:
        """The changed entry, and which of its figures the house gave. A blank changes nothing."""
        new: dict[str, Any] = dict(old)
        marks: set[str] = set()
        for key, value in cast("dict[str, Any]", changes).items():
            if key == "stats":
                value = self._stats(value)
                new[key] = {**new.get(key, {}), **value}
                marks.update(value)
            elif key == "profiles":
                new[key] = self._profiles(new.get(key, []), value, marks)
            elif key == "options":
                new[key] = self._options(new.get(key, []), value)
                marks.add(key)
            elif key in _MERGED:
                known = {fold(name): name for name in new.get(key, {})}
                value = {known.get(fold(k), k): v for k, v in value.items() if not is_blank(v)}
                new[key] = {**new.get(key, {}), **value}
                marks.update([key] if value else [])
            elif not is_blank(value):
                new[key] = [*new.get(key, ()), *value] if key in _ADDED_TO else value
                marks.add(key)
        if "points_per_model" in marks and is_blank(new.get("points")):
            new.pop("points", None)  # the cost that was unknown is now given by the model
        return cast("EntrySpec", new), frozenset(marks)

    def _profiles(self, old: list[Any], changes: list[Any], marks: set[str]) -> list[Any]:
        def key(profile: Any) -> str:
            return slug(profile.get("name") or profile["type"])

        profiles = list(old)
        for change in changes:
            stats = self._stats(change.get("stats", {}))
            marks.update(f"{key(change)}.{stat}" for stat in stats)
            at = next(
                (n for n, profile in enumerate(profiles) if key(profile) == key(change)), None
            )
            if at is None:
                profiles.append({**change, "stats": stats})
            else:
                profiles[at] = {**profiles[at], "stats": {**profiles[at].get("stats", {}), **stats}}
        return profiles

    def _options(self, old: list[Any], changes: list[EntrySpec]) -> list[EntrySpec]:
        """An option that the entry already has is changed for this entry alone."""
        options: list[EntrySpec] = [{"use": o} if isinstance(o, str) else o for o in old]
        for change in changes:
            name = fold(names_of(change)[0])
            at = next((n for n, o in enumerate(options) if name in map(fold, names_of(o))), None)
            base: EntrySpec = {} if at is None else options[at]
            if "use" in change:
                options += [change] if at is None else []
                continue
            if shared := self.index.first(base["use"]) if "use" in base else None:
                base = shared.spec
            spec, marks = self._merged(base, change)
            self.blueprint.inline_marks[id(spec)] = marks
            if at is None:
                options.append(spec)
            else:
                options[at] = spec
        return options


def with_house(
    catalog: Catalog,
    house: HouseTables,
    *,
    imposed: bool,
    is_in_game: Callable[[str], bool] = nowhere_else,
    is_faction: Callable[[str], bool] = nowhere_else,
) -> Catalog:
    """Adds what a house file decides about whole lists: limits, bans, waivers and severities.

    `is_in_game` knows the names of its whole game, since a rule may name another faction's unit.
    """
    spec, top = house.spec, Place(house.source)
    game = [catalog.installed.reference.partition("/")[0]] if catalog.installed else []
    _require_game(house, *game, catalog.id, catalog.name, *(catalog.system or ())[:2])
    banned = enumerate(spec.get("ban", ()))
    by = "the event's rules" if imposed else "the house file"
    bans = [_ban(name, by, catalog, house, top.at("ban", n), is_in_game) for n, name in banned]
    rules = catalog.rules + tuple(filter(None, bans))
    if catalog.system:  # a TOML catalog has taken the house's rules into its blueprint
        rules = _with_community_rules(rules, house, CommunityWords(catalog, is_in_game))
    # Listing the catalog's rules compiles all its entries, so it waits for a file that names one.
    stated = catalog.rule_ids if spec.get("waive") or spec.get("severity") else ()
    ids = {*stated, *(f"limit-{limit.key}" for limit, _ in limit_names(catalog))}
    by_fold = {fold(rule): rule for rule in (*ids, *(rule.id for rule in rules))}

    def rule_id(name: str, place: Place) -> str:
        if fold(name) not in by_fold:
            hint = did_you_mean(name, by_fold.values())
            place.fault(f'there is no rule "{name}"{hint}', "dangling-reference")
        return by_fold.get(fold(name), name)

    references = player_references(
        spec.get("reference", []),
        top.at("reference"),
        catalog,
        lambda name: is_in_game(name) or is_faction(name),
    )
    owned = spec.get("collection")
    decided = House(
        house.name,
        house.source.file,
        tuple(
            limit._replace(from_house=True)
            for limit in read_limits(
                {k: v for k, v in spec.get("limits", {}).items() if not is_blank(v)},
                catalog,
                top.at("limits"),
            )
        ),
        tuple(rule_id(name, top.at("waive", n)) for n, name in enumerate(spec.get("waive", ()))),
        {
            rule_id(name, top.at("severity", name)): s
            for name, s in spec.get("severity", {}).items()
        },
        None if owned is None else tuple(Owned(*item) for item in owned.items()),
        imposed,
        spec.get("made_up", False),
        tuple(rule["id"] for rule in spec.get("rule", ())),
        tuple(keyword.get("name") or id_of(keyword) for keyword in spec.get("keyword", ())),
        tuple(references),
        tuple(map(target_profile, spec.get("target", ()))),
    )
    house.source.raise_faults()
    return replace(catalog, rules=rules, house=decided)


def _with_community_rules(
    rules: tuple[Rule, ...], house: HouseTables, words: CommunityWords
) -> tuple[Rule, ...]:
    """A rule that has the id of one of the supplement's takes its place."""
    sources, own = house.spec.get("sources", {}), dict[str, Rule | None]()
    for table in tables(house.spec.get("rule", []), Place(house.source).at("rule")):
        spec, place = table.spec, table.place
        if fold(spec["id"]) in own:
            place.at("id").fault(f'two rules have the id "{spec["id"]}"', "duplicate")
        source = spec.get("source", house.citation)
        compiled = partial(community_rule, spec, words, sources.get(source, source))
        own[fold(spec["id"])] = attempt(place, compiled, "bad-rule")
    return (*(rule for rule in rules if fold(rule.id) not in own), *filter(None, own.values()))


def _ban(
    name: str,
    by: str,
    catalog: Catalog,
    house: HouseTables,
    place: Place,
    is_in_game: Callable[[str], bool],
) -> Rule | None:
    options, keyword = catalog.everything.find(name), catalog.keyword_index.first(name)
    marked = [o for o in catalog.root.choices if fold(f"[{name}]") in fold(o.name)]
    if not (options or keyword or marked):
        if not is_in_game(name):
            hint = catalog.everything.did_you_mean(name)
            place.fault(f'the catalog has no "{name}" to ban{hint}', "dangling-reference")
        return None
    title = options[0].name if options else keyword.name if keyword else name
    tags = [option.entry.id for option in options] or [keyword.id if keyword else name]
    tags += [option.entry.id for option in marked]
    return Rule(
        f"ban-{slug(title)}",
        Comparison(Query("count", same("entry"), "list"), "<=", Figure(0)),
        "Banned: {name}",
        f"{{name}} is banned by {by}",
        f"{title} is banned by {by}",
        house.citation,
        each=combined("any", *map(has, tags)),
    )
