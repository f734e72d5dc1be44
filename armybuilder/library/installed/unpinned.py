"""The version of an installed game that a list, or an event's rules, is pinned to."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armybuilder.files.disk import read_text
from armybuilder.files.source import parse_toml
from armybuilder.library.installed.store import Game, sound_games
from armybuilder.model.names import fold
from armybuilder.model.report import InputError


def version_named(path: Path, game: Game) -> str | None:
    """It is empty for a file that follows the current version, and None for another game's.

    It goes by the file's own keys, since opening each list's catalog would take long.
    """
    with suppress(InputError):
        source = parse_toml(read_text(path).text, str(path))
        reference = source.top("catalog")
        if isinstance(reference, str) and not os.path.isfile(path.parent / reference):
            names = map(fold, (game.name, *game.aliases))
            if fold(reference.partition("/")[0]) in names:
                return str(source.top("data_version") or "")
    return None


class LostVersion(NamedTuple):
    """A version that a list is pinned to, and that its game no longer has here."""

    game: Game
    version: str


def lost_version(path: Path) -> LostVersion | None:
    for game in sound_games():
        if (version := version_named(path, game)) and version not in game.versions:
            return LostVersion(game, version)
    return None


def follows_current(path: Path, game: Game) -> bool:
    """Whether it is a list with no `data_version`, which changes when the current version does."""
    is_unpinned = version_named(path, game) == ""
    return is_unpinned and parse_toml(read_text(path).text, str(path)).kind == "list"
