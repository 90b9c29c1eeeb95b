"""From a session's work to its snapshot."""

from hotctx import tokens
from hotctx.model import Cost, Origin, Snapshot, Work
from hotctx.notes import budget, render
from hotctx.system import log

SCHEMA_VERSION = 1
# Alone, beside a warning, and beside that and one or two open tasks.
_ROOMS = (
    budget.BODY_TOKENS,
    budget.SHORT_BODY_TOKENS,
    budget.SHORT_BODY_TOKENS - render.ALSO_OPEN_TOKENS // 2,
    budget.SHORT_BODY_TOKENS - render.ALSO_OPEN_TOKENS,
)


def from_work(
    work: Work, origin: Origin, project_name: str, cost: Cost | None, previous: Snapshot | None = None
) -> Snapshot:
    if previous and (previous["work"], previous["origin"]["branch"]) == (work, origin["branch"]):
        # Loading the tokenizer is most of the worker's time.
        fitted, bodies = budget.Fitted(previous["hot_cache"], previous["hot_cache"]["git_branch"]), previous["bodies"]
        cuts = previous["cuts"]
    else:
        fitted, bodies = budget.fit_each(work, origin["branch"], _ROOMS)
        cuts = budget.describe_cuts(work, fitted.work)
    return {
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
            "check": fitted.work.get("check"),
            "git": work.get("git"),
            "also_open": [],
            "git_branch": fitted.branch,
            "engram_refs": fitted.work["engram_refs"],
            "session_cost": cost,
        },
        "body": render.joined(bodies[0]["lines"], work.get("git")),
        "tokens": bodies[0]["tokens"],
        "bodies": bodies,
        "cuts": cuts,
    }


def label(work: Work) -> tuple[str, int]:
    """A task as the line `Also open` names it, with the reason if that was observed, and its tokens there."""
    reason = f" ({why})" if (why := render.why_open(work)) else ""
    text = tokens.clip(work["active_task"]["description"], render.LABEL_TOKENS - tokens.count(reason) - 1) + reason
    return text, tokens.count(f" {text};\n")
