"""Taking over a snapshot that came from a server, or a handoff. It is data: checked, masked and cut again."""

import time
from typing import Any, get_args

from hotctx import agents, capture
from hotctx.errors import HotctxError
from hotctx.model import Action, Origin, Snapshot, Status, Work
from hotctx.notes import build, open_tasks, save, store, tasks
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.system import fsutil
from hotctx.text.strings import QUOTE_GAP, shorten

MAX_ITEMS = 100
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
    """Only the keys that are there, so that what the first release sent stays as it was."""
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
    if "quote_ranks" in data and sorted(_items(data, "quote_ranks")) == list(range(len(quotes))):
        work["quote_ranks"] = _items(data, "quote_ranks")


def is_news(project: Project, work: Work, at: float) -> bool:
    """Whether it is later than this branch's snapshot, or is the one that was loaded, with something forgotten."""
    local = store.read(store.slot_path(project, project.checkout.key, project.checkout.position()[0]))
    if local is None:
        return True
    origin = local["origin"]
    is_loaded = origin["session"] == _session_key(origin["session_id"])
    return at > origin["at"] or (is_loaded and at == origin["at"] and work != local["work"])


def adopt(project: Project, work: Work, *, session_id: str, agent: str, at: float) -> Snapshot | None:
    """Make it this branch's snapshot, unless the one here is as new. The caller holds persist's lock."""
    work = Forgotten(project).scrub_work(work)
    if not is_news(project, work, at):
        return None
    snapshot = snapshot_of(project, work, session_id, agent, at)
    save.save(project, snapshot, as_current=True)
    tasks.keep(project, snapshot, at_any_rate=True)
    return snapshot


def take_handoff(project: Project, work: Work, at: float) -> None:
    """It becomes an open task, and the current one unless there is later work here. The caller holds persist's lock."""
    if work["active_task"]["status"] != "done" and not tasks.is_open(work):
        work = {**work, "active_task": {**work["active_task"], "status": "paused"}, "status_is_sure": True}
    snapshot = snapshot_of(project, work, f"handoff {handoff_id(work)} {at}", at=at)
    snapshot["task"] = handoff_id(work)
    save.save(project, snapshot)
    tasks.keep(project, snapshot)


def handoff_id(work: Work) -> str:
    return open_tasks.new_id(work.get("handed_by"), work["active_task"]["description"])


def snapshot_of(
    project: Project, work: Work, session_id: str = "", agent: str = agents.DEFAULT, at: float = 0
) -> Snapshot:
    """As though the work had been done in this checkout, by default just now."""
    branch, at = project.checkout.position()[0], at or time.time()
    origin: Origin = {
        "session": _session_key(capture.line(session_id)),
        "session_id": capture.line(session_id),
        "agent": capture.line(agent),
        "attended": True,
        "worktree": project.checkout.key,
        "launch": project.subfolder,
        "branch": branch,
        "head": None,
        "began": at,
        "at": at,
        "ended": at,
    }
    return build.from_work(work, origin, project.name, None)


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
