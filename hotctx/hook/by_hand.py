"""What a command in a terminal has said of a session's task, which the model is told with the next prompt."""

from hotctx.notes import store, tasks
from hotctx.store import side
from hotctx.store.journal import Journal
from hotctx.system import fsutil

_HEADING = "hotctx: The user has just stated this of the task, outside this conversation:"
_REMARKS = {"unblock": "A blocker is cleared.", "closed": "The task is done."}


def take(journal: Journal) -> str:
    """Only hashes have waited, so what was forgotten or taken back meanwhile isn't found."""
    with side.changing(journal) as state:
        said = {(field, hashed) for field, hashed in state.pop("by_hand", [])}
    if not (snapshot := store.of_task(journal.project, tasks.of_session(journal))):
        return ""
    work = snapshot["work"]
    standing = [
        ("task", work["active_task"]["description"]),
        *(("decision", text) for text in work["recent_decisions"]),
        *(("blocker", text) for text in work["blockers"]),
        ("next", work["next"] or ""),
    ]
    lines = [remark for field, remark in _REMARKS.items() if any(field == each for each, _ in said)]
    lines += (f"{field.title()}: {text}" for field, text in standing if (field, fsutil.digest(text)) in said)
    return "\n".join([_HEADING, *lines]) if lines else ""
