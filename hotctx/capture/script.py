"""A shell script as its simple commands, and what its exit status tells of each. `shlex` knows no here-documents."""

from __future__ import annotations

import re
from typing import NamedTuple

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\n]*)
    |(?P<redirection>(?:\d?[<>]{{1,3}}[&|-]?|&>>?)[ \t]*)
    |(?P<operator>&&|\|\||\|&?|[;&\n()])
    |(?P<word>(?:\$\([^()]*\)|[^\s;&|()<>'"\\]+|{_QUOTED}|['"])+)""",
    re.VERBOSE | re.DOTALL,
)
# These stand before a command, and leave it what it is.
_KEYWORDS = ("do", "then", "else", "if", "elif", "while", "until", "{", "time", "sudo", "rtk")
_MAX_COMMANDS = 300  # Nothing is made of a longer script.
_FILTERS = ("tail", "tee", "cat")  # They don't fail, and they keep the end of what they are given.


class Command(NamedTuple):
    words: list[str]  # Unquoted, without redirections and variables. Never empty.
    typed: list[str]  # The same, as they were typed.
    variables: list[str]  # The names of those that are set for it.
    document: str
    then: str  # What joins it to the next: `&&`, `||`, `|`, `;` or `&`.


class Script:
    def __init__(self, text: str) -> None:
        self.commands = _commands(text)
        self._has_pipefail = any(each.words[0] == "set" and "pipefail" in each.words for each in self.commands)

    def filters(self, index: int) -> list[Command]:
        """What a command's output is piped through."""
        end = index
        while end + 1 < len(self.commands) and self.commands[end].then == "|":
            end += 1
        return self.commands[index + 1 : end + 1]

    def shows_end(self, index: int) -> bool:
        """Whether the last lines of a command's output are in the script's."""
        return all(each.words[0] in _FILTERS for each in self.filters(index))

    def success_covers(self, index: int) -> bool:
        """Whether the script can exit 0 only if this command ran, and did so too."""
        if index and self.commands[index - 1].then == "||":
            return False
        if self.commands[index].then == "|" and not self._has_pipefail:
            return False
        *between, last = self.commands[index:]
        return last.then != "&" and all(each.then in ("&&", "|") for each in between)

    def suspects(self) -> list[int]:
        """The commands whose exit status a script that failed may have."""
        found: list[int] = []
        for index in reversed(range(len(self.commands))):
            command = self.commands[index]
            if found and command.then not in ("&&", "|"):
                break
            if command.then != "|" or self._has_pipefail or not found:
                found.append(index)
        return [index for index in reversed(found) if self.commands[index].words[0] not in _FILTERS]


def _commands(text: str) -> list[Command]:
    text, documents = _split_documents(text)
    commands: list[Command] = []
    typed: list[str] = []
    variables: list[str] = []
    document, is_target = "", False
    groups: list[int] = []  # Where each open parenthesis began.
    closed = None  # Likewise for the one that has just closed.
    for token in _TOKEN.finditer(text.replace("\\\n", " ") + "\n"):
        part = token[0]
        if token.lastgroup == "redirection":
            is_target = True
        elif token.lastgroup == "word":
            if not (is_target or typed) and "=" in part and part.partition("=")[0].isidentifier():
                variables.append(part.partition("=")[0])
            elif not is_target and (typed or part not in _KEYWORDS):
                typed.append(part)
            is_target = False
        if documents and not document and "<<" in part.replace("<<<", "") and token.lastgroup != "comment":
            document = documents.pop(0)
        if token.lastgroup != "operator":
            continue
        then = ";" if part in "\n()" else part.replace("|&", "|")
        if typed:
            commands.append(Command([_unquoted(word) for word in typed], typed, variables, document, then))
        elif closed is not None and closed < len(commands):
            # What follows a group holds for all in it, so a pipe there hides the status of each.
            first = closed if then == "|" else len(commands) - 1
            commands[first:] = [each._replace(then=then) for each in commands[first:]]
        typed, variables, document = [], [], ""
        closed = groups.pop() if part == ")" and groups else None
        if len(commands) > _MAX_COMMANDS:
            return []
        if part == "(":
            groups.append(len(commands))
    return commands


def _unquoted(word: str) -> str:
    if "'" not in word and '"' not in word and "\\" not in word:
        return word
    return re.sub(_QUOTED, _without_quotes, word, flags=re.DOTALL)


def _without_quotes(match: re.Match[str]) -> str:
    quoted = match[0]
    if quoted[0] == '"':
        return re.sub(r'\\([$`"\\])', r"\1", quoted[1:-1])
    return quoted[1:-1] if quoted[0] == "'" else quoted[1]


def _split_documents(script: str) -> tuple[str, list[str]]:
    if "<<" not in script:
        return script, []
    kept: list[str] = []
    documents: list[list[str]] = []
    delimiter = ""
    for line in script.split("\n"):
        if not delimiter:
            kept.append(line)
            delimiter = (line.partition("<<")[2].lstrip("-").split() or [""])[0].strip("'\"\\")
            if delimiter.isidentifier():
                documents.append([])
            else:
                delimiter = ""
        elif line.strip() == delimiter:
            delimiter = ""
        else:
            documents[-1].append(line)
    return "\n".join(kept), ["\n".join(lines) for lines in documents]
