"""The calls to a model in the last 24 hours, over all projects, and why the last one for each agent wrote no note.

A calendar day would begin anew with each change of time zone.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

from hotctx.masking import mask
from hotctx.store import locks
from hotctx.system import fsutil, layout

VERSION = 1
DAY_SECONDS = 86_400


class _Usage(TypedDict):
    made: list[list[float]]  # Each call's time and tokens.
    failures: dict[str, str]


def today() -> dict[str, int]:
    made = _read()["made"]
    return {"calls": len(made), "tokens": int(sum(tokens for _, tokens in made))}


def failures() -> dict[str, str]:
    return _read()["failures"]


def take_call(limit: int) -> float | None:
    """Counts a call before it is made, so that neither a kill nor two runs at once pass the limit. Returns its time."""
    with _changing() as used:
        if len(used["made"]) >= limit:
            return None
        used["made"].append([at := time.time(), 0])
    return at


def finish_call(at: float, agent: str, tokens: int | None, failure: str = "") -> None:
    """`tokens` is None for a call that wasn't made after all."""
    if not os.path.exists(layout.state(layout.DISTILL_USAGE)):  # It was purged during the call.
        return
    with _changing() as used:
        used["made"] = [each for each in used["made"] if each[0] != at] + ([] if tokens is None else [[at, tokens]])
        used["failures"].pop(agent, None)
        if failure:
            used["failures"][agent] = mask(failure)


def _read() -> _Usage:
    try:
        stored = fsutil.read_json(layout.state(layout.DISTILL_USAGE), VERSION) or {}
    except fsutil.DamagedFileError:
        stored = {}
    made = [each for each in stored.get("made", []) if abs(time.time() - each[0]) < DAY_SECONDS]
    return {"made": made, "failures": stored.get("failures", {})}


@contextmanager
def _changing() -> Iterator[_Usage]:
    with locks.held(layout.state(layout.DISTILL_USAGE + layout.LOCK)):
        used = _read()
        yield used
        fsutil.write_json(layout.state(layout.DISTILL_USAGE), {"version": VERSION, **used})
