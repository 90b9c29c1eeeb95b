"""The `hotctx` command. Every click command that a module of this package defines is one of its subcommands."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from hotctx import __version__
from hotctx.core.errors import HotctxError
from hotctx.core.util.redact import mask


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one.
        except (HotctxError, OSError) as error:
            raise click.ClickException(mask(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="hotctx")
def hotctx() -> None:
    """Memory for coding agents: the next session starts where the last one stopped.

    Run `hotctx install` once. After that it works by itself, and `hotctx status` shows what it is doing.
    """


for _module in pkgutil.iter_modules(__path__):
    for _value in vars(importlib.import_module(f"{__name__}.{_module.name}")).values():
        if isinstance(_value, click.Command):
            _value.short_help = (_value.help or "").partition("\n\n")[0]  # Or click cuts it off at the line's end.
            hotctx.add_command(_value)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    hotctx()
