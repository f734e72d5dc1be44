"""The `armybuilder` command, and the one place where failures become messages and exit codes."""

from __future__ import annotations

UNREADABLE = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

# Ctrl-C can come before there is a command to catch it.
try:
    import atexit
    import gc
    import os
    import sys
    from collections.abc import Iterator
    from contextlib import contextmanager
    from typing import Any

    import click

    from armybuilder.cli import (
        catalog,
        check,
        completion,
        console,
        data,
        details,
        edit_commands,
        editor,
        encounter,
        event,
        import_command,
        odds,
        output,
        ready,
        serve,
        site,
        solve_commands,
        versions,
    )
    from armybuilder.cli.common import example
except KeyboardInterrupt:
    raise SystemExit(INTERRUPTED) from None


def _last_words(text: str) -> None:
    try:
        console.say(text, aside=True)
    except OSError:
        _silence(2)


def _silence(stream: int) -> None:
    """Python flushes the standard streams once more as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _last_words("\nInterrupted.")
        raise SystemExit(INTERRUPTED) from None
    except click.UsageError as error:
        from armybuilder.render.text import printable

        # It may repeat an argument, such as the name of a stranger's file.
        message = error.format_message()
        if printable(message) == message:
            raise
        raise click.UsageError(printable(message), error.ctx) from None
    except BrokenPipeError:
        _silence(1)
        _silence(2)
        raise SystemExit(CLOSED_PIPE) from None
    except OSError as error:
        from armybuilder.render.text import one_line

        _silence(1)
        _last_words(one_line(f"error: {error.filename or 'output'}: {error.strerror}"))
        raise SystemExit(UNREADABLE) from None


class _Commands(click.Group):
    """Failures are caught in here, since click would give some the exit code of an illegal list."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_explained():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_explained():
            from armybuilder.model.report import InputError

            try:
                return super().invoke(ctx)
            except InputError as error:
                from armybuilder.render.terminal import problem_lines

                for problem in error.problems:
                    console.say(problem_lines(problem, "", console.width()), aside=True)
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
    output.play,
    output.export,
    import_command.import_,
    ready.ready,
    edit_commands.new,
    edit_commands.add,
    edit_commands.remove,
    edit_commands.swap,
    details.resize,
    details.attach,
    details.set_,
    details.figures,
    edit_commands.options,
    editor.edit,
    serve.serve,
    site.site,
    solve_commands.fill,
    solve_commands.fix,
    solve_commands.spend,
    odds.odds,
    encounter.encounter,
    event.event,
    versions.diff,
    versions.upgrade,
    data.data,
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
    with _failures_explained():
        cli(prog_name="armybuilder")
