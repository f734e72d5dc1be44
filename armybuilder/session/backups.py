"""A folder of lists as one zip, and the way back from one."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from armybuilder.files.archive import Archive
from armybuilder.files.disk import MEGABYTE, read_bytes, write_file
from armybuilder.library.lists import DELETED_ENDING, all_files_in, files_in
from armybuilder.model.report import InputError
from armybuilder.session.list_folder import is_named_by_lists, is_roster, unused_path

LARGEST = 200 * MEGABYTE
_MARK = ".backed-up"  # Its time is that of the last backup.


class Restoration(NamedTuple):
    added: list[str]  # as they are named in the folder
    already_here: int
    passed_over: list[str]


class BackupState(NamedTuple):
    has_backup: bool
    changed: int  # the files that no backup holds as they are now


def _is_players_own(path: PurePosixPath) -> bool:
    """Hidden files are other programs' litter, but for the deleted lists."""
    is_hidden = path.name.startswith(".") and not path.name.endswith(DELETED_ENDING)
    return not is_hidden and not any(f.startswith((".", "__MACOSX")) for f in path.parts[:-1])


def back_up(folder: Path) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in all_files_in(folder):
            if _is_players_own(name := PurePosixPath(path.relative_to(folder).as_posix())):
                archive.write(path, str(name))
    write_file(folder / _MARK, b"")
    return written.getvalue()


def backup_state(folder: Path) -> BackupState:
    mark = folder / _MARK
    since = mark.stat().st_mtime_ns if mark.exists() else -1
    return BackupState(since >= 0, sum(p.stat().st_mtime_ns > since for p in files_in(folder)))


def _contents(data: bytes, file: str) -> Iterator[tuple[PurePosixPath, bytes]]:
    archive = Archive(data, file)
    if sum(member.file_size for member in archive.members) > LARGEST:
        raise InputError.of(f"it unpacks to over {LARGEST // MEGABYTE} MB", "size-limit", file)
    contents = archive.read_all(archive.members, LARGEST)
    for member, content in zip(archive.members, contents, strict=True):
        name = PurePosixPath(member.filename.replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or not name.name or ":" in name.parts[0]:
            message = f'"{member.filename}" would lie outside the folder, so this is no backup'
            raise InputError.of(message, "bad-file", file)
        yield name, content


def _is_list(name: PurePosixPath, content: bytes) -> bool:
    return is_roster(Path(name)) or (name.suffix == ".toml" and not is_named_by_lists(content))


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and read_bytes(path, LARGEST) == content


def _home_for(files: dict[PurePosixPath, bytes], folder: Path) -> Path:
    """Lists must keep their own house files, so where one of those differs they go apart."""
    named = {name: content for name, content in files.items() if not _is_list(name, content)}
    homes = (folder / f"restored-{n}" if n else folder for n in count())
    return next(
        home
        for home in homes
        if all(_holds(home / n, content) or not (home / n).exists() for n, content in named.items())
    )


def restore(folder: Path, data: bytes, file: str) -> Restoration:
    """It replaces nothing: a list that differs from the one here is kept beside that."""
    everything = list(_contents(data, file))
    files = {name: content for name, content in everything if _is_players_own(name)}
    if not any(name.suffix == ".toml" or is_roster(Path(name)) for name in files):
        raise InputError.of("the zip holds no list, so it is no backup", "bad-file", file)
    home, added = _home_for(files, folder), []
    for name, content in files.items():
        path = home / name
        if any(_holds(copy, content) for copy in _copies(path)):
            continue
        if path.exists():
            path = unused_path(path.parent, path.stem, path.suffix)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError.of(f"cannot write: {error.strerror}", "bad-file", str(path)) from None
        write_file(path, content)
        added.append(path.relative_to(folder).as_posix())
    passed_over = [str(name) for name, _ in everything if name not in files]
    return Restoration(added, len(files) - len(added), passed_over)


def _copies(path: Path) -> list[Path]:
    """The file, and those beside it that an earlier restoration may have made of it."""
    numbered = (p for p in path.parent.glob(f"*-[0-9]*{path.suffix}") if path.exists())
    return [path, *numbered]


def unpacked_beside(backup: Path) -> Path:
    """The folder of a backup, named after it. One that is there already is left as it is."""
    folder = backup.with_suffix("")
    if not folder.is_dir():
        restore(folder, read_bytes(backup, LARGEST), str(backup))
    return folder
