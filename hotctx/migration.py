"""Converting a project's state from the releases that kept notes in files. No other module knows of those.

Everything ends up in journals, from which the worker builds the database. Each journal is converted by one atomic
write that a second run passes over, and the old files go last, so a kill at any point loses nothing. The caller holds
the project's lock, which those releases took too.
"""

import json
import os
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.masking import mask
from hotctx.notes import export, tasks
from hotctx.notes.origin import as_events
from hotctx.project.identity import Project
from hotctx.store import gate, journal, side
from hotctx.store.forgotten import Forgotten, with_texts
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log

OF_THE_HOME = ("history.db*", "unindexed", "erasures/*.jsonl*", "erasures.lock")
_SNAPSHOTS = ("snapshots/*.json", "sessions/????????????????.json", "notes/*.json", "tasks/*.json")
_SIDE_FILES = (".given.json", ".owed.json", ".scheduled", ".resumed")
_CACHES = (".checkpoint.json", ".corrections", ".subagents", ".unnoted", ".writing", ".attempt")
_OF_A_PROJECT = (
    *("snapshots/*", "sessions/????????????????.json", "notes", "tasks", "tasks*.json", "recent.json"),
    *(f"sessions/*{ending}" for ending in (*_SIDE_FILES, *_CACHES)),
    *("cleared-*.json", "queue-*.lock", "pending"),
)
_LAST_VERSION = 2
_TICK = 0.001


def convert(project: Project) -> None:
    _convert_home()
    folder = Path(project.path())
    snapshots = dict(_snapshots(folder))
    headers = {each.key: each.header() for each in _readable(project)}
    old = sorted(
        (key for key, header in headers.items() if header.get("version") == 1), key=lambda key: headers[key]["at"]
    )
    if not (old or snapshots or (folder / "pending").exists()):
        return
    task_of = {each["origin"]["session"]: each["task"] for each in _by_time(snapshots) if "task" in each}
    orphans = [each for each in _by_time(snapshots) if _has_no_events(each, headers)]
    known = {*headers, *(_key(each) for each in orphans)}
    for key in old:
        _follow_inheritance(Journal(project, key), task_of, known)
    _keep_notes(project, orphans, task_of)
    for key in old:
        Journal(project, key).rewrite(lambda events: _converted(events, task_of))
        _convert_side_files(Journal(project, key))
    _keep_placing(project, snapshots)
    _remove(folder, _OF_A_PROJECT)


def _convert_home() -> None:
    """The index is built anew. What a killed `forget` had yet to do is done by the next scrub."""
    home = Path(layout.state())
    for path in home.glob("erasures/*.jsonl"):
        with suppress(FileNotFoundError, ValueError):
            erasure = json.loads(path.read_bytes().partition(b"\n")[0])
            if project := next((each for each in Project.all() if each.id == erasure["home"]), None):
                Forgotten(project).add({*erasure["phrase"], *erasure["marks"]})
            if erasure["global_keys"] and (everywhere := Forgotten(None)).marks:
                everywhere.add(everywhere.marks.all.intersection(erasure["marks"]))
    if any(home.glob("history.db")):
        _keep_out_cleared_imports()
    _remove(home, OF_THE_HOME)
    with suppress(OSError):
        (home / "erasures").rmdir()


def _keep_out_cleared_imports() -> None:
    for line in (fsutil.read_bytes(layout.state(layout.IMPORTED)) or b"").decode(errors="replace").splitlines():
        if len(fields := line.split()) == 3:
            _, project_id, key = fields
            if not (
                gate.home_of(key) or os.path.exists(layout.state(layout.PROJECTS, project_id, "notes", f"{key}.json"))
            ):
                gate.keep_out(key)


def _readable(project: Project) -> Iterator[Journal]:
    for each in Journal.all(project):
        with suppress(NewerFormatError):
            each.header()
            yield each


def _snapshots(folder: Path) -> Iterator[tuple[Path, Any]]:
    for path in (path for pattern in _SNAPSHOTS for path in folder.glob(pattern)):
        try:
            if "hot_cache" in (snapshot := fsutil.read_json(str(path), _LAST_VERSION) or {}):
                yield path, snapshot
        except fsutil.DamagedFileError as error:
            log.error("upgrade", error)


def _by_time(snapshots: dict[Path, Any]) -> list[Any]:
    """A task's own file last, since only that tells for sure whether it was closed."""
    ordered = sorted(snapshots.items(), key=lambda item: (item[1]["origin"]["at"], item[0].parent.name == "tasks"))
    return [snapshot for _, snapshot in ordered]


def _key(snapshot: Any) -> str:
    """The earlier tasks of an imported session had a number behind it."""
    key: str = snapshot["origin"]["session"].partition("-")[0]
    return key


def _has_no_events(snapshot: Any, headers: dict[str, Event]) -> bool:
    """Its journal was pruned, perhaps to be begun again, or it came from a server."""
    header = headers.get(_key(snapshot))
    return not header or snapshot["origin"]["at"] < header["at"]


def _follow_inheritance(each: Journal, task_of: dict[str, str], known: set[str]) -> None:
    """The first release had no tasks. A session is on that of the one whose note it was handed."""
    for event, _ in each.read():
        if event["kind"] != "inherit" or "work" not in event:
            continue
        source = event["session"]
        task = event.get("task") or task_of.setdefault(source, tasks.new_id(source))
        task_of.setdefault(each.key, task)
        if source not in known:  # This copy is all that is left of it.
            known.add(source)
            at, header = event["at"] - _TICK, each.header()
            branch = next((later["branch"] for later, _ in each.read() if "branch" in later), None)
            origin = {"session": source, "session_id": source, "agent": "", "attended": True, "launch": ""}
            place = {"worktree": header["worktree"], "branch": branch, "head": None, "began": at, "at": at, "ended": at}
            _keep_notes(each.project, [{"task": task, "origin": origin | place, "work": event["work"]}], task_of)


def _keep_notes(project: Project, snapshots: list[Any], task_of: dict[str, str]) -> None:
    by_session: dict[str, dict[object, Any]] = defaultdict(dict)
    for each in snapshots:
        origin = each["origin"]
        task = each.get("task") or task_of.get(origin["session"]) or tasks.new_id(origin["session"])
        by_session[_key(each)][task, origin["worktree"], origin["branch"]] = {**each, "task": task}
    for key, notes in by_session.items():
        _prepend(Journal(project, key), sorted(notes.values(), key=lambda each: each["origin"]["at"]))


def _prepend(target: Journal, snapshots: list[Any]) -> None:
    origin, events = snapshots[0]["origin"], []
    header: Event = {"kind": "session", "version": journal.VERSION, "at": origin["began"]}
    header |= {name: origin[name] for name in ("session_id", "agent", "attended", "worktree", "launch")}  # type: ignore[typeddict-item]
    for each in snapshots:
        cost = each.get("hot_cache", {}).get("session_cost")
        events += as_events(each["task"], _stated(each["work"]), each["origin"], cost)

    def prepended(before: list[Event]) -> list[Event]:
        first, *rest = before or [header]
        return [{**first, "at": min(first["at"], header["at"])}, *(e for e in events if e not in rest), *rest]

    target.rewrite(prepended)


def _converted(events: list[Event], task_of: dict[str, str]) -> Iterator[Event]:
    for event in events:
        kind = event["kind"]
        if kind == "session":
            yield {**event, "version": journal.VERSION}
        elif kind in ("inherit", "task") and "work" in event:
            pointer = event.copy()
            work = pointer.pop("work")
            yield {**pointer, "task": event.get("task") or task_of[event["session"]]}
            if event.get("source") == "command":  # A handoff, or `resume`.
                yield {"kind": "note", "at": event["at"], "id": event["task"], "work": _stated(work)}
        else:
            yield with_texts(event, mask)


def _stated(work: Any) -> Any:
    """Masked by today's rules, and without what was only guessed."""
    guessed = set(work.get("unstated", ())) if work.get("left_off_is_quote") or not work.get("left_off") else set()

    def stated(texts: list[str]) -> list[str]:
        return [text for text in texts if text and zlib.crc32(text.encode(errors="replace")) not in guessed]

    blockers, task = stated(work["blockers"]), work["active_task"]
    is_sure = bool(work.get("status_is_sure")) and task["status"] == "done" and not work.get("left_off_is_quote")
    kept = {
        **{name: value for name, value in work.items() if name != "unstated"},
        "active_task": {**task, "status": "done" if is_sure else "blocked" if blockers else "in-progress"},
        "status_is_sure": is_sure or bool(blockers),
        "recent_decisions": stated(work["recent_decisions"]),
        "blockers": blockers,
        "next": next(iter(stated([work["next"]])), None),
    }
    return with_texts(kept, mask)


def _convert_side_files(each: Journal) -> None:
    given, owed, scheduled, resumed = paths = [Path(each.project.session_path(each.key, end)) for end in _SIDE_FILES]
    if any(path.exists() for path in paths):
        with side.changing(each) as state:
            with suppress(OSError, ValueError, KeyError):
                state["facts"] = dict.fromkeys(json.loads(given.read_bytes())["keys"], "")
            with suppress(OSError, ValueError, KeyError):
                state["owed"] = json.loads(owed.read_bytes())["source"]
            with suppress(OSError):
                state["scheduled"] = scheduled.read_text().split()
            with suppress(OSError):
                state["resumed"] = resumed.read_text(), resumed.stat().st_mtime


def _keep_placing(project: Project, snapshots: dict[Path, Any]) -> None:
    """A note that `import` made a branch's current one, though it is older or from another branch, stays that."""
    origins = [each["origin"] for each in snapshots.values()]
    branches = {project.checkout.position()[0], *(origin["branch"] for origin in origins)}
    for path, snapshot in snapshots.items():
        origin, worktree = snapshot["origin"], path.name.partition("-")[0]
        for branch in branches if path.parent.name == "snapshots" else ():
            if Path(export.path(project, worktree, branch)).stem != path.stem:
                continue
            rivals = [
                each["at"]
                for each in origins
                if (each["worktree"], each["branch"]) == (worktree, branch) and each["attended"]
            ]
            if origin["branch"] != branch or max(rivals, default=0) > origin["at"]:
                pin: Event = {"kind": "pin", "at": max([origin["at"], *rivals]) + _TICK, "launch": origin["launch"]}
                Journal(project, _key(snapshot)).append([{**pin, "worktree": worktree, "branch": branch or ""}])


def _remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            fsutil.remove(str(path))
