"""Lists in links: the address that one starts with, its QR code, and the list that it holds."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from armybuilder.engine.checker import Checked
    from armybuilder.session.session import Session

LOOPBACK, USUAL_PORT = "127.0.0.1", 8740
USUAL_SITE = f"http://{LOOPBACK}:{USUAL_PORT}/"  # where `serve` answers
_SITE = re.compile(r"(https?://[^\s/?#]+)([^\s?#]*)(?:[?#]\S*)?", re.IGNORECASE)


def site_address(typed: str) -> str:
    """Without its query, since that of `serve` is the key to a player's lists."""
    from armybuilder.model.report import InputError

    found = _SITE.fullmatch(typed.strip())
    if not found or not found[0].isprintable():
        message = "a site's address starts with https:// or http://, and has no spaces"
        raise InputError.of(message, "bad-value")
    return found[1] + (found[2] or "/")


def qr_picture(link: str) -> str:
    """An SVG element, black on its own white ground. It is empty if the link is too long."""
    import segno

    try:
        # Packed data has no pattern to hide, so the slow search for the best mask is left out.
        code = segno.make_qr(link, error="l", mask=2)
    except segno.DataOverflowError:
        return ""
    return code.svg_inline(dark="#000", light="#fff", omitsize=True)


def check_link(session: Session, link: str) -> Checked:
    """Raises InputError for any text but a whole link to a game that is here."""
    from armybuilder.engine.checker import check_army
    from armybuilder.exchange.link.reader import read_link

    return check_army(read_link(link, "", session.library))
