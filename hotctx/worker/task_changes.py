"""Journalling where a session goes from one task to another."""

from hotctx import extract
from hotctx.events import Event
from hotctx.notes import choose, returns, tasks
from hotctx.worker import notes
from hotctx.worker.record import Record

_STEP = 20


def mark_missed_start(record: Record) -> None:
    """Hand the session what it would have been handed, had a hook seen its start."""
    journal, began = record.journal, record.events[0]["at"]
    if any(event["kind"] in ("start", "inherit", "task") for event in record.events):
        return
    snapshot = choose.current(journal.project)
    if snapshot and snapshot["origin"]["at"] <= began and snapshot["origin"]["session"] != journal.key:
        record.append([{**tasks.inheritance(snapshot), "at": began - 0.001}])


def mark_next(record: Record, since: float) -> bool:
    """The first change of task that has no event yet, if any. The hook finds most returns, but none to unsaved work."""
    project, (task, own) = record.journal.project, record.last_stretch()
    others = notes.others_of(record.journal, task)
    among, is_attended = tasks.within_reach(project), all(event.get("attended", True) for event in own)

    def returned_to(prompt: Event) -> str | None:
        return returns.returned_to(project, among, prompt["text"], prompt["at"], task, is_attended=is_attended)

    # Extraction sees only a stretch's latest turns, so many that have come `since` it last looked are shown in steps.
    prompts = [index for index, event in enumerate(own) if event["kind"] == "prompt" and event["at"] > since]
    changes = (extract.next_change(own[:end], others, returned_to) for end in (*prompts[_STEP::_STEP], None))
    if not (change := next(filter(None, changes), None)):
        return False
    record.append([mark(record, *change)])
    return record.last_stretch() != (task, own)


def mark(record: Record, prompt: Event, task: str | None) -> Event:
    """The event by which a turn returns to that task, or begins a new one. Of a turn's marks the last one holds."""
    at = max([prompt["at"], *(event["at"] for event in record.events if event["kind"] == "task")])
    if task:
        return {"kind": "task", "at": at, "task": task, "source": "return"}
    return {"kind": "task", "at": at, "task": tasks.new_id(record.journal.key, prompt["at"])}
