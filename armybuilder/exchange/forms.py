"""The table of the forms in which a list is exchanged.

To add a form, write a function of a checked list and one that reads a paste into an outline, and
give them a row in `_ROWS`. The command, the browser and the API all take their choices from here.
Then run `make generated` for the command reference, and describe the form in docs/sharing.md.

Since `--help` reads the table, it names each function rather than importing it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.exchange.text.marks import Marks

if TYPE_CHECKING:
    from armybuilder.engine.checker import Checked
    from armybuilder.exchange.outline import Outline
    from armybuilder.exchange.text.paste import Paste


class Export(NamedTuple):
    data: bytes
    warnings: tuple[str, ...] = ()  # what the form could not hold, for one

    @property
    def text(self) -> str:
        return self.data.decode()


class ExchangeForm(NamedTuple):
    name: str  # as `export --to` takes it
    title: str  # as the browser offers it
    ending: str
    media_type: str
    # "module:function", within this package. It takes a checked list and changes nothing. It gives
    # text, bytes, or an `Export` if it has warnings.
    writer: str
    # "module:function" too. It takes a `Paste`, and gives its outline, or None for another form.
    reader: str = ""
    # What tells a text of this form. Readers with surer marks are tried first.
    marks: Marks = Marks.NONE

    @property
    def is_text(self) -> bool:
        return self.media_type != "application/zip"

    def write(self, checked: Checked) -> Export:
        from pkgutil import resolve_name

        written: str | bytes | Export = resolve_name(f"{__package__}.{self.writer}")(checked)
        if isinstance(written, Export):
            return written
        return Export(written.encode() if isinstance(written, str) else written)


_ROWS = (
    ExchangeForm(
        "text",
        "Text",
        ".txt",
        "text/plain",
        "shared_text.writer:to_text",
        reader="shared_text.reader:read",
    ),
    ExchangeForm(
        "short",
        "Short, for a chat",
        ".txt",
        "text/plain",
        "programs.writer:to_short",
        reader="programs.plain:read",
        marks=Marks.FACTION,
    ),
    ExchangeForm(
        "app",
        "As the official app",
        ".txt",
        "text/plain",
        "programs.writer:to_app",
        reader="programs.datasheets:read",
        marks=Marks.TITLE,
    ),
    ExchangeForm(
        "wtc",
        "WTC",
        ".txt",
        "text/plain",
        "programs.writer:to_wtc",
        reader="programs.wtc:read",
        marks=Marks.PROGRAM,
    ),
    ExchangeForm(
        "wtc-compact",
        "WTC compact",
        ".txt",
        "text/plain",
        "programs.writer:to_wtc_compact",
        reader="programs.wtc:read",
        marks=Marks.PROGRAM,
    ),
    ExchangeForm(
        "markdown",
        "Markdown",
        ".md",
        "text/markdown",
        "shared_text.writer:to_markdown",
        reader="shared_text.reader:read",
    ),
    ExchangeForm(
        "bbcode",
        "BBCode",
        ".bbcode",
        "text/plain",
        "shared_text.writer:to_bbcode",
        reader="shared_text.reader:read",
    ),
    ExchangeForm(
        "csv",
        "CSV",
        ".csv",
        "text/csv",
        "spreadsheet.writer:to_csv",
        reader="spreadsheet.reader:read",
        marks=Marks.COLUMNS,
    ),
    ExchangeForm("json", "JSON", ".json", "application/json", "list_file:to_list_json"),
    ExchangeForm("toml", "TOML", ".toml", "application/toml", "list_file:to_list_toml"),
    # Like the two above it holds a whole list file, so `link/reader.py` needs no outline.
    ExchangeForm("link", "Link", ".txt", "text/plain", "link.writer:to_link"),
    ExchangeForm("rosz", "BattleScribe roster", ".rosz", "application/zip", "rosz.writer:to_rosz"),
)
# The readers of the forms that we do not write. Each is told by the marks of its program.
_ONLY_READ = (
    "programs.old_world_file:read",
    "programs.ironbuilt:read",
    "programs.tables:read",
    "programs.rosters:read",
    "programs.old_world:read",
    "programs.nested_forces:read",
)
FORMS = {form.name: form for form in _ROWS}


def form_with_ending(ending: str) -> ExchangeForm | None:
    """Where forms share an ending, the first in the table is meant."""
    return next((form for form in _ROWS if form.ending == ending.lower()), None)


def read_outlines(paste: Paste) -> Iterator[Outline]:
    """Its outline in each form that it may be in, the surest first. Any text is a typed list."""
    from pkgutil import resolve_name

    readers = {form.reader: form.marks for form in _ROWS if form.reader}
    readers |= dict.fromkeys(_ONLY_READ, Marks.PROGRAM)
    for reader in sorted(readers, key=readers.__getitem__):
        if outline := resolve_name(f"{__package__}.{reader}")(paste):
            outline.marks = readers[reader]
            yield outline
