"""Reading the briefs that the worker has stored, and what git says of their tasks now."""

from hotctx.model import Brief, Observation, Snapshot
from hotctx.project.identity import Project
from hotctx.store import database


def of_task(project: Project, task: str) -> Brief | None:
    """None also for a task of long ago that nobody has asked for since it was imported."""
    with database.reading():
        rows = database.rows("SELECT brief FROM tasks WHERE project = ? AND id = ? AND brief NOTNULL", project.id, task)
        brief: Brief | None = database.decoded(rows[0][0]) if rows else None
    return brief


def sessions(project: Project, task: str) -> list[str]:
    """The keys of those that have worked on it."""
    rows = database.rows("SELECT session FROM stretches WHERE project = ? AND task = ?", project.id, task)
    return [key for (key,) in rows]


def observe(project: Project, snapshot: Snapshot, brief: Brief) -> Observation | None:
    """In the worktree that has the task's branch. Where none has, other work's changes would count as the task's."""
    if not (brief["files"] or brief["commits"]):
        return None
    # Most hooks only ask whether a brief is due.
    from hotctx.notes import in_git
    from hotctx.project import git_state
    from hotctx.project.branch import Branch

    here, origin = project.checkout, snapshot["origin"]
    checkouts = [here, *(each for each in here.worktrees().values() if each.key != here.key)]
    checkouts.sort(key=lambda each: each.key != origin["worktree"])
    if not origin["branch"]:
        checkouts = [each for each in checkouts if each.key == origin["worktree"]]
    if not (home := next((each for each in checkouts if Branch(each).has(origin)), None)):
        seen = git_state.observe(here, brief["files"], brief["commits"], origin["branch"]) if origin["branch"] else None
    elif not ((seen := snapshot.get("observation")) and git_state.holds(home, seen)):
        seen = git_state.observe(home, brief["files"], brief["commits"])
    if not seen:
        return None
    left = in_git.uncommitted(home, seen, origin) if home else []
    lacks_commit = not (left or brief["commits"] or seen["merged"] or in_git.is_committed(home or here, snapshot))
    return {**seen, "uncommitted": left, "lacks_commit": lacks_commit}
