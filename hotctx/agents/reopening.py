"""The shell command that opens a past session again in its agent."""

import glob
import os
import re
import shlex
import sys

from hotctx.text.strings import one_line

_COMMANDS = {
    "claude": "claude --resume",
    "codex": "codex resume",
    "gemini": "gemini --resume",
    "opencode": "opencode --session",
}


def command(agent: str, session_id: str, folder: str, transcript: str) -> str:
    """Empty where it wouldn't work, as when the folder or the transcript is gone. The transcript may be unknown."""
    if agent not in _COMMANDS or not session_id[:1].isalnum() or not os.path.isdir(folder):  # A dash makes an option.
        return ""
    variables: dict[str, str] | None = {}
    if transcript and agent in ("claude", "codex"):
        variables = _for_claude(transcript) if agent == "claude" else _for_codex(transcript)
    if variables is None:
        return ""
    if sys.platform == "win32":
        settings = [f"$env:{name}='{_doubled(value)}';" for name, value in variables.items()]
    else:
        settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return run_in(folder, " ".join([*settings, _COMMANDS[agent], shlex.quote(one_line(session_id))]))


def run_in(folder: str, command: str) -> str:
    then = ";" if sys.platform == "win32" else " &&"  # The PowerShell that comes with Windows has no `&&`.
    return f"cd {shlex.quote(folder)}{then} {command}"


def _for_claude(transcript: str) -> dict[str, str] | None:
    """The variables that the session ran with, as the place of its transcript shows them."""
    folder, name = os.path.split(transcript)
    projects, project = os.path.split(folder)
    # It moves to another folder when its session enters a worktree.
    moved = os.path.join(glob.escape(projects), "*", glob.escape(name))
    if not os.path.isfile(transcript) and not glob.glob(moved):
        return None
    if os.path.basename(projects) != "projects":
        return {}
    variables = _unless_usual("CLAUDE_CONFIG_DIR", os.path.dirname(projects), "~/.claude")
    is_of_a_path = re.match(r"-|[A-Za-z]--", project)
    return {**variables, "CLAUDE_CODE_PROJECT_DIR_NAME": project} if variables and not is_of_a_path else variables


def _for_codex(transcript: str) -> dict[str, str] | None:
    if not any(os.path.isfile(transcript + ending) for ending in ("", ".zst")):
        return None
    home = transcript.rpartition(f"{os.sep}sessions{os.sep}")[0]
    return _unless_usual("CODEX_HOME", home, "~/.codex") if home else {}


def _unless_usual(name: str, folder: str, usual: str) -> dict[str, str]:
    return {} if os.path.realpath(folder) == os.path.realpath(os.path.expanduser(usual)) else {name: folder}


def _doubled(text: str) -> str:
    """PowerShell takes each of these for a quote."""
    return re.sub("['‘’‚‛]", r"\g<0>\g<0>", text)
