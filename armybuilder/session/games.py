"""The installed community games, and their installation, update and removal."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.library.installed import store
from armybuilder.library.installed.well_known import WELL_KNOWN, is_repository
from armybuilder.model.report import InputError
from armybuilder.session.progress import Progress

if TYPE_CHECKING:
    from armybuilder.library.installed.installer import Installation
    from armybuilder.library.installed.sources import FetchedGame
    from armybuilder.library.installed.versions import DatedVersion


class InstalledGame(NamedTuple):
    name: str
    source: str
    current: str  # the version that a new list gets
    older: tuple[str, ...]  # the other versions that are kept
    versions: tuple[DatedVersion, ...]  # all of them, the newest first


class GameChange(NamedTuple):
    """What an installation or an update did."""

    name: str
    before: str  # the version that was current, if any
    current: str
    left_out: tuple[str, ...]  # why each of these data files could not be read
    version: str  # the one that was asked for
    dates: dict[str, str]  # of each version, in words
    is_older: bool  # than the one that was current
    differs_from: str  # a version that states the same commit, but holds other data
    repaired: tuple[str, ...]  # the files that were damaged or missing

    @property
    def is_held_back(self) -> bool:
        """It is stored, but the player is to be asked before it becomes current."""
        return self.version != self.current

    @property
    def moves_lists(self) -> bool:
        """Whether lists that have no `data_version` change with it."""
        return self.before not in ("", self.version)

    def remarks(self) -> list[str]:
        """What a player may not have expected, as sentences."""
        said = []
        if self.differs_from:
            said.append(
                f"This data differs from the {self.differs_from} that is installed, "
                f"so it is kept beside that as {self.version}."
            )
        if self.repaired:
            said.append(f"Repaired {', '.join(self.repaired)}.")
        if self.is_older:
            new, old = (f"{v} ({self.dates[v]})" for v in (self.version, self.before))
            said.append(f"Version {new} is older than {old}.")
        return said


def installed_names() -> list[str]:
    """Even of games that are too damaged to be listed."""
    return store.game_names()


def installed_games() -> list[InstalledGame]:
    return [installed_game(name) for name in installed_names()]


def installed_game(name: str) -> InstalledGame:
    from armybuilder.library.installed.versions import newest_first

    game = store.require_game(name)
    versions = tuple(newest_first(game))
    others = tuple(version.name for version in versions if version.name != game.current)
    return InstalledGame(game.name, game.source, game.current, others, versions)


def installed_titles() -> dict[str, str]:
    return store.titles()


def games_to_install() -> list[str]:
    """Those that are known by name, and not installed yet."""
    installed = [*store.game_names(), *(a for game in store.sound_games() for a in game.aliases)]
    return [name for name in WELL_KNOWN if name not in installed]


def factions_of(name: str) -> list[str]:
    """The current ones first."""
    return [faction for group in faction_groups(name).values() for faction in group]


def faction_groups(name: str) -> dict[str, list[str]]:
    """The current factions under "", and then the others under their headings."""
    from armybuilder.library.installed.faction_order import grouped_factions

    return grouped_factions(store.require_game(name))


def unpinned_lists(name: str, paths: Iterable[Path]) -> list[Path]:
    """Those of these files that are lists of that game, and follow its current version."""
    from armybuilder.library.installed.unpinned import follows_current

    game = store.require_game(name)
    return [path for path in paths if follows_current(path, game)]


def files_that_use(name: str, version: str, paths: Iterable[Path]) -> list[Path]:
    """Those of these lists and house files that need that version or, with none, that game."""
    from armybuilder.library.installed.unpinned import version_named

    # Of a damaged game only the name is known.
    sound = (game for game in store.sound_games() if game.name == name)
    game = next(sound, store.Game(name, "", "", ""))
    named = ((path, version_named(path, game)) for path in paths)
    return [p for p, own in named if own is not None and version in ("", own or game.current)]


def add_game(source: str, progress: Progress, *, name: str = "", ref: str = "") -> GameChange:
    """From a repository, an address, or a file or folder of this machine."""
    from armybuilder.library.installed.sources import fetch

    return _install(fetch(source, ref, progress), name, progress)


def add_from_github(source: str, progress: Progress, *, may_go_back: bool = True) -> GameChange:
    """For a front end whose user may not name this machine's files, or just any address."""
    from armybuilder.library.installed.sources import downloaded

    if not is_repository(source):
        raise InputError.of("name a known game or OWNER/REPO on GitHub, or choose a zip")
    return _install(downloaded(source, "", progress), "", progress, may_go_back)


def add_from_archive(
    file: str, data: bytes, progress: Progress, *, may_go_back: bool = True
) -> GameChange:
    from armybuilder.library.installed.sources import from_archive

    return _install(from_archive(file, data), "", progress, may_go_back)


def update_game(
    name: str, progress: Progress, *, may_read_files: bool = True, may_go_back: bool = True
) -> GameChange:
    """Fetches the latest version from where the game came. Older versions stay."""
    from armybuilder.library.installed.sources import downloaded, fetch

    game = store.require_game(name)
    if may_read_files:
        fetched = fetch(game.source, game.moving_ref, progress)
    elif is_repository(game.source) or game.source.startswith("http"):
        fetched = downloaded(game.source, game.moving_ref, progress)
    else:
        raise InputError.of(f"{game.title} came from a file; install a newer zip of it")
    return _install(fetched, game.name, progress, may_go_back)


def choose_version(name: str, version: str, progress: Progress, *, may_go_back: bool) -> GameChange:
    """Makes an installed version current, unless it is older and may not go back."""
    from armybuilder.library.installed.installer import make_current

    return _compiled(make_current(name, version, progress, may_go_back=may_go_back), progress)


def remove_game(name: str, version: str = "") -> str:
    """Removes a whole game, or one version that is not its current one. Says what went."""
    from armybuilder.library.installed.installer import remove

    return remove(name, version)


def _install(
    fetched: FetchedGame, name: str, progress: Progress, may_go_back: bool = True
) -> GameChange:
    from armybuilder.library.installed.installer import install

    return _compiled(install(fetched, name, progress, may_go_back=may_go_back), progress)


def _compiled(done: Installation, progress: Progress) -> GameChange:
    from armybuilder.library.installed.data import InstalledData
    from armybuilder.library.installed.versions import newest_first

    if not done.game.is_published(done.version):
        InstalledData(done.game, done.version).make_packs(progress)
    return GameChange(
        done.game.name,
        done.before,
        done.game.current,
        tuple(done.unread),
        done.version,
        {version.name: version.date for version in newest_first(done.game)},
        done.is_older,
        done.differs_from,
        done.repaired,
    )
