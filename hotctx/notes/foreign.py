"""Taking over a snapshot that came from a server, or a handoff. It is data: checked, masked and cut again."""

import time
from typing import Any, get_args

from hotctx import agents, capture
from hotctx.errors import HotctxError
from hotctx.events import HANDOFF, Event
from hotctx.masking import mask
from hotctx.model import Action, Origin, Snapshot, Status, Work
from hotctx.notes import build, choose, render, tasks, unsaving
from hotctx.notes.origin import as_events
from hotctx.project.identity import Project
from hotctx.store import gate, progress
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.text.strings import QUOTE_GAP, one_line, shorten, well_formed

MAX_ITEMS = 100
MAX_QUOTED = 32_000
_MAX_NAME = 60
_MAX_QUOTES = 3


def work_of(data: Any) -> Work:
    """The work in a `hot_cache` or `work` object of unknown make."""
    try:
        task = data["active_task"]
        work: Work = {
            "active_task": {
                "description": _line(task["description"]),
                "sdd_change": _optional(task.get("sdd_change")),
                "sdd_phase": _optional(task.get("sdd_phase")),
                "task_id": _optional(task.get("task_id")),
                "status": _one_of(task["status"], Status),
            },
            "working_files": [
                {"path": _line(file["path"]), "action": _one_of(file["action"], Action)}
                for file in _items(data, "working_files")
            ],
            "recent_decisions": [_line(text) for text in _items(data, "recent_decisions")],
            "blockers": [_line(text) for text in _items(data, "blockers")],
            "next": _optional(data.get("next")),
            "engram_refs": [
                {"id": _line(ref["id"]), "type": _line(ref["type"])} for ref in _items(data, "engram_refs")
            ],
        }
        _add_ending(work, data)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise HotctxError(f"the snapshot on the server is malformed ({type(error).__name__}: {error})") from None
    return work


def _add_ending(work: Work, data: Any) -> None:
    """Only the keys that are there, so that a row which lacks some is not taken for a changed one."""
    quotes = data["left_off"].split(QUOTE_GAP)[:_MAX_QUOTES] if data.get("left_off") else []
    if "left_off" in data:
        work["left_off"] = QUOTE_GAP.join(map(_line, quotes)) or None
    if "last_prompt" in data:
        work["last_prompt"] = _optional(data["last_prompt"])
    for flag in ("left_off_is_quote", "status_is_sure"):
        if flag in data:
            work[flag] = data[flag] is True
    if data.get("handed_by"):
        work["handed_by"] = shorten(_line(data["handed_by"]), _MAX_NAME)
    if "heard" in data:
        work["heard"] = [_line(each) for each in _items(data, "heard")]
    if "quote_ranks" in data and sorted(_items(data, "quote_ranks")) == list(range(len(quotes))):
        work["quote_ranks"] = _items(data, "quote_ranks")


def adopt(project: Project, work: Work, *, session_id: str, agent: str, at: float) -> bool:
    """Journal a server's snapshot as this branch's, if that is news. The caller holds the project's lock.

    It carries on the task of that name, if there is one here, and takes the place of what was loaded of it before.
    """
    origin, name = _origin(project, session_id, agent, at), work["active_task"]["description"]
    journal, local = Journal(project, origin["session"]), choose.of_branch(project)
    loaded = [event for event, _ in journal.read()]
    # Its author has had something forgotten.
    is_amended = any(event["at"] == at and event.get("work", work) != work for event in loaded)
    if not gate.admits(project, at) or not (is_amended or local is None or at > local["origin"]["at"]):
        return False
    namesakes = (
        each for each in tasks.listed(project) if (each["branch"], each["description"]) == (origin["branch"], name)
    )
    same = (event["task"] for event in loaded if event["at"] == at and "task" in event)
    task = next(same, None) or next((each["id"] for each in namesakes), None) or tasks.new_id(origin["branch"], name)
    if outdated := {event["at"] for event in loaded if event.get("task") == task}:
        unsaving.unsave(project, [journal.key])
        journal.rewrite(lambda events: (e for e in events if e["kind"] == "session" or e["at"] not in outdated))
        if is_amended:
            unsaving.wipe_traces()
    _journal(project, origin, as_events(task, work, origin))
    return True


def quotation(lines: object) -> list[Event]:
    """The event that keeps what a handoff has beside its work: the sender's brief, and whatever they added."""
    texts = (
        [one_line(mask(well_formed(line))) for line in lines if isinstance(line, str)]
        if isinstance(lines, list)
        else []
    )
    return [{"kind": "summary", "source": HANDOFF, "text": shorten("\n".join(texts), MAX_QUOTED)}] if texts else []


def take_handoff(project: Project, work: Work, record: object, at: float) -> None:
    """It becomes an open task, and the current one unless there is later work here."""
    if work["active_task"]["status"] != "done" and render.why_open(work) is None:
        work = {**work, "active_task": {**work["active_task"], "status": "paused"}, "status_is_sure": True}
    task = handoff_id(work, project.checkout.position()[0])
    origin = _origin(project, f"handoff {task} {at}", agents.DEFAULT, at)
    quoted: list[Event] = [{**event, "at": at} for event in quotation(record)]
    events = [*as_events(task, work, origin), *quoted]
    _journal(project, origin, [{**event, "id": task} if event["kind"] == "note" else event for event in events])


def handoff_id(work: Work, branch: str | None) -> str:
    return tasks.new_id(work.get("handed_by"), work["active_task"]["description"], branch)


def _journal(project: Project, origin: Origin, events: list[Event]) -> None:
    project.register()
    header: Event = {"session_id": origin["session_id"], "agent": origin["agent"], "launch": origin["launch"]}
    Journal(project, origin["session"]).append(events, lambda: header)
    progress.note_change(project)


def snapshot_of(project: Project, work: Work) -> Snapshot:
    return build.from_work(work, _origin(project, "", agents.DEFAULT, time.time()), project.name, None)


def _origin(project: Project, session_id: str, agent: str, at: float) -> Origin:
    """As though the work had been done in this checkout."""
    return {
        "session": _session_key(capture.line(session_id)),
        "session_id": capture.line(session_id),
        "agent": capture.line(agent),
        "attended": True,
        "worktree": project.checkout.key,
        "launch": project.subfolder,
        "branch": project.checkout.position()[0],
        "head": None,
        "began": at,
        "at": at,
        "ended": at,
    }


def _session_key(session_id: str) -> str:
    return fsutil.digest(f"elsewhere\0{session_id}")


def _items(data: Any, key: str) -> list[Any]:
    items = data.get(key) or []
    if not isinstance(items, list):
        raise TypeError(f"{key} is not a list")
    return items[:MAX_ITEMS]


def _line(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise TypeError(f"a {type(value).__name__} stands where text should")
    return capture.line(str(value))


def _optional(value: object) -> str | None:
    return None if value is None else _line(value)


def _one_of(value: Any, choices: Any) -> Any:
    if value not in get_args(choices):
        raise ValueError(f"expected one of {', '.join(get_args(choices))}")
    return value
