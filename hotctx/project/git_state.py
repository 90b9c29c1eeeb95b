"""Where a task's files and commits stand in git. Nothing is fetched, so the remote is as it was last seen."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from hotctx.errors import HotctxError
from hotctx.model import Observation
from hotctx.project.checkout import Checkout
from hotctx.system import fsutil

if TYPE_CHECKING:
    from hotctx.project.git import Runner

_MAX_PATHS = 200  # A command line has only so much room on Windows.
_LATEST_STASHES = 10
_NAMES = ("--name-only", "--no-renames", "--no-ext-diff", "--no-color", "--ignore-submodules=all", "-z")


def observe(
    checkout: Checkout,
    paths: Iterable[str],
    commits: Iterable[str] = (),
    branch: str | None = None,
    run: Runner | None = None,
) -> Observation | None:
    """`commits` are the task's hashes, the latest last, and `branch` is its branch, if not the present one.

    None outside git, and when git fails.
    """
    if not checkout.git_dir:
        return None
    from hotctx.project import git  # It brings `subprocess`, which a hook that only calls `holds` does without.

    run = run or git.run
    seen: Observation = {
        "uncommitted": [],
        "unpushed": None,
        "merged": False,
        "default_branch": _default_branch(checkout),
        "changed_upstream": [],
        "paths": [path for path in dict.fromkeys(paths) if not os.path.isabs(path)][:_MAX_PATHS],
        "commits": [commit for commit in commits if commit and not commit.strip("0123456789abcdef")][-1:],
        "branch": branch or checkout.position()[0],
        "seal": "",
    }
    seen["seal"] = _seal(checkout, seen)  # First, so that a change in the meantime breaks it.
    try:
        changed = {entry[3:] for entry in git.status(checkout, seen["paths"], run)} if seen["paths"] else set()
        seen["uncommitted"] = [path for path in seen["paths"] if path in changed]
    except HotctxError:
        return None
    # What is uncommitted still holds if the commit is gone, or a shallow clone lacks the history.
    with suppress(HotctxError):
        if checkout.remotes() and (tip := _tip(checkout, seen)):
            _compare(checkout, seen, tip, run)
    return seen


def holds(checkout: Checkout, seen: Observation) -> bool:
    """Whether nothing has changed that the observation rests on. git isn't started."""
    return seen["seal"] == _seal(checkout, seen)


def current(checkout: Checkout, seen: Observation) -> Observation | None:
    return seen if holds(checkout, seen) else observe(checkout, seen["paths"], seen["commits"], seen["branch"])


def committed_since(checkout: Checkout, paths: Sequence[str], at: float, run: Runner | None = None) -> bool:
    """Whether a commit of any of them was made in this worktree. One that was pulled is somebody else's work."""
    if not paths:
        return False
    from hotctx.project import git

    options = ("--walk-reflogs", "--grep-reflog=^commit", f"--since=@{int(at)}", "--no-follow", "--format=%h", "-1")
    try:
        return bool((run or git.run)(checkout, "log", *options, "HEAD", "--", *paths).strip())
    except HotctxError:
        return False


def stashed(checkout: Checkout, paths: Sequence[str]) -> set[str]:
    """Those that a recent stash holds and its commit lacks: stashing takes away only such files."""
    if not paths or not checkout.reference("refs/stash"):
        return set()
    from hotctx.project import git

    try:
        log = git.run(checkout, "log", "--walk-reflogs", f"-{_LATEST_STASHES}", "--format=%P", "refs/stash", "--")
        # A stash's parents are the last commit, the index, and the untracked files if it has any.
        parts = [parent for line in log.splitlines() for parent in line.split()[1:]]
        options = ("--no-walk", "--root", "--no-follow", "--format=", "--diff-filter=A", *_NAMES)
        added = git.run(checkout, "log", *options, *parts, "--", *paths[:_MAX_PATHS]) if parts else ""
    except HotctxError:
        return set()
    return set(paths).intersection(added.split("\0"))


def _compare(checkout: Checkout, seen: Observation, tip: str, run: Runner) -> None:
    """With the remote. Where a reference's file has the answer, git isn't asked."""
    name = seen["default_branch"]
    default = checkout.reference(f"refs/remotes/{name}") if name else ""
    pushed = [default, *(checkout.reference(f"refs/remotes/{each}/{seen['branch']}") for each in checkout.remotes())]
    is_pushed = any(commit.startswith(tip) for commit in pushed)
    seen["unpushed"] = 0 if is_pushed else int(run(checkout, "rev-list", "--count", tip, "--not", "--remotes", "--"))
    if not name or not default:
        return

    def differing(commits: str, paths: Sequence[str] = ()) -> list[str]:
        return run(checkout, "diff", *_NAMES, commits, "--", *paths).split("\0")[:-1]

    is_default = default.startswith(tip)
    if seen["paths"] and not is_default:
        seen["changed_upstream"] = differing(f"{tip}...{default}", seen["paths"])
    if seen["branch"] == name.partition("/")[2] or not _has_own_commits(checkout, seen, tip):
        return
    if not seen["unpushed"] and (is_default or not run(checkout, "rev-list", "-1", f"{default}..{tip}", "--")):
        seen["merged"] = True
    elif seen["changed_upstream"]:  # It may have been squashed or rebased, which leaves its files as they are here.
        own = differing(f"{default}...{tip}")
        if 0 < len(own) <= _MAX_PATHS and not differing(f"{tip}..{default}", own):
            seen.update({"merged": True, "unpushed": 0, "changed_upstream": []})


def _tip(checkout: Checkout, seen: Observation) -> str:
    """Of a branch that has been deleted, the task's last commit."""
    if not seen["branch"]:
        return checkout.position()[1] or ""
    return checkout.reference(f"refs/heads/{seen['branch']}") or "".join(seen["commits"])


def _has_own_commits(checkout: Checkout, seen: Observation, tip: str) -> bool:
    """A branch that was only just made is in the default one too."""
    log = fsutil.read_bytes(os.path.join(checkout.common_dir or "", "logs", "refs", "heads", seen["branch"] or ""))
    return tip.startswith(tuple(seen["commits"])) or b"\tcommit" in (log or b"")


def _default_branch(checkout: Checkout) -> str | None:
    for remote in list(checkout.remotes())[:1]:
        named = checkout.reference(f"refs/remotes/{remote}/HEAD").partition("ref: refs/remotes/")[2]
        names = filter(None, (named, f"{remote}/main", f"{remote}/master"))
        return next((name for name in names if checkout.reference(f"refs/remotes/{name}")), None)
    return None


def _seal(checkout: Checkout, seen: Observation) -> str:
    """git replaces a reference's file to change it, so the time of its folder tells of any push or fetch."""
    shared = checkout.common_dir or ""
    watched = [
        *(os.path.join(checkout.root, path) for path in (*seen["paths"], ".gitignore")),
        *(os.path.join(shared, name) for name in ("config", "packed-refs", "reftable")),
        *(folder for folder, _, _ in os.walk(os.path.join(shared, "refs", "remotes"))),
    ]
    return fsutil.digest(repr([checkout.position(), _tip(checkout, seen), *map(_version, watched)]))


def _version(path: str) -> tuple[int, ...]:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size
