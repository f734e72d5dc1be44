"""The builder's screen: its areas, and keeping them in step with the list."""

from __future__ import annotations

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option as Row

from armybuilder.engine.roster import Node
from armybuilder.engine.titles import force_title, node_title
from armybuilder.model.report import Problem
from armybuilder.render.summary import summarise
from armybuilder.render.text import one_line
from armybuilder.tui import rows
from armybuilder.tui.offers import Offer, offers_for, open_slots, typed_offers
from armybuilder.tui.session import Session

# A node's place in a way that outlives an edit: its force, then each pick on the way down.
Address = tuple[int, tuple[tuple[str, str, int], ...]]


def _alike(node: Node) -> list[Node]:
    return [
        n for n in node.parent.children if (n.option.path, n.slot) == (node.option.path, node.slot)
    ]


def address_of(node: Node) -> Address:
    steps = []
    while node.is_pick:
        steps.append((node.option.path, node.slot, _alike(node).index(node)))
        node = node.parent
    return list(node.roster.all_forces()).index(node), tuple(reversed(steps))


def node_at(address: Address, forces: list[Node]) -> Node | None:
    """Where the node has gone, the nearest one above it."""
    if not forces:
        return None
    node = forces[min(address[0], len(forces) - 1)]
    for path, slot, place in address[1]:
        found = [
            child for child in node.children if (child.option.path, child.slot) == (path, slot)
        ]
        if not found:
            break
        node = found[min(place, len(found) - 1)]
    return node


class Board(Container):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "Back", show=False)]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.here: Address = (0, ())
        self.equipping: Address | None = None  # the pick whose options the catalog area shows
        self._offers: list[Offer] = []
        self._offered_to: object = None
        self._offer_rows: list[Offer | None] = []
        self._army_rows: list[Node | None] = []
        self._problems: list[tuple[Problem, Node | None, Text]] = []
        self.search = Input(placeholder="Type to search; Enter adds", id="search", compact=True)
        self.catalog = OptionList(id="offers", compact=True)
        self.army = OptionList(id="army", classes="area")
        self.problems = OptionList(id="problems", classes="area")
        self.detail = Static(id="detail-text")

    def compose(self) -> ComposeResult:
        yield Static(id="headline")
        yield Vertical(self.search, self.catalog, id="catalog", classes="area")
        yield self.army
        yield VerticalScroll(self.detail, id="detail", classes="area")
        yield self.problems

    def on_mount(self) -> None:
        self.catalog.can_focus = False  # the search box steers it
        self.army.border_title = "Army"
        self.query_one("#detail").border_title = "Details"
        self.redraw()
        self.search.focus()

    @property
    def node(self) -> Node | None:
        return node_at(self.here, self.session.forces)

    @property
    def offer(self) -> Offer | None:
        place = self.catalog.highlighted
        return None if place is None else self._offer_rows[place]

    def redraw(self) -> None:
        checked = self.session.checked
        summary = summarise(checked)
        self.query_one("#headline", Static).update(
            rows.headline(summary, checked, self.session.is_changed)
        )
        lines = list(rows.army_rows(summary))
        self._army_rows = [line.node for line in lines]
        self._problems = list(rows.problem_rows(checked))
        with self.prevent(OptionList.OptionHighlighted):
            self.army.set_options([Row(line.line, disabled=line.node is None) for line in lines])
            self.problems.set_options([line for _, _, line in self._problems])
        serious = sum(problem.severity != "note" for problem, _, _ in self._problems)
        self.problems.border_title = f"Problems: {serious or 'none'}"
        self.go_to(self.node)

    def go_to(self, node: Node | None) -> None:
        """A copy that shares its row with others, or a part that is missing, leads to its row."""
        while node and node.is_pick and node not in self._army_rows:
            twins = (other for other in _alike(node) if other in self._army_rows)
            node = next(twins, node.parent)
        if node and node in self._army_rows:
            self.here = address_of(node)
            with self.prevent(OptionList.OptionHighlighted):
                self.army.highlighted = self._army_rows.index(node)
            self.army.scroll_to_highlight()
        self.refresh_offers()

    def refresh_offers(self) -> None:
        forces, roster = self.session.forces, self.session.checked.roster
        target = node_at(self.equipping or (self.here[0], ()), forces)
        if self.equipping and not (target and target.is_pick):
            self.equipping = None
        if self._offered_to != (roster, target):
            self._offered_to, self._offers = (roster, target), offers_for(roster, target)
            self.list_offers(keep_place=True)
        title = (
            "Catalog"
            if target is None
            else f"Options of {node_title(target)}"
            if target.is_pick
            else f"Add to {force_title(target)}"
        )
        area = self.query_one("#catalog")
        area.border_title = Text(one_line(title))
        area.border_subtitle = "Esc: back" if self.equipping else "Tab: to the army and its keys"
        self.describe()

    def list_offers(self, *, keep_place: bool = False) -> None:
        """What can be taken comes first under each heading; a search keeps the order."""
        before, search = self.offer if keep_place else None, self.search.value
        target = node_at(self.equipping or (self.here[0], ()), self.session.forces)
        headings: dict[str, list[Offer]] = {}
        for offer in (*(o for o in self._offers if o.fits(search)), *typed_offers(target, search)):
            headings.setdefault(offer.heading, []).append(offer)
        self._offer_rows, lines = [], []
        for heading, offers in headings.items():
            offers.sort(key=lambda offer: offer.is_blocked and not offer.is_taken)
            self._offer_rows += [None, *offers]
            lines += [
                Row(rows.two_sided(heading, style="bold"), disabled=True),
                *(Row(rows.offer_line(o)) for o in offers),
            ]
        if not search.strip() and (names := [slot.name for slot in open_slots(target)]):
            hint = Text(one_line(f"{', '.join(names)}: type any name"), "italic")
            self._offer_rows.insert(0, None)
            lines.insert(0, Row(hint, disabled=True))
        with self.prevent(OptionList.OptionHighlighted):
            self.catalog.set_options(lines or [Row(Text("Nothing matches."), disabled=True)])
            places = [(place, offer) for place, offer in enumerate(self._offer_rows) if offer]
            same = (
                n
                for n, o in places
                if before and (o.heading, o.pick.name) == (before.heading, before.pick.name)
            )
            best = min(places, key=lambda pair: pair[1].rank(search), default=(None, None))[0]
            self.catalog.highlighted = next(same, best)
        self.catalog.scroll_to_highlight()

    def describe(self) -> None:
        focused, place = self.screen.focused, self.problems.highlighted
        if focused is self.problems and place is not None:
            text = rows.problem_text(self._problems[place][0])
        elif focused is self.army and (node := self.node):
            text = rows.node_text(node)
        elif focused is not None and focused.id == "detail":
            return
        else:
            text = rows.offer_text(self.offer, self.session.army.catalog) if self.offer else Text()
        self.detail.update(text)
        self.query_one("#detail").scroll_home(animate=False)

    def clear_search(self, *, keep_place: bool) -> None:
        """With its place kept, Enter again adds another of the same."""
        with self.prevent(Input.Changed):
            self.search.value = ""
        self.list_offers(keep_place=keep_place)
        self.describe()

    def equip(self, node: Node) -> None:
        self.equipping, self.search.value = address_of(node), ""
        self.catalog.highlighted = None
        self.search.focus()
        self.refresh_offers()

    def action_back(self) -> None:
        if self.search.value and self.search.has_focus:
            self.search.value = ""
        else:
            self.here, self.equipping = self.equipping or self.here, None
            self.army.focus()
            self.go_to(self.node)

    def on_key(self, event: events.Key) -> None:
        moves = {
            "down": "cursor_down",
            "up": "cursor_up",
            "pagedown": "page_down",
            "pageup": "page_up",
        }
        if self.search.has_focus and event.key in moves:
            event.stop()
            getattr(self.catalog, f"action_{moves[event.key]}")()

    def on_descendant_focus(self) -> None:
        if self.problems.has_focus and self.problems.highlighted is None and self._problems:
            self.problems.highlighted = 0
        self.describe()

    def on_input_changed(self) -> None:
        if self.search.value == "/":  # the key that leads here, pressed when already here
            self.search.value = ""
        self.list_offers()
        self.describe()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self.army and (node := self._army_rows[event.option_index]):
            self.here, self.equipping = address_of(node), None
            self.refresh_offers()
        self.describe()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self.problems and (node := self._problems[event.option_index][1]):
            self.equipping = None
            self.army.focus()
            self.go_to(node)
