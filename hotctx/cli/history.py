"""search and log."""

import json
import os
import sys
from collections.abc import Iterable

import click

from hotctx import service
from hotctx.history import render
from hotctx.history.archive import Session
from hotctx.service import history
from hotctx.system.log import timestamp

_all_projects = click.option("--all-projects", is_flag=True, help="In every project, and not only this one.")


@click.command(context_settings={"ignore_unknown_options": True})  # A flag is a fair thing to search for.
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, help="The most results to show.")
@_all_projects
@click.option("--json", "as_json", is_flag=True, help='[{"session_id", "project", "branch", "at", "by", "text"}]')
def search(words: tuple[str, ...], limit: int, all_projects: bool, as_json: bool) -> None:
    """Search what was said and done in past sessions.

    It looks through prompts, replies, answers, commit subjects, file names and notes. The best result comes first,
    each with the command that reopens its session.
    """
    hits = history.search(history.scope(service.here(), all_projects=all_projects), " ".join(words), limit)
    if as_json:
        _print_json(
            {
                "session_id": hit.session.session_id,
                "project": hit.session.project,
                "branch": hit.branch,
                "at": timestamp(hit.at),
                "by": hit.by,
                "text": hit.text,
            }
            for hit in hits
        )
    elif not hits:
        click.echo(f"{render.NO_HITS} {_hint(all_projects)}".rstrip())
    elif sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        # As bytes, or the colours would be shown as escapes. A hit's own text is printable.
        click.echo(render.hits(hits, lambda word: click.style(word, fg="yellow", bold=True)).encode())
    else:
        click.echo(render.hits(hits))


@click.command()
@click.option("--since", metavar="DATE|7d", help="Only from this date on, or within this span: 12h, 7d, 2w.")
@_all_projects
@click.option("--json", "as_json", is_flag=True, help="A list, with each session's id, times, task and status.")
def log(since: str | None, all_projects: bool, as_json: bool) -> None:
    """List past sessions by day, the newest first.

    `hotctx log --since 1d --all-projects` reads as a stand-up report.
    """
    sessions = history.log(history.scope(service.here(), all_projects=all_projects), since)
    if as_json:
        _print_json(
            {
                "session_id": session.session_id,
                "project": session.project,
                "branch": session.branch,
                "agent": session.agent,
                "started": timestamp(session.started),
                "ended": timestamp(session.ended),
                "task": session.task,
                "status": session.status,
                **({"earlier_tasks": list(map(_earlier_task, session.earlier))} if session.earlier else {}),
            }
            for session in sessions
        )
    elif sessions:
        click.echo(render.log(sessions, by_project=all_projects))
    else:
        click.echo(f"{render.NO_SESSIONS} {_hint(all_projects, since)}".rstrip())


def _hint(all_projects: bool, since: str | None = None) -> str:
    """What would bring more, after nothing was found."""
    if not history.log(None, None):
        return "`hotctx import --all` takes in the transcripts of earlier sessions."
    return "Try --all-projects." if not all_projects and history.log(None, since) else ""


def _earlier_task(task: Session) -> dict[str, str | None]:
    return {"branch": task.branch, "ended": timestamp(task.ended), "task": task.task, "status": task.status}


def _print_json(items: Iterable[dict[str, object]]) -> None:
    """One on each line, since indenting thousands would take longer than finding them."""
    lines = ",\n".join(f"  {line}" for line in map(json.JSONEncoder(ensure_ascii=False).encode, items))
    click.echo(f"[\n{lines}\n]" if lines else "[]")
