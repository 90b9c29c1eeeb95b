"""The commits in the index: how far it has followed the repository, and what it may not hold. The worker adds them."""

from collections.abc import Iterator
from sqlite3 import Connection

from hotctx.history import schema
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.forgotten import Forgotten

_UNFINISHED = "more"


def heads_of(project: Project) -> list[str]:
    return sorted({head for each in project.checkout.worktrees().values() if (head := each.position()[1])})


def has_moved(project: Project) -> bool:
    """Whether this worktree has another commit checked out than the index last saw."""
    head = project.checkout.position()[1]
    return head is not None and head not in _followed(project)


def is_unfinished(project: Project) -> bool:
    return _UNFINISHED in _followed(project)


def is_up_to(project: Project, heads: list[str]) -> bool:
    return _followed(project) == heads


def note_followed(connection: Connection, project_id: str, heads: list[str], *, is_finished: bool = True) -> None:
    tips = " ".join(heads if is_finished else [*heads, _UNFINISHED])
    connection.execute("INSERT OR IGNORE INTO indexed_projects (id) VALUES (?)", [project_id])
    connection.execute("UPDATE indexed_projects SET tips = ? WHERE id = ?", [tips, project_id])


def hashes(project: Project) -> set[str]:
    return {
        key for (key,) in database.rows("SELECT key FROM sources WHERE project = ? AND session_id IS NULL", project.id)
    }


def texts(connection: Connection, project_id: str) -> Iterator[tuple[int, str, str]]:
    """The number, the kind and the text of every entry."""
    if span := schema.project_span(connection, project_id):
        yield from connection.execute(
            "SELECT number, kind, text FROM entries WHERE number BETWEEN ? AND ?", schema.halves(span)[0]
        )


def without_forgotten(kind: str, text: str, forgotten: Forgotten) -> str:
    """Of an entry: a message loses the sentences, and a list of files the paths."""
    if not forgotten:
        return text
    if kind == "files":
        return "\n".join(forgotten.masked(path) for path in text.split("\n") if not forgotten.covers(path))
    kept = forgotten.scrub({"kind": "reply", "text": text})
    return kept["text"].strip() if kept else ""


def _followed(project: Project) -> list[str]:
    rows = database.rows("SELECT tips FROM indexed_projects WHERE id = ?", project.id)
    return (rows[0]["tips"] or "").split() if rows else []
