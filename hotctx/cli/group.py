"""The commands, and how `--help` lists them."""

import importlib
import io
import sys
from typing import Any

import click

from hotctx import __version__
from hotctx.cli import terminal
from hotctx.errors import HotctxError
from hotctx.masking import mask

# Each command's module and function. Only what is run is imported.
_EVERYDAY = {
    "show": "show:show",
    "brief": "brief:brief",
    "tasks": "tasks:list_tasks",
    "search": "history:search",
    "why": "why:why",
    "view": "view:view",
    "remember": "remember:remember",
    "forget": "forget:forget",
    "status": "status:status",
}
_OTHERS = {
    "History": {"log": "history:log", "import": "import_:import_"},
    "The task": {
        "task": "fields:task",
        "decide": "fields:decide",
        "block": "fields:block",
        "unblock": "fields:unblock",
        "next": "fields:next_step",
        "resume": "tasks:resume",
        "done": "tasks:done",
        "handoff": "handoff:handoff",
    },
    "Rules and facts": {
        "facts": "facts:list_facts",
        "recall": "facts:recall",
        "context": "facts:context",
        "ingest": "remember:ingest",
        "export": "facts:export",
    },
    "Setting up": {
        "install": "install:install",
        "config": "settings:configure",
        "doctor": "doctor:doctor",
        "off": "settings:off",
        "on": "settings:on",
        "statusline": "shell:statusline",
        "completion": "shell:completion",
        "mcp": "mcp:serve",
    },
    "A team": {"sync": "team:sync", "top": "team:top", "metrics": "team:metrics"},
    "Removing": {"uninstall": "install:uninstall", "clear": "forget:clear"},
}
_COMMANDS = {name: place for group in (_EVERYDAY, *_OTHERS.values()) for name, place in group.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        command.short_help = (command.help or "").partition("\n\n")[0]  # Or click cuts it off at the line's end.
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: command for name in _EVERYDAY if (command := self.get_command(ctx, name))}
        with formatter.section("Everyday commands"):
            formatter.write_dl([(name, command.short_help or "") for name, command in commands.items()])
        with formatter.section("More commands (`hotctx COMMAND --help` explains each)"):
            formatter.write_dl([(title, ", ".join(names)) for title, names in _OTHERS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one.
        except (HotctxError, OSError) as error:
            cause = str(error)
            if isinstance(error, OSError) and error.filename and error.strerror and not error.filename2:
                cause = f"{error.filename}: {error.strerror}"
            raise click.ClickException(terminal.harmless(mask(cause))) from error


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="hotctx")
@click.pass_context
def hotctx(context: click.Context) -> None:
    """Memory for coding agents: the next session starts where the last one stopped.

    Run `hotctx install` once. After that it works by itself, and `hotctx status` shows what it is doing.
    Without a command, this shows where the work stands.
    """
    if context.invoked_subcommand is None:
        from hotctx.cli.show import show

        context.invoke(show)
        click.echo("\n`hotctx --help` lists the commands.", err=True)


def run() -> None:
    if sys.platform == "win32":
        from hotctx.system import windows

        windows.distrust_working_folder()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = terminal.Harmless(sys.stdout.buffer, "utf-8", "replace", line_buffering=sys.stdout.isatty())
    hotctx()
