"""The versions of a list, each with the text that would be saved for it."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from armybuilder.engine.checker import Checked, check_army, check_roster, roster_of
from armybuilder.engine.resolver import resolve
from armybuilder.engine.roster import Roster
from armybuilder.engine.trials import Baseline
from armybuilder.library.catalogs import Library
from armybuilder.library.houses import HouseChange
from armybuilder.library.lists import parse_list
from armybuilder.lists.writer import list_data
from armybuilder.model.army import ArmyList, Force
from armybuilder.model.catalog import Catalog
from armybuilder.model.lazy import once
from armybuilder.model.report import InputError


class Version:
    """A list as it stands between two edits, with what has been worked out about it."""

    def __init__(self, state: Checked | Roster, library: Library) -> None:
        """A roster is checked only when its report is first asked for."""
        self._state = state
        self.roster: Roster = state.roster
        self.library = library

    @once
    def checked(self) -> Checked:
        state = self._state
        return state if isinstance(state, Checked) else check_roster(state)

    @once
    def baseline(self) -> Baseline:
        return Baseline(self.roster)


class Revision:
    """Each revision's text is made from that of the revision before, when it is first asked for.

    So a run of edits gives the same file whether it is saved after each or only at the end.
    """

    def __init__(self, army: ArmyList, before: Revision | None = None, text: str = "") -> None:
        self.army = army
        self.house_change: HouseChange | None = None  # what its edit did to the house file
        self.before = before
        self._text = text
        self._read: ArmyList | None = None  # its text's own list, kept until the next is written

    def text(self, library: Library) -> str:
        from armybuilder.lists.editor import rewritten

        revisions = [self]
        while not revisions[-1]._text and revisions[-1].before:
            revisions.append(revisions[-1].before)
        old = revisions.pop()
        for new in reversed(revisions):
            read = old._read or parse_list(old._text, old.army.file, library)
            text = rewritten(old._text, read, old.army, new.army)
            read = parse_list(text, new.army.file, library)
            if list_data(resolve(read).army) != list_data(new.army):
                message = "this edit cannot be made safely in the way that the file is laid out"
                raise InputError.of(f"{message}; make it by hand", "bad-file", new.army.file)
            new._text, new._read, old._read = text, read, None
            old = new
        return self._text


def reopened(army: ArmyList, library: Library) -> ArmyList:
    """The same list, on the catalogs that its references now give."""
    folder = Path(army.file).parent

    def rebound(force: Force, catalog: Catalog) -> Force:
        if force.catalog_ref:
            catalog = library.open(force.catalog_ref, folder, army.house_ref, army.data_version)
        kind = next(kind for kind in catalog.all_force_types if kind.id == force.type.id)
        forces = tuple(rebound(child, catalog) for child in force.forces)
        return replace(force, catalog=catalog, type=kind, forces=forces)

    catalog = library.open(army.catalog_ref, folder, army.house_ref, army.data_version)
    return replace(army, catalog=catalog, forces=tuple(rebound(f, catalog) for f in army.forces))


class History:
    """Only the current version keeps its roster, so a long history stays small."""

    def __init__(
        self, army: ArmyList, text: str, library: Library, *, checks_first: bool = True
    ) -> None:
        """Without `checks_first`, the list is not checked until it is edited or asked about."""
        self.now = Version(check_army(army) if checks_first else roster_of(army), library)
        self.revision = Revision(self.now.roster.army, text=text)
        self._undone: list[Revision] = []

    def _become(self, army: ArmyList) -> ArmyList:
        self.now = Version(check_army(army, like=self.now.roster), self.now.library)
        return self.now.roster.army

    def push(self, army: ArmyList, house_change: HouseChange | None = None) -> None:
        self.revision = Revision(self._become(army), self.revision)
        self.revision.house_change = house_change
        self._undone.clear()

    def reopen(self) -> None:
        """Puts every version on its catalogs as they now are, after a house file has changed."""
        self.now.library.forget()
        revisions = [*self._undone, self.revision]
        while revisions[-1].before:
            revisions.append(revisions[-1].before)
        for revision in revisions:
            revision.army = reopened(revision.army, self.now.library)
        self._become(self.revision.army)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def shorten(self, most: int) -> None:
        """Forgets all but so many edits."""
        oldest = self.revision
        for _ in range(most):
            oldest = oldest.before or oldest
        oldest.text(self.now.library)
        oldest.before = None

    def undo(self) -> bool:
        if self.revision.before is None:
            return False
        if change := self.revision.house_change:
            change.undo()
        self._undone.append(self.revision)
        self._go_to(self.revision.before, change)
        return True

    def redo(self) -> bool:
        if not self._undone:
            return False
        if change := self._undone[-1].house_change:
            change.redo()
        self._go_to(self._undone.pop(), change)
        return True

    def _go_to(self, revision: Revision, house_change: HouseChange | None) -> None:
        self.revision = revision
        if house_change:
            self.reopen()
        else:
            self._become(revision.army)
