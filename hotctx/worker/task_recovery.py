"""Making a project's tasks again. The caller holds persist's lock."""

from contextlib import suppress

from hotctx.errors import NewerFormatError
from hotctx.extract import subjects
from hotctx.masking.stored import mask_again
from hotctx.notes import open_tasks, store, tasks
from hotctx.project.identity import Project
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.worker import session


def recover(project: Project) -> None:
    """From their own files, and where those are gone, from snapshots and journals.

    Each branch's snapshot of the first release becomes one task.
    """
    for path in tasks.paths(project):
        if not store.read(path):
            fsutil.remove(path)
    tasks.relist(project)
    intact = {each["id"] for each in tasks.listed(project)}
    own = [each for each in filter(None, map(store.read, store.own_paths(project))) if "task" in each]
    found = [*filter(None, map(store.read, store.slot_paths(project))), *own]
    closed: dict[str, float] = {}
    for journal in Journal.all(project):
        with suppress(NewerFormatError):
            if b'"kind":"task"' in (fsutil.read_bytes(journal.path) or b""):
                events = sorted((mask_again(event) for event, _ in journal.read()), key=lambda event: event["at"])
                closed |= {event["id"]: event["at"] for event in events if event["kind"] == "closed"}
                found += filter(None, (session.of_stretch(journal, each) for each in subjects.stretches(events)[:-1]))
    for snapshot in sorted(found, key=lambda snapshot: snapshot["origin"]["at"]):
        if (task := open_tasks.id_of(snapshot)) not in intact:
            is_closed = closed.get(task, 0) > snapshot["origin"]["at"]
            tasks.keep(project, session.closed(snapshot, project) if is_closed else snapshot)
