"""The inspector: finds a pick's stats, texts and options for the conditions that ask."""

from __future__ import annotations

import re

from armybuilder.engine.modifiers import unchosen_pick
from armybuilder.engine.profiles import may_be_renamed, some_profiles_of
from armybuilder.engine.roster import Node, PickInspector, PickNode
from armybuilder.model.entries import Cell, Info
from armybuilder.model.names import fold
from armybuilder.model.numbers import UNKNOWN, Amount, between, edges, parse
from armybuilder.model.rules import Filter

# A number with its unit or its plus, as in 6" or 3+.
_FIGURE = re.compile(r"""([-+]?\d+(?:\.\d+)?) ?(?:\+{1,2}|["”″]\+?|'')?""")
_NO_FIGURE = ("", "-", "–", "—", "n/a")


def _figures(node: Node, stat: str) -> list[Amount]:
    """The stat in each of a pick's own profiles. What is no plain number, as D6, is unknown."""

    def cells_of(info: Info) -> list[Cell]:
        return [cell for cell in info.cells if fold(cell.stat.name) == fold(stat)]

    profiles = some_profiles_of(node, lambda info: bool(cells_of(info)))
    texts = ((cell.value or "").strip() for profile in profiles for cell in cells_of(profile))
    matches = (_FIGURE.fullmatch(text) for text in texts if text.lower() not in _NO_FIGURE)
    figures = (match and parse(match[1]) for match in matches)
    return [UNKNOWN if figure is None else figure for figure in figures]


def profile_stat(node: Node, stat: str) -> Amount:
    """The highest in the pick's own profiles, or else in those of its nearest parts that have it.

    So a hero has the stats of his own model, and not those of the mount beneath it.
    """
    level = [node]
    while level:
        if ranges := [edges(figure) for part in level for figure in _figures(part, stat)]:
            return between(max(low for low, _ in ranges), max(high for _, high in ranges))
        level = [child for part in level for child in part.children]
    is_in_unit = node.option.entry.is_model and isinstance(node.parent, PickNode)
    # Where its unit holds the profiles, the data does not say which is this model's.
    if is_in_unit and (ranges := [edges(figure) for figure in _figures(node.parent, stat)]):
        return between(min(low for low, _ in ranges), max(high for _, high in ranges))
    return 0


def has_text(node: Node, name: str) -> bool:
    """Whether the pick, or any part of it, shows a profile or a rule of that name."""
    wanted = fold(name)

    def may_be_it(info: Info) -> bool:
        return fold(info.name) == wanted or may_be_renamed(info, node)

    parts = (node, *node.descendants())
    return any(fold(i.name) == wanted for part in parts for i in some_profiles_of(part, may_be_it))


def offers(node: Node, match: Filter) -> bool:
    """Whether the pick, or any part of it, has a matching option that is not hidden."""
    return any(
        not any(unchosen_pick(part, shown).hidden for shown in (option, *option.groups))
        for part in (node, *node.descendants())
        for option in part.option.choices
        if match.matches(option.tags)
    )


INSPECTOR = PickInspector(profile_stat, has_text, offers)
