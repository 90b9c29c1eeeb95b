"""The index's tables. A *source* is a session or a commit, and an *entry* one message, or one list of files.

An entry's number holds its project, its source and its turn, from the highest bits down. So the full-text index can
be asked for a range of numbers in place of a join, and its answers tell which turns match before any row is read.
"""

import re
from sqlite3 import Connection
from typing import NamedTuple

TURN, SOURCE, PROJECT = 1 << 8, 1 << 24, 1 << 46  # How many numbers each spans.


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

    @property
    def short_id(self) -> str:
        """What `hotctx brief` or git takes for it. Empty where that wouldn't be one plain word."""
        start = (self.key if self.session_id is None else self.session_id)[:8]
        return start if re.fullmatch(r"\w[\w-]*", start, re.ASCII) else ""

    @property
    def command(self) -> str:
        """The one that tells more of it, if any."""
        return self.short_id and f"{'git show' if self.is_commit else 'hotctx brief'} {self.short_id}"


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
