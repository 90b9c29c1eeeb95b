"""The host-neutral events that a journal holds, one JSON object a line.

A reader skips kinds and fields that it doesn't know, so adding either needs no new format version.
"""

from typing import Literal, TypedDict

from hotctx.model import Action, Work

Kind = Literal[
    "session",  # The first line: version, session_id, agent, worktree, launch, attended, transcript, offset.
    "start",  # source.
    "inherit",  # task, session: the task that this session was handed, and whose note it was given.
    "task",  # task: the one that this turn and the next are on. source (return; command: it begins here, with no turn).
    "note",  # work, id: a state with no events behind it. A later one with the same id is its new version.
    "pin",  # branch, worktree, launch: where the session's note was made the current one by hand.
    "closed",  # id: of a task that was closed by hand,
    "reopened",  # or opened again.
    "forgotten",  # until: the turns up to then were forgotten with their task.
    "prompt",  # text, source (queued: in mid-turn; answered: by a hook). Begins a turn. Empty if a machine spoke.
    "remark",  # text: what the agent said in mid-turn.
    "reply",  # text: the agent's last message. Ends the turn. Empty when the host doesn't tell.
    "report",  # text: what a subagent reported to the agent.
    "marker",  # field, text, by: a `Decision:`, `Blocker:` or `Next:` line.
    "answer",  # question, topic, text: the user's answer to a structured question.
    "feedback",  # text: what the user said on rejecting a tool call.
    "plan",  # text, status (proposed, approved, rejected).
    "summary",  # text, source (compaction): the host's own recap of the session.
    "title",  # text, source (client, user, pull request): a name that the work was given.
    "todo",  # text, status (pending, in_progress, completed, deleted), id, source (list: it begins one; new).
    "skill",  # name, text: a skill that the agent invoked, and its arguments.
    "file",  # path, action, holder. The path is relative to the worktree that holds the file.
    "shell",  # moves_tree. A host gives `command`, text (the output) and `exit_code`, which are never stored.
    "commit",  # text: the subject. id: the hash, if git printed it. source (amend).
    "pull_request",  # text: its whole address.
    "check",  # text: the command of a run of tests, a build or a linter. status (passed, failed) if sure. summary.
    "engram",  # id, topic: an observation that the agent saved. Of a task list, also name (the open task) and status.
    "usage",  # tokens, cached, input, usd, cursor: running totals, so that the last one stands.
    "set",  # field, text: set by hand. id: for which task.
    "distilled",  # work: what a model made of the digest. id: the open task that it says this is.
    "calls",  # times: when the transcript says that each tool call ended. 0: the worker has journalled it.
    "compact",
    "end",  # source: the reason.
]
WHOLE_STATE = "state"  # The id of a note that stands for all that was stated of its task until then.
Field = Literal["task", "decision", "blocker", "unblock", "next"]
HANDOFF = "handoff"  # The source of a summary that holds what a colleague sent, a line for each entry.


class Cursor(TypedDict):
    """How far a transcript has been read. It holds nothing that anybody said."""

    offset: int  # Where to go on. What was still open, such as a tool call without its result, is read again.
    counted: int  # Usage is counted up to here.
    usage: list[int]  # All tokens, those of input, and those of input that came from the cache.
    messages: dict[str, list[int]]  # The latest messages' shares of that, since one message can span many records.
    usd: float | None


class Event(TypedDict, total=False):
    kind: Kind
    at: float  # Seconds since the epoch.
    until: float
    branch: str  # With `head` and `worktree`, stamped on work: where the checkout stood.
    head: str
    delivery: str  # Which payload and registration this came by, to tell double firing.
    route: str  # With `provider` and `model`, stamped while a model writes notes: see `hotctx.agents.route`.
    provider: str
    model: str
    call: str  # A hash of the id of the tool call that a hook reported.
    times: dict[str, float]

    text: str
    field: Field
    by: Literal["user", "agent"]
    question: str
    topic: str
    withheld: list[str]  # On what the user said: marks by which the secrets given so far are known again.
    summary: str  # A check's counts, such as "2 failed".
    status: str
    name: str
    id: str
    source: str
    path: str
    holder: str  # A worktree's key.
    action: Action | Literal["deleted"]
    command: str
    exit_code: int  # Absent if the host doesn't tell, or the command hasn't ended.
    moves_tree: bool  # The command only pulled, switched or stashed: what changed meanwhile is no edit.
    work: Work
    session: str
    task: str  # An id.

    tokens: int
    cached: int
    input: int
    usd: float
    cursor: Cursor

    version: int
    session_id: str
    agent: str
    worktree: str  # Its key.
    launch: str  # The launch folder, relative to the worktree.
    attended: bool
    transcript: str
    offset: int  # The transcript's size when the journal began.
