"""Finding the files that a session changed through the shell, which no hook reports."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hotctx import capture
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.store import config
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.worker import git_changes
from hotctx.worker.git_changes import Change
from hotctx.worker.record import Record

MAX_EDITS = 50
MAX_UNTRACKED = 20  # More new files than this at once are a build's output.
_FILE_CLOCK_LAG = 0.005  # File times come from a coarser clock.
_REPORT_DELAY = 2  # From a tool's write to its hook.


@dataclass
class Turn:
    start: float
    end: float
    ran_shell: bool = False
    tree_moves: list[tuple[float, float]] = field(default_factory=list)

    def made(self, change: Change, changed_at: float) -> bool:
        if not self.start - _FILE_CLOCK_LAG <= changed_at <= self.end:
            return False
        if change.committed_at is not None:
            return change.committed_at >= self.start
        return not any(start < changed_at <= end for start, end in self.tree_moves)


def collect(record: Record) -> None:
    project = record.journal.project
    turns = [turn for turn in _turns(record.events) if turn.ran_shell and turn.end > record.git_checked]
    if not turns or not project.checkout.git_dir:
        return
    try:
        changes = git_changes.changes(project.checkout)
    except HotctxError as error:
        log.error("worker", error)
        return
    root, settings = project.checkout.root, config.load(project)
    edits = {
        change.path: edit
        for change in sorted(changes, key=lambda change: change.is_new)
        if (edit := _edit(change, turns, root)) and not config.is_excluded(edit["path"], settings)
    }
    untracked = [change.path for change in changes if not change.is_tracked and change.path in edits]
    for path in untracked:
        if len(untracked) > MAX_UNTRACKED or _is_binary(os.path.join(root, path)):
            del edits[path]
    latest = sorted(edits.values(), key=lambda edit: edit["at"])[-MAX_EDITS:]
    found = _unreported(capture.prepare(latest, root, root), record)
    record.append([{**edit, "holder": project.checkout.key} for edit in found])
    record.git_checked = turns[-1].end


def _turns(events: Sequence[Event]) -> Iterator[Turn]:
    """A turn that was interrupted or killed ends with its last event."""
    turn = Turn(events[0]["at"], events[0]["at"]) if events else Turn(0, 0)
    for event in events:
        if event["kind"] in ("prompt", "start"):
            yield turn
            turn = Turn(event["at"], event["at"])
        elif event["kind"] in ("file", "shell", "reply"):
            turn.ran_shell = turn.ran_shell or event["kind"] == "shell"
            if event.get("moves_tree"):
                turn.tree_moves.append((turn.end, event["at"]))
            turn.end = event["at"]
            if event["kind"] == "reply":
                yield turn
                turn = Turn(event["at"], event["at"])
    yield turn


def _edit(change: Change, turns: list[Turn], root: str) -> Event | None:
    path = os.path.join(root, change.path)
    if not os.path.isfile(path):
        return None
    changed_at = os.lstat(path).st_mtime
    turn = next((turn for turn in turns if turn.made(change, changed_at)), None)
    if turn is None:
        return None
    at = max(changed_at, turn.start)
    return {"kind": "file", "at": at, "path": path, "action": "created" if change.is_new else "modified"}


def _unreported(edits: list[Event], record: Record) -> list[Event]:
    """Without the edits that this session has recorded already, or that another one made with its own tools."""
    if not edits:
        return []
    journal = record.journal
    own = [event for event in record.events if event["kind"] == "file"]
    busy = [other for other in Journal.all(journal.project) if os.path.getmtime(other.path) >= edits[0]["at"] - 1]
    foreign = [event for other in busy if other.key != journal.key for event in other.last_events() if "path" in event]
    found = []
    for edit in edits:
        at = edit["at"]
        before = [event for event in own if event["path"] == edit["path"]]
        if any(event["at"] >= at and event["action"] in ("created", "modified") for event in before):
            continue
        others = [event for event in foreign if event["path"] == edit["path"] and event["action"] != "reviewed"]
        if any(0 <= event["at"] - at < _REPORT_DELAY and "delivery" in event for event in others):
            continue
        existed = any(event["at"] < at and event["action"] != "deleted" for event in before)
        found.append({**edit, "action": "modified"} if existed else edit)
    return found


def _is_binary(path: str) -> bool:
    with open(path, "rb") as file:
        return b"\0" in file.read(8000)
