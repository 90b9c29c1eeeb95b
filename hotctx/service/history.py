"""`search` and `log`, for the command line and for MCP."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.facts.fact import MAX_LIMIT
from hotctx.history import archive, commits
from hotctx.notes import in_git, render, store, tasks
from hotctx.project.identity import Project
from hotctx.store import config, database
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import DAY, well_formed

_Found = TypeVar("_Found")

_MAX_OBSERVED = 10
_UNITS = {"m": 60, "h": 3600, "d": DAY, "w": 7 * DAY}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def scope(
    project: Project, *, all_projects: bool, for_agent: bool = False, for_commits: bool = False
) -> list[str] | None:
    """The projects to look at, with their unsaved work saved. An agent sees none in which hotctx is off."""
    for each in (project, *(Project.all() if all_projects else ())):
        service.catch_up(each)
    if for_commits:
        _follow_commits(project)
    if not all_projects:
        return [project.id]
    return [each.id for each in Project.all() if not config.why_off(each, config.load(each))] if for_agent else None


def search(projects: list[str] | None, query: str, limit: int) -> list[archive.Hit]:
    if not query.strip():
        raise HotctxError("say what to search for")
    if not 1 <= limit <= MAX_LIMIT:
        raise HotctxError(f"the limit must be from 1 to {MAX_LIMIT}")
    return _read(projects, lambda: archive.search(projects, well_formed(query), limit))


def log(projects: list[str] | None, since: str | None) -> list[archive.Session]:
    return _read(projects, lambda: archive.sessions(projects, _moment(since.strip()) if since else 0))


def observed(listed: list[archive.Session]) -> dict[tuple[str, str], str]:
    """Of the latest few, by session's key and task. Git may have to be read for each."""
    projects, found = {each.id: each for each in Project.all()}, {}
    for session in listed[:_MAX_OBSERVED]:
        if (project := projects.get(session.project_id)) and time.time() - session.ended < tasks.FRESH_SECONDS:
            for snapshot in store.of_session(Journal(project, session.key)):
                work = in_git.as_it_stands(snapshot, project)["work"]
                found[session.key, work["active_task"]["description"]] = render.observed(work) or ""
    return found


def _follow_commits(project: Project) -> None:
    if layout.WITHOUT_LIBRARIES in os.environ or config.why_off(project, config.load(project)):
        return
    if commits.has_moved(project):
        from hotctx.worker import commits as indexing

        project.register()
        fsutil.make_folder(project.path())
        indexing.catch_up(project)


def _read(projects: list[str] | None, query: Callable[[], list[_Found]]) -> list[_Found]:
    with suppress(database.LostError):
        return query()
    for each in Project.all():
        if projects is None or each.id in projects:
            service.catch_up(each)
    return query()


def _moment(text: str) -> float:
    if span := re.fullmatch(r"([0-9]{1,6}) ?([mhdw])", text.lower()):
        return time.time() - int(span[1]) * _UNITS[span[2]]
    if text.lower() in _DAYS_BACK:
        text = (datetime.now() - timedelta(days=_DAYS_BACK[text.lower()])).date().isoformat()
    try:
        return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError):
        raise HotctxError(f"{text[:40]!r} is no date such as 2026-03-14, and no span such as 12h, 7d or 2w") from None
