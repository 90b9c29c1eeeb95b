"""`hotctx install` and `hotctx uninstall`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hotctx.core import hosts, layout
from hotctx.core.errors import HotctxError
from hotctx.core.state import config
from hotctx.core.util.redact import mask
from hotctx.install.hosts import setup

if TYPE_CHECKING:
    from hotctx.install.plan import Change

_scope = click.option(
    "--scope",
    type=click.Choice(setup.SCOPES),
    default="user",
    show_default=True,
    help="user: all your projects. project: this one, in settings that you commit. local: this one, for you alone.",
)
_agent = click.option(
    "--agent", type=click.Choice(list(hosts.TITLES)), default=hosts.DEFAULT, show_default=True, help="The coding agent."
)
_dry_run = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")


@click.command()
@_scope
@_agent
@_dry_run
def install(scope: str, agent: str, dry_run: bool) -> None:
    """Register the hooks and slash commands with a coding agent.

    Also adds one import line to your instruction file, where the agent reads those. All else in these files stays as
    it is, and they are backed up first. Run it again after moving or upgrading hotctx.
    """
    from hotctx.install.plan import Install
    from hotctx.install.registrations import Registration, current_root

    registration = Registration(agent, scope, current_root())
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
    if agent != hosts.DEFAULT:  # Only its transcripts are imported, and only its client distills.
        return
    click.echo("To start from your last session in a project, run `hotctx import` there.")
    if sys.stdin.isatty() and sys.stdout.isatty() and "distill" not in config.read():
        _offer_distillation()


@click.command()
@_scope
@_agent
@click.option("--purge", is_flag=True, help="Also delete hotctx's data and settings, for all projects.")
@_dry_run
def uninstall(scope: str, agent: str, purge: bool, dry_run: bool) -> None:
    """Take out exactly what `install` added. Your data stays, unless you pass --purge."""
    from hotctx.install import purge as purging
    from hotctx.install.plan import Uninstall
    from hotctx.install.registrations import Registration, current_root, installed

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


def _offer_distillation() -> None:
    click.echo(
        "\nA small model can improve the snapshot. At session end and at compaction, a digest of the session"
        "\n(secrets masked, at most 16,000 characters) would go to it through your own"
        f" `{setup.load(hosts.DEFAULT).print_mode}`."
        "\nThat counts against your plan or API bill. `hotctx config distill` changes your answer later."
    )
    config.store("distill", click.confirm("Turn this on?", default=False))


def _list(changes: list[Change]) -> None:
    for change in changes:
        verb = "created" if change.before is None else "deleted" if change.after is None else "edited"
        click.echo(f"  {verb:<8}{_short(change.edit.path)}" + (f" ({change.edit.what})" if verb == "edited" else ""))


def _preview(changes: list[Change], deleted: list[Path] | None = None) -> None:
    import difflib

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
