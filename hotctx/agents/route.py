"""How a session reaches its model: the variables and options of its client that choose a provider and a login.

They may be secrets, so a journal holds only a short hash of them. A worker inherits them from the hook that started it,
and may ask a model about a session only if the two hashes agree.
"""

import json
import os
from typing import NamedTuple

from hotctx.system import fsutil

_HANDED_ON = "HOTCTX_CLIENT"
_BEGINNINGS = (
    *("ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_USE_", "OPENAI_", "CODEX_HOME", "GEMINI_CLI_HOME", "GOOGLE_"),
    *("OPENCODE_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "AWS_", "AZURE_", "CLOUD_ML_"),
)
_ENDINGS = ("KEY", "_TOKEN", "_BASE_URL")  # Any variable can be named as a provider's key.
_OF_ONE_RUN = ("SESSION", "MESSAGING")
# Each with whether it takes a value.
_OPTIONS = {
    "claude": {"--settings": True, "--setting-sources": True},
    "codex": {
        **dict.fromkeys(("-p", "--profile", "-c", "--config", "--local-provider"), True),
        **dict.fromkeys(("--oss", "--ignore-user-config"), False),
    },
}
_CLAUDE_LOGINS = ("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
_INTERPRETERS = ("node", "nodejs", "bun")
_GENERATIONS = 3  # Between a client and its hook stand a shell and perhaps a subshell.


class Client(NamedTuple):
    """Any of these is empty where the system doesn't tell."""

    program: list[str]
    options: list[list[str]]  # Each a name, and its value if it takes one.
    withheld: list[str]  # The names of login variables that it has, and keeps from its hooks.


def hand_on(agent: str) -> str:
    """Called in a hook. Describes its client to the worker that it may start, and returns the route's hash."""
    os.environ[_HANDED_ON] = json.dumps({agent: _find(agent)})
    return fingerprint(agent)


def client(agent: str) -> Client:
    return Client(*json.loads(os.environ.get(_HANDED_ON) or "{}").get(agent, ([], [], [])))


def fingerprint(agent: str) -> str:
    variables = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if (name.startswith(_BEGINNINGS) or name.endswith(_ENDINGS)) and not any(part in name for part in _OF_ONE_RUN)
    ]
    return fsutil.digest(json.dumps([variables, *client(agent)[1:]]), 4)


def _find(agent: str) -> Client:
    is_claude = agent == "claude"
    pid = os.environ.get("CLAUDE_PID", "") if is_claude else str(os.getppid())
    for _ in range(_GENERATIONS if pid.isdecimal() and os.name == "posix" else 0):
        parent, words = _process(pid)
        is_script = bool(words) and os.path.basename(words[0]) in _INTERPRETERS
        program = [words[0], *[word for word in words[1:] if not word.startswith("-")][:1]] if is_script else words[:1]
        if program and (is_claude or os.path.basename(program[-1]).startswith(agent)):
            is_whole = len(program) == 1 + is_script and all(map(os.path.isabs, program))
            withheld = [name for name in _CLAUDE_LOGINS if is_claude and name not in os.environ and _has(pid, name)]
            return Client(program if is_whole else [], _options(words, _OPTIONS.get(agent, {})), withheld)
        pid = parent
    return Client([], [], [])


def _process(pid: str) -> tuple[str, list[str]]:
    """Its parent, and its command line."""
    try:
        if os.path.isdir("/proc/self"):
            with open(f"/proc/{pid}/stat", "rb") as status, open(f"/proc/{pid}/cmdline", "rb") as line:
                words = os.fsdecode(line.read()).rstrip("\0").split("\0")
                parent = status.read().rpartition(b")")[2].split()[1].decode()
            return parent, [os.readlink(f"/proc/{pid}/exe"), *words[1:]]
        import subprocess

        listed = subprocess.run(["/bin/ps", "-ww", "-o", "ppid=,args=", "-p", pid], capture_output=True)
        parent, *words = os.fsdecode(listed.stdout).split() or ["0"]
    except OSError:
        return "0", []
    return parent, words


def _options(words: list[str], known: dict[str, bool]) -> list[list[str]]:
    options, rest = [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if word == "--":
            break
        if name in known:
            options.append([name, value if equals else next(rest, "")] if known[name] else [name])
    return options


def _has(pid: str, variable: str) -> bool:
    """Only whether it is set: what a client keeps from its hooks is not for hotctx to use."""
    try:
        with open(f"/proc/{pid}/environ", "rb") as file:
            names = [entry.partition(b"=")[0] for entry in file.read().split(b"\0") if not entry.endswith(b"=")]
    except OSError:
        return False
    return variable.encode() in names
