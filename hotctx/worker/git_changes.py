"""Asking git what has changed."""

import math
import os
from dataclasses import dataclass

from hotctx.errors import HotctxError
from hotctx.project import git
from hotctx.project.checkout import Checkout
from hotctx.worker.git import run

_MAX_COMMITS = 50
_OPERATIONS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
# Each of these overrides a setting that would hide commits, or change how they are printed.
_PLAIN_LOG = ("--basic-regexp", "--no-color", "--encoding=none", "--no-renames", "--root")


@dataclass(frozen=True)
class Change:
    path: str
    is_new: bool
    is_tracked: bool = True
    committed_at: float | None = None


def changes(checkout: Checkout) -> list[Change]:
    """What differs from HEAD, and what the last commits made in this worktree changed."""
    try:
        return [*_uncommitted(checkout), *(_committed(checkout) if checkout.position()[1] else ())]
    except HotctxError as error:
        raise HotctxError(f"edits made through the shell may be missing, since {error}") from None


def _uncommitted(checkout: Checkout) -> list[Change]:
    entries = git.status(checkout, run=run)
    # In the middle of a merge or rebase, what is staged or in conflict came from elsewhere.
    halted = any(os.path.exists(os.path.join(checkout.git_dir or "", name)) for name in _OPERATIONS)
    return [
        Change(entry[3:], is_new=entry[0] in "?A", is_tracked=entry[0] != "?")
        for entry in entries
        if not (halted and entry[1] not in "M?")
    ]


def _committed(checkout: Checkout) -> list[Change]:
    """The reflog tells a commit made here from one that a pull or a rebase brought."""
    fields = iter(
        run(
            checkout,
            *("log", "--walk-reflogs", "--grep-reflog=^commit", f"-{_MAX_COMMITS}", "--date=unix", "--format=%gd%H"),
            *("--name-status", *_PLAIN_LOG, "-z", "HEAD", "--"),
        ).split("\0")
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
