"""A game, as data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, NamedTuple

from armybuilder.model.attachments import ATTACHMENT_RULES, AttachmentRules
from armybuilder.model.conventions import Conventions
from armybuilder.model.dialects import NATIVE, Dialect
from armybuilder.model.entries import Entry, Info, Keyword, KeywordUse, Stat
from armybuilder.model.lazy import kept, once
from armybuilder.model.names import NameIndex, fold
from armybuilder.model.numbers import Number
from armybuilder.model.options import Option, index_options
from armybuilder.model.report import InputError
from armybuilder.model.rules import Rule, Severity, Value
from armybuilder.model.supplement import Supplement
from armybuilder.model.targets import TargetProfile
from armybuilder.model.turn import PlayerReference, Turn

GENERAL_RULES = {
    "wrong-slot",
    "not-an-option",
    "write-in-differs",
    "collection",
    "ready-army",
    "hidden",
    "hidden-group",
    "not-offered",
    "attached",
    *ATTACHMENT_RULES,
}


class CostType(NamedTuple):
    id: str
    name: str
    default_limit: Number | None = None
    hidden: bool = False


class Slot(NamedTuple):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    single: bool = False  # holds one pick, so adding another starts a new force
    open: bool = False  # takes any name
    keyword: str = ""  # holds the picks whose primary keyword this is, wherever they are written


@dataclass(frozen=True, eq=False, repr=False)
class ForceType:
    """A kind of force. `entry` holds its own rules, costs and profiles."""

    id: str
    name: str
    entry: Entry
    slots: tuple[Slot, ...]
    plural: str = ""
    title: str = ""  # such as "{leader}'s company", where leader is a slot
    budget: Value | None = None
    notation: str = ""
    children: Sequence[ForceType] = ()
    quotas: Sequence[Entry] = ()  # rules on whole slots or keywords, with their modifiers
    # Limits on a category that count within one pick, such as one magic weapon for each hero.
    inner_quotas: Sequence[Entry] = ()

    @once
    def slot_index(self) -> NameIndex[Slot]:
        """One slot's name can be another's id, and then the id wins."""
        ids = {fold(slot.id) for slot in self.slots}
        return NameIndex(
            self.slots, lambda s: (s.id, *(n for n in (s.name, *s.aliases) if fold(n) not in ids))
        )

    @once
    def slot_by_keyword(self) -> dict[str, Slot]:
        return {slot.keyword: slot for slot in reversed(self.slots) if slot.keyword}

    @once
    def is_led(self) -> bool:
        """Whether each force of this kind starts with its leader."""
        return any(slot.single for slot in self.slots)

    def slot_for(self, keywords: Sequence[KeywordUse]) -> Slot:
        """The last slot takes what has no primary keyword, or one that the force lacks."""
        primary = next((use.id for use in keywords if use.primary), "")
        return self.slot_by_keyword.get(primary, self.slots[-1])

    def slot(self, slot_id: str) -> Slot:
        return next((slot for slot in self.slots if slot.id == slot_id), Slot(slot_id, slot_id))


class ReadyForce(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    force_type: str
    picks: tuple[tuple[str, str, int], ...]  # slot, entry id, count
    source: str


class Aid(NamedTuple):
    """Something to print for play: a text, a table to fill in, or a number of tokens."""

    name: str
    text: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()  # "{force}" stands for one row for each force
    tokens: int = 0


class GameCounter(NamedTuple):
    """Something that each player keeps count of in a game, such as victory points."""

    name: str
    per_force: bool = False  # each force of the list is a player


class Limit(NamedTuple):
    """An agreed bound on a cost, on the number of forces, or on a slot of each force."""

    kind: Literal["cost", "forces", "slot"]
    id: str
    key: str
    low: Number | None
    high: Number | None
    from_house: bool = False


class Owned(NamedTuple):
    name: str
    copies: int


class System(NamedTuple):
    """The game that a catalog of one faction belongs to."""

    id: str
    name: str
    version: str


class Installed(NamedTuple):
    """Where a catalog of an installed game comes from."""

    reference: str  # as in "game/Faction"
    version: str
    current: str  # the version that new lists get


class House(NamedTuple):
    """What a house file decides, apart from the figures that it lays over the catalog."""

    name: str
    file: str  # empty for one that its list carries
    limits: tuple[Limit, ...] = ()
    waive: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = {}
    collection: tuple[Owned, ...] | None = None
    imposed: bool = False  # by an organiser, who does not honour the lists' own waivers
    made_up: bool = False  # its figures are examples, and are marked so wherever they show
    rules: tuple[str, ...] = ()  # the ids of those that it adds or replaces
    keywords: tuple[str, ...] = ()  # the names of those that it adds or changes
    references: tuple[PlayerReference, ...] = ()
    targets: tuple[TargetProfile, ...] = ()  # for odds, in place of the standard ones

    @property
    def file_name(self) -> str:
        return PurePath(self.file).name


def _nameless(tag: str) -> str:
    return ""


NameKind = Literal["entry", "text", "stat"]  # a text is a profile or a rule


def _lacks_every_name(kind: NameKind, name: str) -> bool:
    return False


@dataclass(frozen=True, eq=False, repr=False)
class Catalog:
    id: str
    name: str
    version: str
    costs: tuple[CostType, ...]
    force_types: Sequence[ForceType]
    entries: Sequence[Entry]
    shared: Mapping[str, Entry]
    keywords: Mapping[str, Keyword]
    description: str = ""
    force_key: str = "force"
    rules: tuple[Rule, ...] = ()
    stats: Mapping[str, Stat] = field(default_factory=dict)
    references: tuple[Entry, ...] = ()
    ready: tuple[ReadyForce, ...] = ()
    aids: tuple[Aid, ...] = ()
    turn: Turn = field(default_factory=Turn)
    sources: Mapping[str, str] = field(default_factory=dict)
    unspent_name: str = "Unspent"
    house: House | None = None
    info: Sequence[Info] = ()  # rules that every force has
    system: System | None = None
    dialect: Dialect = NATIVE
    installed: Installed | None = None
    # Gives the name of any id in its data, or nothing for an id that is not there.
    name_of: Callable[[str], str] = _nameless
    conventions: Conventions = field(default_factory=Conventions)  # of a community game
    reference_of: Callable[[str], str] = _nameless  # opens another catalog of its game, by its id
    remarks: tuple[str, ...] = ()  # on the files that it was read from
    has_name: Callable[[NameKind, str], bool] = _lacks_every_name  # anywhere in its community data
    supplement: Supplement | None = None
    # The ids of its supplement's rules for all factions, any of which a house file may waive.
    supplement_rules: frozenset[str] = frozenset()
    is_data_only: bool = False  # any supplement was left out on purpose
    counters: tuple[GameCounter, ...] = ()

    @once
    def root(self) -> Option:
        """Stands for a force: its choices are the top-level entries."""
        return Option(Entry(self.id, self.name, children=self.entries), self.shared)

    @once
    def sound_choices(self) -> tuple[Option, ...]:
        """The top-level entries whose options can be listed. One with faulty data is left out."""
        listed = {}
        for top in self.root.choices:
            with suppress(InputError):
                listed[top] = top.offered
        return tuple(listed)

    @once
    def everything(self) -> NameIndex[Option]:
        """Top-level entries and their own options, to tell a misplaced name from an unknown one."""
        inner = {o.entry: o for top in self.sound_choices for o in top.choices}
        return index_options([*self.root.choices, *inner.values()])

    @once
    def own_card_entries(self) -> tuple[Entry, ...]:
        """The options that print on cards of their own."""
        inner = (o.entry for top in self.sound_choices for o in top.choices if o.entry.own_card)
        return tuple(dict.fromkeys(inner))

    @once
    def keyword_index(self) -> NameIndex[Keyword]:
        return NameIndex(self.keywords.values(), lambda k: (k.name, k.id, *k.aliases))

    @once
    def all_force_types(self) -> tuple[ForceType, ...]:
        found = list(self.force_types)
        for force_type in found:
            found += [child for child in force_type.children if child not in found]
        return tuple(found)

    @once
    def all_rules(self) -> tuple[Rule, ...]:
        """The catalog's own rules, and those of its top-level entries and their options."""
        options = [o for top in self.sound_choices for o in (top, *top.offered)]
        return tuple(dict.fromkeys([*self.rules, *(r for option in options for r in option.rules)]))

    @once
    def rule_ids(self) -> frozenset[str]:
        """Every id that can be waived."""
        groups = (o.entry for top in self.sound_choices for o in top.offered if o.entry.open)
        unlisted = {f"{group.id}-unlisted" for group in groups}
        own = {rule.id for rule in self.all_rules}
        return self.supplement_rules | own | unlisted | GENERAL_RULES

    @property
    def attachment_rules(self) -> AttachmentRules | None:
        return self.supplement.attachments if self.supplement else None

    @property
    def is_community(self) -> bool:
        """Whether it is BattleScribe or New Recruit data, and not a TOML catalog of our kind."""
        return self.dialect is not NATIVE

    @property
    def points(self) -> str:
        """The id of the main cost, which write-ins give and budgets spend."""
        return self.costs[0].id if self.costs else ""

    def slots_of(self, option: Option, force_type: ForceType) -> list[Slot]:
        """The slots of a force in which a top-level option belongs."""
        if self.dialect.slots_follow_keywords:
            return [force_type.slot_for(option.keywords)]
        return [slot for slot in force_type.slots if slot.id in option.entry.slots]

    def stands_apart(self, option: Option, is_nested: bool) -> bool:
        return self.dialect.copies_stand_apart and (not is_nested or option.has_own_choices)

    @kept
    def placements(self, force_type: ForceType) -> tuple[tuple[Option, Slot], ...]:
        """Each top-level option with each slot that takes it, slot by slot."""
        pairs = [(o, slot) for o in self.root.choices for slot in self.slots_of(o, force_type)]
        order = {slot.id: place for place, slot in enumerate(force_type.slots)}
        return tuple(sorted(pairs, key=lambda pair: order[pair[1].id]))
