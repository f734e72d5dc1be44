"""The file model of a supplement."""

from typing import Annotated, Literal, Required

from pydantic import Field, with_config
from typing_extensions import TypedDict

from armybuilder.catalog.file_model import CounterSpec, RuleSpec, TurnSpec
from armybuilder.catalog.supplement.attachments_model import AttachmentsSpec
from armybuilder.catalog.supplement.conventions_model import BuildingSpec, Patterns
from armybuilder.catalog.supplement.datasheets_model import DatasheetsSpec
from armybuilder.catalog.supplement.odds_model import OddsSpec
from armybuilder.files.value_types import CLOSED, Count, Flag, Name, Names, Version, Words


@with_config(CLOSED)
class SupplementRuleSpec(RuleSpec, total=False):
    """A rule of the game's rulebook that its data leaves out."""

    catalogues: Annotated[Names, Field(description="It holds only in these of [catalogues].")]
    except_catalogues: Annotated[Names, Field(description="It does not hold in these.")]
    replaces: Annotated[Name, Field(description="A rule of the data, where this one applies.")]


@with_config(CLOSED)
class FactionsSpec(TypedDict, total=False):
    """Which factions are listed after the current ones. Patterns are looked for in their names."""

    legacy: Annotated[Patterns, Field(description="Factions that are no longer current.")]
    sub_armies: Annotated[Patterns, Field(description="Those that are no army of their own.")]
    earlier_systems: Annotated[
        Names, Field(description="The ids of earlier editions that come in the same data.")
    ]


@with_config(CLOSED)
class WoundsSpec(TypedDict, total=False):
    """How mounts, crews and champions count towards a unit's models and wounds."""

    source: Required[Annotated[Name, Field(description="A key of [sources].")]]
    split_profiles: Annotated[
        Flag, Field(description="A model and all that it holds are one model; (+1) adds wounds.")
    ]
    promotions: Annotated[
        Patterns, Field(description="A group or profile of options that upgrade a plain model.")
    ]
    crews: Annotated[Patterns, Field(description="Options that are part of the model beside them.")]


@with_config(CLOSED)
class SupplementSpec(TypedDict, total=False):
    """An armybuilder supplement: what we know of a community game beyond its data."""

    kind: Required[Literal["supplement"]]
    format: Count
    name: Required[Name]
    version: Required[Version]
    system: Required[Annotated[Name, Field(description="The id of its game system.")]]
    include: Annotated[Name, Field(description="A file of tables that it shares with another.")]
    sources: dict[str, Words]
    catalogues: Annotated[dict[str, Name], Field(description="Each one's name, and its id.")]
    aliases: Annotated[
        dict[str, Name], Field(description="Other programs' names, each with the data's.")
    ]
    counter: list[CounterSpec]
    factions: FactionsSpec
    building: BuildingSpec
    datasheets: DatasheetsSpec
    turn: TurnSpec
    rule: list[SupplementRuleSpec]
    attachments: AttachmentsSpec
    wounds: WoundsSpec
    odds: OddsSpec
