"""The commands `print`, `play` and `export`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from armybuilder.cli import common, completion, console
from armybuilder.session import exports, links

# Spelt out here so that --help need not import the renderers; a test keeps them in step.
PAPERS = ("a4", "letter")
LAYOUTS = ("auto", "datasheet", "poker", "tarot")
PARTS = ("sheet", "cards", "reference", "turn")
FORMS = exports.export_forms()


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


@click.command(
    "print",
    epilog=common.example(
        "print army.toml -o army.pdf",
        "print event/ --only sheet -o event.pdf",
        "print --catalog scrollhammer-dragons -o shouts.pdf",
    ),
)
@click.argument("paths", metavar="[LIST_OR_FOLDER]...", nargs=-1, type=common.FILE)
@click.option(
    "-o",
    "--output",
    type=common.FILE,
    metavar="FILE",
    help="A .pdf or .html file; by default, LIST.pdf.",
)
@click.option(
    "--catalog",
    metavar="CATALOG",
    callback=common.remember,
    help="Print this catalog's reference cards; with a pasted list, its game or faction.",
)
@click.option("--paper", type=_choice(*PAPERS), default="a4", show_default=True)
@click.option(
    "--card",
    type=_choice(*LAYOUTS),
    default="auto",
    help="Poker is 63 x 88 mm, tarot 70 x 120 mm; auto suits the game.",
    show_default=True,
)
@click.option(
    "--only", type=_choice(*PARTS, "odds"), multiple=True, help="Just this part; may be repeated."
)
@click.option("--odds", is_flag=True, help="Add the table of odds against standard targets.")
@click.option("--per-copy", is_flag=True, help="One card for each copy of a pick.")
@click.option("--ink-saver", is_flag=True, help="Outlines in place of filled bands.")
@click.option("--css", type=common.FILE, metavar="FILE", help="A stylesheet to apply after ours.")
@common.house_option
@common.data_option
def print_(
    paths: tuple[Path, ...],
    output: Path | None,
    catalog: str | None,
    paper: str,
    card: str,
    only: tuple[str, ...],
    odds: bool,
    per_copy: bool,
    ink_saver: bool,
    css: Path | None,
) -> None:
    """Print a roster sheet, cards or datasheets, and a reference page."""
    from armybuilder.session.checks import input_name
    from armybuilder.session.printouts import print_files, print_layout

    if not paths and not catalog:
        raise click.UsageError("name a list to print, or a catalog with --catalog")
    if output is None and (len(paths) > 1 or Path("-") in paths):
        raise click.UsageError("several lists, or standard input, need -o FILE")
    if output is None:
        printed = Path(input_name(paths[0])).resolve() if paths else Path(catalog or "")
        output = Path(f"{printed.stem}.pdf")
    layout = print_layout(
        paper, card, only, per_copy=per_copy, ink_saver=ink_saver, stylesheet=css, with_odds=odds
    )
    session = common.session_to_read(*paths)
    with console.progress() as progress:
        print_files(session, paths, output, layout, progress, common.mention_verdict)
    common.mention(f"Wrote {output}")


@click.command(
    epilog=common.example("play army.toml -o army-play.html", "play army.toml --against theirs.txt")
)
@common.list_argument
@click.option(
    "-o",
    "--output",
    type=common.FILE,
    metavar="FILE",
    help="A .html file; by default, LIST-play.html.",
)
@click.option(
    "--against",
    type=common.FILE,
    metavar="LIST",
    help="Your opponent's list, in any form, to look at beside your own.",
)
@common.house_option
@common.data_option
def play(path: Path, output: Path | None, against: Path | None) -> None:
    """Write a page to play from on a phone, which works offline."""
    from armybuilder.session.checks import input_name
    from armybuilder.session.printouts import write_play_view

    stem = "army" if path == Path("-") else Path(input_name(path)).stem
    output = output or Path(f"{stem}-play.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError("the play view's name ends in .html")
    checked, opponent = common.check_both(path, against)
    for one in filter(None, (checked, opponent)):
        common.mention_verdict(one.report)
    write_play_view(checked, output, opponent)
    common.mention(f"Wrote {output}")


@click.command(epilog=common.example("export army.toml --to text", "export army.toml -o army.csv"))
@common.list_argument
@click.option("--to", "form", type=_choice(*FORMS), help="The form; by default, what -o ends in.")
@click.option(
    "--self-contained",
    is_flag=True,
    help="Put its house file inside it, so that it opens anywhere.",
)
@click.option(
    "--site",
    metavar="ADDRESS",
    help="Where a link opens; by default, at `serve` on this computer.",
)
@common.output_option
@common.overwrite_flag
@completion.catalog_option
@common.house_option
@common.data_option
def export(
    path: Path,
    form: str | None,
    self_contained: bool,
    site: str | None,
    output: Path | None,
    overwrite: bool,
) -> None:
    """Write a list in another form, under canonical names."""
    from armybuilder.session.checks import read_any_list

    if form is None and output is not None:
        form = exports.form_for_file(output)
    if form is None:
        raise click.UsageError(f"choose a form with --to {'|'.join(FORMS)}")
    if site is not None and form != "link":
        raise click.UsageError("--site goes with --to link")
    army = read_any_list(common.session_to_read(path), path)
    exports.note_catalog_files(army)
    if not FORMS[form].is_text and output is None and sys.stdout.isatty():
        raise click.UsageError(f"a {FORMS[form].ending} is not text: name a file with -o")
    shared = exports.self_contained(army) if self_contained else army
    exported = exports.export_for_folder(
        shared, form, output.parent if output else None, site or ""
    )
    for warning in exported.warnings:
        common.mention(f"warning: {warning}")
    inputs = [path, Path(army.catalog.house.file or path)] if army.catalog.house else [path]
    common.deliver(exported.data, output, overwrite=overwrite, inputs=inputs)
    if form == "link" and not site:
        common.mention(
            f"note: the link opens at {links.USUAL_SITE}, where `armybuilder serve` runs; "
            "--site gives it another address"
        )
    if form in ("toml", "json"):
        common.mention_imposed_house(army)
    common.mention_verdict(exported.report)
