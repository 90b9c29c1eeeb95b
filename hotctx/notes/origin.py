"""Whose work a session's events are, and where and when it was done."""

from __future__ import annotations

from collections.abc import Sequence

from hotctx import agents
from hotctx.events import Event
from hotctx.model import Origin

_NO_ACTIVITY = ("session", "start", "inherit", "usage", "distilled", "summary", "title", "closed", "compact", "end")


def origin_of(events: Sequence[Event], session: str, worktree: str) -> Origin:
    nothing: Event = {}
    header = next((event for event in events if event["kind"] == "session"), nothing)
    activity = [event for event in events if event["kind"] not in _NO_ACTIVITY] or events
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
        "began": events[0]["at"],
        "at": activity[-1]["at"],
        "ended": last["at"] if last.get("kind") == "end" else None,
    }
