"""The command reference, made from the help texts: python -m armybuilder.cli.reference"""

from __future__ import annotations

from collections.abc import Iterator

import click

from armybuilder.cli.main import cli


def _sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(
        command, parent, name, terminal_width=80, help_option_names=["-h", "--help"]
    )
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for inner_name, inner in command.commands.items():
            yield from _sections(inner, inner_name, context)


def reference() -> str:
    head = "# Commands\n\nThis page is what `--help` prints. `make generated` remakes it.\n"
    return "\n".join([head, *_sections(cli, "armybuilder", None)])


if __name__ == "__main__":
    print(reference(), end="")
