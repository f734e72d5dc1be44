"""The file model of a standard target, which supplements and house files share."""

import re
from typing import Annotated, Required

from pydantic import AfterValidator, Field, PlainValidator, with_config
from typing_extensions import TypedDict

from armybuilder.files.value_types import CLOSED, Accepts, Count, Name, Names, Words


def _roll(value: object) -> int:
    if not (found := re.fullmatch(r" *([2-7]) *\+? *", str(value))):
        raise ValueError('a roll is from "2+" to "6+", or "7+" for none')
    return int(found[1])


def _figure(value: int) -> int:
    if not 1 <= value <= 200:
        raise ValueError("it is from 1 to 200")
    return value


Roll = Annotated[int, PlainValidator(_roll), Accepts({"type": ["integer", "string"]})]
Positive = Annotated[Count, AfterValidator(_figure)]


@with_config(CLOSED)
class TargetSpec(TypedDict, total=False):
    """A plain profile to work odds out against."""

    name: Required[Name]
    models: Positive
    wounds: Required[Annotated[Positive, Field(description="Of each model.")]]
    toughness: Positive
    save: Required[Roll]
    invulnerable: Roll
    ward: Annotated[Roll, Field(description="It ignores one point of damage, as Feel No Pain.")]
    keywords: Names
    source: Words
