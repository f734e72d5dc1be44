"""What each pane beside the army shows.

The pane NAME is drawn by templates/web/pane-NAME.html, which has these values as `p`. A function
gives None where its pane cannot show the place that the page's address names.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple
from zlib import crc32

from armybuilder.model.names import fold
from armybuilder.render.descriptions import listed_cost
from armybuilder.render.traits import telling_traits
from armybuilder.session.editor import places
from armybuilder.session.editor.figures import figure_page
from armybuilder.session.editor.offers import OfferView, absent_from, offer_groups
from armybuilder.session.editor.open_list import OpenList
from armybuilder.session.editor.places import ListForce, ListPick, ListPlace
from armybuilder.session.editor.switches import display_switches
from armybuilder.session.editor.unit_page import unit_page
from armybuilder.session.exports import export_forms
from armybuilder.web.http import Request

Values = dict[str, Any]


class AddRow(NamedTuple):
    offer: OfferView
    listed_cost: str  # It stands in until the offer's true price has been fetched.
    traits: list[str]
    search_words: str


class AddSection(NamedTuple):
    title: str
    rows: list[AddRow]
    is_for_search: bool  # It is for another slot, so only a search shows it.


def offer_key(offer: OfferView) -> str:
    """A part of an element's id that is the same after an edit, so that the focus can stay."""
    return f"{crc32(f'{offer.slot}/{offer.option.path}'.encode()):x}"


def _unit(opened: OpenList, place: ListPlace | None, request: Request) -> Values | None:
    return unit_page(opened, place)._asdict() if isinstance(place, ListPick) else None


def _add_rows(offers: list[OfferView], heading: str) -> list[AddRow]:
    """By name, with tagged names such as "Name [Legends]" last."""
    offers = sorted(offers, key=lambda offer: ("[" in offer.name, fold(offer.name)))
    traits = telling_traits([offer.option for offer in offers], offers[0].catalog) if offers else []
    return [
        AddRow(
            offer,
            listed_cost(offer.option, offer.catalog),
            own,
            " ".join([offer.name, *offer.option.entry.aliases, heading, *offer.keywords]),
        )
        for offer, own in zip(offers, traits, strict=True)
    ]


def _is_listed(offer: OfferView) -> bool:
    """Switches are among the settings, and an upgrade that is held needs no second copy."""
    return offer.role != "switch" and not (offer.option.entry.kind == "upgrade" and offer.held)


def _add(opened: OpenList, place: ListPlace | None, request: Request) -> Values:
    forces, only_slot = places.all_forces(opened), request.text("slot")
    if place:
        forces = [force for force in forces if force.id == place.force_id]
    force = forces[-1] if forces else None
    force_id = force.id if force else None
    groups = offer_groups(opened, force_id)
    sections = [
        AddSection(
            f"A new {group.new_force.lower()}" if group.new_force else group.title,
            rows,
            is_for_search=only_slot not in ("", group.offers[0].slot),
        )
        for group in groups
        if (rows := _add_rows(list(filter(_is_listed, group.offers)), group.name))
    ]
    open_slots = force.open_slots if force else []
    return {
        "force": force,
        "title": force.title if force else "the army",
        "sections": sorted(sections, key=lambda section: section.is_for_search),
        "absent": sorted(absent_from(opened, force_id, groups), key=lambda o: fold(o.name)),
        "is_narrowed": bool(only_slot),
        "open_slots": [slot for slot in open_slots if only_slot in ("", slot.id)],
    }


def _forces(opened: OpenList, place: ListPlace | None, request: Request) -> Values:
    homes = [places.force_home(opened, force.id) for force in places.all_forces(opened)]
    homes.append(places.force_home(opened))
    own_types = homes[-1].force_types
    own_ids = {kind.id for kind in own_types}
    return {
        "homes": [home for home in homes if home.force_types],
        "own_types": own_types,
        "ready": [ready for ready in opened.army.catalog.ready if ready.force_type in own_ids],
        "allies": places.allied_factions(opened) if own_types else [],
    }


def _force(opened: OpenList, place: ListPlace | None, request: Request) -> Values | None:
    return {"force": place} if isinstance(place, ListForce) else None


def _settings(opened: OpenList, place: ListPlace | None, request: Request) -> Values:
    blank = [(key, "") for key in places.unstated_limits(opened)]
    return {
        "limits": [*places.stated_limits(opened).items(), *blank],
        "switches": list(display_switches(opened)),
        "has_figures": bool(figure_page(opened).cards),
    }


def _share(opened: OpenList, place: ListPlace | None, request: Request) -> Values:
    forms, form = export_forms(), request.text("form")
    del forms["link"]  # It has a card of its own.
    return {"forms": forms, "form": form if form in forms else "text"}


def _problems(opened: OpenList, place: ListPlace | None, request: Request) -> Values:
    return {"figures": figure_page(opened)}


def _figures(opened: OpenList, place: ListPlace | None, request: Request) -> Values | None:
    page = figure_page(opened)
    return {"page": page} if page.cards else None


PANES: dict[str, Callable[[OpenList, ListPlace | None, Request], Values | None]] = {
    "unit": _unit,
    "add": _add,
    "forces": _forces,
    "force": _force,
    "settings": _settings,
    "share": _share,
    "problems": _problems,
    "figures": _figures,
    "odds": lambda opened, place, request: {},
}
