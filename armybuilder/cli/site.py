"""The command `site`."""

from __future__ import annotations

from pathlib import Path

import click

from armybuilder.cli import common, console


@click.command(epilog=common.example("site public/", "site public/ --game wh40k-10e"))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--game", "games", multiple=True, metavar="NAME", help="An installed game to publish too."
)
def site(out: Path, games: tuple[str, ...]) -> None:
    """Write the builder as a folder of static files, for any web host.

    Players need only a browser, and after their first visit no network. This command needs npm, and
    the first time a network. Write to the same folder again to publish newer data.
    """
    from armybuilder.web.site.builder import build_site

    with console.progress() as progress:
        published = build_site(out, games, progress)
    with_games = f", with {', '.join(published)}" if published else ""
    common.mention(f"Wrote the site to {out}{with_games}. Put that folder on a host with HTTPS.")
    if published:
        common.mention("A game's data belongs to its authors: publish it only if they allow that.")
