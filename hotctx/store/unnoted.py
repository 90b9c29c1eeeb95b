"""Which sessions hold work that no model has written up, and the small process that waits for one to lie idle.

An empty file marks such a session, and is renamed while its note is being written. A start can so tell from two
names whether a better note is about to come. The marks are only hints: persist decides from the journal.
"""

from __future__ import annotations

import os
import sys
import time

from hotctx.errors import HotctxError
from hotctx.model import Origin
from hotctx.project.identity import Project
from hotctx.store import config, pending
from hotctx.store.config import Settings
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

_WRITING_SECONDS = 150  # An older mark was left by a kill, since a call is given less.
_POLL_SECONDS = 0.25


def is_wanted(project: Project, settings: Settings) -> bool:
    return settings["distill"] and not config.why_off(project, settings)


def is_idle(last_activity: float, settings: Settings) -> bool:
    seconds: int = settings["distill_idle_seconds"]
    return 0 < seconds <= abs(time.time() - last_activity)  # The clock may have been set back.


def mark(journal: Journal) -> None:
    """This also ends the wait for the session to lie idle."""
    fsutil.touch(_path(journal, layout.UNNOTED))


def take(journal: Journal, *, at_any_rate: bool = False) -> bool:
    """Say that the note is being written, if the session is marked. False if it wasn't."""
    try:
        fsutil.replace(_path(journal, layout.UNNOTED), _path(journal, layout.WRITING))
    except FileNotFoundError:
        if not at_any_rate:
            return False
    fsutil.touch(_path(journal, layout.WRITING))
    return True


def finish(journal: Journal) -> None:
    fsutil.remove(_path(journal, layout.WRITING))


def is_being_written(project: Project, origin: Origin, settings: Settings) -> bool:
    """A note that is overdue, as after a kill in mid-turn or a restart of the machine, is begun now."""
    journal = Journal(project, origin["session"])
    if is_idle(origin["at"], settings) and take(journal):
        _call_persist(journal)
        return True
    try:
        return abs(time.time() - os.path.getmtime(_path(journal, layout.WRITING))) < _WRITING_SECONDS
    except FileNotFoundError:
        return False


def start_waiting(journal: Journal, until: float) -> None:
    """In a process of its own, which loads no more than a hook does. It takes the place of any earlier one."""
    mark(journal)
    arguments = [journal.project.launch, journal.key, _stamp(journal), str(until)]
    pending.start_detached(layout.python_module("hotctx.store.unnoted", *arguments))


def wait(folder: str, key: str, stamp: str, until: str) -> None:
    try:
        journal = Journal(Project(folder), key)
        while _stamp(journal) == stamp:
            settings = config.load(journal.project)
            if not (settings["distill_idle_seconds"] and is_wanted(journal.project, settings)):
                return None
            if time.time() >= float(until):
                return _call_persist(journal)
            time.sleep(_POLL_SECONDS)
    except (OSError, HotctxError):
        pass  # The mark or the whole state is gone, or the settings are unreadable, which the next hook reports.


def _call_persist(journal: Journal) -> None:
    pending.mark(journal, is_work=False)
    pending.start_persist(journal.project)


def _stamp(journal: Journal) -> str:
    return str(os.stat(_path(journal, layout.UNNOTED)).st_mtime_ns)


def _path(journal: Journal, ending: str) -> str:
    return journal.project.session_path(journal.key, ending)


if __name__ == "__main__":
    wait(*sys.argv[1:])
