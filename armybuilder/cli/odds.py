"""The command `odds`."""

from __future__ import annotations

from pathlib import Path

import click

from armybuilder.cli import common, completion, console

NO_NUMBER = 3


@click.command(
    epilog=common.example(
        "odds army.toml",
        "odds army.toml Archers --target tank --when half-range",
        "odds army.toml --against theirs.txt",
    )
)
@common.list_argument
@click.argument("unit", default="")
@click.option(
    "--against", type=common.FILE, metavar="LIST", help="An opponent's list, in any form."
)
@click.option(
    "--target", default="", metavar="UNIT", help="One of its units, or a standard target."
)
@click.option(
    "--weapon", "weapons", multiple=True, metavar="NAME", help="Only this weapon or mode."
)
@click.option(
    "--when",
    multiple=True,
    metavar="SWITCH",
    help="Such as half-range, cover, charged, melee, reroll-hits=ones or hit-mod=+1.",
)
@common.json_flag
@completion.catalog_option
@common.house_option
@common.data_option
@click.pass_context
def odds(
    ctx: click.Context,
    path: Path,
    unit: str,
    against: Path | None,
    target: str,
    weapons: tuple[str, ...],
    when: tuple[str, ...],
    as_json: bool,
) -> None:
    """Work out exactly what a list's attacks do.

    With a UNIT and a --target it shows the working, and exits with 3 if a figure cannot be read.
    Otherwise it gives a table of units against targets.
    """
    from armybuilder.render import odds_json, odds_text
    from armybuilder.session.odds import Matchup

    if weapons and not (unit and target):
        raise click.UsageError("--weapon goes with a UNIT and a --target")
    ours, theirs = common.check_both(path, against)
    matchup = Matchup(ours, theirs, when)
    for checked in filter(None, (ours, theirs)):
        common.mention_verdict(checked.report)
    if not (unit and target):
        table = matchup.of_army(unit, target)
        if as_json:
            common.say_json(odds_json.army_json(table))
        else:
            console.say(odds_text.army_lines(table, console.page_width()))
        return
    result = matchup.of_unit(matchup.unit(unit), matchup.opponent(target), weapons)
    if as_json:
        common.say_json(odds_json.unit_json(result))
    else:
        console.say(odds_text.unit_lines(result, console.page_width()))
    ctx.exit(0 if result.outcome else NO_NUMBER)
