"""What the page shows, as the plain data that its script reads. Times are in milliseconds."""

import os
import shlex
import time
from collections import Counter
from collections.abc import Iterator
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
from hotctx.text import terms
from hotctx.text.strings import DAY

Item = dict[str, Any]
Said = list[list[tuple[str, str]]]  # For each of the latest sessions: who said what.

MAX_SAID_CHARS = 8_000_000  # More would make the page slow to open and to search.
_SOURCES = {"commit": "Commit", "file": "Edited", "user": "You", "agent": "Agent"}


def gather(here: Project) -> tuple[Item, Said]:
    # This one as seen from where the user is, which may be a linked worktree.
    projects = {each.id: here if each.id == here.id else each for each in Project.all()}
    next_notes = {key: _next(project) for key, project in projects.items()}  # First, since it saves unsaved work.
    sessions = [each for each in archive.sessions(None, with_notes=True) if each.project_id in projects]
    said = [
        [(_SOURCES.get(kind) or _SOURCES.get(by, by), text) for kind, by, text in entries]
        for entries in archive.said(sessions, MAX_SAID_CHARS)
    ]
    in_force = sorted(filter(_is_in_force, facts.everything(None)), key=lambda fact: -fact["mentioned"])
    open_ones = [task for project in projects.values() for task in _tasks(project)]
    used = {each.project_id for each in sessions} | {each["project"] for each in (*in_force, *open_ones)}
    listed = sorted((each for each in projects.values() if each.id in used), key=lambda each: each.name.casefold())
    namesakes = Counter(each.name for each in listed)
    return {
        "here": here.id if here.id in used else next((each.project_id for each in sessions), None),
        "projects": {
            each.id: {
                "name": each.name if namesakes[each.name] == 1 else f"{each.name} ({mask(os.path.dirname(each.root))})",
                "next": next_notes[each.id],
                "isGone": not os.path.isdir(each.root),
            }
            for each in listed
        },
        "agents": {key: agents.TITLES.get(key, key) for key in sorted({each.agent for each in sessions} - {""})},
        "sessions": list(map(_session, sessions)),
        "quoted": len(said),
        "tasks": sorted(open_ones, key=lambda task: -task["at"]),
        "rules": [_fact(fact) for fact in in_force if fact["kind"] == "directive"],
        "facts": [_fact(fact) for fact in in_force if fact["kind"] != "directive"],
        "commonWords": sorted(terms.FUNCTION_WORDS),
    }, said


def _next(project: Project) -> str:
    try:
        return facts.prime(project)
    except HotctxError as error:  # One project's trouble must not cost the whole page.
        return mask(str(error))


def _session(session: archive.Session) -> Item:
    forget = _in(session.root, "forget", forgetting.item_id(session.task))
    earlier = [
        {
            "text": each.task,
            "note": each.note,
            "commands": [("Forget task", _in(each.root, "forget", forgetting.item_id(each.task)))],
        }
        for each in session.earlier
    ]
    return {
        "text": session.task,
        "note": session.note,
        "at": round(session.ended * 1000),
        "project": session.project_id,
        "branch": session.branch,
        "agent": session.agent,
        "status": session.status if session.status_is_sure else None,
        "commands": [*([("Reopen", session.reopen)] if session.reopen else []), ("Forget task", forget)],
        "earlier": earlier,
    }


def _tasks(project: Project) -> Iterator[Item]:
    for task in tasks.listed([project]):
        if task.status != "done" and (snapshot := store.of_task(project, task.id)):
            folder = mask(project.checkout.root)
            yield {
                "text": task.description,
                "note": snapshot["body"],
                "at": round(task.at * 1000),
                "project": project.id,
                "branch": task.branch,
                "agent": store.agent_of(snapshot["origin"]),
                "status": task.status if snapshot["work"].get("status_is_sure") else None,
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
