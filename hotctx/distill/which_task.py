"""The model is shown the open tasks, and its word on which one a note is of outranks hotctx's own guess."""

import math

from hotctx.distill.answer import NEW_TASK
from hotctx.events import Event
from hotctx.extract import Replay
from hotctx.model import Work
from hotctx.notes import tasks
from hotctx.worker import notes, task_changes
from hotctx.worker.record import Record

_MAX_SHOWN = 8


def shown(record: Record) -> dict[str, str]:
    """Descriptions by id. A task that has only begun in the turns that the model is to read is left out."""
    task, events = record.last_stretch()
    has_past = notes.others_of(record.journal, task) or any(event["kind"] == "distilled" for event in events)
    found = [each for each in tasks.open_here(record.journal.project, -math.inf) if has_past or each["id"] != task]
    return {each["id"]: each["description"] for each in found[:_MAX_SHOWN]}


def handed(record: Record) -> Work | None:
    """The session's task, as its other sessions have left it."""
    others = notes.others_of(record.journal, record.last_stretch()[0])
    latest = max(others, key=lambda events: events[-1]["at"], default=None)
    return Replay(latest, [each for each in others if each is not latest]).work() if latest else None


def file_note(record: Record, note: Event, offered: dict[str, str]) -> None:
    """Journal a note, under the task that it says it is of. The caller holds the project's lock."""
    record.append([note])
    said, (current, events) = note.get("id"), record.last_stretch()
    is_still_on_it = any(event["kind"] == "distilled" and event["at"] == note["at"] for event in events)
    if is_still_on_it and said != current and (said in offered or (said == NEW_TASK and current in offered)):
        others = notes.others_of(record.journal, current)
        asked = [(turn.asked, turn.names_work) for turn in Replay(events, others).own_turns if turn.asked]
        if asked:  # It takes the whole stretch if the task began with that, and else its last request.
            last = next((prompt for prompt, names_work in reversed(asked) if names_work), asked[-1][0])
            first = last if others or current in offered else asked[0][0]
            record.append([task_changes.mark(record, first, said if said in offered else None)])
