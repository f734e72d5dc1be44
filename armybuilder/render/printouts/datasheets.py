"""The datasheets of a list: what is on each, and which rules they share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from armybuilder.builder.pick_summary import PickSummary
from armybuilder.engine.checker import Checked
from armybuilder.engine.partners import hosts_in
from armybuilder.engine.roster import Node, PickNode
from armybuilder.engine.titles import node_title
from armybuilder.engine.unit_models import has_track
from armybuilder.model.entries import Cell, Info
from armybuilder.model.report import InputError
from armybuilder.render.colours import accent_of
from armybuilder.render.printouts.blocks import (
    CASUALTIES,
    MOST_BOXES,
    Block,
    CarriedProfile,
    Passage,
    Track,
    boxes_for,
)
from armybuilder.render.printouts.building_text import is_for_building
from armybuilder.render.printouts.cards import MOST_CARDS, house_mark, needs_no_card, price_of
from armybuilder.render.printouts.carried_profiles import (
    borne,
    carried_by,
    keyword_blocks,
    keyword_line,
    keywords_of,
    parts_printed_with,
)
from armybuilder.render.printouts.joined_units import apart_where_joined, joined_groups
from armybuilder.render.printouts.pictures import picture_of
from armybuilder.render.printouts.save_columns import with_saves
from armybuilder.render.printouts.tables import (
    ProfileTable,
    SortedProfiles,
    sort_profiles,
    text_block,
    wording_of,
)
from armybuilder.render.printouts.wounds import on_paper, track_title, wound_tracks
from armybuilder.render.summary import summarise

LONGEST_REPEATED = 330  # letters in all, of an ability that is printed on each unit that has it
LONGEST_OWN_RULE, LONGEST_ASIDE = 400, 40
LETTERS_IN_HALF = 54  # of a table's figures, beside which its names still have room


class Datasheet(NamedTuple):
    node: PickNode
    title: str
    label: str
    band: str  # its slot, or what brings it
    cost: str
    copies: int
    accent: str
    picture: str
    models: tuple[ProfileTable, ...]
    tables: tuple[ProfileTable, ...]
    abilities: tuple[Block, ...]
    shared: tuple[Block, ...]  # only named here, and spelt out on the reference page
    options: tuple[PickSummary, ...]
    tracks: tuple[Track, ...]
    cooldowns: tuple[tuple[str, Cell], ...]
    keywords: str
    footer: str
    joiners: tuple[Datasheet, ...] = ()  # the units that are attached to it, on the same sheet

    @property
    def is_broad(self) -> bool:
        tables = (*self.models, *self.tables)
        is_broad = any(sum(t.letters) + 1.5 * len(t.letters) > LETTERS_IN_HALF for t in tables)
        return is_broad or any(joiner.is_broad for joiner in self.joiners)

    @property
    def longest_cooldown(self) -> int:
        return min(max(1, *(boxes_for(cell) for _, cell in self.cooldowns)), MOST_BOXES)

    @property
    def printed_tracks(self) -> Sequence[Track]:
        return on_paper(self.tracks)

    def track_name(self, track: Track) -> str:
        title = track_title(track, self.tracks)
        if track.note and title == track.stat != CASUALTIES:
            title = track.name  # The note speaks of wounds already.
        return f"{title} ({track.note})" if track.note else title


class PrintedUnit(NamedTuple):
    """A pick that gets a datasheet, with the parts that share it."""

    pick: PickSummary
    copies: int
    parts: list[Node]
    carried: list[CarriedProfile]
    profiles: SortedProfiles

    @property
    def node(self) -> PickNode:
        return self.pick.node


def _stands_alone(node: PickNode) -> bool:
    """A unit that a mere option brings, as a lore brings what its spells summon."""
    is_unit = node.option.entry.kind == "unit" and any(map(has_track, node.option.info))
    return is_unit and node.top is not node and node.top.option.entry.kind == "upgrade"


def printed_unit(pick: PickSummary, copies: int = 1, *, is_building: bool = False) -> PrintedUnit:
    node = pick.node
    parts = list(parts_printed_with(node, _stands_alone))
    carried = carried_by(node, 1, parts)
    profiles = sort_profiles(carried, node.name)
    texts = (t for t in profiles.texts if is_building or not is_for_building(t.info, node.catalog))
    profiles = profiles._replace(models=with_saves(profiles.models, parts), texts=tuple(texts))
    return PrintedUnit(pick, copies, parts, carried, profiles)


def printed_units(checked: Checked) -> list[PrintedUnit]:
    units = []
    for force in summarise(checked).forces:
        for slot in force.slots:
            for pick in (one for equal in slot.picks for one in apart_where_joined(equal)):
                units.append(printed_unit(pick, sum(copy.number for copy in pick.copies)))
                for inner in filter(_stands_alone, pick.node.descendants()):
                    units.append(printed_unit(PickSummary([inner]), inner.number))
    return units


def _is_rule(info: Info) -> bool:
    return info.kind == "rule" or bool(info.id and not info.cells)


def _shared_wordings(units: Sequence[PrintedUnit]) -> set[str]:
    """Long texts that several units have, and the game's own rules, which any unit might."""
    uses = {(unit.node.name, wording_of(one)) for unit in units for one in unit.profiles.texts}
    users = Counter(text for _, text in uses)
    shared = {text for text, n in users.items() if n > 1 and n * len(text) > LONGEST_REPEATED}
    for unit in (unit for unit in units if unit.profiles.models or unit.profiles.tables):
        for one in (one for one in unit.profiles.texts if _is_rule(one.info)):
            text = wording_of(one)
            is_common = users[text] > 1 or one.owner_kind == "upgrade"
            if len(text) > (LONGEST_ASIDE if is_common else LONGEST_OWN_RULE):
                shared.add(text)
    return shared


def _told_apart(texts: Sequence[CarriedProfile]) -> Iterator[CarriedProfile]:
    """Texts of one name and type that differ, as two bases do, say whose they are."""
    for one in texts:
        key = one.info.name, one.info.type_name
        twins = (
            o for o in texts if (o.info.name, o.info.type_name) == key and o.owner != one.owner
        )
        if one.info.name and one.info.cells and any(twins):
            one = one._replace(info=replace(one.info, name=f"{one.info.name} ({one.owner})"))
        yield one


def _remarks(node: PickNode) -> Iterator[Block]:
    pick = node.pick
    if pick and pick.attached:
        yield Passage("Attached to", pick.attached, "own")
    if joiners := [joiner for joiner, host in hosts_in(node.roster).items() if host is node]:
        yield Passage("Joined by", ", ".join(map(node_title, joiners)), "own")
    if pick and pick.notes:
        yield Passage("Notes", pick.notes, "own")
    if node.unresolved:
        yield Passage("", "This name is not in the catalog.", "aside")


def datasheet(unit: PrintedUnit, shared: set[str], mark: str = "") -> Datasheet:
    node, profiles = unit.node, unit.profiles
    blocks = {
        text_block(c, node.name): c.info.name and wording_of(c) for c in _told_apart(profiles.texts)
    }
    keywords = keywords_of(node, unit.carried)
    bearers = (part for part in unit.parts if part.option.entry.kind != "upgrade" or part is node)
    house = node.catalog.house
    is_house = house and any(part.option.entry.from_house for part in unit.parts)
    return Datasheet(
        node,
        unit.pick.name,
        unit.pick.shown_label,
        node.force.spec.type.slot(node.slot).name if node.top is node else node.parent.name,
        price_of(unit.pick),
        unit.copies,
        accent_of((*node.keywords, *node.top.keywords), node.catalog),
        picture_of(node),
        profiles.models,
        profiles.tables,
        (
            *(block for block, wording in blocks.items() if wording not in shared),
            *keyword_blocks([(name, k) for name, k in keywords if k.kind == "keyword" or k.text]),
            *_remarks(node),
        ),
        tuple(block for block, wording in blocks.items() if wording in shared),
        unit.pick.options,
        tuple(wound_tracks(node, unit.parts, has_stat_line=bool(profiles.models))),
        tuple((part.name, cell) for part, cell in borne(node)),
        keyword_line(bearers, node.catalog),
        " · ".join(filter(None, [house_mark(house) if house and is_house else "", mark])),
    )


def screen_datasheet(node: PickNode) -> Datasheet:
    """For one pick in the builder, with the game's own rules set apart to open on a tap."""
    unit = printed_unit(PickSummary([node]), is_building=True)
    return datasheet(unit, _shared_wordings([unit]))


def list_datasheets(
    checked: Checked, units: Sequence[PrintedUnit], *, per_copy: bool
) -> list[Datasheet]:
    verdict = checked.report.verdict
    mark = "" if verdict == "legal" else f"{verdict} list"
    units = [unit for unit in units if unit.carried or not needs_no_card(unit.node)]
    if sum(unit.copies if per_copy else 1 for unit in units) > MOST_CARDS:
        message = f"the list has more than {MOST_CARDS:,} datasheets to print"
        raise InputError.of(message, "size-limit", checked.report.file)
    shared = _shared_wordings(units)
    sheets = [datasheet(unit, shared, mark) for unit in units]
    return [s._replace(copies=1) for s in sheets for _ in range(s.copies)] if per_copy else sheets


def joined_sheets(sheets: Sequence[Datasheet]) -> list[Datasheet]:
    """Each unit's sheet, with those of the units that are attached to it inside."""
    return [
        sheets[host]._replace(joiners=tuple(sheets[place] for place in joiners))
        for *joiners, host in joined_groups([sheet.node for sheet in sheets])
    ]
