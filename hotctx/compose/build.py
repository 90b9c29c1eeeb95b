"""From a session's work to its snapshot."""

from collections.abc import Sequence

from hotctx.compose import budget
from hotctx.core import hosts
from hotctx.core.events import Event
from hotctx.core.model import Cost, Origin, Snapshot, Work
from hotctx.core.snapshot import store
from hotctx.core.util import log

SCHEMA_VERSION = 1
_NO_ACTIVITY = ("session", "start", "inherit", "usage", "distilled", "summary", "title", "compact", "end")


def from_work(
    work: Work, origin: Origin, project_name: str, cost: Cost | None, previous: Snapshot | None = None
) -> Snapshot:
    if previous and (previous["work"], previous["origin"]["branch"]) == (work, origin["branch"]):
        # Loading the tokenizer is most of persist's time.
        fitted = budget.Fitted(previous["hot_cache"], previous["hot_cache"]["git_branch"])
        body, count = previous["body"], previous["tokens"]
        short_body = previous.get("short_body")
    else:
        fitted = budget.fit(work, origin["branch"])
        body, count = fitted.body, fitted.tokens
        short_body = _short_body(work, origin["branch"]) if count > budget.SHORT_BODY_TOKENS else None
    snapshot: Snapshot = {
        "version": store.VERSION,
        "origin": origin,
        "work": work,
        "hot_cache": {
            "version": SCHEMA_VERSION,
            "timestamp": log.timestamp(origin["at"]),
            "session_id": origin["session_id"],
            "project": project_name,
            "active_task": fitted.work["active_task"],
            "working_files": fitted.work["working_files"],
            "last_prompt": fitted.work.get("last_prompt"),
            "left_off": fitted.work.get("left_off"),
            "left_off_is_quote": fitted.work.get("left_off_is_quote", False),
            "status_is_sure": fitted.work.get("status_is_sure", False),
            "recent_decisions": fitted.work["recent_decisions"],
            "blockers": fitted.work["blockers"],
            "next": fitted.work["next"],
            "git_branch": fitted.branch,
            "engram_refs": fitted.work["engram_refs"],
            "session_cost": cost,
        },
        "body": body,
        "tokens": count,
        "cuts": budget.describe_cuts(work, fitted.work),
    }
    return {**snapshot, "short_body": short_body} if short_body else snapshot


def _short_body(work: Work, branch: str | None) -> tuple[str, int]:
    fitted = budget.fit(work, branch, lambda fitted: fitted.tokens <= budget.SHORT_BODY_TOKENS)
    return fitted.body, fitted.tokens


def origin_of(events: Sequence[Event], session: str, worktree: str) -> Origin:
    nothing: Event = {}
    header = next((event for event in events if event["kind"] == "session"), nothing)
    activity = [event for event in events if event["kind"] not in _NO_ACTIVITY] or events
    stamped = next((event for event in reversed(activity) if "branch" in event), nothing)
    last = next((event for event in reversed(events) if event["kind"] in ("start", "prompt", "end")), header)
    return {
        "session": session,
        "session_id": header.get("session_id", session),
        "agent": header.get("agent", hosts.DEFAULT),
        "attended": header.get("attended", True) or any(event["kind"] == "set" for event in events),
        "worktree": worktree,
        "launch": header.get("launch", ""),
        "branch": stamped.get("branch") or None,
        "head": stamped.get("head"),
        "began": events[0]["at"],
        "at": activity[-1]["at"],
        "ended": last["at"] if last.get("kind") == "end" else None,
    }
