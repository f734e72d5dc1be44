"""The commands `check` and `show`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from armybuilder.cli import common, completion, console

if TYPE_CHECKING:
    from armybuilder.session.checks import CheckResult


def _as_json(result: CheckResult, explain: bool) -> Mapping[str, object]:
    from armybuilder.render.report_json import checked_json, report_json

    if result.checked is None:
        return report_json(result.report)
    data = checked_json(result.checked)
    if explain:
        from armybuilder.render.edit_status import applied_rules

        data["rules"] = [rule for _, rule in applied_rules(result.checked)]
    return data


@click.command(epilog=common.example("check army.toml", "check --strict --json event/"))
@click.argument("paths", metavar="LIST_OR_FOLDER...", nargs=-1, required=True, type=common.FILE)
@common.json_flag
@click.option("--strict", is_flag=True, help="Turn warnings into errors.")
@click.option("--explain", is_flag=True, help="Show every rule that applied, with its working.")
@completion.catalog_option
@common.house_option
@common.data_option
@common.data_only_flag
@click.pass_context
def check(
    ctx: click.Context, paths: tuple[Path, ...], as_json: bool, strict: bool, explain: bool
) -> None:
    """Say whether lists are legal, and exactly why not.

    A list may be pasted text or a link; - is standard input.

    Exits with 0 for legal, 1 for illegal, 2 for unreadable and 3 for unverified. Over several
    lists, with the first of 2, 1, 3, 0 that occurs.
    """
    from armybuilder.model.report import exit_code
    from armybuilder.render import terminal
    from armybuilder.render.notes import Pool
    from armybuilder.render.text import counted, wrap
    from armybuilder.session.checks import BatchCheck

    verdicts, lists, notes = [], [], Pool()
    covered: set[str] = set()
    batch = BatchCheck(common.session_to_read(*paths), strict=strict)
    results = chain.from_iterable(map(batch.results, paths))
    # Each report is shown as soon as it is ready, but a batch gathers its notes at the end.
    first = list(islice(results, 2))
    is_batch = len(first) > 1
    width = console.width()
    for result in chain(first, results):
        report, checked = result
        verdicts.append(report.verdict)
        if as_json:
            lists.append(_as_json(result, explain))
            continue
        if explain and checked:
            from armybuilder.render.status_text import explanation_lines

            console.say(explanation_lines(checked, width))
        costs = checked.roster.catalog.costs if checked else ()
        console.say(terminal.report_lines(report, costs, width, with_notes=not is_batch))
        notes.add(report.file, report.problems)
        covered.add(report.covers)
    if as_json:
        common.say_json({"lists": lists})
    elif is_batch:
        for note in notes:
            console.say(terminal.problem_lines(note, "", width))
        for covers in sorted(covered - {""}):
            console.say(wrap(f"{covers}.", width))
        console.say(terminal.batch_line(verdicts))
    if batch.passed_over:
        files = counted(len(batch.passed_over), "other file")
        common.mention(f"note: passed over {files}; `armybuilder event check` reads every form")
    ctx.exit(exit_code(verdicts))


@click.command(epilog=common.example("show army.toml"))
@common.list_argument
@completion.catalog_option
@common.house_option
@common.data_option
def show(path: Path) -> None:
    """Show a list with its costs, slots used and verdict."""
    from armybuilder.render.roster_text import roster_lines
    from armybuilder.render.summary import summarise
    from armybuilder.session.checks import check_file, input_name

    checked = check_file(common.session_to_read(path), path, hints=True)
    console.say(roster_lines(summarise(checked), input_name(path), console.width()))
