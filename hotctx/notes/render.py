"""The snapshot in words. Persist renders and counts the body; a hook only frames it, and never tokenizes."""

from __future__ import annotations

import os

from hotctx import agents
from hotctx.model import Check, Recent, Snapshot, Status, Work, WorkingFile
from hotctx.notes.store import CLOCK_SLACK, agent_of
from hotctx.project import git_state
from hotctx.project.branch import Branch
from hotctx.project.checkout import Checkout
from hotctx.text.strings import DAY, age, ago, shorten

Change = tuple[str, str]  # Fixed words, and the names that they are about.

MAX_TOKENS = 250
# A test holds the header with the invitation, and every warning in its fixed words, to these.
FRAME_TOKENS = 59
WARNING_TOKENS = 22
LABEL_TOKENS = 16  # For each task on the line `Also open`.
_ALSO_OPEN, _ALSO_OPEN_TOKENS = "Also open:", 4
ALSO_OPEN_TOKENS = _ALSO_OPEN_TOKENS + 2 * (LABEL_TOKENS + 1)
PROMPT_TOKENS = 200  # For all that a prompt brings.
_RETURN_TOKENS = 31  # The header of a task that a prompt returns to, and the blank line after that task.
INVITATION = (
    "To brief the next session, hotctx asks you to write a line starting Decision:, Blocker: or Next: "
    "when you make a choice, get stuck or leave work."
)
OTHER_BRANCH = "now on another branch"
RENAMED_BRANCH = "the branch was renamed"
NEW_COMMITS = "new commits since"
FILE_GONE = "a listed file is gone"
FILE_STASHED = "a file is stashed"
QUESTION = "Want to continue where you left off, or start something new?"
ACTIONS = {"created": " (new)", "modified": "", "reviewed": " (read)"}


def body(work: Work, branch: str | None) -> str:
    task = work["active_task"]
    tags = [
        task["sdd_change"] and f"sdd:{task['sdd_change']}",
        task["sdd_phase"],
        task["task_id"] and f"task {task['task_id']}",
        status(work),
    ]
    prompt, left_off = work.get("last_prompt"), work.get("left_off")
    is_quote = work.get("left_off_is_quote")
    lines = {
        "Task": f"{task['description']} [{', '.join(filter(None, tags))}]" if any(tags) else task["description"],
        "Handed over by": work.get("handed_by"),
        "Branch": branch,
        "Files": file_list(work["working_files"]),
        "Left off": None if is_quote else left_off,
        "User last said": f'"{prompt}"' if prompt and prompt != task["description"] else None,
        "Agent last said": left_off and f'"{left_off}"' if is_quote else None,
        "Decisions": _listed(work["recent_decisions"]),
        "Blockers" if len(work["blockers"]) > 1 else "Blocker": _listed(work["blockers"]),
        "Next": work["next"],
        "Engram": ", ".join(f"{ref['id']} {ref['type']}".strip() for ref in work["engram_refs"]),
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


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
    return "uncommitted" if git["uncommitted"] else "pushed" if git["unpushed"] == 0 else "committed"


def why_open(work: Work) -> str | None:
    """None if the task isn't open, and empty if it was stated to be. A stated close outranks what was observed."""
    if status(work) == "done":
        return None
    if status(work) or work["blockers"] or work["next"]:
        return ""
    if left := sum(step["done"] is False for step in work.get("steps", [])):
        return f"{_counted(left, 'step')} left"
    return seen if (seen := observed(work)) in ("check failed", "uncommitted") else None


def check_line(check: Check) -> str:
    summary = f" ({check['summary']})" if check["summary"] else ""
    outcome = f"{check['result']}{summary}" if check["result"] else f"ran{summary or ' (result unknown)'}"
    return f"`{check['command']}` {outcome}{', and files were edited since' if check['edited_since'] else ''}"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _listed(items: list[str]) -> str:
    """A semicolon takes the place of a full stop, and isn't needed after a question."""
    ends = (item if item.endswith(("?", "!", "？", "！", "。")) else f"{item.rstrip('.;')};" for item in items[:-1])
    return " ".join([*ends, *items[-1:]])


def file_list(files: list[WorkingFile]) -> str:
    return ", ".join(file["path"] + ACTIONS[file["action"]] for file in files)


def for_model(snapshot: Snapshot, changes: list[Change], now: float, *, invite: bool, compacted: bool = False) -> str:
    """At most MAX_TOKENS. A warning names its branch or file only if that is sure to fit: a byte is at most a token."""
    seconds = now - snapshot["origin"]["at"]
    text, tokens = snapshot["body"], snapshot["tokens"]
    room = MAX_TOKENS - FRAME_TOKENS
    if _warning(seconds, changes):
        text, tokens = snapshot.get("short_body") or (text, tokens)
        room -= WARNING_TOKENS
    room -= tokens
    invite = invite and room >= 0  # The first release left less room.
    fitting = []
    for words, names in changes:
        cost = len(f" ({names})".encode()) + 1
        fitting.append((words, names if cost <= room else ""))
        room -= cost if names and cost <= room else 0
    header = f"{_resuming(compacted)} ({_ago(seconds)}). A record, not a request: the user's next message decides."
    return _lines(header, _warning(seconds, fitting), text, INVITATION if invite else "")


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
    """Each label comes with its tokens. One that the first release left no room for is left out."""
    cost = _ALSO_OPEN_TOKENS + sum(tokens for _, tokens in labels)
    room = MAX_TOKENS - FRAME_TOKENS - cost
    if labels and _body_within(snapshot, 0)[1] > room - WARNING_TOKENS:
        return with_also_open(snapshot, labels[:-1])
    names = [label for label, _ in labels]
    shown: Snapshot = {**snapshot, "hot_cache": {**snapshot["hot_cache"], "also_open": names}}
    if names:
        line = f"\n{_ALSO_OPEN} {_listed(names)}"
        (text, tokens), (short, fewer) = _body_within(snapshot, room), _body_within(snapshot, room - WARNING_TOKENS)
        shown.update({"body": text + line, "tokens": tokens + cost, "short_body": (short + line, fewer + cost)})
    return shown


def _body_within(snapshot: Snapshot, room: int) -> tuple[str, int]:
    """The fullest that fits, or else the shortest."""
    whole = snapshot["body"], snapshot["tokens"]
    bodies = [whole, *filter(None, (snapshot.get("short_body"), snapshot.get("tight_body")))]
    return next((each for each in bodies if each[1] <= room), bodies[-1])


def for_user(
    snapshot: Snapshot, changes: list[Change], now: float, agent: str, other: Recent | None, *, compacted: bool
) -> str:
    origin = snapshot["origin"]
    seconds = now - origin["at"]
    theirs = agent_of(origin)
    source = f" in {agents.TITLES.get(theirs, theirs)}" if theirs and theirs != agent else ""
    return _lines(
        f"{_resuming(compacted)}{source} ({_ago(seconds)}).",
        _warning(seconds, changes),
        snapshot["body"],
        f"Another session here {_summary(other, now)}" if other else "",
    )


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
