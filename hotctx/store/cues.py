"""The tasks that a prompt can return to, as persist has listed them for the prompt's hook."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from hotctx.model import Cued, Place
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import DAY

VERSION = 1
_OPENING = f'{{"version":{VERSION},"tasks":['.encode()
FRESH_SECONDS = 14 * DAY
_ID_BYTES = 4
_TAIL_BYTES = 1 << 16
_ID = b'"task":"'


def read(project: Project, name: str) -> list:  # type: ignore[type-arg]
    """One of the lists that persist makes of the tasks. A damaged one counts as empty until it is made again."""
    try:
        stored = fsutil.read_json(project.path(name), VERSION)
    except fsutil.DamagedFileError:
        return []
    return stored.get("tasks", []) if stored else []


def write(project: Project, name: str, tasks: Sequence[object]) -> None:
    """JSON with a task on each line, so that a hook can search it, and decode only what it finds."""
    lines = ",".join("\n" + json.dumps(task, separators=(",", ":")) for task in tasks)
    fsutil.write_atomic(project.path(name), _OPENING + lines.encode() + b"\n]}", durable=False)


def _having(lines: list[bytes], terms: set[str], fewest: int) -> list[Cued]:
    whole, counts = b"".join(lines), [0] * len(lines)
    present = [word for term in terms if (word := f" {json.dumps(term)[1:-1]} ".encode()) in whole]
    for word in present if len(present) >= fewest else ():
        counts = [count + (word in line) for count, line in zip(counts, lines, strict=True)]
    found = (line for count, line in zip(counts, lines, strict=True) if count >= fewest)
    return [json.loads(line.removesuffix(b",").decode()) for line in found]


def is_here(place: Place, project: Project, branch: Branch) -> bool:
    return branch.has(place) and bool(branch.name or place["worktree"] == project.checkout.key)


def fits(project: Project, prompt: str, at: float, *, is_attended: bool) -> dict[str, int]:
    """How well the prompt fits each task of this branch that it may mean, by id."""
    opening, *lines = (fsutil.read_bytes(project.path(layout.TASK_CUES)) or b"").split(b"\n")
    if opening != _OPENING or not lines[:-1]:
        return {}
    from hotctx.text import returns

    wish = returns.Wish(prompt)
    found = [
        (task, fit)
        for task in (_having(lines[:-1], *wish.needs()) if wish else ())
        if (fit := wish.fit(task["cues"], task["state"]))
        and task["at"] <= at
        and (wish.is_explicit or (at - task["at"] < FRESH_SECONDS and task["attended"] == is_attended))
    ]
    if not found:
        return {}
    from hotctx.project.branch import Branch

    branch = Branch(project.checkout)
    # A request on a finished subject is new work, and its task only a rival to the others.
    return {
        task["id"]: fit if wish.is_explicit or task["state"] != returns.FINISHED else -fit
        for task, fit in found
        if is_here(task, project, branch)
    }


def has_no_other(journal: Journal) -> bool:
    """Whether the only task listed, if any, is the one that the session is on."""
    lines = (fsutil.read_bytes(journal.project.path(layout.TASK_CUES)) or b"").split(b"\n")[1:-1]
    if len(lines) != 1:
        return not lines
    return f'"id":"{last_named(journal) or new_id(journal.key)}"'.encode() in lines[0]


def new_id(*seeds: object) -> str:
    return fsutil.digest("\0".join(map(str, seeds)), _ID_BYTES)


def returned_to(fits: dict[str, int], current: str) -> str | None:
    """The task that the prompt takes the session to, if that is clear and another than its `current` one."""
    from hotctx.text import returns

    best = returns.likeliest({task: abs(fit) if task == current else max(fit, 0) for task, fit in fits.items()})
    return None if best == current else best


def last_named(journal: Journal) -> str | None:
    """The id of the task that the end of a journal names, without decoding its lines."""
    with open(journal.path, "rb", buffering=0) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        _, found, rest = file.read().rpartition(_ID)
    return rest.partition(b'"')[0].decode() if found else None
