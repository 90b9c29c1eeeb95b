"""`hotctx install` and `hotctx uninstall`."""

from __future__ import annotations

import difflib
import os
import sys
from pathlib import Path

import click

from hotctx import agents
from hotctx.agents import claude_plugin
from hotctx.errors import HotctxError
from hotctx.install import purge as purging
from hotctx.install.edits import read_body
from hotctx.install.hosts import setup
from hotctx.install.plan import Change, Install, Uninstall
from hotctx.install.registrations import Registration, current_root, installed
from hotctx.masking import mask
from hotctx.store import config
from hotctx.system import layout
from hotctx.text.strings import counted

_scope = click.option(
    "--scope",
    type=click.Choice(setup.SCOPES),
    default="user",
    show_default=True,
    help="user: all your projects. project: this one, in settings that you commit. local: this one, for you alone.",
)
_agent = click.option(
    "--agent",
    type=click.Choice(list(agents.TITLES)),
    default=agents.DEFAULT,
    show_default=True,
    help="The coding agent.",
)
_dry_run = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")


@click.command()
@_scope
@_agent
@click.option(
    "--distill/--no-distill", default=None, help="Let a small model write the note, or don't, without being asked."
)
@click.option("--statusline", is_flag=True, help="Also show the task in Claude Code's status line, below your own.")
@_dry_run
def install(scope: str, agent: str, distill: bool | None, statusline: bool, dry_run: bool) -> None:
    """Register the hooks and slash commands with a coding agent.

    Also adds one import line to your instruction file, where the agent reads those. All else in these files stays as
    it is, and they are backed up first. Run it again after moving or upgrading hotctx.
    """

    if layout.PLUGIN_DATA in os.environ:
        raise HotctxError(
            "this copy of hotctx is Claude Code's plugin, which needs no install, and whose path changes with each"
            " update. To register hotctx anywhere else, run ./install.sh in a clone"
        )
    if statusline and (agent, scope) != (agents.DEFAULT, "user"):
        raise click.UsageError(f"--statusline is for {agents.TITLES[agents.DEFAULT]} in the user scope")
    registration = Registration(agent, scope, current_root(), statusline)
    plan = Install(registration)
    for path in plan.taken:
        click.echo(f"{_short(path)} is your own, so hotctx's file of that name is left out.", err=True)
    if dry_run:
        _preview(plan.changes)
        return
    plan.apply()
    if registration.entries.setup.instructions():
        _render_facts()
    if plan.changes:
        click.echo(f"Installed for {registration.title}:")
        _list(plan.changes)
        click.echo(registration.entries.setup.after_install)
    else:
        click.echo(f"Already installed for {registration.title}.")
    for each in installed(registration.root):
        if each.entries.lacking(read_body(each.entries.path)):
            click.echo(f"The hooks for {each.title} are out of date: run `hotctx install{each.options}`.")
    can_ask = sys.stdin.isatty() and sys.stdout.isatty()
    if distill is None and can_ask and "distill" not in config.read():
        distill = _offer_distillation(registration.entries.setup.print_mode)
    if distill is not None:
        config.store("distill", distill)
        state, other = ("on", "off") if distill else ("off", "on")
        click.echo(f"The model's note is {state}. `hotctx config distill {other}` changes that.")
    _offer_import(can_ask and bool(plan.changes))


@click.command()
@_scope
@_agent
@click.option("--purge", is_flag=True, help="Also delete hotctx's data and settings, for all projects.")
@_dry_run
def uninstall(scope: str, agent: str, purge: bool, dry_run: bool) -> None:
    """Take out exactly what `install` added. Your data stays, unless you pass --purge."""

    registration = Registration(agent, scope, current_root())
    plan = Uninstall(registration)
    data = purging.data()
    if dry_run:
        _preview(plan.changes, data if purge else [])
        return
    plan.apply()
    click.echo(f"Uninstalled for {registration.title}:" if plan.changes else f"Not installed for {registration.title}.")
    _list(plan.changes)
    for other in {each.entries.path: each for each in plan.others + installed(registration.root)}.values():
        place = "" if other.scope == "user" else f" in {_short(other.root)}"
        click.echo(f"Still installed for {other.title}: run `hotctx uninstall{other.options}`{place}.")
    for plugin in claude_plugin.enabled(str(registration.root)):
        click.echo(f"Still installed as a plugin: run `claude plugin uninstall {plugin}`.")
    home = Path(layout.state())
    if purge:
        purging.delete(data)
        left = ", ".join(sorted(os.listdir(home))) if home.is_dir() else ""
        click.echo(f"Deleted hotctx's data in {_short(home)}." + (f" Left there: {left}" if left else ""))
    elif data:
        click.echo(f"Your data stays in {_short(home)}; `hotctx uninstall --purge` deletes it.")


def _render_facts() -> None:
    from hotctx.service import facts

    try:
        facts.render_file()
    except HotctxError as error:
        click.echo(mask(f"The facts were not rendered: {error}"), err=True)


def _offer_import(ask: bool) -> None:
    from hotctx.cli import import_

    if not (paths := import_.transcripts()):
        return
    found = f"Found {counted(len(paths), 'transcript')} of past sessions."
    if ask and click.confirm(f"{found} Import them, to make them searchable? No model is called.", default=True):
        import_.import_every(paths)
    else:
        click.echo(f"{'' if ask else found + ' '}`hotctx import --all` makes them searchable.")


def _offer_distillation(print_mode: str) -> bool:
    from hotctx.distill.digest import MAX_CHARS

    settings = config.load_by_id("")
    receiver = "your distill_command" if settings["distill_command"] else f"`{print_mode}`, with the session's login"
    click.echo(
        "\nhotctx alone quotes a session. A small model can also sum it up, with its decisions and next step."
        "\n  What:  your prompts, the agent's replies and plans, and commit subjects. Secrets are masked, code"
        f"\n         blocks are left out, and a call has at most {MAX_CHARS:,} characters of it."
        f"\n  Where: to {receiver}. Sessions of another agent go to that agent."
        "\n  When:  in the background, when a session ends, is compacted or lies idle."
        f"\n  Cost:  about 2,000 tokens a call and at most {settings['distill_daily_limit']} calls a day,"
        " on your plan or API bill."
        "\n         Where OpenCode knows no small model of the session's provider, it asks the session's own."
    )
    return click.confirm("Let a model write the note?", default=False)


def _list(changes: list[Change]) -> None:
    for change in changes:
        verb = "created" if change.before is None else "deleted" if change.after is None else "edited"
        click.echo(f"  {verb:<8}{_short(change.edit.path)}" + (f" ({change.edit.what})" if verb == "edited" else ""))


def _preview(changes: list[Change], deleted: list[Path] | None = None) -> None:
    for change in changes:
        before, after = ((text or "").splitlines() for text in (change.before, change.after))
        names = (os.devnull if text is None else str(change.edit.path) for text in (change.before, change.after))
        # Without context, and masked: settings may hold secrets.
        click.echo(mask("\n".join(difflib.unified_diff(before, after, next(names), next(names), n=0, lineterm=""))))
    for path in deleted or []:
        click.echo(f"Would delete {path}")
    click.echo("Dry run: nothing was changed." if changes or deleted else "Nothing would change.")


def _short(path: Path) -> Path:
    return "~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path
