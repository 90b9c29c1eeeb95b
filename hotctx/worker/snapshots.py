"""A stretch's snapshot: what its events say, with what the project's own files add."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from hotctx import extract
from hotctx.events import Event
from hotctx.extract import metadata, observed, sdd
from hotctx.extract.turns import is_edit
from hotctx.model import ActiveTask, Observation, Origin, Snapshot, Work
from hotctx.notes import build, in_git, tasks
from hotctx.project import git_state
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.text.statements import normal
from hotctx.worker import git, worktrees
from hotctx.worker.project_files import ProjectFiles


def in_project(
    project: Project, own: Sequence[Event], others: list[list[Event]], origin: Origin, previous: Snapshot | None
) -> Snapshot | None:
    worktree, here = origin["worktree"], project.checkout
    checkout = here if worktree == here.key else here.worktrees().get(worktree)
    return snapshot_of(own, others, origin, project.name, checkout, Forgotten(project).covers, previous)


def snapshot_of(
    own: Sequence[Event],
    others: list[list[Event]],
    origin: Origin,
    project_name: str,
    checkout: Checkout | None,
    is_forgotten: Callable[[str], bool],
    previous: Snapshot | None = None,
) -> Snapshot | None:
    """None when the stretch has nothing worth saving. `checkout` is its worktree, if that is at hand."""
    if not (plain := extract.work(own, others, is_forgotten)):
        return None
    events = sorted([*(event for each in others for event in each), *own], key=lambda event: event["at"])
    files = ProjectFiles(checkout.root, origin["launch"]) if checkout else None
    notes = [note for note in files.decisions(events) if not is_forgotten(note)] if files else []
    work: Work = {
        **plain,
        "active_task": _task(plain["active_task"], own, files, is_forgotten),
        "recent_decisions": _decisions(plain["recent_decisions"], notes, events),
    }
    if checkout:
        work = worktrees.seen_from(work, events, checkout)
    seen = _observation(checkout, work, events, origin, previous) if checkout else None
    if checkout and seen:
        work["git"] = state = in_git.state(checkout, seen, origin, observed.pull_request(events))
        since = _last_editing(events)
        seen = {**seen, "edited_at": since}
        if not state["uncommitted"] and (
            any(event["at"] >= since for event in observed.commits(events))
            or git_state.committed_since(checkout, seen["paths"], since, git.run)
        ):
            work["is_committed"] = True
    snapshot = build.from_work(work, origin, project_name, metadata.session_cost(own), previous)
    return {**snapshot, "observation": seen} if seen else snapshot


def _last_editing(events: Sequence[Event]) -> float:
    """When that turn began, since a shell command's edit can be noticed only after its commit."""
    edited = max((event["at"] for event in events if is_edit(event)), default=events[0]["at"])
    return max((event["at"] for event in events if event["kind"] == "prompt" and event["at"] <= edited), default=edited)


def _observation(
    checkout: Checkout, work: Work, events: Sequence[Event], origin: Origin, previous: Snapshot | None
) -> Observation | None:
    """None of old work, as in an import: what git says of its files now is about other work."""
    paths = [file["path"] for file in work["working_files"] if file["action"] != "reviewed"]
    commits = [event["id"] for event in observed.commits(events) if "id" in event]
    if time.time() - origin["at"] > tasks.FRESH_SECONDS or not (paths or commits):
        return None
    seen = previous.get("observation") if previous else None
    if seen and (seen["paths"], seen["branch"]) == (paths, origin["branch"]) and git_state.holds(checkout, seen):
        return seen
    return git_state.observe(checkout, paths, commits, origin["branch"], git.run)


def _task(
    task: ActiveTask, events: Sequence[Event], files: ProjectFiles | None, is_forgotten: Callable[[str], bool]
) -> ActiveTask:
    focus = sdd.focus(events, task)
    if focus and files:
        with suppress(OSError):  # A folder that is closed to us, or a name too long to be one.
            focus = files.complete(focus)
    if not focus or not focus.change or is_forgotten(focus.change):
        focus = sdd.Focus()
    task_id = focus.task_id if focus.phase in ("tasks", "apply", "verify") else None
    return {**task, "sdd_change": focus.change, "sdd_phase": focus.phase, "task_id": task_id}


def _decisions(decisions: list[str], notes: list[str], events: Sequence[Event]) -> list[str]:
    """A cut drops from the front, so notes stand behind all that was extracted, and before what was set by hand."""
    if not notes:
        return decisions
    by_hand = {event["text"] for event in events if event["kind"] == "set"}
    noted = set(map(normal, notes))
    extracted = [text for text in decisions if text not in by_hand and normal(text) not in noted]
    return list(dict.fromkeys([*extracted, *notes, *(text for text in decisions if text in by_hand)]))
