"""The command `import`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from armybuilder.cli import common, completion

if TYPE_CHECKING:
    from armybuilder.session.imports import ImportedList

MOST_MENTIONED = 100


def _mention_doubts(imported: ImportedList) -> None:
    from armybuilder.model.report import place

    doubts, file = imported.doubts, imported.report.file
    for problem in doubts[:MOST_MENTIONED]:
        severity = "note" if problem.severity == "note" else "warning"
        common.mention(f"{place(problem, file)}{severity}: {problem.message}")
    if len(doubts) > MOST_MENTIONED:
        common.mention(f"{file}: and {len(doubts) - MOST_MENTIONED:,} more")


@click.command(
    "import",
    epilog=common.example(
        "import friend.txt -o friend.toml", "import --catalog diskwars -o army.toml < pasted.txt"
    ),
)
@click.argument("path", metavar="[FILE]", type=common.FILE, default="-")
@completion.catalog_option
@common.output_option
@common.overwrite_flag
@common.data_option
def import_(path: Path, output: Path | None, overwrite: bool) -> None:
    """Make a list from pasted text, Markdown, CSV, JSON, a link or a roster.

    Without FILE, or with -, it reads standard input.
    """
    from armybuilder.session.imports import import_file

    imported = import_file(common.session_to_read(path), path, output.parent if output else Path())
    _mention_doubts(imported)
    common.deliver(imported.toml, output, overwrite=overwrite, is_edited_by_hand=True)
    verdict = imported.report.verdict
    advice = "" if verdict == "legal" else "; `armybuilder check` says why"
    common.mention(f"The list is {verdict} ({imported.army.catalog.name}){advice}")
