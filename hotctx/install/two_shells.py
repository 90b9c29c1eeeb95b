"""One command for both shells of Windows, where an agent runs hooks in Git Bash or in PowerShell, as it finds them.

No call of a quoted path is valid in both. So the command holds one for each, and each shell takes the other's for a
comment: to Bash `# <#` in backticks is empty, while to PowerShell a backtick escapes the `#`, and `<#` opens a comment.
No path can close that early, since Windows allows no `>` in one.
"""

import re
from collections.abc import Iterable

_OPENING = "echo `# <#` >/dev/null 2>&1; "
_MIDDLE = "; exit #> >$null; try { "
# Whatever fails, the status is 0: Python exits 2 when its script is gone, and that would block the user's prompt.
_CLOSING = " 2>$null } catch {}; exit 0"


def join(for_bash: str, for_powershell: str) -> str:
    return f"{_OPENING}{for_bash}{_MIDDLE}{for_powershell}{_CLOSING}"


def bash_part(command: str) -> str:
    """All of a command that `join` didn't make."""
    if command.startswith(_OPENING) and command.endswith(_CLOSING):
        return command.removeprefix(_OPENING).partition(_MIDDLE)[0]
    return command


def powershell_call(words: Iterable[str]) -> str:
    return " ".join(["&", *map(_quoted, words)])


def _quoted(word: str) -> str:
    """PowerShell also ends a string at a typographic quote."""
    return word if re.fullmatch(r"-?[A-Za-z]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
