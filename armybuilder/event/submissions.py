"""The submissions in a folder, a zip or an entry form. No file or row goes unaccounted for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from armybuilder.catalog.battlescribe.documents import LARGEST_DATA
from armybuilder.event.entry_form import SHEET_ENDINGS, form_rows
from armybuilder.event.players import players_of
from armybuilder.exchange.any_list import input_data, is_link
from armybuilder.files.archive import Archive
from armybuilder.files.disk import MEGABYTE, read_bytes
from armybuilder.library.lists import DELETED_ENDING, all_files_in
from armybuilder.model.report import InputError

MOST_SUBMISSIONS = 20_000
LARGEST_EVENT = 500 * MEGABYTE
_NOT_TEXT = (
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".ods",
    ".xls",
    ".rtf",
    ".png",
    ".jpg",
    ".jpeg",
    ".heic",
)
_SYSTEM_FILES = (".ds_store", "thumbs.db", "desktop.ini")


class Submission(NamedTuple):
    file: str
    player: str  # from its row, or the name of its file or folder
    data: bytes = b""
    is_row: bool = False
    fault: str = ""  # why it cannot be read
    passed_over: str = ""  # why it is no submission


def gathered(path: Path) -> list[Submission]:
    if is_link(path):
        data, name = input_data(path)
        return [Submission(name, name, data)]
    if path.is_dir():
        found = _in_folder(path)
    else:
        found = _in_file(str(path), read_bytes(path, LARGEST_EVENT), is_given=True)
    return _with_players(_within_limits(found, str(path)), path)


def uploaded(files: Iterable[tuple[str, bytes]]) -> list[Submission]:
    found = (one for name, data in files for one in _in_file(name, data))
    return _with_players(_within_limits(found, ""), Path())


def _with_players(found: list[Submission], top: Path) -> list[Submission]:
    """`top` is the folder or the zip that is the whole event, and so is no player's."""
    files = [one for one in found if not one.is_row and not one.passed_over]
    start = "" if top == Path() else str(top)
    paths = {one.file: one.file.removeprefix(start).replace("\\", "/").lstrip("/") for one in files}
    lists = [paths[one.file] for one in files if not one.fault]
    players = dict(zip(paths, players_of(list(paths.values()), lists), strict=True))
    return [one._replace(player=players.get(one.file) or one.player) for one in found]


def _within_limits(found: Iterable[Submission], file: str) -> list[Submission]:
    submissions, size = [], 0
    for submission in found:
        submissions.append(submission)
        size += len(submission.data)
        if len(submissions) > MOST_SUBMISSIONS or size > LARGEST_EVENT:
            raise _too_large(file)
    return submissions


def _too_large(file: str) -> InputError:
    limits = f"{MOST_SUBMISSIONS:,} files or rows, and {LARGEST_EVENT // MEGABYTE} MB"
    return InputError.of(f"an event can have {limits}", "size-limit", file)


def _named(file: str) -> Submission:
    path = PurePosixPath(file.replace("\\", "/"))
    if path.name.startswith(".") and path.suffix == DELETED_ENDING:
        return Submission(file, path.stem, passed_over="it is a deleted list")
    is_system_file = path.name.startswith("._") or path.name.lower() in _SYSTEM_FILES
    is_system_file |= ".git" in path.parts
    return Submission(file, path.stem, passed_over="it is a system file" if is_system_file else "")


def _in_folder(folder: Path) -> Iterator[Submission]:
    root = folder.resolve()
    for path in all_files_in(folder, with_hidden=True):
        named = _named(str(path))
        if named.passed_over:
            yield named
        elif not Path(os.path.realpath(path)).is_relative_to(root):
            yield named._replace(fault="it is a link to something outside the event's folder")
        else:
            try:
                data = read_bytes(path, LARGEST_DATA)
            except InputError as error:
                yield named._replace(fault=error.problems[0].message)
            else:
                yield from _in_file(str(path), data)


def _in_file(
    file: str, data: bytes, *, is_given: bool = False, is_packed: bool = False
) -> Iterator[Submission]:
    """A file that `is_given` as the whole event must be readable, or there is no event."""
    named, ending = _named(file), PurePosixPath(file).suffix.lower()
    try:
        if ending == ".zip" and not is_packed:
            yield from _in_zip(file, data)
        elif (
            ending in SHEET_ENDINGS
            and (rows := form_rows(data, file, is_sure=is_given)) is not None
        ):
            for number, player, text in rows:
                place, fault = f"{file}, row {number}", "" if text else "the row has no list"
                yield Submission(place, player or f"Row {number}", text.encode(), True, fault)
        elif ending in _NOT_TEXT:
            yield named._replace(fault=f"a {ending} file cannot be read; send the list as text")
        else:
            yield named._replace(data=data)
    except InputError as error:
        if is_given:
            raise
        yield named._replace(fault=error.problems[0].message)


def _in_zip(file: str, data: bytes) -> Iterator[Submission]:
    archive = Archive(data, file)
    # A damaged member adds nothing to the event's size, but it takes as long to unpack.
    if sum(m.file_size for m in archive.members if m.file_size <= LARGEST_DATA) > LARGEST_EVENT:
        raise _too_large(file)
    for member in sorted(archive.members, key=lambda member: member.filename):
        named = _named(f"{file}/{member.filename}")
        if named.passed_over:
            yield named
            continue
        try:
            inner = archive.read(member, LARGEST_DATA)
        except InputError as error:
            yield named._replace(fault=error.problems[0].message)
        else:
            yield from _in_file(named.file, inner, is_packed=True)
