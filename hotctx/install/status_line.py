"""hotctx's row in the agent's status line. There is one slot for a command, so ours runs the user's own first."""

import re
import shlex
import sys

from hotctx.errors import HotctxError
from hotctx.install import jsontext, shell

_KEY = "statusLine"
_REFRESH_SECONDS = 5  # The agent runs it right after a reply, when persist may not have saved that turn yet.
# Their command stands in ours as one quoted word, so that it needs nothing of hotctx's, and can be given back.
_BEFORE, _AFTER = 'input=$(cat); own=$(printf %s "$input" | eval ', '); [ -z "$own" ] || printf \'%s\\n\' "$own"; '
_FEED = 'printf %s "$input" | '
_WITH_THEIRS = re.compile(rf"{re.escape(_BEFORE)}(.*){re.escape(_AFTER + _FEED)}", re.DOTALL)
_OURS = re.compile(rf" -I -S .*{re.escape(shell.SCRIPT)}'? statusline 2>/dev/null")


def is_present(text: str) -> bool:
    return bool(_OURS.search(_command(text)))


def add(text: str) -> str:
    ours, theirs = shell.quiet_command([*shell.start_script(), "statusline"]), _theirs(text)
    if theirs and sys.platform == "win32":
        raise HotctxError("on Windows, two status lines can't be joined: have your own also run `hotctx statusline`")
    command = f"{_BEFORE}{shlex.quote(theirs)}{_AFTER}{_FEED}{ours}" if theirs else ours
    if _command(text):
        return text if command == _command(text) else jsontext.replace(text, [_KEY, "command"], command)
    if _KEY in jsontext.loads(text):
        raise HotctxError(f"the setting {_KEY} has no command: mend or remove it")
    return jsontext.append(text, [], {"type": "command", "command": command, "refreshInterval": _REFRESH_SECONDS}, _KEY)


def remove(text: str) -> str:
    if not is_present(text):
        return text
    theirs = _theirs(text)
    return jsontext.replace(text, [_KEY, "command"], theirs) if theirs else jsontext.remove(text, [_KEY])


def _command(text: str) -> str:
    setting = jsontext.loads(text).get(_KEY) if text.strip() else None
    command = setting.get("command") if isinstance(setting, dict) else None
    return command if isinstance(command, str) else ""


def _theirs(text: str) -> str:
    if joined := _WITH_THEIRS.match(_command(text)):
        return " ".join(shlex.split(joined[1]))
    return "" if is_present(text) else _command(text)
