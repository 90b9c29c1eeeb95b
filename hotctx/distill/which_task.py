"""The model is shown the open tasks, and its word on which one a note is of outranks hotctx's own guess."""

from collections.abc import Sequence

from hotctx.distill.answer import NEW_TASK
from hotctx.events import Event
from hotctx.extract import subjects
from hotctx.extract.subjects import Stretch
from hotctx.notes import build, open_tasks, tasks
from hotctx.project.branch import Branch
from hotctx.store import cues
from hotctx.store.journal import Journal
from hotctx.text import returns
from hotctx.worker import session, task_changes
from hotctx.worker.checkpoint import Checkpoint

_MAX_SHOWN = 8


def shown(journal: Journal, events: Sequence[Event]) -> dict[str, str]:
    """Descriptions by id. A task that has only begun in the turns that the model is to read is left out."""
    project, stretch = journal.project, subjects.last(events)
    has_past = stretch.handed or any(event["kind"] == "distilled" for event in stretch.events)
    begun, branch = None if has_past else task_changes.id_of(stretch, journal), Branch(project.checkout)
    found = [each for each in tasks.listed(project) if each["state"] == returns.OPEN and each["id"] != begun]
    here = [each for each in found if cues.is_here(each, project, branch)]
    return {each["id"]: each["description"] for each in here[:_MAX_SHOWN]}


def file_note(journal: Journal, note: Event, offered: dict[str, str]) -> None:
    """Journal a note, under the task that it says it is of. The caller holds persist's lock."""
    checkpoint = Checkpoint.load(journal)
    checkpoint.append([note])
    *earlier, stretch = subjects.stretches(checkpoint.events)
    for left in earlier:  # The session went on to another task during the call.
        if any(event["kind"] == "distilled" and event["at"] == note["at"] for event in left.events):
            if snapshot := session.of_stretch(journal, left):
                tasks.keep(journal.project, snapshot)
            return
    said, current = note.get("id"), task_changes.id_of(stretch, journal)
    if said != current and (said in offered or (said == NEW_TASK and current in offered)):
        _move(
            checkpoint, stretch, said if said in offered else None, is_whole=not (stretch.handed or current in offered)
        )


def _move(checkpoint: Checkpoint, stretch: Stretch, task: str | None, *, is_whole: bool) -> None:
    """Give the stretch, or its last request, to that task or a new one, and take it out of the one that had it."""
    journal, project = checkpoint.journal, checkpoint.journal.project
    asked = [turn for turn in stretch.turns if turn.asked]
    target = open_tasks.read(project, task) if task else None
    if not asked or (task and not target):
        return
    turn = asked[0] if is_whole else next((turn for turn in reversed(asked) if turn.names_work), asked[-1])
    current = task_changes.id_of(stretch, journal)
    if earlier := session.of_stretch(journal, stretch.before(turn)):
        tasks.keep(project, earlier)
    elif stretch.handed and (stored := open_tasks.read(project, current)):
        tasks.keep(project, build.with_work(stored, stretch.handed["work"], project.name))
    else:
        tasks.drop(project, [current])
    checkpoint.append([task_changes.mark(journal, turn, checkpoint.events, target)])
