"""The `hotctx` command."""

import importlib
import io
import sys
from typing import Any

import click

from hotctx import __version__
from hotctx.cli import terminal
from hotctx.core.errors import HotctxError
from hotctx.core.util.redact import mask

# Each command's module and function. Only the one that is run gets imported.
_COMMANDS = {
    **{name: f"fields:{name}" for name in ("task", "decide", "block", "unblock")},
    **{name: f"team:{name}" for name in ("top", "sync", "metrics")},
    **{name: f"facts:{name}" for name in ("recall", "context", "export")},
    **{name: f"history:{name}" for name in ("search", "log")},
    "clear": "forget:clear",
    "config": "settings:configure",
    "doctor": "doctor:doctor",
    "done": "tasks:done",
    "facts": "facts:list_facts",
    "forget": "forget:forget",
    "import": "import_:import_",
    "ingest": "remember:ingest",
    "install": "install:install",
    "mcp": "mcp:serve",
    "next": "fields:next_step",
    "off": "settings:off",
    "on": "settings:on",
    "remember": "remember:remember",
    "resume": "tasks:resume",
    "show": "show:show",
    "status": "status:status",
    "tasks": "tasks:list_tasks",
    "uninstall": "install:uninstall",
    "view": "view:view",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), function)
        command.short_help = (command.help or "").partition("\n\n")[0]  # Or click cuts it off at the line's end.
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one.
        except (HotctxError, OSError) as error:
            raise click.ClickException(terminal.harmless(mask(str(error)))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="hotctx")
def hotctx() -> None:
    """Memory for coding agents: the next session starts where the last one stopped.

    Run `hotctx install` once. After that it works by itself, and `hotctx status` shows what it is doing.
    """


def main() -> None:
    if sys.platform == "win32":
        from hotctx.core.util import windows

        windows.distrust_working_folder()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = terminal.Harmless(sys.stdout.buffer, "utf-8", "replace", line_buffering=sys.stdout.isatty())
    hotctx()
