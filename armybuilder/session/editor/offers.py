"""What can be added to a force or a pick, under the headings that a player sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from armybuilder.builder.absences import why_absent
from armybuilder.builder.edits import Add, AddForce, Edit
from armybuilder.builder.menus import force_menus, menu_for, offer_of, starting_menu
from armybuilder.builder.offers import offers_to
from armybuilder.builder.roles import Role, role_of
from armybuilder.engine.roster import ForceNode, Node, PickNode
from armybuilder.engine.titles import node_title
from armybuilder.model.report import InputError
from armybuilder.render.menu_words import group_heading, offer_name, price_text
from armybuilder.session.editor.open_list import STALE, OpenList
from armybuilder.session.editor.places import ListPick

if TYPE_CHECKING:
    from armybuilder.builder.offers import Objection, Offer
    from armybuilder.render.printouts.datasheets import Datasheet


def _message(objection: Objection | None) -> str:
    return objection.message if objection else ""


class OfferView:
    """One thing that can be taken, with `edits.take`.

    Its price and objections are found by trying it on the list, when one of them is first read.
    That is slow for hundreds of offers, so read them only for the offers that are in view.
    """

    def __init__(self, offer: Offer) -> None:
        self._offer = offer
        self.name, self.option, self.slot = offer.name, offer.option, offer.slot
        self.catalog = offer.parent.catalog
        self.place_id = offer.to or ""  # It is empty where the offer starts a new force.
        self.is_option = isinstance(offer.parent, PickNode)

    @property
    def title(self) -> str:
        return offer_name(self._offer)

    @property
    def written_name(self) -> str:
        """The name that means just this in a list's file."""
        return self._offer.written

    @property
    def place_title(self) -> str:
        return node_title(self._offer.parent)

    @property
    def new_force_type(self) -> str:
        """The id of the kind of force that it would start, if any."""
        parent = self._offer.parent
        return parent.spec.type.id if isinstance(parent, ForceNode) and not self.place_id else ""

    @property
    def is_repeatable(self) -> bool:
        """Whether a player may well take several in a row, as they would not a force's leader."""
        parent = self._offer.parent
        leads = isinstance(parent, ForceNode) and parent.spec.type.slot(self.slot).single
        return bool(self.place_id) and not leads

    @property
    def keywords(self) -> list[str]:
        return [use.shown for use in self.option.keywords]

    @property
    def role(self) -> Role:
        """Whether it is a unit, a choice for the whole army, or a display switch."""
        parent = self._offer.parent
        if not isinstance(parent, ForceNode):
            return "unit"
        return role_of(self.option, parent.spec.type.slot(self.slot), self.catalog)

    @property
    def held(self) -> int:
        """How many are there already."""
        return self._offer.held

    @property
    def price(self) -> str:
        """The change in the list's main cost. It is empty where there is none."""
        return price_text(self._offer)

    @property
    def blocked(self) -> str:
        """Why a rule forbids it, if one does."""
        return _message(self._offer.blocked)

    @property
    def caution(self) -> str:
        """The warning that it would bring, or the rule that it would leave unchecked."""
        return _message(self._offer.caution)

    @property
    def drawback(self) -> str:
        """Its caution, unless that is for something still to be added, or for its unknown price."""
        return _message(self._offer.drawback)

    @property
    def swaps(self) -> str:
        """The name of the option that it takes the place of, in a group that is full."""
        return self._offer.swaps or ""

    @property
    def only_adds(self) -> bool:
        """False where it also takes something away, or splits one copy off from the others."""
        return isinstance(self.edit, Add | AddForce)

    @property
    def edit(self) -> Edit:
        return self._offer.edit

    def previewed(self) -> Node | None:
        """What it would add, as that would stand in the list."""
        return self._offer.previewed()

    def datasheet(self) -> Datasheet | None:
        """The datasheet of what it would add."""
        added = self.previewed()
        return ListPick(added).datasheet() if isinstance(added, PickNode) else None


class AbsentOffer(OfferView):
    """An entry that a force is not offered. It is shown only to a player who searches for it."""

    @property
    def blocked(self) -> str:
        return why_absent(self._offer)


class OfferGroup(NamedTuple):
    """The offers to one slot of a force, or from one group of a pick's options."""

    name: str
    title: str  # its name with how full it is
    new_force: str  # the name of the kind of force that each of its offers would start, if any
    offers: list[OfferView]

    @property
    def holds_no_units(self) -> bool:
        return all(offer.role != "unit" for offer in self.offers)


def offer_groups(opened: OpenList, place_id: str | None) -> list[OfferGroup]:
    """The offers to a force, or to one copy of a pick. With no id, those that start a force.

    A force's settings come after its units.
    """
    version, place = opened.builder.version, opened.node(place_id) if place_id else None
    if isinstance(place, PickNode):
        menus = [menu_for(version, place)]
    else:
        menus = force_menus(version, place if isinstance(place, ForceNode) else None)
    groups = [
        OfferGroup(
            group.name,
            group_heading(menu, group),
            menu.parent.name if menu.is_new else "",
            [OfferView(offer) for offer in group.offers],
        )
        for menu in menus
        for outer in menu.groups()
        for group in outer.all_groups()
    ]
    return sorted(groups, key=lambda group: bool(group.offers) and group.holds_no_units)


def absent_from(
    opened: OpenList, force_id: str | None, groups: list[OfferGroup]
) -> list[OfferView]:
    """One for each of the catalog's entries whose name is in none of the force's `groups`."""
    named = {offer.name for group in groups for offer in group.offers}
    offers = offers_to(opened.builder.version, _force_or_first(opened, force_id))
    return [*{o.name: AbsentOffer(o) for o in offers if o.name not in named}.values()]


def find_absent(opened: OpenList, force_id: str | None, option_path: str, slot: str) -> OfferView:
    """One of `absent_from` that a page showed earlier."""
    force = _force_or_first(opened, force_id)
    return AbsentOffer(_found(offer_of(opened.builder.version, force, option_path, slot)))


def _force_or_first(opened: OpenList, force_id: str | None) -> Node:
    """With no id, the force that the list would start with."""
    if force_id:
        return opened.node(force_id)
    return force_menus(opened.builder.version, None)[0].parent


def find_offer(opened: OpenList, place_id: str, option_path: str, slot: str = "") -> OfferView:
    """An offer that a page showed earlier. To a pick, it is for every copy."""
    place = opened.node(place_id)
    return OfferView(_found(offer_of(opened.builder.version, place, option_path, slot)))


def find_starting_offer(
    opened: OpenList, force_type: str, option_path: str, slot: str
) -> OfferView:
    """An offer that a page showed earlier, and that starts a force of this type."""
    kinds = (kind for kind in opened.army.catalog.force_types if kind.id == force_type)
    offers = (o for kind in kinds for o in starting_menu(opened.builder.version, kind).offers)
    fitting = (o for o in offers if (o.option.path, o.slot) == (option_path, slot))
    return OfferView(_found(next(fitting, None)))


def _found(offer: Offer | None) -> Offer:
    if offer is None:
        raise InputError.of("That is not on offer here.", STALE)
    return offer
