"""The `hotctx` command."""

import io
import sys
from typing import Any

import click

from hotctx import __version__
from hotctx.cli import doctor, facts, fields, forget, import_, install, mcp, remember, settings, show, status, team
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


for _command in (
    *(install.install, install.uninstall, status.status, doctor.doctor, show.show, import_.import_),
    *(fields.task, fields.decide, fields.block, fields.unblock, fields.next_step, forget.forget, forget.clear),
    *(remember.remember, remember.ingest, facts.list_facts, facts.recall, facts.context, facts.export),
    *(settings.configure, settings.off, settings.on, team.top, team.sync, team.metrics, mcp.serve),
):
    _command.short_help = (_command.help or "").partition("\n\n")[0]  # Or click cuts it off at the line's end.
    hotctx.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    hotctx()
