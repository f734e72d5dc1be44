"""An installed game as a site publishes it; `published.py` is the player's side of this."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

from armybuilder.files.disk import read_bytes, write_file
from armybuilder.library.installed import store
from armybuilder.library.installed.data import InstalledData
from armybuilder.library.installed.faction_order import grouped_factions
from armybuilder.library.installed.published import NOTES, Publication, PublishedVersion, pack_path
from armybuilder.library.installed.store import Game
from armybuilder.library.packs.pack_file import RELEASE, without_data_files
from armybuilder.model.report import InputError


def publish_games(
    games: list[Game], site: Path, progress: Callable[[str], None]
) -> dict[str, Publication]:
    """Versions that the site has already stay on it, since players' lists name them."""
    wanted = {(game.name, version) for game in games for version in game.versions}
    published = {
        game.name: Publication(current=game.current, aliases=list(game.aliases), versions={})
        for game in games
    }
    for path in sorted(site.glob(f"games/*/*/{NOTES}")):
        name, version = path.parts[-3:-1]
        if (name, version) not in wanted:
            release, was_current, notes = json.loads(read_bytes(path))
            if release != RELEASE:
                raise _cannot_keep(name, version, path.parent)
            game = published.setdefault(name, Publication(current=version, aliases=[], versions={}))
            game["versions"][version] = notes
            if was_current and all(name != other.name for other in games):
                game["current"] = version
    for installed in games:
        for version in installed.versions:
            notes = _publish_version(installed, version, site, progress)
            published[installed.name]["versions"][version] = notes
    return published


def _cannot_keep(name: str, version: str, folder: Path) -> InputError:
    message = (
        f"players' lists may name version {version} of {name}, which this release must compile "
        "again; install it and publish that game, or delete this folder to withdraw it"
    )
    return InputError.of(message, "missing-data", str(folder))


def _publish_version(
    game: Game, version: str, site: Path, progress: Callable[[str], None]
) -> PublishedVersion:
    data, folder = InstalledData(game, version), site / "games" / game.name / version
    data.make_packs(lambda words: progress(f"{game.name}: {words}"))
    packs, faults = {data.names_pack}, {}
    for member in data.members:
        try:
            packs.update(data.packs_of(member.file))
        except InputError as error:
            first = error.problems[0]
            # A message may name the publisher's own folder, which is nothing to a player.
            message = first.message.replace(str(game.folder / version), "the game's data")
            faults[member.file] = (message, first.rule)
    folder.mkdir(parents=True, exist_ok=True)
    targets = {site / pack_path(game.name, version, pack.name): pack for pack in packs}
    for target, pack in targets.items():
        write_file(target, without_data_files(pack.read_bytes()))
    for stale in set(folder.glob("*.bin")) - targets.keys():
        stale.unlink()
    notes = PublishedVersion(
        index=json.loads(read_bytes(game.folder / version / store.INDEX)),
        faults=faults,
        factions=grouped_factions(game._replace(current=version)),
    )
    write_file(folder / NOTES, json.dumps([RELEASE, version == game.current, notes]).encode())
    return notes
