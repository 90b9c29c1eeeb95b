"""Reading and writing facts."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from hotctx.facts import fact as facts
from hotctx.facts import schema
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store.sqlite import Database, damaged
from hotctx.system import layout
from hotctx.text.strings import DAY
from hotctx.text.terms import index_text

READER_WAIT_SECONDS = 0.3  # A writer never holds up a reader, but for the moment in which it closes the file.

FIELDS = (
    *("id", "text", "kind", "project", "namespace", "source", "confidence", "created", "updated", "mentioned"),
    *("recalls", "restatements", "status", "superseded_by", "shared", "from_teammate", "tokens"),
)
IN_SCOPE = "(facts.project IS NULL OR facts.project = ?)"
_SELECT = f"SELECT {', '.join(FIELDS)} FROM facts WHERE "
_INSERT = f"INSERT INTO facts (key, {', '.join(FIELDS)}) VALUES (?{', ?' * len(FIELDS)})"
_BLENDABLE = "status = 'active' AND source != 'decision' AND project IS ? AND namespace = ? AND kind = ?"
_NOTE = """INSERT INTO changes (fact, event, status, superseded_by, kind, project)
    SELECT id, ?, status, superseded_by, kind, project FROM facts WHERE id = ?"""


def unlapsed() -> str:
    """The condition that leaves out a session fact after its day. It stays stored, as a superseded one does."""
    return f"(facts.kind != 'session' OR facts.mentioned > {time.time() - DAY})"


def visible(project: Project, namespace: str | None = facts.DEFAULT_NAMESPACE) -> tuple[str, list[object]]:
    """The condition for the facts in force in a project, and its parameters. None stands for every namespace."""
    parents = project.superproject_ids()
    inherited = f" OR (facts.project = ? AND facts.kind IN {facts.STANDING})" * len(parents)
    where = f"({IN_SCOPE}{inherited}) AND facts.status = 'active' AND {unlapsed()}"
    parameters: list[object] = [project.id, *parents]
    return (f"{where} AND facts.namespace = ?", [*parameters, namespace]) if namespace else (where, parameters)


class Store(Database):
    NAME, LOCK, STEPS = layout.FACTS, layout.FACTS_LOCK, schema.STEPS
    REWRITE_TERMS = "INSERT INTO facts_index (facts_index) VALUES ('rebuild')"
    event = ""  # What the changes are noted under: see `hotctx.facts.changes`.

    def select(self, where: str, parameters: Sequence[object] = ()) -> Iterator[Fact]:
        """`where` may go on with ORDER BY and LIMIT."""
        for row in self.connection.execute(_SELECT + where, parameters):
            fact: Any = dict(zip(FIELDS, row, strict=True))
            fact["shared"], fact["from_teammate"] = bool(fact["shared"]), bool(fact["from_teammate"])
            yield fact

    def get(self, fact_id: str) -> Fact | None:
        return next(self.select("id = ?", [fact_id]), None)

    def numbered(self, rowids: Iterable[int]) -> list[Fact]:
        """What a search has found, in its order."""
        return [fact for rowid in rowids for fact in self.select("number = ?", [rowid])]

    def latest(self, project: str | None, namespace: str, kind: str, limit: int) -> list[Fact]:
        """Of exactly this scope, without recorded decisions and without what has expired.

        Private facts come first, the newest first, and then shared ones in the hot set's order.
        """
        since = time.time() - DAY if kind in ("session", "person") else -1
        where = f"{_BLENDABLE} AND mentioned > ? ORDER BY place, mentioned DESC, number DESC LIMIT ?"
        return list(self.select(where, [project, namespace, kind, since, limit]))

    def count_directives(self, projects: Sequence[str], namespace: str) -> int:
        """Theirs and the global ones."""
        scopes = [*projects, None]
        keys = " UNION ".join([f"SELECT key FROM facts WHERE {_BLENDABLE}"] * len(scopes))
        parameters = [each for scope in scopes for each in (scope, namespace, "directive")]
        return int(self.connection.execute(f"SELECT count(*) FROM ({keys})", parameters).fetchone()[0])

    def twin(self, fact: Fact, project: str | None) -> Fact | None:
        """The stored fact of `project`, or the global one, that says the same. An active one comes first."""
        where = f"key = ? AND namespace = ? AND {IN_SCOPE} AND {unlapsed()} ORDER BY status, project"
        return next(iter(list(self.select(where, [facts.key(fact["text"]), fact["namespace"], project]))), None)

    def copies(self, fact: Fact) -> list[Fact]:
        """Those that say the same in exactly its scope."""
        where = "key = ? AND namespace = ? AND project IS ?"
        return list(self.select(where, [facts.key(fact["text"]), fact["namespace"], fact["project"]]))

    def insert(self, fact: Fact) -> None:
        values = [facts.key(fact["text"]), *(fact[field] for field in FIELDS)]  # type: ignore[literal-required]
        rowid = self.connection.execute(_INSERT, values).lastrowid
        terms = index_text(fact["text"])
        self.connection.execute("INSERT INTO facts_index (rowid, terms) VALUES (?, ?)", [rowid, terms])
        if self.event:
            self.connection.execute(_NOTE, [self.event, fact["id"]])

    def update(self, fact: Fact, **changes: Any) -> None:
        """Changes the row and `fact` alike. A fact's text never changes."""
        assignments = ", ".join(f"{field} = ?" for field in changes)
        self.connection.execute(f"UPDATE facts SET {assignments} WHERE id = ?", [*changes.values(), fact["id"]])
        fact.update(changes)  # type: ignore[typeddict-item]

    def restate(self, fact: Fact, at: float, **changes: Any) -> None:
        """It is in force from `at` on, whatever had superseded it."""
        changes.update(updated=at, mentioned=at, restatements=fact["restatements"] + 1)
        self._change(fact, status="active", superseded_by=None, **changes)

    def supersede(self, old: Fact, new: Fact | None) -> None:
        self._change(old, status="superseded", superseded_by=new["id"] if new else None, updated=round(time.time(), 3))

    def withdraw(self, fact: Fact, change: Literal["supersede", "forget"], team: str | None = None) -> None:
        """Queue the change for one team, or for each that has the fact."""
        sql = "UPDATE links SET change = ?, changed = ? WHERE fact = ? AND team = coalesce(?, team)"
        self.connection.execute(sql, [change, time.time(), fact["id"], team])

    def delete(self, where: str, parameters: Sequence[object]) -> int:
        """Returns how many went. Only `wipe_traces` makes sure that no copy stays."""
        return self.connection.execute(f"DELETE FROM facts WHERE {where}", parameters).rowcount

    def view(self) -> tuple[str, int | None]:
        """The namespace of the blend, and its number of facts where that isn't the usual one."""
        namespace, size = self.connection.execute("SELECT namespace, size FROM view").fetchone()
        return namespace, size

    def set_view(self, namespace: str = facts.DEFAULT_NAMESPACE, size: int | None = None) -> None:
        self.connection.execute("UPDATE view SET namespace = ?, size = ?", [namespace, size])

    def _change(self, fact: Fact, **changes: Any) -> None:
        self.connection.execute(f"{_NOTE} AND id NOT IN (SELECT fact FROM changes)", ["", fact["id"]])
        self.update(fact, **changes)
        self.connection.execute(_NOTE, [self.event, fact["id"]])


def check() -> None:
    """Read the whole file, if there is one, and raise if it is damaged."""
    if not Store.exists():
        return
    if not os.path.getsize(Store.path()):
        raise damaged("it is empty", Store.path())  # SQLite would take it for a new one.
    with Store() as store:
        (verdict,) = store.connection.execute("PRAGMA quick_check(1)").fetchone()
        store.connection.execute("SELECT count(*) FROM facts, view").fetchone()
    if verdict != "ok":
        raise damaged(" ".join(verdict.split()), Store.path())


def read(where: str, parameters: Sequence[object] = ()) -> list[Fact]:
    """As `Store.select`, for a caller that has no store open. None is made."""
    if not Store.exists():
        return []
    with Store() as store:
        return list(store.select(where, parameters))
