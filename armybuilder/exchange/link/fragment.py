"""The part of a link from its #, and the search for it in a text.

    #army-v1.H4sIAAAAAAACA6tWSssvyk0s….end

Between the mark and the end stands the list as JSON, gzipped, in URL-safe base64 with no padding.
The end shows that nothing was cut off, and gzip's checksum that nothing was changed. Users keep
their links, so whatever changes here needs a new version, and the old one must still be read.
"""

from __future__ import annotations

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from armybuilder.files.disk import LARGEST_TEXT, MEGABYTE
from armybuilder.model.report import InputError

VERSION = 1
QR_CAPACITY = 2953  # in bytes, of the largest QR code at its lowest level of error correction
BAD_LINK = "bad-link"
_GZIP = 31  # as zlib's `wbits`
# Mail may break a line anywhere, and quote the next. A chat may escape an underscore.
_BREAK = r"(?:[ \t]*+=?[\r\n][\s>]*+)?"
_FILLER = r"\s>=\\\u00ad\u200b"
_MARK = rf"(?:#|%23){_BREAK}{_BREAK.join('army-v')}{_BREAK}"
_FRAGMENT = re.compile(
    rf"{_MARK}(?P<version>[0-9]*+){_BREAK}"
    rf"(?:\.(?P<packed>[A-Za-z0-9_{_FILLER}-]*+)\.{_BREAK}{_BREAK.join('end')})?"
)
_PACKED_START = ".H4sIAAAA"  # gzip's header, which tells a link whose mark is damaged
_ADDRESS = re.compile(r"https?:[/\\]\S*+")


def fragment_of(json: str) -> str:
    data = json.encode()
    if len(data) > LARGEST_TEXT:
        raise _too_large()
    packed = urlsafe_b64encode(zlib.compress(data, 9, _GZIP)).decode().rstrip("=")
    return f"#army-v{VERSION}.{packed}.end"


def has_fragment(text: str) -> bool:
    return bool(_FRAGMENT.search(text))


def has_link(text: str) -> bool:
    """An address by itself counts too, since it may be a link that has lost its list."""
    return has_fragment(text) or _PACKED_START in text or bool(_ADDRESS.fullmatch(text.strip()))


def without_links(text: str) -> str:
    """The words round them, each on the line where it was."""
    return _ADDRESS.sub("", _FRAGMENT.sub(lambda link: " " + "\n" * link[0].count("\n"), text))


def json_in(text: str) -> str:
    """What the text's one link holds. The same link may stand there twice, as in a reply."""
    found = set(map(_packed, _FRAGMENT.finditer(text)))
    if not found and _PACKED_START in text:
        raise _damaged()
    if not found:
        message = "this address holds no list, and nothing is fetched; it may have been cut off"
        raise InputError.of(message, BAD_LINK)
    if len(found) > 1:
        raise InputError.of("the text holds links to several lists; give one at a time", BAD_LINK)
    return _unpacked(found.pop())


def _packed(link: re.Match[str]) -> str:
    if (version := link["version"]) not in ("", str(VERSION)):
        message = (
            f"the link is in format {version[:20]}, and this armybuilder reads format {VERSION}; "
            "it needs a newer armybuilder"
        )
        raise InputError.of(message, "unsupported-format")
    if link["packed"] is None or not version:
        message = 'the link is cut off or damaged; ask for it again, up to its closing ".end"'
        raise InputError.of(message, BAD_LINK)
    return re.sub(f"[{_FILLER}]", "", link["packed"])


def _unpacked(packed: str) -> str:
    stream = zlib.decompressobj(_GZIP)
    try:
        data = stream.decompress(urlsafe_b64decode(f"{packed}=="), LARGEST_TEXT + 1)
        if len(data) > LARGEST_TEXT:
            raise _too_large()
        if not stream.eof or stream.unused_data or not data.startswith(b"{"):
            raise _damaged()
        return data.decode()
    except (ValueError, zlib.error):
        raise _damaged() from None


def _damaged() -> InputError:
    return InputError.of("the link is damaged; ask for it again", BAD_LINK)


def _too_large() -> InputError:
    message = f"a link holds a list of at most {LARGEST_TEXT // MEGABYTE} MB"
    return InputError.of(message, "size-limit")
