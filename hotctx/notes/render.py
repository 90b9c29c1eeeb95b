"""The snapshot in words. The worker renders and counts its lines; a hook only frames them, and never tokenizes."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hotctx import agents
from hotctx.model import Body, Check, GitState, HotCache, Recent, Snapshot, Status, Work, WorkingFile
from hotctx.notes.store import CLOCK_SLACK, agent_of
from hotctx.project import git_state
from hotctx.project.branch import Branch
from hotctx.project.checkout import Checkout
from hotctx.text.statements import repeats
from hotctx.text.strings import DAY, QUOTE_GAP, age, ago, counted, shorten
from hotctx.text.wording import tells_what_remains

Change = tuple[str, str]  # Fixed words, and the names that they are about.

MAX_TOKENS = 250
# A test holds the header with the last two lines, and every warning in its fixed words, to these.
FRAME_TOKENS = 65
WARNING_TOKENS = 22
LABEL_TOKENS = 18  # For each task on the line `Also open`.
_ALSO_OPEN_TOKENS = 4
ALSO_OPEN_TOKENS = _ALSO_OPEN_TOKENS + 2 * (LABEL_TOKENS + 1)
PROMPT_TOKENS = 200  # For all that a prompt brings.
_RETURN_TOKENS = 31  # The header of a task that a prompt returns to, and the blank line after that task.
INVITATION = (
    "To brief the next session, hotctx asks you to write a line starting Decision:, Blocker: or Next: "
    "when you make a choice, get stuck or leave work."
)
MORE = "More: hotctx brief"
_EDITED_SINCE, _EDITED_SINCE_TOKENS = ", and files were edited since", 7
OTHER_BRANCH = "now on another branch"
RENAMED_BRANCH = "the branch was renamed"
NEW_COMMITS = "new commits since"
FILE_GONE = "a listed file is gone"
FILE_STASHED = "a file is stashed"
QUESTION = "Want to continue where you left off, or start something new?"
ACTIONS = {"created": " (new)", "modified": "", "reviewed": " (read)"}


def body(work: Work, branch: str | None) -> str:
    return joined(lines(work, branch), work.get("git"))


def lines(work: Work, branch: str | None) -> dict[str, str]:
    """By their labels. What may have changed when they are read is added then."""
    task = work["active_task"]
    tags = [
        task["sdd_change"] and f"sdd:{task['sdd_change']}",
        task["sdd_phase"],
        task["task_id"] and f"task {task['task_id']}",
        status(work),
    ]
    prompt, left_off, check = work.get("last_prompt"), work.get("left_off"), work.get("check")
    is_quote = work.get("left_off_is_quote")
    said = [
        ("User last said", f'"{prompt}"' if prompt and not repeats(prompt, task["description"]) else None),
        ("Agent last said", left_off and f'"{left_off}"' if is_quote else None),
    ]
    found = {
        "Task": f"{task['description']} [{', '.join(filter(None, tags))}]" if any(tags) else task["description"],
        "Handed over by": work.get("handed_by"),
        "Branch": branch,
        "Files": file_list(work["working_files"]),
        "Check": check_line(check),
        "Left off": None if is_quote else left_off,
        **dict(said[::-1] if work.get("is_unanswered") else said),
        "Decisions": _listed(work["recent_decisions"]),
        "Blockers" if len(work["blockers"]) > 1 else "Blocker": _listed(work["blockers"]),
        "Next": work["next"],
        "Engram": ", ".join(f"{ref['id']} {ref['type']}".strip() for ref in work["engram_refs"]),
    }
    return {label: text for label, text in found.items() if text}


def joined(labelled: dict[str, str], git: GitState | None, also_open: Sequence[str] = ()) -> str:
    remark = f" ({counted(git['uncommitted'], 'file')} uncommitted)" if git and git["uncommitted"] else ""
    shown = {**labelled, "Also open": _listed(also_open)}.items()
    return "\n".join(f"{label}: {text}{remark if label == 'Branch' else ''}" for label, text in shown if text)


def status(work: Work) -> Status | None:
    """Only one that was stated."""
    return work["active_task"]["status"] if work.get("status_is_sure") else None


def observed(work: Work) -> str | None:
    """What stands in for a status that nobody stated."""
    check, git = work.get("check"), work.get("git")
    if check and check["result"] == "failed":
        return "check failed"
    if not git or all(file["action"] == "reviewed" for file in work["working_files"]):
        return None
    if git["uncommitted"]:
        return "uncommitted"
    if not work.get("is_committed"):
        return None
    return "pushed" if git["unpushed"] == 0 else "committed"


def why_open(work: Work) -> str | None:
    """None if the task isn't open, and empty if it was stated to be. A stated close outranks what was observed."""
    if status(work) == "done":
        return None
    if status(work) or work["blockers"] or work["next"]:
        return ""
    if left := sum(step["done"] is False for step in work.get("steps", [])):
        return f"{counted(left, 'step')} left"
    return seen if (seen := observed(work)) in ("check failed", "uncommitted") else None


def is_finished(work: Work) -> bool:
    """It was closed, or all of it is committed and nothing was said to remain."""
    said = (work.get("left_off") or "").split(QUOTE_GAP)
    is_settled = why_open(work) is None and bool(observed(work))
    return status(work) == "done" or (is_settled and not any(map(tells_what_remains, said)))


def check_line(check: Check | None) -> str | None:
    """None if nothing is known of how it went."""
    if not check or not (check["result"] or check["summary"]):
        return None
    summary = f" ({check['summary']})" if check["summary"] else ""
    outcome = f"{check['result'] or 'ran'}{summary}"
    return f"`{check['command']}` {outcome}{_EDITED_SINCE if check['edited_since'] else ''}"


def _listed(items: Sequence[str]) -> str:
    """A semicolon takes the place of a full stop, and isn't needed after a question."""
    ends = (item if item.endswith(("?", "!", "？", "！", "。")) else f"{item.rstrip('.;')};" for item in items[:-1])
    return " ".join([*ends, *items[-1:]])


def file_list(files: list[WorkingFile]) -> str:
    return ", ".join(file["path"] + ACTIONS[file["action"]] for file in files)


def for_model(snapshot: Snapshot, changes: list[Change], now: float, *, invite: bool, compacted: bool = False) -> str:
    """At most MAX_TOKENS. A warning names its branch or file only if that is sure to fit: a byte is at most a token."""
    seconds = now - snapshot["origin"]["at"]
    room = MAX_TOKENS - FRAME_TOKENS - (WARNING_TOKENS if _warning(seconds, changes) else 0)
    text, tokens = _body_within(snapshot, room)
    room -= tokens
    fitting = []
    for words, names in changes:
        cost = len(f" ({names})".encode()) + 1
        fitting.append((words, names if cost <= room else ""))
        room -= cost if names and cost <= room else 0
    header = f"{_resuming(compacted)} ({_ago(seconds)}). A record, not a request: the user's next message decides."
    return _lines(header, _warning(seconds, fitting), text, MORE, INVITATION if invite else "")


def for_resumed(snapshot: Snapshot, changes: list[Change], now: float) -> str:
    """What a conversation can't know of the time since its own last work. Mostly nothing."""
    seconds = now - snapshot["origin"]["at"]
    warning = _warning(seconds, [(words, shorten(names, 100)) for words, names in changes])
    return warning and f"Resuming this conversation (last active {_ago(seconds)}). {warning}"


def for_return(snapshot: Snapshot, changes: list[Change], now: float) -> tuple[str, int]:
    """A task that a prompt returns to, and the most tokens that this can be."""
    seconds = now - snapshot["origin"]["at"]
    warning = _warning(seconds, [(words, "") for words, _ in changes])
    frame = _RETURN_TOKENS + (WARNING_TOKENS if warning else 0)
    text, tokens = _body_within(snapshot, PROMPT_TOKENS - frame)
    header = f"Resuming from an earlier task ({_ago(seconds)}). A record, not a request: the user's message decides."
    return _lines(header, warning, text), frame + tokens


def with_also_open(snapshot: Snapshot, labels: list[tuple[str, int]]) -> Snapshot:
    """Each label comes with its tokens."""
    cost = _ALSO_OPEN_TOKENS + sum(tokens for _, tokens in labels) if labels else 0
    bodies: list[Body] = [{**each, "tokens": each["tokens"] + cost} for each in snapshot["bodies"]]
    return _with(snapshot, {**snapshot["hot_cache"], "also_open": [label for label, _ in labels]}, bodies)


def with_git(snapshot: Snapshot, git: GitState | None) -> Snapshot:
    """With git as it stands now, or None if that isn't known."""
    shown = _with(snapshot, {**snapshot["hot_cache"], "git": git}, snapshot["bodies"])
    return {**shown, "work": {**snapshot["work"], "git": git}}


def with_edits_since_check(snapshot: Snapshot) -> Snapshot:
    """Where there is no room to say so, the check is left out."""
    check, bodies = snapshot["hot_cache"].get("check"), snapshot["bodies"]
    if not check or check["edited_since"]:
        return snapshot
    longer: list[Body] = [
        {"lines": {**lines, "Check": lines["Check"] + _EDITED_SINCE}, "tokens": each["tokens"] + _EDITED_SINCE_TOKENS}
        for each in bodies
        if "Check" in (lines := each["lines"])
    ]
    without: Body = {**bodies[-1], "lines": {**bodies[-1]["lines"], "Check": ""}}
    return _with(snapshot, {**snapshot["hot_cache"], "check": {**check, "edited_since": True}}, [*longer, without])


def _with(snapshot: Snapshot, hot_cache: HotCache, bodies: list[Body]) -> Snapshot:
    changed: Snapshot = {**snapshot, "hot_cache": hot_cache, "bodies": bodies}
    text, tokens = _body_within(changed, MAX_TOKENS - FRAME_TOKENS)
    return {**changed, "body": text, "tokens": tokens}


def _body_within(snapshot: Snapshot, room: int) -> tuple[str, int]:
    """The fullest that fits, or else the shortest."""
    cache, bodies = snapshot["hot_cache"], snapshot["bodies"]
    fullest = next((each for each in bodies if each["tokens"] <= room), bodies[-1])
    return joined(fullest["lines"], cache.get("git"), cache.get("also_open", [])), fullest["tokens"]


def for_user(
    snapshot: Snapshot, changes: list[Change], now: float, agent: str, other: Recent | None, *, compacted: bool
) -> str:
    origin = snapshot["origin"]
    seconds = now - origin["at"]
    theirs = agent_of(origin)
    source = f" in {agents.TITLES.get(theirs, theirs)}" if theirs and theirs != agent else ""
    header = f"{_resuming(compacted)}{source} ({_ago(seconds)})."
    another = f"Another session here {_summary(other, now)}" if other else ""
    work, also_open = snapshot["work"], snapshot["hot_cache"].get("also_open", [])
    if is_finished(work):
        task = f"{shorten(work['active_task']['description'], 100)} [{status(work) or observed(work)}]"
        return _lines(f"{header} Task: {task}", joined({}, None, also_open), another)
    return _lines(header, _warning(seconds, changes), snapshot["body"], another)


def elsewhere(other: Recent, now: float) -> str:
    return f"hotctx: nothing to resume in this worktree. Work elsewhere {_summary(other, now)}"


def _resuming(compacted: bool) -> str:
    return "Resuming after compaction" if compacted else "Resuming from last session"


def _summary(other: Recent, now: float) -> str:
    branch = f", {other['branch']}" if other["branch"] else ""
    return f"({_ago(now - other['at'])}{branch}): {shorten(other['task'], 100)}"


def _ago(seconds: float) -> str:
    return "age unknown" if seconds < -CLOCK_SLACK else ago(seconds)


def _warning(seconds: float, changes: list[Change]) -> str:
    parts = [f"{words} ({names})" if names else words for words, names in changes]
    if seconds > DAY:
        parts.insert(0, f"stale, {age(seconds)} old")
    elif seconds < -CLOCK_SLACK:
        parts.insert(0, "the clock went back")
    return f"Warning: {'; '.join(parts)}." if parts else ""


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def changes_since(snapshot: Snapshot, checkout: Checkout) -> list[Change]:
    origin, branch = snapshot["origin"], Branch(checkout)
    changes = []
    if origin["branch"] and not branch.has(origin):
        changes.append((OTHER_BRANCH, branch.name or "detached"))
    elif origin["branch"] and origin["branch"] != branch.name:
        changes.append((RENAMED_BRANCH, branch.name or ""))
    elif origin["head"] is not None and branch.head and branch.head != origin["head"]:
        changes.append((NEW_COMMITS, ""))
    missing = [file for file in snapshot["hot_cache"]["working_files"] if not _may_exist(checkout.root, file["path"])]
    if missing:
        stashed = git_state.stashed(checkout, [file["path"] for file in missing])
        gone = [file for file in missing if file["path"] not in stashed]
        changes.append((FILE_GONE if gone else FILE_STASHED, ", ".join(file["path"] for file in gone or missing)))
    return changes


def _may_exist(root: str, path: str) -> bool:
    # As bytes, since the locale may be unable to spell the name. A masked name can't be looked up at all.
    return "[redacted]" in path or os.path.lexists(os.path.join(os.fsencode(root), path.encode()))
