"""The generated part of docs/commands.md. `python -m tests.support.reference` writes it anew."""

import inspect

import click

from hotctx.cli.group import hotctx
from tests.support.sandbox import ROOT

PAGE = ROOT / "docs" / "commands.md"
MARK = "<!-- From here on, this page is written by `python -m tests.support.reference`. -->\n"


def section(name, command):
    context = click.Context(command, info_name=name)
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    lines = [f"### `{' '.join(['hotctx', name, *arguments])}`", "", inspect.cleandoc(command.help), ""]
    records = [option.get_help_record(context) for option in command.params if isinstance(option, click.Option)]
    options = [f"- `{flags}`: {' '.join(text.split())}" for flags, text in records]
    return "\n".join([*lines, *options, ""] if options else lines)


def page():
    sections = (section(name, hotctx.get_command(None, name)) for name in hotctx.list_commands(None))
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n" + "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page())
