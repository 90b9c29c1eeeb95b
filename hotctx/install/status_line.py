"""hotctx's row in the agent's status line.

There is one slot for a command, so ours runs the user's own first. Later, the user may extend the result, or another
tool may wrap it, so only the part that hotctx wrote is ever changed.
"""

import re
import shlex
import sys
from collections.abc import Callable

from hotctx.errors import HotctxError
from hotctx.install import shell, two_shells
from hotctx.text import jsontext

_KEY = "statusLine"
_REFRESH_SECONDS = 5  # The agent runs it right after a reply, when the worker may not have saved that turn yet.
# Their command stands in ours as one quoted word, so that it needs nothing of hotctx's, and can be given back.
_BEFORE, _AFTER = 'input=$(cat); own=$(printf %s "$input" | eval ', '); [ -z "$own" ] || printf \'%s\\n\' "$own"; '
_FEED = 'printf %s "$input" | '
_END = " statusline 2>/dev/null || true"
_OURS = re.compile(rf"{re.escape(shell.SCRIPT)}\S*{re.escape(_END)}")
_WORD = r"""(?:[^\s'"\\;&|(){}]|'[^']*'|"(?:[^"\\]|\\.)*"|\\.)+"""
_WORDS = re.compile(_WORD, re.DOTALL)
_PART = re.compile(
    rf"(?:{re.escape(_BEFORE)}(?P<theirs>{_WORD}){re.escape(_AFTER + _FEED)})?"
    rf"{_WORD} -I -S {_WORD}(?<={re.escape(shell.SCRIPT[1:])}'|{re.escape(shell.SCRIPT)}){re.escape(_END)}",
    re.DOTALL,
)
_NOTHING = "true"  # Takes the place of our part in a longer command.


def is_present(text: str) -> bool:
    return bool(_OURS.search(_command(text)))


def add(text: str) -> str:
    before = _command(text)
    if not before and _KEY in jsontext.loads(text):
        raise HotctxError(f"the setting {_KEY} has no command: mend or remove it")
    if not before:
        setting = {"type": "command", "command": _joined(""), "refreshInterval": _REFRESH_SECONDS}
        return jsontext.append(text, [], setting, _KEY)
    after = _rewritten(before, lambda theirs, _: _joined(theirs)) if is_present(text) else _joined(before)
    return text if after == before else jsontext.replace(text, [_KEY, "command"], after)


def remove(text: str) -> str:
    if not is_present(text):
        return text
    after = _rewritten(_command(text), _given_back)
    after = after.removeprefix(f"{_NOTHING}; ").removesuffix(f"; {_NOTHING}")
    return jsontext.remove(text, [_KEY]) if after == _NOTHING else jsontext.replace(text, [_KEY, "command"], after)


def _command(text: str) -> str:
    setting = jsontext.loads(text).get(_KEY) if text.strip() else None
    command = setting.get("command") if isinstance(setting, dict) else None
    return command if isinstance(command, str) else ""


def _joined(theirs: str) -> str:
    ours = shell.quiet_command([*shell.start_script(), "statusline"])
    if theirs and sys.platform == "win32":
        raise HotctxError("on Windows, two status lines can't be joined: have your own also run `hotctx statusline`")
    return f"{_BEFORE}{shlex.quote(theirs)}{_AFTER}{_FEED}{ours}" if theirs else ours


def _given_back(theirs: str, is_alone: bool) -> str:
    """Among other commands it stays quoted, since it may end in a comment."""
    if not theirs:
        return _NOTHING
    return theirs if is_alone else f"eval {shlex.quote(theirs)}"


def _rewritten(command: str, replacement: Callable[[str, bool], str]) -> str:
    """Replaces our part, also inside a quoted argument. `replacement` is given the user's command that it holds."""

    def part(found: re.Match[str]) -> str:
        return replacement("".join(shlex.split(found["theirs"] or "")), found[0] == found.string)

    def argument(found: re.Match[str]) -> str:
        if not _OURS.search(found[0]):
            return found[0]
        if found[0].startswith('"'):  # Edited in place, since the outer shell may expand the rest of it.
            return _PART.sub(lambda ours: re.sub(r'[\\"$`]', r"\\\g<0>", part(ours)), found[0][1:-1]).join('""')
        inner = "".join(shlex.split(found[0]))
        after = _rewritten(inner, replacement)
        return found[0] if after == inner else shlex.quote(after)

    if whole := _PART.fullmatch(two_shells.bash_part(command)):
        return part(whole)
    if any(_OURS.search(word) for word in _WORDS.findall(command)):
        return _WORDS.sub(argument, command)
    return _PART.sub(part, command)
