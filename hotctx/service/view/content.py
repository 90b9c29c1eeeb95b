"""What the page shows, as the plain data that its script reads. Times are in milliseconds."""

import os
import shlex
import time
from pathlib import Path
from typing import Any

from hotctx import agents
from hotctx.agents import reopening
from hotctx.errors import HotctxError
from hotctx.facts.fact import DEFAULT_NAMESPACE
from hotctx.history import archive
from hotctx.masking import mask
from hotctx.model import Fact
from hotctx.notes import store
from hotctx.project.identity import Project
from hotctx.service import facts, forgetting, tasks
from hotctx.service.view.shelf import Briefs, Shelf
from hotctx.text import terms
from hotctx.text.strings import DAY

Item = dict[str, Any]
Said = list[list[tuple[str, str]]]  # For each of the latest sessions: who said what.

MAX_SAID_CHARS = 8_000_000  # More would make the page slow to open and to search.
_SOURCES = {"commit": "Commit", "file": "Edited", "user": "You", "agent": "Agent", "subagent": "Subagent"}


def gather(here: Project) -> tuple[Item, Briefs, Said]:
    # This one as seen from where the user is, which may be a linked worktree.
    projects = {each.id: here if each.id == here.id else each for each in Project.all()}
    next_notes = {key: _next(project) for key, project in {**projects, here.id: here}.items()}
    sessions = [each for each in archive.sessions(None, with_notes=True) if each.project_id in projects]
    said = [
        [(_SOURCES.get(kind) or _SOURCES.get(by, by), text) for kind, by, text in entries]
        for entries in archive.said(sessions, MAX_SAID_CHARS)
    ]
    in_force = sorted(filter(_is_in_force, facts.everything(None)), key=lambda fact: -fact["mentioned"])
    known = {(key, task.id): task for key, project in projects.items() for task in tasks.listed([project])}
    shelf = Shelf()
    still_open = sorted((each for each in known.items() if each[1].why_open is not None), key=lambda each: -each[1].at)
    open_ones = [_task(projects[key], task, shelf) for (key, _), task in still_open]
    activity = archive.activity()
    shown = [_session(projects[each.project_id], each, activity, known, shelf) for each in sessions]
    used = {each.project_id for each in sessions} | {each["project"] for each in (*in_force, *open_ones)}
    names = _names([each for each in projects.values() if each.id in used])
    return (
        {
            "here": {"name": names.get(here.id, here.name), "next": next_notes[here.id]},
            "projects": {
                key: {"name": name, "next": next_notes[key], "isGone": not os.path.isdir(projects[key].root)}
                for key, name in sorted(names.items(), key=lambda each: each[1].casefold())
            },
            "agents": {key: agents.TITLES.get(key, key) for key in sorted({each.agent for each in sessions} - {""})},
            "sessions": shown,
            "quoted": len(said),
            "tasks": open_ones,
            "rules": [_fact(fact) for fact in in_force if fact["kind"] == "directive"],
            "facts": [_fact(fact) for fact in in_force if fact["kind"] != "directive"],
            "commonWords": sorted(terms.FUNCTION_WORDS),
        },
        shelf.texts,
        said,
    )


def _names(projects: list[Project]) -> dict[str, str]:
    """Projects of one name begin with the nearest folder that tells them apart, so no cut can lose it."""
    names = {}
    for project in projects:
        folders = Path(project.root).parent.parts
        rivals = [
            Path(each.root).parent.parts for each in projects if each.name == project.name and each is not project
        ]
        depths = range(1, len(folders) + 1)
        depth = next((n for n in depths if all(each[-n:] != folders[-n:] for each in rivals)), len(folders))
        names[project.id] = mask(Path(*folders[-depth:], project.name).as_posix()) if rivals else project.name
    return names


def _next(project: Project) -> str:
    try:
        return facts.prime(project)
    except HotctxError as error:  # One project's trouble must not cost the whole page.
        return mask(str(error))


def _session(
    project: Project,
    session: archive.Session,
    activity: dict[tuple[str, str], list[float]],
    known: dict[tuple[str, str], tasks.Listed],
    shelf: Shelf,
) -> Item:
    def forget(each: archive.Session) -> tuple[str, str]:
        return "Forget task", _in(each.root, "forget", forgetting.item_id(each.task))

    task = known.get((project.id, session.task_id or ""))
    return {
        "text": session.task,
        "note": session.note,
        "brief": shelf.of_session(project, session),
        "briefCommand": shlex.join(["hotctx", "brief", session.session_id if session.agent else session.task_id or ""]),
        "at": round(session.ended * 1000),
        "active": [round(at * 1000) for at in activity.get((project.id, session.key), [])],
        "project": project.id,
        "branch": session.branch,
        "agent": session.agent,
        "status": session.status,
        # What was observed is of the task as it stands, so a session that another has followed shows none.
        "observed": task.observed if task and task.at == session.ended else None,
        "commands": [*([("Reopen", session.reopen)] if session.reopen else []), forget(session)],
        "earlier": [{"text": each.task, "note": each.note, "commands": [forget(each)]} for each in session.earlier],
    }


def _task(project: Project, task: tasks.Listed, shelf: Shelf) -> Item:
    snapshot, folder = store.of_task(project, task.id), mask(project.checkout.root)
    return {
        "text": task.description,
        "note": snapshot and snapshot["body"],
        "brief": shelf.of_task(project, task.id),
        "briefCommand": shlex.join(["hotctx", "brief", task.id]),
        "at": round(task.at * 1000),
        "project": project.id,
        "branch": task.branch,
        "agent": snapshot and store.agent_of(snapshot["origin"]),
        "status": task.status,
        "observed": task.why_open or task.observed,
        "commands": [("Resume", _in(folder, "resume", task.id)), ("Close", _in(folder, "done", task.id))],
    }


def _is_in_force(fact: Fact) -> bool:
    return fact["status"] == "active" and (fact["kind"] != "session" or fact["mentioned"] > time.time() - DAY)


def _fact(fact: Fact) -> Item:
    tags = {
        "decision": fact["source"] == "decision",
        fact["kind"]: fact["kind"] not in ("directive", "project"),
        f"namespace {fact['namespace']}": fact["namespace"] != DEFAULT_NAMESPACE,
        "shared": fact["shared"] or fact["from_teammate"],
    }
    return {
        "text": fact["text"],
        "at": round(fact["mentioned"] * 1000),
        "project": fact["project"],
        "tags": [tag for tag, holds in tags.items() if holds],
        "commands": [("Forget", shlex.join(["hotctx", "forget", fact["id"]]))],  # An id is found from any folder.
    }


def _in(folder: str, *arguments: str) -> str:
    return reopening.run_in(folder, shlex.join(["hotctx", *arguments]))
