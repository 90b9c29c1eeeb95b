"""Doctor's checks of what is stored. They open the real files, as a hook would."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hotctx.errors import HotctxError
from hotctx.facts import claude_md, store
from hotctx.install.hosts.setup import Findings, Note, Problem
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.store import config, database
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log

MIN_FREE_BYTES = 1024 * 1024


def folder() -> Findings:
    state = Path(layout.state())
    nearest = next(each for each in (state, *state.parents) if os.path.lexists(each))
    inner = (each for pattern in ("*", "*/*") for each in state.glob(f"{layout.PROJECTS}/{pattern}") if each.is_dir())
    needed = (nearest, *state.glob(layout.PROJECTS), *inner)
    if not nearest.is_dir():
        yield Problem(f"{nearest} should be a folder, but is not", "move it away, or set HOTCTX_HOME")
    elif closed := next((each for each in needed if not (each.is_dir() and os.access(each, os.W_OK | os.X_OK))), None):
        yield Problem(f"{closed} is not a folder that you can write to", "change its owner or mode, or set HOTCTX_HOME")
    elif shutil.disk_usage(nearest).free < MIN_FREE_BYTES:
        yield Problem(f"the disk that holds {state} is full", "free some space")
    elif problem := _tried(lambda: _lock_a_file(nearest)):
        yield problem
    else:
        yield f"state folder {state}"
        for error in log.recent_errors(1):
            yield Note(f"last logged error, {error['time']}: {error['message']}")


def files() -> Findings:
    checks = (
        _settings,
        database.check,
        lambda: [journal.header() for journal in Journal.all(_here())],
        lambda: Forgotten(_here()),
        store.check,
        _rendered_file,
    )
    problems = list(dict.fromkeys(filter(None, map(_tried, checks))))
    yield from problems
    if not problems:
        yield f"hotctx is on for {_here().name}, and its files are sound"
    with suppress(HotctxError, OSError):  # Named above.
        for missing in config.missing_exclusions(config.load(_here())):
            yield Note(f"`exclude` names {mask(missing)}, which doesn't exist: if misspelt, the real one is recorded")


def _tried(check: Callable[[], object]) -> Problem | None:
    try:
        outcome = check()
    except Exception as error:  # A damaged file can fail in any way, and a hook would fail likewise.
        cause, separator, cure = str(error).rpartition(": ")
        if separator and isinstance(error, HotctxError):
            return Problem(cause, cure)
        return Problem(log.describe(error), f"mend or delete that file of {layout.state()}")
    return outcome if isinstance(outcome, Problem) else None


def _lock_a_file(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        fsutil.lock(file.fileno())


def _here() -> Project:
    return Project(os.getcwd())


def _rendered_file() -> Problem | None:
    cause = f"{layout.rendered_facts()} was not written by hotctx, so no fact can be remembered"
    return None if claude_md.is_ours() else Problem(cause, "move it away")


def _settings() -> Problem | None:
    reason = config.why_off(_here(), config.load(_here()))
    return Problem(f"hotctx is off here: {reason}", "undo that, unless you meant it") if reason else None
