"""Today's calls to a model and their tokens, over all projects. A day is the local one."""

import datetime
import os
from collections.abc import Iterator
from contextlib import contextmanager

from hotctx.store import locks
from hotctx.system import fsutil, layout

VERSION = 1


def today() -> dict[str, int]:
    try:
        stored = fsutil.read_json(layout.state(layout.DISTILL_USAGE), VERSION) or {}
    except fsutil.DamagedFileError:
        stored = {}
    return {key: stored.get(key, 0) if stored.get("day") == _day() else 0 for key in ("calls", "tokens")}


def take_call(limit: int) -> bool:
    """Count a call before it is made, so that neither a kill nor two runs at once get past the limit."""
    with _changing() as used:
        is_allowed = used["calls"] < limit
        used["calls"] += is_allowed
    return is_allowed


def add_tokens(count: int) -> None:
    if os.path.exists(layout.state(layout.DISTILL_USAGE)):  # Unless it was purged during the call.
        with _changing() as used:
            used["tokens"] += count


@contextmanager
def _changing() -> Iterator[dict[str, int]]:
    with locks.held(layout.state(layout.DISTILL_USAGE + layout.LOCK)):
        used = today()
        yield used
        fsutil.write_json(layout.state(layout.DISTILL_USAGE), {"version": VERSION, "day": _day(), **used})


def _day() -> str:
    return datetime.date.today().isoformat()
