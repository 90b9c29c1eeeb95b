"""Setting a field of the current snapshot by hand."""

import os
import time

from hotctx import capture, worker
from hotctx.events import Event, Field
from hotctx.model import Snapshot
from hotctx.notes import choose, open_tasks, store, tasks
from hotctx.notes.locks import locked
from hotctx.project.identity import Project
from hotctx.service.tasks import hand_to_running_session, running_session
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.text.strings import DAY
from hotctx.worker import session


def set_field(project: Project, field: Field, text: str) -> None:
    """It goes into the journal of the current snapshot's session, and so ends with that task."""
    with locked(project):
        worker.save_pending(project)
        current = choose.current(project)
        if begins_next := field == "task" and current and tasks.is_closed(current["work"]):
            current = None
        key = current["origin"]["session"] if current and not _has_moved_on(project, current) else os.urandom(8).hex()
        journal = Journal(project, key)
        events: list[Event] = [{"kind": "set", "field": field, "text": capture.line(text), **project.checkout.stamp()}]
        if current and not os.path.exists(journal.path):  # Moved on, pruned, or begun on another machine.
            events.insert(0, {**open_tasks.inheritance(current), "session": journal.key})
        if field != "unblock":
            Forgotten(project).lift(text)
        journal.append(events, lambda: {"session_id": journal.key, "launch": project.subfolder})
        if snapshot := session.persist(journal, as_current=True):
            _tell_heirs(project, snapshot)
            _tell_running(project, snapshot, events[-1])
            if begins_next:
                hand_to_running_session(project, open_tasks.id_of(snapshot), snapshot["work"])


def _has_moved_on(project: Project, snapshot: Snapshot) -> bool:
    """Whether its session went on to work on another branch, so that its journal now ends in that work."""
    own = store.own(project, snapshot["origin"]["session"])
    return bool(own and own["origin"]["branch"] != snapshot["origin"]["branch"])


def _tell_heirs(project: Project, snapshot: Snapshot) -> None:
    """A session that has started from this snapshot, and saved nothing yet, would carry on without the change."""
    key = snapshot["origin"]["session"]
    for journal in Journal.all(project):
        if time.time() - os.path.getmtime(journal.path) > DAY:
            continue
        own = store.own(project, journal.key)
        if own and own["origin"]["session"] == journal.key:
            continue
        if _is_heir(journal, key):
            journal.append([open_tasks.inheritance(snapshot)])
            if own:
                store.keep_as_own(journal, snapshot)


def _tell_running(project: Project, snapshot: Snapshot, change: Event) -> None:
    """After `resume`, the snapshot is a command's. A session on the same task would overwrite the change."""
    if store.agent_of(snapshot["origin"]) or not (running := running_session(project)):
        return
    journal, key = running[0], snapshot["origin"]["session"]
    if open_tasks.of_session(journal) == open_tasks.id_of(snapshot) and not _is_heir(journal, key):
        journal.append([change])


def _is_heir(journal: Journal, key: str) -> bool:
    return any(event["kind"] == "inherit" and event["session"] == key for event in journal.last_events())
