"""The games of a static site: their publication, and their arrival in a player's browser."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from armybuilder.library.installed import store
from armybuilder.resources import folder
from armybuilder.session.progress import Progress


def require_installed(names: Sequence[str]) -> None:
    for name in names:
        store.require_game(name)


def publish_games(names: Sequence[str], site: Path, progress: Progress) -> bytes:
    """Writes the packs of these games, and gives the catalogue that `take_games` reads."""
    from armybuilder.library.installed import publishing

    games = {game.name: game for game in map(store.require_game, names)}
    return json.dumps(publishing.publish_games(list(games.values()), site, progress)).encode()


def take_games(catalogue: bytes, read_site: Callable[[str], bytes | None]) -> None:
    from armybuilder.library.installed.published import take_published

    take_published(json.loads(catalogue), read_site)


def refresh_packs() -> None:
    """A new release can make the kept packs useless, which must not show only with no network."""
    from armybuilder.library.installed.published import PublishedData

    for game in store.sound_games():
        for version in filter(game.is_published, game.versions):
            PublishedData(game, version).refresh_packs()


def published_versions(name: str) -> list[str]:
    game = store.require_game(name)
    return [version for version in game.versions if game.is_published(version)]


def fetch_whole_game(name: str, progress: Progress) -> None:
    from armybuilder.library.installed.published import PublishedData

    game = store.require_game(name)
    if game.is_published(game.current):
        PublishedData(game, game.current).make_packs(progress)


def shipped_folders() -> dict[str, Path]:
    """The package's data, which lies beside it in a checkout and within it in a wheel."""
    return {name: folder(name) for name in ("catalogs", "templates")}


def downloads_folder() -> Path:
    """Where the runtime of a site is kept for the next time. It can be deleted."""
    return store.home() / "site"
