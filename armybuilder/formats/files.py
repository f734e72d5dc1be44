"""Reads and writes users' files: any common encoding in, never half a file out."""

from __future__ import annotations

import codecs
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armybuilder.model.report import InputError

MEGABYTE = 1 << 20
LARGEST_TEXT = 2 * MEGABYTE
STANDARD_STREAM = "-"

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Text(NamedTuple):
    """A file's text with plain line ends, and what is needed to write it back as it was."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"

    def encoded(self, text: str) -> bytes:
        text = text.replace("\n", self.newline)
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8", "replace")


def _cause(error: Exception) -> str:
    return (error.strerror or str(error) if isinstance(error, OSError) else str(error)).lower()


def _too_large(file: str, largest: int) -> InputError:
    return InputError.of(
        f"the file is over the limit of {largest // MEGABYTE} MB", "size-limit", file
    )


def read_bytes(path: Path, largest: int = LARGEST_TEXT, most: int | None = None) -> bytes:
    try:
        # Looked at before it is opened: opening a pipe or a device can hang.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise InputError.of(f"this is {kind}, not a file", "bad-file", str(path))
        if status.st_size > largest:
            raise _too_large(str(path), largest)
        with open(path, "rb") as file:
            # Files under /proc claim to be empty, and some never end.
            return file.read(min(status.st_size, most or largest))
    except (OSError, ValueError) as error:
        raise InputError.of(f"cannot read: {_cause(error)}", "bad-file", str(path)) from None


def read_start(path: Path) -> bytes:
    return read_bytes(path, sys.maxsize, 400)


def is_foreign(start: bytes) -> bool:
    """Whether a file is a zip, XML or JSON, and so not TOML."""
    return start.startswith(b"PK\x03\x04") or start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[
        :1
    ] in (b"<", b"{")


def is_roster(start: bytes) -> bool:
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return is_foreign(start) and (text[:1] != b"{" or text[1:].lstrip().startswith(b'"roster"'))


def read_input(name: str, largest: int = LARGEST_TEXT) -> bytes:
    """A file, or standard input for "-"."""
    if name != STANDARD_STREAM:
        return read_bytes(Path(name), largest)
    return within_limit(sys.stdin.buffer.read(largest + 1), "standard input", largest)


def within_limit(data: bytes, file: str, largest: int = LARGEST_TEXT) -> bytes:
    if len(data) > largest:
        raise _too_large(file, largest)
    return data


def decode(data: bytes, file: str) -> Text:
    mark, encoding = next(((m, e) for m, e in _MARKS if data.startswith(m)), (b"", "utf-8"))
    start = data[:200]
    if not mark and start.count(0) > len(start) // 3:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    text = None
    for attempt in [encoding, "cp1252"] if encoding == "utf-8" and not mark else [encoding]:
        with suppress(UnicodeDecodeError):
            text, encoding = data[len(mark) :].decode(attempt), attempt
            break
    if text is None or "\0" in text:
        raise InputError.of("this is not a text file; save it as UTF-8", "bad-file", file)
    newline = "\r\n" if "\r\n" in text else "\r" if "\r" in text and "\n" not in text else "\n"
    return Text(text.replace(newline, "\n"), encoding, mark, newline)


def read_text(path: Path, largest: int = LARGEST_TEXT) -> Text:
    return decode(read_bytes(path, largest), str(path))


def write_file(path: Path, data: bytes) -> None:
    """Replaces a file in one step, so that a crash or a full disk leaves the old one whole."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device such as /dev/stdout cannot be replaced
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(13, "the file is read-only")
        draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
        try:
            with open(draft, "wb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(draft, stat.S_IMODE(target.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except (OSError, ValueError) as error:
        raise InputError.of(f"cannot write: {_cause(error)}", "bad-file", str(path)) from None


def same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def relative_reference(target: Path, folder: Path) -> str:
    """How a file in `folder` names `target`."""
    try:
        return Path(os.path.relpath(target.resolve(), folder.resolve())).as_posix()
    except ValueError:  # another drive
        return target.resolve().as_posix()
