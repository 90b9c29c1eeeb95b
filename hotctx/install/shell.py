"""The shell commands that agents are given to run."""

import os
import shlex
import sys
import sysconfig
from pathlib import Path

from hotctx.install import two_shells
from hotctx.install.hosts.setup import MARK
from hotctx.system import layout

SCRIPT = "hotctx_hook.py"
# Python exits 2 when its script is gone, and that status would block the user's prompt.
_QUIETLY = "2>/dev/null || true"


def hook_command(agent: str, scope: str) -> str:
    if scope == "project":
        for_posix, for_windows = _project_commands(agent)
        return for_windows if sys.platform == "win32" else for_posix
    return quiet_command([*start_script(), agent, scope])


def quiet_command(words: list[str]) -> str:
    """Runs a program, and exits 0 in silence if that fails or is gone."""
    command = f"{shlex.join(words)} {_QUIETLY}"
    return two_shells.join(command, two_shells.powershell_call(words)) if sys.platform == "win32" else command


def is_current(command: str, agent: str, scope: str) -> bool:
    """Whether it runs this copy of hotctx. What a teammate on Windows wrote for the project works on any system."""
    return command == hook_command(agent, scope) or (scope == "project" and command == _project_commands(agent)[1])


def launcher() -> str:
    """Holds this machine's paths for the project scope, whose settings are shared."""
    python, *_, script = words = start_script()
    for_powershell = f"# {python}\n# {script}\n" if sys.platform == "win32" else ""
    return f'# {MARK}\nexec {shlex.join(words)} "$@"\n{for_powershell}'


def program() -> str:
    """The `hotctx` command, which an agent's PATH may lack."""
    path = Path(sysconfig.get_path("scripts"), "hotctx.exe" if sys.platform == "win32" else "hotctx")
    return path.as_posix() if os.path.exists(path) else "hotctx"


def is_ours(command: object, agent: str) -> bool:
    """Whether `hook_command` wrote this, wherever hotctx was then. One that merely mentions hotctx is the user's."""
    if not isinstance(command, str):
        return False
    is_quiet = two_shells.bash_part(command).endswith(_QUIETLY)
    return command in _project_commands(agent) or (is_quiet and bool(started_files(command)))


def started_files(command: str) -> list[str]:
    """The interpreter and the script in a hook command or in the launcher; empty for any other text."""
    try:
        words = shlex.split(two_shells.bash_part(command), comments=True)
    except ValueError:
        return []
    match words:
        case [python, "-I", "-S", script, _, _, "2>/dev/null", "||", "true"] | ["exec", python, "-I", "-S", script, _]:
            return [python, script] if os.path.basename(script) == SCRIPT else []
    return []


def unmuted(command: str) -> list[str]:
    """The words that run a hook command with its errors shown. On Windows, what either of its shells would start."""
    for_bash = two_shells.bash_part(command)
    if sys.platform != "win32" or for_bash == command:
        return ["sh" if sys.platform == "win32" else "/bin/sh", "-c", for_bash.removesuffix(_QUIETLY)]
    words = shlex.split(for_bash.removesuffix(_QUIETLY))
    if started_files(command):
        return words
    python, script = started_files(Path(layout.state(layout.LAUNCHER)).read_text("utf-8-sig"))
    return [python, "-I", "-S", script, words[2], "project"]


def _project_commands(agent: str) -> tuple[str, str]:
    """For POSIX and for Windows. Both take this machine's paths from the launcher."""
    # The launcher replaces the subshell, so this starts as many processes as the other form.
    for_posix = f'(set -- {agent} project; . "${{HOTCTX_HOME:-$HOME/.hotctx}}/{layout.LAUNCHER}") {_QUIETLY}'
    # PowerShell reads it as data, since by default Windows lets it run no script file.
    for_powershell = (
        "$state = $env:HOTCTX_HOME; if (!$state) { $state = $HOME + '/.hotctx' }; "
        f"$lines = Get-Content -LiteralPath ($state + '/{layout.LAUNCHER}') -Encoding UTF8 -ErrorAction Stop; "
        f"& $lines[2].Substring(2) -I -S $lines[3].Substring(2) {agent} project"
    )
    return for_posix, two_shells.join(for_posix, for_powershell)


def start_script() -> list[str]:
    # The interpreter's link stays unresolved: through it, detached work finds the environment's libraries.
    return [sys.executable.replace(os.sep, "/"), "-I", "-S", layout.hook_file(SCRIPT).replace(os.sep, "/")]
