"""The snapshot, from what was extracted to what is stored, and the fact."""

from typing import Literal, TypedDict

Status = Literal["in-progress", "blocked", "paused", "done"]
Action = Literal["created", "modified", "reviewed"]


class WorkingFile(TypedDict):
    path: str
    action: Action


class EngramRef(TypedDict):
    id: str
    type: str


class Cost(TypedDict):
    total_usd: float | None
    tokens_used: int
    cache_hit_ratio: float | None


class Check(TypedDict):
    """The last run of tests, a build, a linter or a type checker."""

    command: str
    result: Literal["passed", "failed"] | None
    summary: str | None
    edited_since: bool


class GitState(TypedDict):
    uncommitted: int  # How many of the task's files.
    unpushed: int | None  # Commits. None without a remote.
    pull_request: str | None


class _OfCommit(TypedDict, total=False):
    edited_at: float  # When the last turn that edited began.
    lacks_commit: bool  # Nothing is uncommitted, yet no commit is known to hold the work.


class Observation(_OfCommit):
    """What git told of a task at one time: see `project.git_state`."""

    uncommitted: list[str]
    unpushed: int | None  # Commits. None without a remote.
    merged: bool
    default_branch: str | None  # As `origin/main`.
    changed_upstream: list[str]  # The files that it has changed since the task's branch parted from it.
    # What was asked about, and a digest of what the answer rests on.
    paths: list[str]
    commits: list[str]
    branch: str | None
    seal: str


class Step(TypedDict):
    """A step of the approved plan, or of the agent's to-do list."""

    text: str
    done: bool | None  # None where nobody keeps track, as in a plan without a to-do list.


class ActiveTask(TypedDict):
    description: str
    sdd_change: str | None
    sdd_phase: str | None
    task_id: str | None
    status: Status


class Ending(TypedDict, total=False):
    """The last words on the work."""

    last_prompt: str | None
    is_unanswered: bool  # That prompt came after all that the agent said.
    left_off: str | None
    left_off_is_quote: bool  # It is the agent's own sentences, joined by `QUOTE_GAP`, and no model's summary.
    quote_ranks: list[int]  # For each of those sentences, from 0 for the one that is cut last.


class _Standing(Ending, total=False):
    steps: list[Step]
    check: Check | None
    git: GitState | None
    is_committed: bool  # A commit followed the last edits. Stashed or reverted work leaves clean files too.
    heard: list[str]  # Of a synced note: the fingerprints of the statements that its machine had been sent.
    handed_by: str  # Who handed the task over, if it came by a handoff.
    status_is_sure: bool  # It was stated. Otherwise it is "in-progress", and the text shows none.
    written: dict[str, int]  # How many of a list's first items a model wrote. Those come weightiest first.


class Work(_Standing):
    """Where a session's work stands. Every text is one line."""

    active_task: ActiveTask
    working_files: list[WorkingFile]  # Edited before reviewed, and the most recent first in each.
    recent_decisions: list[str]  # A cut drops from the front, as it does for blockers and references.
    blockers: list[str]
    next: str | None
    engram_refs: list[EngramRef]


class _AlsoOpen(TypedDict, total=False):
    also_open: list[str]  # Filled in when the snapshot is read, since other tasks change without it.


class HotCache(Work, _AlsoOpen):
    """The public schema: `Work`, cut to the budget, with where and when it was done."""

    version: int
    timestamp: str
    session_id: str
    project: str
    git_branch: str | None
    session_cost: Cost | None


class Place(TypedDict):
    worktree: str
    branch: str | None
    attended: bool
    at: float  # The last activity.


class Origin(Place):
    """Whose work a snapshot is, and where it was done."""

    session: str  # The journal's key.
    session_id: str
    agent: str
    launch: str
    head: str | None
    began: float
    ended: float | None


class Body(TypedDict):
    """A snapshot's text, cut to one size."""

    lines: dict[str, str]  # By their labels.
    tokens: int  # With the remark on git, and the line break at the end.


class _Optional(TypedDict, total=False):
    task: str  # Its task's id.
    observation: Observation  # What `work["git"]` was made from.


class Snapshot(_Optional):
    origin: Origin
    work: Work  # Uncut, for the session that carries it on.
    hot_cache: HotCache
    body: str  # `hot_cache` as the model reads it, without header and warnings.
    tokens: int  # Of `body` and the line break after it.
    bodies: list[Body]  # That of `body`, and shorter ones that leave room for warnings and the line `Also open`.
    cuts: list[str]


class Recent(Place):
    """A session, with the name of the task that it was last on."""

    session: str
    task: str
    ended: float | None


class Task(Place):
    """A task, as its leading note has it."""

    id: str
    session: str
    description: str
    status: Status | None  # Only if it was stated.
    why_open: str | None  # None if it isn't, and empty if that was stated.
    label: str  # For the line `Also open`, with its `tokens`.
    tokens: int
    cues: list[str]  # See `text.returns`.


class Brief(TypedDict):
    """As the worker stores it: all that a hook needs to give it without a tokenizer."""

    text: str  # Without its heading, and without the line on git.
    tokens: int  # Of `text` and the line break after it, and of `pull_request`.
    at: float  # The last activity.
    files: dict[str, int]  # Those that were edited, each with the tokens that it has in a list.
    commits: list[str]  # The last one's hash.
    terms: list[str]  # Of the opening request, whose words the task's name may lack.
    pull_request: str | None


class Fact(TypedDict):
    """A row of the store. Times are seconds since the epoch."""

    id: str  # Random, and so unique across machines.
    text: str  # One masked line.
    kind: str  # One of `facts.fact.KINDS`.
    project: str | None  # A project's id. None makes it global.
    namespace: str
    source: str  # How it came in: a key of `facts.fact.CONFIDENCE`.
    confidence: float
    created: float
    updated: float  # The last restatement, or change of kind, scope or status.
    mentioned: float  # The last statement, or for a person, the last time that the name came up.
    recalls: int
    restatements: int
    status: Literal["active", "superseded"]
    superseded_by: str | None  # A fact's id.
    shared: bool
    from_teammate: bool
    tokens: int | None  # Of its line in a list. None until it is counted, which no hook does.
