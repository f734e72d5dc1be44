"""What the catalog area offers, and the edit that taking an offer makes."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from armybuilder.engine.defaults import first_force_type
from armybuilder.engine.editing import Edit
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.catalog import Slot
from armybuilder.model.names import fold
from armybuilder.solve.choices import Choice, Chooser


class Offer(NamedTuple):
    heading: str
    parent: Node | None  # None: it starts a new force
    pick: Pick
    choice: Choice | None = None  # None: a name typed for a slot that takes any

    @property
    def is_blocked(self) -> bool:
        return bool(self.choice and self.choice.blocked and not displaced(self))

    @property
    def is_taken(self) -> bool:
        """An option that its pick already has."""
        if not (self.choice and self.parent and self.parent.is_pick):
            return False
        return any(child.option is self.choice.option for child in self.parent.children)

    def rank(self, search: str) -> tuple[bool, ...]:
        """The least is what a search most likely means."""
        if not search.strip():
            return ()
        option, wanted = self.choice and self.choice.option, fold(search)
        names = [fold(name) for name in (option.name, *option.entry.aliases)] if option else []
        return wanted not in names, not any(wanted in name for name in names), self.is_blocked

    def fits(self, search: str) -> bool:
        if self.choice is None:
            return True
        option = self.choice.option
        names = (
            option.name,
            *option.entry.aliases,
            *(use.shown for use in option.keywords),
            self.heading,
        )
        text = " ".join(map(fold, names))
        return all(fold(word) in text for word in search.split())


def offers_for(roster: Roster, target: Node | None) -> list[Offer]:
    """For a force or a pick. Where a force has its leader, the other leaders start a new one."""
    chooser = Chooser(roster)
    if target and target.is_pick:
        choices = chooser.on_pick(target)
        return [
            Offer(c.option.groups[-1].name if c.option.groups else "Options", target, c.pick, c)
            for c in choices
        ]
    kind = target.spec.type if target else first_force_type(roster.catalog)
    led = {
        slot
        for slot in kind.slots
        if slot.single and target and any(p.slot == slot.id for p in target.children)
    }
    own = list(chooser.in_force(target, but=led)) if target else []
    new = chooser.as_new_force(kind) if led or not target else []
    offers = [Offer(c.slot.name if c.slot else "", target, c.pick, c) for c in own]
    return offers + [Offer(f"New {kind.name.lower()}", None, c.pick, c) for c in new]


def open_slots(target: Node | None) -> list[Slot]:
    if target is None or target.is_pick:
        return []
    return [slot for slot in target.spec.type.slots if slot.open]


def typed_offers(target: Node | None, search: str) -> list[Offer]:
    name = search.strip()
    return [Offer(s.name, target, Pick(name, slot=s.id)) for s in open_slots(target) if name]


def displaced(offer: Offer) -> Node | None:
    """The option that makes room, when only a full group stands in the way."""
    choice, parent = offer.choice, offer.parent
    if not choice or not choice.blocked or not parent or not parent.is_pick:
        return None
    for group in reversed(choice.option.groups):
        if any(rule.id == choice.blocked.rule for rule in group.rules):
            others = [
                c
                for c in parent.children
                if group in c.option.groups and c.option is not choice.option
            ]
            return max(
                reversed(others),
                key=lambda other: sum(o.number for o in others if o.option is other.option),
                default=None,
            )
    return None


def taken(offer: Offer, roster: Roster, current: Node | None) -> ArmyList:
    edit = Edit(roster)
    if offer.parent is None:
        kind = current.force.spec.type if current else first_force_type(roster.catalog)
        return edit.add_force(roster, Force(kind, roster.catalog, (offer.pick,))).army()
    if other := displaced(offer):
        edit.remove(other)
    return edit.add(offer.parent, replace(offer.pick, where=())).army()
