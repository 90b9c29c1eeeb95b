import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from hotctx import service
from hotctx.agents.transcripts import READERS
from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.model import Snapshot
from hotctx.notes import render, store
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.text.strings import ago, counted

_LONG_FILE = 20 * 1024 * 1024
_SHOWN_OPEN = 3


@click.command("import")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--all", "every", is_flag=True, help="Take in every transcript on this machine, each into its project.")
@click.option("--agent", type=click.Choice(list(READERS)), help="With --all: only this agent's.")
@click.option("--dry-run", is_flag=True, help="Show the snapshot, and write nothing.")
@click.option("--json", "as_json", is_flag=True, help='{"hot_cache": {...} or null, "context": "...", "brief": "..."}')
@click.option("--distill", is_flag=True, help="Also have a small model read the session's digest.")
def import_(file: Path | None, every: bool, agent: str | None, dry_run: bool, as_json: bool, distill: bool) -> None:
    """Build the snapshot from a transcript, by default this project's latest, or from a colleague's handoff.

    It becomes the current snapshot here, whatever its age. What you set by hand or had forgotten still holds.

    With --all, past sessions become history for `search` and `log`. That displaces no newer work, and skips what it
    has, so you can stop it and run it again.
    """
    if every and (file or as_json or distill):
        raise click.UsageError("--all takes no FILE, no --json and no --distill")
    if agent and not every:
        raise click.UsageError("--agent goes with --all: a FILE's format is told from its content")
    if every:
        import_every(transcripts(agent), dry_run=dry_run)
        return
    from hotctx.notes import handoff
    from hotctx.service import importing, past_session

    if file and file.is_file() and handoff.is_meant(file):
        _print(*_take_handoffs(file, dry_run=dry_run), as_json, invite=False)
        return

    project = None if dry_run and file else service.here()
    settings = config.load(project) if project else config.load_by_id("")
    if project and not dry_run:
        service.require_on(project)
    past = past_session.read(file, settings, _watch) if file else importing.latest(service.here(), settings, _watch)
    if past.skipped:
        _warn(f"{past.skipped} {'line was' if past.skipped == 1 else 'lines were'} damaged or too long, and skipped.")
    snapshot: Snapshot | None = None
    if project and not dry_run:
        if journal := importing.store(past, project):
            from hotctx.distill import write_note

            if distill and (failure := write_note(journal)):
                _warn(failure)
            snapshot = store.own(journal)
    else:
        snapshot = importing.preview(past)
        if snapshot and distill:
            try:
                importing.add_note(past, settings)
                snapshot = importing.preview(past)
            except HotctxError as error:
                _warn(str(error))
    brief = importing.brief(past, snapshot) if snapshot and as_json else ""
    _print(snapshot, brief, as_json, invite=as_json and settings["markers"])


def _print(snapshot: Snapshot | None, brief: str, as_json: bool, *, invite: bool) -> None:
    context = render.for_model(snapshot, [], time.time(), invite=invite) if snapshot else ""
    if as_json:
        result = {"hot_cache": snapshot and snapshot["hot_cache"], "context": context, "brief": brief}
        click.echo(json.dumps(result, ensure_ascii=False, indent=2))
    else:
        click.echo(context or "That session has no request and no edit, so there is nothing to resume.")


def _take_handoffs(file: Path, *, dry_run: bool) -> tuple[Snapshot, str]:
    """The snapshot and the brief of the last one in the file."""
    from hotctx.notes import handoff
    from hotctx.service import handoff as handing

    project, found = service.here(), handoff.read(file)
    for doubt in handing.doubts(project, found):
        _warn(doubt)
    if dry_run:
        return handing.preview(project, found[-1])
    service.require_on(project)
    return [handing.take(project, given) for given in found][-1]


def transcripts(agent: str | None = None) -> list[Path]:
    return [path for name, reader in READERS.items() if agent in (None, name) for path in reader.files("")]


def import_every(paths: Sequence[Path], *, dry_run: bool = False) -> None:
    from hotctx.service import import_all

    here, label = service.here(), f"Reading {counted(len(paths), 'transcript')}"
    with click.progressbar(length=2 * len(paths), label=label, file=sys.stderr) as bar:
        report = import_all.run(paths, here, lambda: bar.update(1), dry_run=dry_run)
    for failure in report.failures:
        _warn(failure)
    sessions, projects = counted(report.outcomes["imported"], "session"), counted(len(report.projects), "project")
    click.echo(f"{'Would import' if dry_run else 'Imported'} {sessions} into {projects}.")
    skipped = {
        "already here": report.outcomes["had"],
        "without a request or an edit": report.outcomes["empty"],
        "where hotctx is off": report.outcomes["off"],
        "unreadable": len(report.failures),
    }
    if listed := ", ".join(f"{number} {reason}" for reason, number in skipped.items() if number):
        click.echo(f"Passed over: {listed}.")
    if report.projects and not dry_run and not (here.id in report.projects and _show_found(here)):
        click.echo("Try `hotctx log --all-projects`, or `hotctx search --all-projects WORDS`.")


def _show_found(project: Project) -> bool:
    from hotctx.service import tasks
    from hotctx.text import terms

    if not (snapshot := service.current(project)):
        return False
    now, name = time.time(), snapshot["work"]["active_task"]["description"]
    click.echo(f"\nLatest in {project.name} ({ago(now - snapshot['origin']['at'])}): {name}")
    left = tasks.listed([project], only_open=True)
    for task in left[:_SHOWN_OPEN]:
        click.echo(f"Open ({', '.join(filter(None, (task.why_open, ago(now - task.at))))}): {task.description}")
    if len(left) > _SHOWN_OPEN:
        click.echo(f"… and {len(left) - _SHOWN_OPEN} more: `hotctx tasks --open`")
    words = [word for word in dict.fromkeys(name.lower().split()) if word.isalpha() and terms.telling(word)]
    search = " ".join(word for word in words if word in sorted(words, key=len)[-2:])
    click.echo(f"Try `hotctx brief`, `hotctx log` or `hotctx search {search or 'WORDS'}`.")
    return True


def _watch(file: BinaryIO) -> AbstractContextManager[BinaryIO]:
    size = file.seek(0, os.SEEK_END) if sys.stderr.isatty() else 0
    if size < _LONG_FILE:
        return nullcontext(file)
    import rich.console
    import rich.progress

    return rich.progress.wrap_file(file, size, console=rich.console.Console(stderr=True), transient=True)


def _warn(message: str) -> None:
    click.echo(f"Warning: {mask(message)}", err=True)
