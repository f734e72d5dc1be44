"""Menus: offers, gathered by the place that they go to and grouped as the data groups them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from armybuilder.builder.count_limits import count_bounds, count_held
from armybuilder.builder.destinations import first_force_type
from armybuilder.builder.history import Version
from armybuilder.builder.list_tree import with_forces
from armybuilder.builder.offers import Offer, offers_to
from armybuilder.builder.views import PickView, pick_views
from armybuilder.engine.modifiers import unchosen_pick
from armybuilder.engine.resolver import resolve
from armybuilder.engine.roster import ForceNode, Node, PickNode
from armybuilder.engine.rule_batches import quotas
from armybuilder.model.army import Force
from armybuilder.model.catalog import ForceType, Slot
from armybuilder.model.options import Option


@dataclass(frozen=True)
class Group:
    """A slot of a force, or a group of a pick's options. `most` is None where nothing limits it."""

    name: str
    least: int
    most: int | None
    held: int  # with what its inner groups hold
    chosen: tuple[PickView, ...]
    offers: tuple[Offer, ...]
    groups: tuple[Group, ...] = ()
    option: Option | None = field(default=None, compare=False, repr=False)  # a slot has none

    def all_groups(self) -> Iterator[Group]:
        yield self
        for group in self.groups:
            yield from group.all_groups()


class Menu(NamedTuple):
    """The offers to one force or pick. A force that `is_new` is not in the list yet."""

    parent: Node
    offers: list[Offer]
    is_new: bool = False

    def groups(self) -> list[Group]:
        if isinstance(self.parent, ForceNode):
            return list(_slots(self.parent, self.offers))
        by_option = {offer.option: offer for offer in self.offers}
        filled = {group for option in by_option for group in option.groups}
        whole = _group(self.parent, self.parent.option, by_option, filled)
        held = sum(pick.count for pick in whole.chosen)
        loose = Group("Options", 0, None, held, whole.chosen, whole.offers)
        return [loose, *whole.groups] if whole.offers else list(whole.groups)


def _group(parent: Node, group: Option, offers: dict[Option, Offer], filled: set[Option]) -> Group:
    """Inner groups are left out unless they are `filled`, with an offer at some depth."""
    inner = tuple(_group(parent, one, offers, filled) for one in group.members if one in filled)
    least, most = count_bounds(parent, group) if group.is_group else (0, None)
    own = tuple(offers[member] for member in group.members if member in offers)
    chosen = pick_views(child for child in parent.children if child.option in group.members)
    return Group(group.name, least, most, count_held(parent, group), chosen, own, inner, group)


def _slots(force: ForceNode, offers: Sequence[Offer]) -> Iterator[Group]:
    for slot in force.spec.type.slots:
        if own := tuple(offer for offer in offers if offer.slot == slot.id):
            chosen = pick_views(pick for pick in force.children if pick.slot == slot.id)
            held = sum(pick.count for pick in chosen)
            yield Group(slot.name, *slot_bounds(force, slot), held, chosen, own)


def slot_bounds(force: ForceNode, slot: Slot) -> tuple[int, int | None]:
    stated = (x for x in force.roster.army.all_limits if (x.kind, x.id) == ("slot", slot.id))
    bounds = [(limit.low or 0, limit.high) for limit in stated]
    if slot.single:
        bounds.append((1, 1))
    bounds += [count_bounds(force, q) for q in quotas(force.spec.type) if slot.keyword in q.ids]
    mosts = [int(most) for _, most in bounds if most is not None]
    return int(max((least for least, _ in bounds), default=0)), min(mosts, default=None)


def menu_for(
    version: Version, parent: Node, *, hidden: bool = False, every_copy: bool = False
) -> Menu:
    """What is hidden is left out, unless it is asked for or is there already."""
    closed = () if hidden else _closed_groups(parent)
    offers = offers_to(version, parent, every_copy=every_copy, besides=closed)
    return Menu(parent, [offer for offer in offers if hidden or not offer.hidden or offer.held])


def _closed_groups(parent: Node) -> set[Option]:
    """A pick's hidden groups of which it holds nothing. These may have hundreds of options."""
    held = {group for child in parent.children for group in child.option.groups}
    closed: set[Option] = set()
    for group in parent.option.offered if isinstance(parent, PickNode) else ():
        is_unused = group.is_group and group not in held
        if is_unused and (
            not closed.isdisjoint(group.groups) or unchosen_pick(parent, group).hidden
        ):
            closed.add(group)
    return closed


def offer_of(version: Version, parent: Node, path: str, slot: str = "") -> Offer | None:
    """One offer, for all of a pick's copies, without the cost of a whole menu."""
    option = parent.offers.by_path.get(path)
    home = parent.spec.type.slot(slot) if isinstance(parent, ForceNode) else None
    return Offer(version, parent, option, home, every_copy=True) if option else None


def starting_menu(version: Version, kind: ForceType, *, hidden: bool = False) -> Menu:
    """The picks that would each start a force."""
    roster, spec = version.roster, Force(kind, version.roster.catalog)
    force = resolve(with_forces(roster, [*roster.army.forces, spec]), roster).by_id[spec.id]
    offers = menu_for(version, force, hidden=hidden).offers
    return Menu(force, [o for o in offers if kind.slot(o.slot).single or not kind.is_led], True)


def force_menus(version: Version, force: ForceNode | None) -> list[Menu]:
    """What can join one force. Where it has its leader, the other leaders start a new one."""
    if force is None:
        return [starting_menu(version, first_force_type(version.roster.catalog))]
    kind = force.spec.type
    led = {pick.slot for pick in force.children if kind.slot(pick.slot).single}
    offers = [o for o in menu_for(version, force).offers if o.slot not in led and o.can_join]
    return [Menu(force, offers), *([starting_menu(version, kind)] if led else [])]


def list_menus(version: Version, *, hidden: bool = False) -> Iterator[Menu]:
    roster = version.roster
    for force in roster.all_forces():
        yield menu_for(version, force, hidden=hidden)
    for kind in roster.catalog.force_types:
        if kind.is_led or (not roster.forces and len(roster.catalog.force_types) == 1):
            yield starting_menu(version, kind, hidden=hidden)
