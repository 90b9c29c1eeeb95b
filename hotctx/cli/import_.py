import json
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

import click

from hotctx import service
from hotctx.core.errors import HotctxError
from hotctx.core.model import Snapshot
from hotctx.core.snapshot import render, store
from hotctx.core.state import config
from hotctx.core.util.redact import mask

_LONG_FILE = 20 * 1024 * 1024


@click.command("import")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show the snapshot, and write nothing.")
@click.option("--json", "as_json", is_flag=True, help='{"hot_cache": {...} or null, "context": "..."}')
@click.option("--distill", is_flag=True, help="Also have a small model read the session's digest.")
def import_(file: Path | None, dry_run: bool, as_json: bool, distill: bool) -> None:
    """Build the snapshot from a transcript, by default this project's latest.

    It becomes the current snapshot here, whatever its age. What you set by hand or had forgotten still holds.
    """
    from hotctx.service import importing

    project = None if dry_run and file else service.here()
    settings = config.load(project) if project else config.load_by_id("")
    if project and not dry_run:
        service.require_on(project)
    past = importing.read(file, _open, settings) if file else importing.latest(service.here(), _open, settings)
    if past.skipped:
        _warn(f"{past.skipped} {'line was' if past.skipped == 1 else 'lines were'} damaged or too long, and skipped.")
    snapshot: Snapshot | None = None
    if project and not dry_run:
        if journal := importing.store(past, project):
            from hotctx.persist.distill import write_note

            if distill and (failure := write_note(journal, as_current=True)):
                _warn(failure)
            snapshot = store.own(project, journal.key)
    else:
        snapshot = importing.preview(past)
        if snapshot and distill:
            try:
                snapshot = importing.preview(importing.distilled(past, settings))
            except HotctxError as error:
                _warn(str(error))
    invite = as_json and settings["markers"]
    context = render.for_model(snapshot, [], time.time(), invite=invite) if snapshot else ""
    if as_json:
        result = {"hot_cache": snapshot and snapshot["hot_cache"], "context": context}
        click.echo(json.dumps(result, ensure_ascii=False, indent=2))
    else:
        click.echo(context or "That session has no request and no edit, so there is nothing to resume.")


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    if not sys.stderr.isatty() or path.stat().st_size < _LONG_FILE:
        return path.open("rb")
    import rich.console
    import rich.progress

    return rich.progress.open(path, "rb", console=rich.console.Console(stderr=True), transient=True)


def _warn(message: str) -> None:
    click.echo(f"Warning: {mask(message)}", err=True)
