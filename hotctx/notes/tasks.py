"""Writing tasks, and the short lists that hooks read of them. The caller holds persist's lock."""

import os
import time
from collections import Counter
from collections.abc import Iterable

from hotctx import tokens
from hotctx.model import Cued, Labelled, Snapshot, TaskEntry, Work
from hotctx.notes import choose, open_tasks, render, store
from hotctx.project.identity import Project
from hotctx.store import cues, forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text import returns

_MAX_CUED = 200
_MAX_CUED_FINISHED = 20
_MAX_LABELLED = 60


def listed(project: Project) -> list[TaskEntry]:
    """The latest first."""
    return cues.read(project, layout.TASK_INDEX)


def of_session(journal: Journal) -> list[TaskEntry]:
    """Those that no other session has worked on since."""
    return [each for each in listed(journal.project) if each["session"] == journal.key]


def paths(project: Project) -> list[str]:
    names = fsutil.list_folder(project.path(layout.TASKS))
    return [project.path(layout.TASKS, name) for name in names if name.endswith(layout.TASK)]


def keep(project: Project, snapshot: Snapshot, *, at_any_rate: bool = False) -> None:
    """Store it as its task's state, unless a later session has carried that on."""
    task, origin, entries = open_tasks.id_of(snapshot), snapshot["origin"], listed(project)
    old = next((each for each in entries if each["id"] == task), None)
    stored = open_tasks.read(project, task) if old else None
    if stored == snapshot:
        return
    if stored and not (at_any_rate or choose.displaces(origin, stored["origin"], time.time())):
        return
    if stored and is_closed(stored["work"]) and origin["at"] <= stored["origin"]["at"] and not at_any_rate:
        return
    entry = _entry(snapshot, old)
    twins = [each for each in entries if each["id"] != task and _are_twins(each, entry)]
    if any(each["at"] > entry["at"] for each in twins) and not at_any_rate:
        return
    fsutil.write_json(open_tasks.path(project, task), snapshot)
    _write_lists(project, [entry, *(each for each in entries if each is not old and each not in twins)])
    for twin in twins:
        fsutil.remove(open_tasks.path(project, twin["id"]))


def drop(project: Project, tasks: Iterable[str]) -> None:
    if gone := set(tasks):
        for task in gone:
            fsutil.remove(open_tasks.path(project, task))
        _write_lists(project, [each for each in listed(project) if each["id"] not in gone])


def relist(project: Project) -> None:
    """Make the lists anew from the stored tasks."""
    _write_lists(project, [_entry(snapshot, None) for snapshot in filter(None, map(store.read, paths(project)))])


def is_listed(project: Project) -> bool:
    """False for the state of the first release, and when a file of the tasks was damaged or deleted."""
    if not all(os.path.exists(project.path(name)) for name in layout.TASK_LISTS):
        return False
    try:
        entries = fsutil.read_json(project.path(layout.TASK_INDEX), cues.VERSION)["tasks"]
    except (fsutil.DamagedFileError, KeyError):
        return False
    return len(entries) == len(paths(project))


def is_open(work: Work) -> bool:
    """Whether it is known to be unfinished, and not only guessed."""
    status = work["active_task"]["status"]
    return status != "done" and bool(work["blockers"] or work["next"] or status == "paused")


def is_closed(work: Work) -> bool:
    """By hand or by a model's note, and not by a guess from the last reply."""
    is_sure = work.get("status_is_sure", False) and not work.get("left_off_is_quote")
    return work["active_task"]["status"] == "done" and is_sure


def _entry(snapshot: Snapshot, old: TaskEntry | None) -> TaskEntry:
    work, origin = snapshot["work"], snapshot["origin"]
    description, status = work["active_task"]["description"], work["active_task"]["status"]
    if old and old["description"] == description:
        label, count = old["label"], old["tokens"]  # Spares loading the tokenizer.
    else:
        label = tokens.clip(description.partition(" (also: ")[0], render.LABEL_TOKENS)
        count = tokens.count(f" {label};")
    return {
        "id": open_tasks.id_of(snapshot),
        "branch": origin["branch"],
        "worktree": origin["worktree"],
        "at": origin["at"],
        "attended": origin["attended"],
        "description": description,
        "status": status,
        "session": origin["session"],
        "has_id": "task" in snapshot,
        "label": label,
        "tokens": count,
        "state": returns.OPEN if is_open(work) else returns.FINISHED if status == "done" else returns.UNFINISHED,
        "cues": [] if is_closed(work) else list(returns.cues_of(work)),
    }


def _are_twins(one: TaskEntry, other: TaskEntry) -> bool:
    is_alike = (one["branch"], one["description"]) == (other["branch"], other["description"])
    return is_alike and not (one["has_id"] and other["has_id"])


def _write_lists(project: Project, entries: list[TaskEntry]) -> None:
    """The index last: until it agrees with the folder, the next run makes them all again."""
    entries = sorted(entries, key=lambda each: each["at"], reverse=True)
    cues.write(project, layout.OPEN_TASKS, _labelled(entries))
    cues.write(project, layout.TASK_CUES, _cued(entries))
    cues.write(project, layout.TASK_INDEX, entries)


def _labelled(entries: list[TaskEntry]) -> list[Labelled]:
    """For each branch, enough for the line `Also open` whichever is the current task."""
    seen: Counter[object] = Counter()
    kept: list[Labelled] = []
    for each in entries:
        if each["state"] == returns.OPEN and each["description"] != forgotten.TASK:
            seen[group := (each["branch"] or each["worktree"], each["attended"])] += 1
            if seen[group] <= open_tasks.MAX_SHOWN + 1:
                kept.append({key: each[key] for key in Labelled.__annotations__})  # type: ignore[arg-type, literal-required]
    return kept[:_MAX_LABELLED]


def _cued(entries: list[TaskEntry]) -> list[Cued]:
    """Scripts and finished work never crowd out what a person left open."""
    usable = sorted((each for each in entries if each["cues"]), key=lambda each: not each["attended"])
    finished = [each for each in usable if each["state"] == returns.FINISHED][:_MAX_CUED_FINISHED]
    others = sorted((each for each in usable if each["state"] != returns.FINISHED), key=lambda each: -each["state"])
    kept = [*others[:_MAX_CUED], *finished]
    return [{key: each[key] for key in Cued.__annotations__} for each in kept]  # type: ignore[misc, literal-required]
