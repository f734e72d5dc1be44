"""The player's own picture of a model, made small enough to travel inside a printout."""

from __future__ import annotations

import base64
import io
import re
from importlib.util import find_spec
from pathlib import Path

from armybuilder.engine.roster import PickNode, Roster
from armybuilder.files.disk import read_bytes
from armybuilder.model.report import InputError

LARGEST_FILE = 64 * 2**20
PIXELS = (480, 480)
LARGEST_AS_IT_IS = 500_000
# How a file of each form begins.
FORMS = {"JPEG": rb"\xff\xd8\xff", "PNG": rb"\x89PNG", "WEBP": rb"RIFF.{4}WEBP", "GIF": rb"GIF8"}
UNREADABLE = "it is not a JPEG, PNG, WebP or GIF that can be read"


def picture_of(node: PickNode) -> str:
    """As a `data:` URL; empty when the pick names none, or it is among `pictures_left_out`."""
    try:
        return _picture(node)
    except InputError:
        if _has_pillow():
            raise
        return ""


def pictures_left_out(roster: Roster) -> list[str]:
    """A sentence for each. The site has no Pillow, and no picture stops a page there."""
    sentences = []
    for node in () if _has_pillow() else roster.all_picks():
        try:
            _picture(node)
        except InputError as error:
            sentences.append(f"This page leaves out {error.problems[0].message}.")
    return list(dict.fromkeys(sentences))


def _has_pillow() -> bool:
    return find_spec("PIL") is not None


def _picture(node: PickNode) -> str:
    if not (node.pick and node.pick.picture):
        return ""
    name, file = node.pick.picture, node.roster.army.file
    try:
        data = _read(name, Path(file).parent)
        return _thumbnail(data) if _has_pillow() else _as_it_is(data)
    except InputError as error:
        message = f'the picture "{name}": {error.problems[0].message}'
        raise InputError.of(message, "bad-picture", file, node.line) from None


def _read(name: str, folder: Path) -> bytes:
    path = (folder / name.replace("\\", "/")).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise InputError.of("it must lie in the list's folder, or in one inside that")
    return read_bytes(path, LARGEST_FILE)


def _thumbnail(data: bytes) -> str:
    from PIL import Image, ImageOps

    try:
        opened = Image.open(io.BytesIO(data), formats=list(FORMS))
        opened.draft("RGB", PIXELS)
        picture = ImageOps.fit(ImageOps.exif_transpose(opened).convert("RGBA"), PIXELS)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError.of(UNREADABLE) from None
    page, out = Image.new("RGB", PIXELS, "white"), io.BytesIO()
    page.paste(picture, mask=picture)
    page.save(out, "JPEG", quality=85)
    return _data_url(out.getvalue(), "JPEG")


def _as_it_is(data: bytes) -> str:
    form = next((form for form, start in FORMS.items() if re.match(start, data, re.DOTALL)), None)
    if not form:
        raise InputError.of(UNREADABLE)
    if len(data) > LARGEST_AS_IT_IS:
        raise InputError.of(
            f"it is over {LARGEST_AS_IT_IS // 1000} kB, and cannot be made smaller here"
        )
    return _data_url(data, form)


def _data_url(data: bytes, form: str) -> str:
    return f"data:image/{form.lower()};base64,{base64.b64encode(data).decode()}"
