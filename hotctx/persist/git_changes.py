"""Asking git what has changed, without taking its locks or starting any program that a repository names."""

import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hotctx.core import layout
from hotctx.core.errors import HotctxError
from hotctx.core.state.checkout import Checkout

if TYPE_CHECKING:
    import git

TIMEOUT_SECONDS = 2
_MAX_COMMITS = 50
_OPERATIONS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_SAFE_CONFIG = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "protocol.allow": "never",
}


@dataclass(frozen=True)
class Change:
    path: str
    is_new: bool
    is_tracked: bool = True
    committed_at: float | None = None


def changes(checkout: Checkout) -> list[Change]:
    """What differs from HEAD, and what the last commits made in this worktree changed."""
    # On import GitPython runs `git version` twice, with no time limit, unless it finds no git.
    os.environ.update(GIT_PYTHON_GIT_EXECUTABLE=layout.state("no-git"), GIT_PYTHON_REFRESH="quiet")
    import git

    try:
        client = _client(git.Git(checkout.root))
        return [*_uncommitted(client, checkout), *(_committed(client, checkout) if checkout.position()[1] else ())]
    except git.CommandError as error:
        raise HotctxError(
            f"git failed, so edits made through the shell may be missing: {error.stderr.strip()}"
        ) from None


def _client(client: "git.Git") -> "git.Git":
    client.update_environment(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1")
    # `git status` runs the clean filter of every file whose time has changed.
    names = _ask(client, "config", "--list", "--name-only", "-z")
    config = {name: "" for name in names if name.startswith("filter.")} | _SAFE_CONFIG
    client.update_environment(GIT_CONFIG_COUNT=str(len(config)))
    for index, (name, value) in enumerate(config.items()):
        client.update_environment(**{f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value})
    return client


def _uncommitted(client: "git.Git", checkout: Checkout) -> list[Change]:
    entries = _ask(client, "status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all")
    # In the middle of a merge or rebase, what is staged or in conflict came from elsewhere.
    halted = any(os.path.exists(os.path.join(checkout.git_dir or "", name)) for name in _OPERATIONS)
    return [
        Change(entry[3:], is_new=entry[0] in "?A", is_tracked=entry[0] != "?")
        for entry in entries
        if entry and not (halted and entry[1] not in "M?")
    ]


def _committed(client: "git.Git", checkout: Checkout) -> list[Change]:
    """The reflog tells a commit made here from one that a pull or a rebase brought."""
    fields = iter(
        _ask(
            client,
            *("log", "--walk-reflogs", "--grep-reflog=^commit", f"-{_MAX_COMMITS}", "--date=unix", "--format=%gd%H"),
            *("--name-status", "--no-renames", "--root", "-z", "HEAD", "--"),
        )
    )
    found, committed_at = [], 0.0
    for field in fields:
        if field.startswith("HEAD@{"):
            seconds, _, commit = field.removeprefix("HEAD@{").partition("}")
            # The reflog has whole seconds only. A commit that isn't packed yet tells its time exactly.
            loose = os.path.join(checkout.common_dir or "", "objects", commit[:2], commit[2:])
            committed_at = min(int(seconds) + 1, os.path.getmtime(loose) if os.path.exists(loose) else math.inf)
        elif field.strip():
            found.append(Change(next(fields), is_new=field.strip() == "A", committed_at=committed_at))
    return found


def _ask(client: "git.Git", command: str, *arguments: str) -> list[str]:
    output = getattr(client, command)(*arguments, kill_after_timeout=TIMEOUT_SECONDS, stdout_as_string=False)
    return os.fsdecode(output).split("\0")
