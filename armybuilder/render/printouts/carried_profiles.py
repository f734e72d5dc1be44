"""The profiles and keywords that a pick has, with those of its options."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator

from armybuilder.engine.profiles import borrowed_profiles, profiles_of
from armybuilder.engine.roster import Node, PickNode
from armybuilder.model.catalog import Catalog
from armybuilder.model.entries import Cell, Info, Keyword, KeywordUse
from armybuilder.model.names import fold
from armybuilder.render.printouts.blocks import Block, CarriedProfile, Passage

FIGURE = re.compile(r"\bX\b")


def shown_keywords(uses: Iterable[KeywordUse], catalog: Catalog) -> list[tuple[str, Keyword]]:
    found = ((use, catalog.keywords.get(use.id)) for use in uses)
    return list({use.shown: k for use, k in found if k and use.shown and not k.hidden}.items())


def keyword_line(parts: Iterable[Node], catalog: Catalog) -> str:
    uses = (use for part in parts for use in part.keywords)
    return ", ".join(shown for shown, _ in shown_keywords(uses, catalog))


def keyword_blocks(keywords: list[tuple[str, Keyword]]) -> Iterator[Block]:
    yield from (Passage(shown, _filled_in(k, shown), "keyword") for shown, k in keywords if k.text)
    yield from (to_write(shown) for shown, k in keywords if k.kind == "keyword" and not k.text)
    if bare := ", ".join(shown for shown, k in keywords if k.kind == "category" and not k.text):
        yield Passage("Keywords", bare, "keyword")


def _filled_in(keyword: Keyword, shown: str) -> str:
    """The X in a keyword's text is what follows its name, as in "Guard 1"."""
    figure = shown.removeprefix(keyword.name).strip(" ()")
    return FIGURE.sub(lambda _: figure, keyword.text) if figure else keyword.text


def to_write(name: str) -> Passage:
    return Passage(name, "", "keyword to-write")


def borne(node: PickNode) -> list[tuple[PickNode, Cell]]:
    """The options that have their own card but are tracked on this pick's, each with its figure."""
    extras = (part for part in node.descendants() if part.option.entry.own_card)
    cells = ((part, c) for part in extras for info in profiles_of(part) for c in info.cells)
    return [(part, cell) for part, cell in cells if cell.stat.on_bearer]


def _mentioned(carried: list[CarriedProfile], catalog: Catalog) -> list[tuple[str, Keyword]]:
    """The keywords that a text grants or speaks of, which a player needs just as much."""
    text = " ".join(info.text for info, *_ in carried)
    words = dict(re.findall(r"(\w+)(?=( \d+\b)?)", text))
    known = (k for k in catalog.keywords.values() if k.text and k.kind == "keyword")
    return [(k.name + words[k.name], k) for k in known if k.name in words]


def keywords_of(node: Node, carried: list[CarriedProfile]) -> list[tuple[str, Keyword]]:
    own = shown_keywords(node.keywords, node.catalog)
    inner = shown_keywords(
        (use for part in sharing_its_card(node) for use in part.keywords), node.catalog
    )
    further = {k.id: (shown, k) for shown, k in (*_mentioned(carried, node.catalog), *inner)}
    owned = {keyword.id for _, keyword in own}
    return own + [(s, k) for s, k in further.values() if k.id not in owned and k.kind != "category"]


def parts_printed_with(node: Node, is_apart: Callable[[PickNode], bool]) -> Iterator[Node]:
    """A pick and its options, in the catalog's order, but for those that are printed apart."""
    yield node
    order = node.option.order
    for child in sorted(node.children, key=lambda child: order.get(child.option, len(order))):
        if not is_apart(child):
            yield from parts_printed_with(child, is_apart)


def sharing_its_card(node: Node) -> Iterator[Node]:
    return parts_printed_with(node, lambda option: option.option.entry.own_card)


def carried_by(
    node: Node, copies: int, parts: Iterable[Node] | None = None
) -> list[CarriedProfile]:
    """Each distinct profile once, owned by the kind of part that has the most of it."""
    found: dict[object, tuple[Info, dict[Node, int]]] = {}
    for part in sharing_its_card(node) if parts is None else parts:
        for info in (*profiles_of(part), *borrowed_profiles(part)):
            _, bearers = found.setdefault(
                (info.name or part.name, info.cells, info.text), (info, {})
            )
            if _repeats(part, info, bearers):
                del bearers[part.parent]
            bearers[part] = part.number
    carried = []
    for info, bearers in found.values():
        named = Counter[tuple[str, str]]()
        for part, number in bearers.items():
            named[part.name, part.option.entry.kind] += number
        (owner, kind), _ = named.most_common(1)[0]
        carried.append(CarriedProfile(info, owner, named.total() * copies // node.number, kind))
    return carried


def _repeats(part: Node, info: Info, bearers: Container[Node]) -> bool:
    """Whether its parent only lists what this part is, or has."""
    is_its_own = fold(info.name) == fold(part.name) or part.parent.option.entry.kind == "unit"
    return bool(info.cells) and part.parent in bearers and is_its_own
