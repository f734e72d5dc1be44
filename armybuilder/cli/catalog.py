"""`catalog` and its subcommands."""

from __future__ import annotations

import click

from armybuilder.cli import common, completion, console

catalog_argument = click.argument(
    "reference", metavar="CATALOG", shell_complete=completion.catalogs
)


@click.group(epilog=common.example("catalog list", "catalog show diskwars Gyrocopter"))
def catalog() -> None:
    """Browse and write catalogs."""


@catalog.command("list", epilog=common.example("catalog list"))
def list_() -> None:
    """List the bundled catalogs."""
    from armybuilder.render.terminal import row
    from armybuilder.render.text import wrap

    library, width = common.library(), console.page_width()
    for found in map(library.open, library.bundled_ids()):
        console.say(row(f"{found.id} ({found.name})", f"version {found.version}", width, bold=True))
        console.say(wrap(found.description, width, "  ", "  "))


@catalog.command(
    epilog=common.example(
        "catalog show diskwars --race Dwarfs --slot units",
        'catalog show scrollhammer-dragons "Fire Breath"',
    )
)
@catalog_argument
@click.argument("name", required=False, shell_complete=completion.topics)
@click.option(
    "--slot", metavar="SLOT", shell_complete=completion.slots, help="Only the entries of this slot."
)
@click.option(
    "--keyword",
    "--race",
    "keywords",
    metavar="NAME",
    multiple=True,
    help="Only entries of this race or keyword; may be repeated.",
)
def show(reference: str, name: str | None, slot: str | None, keywords: tuple[str, ...]) -> None:
    """Browse a catalog, or look up an entry, a keyword or a rule."""
    from armybuilder.render import browse

    found, width = common.open_catalog(reference), console.page_width()
    if name and (slot or keywords):
        raise click.UsageError("give a NAME to look up, or filters to browse by, but not both")
    if name:
        console.say(browse.look_up(found, name, width))
    else:
        console.say(browse.overview(found, slot, list(keywords), width))
