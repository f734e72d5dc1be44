"""The file model of a supplement's `[odds]` table."""

from typing import Annotated, Literal, Required

from pydantic import Field, with_config
from typing_extensions import TypedDict

from armybuilder.catalog.supplement.conventions_model import Pattern, Patterns
from armybuilder.catalog.targets_model import TargetSpec
from armybuilder.files.value_types import CLOSED, Name, Names

Characteristic = Literal[
    "attacks", "hit", "strength", "wound", "penetration", "damage", "keywords",
    "toughness", "save", "wounds", "invulnerable",
]  # fmt: skip
Effect = Literal[
    "rapid-fire", "blast", "cleave", "torrent", "heavy", "indirect-fire", "conversion",
    "sustained-hits", "lethal-hits", "twin-linked", "lance", "anti", "devastating-wounds", "melta",
    "ignores-cover", "ignores-penalties", "precision", "extra-attacks", "pistol",
    "two-hits", "auto-wound", "mortal", "anti-rend", "charge-damage", "companion", "nothing",
]  # fmt: skip


@with_config(CLOSED)
class WeaponKeywordSpec(TypedDict):
    """How the data spells one effect."""

    pattern: Annotated[Pattern, Field(description="Its groups are `x`, `roll` and `against`.")]
    source: Annotated[Name, Field(description="A key of [sources].")]


@with_config(CLOSED)
class StandardWeaponSpec(TypedDict):
    """A weapon by which to say how much a unit can take."""

    name: Name
    profile: Annotated[dict[str, str], Field(description="By characteristic, as in the data.")]
    source: Name


@with_config(CLOSED)
class OddsSpec(TypedDict, total=False):
    """A game's attack sequence, and the words in which its data gives that its figures."""

    sequence: Required[Literal["one-by-one", "grouped-saves", "damage-pool"]]
    source: Required[Annotated[Name, Field(description="That of the sequence, in [sources].")]]
    third_party: Annotated[Names, Field(description="The sources that are not the game's own.")]
    ranged: Annotated[Names, Field(description="The types of ranged weapons' profiles.")]
    melee: Names
    characteristics: dict[Characteristic, Names]
    ward: Annotated[Name, Field(description="The heading of the save that ignores damage.")]
    mode: Annotated[Pattern, Field(description="Profiles with one `weapon` are alternatives.")]
    keywords: dict[Effect, WeaponKeywordSpec]
    stealth: Annotated[Pattern, Field(description="The rule that hinders shooting at a unit.")]
    absent: Annotated[
        Patterns, Field(description="Names of models and weapons that a unit does not start with.")
    ]
    invulnerable: Annotated[
        Patterns, Field(description="Whole texts of a save, with rolls `shooting` and `melee`.")
    ]
    champion: Annotated[Pattern, Field(description="The option that gives one more attack.")]
    characters: Annotated[Names, Field(description="Models with these keywords are hit last.")]
    all_guns: Annotated[Names, Field(description="These fire pistols and other guns at once.")]
    no_cover: Annotated[Names, Field(description="Units with these keywords get no cover.")]
    bears_on_attack: Annotated[Patterns, Field(description="Words of an ability that may count.")]
    bears_on_defence: Patterns
    no_bearing: Annotated[Patterns, Field(description="Names of abilities that never count.")]
    target: list[TargetSpec]
    weapon: list[StandardWeaponSpec]
