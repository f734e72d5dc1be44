"""The command `serve`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click

from armybuilder.cli import common, console


@click.command(epilog=common.example("serve", "serve lists/ --lan"))
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="By default 8740, or any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--lan", is_flag=True, help="Also serve the local network, for a phone.")
def serve(folder: Path, port: int | None, no_browser: bool, lan: bool) -> None:
    """Build the lists of a folder in a browser.

    The first line of its output is the address to open. Ctrl-C stops it.

    FOLDER may be the zip of a site's backup, which is unpacked into a folder beside it.
    """
    import webbrowser
    from threading import Thread

    from armybuilder.session.backups import unpacked_beside
    from armybuilder.web.server import Server, qr_lines

    if not folder.is_dir():
        if folder.suffix.lower() != ".zip":
            raise click.BadParameter(f"{folder} is a file, and no backup.", param_hint="FOLDER")
        folder = unpacked_beside(folder)
    server = Server(folder, port, on_lan=lan)
    own, *others = server.addresses
    click.echo("\n".join(server.addresses))
    for address in others:
        console.say(
            [*qr_lines(address), "Whoever has this address can change these lists."], aside=True
        )
    common.mention(f"Serving the lists in {folder.resolve()}. Ctrl-C stops it.")
    if not no_browser:
        # A browser that runs in the terminal does not return until its page has been served.
        Thread(target=webbrowser.open, args=[own], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
