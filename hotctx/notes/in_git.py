"""What a snapshot says of git, which is shown only while it holds."""

from __future__ import annotations

import os
from contextlib import suppress

from hotctx.errors import HotctxError
from hotctx.model import GitState, Observation, Origin, Snapshot
from hotctx.notes import render
from hotctx.project import git_state
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project


def state(checkout: Checkout, seen: Observation, origin: Origin, pull_request: str | None) -> GitState:
    left = len(uncommitted(checkout, seen, origin))
    return {"uncommitted": left, "unpushed": seen["unpushed"], "pull_request": pull_request}


def uncommitted(checkout: Checkout, seen: Observation, origin: Origin) -> list[str]:
    """A file that has been committed since the work, and changed again, is later work's."""
    paths = set(seen["uncommitted"])
    if paths and checkout.position()[1] != origin["head"]:
        from hotctx.project import git  # It brings `subprocess`, which most starts do without.

        since = f"{origin['head']}..HEAD" if origin["head"] else f"--since=@{int(origin['at'])}"
        with suppress(HotctxError):
            log = git.run(checkout, "log", "--format=", "--name-only", "--no-renames", "-z", since, "--", *paths)
            paths.difference_update(log.split("\0"))
    return [path for path in seen["uncommitted"] if path in paths]


def is_committed(checkout: Checkout, snapshot: Snapshot) -> bool:
    """Whether a commit followed the last edits, as was known then or as git tells now."""
    if snapshot["work"].get("is_committed"):
        return True
    seen = snapshot.get("observation")
    return bool(seen and "edited_at" in seen and git_state.committed_since(checkout, seen["paths"], seen["edited_at"]))


def as_it_stands(snapshot: Snapshot, project: Project, *, at_any_cost: bool = False) -> Snapshot:
    """If anything has changed, git is read again. What was committed stays so, and needs no reading."""
    seen, before = snapshot.get("observation"), snapshot["work"].get("git")
    if not (seen and before):
        return snapshot
    worktree, here = snapshot["origin"]["worktree"], project.checkout
    checkout = here if worktree == here.key else here.worktrees().get(worktree)
    if checkout and git_state.holds(checkout, seen):
        return snapshot
    if checkout and any(_changed_after(checkout, path, snapshot["origin"]["at"]) for path in seen["paths"]):
        snapshot = render.with_edits_since_check(snapshot)
    now = git_state.current(checkout, seen) if checkout and (before["uncommitted"] or at_any_cost) else None
    if before["uncommitted"]:
        fresh = state(checkout, now, snapshot["origin"], before["pull_request"]) if checkout and now else None
        if checkout and fresh and not fresh["uncommitted"] and is_committed(checkout, snapshot):
            snapshot = {**snapshot, "work": {**snapshot["work"], "is_committed": True}}
        return render.with_git(snapshot, fresh)
    unpushed = now["unpushed"] if now else 0 if before["unpushed"] == 0 else None
    return render.with_git(snapshot, {**before, "unpushed": unpushed})


def _changed_after(checkout: Checkout, path: str, at: float) -> bool:
    try:
        return os.path.getmtime(os.path.join(checkout.root, path)) > at
    except (OSError, ValueError):
        return False
