"""A pack on disk: its checksum and origin, the sizes of its blocks, and those blocks of records.

It is derived, and never trusted. One that fails its checksum, or that was made from other data or
by another release, is as good as missing.
"""

from __future__ import annotations

import json
import zlib
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from armybuilder.library.packs.records import RecordReader, as_records
from armybuilder.model.lazy import LazyItems

RECORDS_IN_BLOCK = 32  # compressed together, since one record is too short to shrink
_PACKAGE = Path(__file__).parents[2]
_COMPILER = ("catalog/battlescribe", "library/packs", "model")


def compiler_files() -> list[Path]:
    return sorted(path for part in _COMPILER for path in (_PACKAGE / part).glob("*.py"))


def _release() -> int:
    """A checksum of the code that makes packs, so that nobody must remember to raise a number."""
    checksum = 0
    for path in compiler_files():
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum


RELEASE = _release()


class Origin(NamedTuple):
    """What a pack was made from, as checksums."""

    members: int  # of the list of the version's files
    files: int | None  # of their sizes and times; None where the packs were copied without them

    @property
    def stamp(self) -> bytes:
        files = b"" if self.files is None else b"%08x" % self.files
        return b" release %08x, members %08x, files %s" % (RELEASE, self.members, files)


def packed(value: object, origin: Origin) -> bytes:
    records = as_records(value)
    blocks = [
        zlib.compress("\n".join(records[start : start + RECORDS_IN_BLOCK]).encode())
        for start in range(0, len(records), RECORDS_IN_BLOCK)
    ]
    sizes = json.dumps(list(map(len, blocks))).encode()
    return _with_checksum(b"\n".join([origin.stamp, sizes, b"".join(blocks)]))


def _with_checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body) + body


def without_data_files(pack: bytes) -> bytes:
    """The same pack, for a store that has only the index of its version."""
    stamp, _, rest = pack[8:].partition(b"\n")
    return _with_checksum(b"%s \n%s" % (stamp.rpartition(b" ")[0], rest))


def is_sound(pack: bytes, origin: Origin) -> bool:
    return pack.startswith(b"%08x" % zlib.crc32(memoryview(pack)[8:]) + origin.stamp)


def read_pack(path: Path, origin: Origin, data_file: str) -> Any:
    """Its value, whose lazy parts load when they are used, or None if it must be made again."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if not is_sound(data, origin):
        return None
    _, sizes, packed_blocks = data.split(b"\n", 2)
    ends = list(accumulate(json.loads(sizes), initial=0))

    def block(number: int) -> list[str]:
        return zlib.decompress(packed_blocks[ends[number] : ends[number + 1]]).decode().split("\n")

    blocks = LazyItems(len(ends) - 1, block)

    def record(number: int) -> str:
        return str(blocks[number // RECORDS_IN_BLOCK][number % RECORDS_IN_BLOCK])

    return RecordReader(record, data_file).value(0)
