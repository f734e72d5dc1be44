"""What a pick starts with when it is added."""

from __future__ import annotations

from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node
from armybuilder.model.army import Force, Pick
from armybuilder.model.options import Option


def starting_pick(parent: Node, option: Option, slot: str, wanted: tuple[Pick, ...] = ()) -> Pick:
    return Pick(written_name(option, parent.offers), slot=slot, options=wanted)


def starting_force(parent: Node, force: Force) -> Force:
    return force
