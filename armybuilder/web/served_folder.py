"""The folder that is served, and the lists of it that are open."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from threading import Lock, RLock

from armybuilder.model.report import InputError
from armybuilder.session import list_folder
from armybuilder.session.checks import CheckedList, check_list, read_stored_list
from armybuilder.session.editor.open_list import OpenList
from armybuilder.session.editor.places import ListPlace, find_place, ids_by_address
from armybuilder.session.exports import note_catalog_files
from armybuilder.session.session import Session
from armybuilder.web.http import list_url

MOST_OPEN = 12
MOST_UNDONE = 200


def _digest_of(revision: str) -> str:
    return revision.partition("-")[0]


class ServedList:
    """An open list that several tabs may show, and that other programs may change.

    A page carries the `revision` that it shows, which is a digest of the files, and names picks by
    their addresses in that revision. An address may mean another pick after an edit, so the ids of
    each recent revision are kept, and an older page or link still reaches the pick that it showed.
    """

    def __init__(self, file: str, path: Path, session: Session, *, is_site: bool) -> None:
        self.file, self.path, self.session, self.is_site = file, path, session, is_site
        self.lock = RLock()
        self.opened: OpenList
        self.revision = ""  # It is empty while the file has to be read.
        self.id_prefix = secrets.token_hex(4)  # Another run gives the same ids to other picks.
        self._ids: dict[str, dict[str, str]] = {}  # by revision, and then by address
        self._since_read: set[str] = set()  # the revisions that no outside change has followed

    def refresh(self) -> None:
        """Reads the list again if something else has changed it, or its house file."""
        if not self.revision or self.opened.revision_on_disk() != _digest_of(self.revision):
            self.revision = ""
            before = self.opened.army if self._ids else None
            self.opened = OpenList.of_file(self.session.refreshed(), self.path, before)
            note_catalog_files(self.opened.army)
            self._since_read.clear()
            self._note_revision()

    def _note_revision(self) -> None:
        digest, ids = self.opened.saved_revision(), ids_by_address(self.opened)
        # The same text can hold other picks, as when a unit is duplicated and the first removed.
        names = (f"{digest}-{n}" if n else digest for n in count())
        self.revision = next(name for name in names if self._ids.get(name, ids) == ids)
        self._ids.pop(self.revision, None)
        self._ids[self.revision] = ids
        self._since_read.add(self.revision)
        if len(self._ids) > MOST_UNDONE:
            oldest = next(iter(self._ids))
            del self._ids[oldest]
            self._since_read.discard(oldest)

    def save(self) -> None:
        try:
            self.opened.save()
        except InputError:
            self.revision = ""  # What is shown next must be what the file holds.
            raise
        self.opened.shorten_history(MOST_UNDONE)
        self._note_revision()

    def _as_kept(self, revision: str) -> str:
        """A page from before a restart is known by its digest alone."""
        return revision if revision in self._ids else _digest_of(revision)

    def is_current(self, revision: str) -> bool:
        return self._as_kept(revision) == self.revision

    def knows(self, revision: str) -> bool:
        """Whether every change since that revision was made here."""
        return self._as_kept(revision) in self._since_read

    def place_at(self, address: str, revision: str = "") -> ListPlace | None:
        """What had that address on a page of that revision, if it is still in the list."""
        ids = self._ids.get(self._as_kept(revision or self.revision), {})
        return find_place(self.opened, ids.get(address))

    def why_gone(self, revision: str) -> str:
        """What to say where `place_at` finds nothing."""
        if self.knows(revision or self.revision):
            return "What you had open is no longer in the list."
        return "The list was changed elsewhere, and what you had open cannot be found in it."

    def url(self, file: str, **query: object) -> str:
        """As `list_url`, but a link to a pick or a force says which revision it counts in."""
        return list_url(file, **query, rev=query.get("at") and self.revision)

    @property
    def addresses(self) -> dict[str, str]:
        """The address of each pick and force, by its id."""
        return {place_id: address for address, place_id in self._ids[self.revision].items()}


class ServedFolder:
    """It keeps the lists that were used last open, so that their edits can be undone."""

    def __init__(self, path: Path, *, is_site: bool = False) -> None:
        """On the site it lies in the browser, with no threads, no PDF press and no downloads."""
        self.path, self.is_site = path.resolve(), is_site
        self.session = Session()
        self._open: dict[Path, ServedList] = {}
        self._lock = Lock()

    def link(self, address: str, *, stands_alone: bool = False) -> str:
        """For a page that lacks our script, such as the play view. The site has only two pages."""
        if not self.is_site:
            return address
        return f"page.html?{address}" if stands_alone else f"./?{address}"

    def fence(self) -> AbstractContextManager[None]:
        return list_folder.fence(self.path)

    def path_of(self, file: str) -> Path:
        return list_folder.toml_path(self.path, file)

    def file_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def checked(self, file: str, *, hints: bool = False) -> CheckedList:
        """A list or a roster as its file now stands, without opening it for editing."""
        path = list_folder.list_path(self.path, file)
        return check_list(read_stored_list(self.session.refreshed(), path), hints=hints)

    def files(self, kind: str) -> list[str]:
        return list_folder.toml_files(self.path, kind)

    @contextmanager
    def using(self, file: str) -> Iterator[ServedList]:
        """Those who use one list take turns."""
        path = self.path_of(file)
        with self._lock:
            served = self._open.pop(path, None) or ServedList(
                file, path, self.session, is_site=self.is_site
            )
            self._open[path] = served
            if len(self._open) > MOST_OPEN:
                del self._open[next(iter(self._open))]
        with served.lock:
            served.refresh()
            yield served

    @contextmanager
    def new_path(self, name: str, ending: str) -> Iterator[Path]:
        """A path that no file has. Nobody else is given it meanwhile."""
        with self._lock:
            yield list_folder.unused_path(self.path, name, ending)

    def close(self, path: Path) -> None:
        """For a list that has left its file, whose history the next list there must not get."""
        with self._lock:
            self._open.pop(path.resolve(), None)

    def forget(self) -> None:
        """Drops all that is open, after a game has been installed or updated."""
        with self._lock:
            self._open.clear()
            self.session = Session()
