"""What a shell command tells of the work: commits, pull requests, and files removed or moved. It isn't itself kept."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hotctx.events import Event

MAX_COMMAND = 32_768
MAX_FILES = 50
_TREE_MOVERS = ("pull", "rebase", "merge", "checkout", "switch", "stash", "reset", "restore", "cherry-pick", "revert")
_HARMLESS = ("git", "cd", "echo", "head", "tail", "true")


def events(command: str, cwd: str) -> Iterator[Event]:
    worth_reading = len(command) <= MAX_COMMAND and any(word in command for word in ("git ", "gh pr ", "rm ", "mv "))
    found: list[Event] = []
    moves_tree, only_git = False, True
    for words, document in _commands(command) if worth_reading else ():
        only_git = only_git and words[0] in _HARMLESS
        if words[0] == "git":
            words = _after_git_options(words)
            moves_tree = moves_tree or words[0] in _TREE_MOVERS
            if words[0] == "commit" and "--dry-run" not in words and (subject := _subject(words, document)):
                found.append({"kind": "commit", "text": subject})
        elif words[:3] == ["gh", "pr", "create"] and (title := _title(words)):
            found.append({"kind": "title", "text": title, "source": "pull request"})
        operands = [os.path.join(cwd, word) for word in words[1:MAX_FILES] if not word.startswith("-")]
        if words[0] == "cd" and operands:
            cwd = operands[0]
        elif words[0] == "rm" and "--cached" not in words:
            found += [{"kind": "file", "path": path, "action": "deleted"} for path in operands]
        elif words[0] == "mv" and len(operands) == 2:
            found.append({"kind": "file", "path": operands[0], "action": "deleted"})
            if os.path.splitext(operands[1])[1] and "$" not in operands[1]:
                found.append({"kind": "file", "path": operands[1], "action": "modified"})
    yield {"kind": "shell", "moves_tree": True} if moves_tree and only_git else {"kind": "shell"}
    yield from found


def confirmed(found: Iterator[Event], output: str) -> Iterator[Event]:
    """Of a command whose exit status is unknown, what its output or the disk bears out."""
    for event in found:
        match event["kind"]:
            case "commit" if output and f"] {event['text']}" not in output:
                pass  # git names a commit that it made, and only `--quiet` succeeds in silence.
            case "file" if os.path.lexists(event["path"]) == (event["action"] == "deleted"):
                pass
            case _:
                yield event


def _after_git_options(words: list[str]) -> list[str]:
    index = 1
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in ("-C", "-c") else 1
    return words[index:] or ["git"]


def _subject(words: list[str], document: str) -> str:
    message = document
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word.startswith("--message="):
            message = word.partition("=")[2]
            break
        if word == "--message" or (word.startswith("-") and word[1:].isalpha() and word.endswith("m")):
            message = document if following.startswith("$") else following
            break
        if word.startswith("-m"):
            message = word[2:]
            break
    return message.strip().partition("\n")[0]


def _title(words: list[str]) -> str:
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in ("--title", "-t") or word.startswith("--title="):
            title = word.partition("=")[2] or following
            return "" if title.startswith("$") else title
    return ""


def _commands(script: str) -> Iterator[tuple[list[str], str]]:
    """Each simple command's words and here-document. `shlex` knows no here-documents, and imports `re`."""
    script, documents = _split_documents(script)
    words: list[str] = []
    word, quote, escaped = "", "", False
    for char in script + "\n":
        if escaped:
            word, escaped = word + char.strip("\n"), False
        elif quote == "#" and char != "\n":
            continue
        elif char == "#" and not (word or quote):
            quote = char
        elif char == "\\" and quote != "'":
            escaped = True
        elif quote in ("'", '"'):
            word, quote = (word, "") if char == quote else (word + char, quote)
        elif char in "'\"":
            quote = char
        elif char in " \t\n;&|()":
            if word:
                words.append(word)
            word = quote = ""
            if char not in " \t" and words:
                document = documents.pop(0) if documents and any("<<" in each for each in words) else ""
                yield _arguments(words), document
                words = []
        else:
            word += char


def _arguments(words: list[str]) -> list[str]:
    """Without redirections, and without the variables that are set before the command."""
    kept: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        redirects = word.lstrip("12")[:1] in ("<", ">") or before.lstrip("12") in ("<", ">", ">>", "<<")
        if not redirects and (kept or "=" not in word):
            kept.append(word)
    return kept or [""]


def _split_documents(script: str) -> tuple[str, list[str]]:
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
