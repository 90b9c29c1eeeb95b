"""Writing the index, inside the caller's transaction."""

import re
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hotctx import tokens
from hotctx.events import Event
from hotctx.history import names, schema
from hotctx.history.schema import PROJECT, SOURCE, TURN, Span
from hotctx.store import forgotten
from hotctx.text import sentences
from hotctx.text.strings import one_line

PASSAGE_BYTES = 400
_SPEAKERS = {
    **dict.fromkeys(("prompt", "feedback", "answer", "set"), "user"),
    **dict.fromkeys(("reply", "remark", "marker", "plan", "summary", "title", "commit"), "agent"),
    "report": "subagent",
}
_QUOTED = ("prompt", "feedback", "answer", "set", "reply", "remark", "report", "note", "message")
_AS_BEFORE = ".."  # No branch can have this name.
_MARKUP = re.compile(r"\*\*(?=\w|`)|(?<=\S)\*\*(?![\w/])|^#{1,6} |^[-|:=_ ]{3,}$", re.MULTILINE)
_TRAILER = re.compile(r"^(?:[A-Za-z]+(?:-[A-Za-z]+)+: .*|\W*Generated with .*)$", re.MULTILINE)
_WRAPPED = re.compile(r"\n(?<=[^\n]{50}[^\n.:!?|]\n) *(?![-*#|>\s]|\d+[.)] )")


class Said(NamedTuple):
    at: float
    kind: str
    speaker: str
    branch: str | None
    text: str  # One passage or path on each line.


class Entry(NamedTuple):
    said: Said
    sizes: bytes  # The tokens of each passage that may be quoted.
    indexed: str


class Batch(NamedTuple):
    headers: list[Event]
    entries: list[Entry]  # The branch of those before the first event that tells one is `_AS_BEFORE`.


def prepare(events: Sequence[Event]) -> Batch:
    """A session's new events, in order. This is the slow part of adding them, and needs no transaction."""
    headers = [event for event in events if event["kind"] == "session"]
    return Batch(headers, _entries(list(_of_events(events, _AS_BEFORE))))


def add(connection: Connection, project_id: str, key: str, batch: Batch) -> None:
    known = connection.execute("SELECT number FROM sources WHERE project = ? AND key = ?", [project_id, key]).fetchone()
    source = known[0] if known else _new_source(connection, project_id, key, "")
    for header in batch.headers:
        details = [header.get("session_id", ""), header.get("attended", True), source]
        connection.execute("UPDATE sources SET session_id = ?, attended = ? WHERE number = ?", details)
    last = "SELECT number, branch FROM entries WHERE number BETWEEN ? AND ? ORDER BY number DESC LIMIT 1"
    span = schema.span_of(source, SOURCE)
    number, branch = connection.execute(last, span).fetchone() or (source, None)
    numbered = []
    for entry in batch.entries:
        said = entry.said._replace(branch=branch) if entry.said.branch == _AS_BEFORE else entry.said
        number = schema.start_of(number, TURN) + TURN if said.kind == "prompt" else number + 1
        if number <= span.last:
            numbered.append((number, entry._replace(said=said)))
    _insert(connection, numbered)


def add_commits(connection: Connection, project_id: str, commits: dict[str, list[Said]]) -> None:
    """By their hashes."""
    numbered: list[tuple[int, Entry]] = []
    for commit, said in commits.items():
        numbered += enumerate(_entries(said), _new_source(connection, project_id, commit, None))
    _insert(connection, numbered)


def of_commit(at: float, message: str, paths: Sequence[str]) -> list[Said]:
    """Without the trailers, which name people and tools."""
    subject, _, body = message.strip().partition("\n\n")
    texts = {"message": passages(f"{one_line(subject)}\n\n{_TRAILER.sub('', body)}"), "files": "\n".join(paths)}
    return [Said(at, kind, "commit", None, text) for kind, text in texts.items() if text]


def drop(connection: Connection, project_id: str, key: str) -> None:
    """A session, or a commit."""
    known = connection.execute("SELECT number FROM sources WHERE project = ? AND key = ?", [project_id, key]).fetchone()
    if known:
        _delete(connection, schema.span_of(known[0], SOURCE))


def drop_project(connection: Connection, project_id: str) -> None:
    if span := schema.project_span(connection, project_id):
        _delete(connection, span)
        connection.execute("DELETE FROM indexed_projects WHERE id = ?", [project_id])


def wipe(connection: Connection) -> None:
    """The full-text index keeps the words of a deleted entry until its parts are merged."""
    connection.execute("INSERT INTO terms (terms) VALUES ('optimize')")


def register(connection: Connection, project_id: str) -> Span:
    connection.execute("INSERT OR IGNORE INTO indexed_projects (id) VALUES (?)", [project_id])
    (number,) = connection.execute("SELECT number FROM indexed_projects WHERE id = ?", [project_id]).fetchone()
    return schema.span_of(number * PROJECT, PROJECT)


def passages(text: str) -> str:
    """Sentences, and pieces of those that are too long to quote, one on each line."""
    found = []
    for sentence in filter(None, map(one_line, sentences.split(_WRAPPED.sub(" ", _MARKUP.sub("", text))))):
        while len(sentence[: PASSAGE_BYTES + 1].encode()) > PASSAGE_BYTES:
            start = sentence[:PASSAGE_BYTES].encode()[:PASSAGE_BYTES].decode(errors="ignore")
            space = start.rfind(" ", len(start) // 2)
            found.append(start[:space] if space > 0 else start.rstrip())
            sentence = sentence[len(found[-1]) :].lstrip()
        found.append(sentence)
    return "\n".join(found)


def _of_events(events: Iterable[Event], branch: str | None) -> Iterator[Said]:
    edited: set[str] = set()  # In this turn.
    for event in events:
        kind, at, branch = event["kind"], event["at"], event.get("branch", branch) or None
        if kind == "prompt":
            edited.clear()
        if kind == "file" and event["action"] != "reviewed" and event["path"] not in edited:
            edited.add(event["path"])
            yield Said(at, "files", "agent", branch, event["path"])
        elif kind in ("note", "distilled"):
            yield from (Said(at, "note", "note", branch, passages(line)) for line in _of_note(event))
        elif kind in _SPEAKERS and (text := passages(_words_of(event))):
            yield Said(at, kind, event.get("by") or _SPEAKERS[kind], branch, text)


def _words_of(event: Event) -> str:
    text = event.get("text", "")
    if event.get("status") == "rejected" or event.get("field") == "unblock":
        return ""
    if event["kind"] == "answer":
        return f"{event.get('question') or event.get('topic', '')} → {text}"
    return f"{event['field'].title()}: {text}" if "field" in event else text


def _of_note(event: Event) -> list[str]:
    work = event["work"]
    lines = [
        ("Task", work["active_task"]["description"]),
        ("Left off", work.get("left_off")),
        *(("Decision", text) for text in work["recent_decisions"]),
        *(("Blocker", text) for text in work["blockers"]),
        ("Next", work["next"]),
    ]
    return [f"{label}: {text}" for label, text in lines if text and text != forgotten.TASK]


def _new_source(connection: Connection, project_id: str, key: str, session_id: str | None) -> int:
    commits, sessions = schema.halves(register(connection, project_id))
    span = commits if session_id is None else sessions
    (last,) = connection.execute("SELECT max(number) FROM sources WHERE number BETWEEN ? AND ?", span).fetchone()
    number: int = last + SOURCE if last else span.first
    connection.execute("INSERT INTO sources VALUES (?, ?, ?, ?, 1)", [number, project_id, key, session_id])
    return number


def _entries(sayings: Sequence[Said]) -> list[Entry]:
    quotable = [said.text.split("\n") if said.kind in _QUOTED else [] for said in sayings]
    counts = iter(tokens.count_each([f" {passage}" for each in quotable for passage in each]))
    entries = []
    for said, each in zip(sayings, quotable, strict=True):
        sizes = bytes(min(next(counts), 255) for _ in each)  # 255 is more than a recall has room for.
        entries.append(Entry(said, sizes, names.indexed(said.text, is_paths=said.kind == "files")))
    return entries


def _insert(connection: Connection, numbered: Sequence[tuple[int, Entry]]) -> None:
    for number, (said, sizes, indexed) in numbered:
        connection.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", [number, *said, sizes])
        connection.execute("INSERT INTO terms (rowid, text) VALUES (?, ?)", [number, indexed])


def _delete(connection: Connection, span: Span) -> None:
    within = "WHERE number BETWEEN ? AND ?"
    # The full-text index keeps no text, so it has to be told what it held.
    for number, kind, text in connection.execute(f"SELECT number, kind, text FROM entries {within}", span):
        indexed = names.indexed(text, is_paths=kind == "files")
        connection.execute("INSERT INTO terms (terms, rowid, text) VALUES ('delete', ?, ?)", [number, indexed])
    connection.execute(f"DELETE FROM entries {within}", span)
    connection.execute(f"DELETE FROM sources {within}", span)
