"""The file models of catalogs and house files."""

from typing import Annotated, Literal, Required

from pydantic import AfterValidator, BeforeValidator, Field, with_config
from typing_extensions import TypedDict

from armybuilder.catalog.targets_model import TargetSpec
from armybuilder.files.value_types import (
    CLOSED,
    AnyCase,
    AnyKeyCase,
    Count,
    Counts,
    Figure,
    Flag,
    LimitValue,
    Name,
    Names,
    StatValue,
    Version,
    Words,
    fold_keys,
    spelt_once,
)
from armybuilder.lists.file_model import OrName

SeverityName = Annotated[Literal["error", "warning", "note"], AnyCase]
Per = Annotated[Literal["list", "force"], AnyCase]
Stats = Annotated[dict[str, StatValue], AfterValidator(spelt_once)]
Figures = Annotated[dict[str, Figure], AfterValidator(spelt_once)]
# A bare name refers to a shared option or group; a table defines one in place.
Reference = BeforeValidator(lambda v: {"use": v} if isinstance(v, str) else fold_keys(v))


class Sourced(TypedDict, total=False):
    source: Annotated[Words, Field(description="Keys of [sources], or a citation.")]
    disputes: Annotated[Names, Field(description="Where sources disagree.")]
    unknown: Annotated[Names, Field(description="What is not known about it.")]


@with_config(CLOSED)
class StatSpec(TypedDict, total=False):
    """A figure that entries can have."""

    name: Words
    icon: Words
    track: Annotated[Flag, Field(description="Print that many boxes to tick.")]
    highlight: Annotated[Names, Field(description="Words that are printed as badges.")]
    replaces: Annotated[Name, Field(description="The stat that this one stands in for.")]
    bearer: Annotated[Name, Field(description="The keyword of the picks for which it does.")]
    on_bearer: Annotated[Flag, Field(description="Its boxes go on the card of the option's pick.")]


@with_config(CLOSED)
class ProfileTypeSpec(TypedDict, total=False):
    """A row of stats."""

    name: Words
    stats: Required[Names]


@with_config(CLOSED)
class ProfileSpec(TypedDict, total=False):
    """A further row of stats, such as an attack."""

    type: Required[Name]
    name: Words
    stats: Stats


@with_config(CLOSED)
class SlotSpec(TypedDict, total=False):
    """A part of a force."""

    id: Required[Name]
    name: Words
    aliases: Names
    min: Count
    max: Count
    single: Annotated[Flag, Field(description="Adding a second pick starts a new force.")]
    free: Annotated[Flag, Field(description="Its entries cost 0 unless they say otherwise.")]
    open: Annotated[Flag, Field(description="It takes any name.")]


@with_config(CLOSED)
class ForceTypeSpec(TypedDict, total=False):
    """A kind of force."""

    id: Required[Name]
    name: Words
    plural: Name
    title: Annotated[Words, Field(description="What to call one; {slot} is the pick there.")]
    budget: Annotated[Words, Field(description="An expression for the points that it may spend.")]
    notation: Annotated[Words, Field(description='Its one-line form, as "Hero: Units; Cards".')]
    slots: Required[list[Annotated[SlotSpec, AnyKeyCase]]]
    forces: Annotated[Names, Field(description="The kinds of child force that it takes.")]


@with_config(CLOSED)
class KeywordSpec(Sourced, total=False):
    """Anything that classes entries."""

    name: Required[Name]
    id: Name
    kind: Annotated[Name, Field(description="Such as race, trait or box; by default, keyword.")]
    aliases: Names
    text: Words
    implies: Names
    colour: Annotated[Words, Field(description="The accent of its cards, as #rrggbb.")]


@with_config(CLOSED)
class EntrySpec(Sourced, total=False):
    """A unit, an option, a group of options, or a reference text."""

    name: Name
    use: Annotated[Name, Field(description="A shared option or group that this stands for.")]
    id: Name
    aliases: Names
    kind: Name
    slots: Names
    points: Annotated[Figure, Field(description='Its cost; "?" or left out when unknown.')]
    costs: Annotated[Figures, Field(description="Its other costs.")]
    size: Annotated[Counts, Field(description='How many models: a number or "min-max".')]
    points_per_model: Figure
    tiers: Annotated[dict[str, Figure], Field(description="The cost up to each size.")]
    per_model: Annotated[Flag, Field(description="An option paid for each model of its parent.")]
    min: Count
    max: Annotated[Counts, Field(description='A number, or "any". Options default to 1.')]
    per: Annotated[
        Per, Field(description="Where an entry's min and max count; the list by default.")
    ]
    per_points: Annotated[
        Count, Field(description="max is per this many full points of the limit.")
    ]
    requires: Words
    excludes: Words
    choose: Annotated[Counts, Field(description='Makes it a group: a number, "min-max" or "any".')]
    fewer: Annotated[SeverityName, Field(description="The severity of choosing too few.")]
    free: Annotated[Flag, Field(description="A group's options cost 0 unless they say otherwise.")]
    open: Annotated[
        Literal["silent", "note", "warning"], AnyCase, Field(description="It takes unlisted names.")
    ]
    options: list[Annotated["EntrySpec", Reference, OrName]]
    keywords: Names
    boxes: Annotated[Figures, Field(description="Copies in each box that holds it.")]
    profile: Name
    stats: Stats
    profiles: list[Annotated[ProfileSpec, AnyKeyCase]]
    text: Words
    disputed: Annotated[Names, Field(description='Stats, or "text", that `disputes` is about.')]
    abilities: dict[str, Words]
    own_card: Annotated[Flag, Field(description="An option that prints on a card of its own.")]
    when: Annotated[Words, Field(description="When an army's reference page shows this text.")]


@with_config(CLOSED)
class RuleSpec(TypedDict, total=False):
    """Something that must hold."""

    id: Required[Name]
    check: Required[Words]
    title: Words
    message: Words
    text: Words
    source: Words
    advice: Annotated[Words, Field(description="The way out, where no single edit mends it.")]
    severity: SeverityName
    when: Words
    each: Annotated[Words, Field(description="Check it for each pick that matches.")]
    per: Per
    force: Annotated[Name, Field(description="Check it in this kind of force only.")]


@with_config(CLOSED)
class ReadySpec(TypedDict, total=False):
    """A ready-made force."""

    name: Required[Name]
    aliases: Names
    force: Name
    source: Words
    picks: Required[dict[str, Names]]


@with_config(CLOSED)
class AidSpec(TypedDict, total=False):
    """A play aid that is printed with every list."""

    name: Required[Name]
    text: Words
    columns: Annotated[Names, Field(description="Makes it a table to fill in.")]
    rows: Annotated[Names, Field(description='"{force}" gives a row for each force.')]
    tokens: Annotated[Count, Field(description="Makes it this many tokens to cut out.")]


@with_config(CLOSED)
class CounterSpec(TypedDict, total=False):
    """Something that each player keeps count of in a game, such as victory points."""

    name: Required[Name]
    source: Required[Words]
    per_force: Annotated[Flag, Field(description="Each force of the list is a player.")]


@with_config(CLOSED)
class PhaseSpec(TypedDict, total=False):
    """A part of the turn. Its phrases are looked for as whole words, whatever their case."""

    name: Required[Name]
    signs: Annotated[Names, Field(description="Phrases that name it, besides its name.")]
    hints: Annotated[Names, Field(description="Phrases that point to it, where none is named.")]
    labels: Annotated[Names, Field(description="Its names in a timing stat or a profile's type.")]
    outside_turn: Annotated[Flag, Field(description="It is no part of every turn.")]
    source: Words


@with_config(CLOSED)
class TurnSpec(TypedDict, total=False):
    """The phases of the game, by which the turn reference sorts an army's abilities."""

    source: Words
    timing_stats: Annotated[Names, Field(description="Names of the stats that hold a timing.")]
    not_abilities: Annotated[Names, Field(description="Types of profile that are left out.")]
    phase: list[Annotated[PhaseSpec, AnyKeyCase]]


@with_config(CLOSED)
class HouseReferenceSpec(EntrySpec, total=False):
    """A reference text. With these keys it is the player's own, such as a stratagem."""

    cost: Annotated[StatValue, Field(description='What using it costs, such as "1 CP".')]
    phase: Annotated[Words, Field(description="When it is used.")]
    detachment: Annotated[Names, Field(description="The army must have one of these.")]
    faction: Annotated[Names, Field(description="The army must be of one of these.")]
    keyword: Annotated[Names, Field(description="One unit must have all of these.")]
    needs: Annotated[Names, Field(description="The army must have all of these, of any kind.")]


Entries = list[Annotated[EntrySpec, AnyKeyCase]]


class SharedTables(TypedDict, total=False):
    format: Count
    description: Words
    sources: dict[str, Words]
    keyword: list[Annotated[KeywordSpec, AnyKeyCase]]
    entry: Entries
    option: Entries
    group: Entries
    rule: list[Annotated[RuleSpec, AnyKeyCase]]


@with_config(CLOSED)
class CatalogSpec(SharedTables, total=False):
    """An armybuilder catalog: one game, as data."""

    kind: Required[Annotated[Literal["catalog"], AnyCase]]
    id: Required[Name]
    name: Required[Name]
    version: Version
    costs: Annotated[Names, Field(description='The kinds of cost; ["points"] by default.')]
    unspent: Annotated[Words, Field(description="What the game calls unspent points.")]
    stats: dict[str, Annotated[StatSpec, AnyKeyCase]]
    profiles: dict[str, Annotated[ProfileTypeSpec, AnyKeyCase]]
    force: Required[Annotated[list[Annotated[ForceTypeSpec, AnyKeyCase]], Field(min_length=1)]]
    ready: list[Annotated[ReadySpec, AnyKeyCase]]
    reference: Entries
    turn: Annotated[TurnSpec, AnyKeyCase]
    aid: list[Annotated[AidSpec, AnyKeyCase]]
    counter: list[Annotated[CounterSpec, AnyKeyCase]]


@with_config(CLOSED)
class HouseSpec(SharedTables, total=False):
    """An armybuilder house file: a group's own figures and rules, laid over a catalog."""

    kind: Required[Annotated[Literal["house"], AnyCase]]
    name: Words
    catalog: Annotated[Name, Field(description="The id of the catalog that it is meant for.")]
    made_up: Annotated[Flag, Field(description="Its figures are examples, and are marked so.")]
    reference: list[Annotated[HouseReferenceSpec, AnyKeyCase]]
    target: list[Annotated[TargetSpec, AnyKeyCase]]
    waive: Names
    ban: Names
    severity: dict[str, SeverityName]
    limits: dict[str, LimitValue]
    collection: dict[str, Count]
    data_version: Annotated[Version, Field(description="For `event`: the version of its game.")]
    write_ins: Annotated[Flag, Field(description="For `event`: write-in costs are taken.")]
    forces: Annotated[Names, Field(description="For `event`: the kinds of force that may play.")]


CatalogFile = Annotated[CatalogSpec, AnyKeyCase]
HouseFile = Annotated[HouseSpec, AnyKeyCase]
_SPECS = (StatSpec, ProfileSpec, SlotSpec, ForceTypeSpec, KeywordSpec, EntrySpec, RuleSpec)
CATALOG_KEYS = sorted(
    {k for s in (*_SPECS, ReadySpec, AidSpec, CatalogSpec, HouseSpec) for k in s.__annotations__}
)
