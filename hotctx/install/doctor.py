"""The checks of `hotctx doctor`. Each yields a line on what it saw, or a problem."""

import os
import re
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from hotctx import agents
from hotctx.agents import claude_plugin
from hotctx.agents.transcripts import READERS
from hotctx.distill import usage
from hotctx.distill.hosts import process
from hotctx.errors import HotctxError
from hotctx.install import registrations, rehearsal, shell, state_checks
from hotctx.install.edits import read_body
from hotctx.install.hook_entries import parse
from hotctx.install.hosts import setup
from hotctx.install.hosts.setup import Findings, Json, Note, Problem, Setup
from hotctx.install.import_line import ImportLine
from hotctx.install.plugin import checks as plugin_checks
from hotctx.install.registrations import Registration
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.system import layout, log
from hotctx.text.strings import ago

_SILENCE_SECONDS = 3600  # A client may touch a transcript for a while after its last hook.


def examine(root: Path) -> Findings:
    yield from _git()
    state = list(state_checks.folder())
    yield from state
    yield from state_checks.files()
    for candidate in registrations.possible(root):
        try:
            candidate.found()
        except (HotctxError, OSError) as error:
            yield Problem(str(error), f"mend that file: {agents.TITLES[candidate.agent]} runs no hook from it")
    installed = registrations.installed(root)
    plugins = claude_plugin.enabled(str(root))
    if not installed and not plugins:
        yield Problem("no hooks of hotctx are installed for this folder", "run `hotctx install`")
    for registration in installed:
        yield from _hooks(registration, may_rehearse=not isinstance(state[0], Problem))
    for plugin in plugins:
        yield from plugin_checks.examine(plugin, may_rehearse=not isinstance(state[0], Problem))
    places = [(each.agent, each.scope, each.entries.path) for each in installed]
    places += [(agents.DEFAULT, "plugin", Path(path)) for path in plugins.values()]
    for agent in dict.fromkeys(agent for agent, _, _ in places):
        host = setup.load(agent)
        yield from _version(host)
        yield from host.obstacles(root, partial(_readable_settings, host))
        yield from _runs(agent, root, {scope: path for owner, scope, path in places if owner == agent})
        if any(each.agent == agent for each in installed) and (instructions := host.instructions()):
            yield from _import_line(ImportLine(instructions))
    yield from _distillation(root)


def _git() -> Findings:
    try:
        yield subprocess.run(["git", "--version"], capture_output=True, text=True, timeout=5, check=True).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        yield Problem(f"git does not run, so edits made in the shell are missed ({error})", "put a working git on PATH")


def _version(host: Setup) -> Findings:
    """A trial through the hook command says nothing of whether the agent would load it."""
    title, (oldest, unknown) = agents.TITLES[host.agent], host.versions
    if not (program := process.find(host.agent)):
        return
    try:
        done = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.SubprocessError) as error:
        yield Note(f"{title} doesn't tell its version: {error}")
        return
    if not (found := re.search(r"\d+\.\d+\.\d+", done.stdout.decode(errors="replace"))):
        yield Note(f"{title} doesn't tell its version")
        return
    version, named = tuple(map(int, found[0].split("."))), f"{title} {found[0]}"
    if oldest <= version < unknown:
        yield named
    elif max(log.last_runs().get(host.agent, {}).values(), default=0) > os.stat(program).st_ctime and version >= oldest:
        yield Note(f"{named} is newer than hotctx knows, but has run its hooks")
    elif version >= unknown:
        yield Problem(f"{named} is newer than hotctx knows, and has run none of its hooks", "upgrade hotctx")
    else:
        yield Problem(f"{named} is too old for hotctx's hooks", f"upgrade it to {'.'.join(map(str, oldest))} or later")


def _distillation(root: Path) -> Findings:
    with suppress(HotctxError, OSError):  # The checks of the state have named that.
        for agent, cause in usage.failures().items() if config.load(Project(str(root)))["distill"] else ():
            cure = "remove that cause, and the next note clears this; or run `hotctx config distill off`"
            yield Problem(f"the last note for {agents.TITLES.get(agent, agent)} failed: {cause}", cure)


def _hooks(registration: Registration, *, may_rehearse: bool) -> Findings:
    """Where the state folder has a problem, a trial would fail of the same cause, and name the wrong cure."""
    try:
        _check_entries(registration)
        if not may_rehearse:
            return
        rehearsal.play(registration)
    except HotctxError as error:
        cure = f"run `hotctx install{registration.options}`; if this stays, install the package again"
        yield Problem(f"{registration.title}: {error}", cure)
    else:
        yield f"{registration.title}: a trial session was recorded and resumed"


def _runs(agent: str, root: Path, settings: dict[str, Path]) -> Findings:
    """A trial shows that the hooks can run. Only the agent's own sessions show that it runs them."""
    title = agents.TITLES[agent]
    last_run = max(log.last_runs().get(agent, {}).values(), default=0)
    expected_since = max(last_run + _SILENCE_SECONDS, min(path.stat().st_mtime for path in settings.values()))
    transcripts = READERS[agent].files(str(root)) if agent in READERS and not setup.load(agent).awaits_trust else []
    has_worked = any(path.stat().st_mtime > expected_since for path in transcripts)
    if has_worked and not last_run:
        cure = f"restart {title}, trust the folder if it asks, and see that /hooks lists hotctx's"
        yield Problem(f"no hook has ever run, though {title} has worked here since they were installed", cure)
    elif not last_run:
        yield Note(f"no hook has run yet, so nothing is recorded: start a new session of {title}")
    elif has_worked:
        yield Note(f"{title} has worked here since a hook last ran, {ago(time.time() - last_run)}: restart it")
    else:
        yield f"{title} last ran a hook {ago(time.time() - last_run)}"
    if setup.load(agent).ignores_project_in_subfolders and settings.keys() == {"project"}:
        cause = f"{title} reads {settings['project']} only when it is started in {root}, and not in a subfolder"
        cure = "start it there, or run `hotctx install` for all your projects"
        yield Note(cause) if Path.cwd().resolve() == root else Problem(cause, cure)


def _check_entries(registration: Registration) -> None:
    found, path = registration.found(), registration.entries.path
    if lacking := registration.entries.lacking(read_body(path)):
        raise HotctxError(f"{path} lacks an up-to-date hook for {', '.join(lacking)}")
    for command in dict.fromkeys(each.command for each in found):
        for file in shell.started_files(command) or _launched_files():
            if not os.path.exists(file):
                raise HotctxError(f"the hooks run {file}, which was moved or deleted")
        # A cloned repository can put any command in its settings, and is not to have it run from here.
        if registration.scope != "user" and not shell.is_current(command, registration.agent, registration.scope):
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
