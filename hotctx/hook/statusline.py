"""The task, its blockers and any trouble, in one line. The agent runs this after every reply, so it only reads."""

from __future__ import annotations

import os
import sys
import time
from typing import NoReturn

from hotctx import agents
from hotctx.errors import HotctxError
from hotctx.hook import read_payload
from hotctx.notes import choose
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text.strings import DAY, age, one_line

_GAP = " · "
_MARGIN = 4  # The agent indents the line, and wraps one that fills the row.
_SHORTEST_PART = 12
_TROUBLE_SECONDS = 600


def main() -> NoReturn:
    try:
        parts = _parts(*_session_and_project())
    except Exception as error:
        parts = [f"trouble: {log.describe(error)}"]
    try:
        line = _fitted([f"hotctx: {parts[0]}", *parts[1:]], _columns() - _MARGIN)
        os.write(1, line.encode(errors="replace") + b"\n")
    finally:
        os._exit(0)


def _session_and_project() -> tuple[str, Project]:
    """Run by hand, it has no payload, and tells what a new session would get."""
    try:
        payload = {} if sys.stdin.isatty() else read_payload()[0]
    except HotctxError:
        payload = {}
    session_id, launch, cwd = agents.load(agents.DEFAULT).whereabouts(payload)
    return session_id, Project.of_session(launch or os.getcwd(), cwd or launch or os.getcwd())


def _parts(session_id: str, project: Project) -> list[str]:
    """The one that matters most comes first."""
    if config.why_off(project, config.load(project)):
        return ["off here"]
    now = time.time()
    errors = [error for error in log.recent_errors(1) if error["time"] > log.timestamp(now - _TROUBLE_SECONDS)]
    parts = [f"trouble: {error['message']}" for error in errors]
    journal = Journal.of_session(project, session_id)
    snapshot = choose.of_session(journal) if os.path.exists(journal.path) else choose.current(project)
    if snapshot is None:
        return parts or ["no task yet"]
    work, seconds = snapshot["work"], now - snapshot["origin"]["at"]
    task, blockers = work["active_task"], work["blockers"]
    is_shown = work.get("status_is_sure") and task["status"] in ("done", "paused")
    tags = [task["status"]] * bool(is_shown) + [f"{age(seconds)} old"] * (seconds > DAY)
    parts.append(f"[{', '.join(tags)}] {task['description']}" if tags else task["description"])
    if blockers:
        parts.append(f"{f'{len(blockers)} blockers' if blockers[1:] else 'Blocker'}: {blockers[-1]}")
    return parts


def _columns() -> int:
    if (given := os.environ.get("COLUMNS", "")).isdecimal() and int(given):
        return int(given)
    return (os.get_terminal_size(1).columns if os.isatty(1) else 0) or 80


def _fitted(parts: list[str], room: int) -> str:
    """A short part leaves its share of the room to the others."""
    parts = [one_line(part) for part in parts[: max(room // (_SHORTEST_PART + len(_GAP)), 1)]]
    room -= len(_GAP) * (len(parts) - 1)
    for done, index in enumerate(sorted(range(len(parts)), key=lambda index: _width(parts[index]))):
        parts[index] = _cut(parts[index], room // (len(parts) - done))
        room -= _width(parts[index])
    return _GAP.join(parts)


def _cut(text: str, room: int) -> str:
    if _width(text) <= room:
        return text
    text = text[: max(room - 1, 0)]
    while text and _width(text) >= room:
        text = text[:-1]
    return text.rstrip() + "…"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(char) in ("W", "F") else 1 for char in text)
