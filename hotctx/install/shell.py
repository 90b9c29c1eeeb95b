"""The shell commands that agents are given to run."""

import os
import shlex
import sys
import sysconfig

from hotctx.core import layout
from hotctx.install.hosts.setup import MARK

SCRIPT = "hotctx_hook.py"
# Python exits 2 when its script is gone, and that status would block the user's prompt.
_QUIETLY = "2>/dev/null || true"


def hook_command(agent: str, scope: str) -> str:
    if scope == "project":
        # The launcher replaces the subshell, so this starts as many processes as the other form.
        return f'(set -- {agent} {scope}; . "${{HOTCTX_HOME:-$HOME/.hotctx}}/{layout.LAUNCHER}") {_QUIETLY}'
    return f"{_start_script()} {agent} {scope} {_QUIETLY}"


def launcher() -> str:
    """Holds this machine's paths for the project scope, whose settings are shared."""
    return f'# {MARK}\nexec {_start_script()} "$@"\n'


def program() -> str:
    """The `hotctx` command, which an agent's PATH may lack."""
    path = os.path.join(sysconfig.get_path("scripts"), "hotctx")
    return path if os.path.exists(path) else "hotctx"


def is_ours(command: object, agent: str) -> bool:
    """Whether `hook_command` wrote this, wherever hotctx was then. One that merely mentions hotctx is the user's."""
    if not isinstance(command, str):
        return False
    return command == hook_command(agent, "project") or (command.endswith(_QUIETLY) and bool(started_files(command)))


def started_files(command: str) -> list[str]:
    """The interpreter and the script in a hook command or in the launcher; empty for any other text."""
    try:
        words = shlex.split(command, comments=True)
    except ValueError:
        return []
    match words:
        case [python, "-I", "-S", script, _, _, "2>/dev/null", "||", "true"] | ["exec", python, "-I", "-S", script, _]:
            return [python, script] if os.path.basename(script) == SCRIPT else []
    return []


def unmuted(command: str) -> str:
    return command.removesuffix(_QUIETLY)


def _start_script() -> str:
    # The interpreter's link stays unresolved: through it, detached work finds the environment's libraries.
    return shlex.join([sys.executable, "-I", "-S", layout.hook_file(SCRIPT)])
