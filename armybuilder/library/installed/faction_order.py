"""The order in which a game's factions are shown: current ones, sub-armies, and legacy ones."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from armybuilder.library.installed.published import notes_of
from armybuilder.library.installed.store import Game, short_names
from armybuilder.library.supplements import any_game_factions, supplement_of
from armybuilder.model.names import fold
from armybuilder.model.report import InputError

CURRENT, SUB_ARMIES, LEGACY = "", "Sub-armies", "Legacy"
_SYSTEM_ID = re.compile(rb"""gameSystemId"?\s*[=:]\s*["']([^"']*)""")


def grouped_factions(game: Game) -> dict[str, list[str]]:
    """By heading. A sub-army is named after another faction, as in "Moths - Night Watch"."""
    if game.is_published(game.current):
        return notes_of(game, game.current)["factions"]
    members = game.members(game.current)
    supplements = [supplement_of(member.id) for member in members if member.kind == "system"]
    specs = [any_game_factions(), *(spec.get("factions", {}) for spec in supplements if spec)]
    legacy = [pattern for spec in specs for pattern in spec.get("legacy", [])]
    sub_armies = [pattern for spec in specs for pattern in spec.get("sub_armies", [])]
    earlier = {system for spec in specs for system in spec.get("earlier_systems", [])}
    factions = {m: name for m, name in short_names(members).items() if m.kind == "faction"}
    whole_names = {fold(member.name) for member in factions}
    groups: dict[str, list[str]] = {CURRENT: [], SUB_ARMIES: [], LEGACY: []}
    for member, name in sorted(factions.items(), key=lambda item: item[1].casefold()):
        path, parent = game.folder / game.current / member.file, member.name.rpartition(" - ")[0]
        if _matches(legacy, member.name) or (earlier and _system_of(path) in earlier):
            groups[LEGACY].append(name)
        elif _matches(sub_armies, member.name) or (parent and fold(parent) in whole_names):
            groups[SUB_ARMIES].append(name)
        else:
            groups[CURRENT].append(name)
    # The first group needs no heading, even in a game that has only legacy factions.
    filled = [(heading, names) for heading, names in groups.items() if names]
    return {heading if place else "": names for place, (heading, names) in enumerate(filled)}


def _matches(patterns: Iterable[str], name: str) -> bool:
    return any(re.search(pattern, name, re.IGNORECASE) for pattern in patterns)


def _system_of(path: Path) -> str:
    """Found without parsing the file, which would take seconds for a whole game."""
    from armybuilder.catalog.battlescribe.documents import LARGEST_DATA, unpacked
    from armybuilder.files.disk import read_bytes

    with suppress(InputError):
        if found := _SYSTEM_ID.search(unpacked(read_bytes(path, LARGEST_DATA), str(path))):
            return found[1].decode(errors="replace")
    return ""
