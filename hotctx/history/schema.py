"""The index's tables. A *source* is a session or a commit, and an *entry* one message, or one list of files.

An entry's number holds its project, its source and its turn, from the highest bits down. So the full-text index can
be asked for a range of numbers in place of a join, and its answers tell which turns match before any row is read.
"""

from sqlite3 import Connection
from typing import NamedTuple

from hotctx.text.terms import TOKENIZER

TURN, SOURCE, PROJECT = 1 << 8, 1 << 24, 1 << 46  # How many numbers each spans.

SCHEMA = (
    """CREATE TABLE indexed_projects (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        tips TEXT -- The heads of its worktrees, once all their commits are indexed.
    )""",
    """CREATE TABLE sources (
        number INTEGER PRIMARY KEY, -- The first that its entries may have.
        project TEXT NOT NULL,
        key TEXT NOT NULL, -- A session's journal key, or a commit's hash.
        session_id TEXT, -- NULL for a commit.
        attended INTEGER NOT NULL DEFAULT 1,
        UNIQUE (project, key)
    )""",
    """CREATE TABLE entries (
        number INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        kind TEXT NOT NULL, -- The event's; or message, for a commit's, files or note.
        speaker TEXT NOT NULL,
        branch TEXT,
        text TEXT NOT NULL, -- One passage or path on each line,
        tokens BLOB NOT NULL -- and for what recall may quote, a byte for each: its tokens. A hook can't count them.
    )""",
    f"CREATE VIRTUAL TABLE terms USING fts5(text, content = '', tokenize = '{TOKENIZER}')",
)


class Span(NamedTuple):
    """Entries' numbers, both ends included, as SQL's BETWEEN has it."""

    first: int
    last: int


class Source(NamedTuple):
    number: int
    project: str
    key: str
    session_id: str | None
    attended: bool

    @property
    def is_commit(self) -> bool:
        return self.session_id is None


class Entry(NamedTuple):
    number: int
    at: float
    kind: str
    speaker: str
    branch: str | None
    text: str
    tokens: bytes

    @property
    def passages(self) -> list[str]:
        return self.text.split("\n")


def start_of(number: int, size: int) -> int:
    """The first number of the turn, source or project that holds this one."""
    return number - number % size


def span_of(number: int, size: int) -> Span:
    return Span(start_of(number, size), start_of(number, size) + size - 1)


def halves(project: Span) -> tuple[Span, Span]:
    """Those of its commits and of its sessions."""
    middle = project.first + PROJECT // 2
    return Span(project.first, middle - 1), Span(middle, project.last)


def project_span(connection: Connection, project_id: str) -> Span | None:
    row = connection.execute("SELECT number FROM indexed_projects WHERE id = ?", [project_id]).fetchone()
    return span_of(row[0] * PROJECT, PROJECT) if row else None


def source_of(connection: Connection, number: int) -> Source:
    return Source(*connection.execute("SELECT * FROM sources WHERE number = ?", [start_of(number, SOURCE)]).fetchone())


def entries_in(connection: Connection, span: Span) -> list[Entry]:
    return [Entry(*row) for row in connection.execute("SELECT * FROM entries WHERE number BETWEEN ? AND ?", span)]
