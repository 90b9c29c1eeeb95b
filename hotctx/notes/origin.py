"""Whose work a session's events are, and where and when it was done."""

from __future__ import annotations

from collections.abc import Sequence

from hotctx import agents
from hotctx.events import WHOLE_STATE, Event
from hotctx.model import Cost, Origin, Work

NO_ACTIVITY = (
    *("session", "start", "inherit", "usage", "distilled", "summary", "title"),
    *("closed", "pin", "forgotten", "compact", "end"),
)


def origin_of(events: Sequence[Event], session: str, worktree: str) -> Origin:
    nothing: Event = {}
    header = next((event for event in events if event["kind"] == "session"), nothing)
    activity = [event for event in events if event["kind"] not in NO_ACTIVITY] or events
    stamped = next((event for event in reversed(activity) if "branch" in event), nothing)
    last = next((event for event in reversed(events) if event["kind"] in ("start", "prompt", "end")), header)
    return {
        "session": session,
        "session_id": header.get("session_id", session),
        "agent": header.get("agent", agents.DEFAULT),
        "attended": header.get("attended", True) or any(event["kind"] == "set" for event in events),
        "worktree": worktree,
        "launch": header.get("launch", ""),
        "branch": stamped.get("branch") or None,
        "head": stamped.get("head"),
        "began": activity[0]["at"] if any(event["kind"] == "task" for event in events) else events[0]["at"],
        "at": activity[-1]["at"],
        "ended": last["at"] if last.get("kind") == "end" else None,
    }


def as_events(task: str, work: Work, origin: Origin, cost: Cost | None = None) -> list[Event]:
    """The events that stand for a note whose own are gone, or were never here."""
    stamp: Event = {"at": origin["at"], "worktree": origin["worktree"], "branch": origin["branch"] or ""}
    events: list[Event] = [
        {"kind": "task", "at": origin["at"], "task": task, "source": "command"},
        {"kind": "note", "work": work, "id": WHOLE_STATE, "head": origin["head"] or "", **stamp},
    ]
    if cost:
        ratio, usd = cost["cache_hit_ratio"], cost["total_usd"]
        usage: Event = {
            "tokens": cost["tokens_used"],
            "cached": round((ratio or 0) * 100),
            "input": 100 * (ratio is not None),
        }
        events.append({"kind": "usage", "at": origin["at"], **usage, **({} if usd is None else {"usd": usd})})
    return [*events, {"kind": "end", "at": origin["ended"], "source": "other"}] if origin["ended"] else events
