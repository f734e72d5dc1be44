"""The checks of lists in any form, one at a time or by the folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from armybuilder.builder.hints import with_hints
from armybuilder.engine.checker import Checked, check_army
from armybuilder.exchange import any_list
from armybuilder.exchange.any_list import load_list
from armybuilder.library.lists import NOT_A_LIST, all_files_in, files_in, is_listed
from armybuilder.model.army import ArmyList
from armybuilder.model.report import InputError, Problem, Report
from armybuilder.session.session import Session

# The name by which a front end, which may not import the engine, passes a checked list on.
CheckedList: TypeAlias = Checked


class CheckResult(NamedTuple):
    """The report on one file. `checked` is for `render`, and is None if the file is unreadable."""

    report: Report
    checked: Checked | None


def read_stored_list(session: Session, path: Path) -> ArmyList:
    """A TOML or JSON list, or a roster, whatever its name ends in. Pasted text is refused."""
    return load_list(path, session.library)


def read_any_list(session: Session, path: Path) -> ArmyList:
    """A stored list or pasted text. The path may be a link, or "-" for standard input."""
    return any_list.open_list(path, session.library, session.paste_catalog)


def input_name(path: Path) -> str:
    """What messages call such a list."""
    return any_list.name_of(path)


def check_list(army: ArmyList, *, strict: bool = False, hints: bool = False) -> Checked:
    """`strict` turns warnings into errors. `hints` looks for a way out of each problem."""
    checked = check_army(army, strict=strict)
    return with_hints(checked) if hints else checked


def check_file(
    session: Session, path: Path, *, strict: bool = False, hints: bool = False
) -> Checked:
    """Raises InputError if the file is unreadable."""
    return check_list(read_any_list(session, path), strict=strict, hints=hints)


def readable_lists(session: Session, given: Path) -> Iterator[Checked]:
    """The list of a file, or the lists of a folder. The first unreadable one raises InputError."""
    if not os.path.isdir(given):
        yield check_file(session, given)
        return
    for path in files_in(given):
        try:
            yield check_file(session, path)
        except InputError as error:
            if error.problems[0].rule != NOT_A_LIST:
                raise


class BatchCheck:
    """A check of files and folders, in which one unreadable file does not stop the rest."""

    def __init__(self, session: Session, *, strict: bool = False) -> None:
        self._session, self._strict = session, strict
        self.passed_over: list[Path] = []  # files in the folders that are not stored lists

    def results(self, given: Path) -> Iterator[CheckResult]:
        """One for a file, and at least one for a folder. Each is worked out when asked for."""
        if not os.path.isdir(given):
            yield self._result(given)
            return
        has_lists = False
        for path in self._stored_files(given):
            result = self._result(path)
            if result.checked or result.report.problems[0].rule != NOT_A_LIST:
                has_lists = True
                yield result
        if not has_lists:
            problem = Problem("bad-file", "error", "the folder holds no lists")
            yield CheckResult(Report(str(given), "unreadable", (problem,)), None)

    def _stored_files(self, folder: Path) -> Iterator[Path]:
        for path in all_files_in(folder):
            if is_listed(path):
                yield path
            elif not path.name.startswith("."):
                self.passed_over.append(path)

    def _result(self, path: Path) -> CheckResult:
        try:
            checked = check_file(self._session, path, strict=self._strict, hints=True)
        except InputError as error:
            return CheckResult(Report(input_name(path), "unreadable", error.problems), None)
        return CheckResult(checked.report, checked)
