"""The checks of `hotctx doctor`. Each yields a line on what it saw, or a problem."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hotctx.core import hosts, layout
from hotctx.core.errors import HotctxError
from hotctx.core.snapshot import choose
from hotctx.core.state import config
from hotctx.core.state.project import Project
from hotctx.core.util import log
from hotctx.install import registrations, rehearsal, shell
from hotctx.install.edits import read_body
from hotctx.install.hook_entries import parse
from hotctx.install.hosts import setup
from hotctx.install.hosts.setup import Json, Problem, Setup
from hotctx.install.import_line import ImportLine
from hotctx.install.registrations import Registration

MIN_FREE_BYTES = 1024 * 1024


class Note(str):
    """Worth knowing, but no fault."""


Findings = Iterator[str | Problem]


def examine(root: Path) -> Findings:
    yield from _git()
    yield from _state_folder()
    yield from _settings()
    for candidate in registrations.possible(root):
        try:
            candidate.found()
        except (HotctxError, OSError) as error:
            yield Problem(str(error), f"mend that file: {hosts.TITLES[candidate.agent]} runs no hook from it")
    installed = registrations.installed(root)
    if not installed:
        yield Problem("no hooks of hotctx are installed for this folder", "run `hotctx install`")
    for registration in installed:
        yield from _hooks(registration)
    for agent in dict.fromkeys(each.agent for each in installed):
        host = setup.load(agent)
        yield from host.obstacles(root, partial(_readable_settings, host))
        if instructions := host.instructions():
            yield from _import_line(ImportLine(instructions))


def _git() -> Findings:
    try:
        yield subprocess.run(["git", "--version"], capture_output=True, text=True, timeout=5, check=True).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        yield Problem(f"git does not run, so edits made in the shell are missed ({error})", "put a working git on PATH")


def _state_folder() -> Findings:
    state = Path(layout.state())
    nearest = next(folder for folder in (state, *state.parents) if os.path.lexists(folder))
    if not nearest.is_dir():
        yield Problem(f"{nearest} should be a folder, but is not", "move it away, or set HOTCTX_HOME")
    elif closed := next((each for each in (nearest, *state.glob("projects")) if not _is_writable(each)), None):
        yield Problem(f"{closed} is not a folder that you can write to", "change its owner or mode, or set HOTCTX_HOME")
    elif shutil.disk_usage(nearest).free < MIN_FREE_BYTES:
        yield Problem(f"the disk that holds {state} is full", "free some space")
    else:
        yield f"state folder {state}"
        for error in log.recent_errors(1):
            yield Note(f"last logged error, {error['time']}: {error['message']}")


def _is_writable(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)


def _settings() -> Findings:
    try:
        project = Project(os.getcwd())
        reason = config.why_off(project, config.load(project))
        choose.current(project)  # Refuses state from a newer hotctx, as a starting session would.
    except (HotctxError, OSError) as error:
        cause, separator, cure = str(error).rpartition(": ")
        has_cure = separator and isinstance(error, HotctxError)
        yield Problem(cause, cure) if has_cure else Problem(str(error), "mend that file or delete it")
        return
    if reason:
        yield Problem(f"hotctx is off here: {reason}", "undo that, unless you meant it")
    else:
        yield f"hotctx is on for {project.name}"


def _hooks(registration: Registration) -> Findings:
    try:
        _check_entries(registration)
        rehearsal.play(registration)
    except HotctxError as error:
        cure = f"run `hotctx install{registration.options}`; if this stays, install the package again"
        yield Problem(f"{registration.title}: {error}", cure)
    else:
        yield f"{registration.title}: a trial session was recorded and resumed"


def _check_entries(registration: Registration) -> None:
    found, path = registration.found(), registration.entries.path
    if lacking := registration.entries.lacking(read_body(path)):
        raise HotctxError(f"{path} lacks an up-to-date hook for {', '.join(lacking)}")
    for command in dict.fromkeys(each.command for each in found):
        for file in shell.started_files(command) or _launched_files():
            if not os.path.exists(file):
                raise HotctxError(f"the hooks run {file}, which was moved or deleted")
        # A cloned repository can put any command in its settings, and is not to have it run from here.
        if registration.scope != "user" and command != shell.hook_command(registration.agent, registration.scope):
            raise HotctxError(f"{path} names another copy of hotctx")


def _launched_files() -> list[str]:
    launcher = Path(layout.state(layout.LAUNCHER))
    if not launcher.is_file():
        raise HotctxError(f"the hooks call {launcher}, which does not exist")
    return shell.started_files(read_body(launcher))


def _import_line(edit: ImportLine) -> Findings:
    try:
        lines = edit.find(read_body(edit.path))
    except (HotctxError, OSError) as error:
        yield Problem(str(error), "mend that file")
        return
    if edit.line in lines:
        yield f"{edit.path} imports {edit.target}"
    elif lines:
        yield Problem(f"{edit.path} has `{lines[0]}`, which does not import {edit.target}", f"make it `{edit.line}`")
    else:
        yield Note(f"{edit.path} does not import {edit.target}; `hotctx install` adds the line")


def _readable_settings(host: Setup, path: Path) -> Json:
    try:
        return parse(path, read_body(path), host)
    except (HotctxError, OSError):
        return {}
