"""What a shell command tells of the work: checks, commits, pull requests, and files removed or moved.

Only a check's command is itself kept, and of the output only counts, a commit's line and a pull request's address.
"""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator

from hotctx.capture import runners
from hotctx.capture.script import Command, Script
from hotctx.events import Event

MAX_COMMAND = 32_768
MAX_FILES = 50
_TREE_MOVERS = ("pull", "rebase", "merge", "checkout", "switch", "stash", "reset", "restore", "cherry-pick", "revert")
_COMMITTERS = ("commit", "cherry-pick", "revert")
_HARMLESS = ("git", "cd", "echo", "head", "tail", "true")
_MADE = r"(?m)^\[(?:\S+|detached HEAD)(?: \([^()\n]+\))? ([0-9a-f]{7,40})\] (.+)"
_LISTED = r"(?m)^([0-9a-f]{7,40}) (?:\([^()\n]+\) )?"  # By `git log --oneline`, before the subject.
_CHANGES = r"(?m)^ (?:\d+ files? changed|(?:create|delete) mode \d)"
_ADDRESS = r"(?m)(?:^|\s)(https?://\S{1,250}/(?:pull|merge_requests)/\d+)\s*$"


def events(run: Event, root: str, cwd: str) -> Iterator[Event]:
    command, output, exit_code = run.get("command", ""), run.get("text", ""), run.get("exit_code")
    script = Script(command if len(command) <= MAX_COMMAND else "")
    git = {index: _git_words(each.words) for index, each in enumerate(script.commands) if each.words[0] == "git"}
    moves_tree = any(words[0] in _TREE_MOVERS for words in git.values())
    only_git = all(each.words[0] in _HARMLESS for each in script.commands)
    yield {"kind": "shell", "moves_tree": True} if moves_tree and only_git else {"kind": "shell"}
    for index, file in _files(script, git, cwd):
        if not os.path.isdir(cwd):  # The session was on another machine.
            is_done = not exit_code
        else:
            is_on_disk = os.path.lexists(file["path"]) != (file["action"] == "deleted")
            is_done = is_on_disk or (exit_code == 0 and script.success_covers(index))
        if is_done:
            yield file
    yield from _check(script, git, output, exit_code, root)
    yield from _commits(script, git, output, exit_code)
    for each in script.commands:
        if each.words[:3] in (["gh", "pr", "create"], ["glab", "mr", "create"]):
            addresses = re.findall(_ADDRESS, output)
            if (title := _option(each, "--title", "t")) and (addresses or exit_code == 0):
                yield {"kind": "title", "text": title, "source": "pull request"}
            if addresses:
                yield {"kind": "pull_request", "text": addresses[-1]}


def _check(script: Script, git: dict[int, list[str]], output: str, exit_code: int | None, root: str) -> Iterator[Event]:
    sorts = {index: sort for index, each in enumerate(script.commands) if (sort := runners.sort_of(each.words))}
    # With the work stashed away, a check tells how things were without it.
    stashes = (words for index, words in git.items() if words[0] == "stash" and index < max(sorts, default=0))
    if sorts and not any({"pop", "apply", "list", "show", "drop"}.isdisjoint(words) for words in stashes):
        from hotctx.capture import checks

        yield checks.event(script, sorts, output, exit_code, root)


def _files(script: Script, git: dict[int, list[str]], cwd: str) -> Iterator[tuple[int, Event]]:
    for index, command in enumerate(script.commands):
        words, folder = git.get(index, command.words), cwd
        if words[0] not in ("cd", "rm", "mv"):
            continue
        options = command.words[: len(command.words) - len(words)]
        for option, value in itertools.pairwise(options):
            folder = os.path.join(folder, value) if option == "-C" else folder
        operands = [word for word in words[1:MAX_FILES] if not word.startswith("-")]
        paths = [os.path.join(folder, operand) for operand in operands]
        if words[0] == "cd" and paths:
            # Claude Code tells the folder that the command has left it in.
            is_there = cwd.endswith(os.sep + os.path.normpath(operands[0])) and not os.path.isdir(paths[0])
            cwd = cwd if is_there else paths[0]
        elif words[0] == "rm" and "--cached" not in words:
            for path in paths:
                yield index, {"kind": "file", "path": path, "action": "deleted"}
        elif words[0] == "mv" and len(paths) == 2:
            yield index, {"kind": "file", "path": paths[0], "action": "deleted"}
            if os.path.splitext(paths[1])[1] and "$" not in paths[1]:
                yield index, {"kind": "file", "path": paths[1], "action": "modified"}


def _commits(script: Script, git: dict[int, list[str]], output: str, exit_code: int | None) -> Iterator[Event]:
    """git names each commit that it makes, unless it is told to be quiet or its output is cut."""
    makers = {index: words for index, words in git.items() if words[0] in _COMMITTERS and "--dry-run" not in words}
    printed: list[tuple[str, str]] = re.findall(_MADE, output)[:MAX_FILES] if makers else []
    for index, words in makers.items():
        command = script.commands[index]
        message = (_option(command, "--message", "m") or command.document) if words[0] == "commit" else ""
        subject = message.strip().partition("\n")[0]
        commit: Event = {"kind": "commit", "source": "amend"} if "--amend" in words else {"kind": "commit"}
        if line := next((line for line in printed if line[1].startswith(subject[:20].strip())), None):
            printed.remove(line)
            yield {**commit, "text": subject or line[1], "id": line[0]}
        elif printed and len(makers) == 1:  # A hook of git's, or the shell, has changed the message.
            yield {**commit, "text": printed[-1][1], "id": printed[-1][0]}
        elif subject and (listed := re.search(_LISTED + re.escape(subject) + "$", output)):
            yield {**commit, "text": subject, "id": listed[1]}
        elif subject and _has_succeeded(script, index, output, exit_code):
            yield {**commit, "text": subject}


def _has_succeeded(script: Script, index: int, output: str, exit_code: int | None) -> bool:
    """Only a commit that is made can be silent, or end by summing up its changes."""
    if exit_code == 0 and script.success_covers(index):
        return True
    is_last = index + len(script.filters(index)) == len(script.commands) - 1
    return not exit_code and (not output.strip() or (is_last and bool(re.search(_CHANGES, output))))


def _git_words(words: list[str]) -> list[str]:
    """From the subcommand on."""
    index = 1
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in ("-C", "-c") else 1
    return words[index:] or ["git"]


def _option(command: Command, name: str, letter: str) -> str:
    """Its first value. Empty if only the shell knows that."""
    for word, following in zip(command.words, [*command.words[1:], ""], strict=True):
        if word == name or (word.startswith("-") and word[1:].isalpha() and word.endswith(letter)):
            return "" if following.startswith("$") else following
        if word.startswith((f"{name}=", f"-{letter}")):
            return word.removeprefix(f"{name}=").removeprefix(f"-{letter}")
    return ""
