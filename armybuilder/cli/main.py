"""The `armybuilder` command, and the one place where failures become messages and exit codes."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from typing import Any

import click

from armybuilder.cli import (
    build,
    catalog,
    check,
    completion,
    console,
    editor,
    encounter,
    importing,
    output,
    ready,
    solving,
)
from armybuilder.cli.common import example

UNREADABLE = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        from armybuilder.model.report import InputError

        try:
            return super().invoke(ctx)
        except InputError as error:
            from armybuilder.render.terminal import problem_lines

            lines = (line for p in error.problems for line in problem_lines(p, "", console.width()))
            console.say(lines, aside=True)
        except KeyboardInterrupt:
            console.say("\nInterrupted.", aside=True)
            ctx.exit(INTERRUPTED)
        except OSError as error:
            # Python flushes standard output once more as it exits, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if isinstance(error, BrokenPipeError):
                ctx.exit(CLOSED_PIPE)
            from armybuilder.render.text import one_line

            console.say(
                one_line(f"error: {error.filename or 'output'}: {error.strerror}"), aside=True
            )
        raise click.exceptions.Exit(UNREADABLE)


@click.group(
    "armybuilder",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    epilog=example(
        "ready diskwars Thorgrim Helga -o army.toml", "check army.toml", "print army.toml"
    ),
)
@click.version_option(package_name="armybuilder", prog_name="armybuilder")
def cli() -> None:
    """Build, check and print army lists for tabletop games."""


for _command in (
    check.check,
    check.show,
    output.print_,
    output.export,
    importing.import_,
    ready.ready,
    build.new,
    build.add,
    build.remove,
    build.options,
    editor.edit,
    solving.fill,
    solving.fix,
    encounter.encounter,
    catalog.catalog,
    completion.completion,
):
    cli.add_command(_command)


def main() -> None:
    # Catalogs are many small objects with few cycles; looking for cycles often only costs time.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    console.tolerate_any_terminal()
    if sys.platform == "win32":
        os.system("")  # turns on colour in the console
    cli(prog_name="armybuilder")
