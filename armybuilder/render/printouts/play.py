"""The play view: one page for a phone, which needs no other file and no network.

templates/play.js keeps the game. This gives it lasting names for the list and for each unit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from armybuilder.engine.checker import Checked
from armybuilder.engine.roster import PickNode, Roster
from armybuilder.engine.titles import node_title
from armybuilder.model.catalog import GameCounter
from armybuilder.model.report import Problem
from armybuilder.render.printouts.blocks import boxes_for
from armybuilder.render.printouts.cards import Card
from armybuilder.render.printouts.datasheets import (
    Datasheet,
    PrintedUnit,
    list_datasheets,
    printed_units,
)
from armybuilder.render.printouts.html import digest, styles, templates
from armybuilder.render.printouts.job import player_of
from armybuilder.render.printouts.joined_units import joined_groups
from armybuilder.render.printouts.pictures import pictures_left_out
from armybuilder.render.printouts.reference import general_rules
from armybuilder.render.printouts.turn import turn_reference
from armybuilder.render.printouts.wounds import tracks_in_play
from armybuilder.render.summary import Summary, summarise
from armybuilder.render.waivers import without_rule_ids
from armybuilder.resources import folder

ANY_GAME_COUNTER = GameCounter("Score")  # for a game that names none


class UnitInPlay(NamedTuple):
    """One copy of a unit on the table. Its loadout and place tell it from others of its name."""

    sheet: Datasheet
    cooldowns: tuple[tuple[str, int], ...]
    loadout: str
    place: int
    first_key: str  # what the first version of the page kept its state under


class Side(NamedTuple):
    """One player's army."""

    summary: Summary
    units: list[UnitInPlay]
    rules: list[Card]
    problems: list[Problem]
    pictures_left_out: list[str]

    @property
    def folds(self) -> list[list[UnitInPlay]]:
        """A unit shares its fold with those that are attached to it."""
        groups = joined_groups([unit.sheet.node for unit in self.units])
        return [[self.units[place] for place in group] for group in groups]


class Served(NamedTuple):
    """The addresses that a page has when a server gives it."""

    address: str
    alone: str  # that of the same list, with no opponent named
    chooser: str  # that of the page which chooses an opponent
    builder: str  # that of the list's own page
    worker: str  # that of the script which keeps this page for a reload, if it needs one
    fault: str = ""  # why the opponent's list cannot be shown


def _script() -> str:
    return (folder("templates") / "play.js").read_text("utf-8")


def play_policy(*, is_served: bool = False) -> str:
    script = f"script-src 'sha256-{digest(_script())}'"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {script}"
    return f"{policy}; worker-src 'self'" if is_served else policy


def _loadout(node: PickNode) -> str:
    parts = sorted(f"{part.name} {part.number // node.number}" for part in node.descendants())
    return digest("\n".join([node.pick.attached if node.pick else "", *parts]))[:12]


def _places(roster: Roster, units: Sequence[PrintedUnit]) -> dict[PickNode, Iterator[int]]:
    """For each copy of each unit, how many of its name and label come before it in the file."""
    seen, places = Counter[str](), {}
    for node in roster.all_picks():
        title = node_title(node)
        places[node] = range(seen[title], seen[title] + node.number)
        seen[title] += node.number
    return {u.node: iter([n for copy in u.pick.copies for n in places[copy]]) for u in units}


def _side(checked: Checked, printed: Sequence[PrintedUnit]) -> Side:
    summary = summarise(checked)
    sheets = list_datasheets(checked, printed, per_copy=True)
    places, seen = _places(checked.roster, printed), Counter[str]()

    def in_play(sheet: Datasheet) -> UnitInPlay:
        title = f"{sheet.title}/{sheet.label}"
        seen[title] += 1
        return UnitInPlay(
            sheet._replace(tracks=tracks_in_play(sheet.tracks)),
            tuple((name, boxes_for(cell) or 1) for name, cell in sheet.cooldowns),
            _loadout(sheet.node),
            next(places[sheet.node]),
            digest(f"{title}/{seen[title]}")[:12],
        )

    problems = [without_rule_ids(problem, summary.army) for problem in summary.problems]
    rules, left_out = general_rules(checked.roster), pictures_left_out(checked.roster)
    return Side(summary, list(map(in_play, sheets)), rules, problems, left_out)


def _list_key(side: Side) -> str:
    """A list is known by its file, which edits leave alone. Without one, it is by what it holds."""
    summary = side.summary
    file = Path(summary.army.file)
    held = [summary.name, *(unit.sheet.title + unit.loadout for unit in side.units)]
    return digest(f"{summary.game}/{file.resolve() if file.is_file() else held}")[:16]


def _counters(summary: Summary) -> list[tuple[str, list[str]]]:
    """Each with those who keep it."""
    forces = [player_of(force) for force in summary.forces]
    return [
        (counter.name, forces if counter.per_force else ["You", "Opponent"])
        for counter in summary.army.catalog.counters or (ANY_GAME_COUNTER,)
    ]


def play_page(
    checked: Checked, opponent: Checked | None = None, served: Served | None = None
) -> str:
    printed = printed_units(checked)
    own = _side(checked, printed)
    summary = own.summary
    return (
        templates()
        .get_template("play.html")
        .render(
            own=own,
            opponent=_side(opponent, printed_units(opponent)) if opponent else None,
            served=served,
            counters=_counters(summary),
            steps=turn_reference(checked.roster, printed),
            phases=summary.army.catalog.turn.sequence,
            key=_list_key(own),
            first_key=digest(f"{summary.game}/{summary.name}")[:16],
            policy=play_policy(is_served=bool(served)),
            css=Markup(styles("screen", "datasheet", "play")),
            script=Markup(_script()),
        )
    )
