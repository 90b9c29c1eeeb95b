"""From a session's work to its snapshot."""

from hotctx import tokens
from hotctx.model import Cost, Origin, Snapshot, Work
from hotctx.notes import budget, render
from hotctx.system import log

SCHEMA_VERSION = 1
_TIGHT_BODY_TOKENS = budget.SHORT_BODY_TOKENS - render.ALSO_OPEN_TOKENS


def from_work(
    work: Work, origin: Origin, project_name: str, cost: Cost | None, previous: Snapshot | None = None
) -> Snapshot:
    if previous and (previous["work"], previous["origin"]["branch"]) == (work, origin["branch"]):
        # Loading the tokenizer is most of persist's time.
        fitted = budget.Fitted(previous["hot_cache"], previous["hot_cache"]["git_branch"])
        body, count = previous["body"], previous["tokens"]
        short_body, tight_body = previous.get("short_body"), previous.get("tight_body")
    else:
        fitted = budget.fit(work, origin["branch"])
        body, count = fitted.body, fitted.tokens
        short_body, tight_body = None, None
    short_body = short_body or _shorter(work, origin["branch"], count, budget.SHORT_BODY_TOKENS)
    tight_body = tight_body or _shorter(work, origin["branch"], count, _TIGHT_BODY_TOKENS)
    snapshot: Snapshot = {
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
            "also_open": [],
            "git_branch": fitted.branch,
            "engram_refs": fitted.work["engram_refs"],
            "session_cost": cost,
        },
        "body": body,
        "tokens": count,
        "cuts": budget.describe_cuts(work, fitted.work),
    }
    if short_body:
        snapshot["short_body"] = short_body
    return {**snapshot, "tight_body": tight_body} if tight_body else snapshot


def label(work: Work) -> tuple[str, int]:
    """A task as the line `Also open` names it, with the reason if that was observed, and its tokens there."""
    reason = f" ({why})" if (why := render.why_open(work)) else " [blocked]" if render.status(work) == "blocked" else ""
    text = tokens.clip(work["active_task"]["description"], render.LABEL_TOKENS - tokens.count(reason) - 1) + reason
    return text, tokens.count(f" {text};\n")


def _shorter(work: Work, branch: str | None, count: int, most: int) -> tuple[str, int] | None:
    if count <= most:
        return None
    fitted = budget.fit(work, branch, lambda fitted: fitted.tokens <= most)
    return fitted.body, fitted.tokens
