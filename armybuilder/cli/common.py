"""Flags and steps that several commands share, so that each means the same everywhere."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from armybuilder.cli import console

if TYPE_CHECKING:
    from armybuilder.model.army import ArmyList
    from armybuilder.model.report import Report
    from armybuilder.session.checks import CheckedList
    from armybuilder.session.editor.open_list import OpenList
    from armybuilder.session.session import Session

FILE = click.Path(path_type=Path, readable=False)

list_argument = click.argument("path", metavar="LIST", type=FILE)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
output_option = click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="Write to this file."
)
overwrite_flag = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


def remember(ctx: click.Context, param: click.Parameter, value: object) -> object:
    ctx.meta[f"armybuilder.{param.name}"] = value
    return value


house_option = click.option(
    "--house",
    type=FILE,
    metavar="FILE",
    expose_value=False,
    callback=remember,
    help="Use this house file, not the list's own, and honour no waivers of the list's.",
)


data_option = click.option(
    "--data",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    metavar="DIR",
    expose_value=False,
    callback=remember,
    help="The folder of BattleScribe data that a roster was built on.",
)


data_only_flag = click.option(
    "--data-only",
    is_flag=True,
    expose_value=False,
    callback=remember,
    help="Leave out the rulebook rules that a community game's data lacks.",
)


def example(*commands: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  armybuilder {command}" for command in commands)


def session() -> Session:
    """A new one, with what --house, --data, --data-only and --catalog say."""
    from armybuilder.session.session import Session

    given = click.get_current_context().meta
    return Session(
        given.get("armybuilder.house"),
        given.get("armybuilder.data"),
        data_only=bool(given.get("armybuilder.data_only")),
        paste_catalog=str(given.get("armybuilder.catalog") or ""),
    )


def session_to_read(*paths: Path) -> Session:
    """The same, for a command that takes - for a list on standard input."""
    if Path("-") in paths and sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        mention(f"Paste the list, then press {end} on an empty line.")
    return session()


def check_both(path: Path, against: Path | None) -> tuple[CheckedList, CheckedList | None]:
    """A player's list, and their opponent's if one is given."""
    from armybuilder.session.checks import check_file

    if path == against == Path("-"):
        raise click.UsageError("only one of the two lists can come from standard input")
    reading = session_to_read(path, against or path)
    return check_file(reading, path), check_file(reading, against) if against else None


def say_json(data: object) -> None:
    import json

    from armybuilder.model.numbers import plain

    console.say(json.dumps(data, indent=2, default=plain))


def mention(text: str) -> None:
    """Says something on standard error, where `console.say` gives a result on standard output."""
    from armybuilder.render.text import wrap

    console.say(wrap(text, console.width()), aside=True)


def mention_verdict(report: Report) -> None:
    """For commands that go ahead whatever the verdict."""
    if report.verdict != "legal":
        mention(f"{report.file}: the list is {report.verdict}; `armybuilder check` says why")


def mention_imposed_house(army: ArmyList) -> None:
    if army.catalog.house and army.catalog.house.imposed:
        mention("note: --house is not recorded in the list; its `house` key does that")


def deliver(
    data: bytes,
    output: Path | None,
    *,
    overwrite: bool,
    inputs: Iterable[Path] = (),
    is_edited_by_hand: bool = False,
) -> None:
    """Writes a result to its file, or to standard output."""
    from armybuilder.session.output_files import write_output

    if output is None or str(output) == "-":
        console.emit(data)
        return
    write_output(
        output, data, overwrite=overwrite, inputs=inputs, is_edited_by_hand=is_edited_by_hand
    )
    mention(f"Wrote {output}")


def deliver_list(opened: OpenList, output: Path | None, *, overwrite: bool) -> None:
    data = opened.file_data(output or Path("-"))
    deliver(data, output, overwrite=overwrite, is_edited_by_hand=True)
