"""The SQLite file: opening it, its migrations, its transactions, and its failures in the user's words."""

from __future__ import annotations

import os
import sqlite3
from typing import TypeVar

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.system import fsutil, layout

WAIT_SECONDS = 60.0

# Append, and never edit: a file's `user_version` is the number of steps that it has had.
MIGRATIONS = {
    "facts, their index, their embeddings and their links to teams": (
        """CREATE TABLE facts (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            key TEXT NOT NULL,
            text TEXT NOT NULL,
            kind TEXT NOT NULL,
            project TEXT,
            namespace TEXT NOT NULL,
            source TEXT NOT NULL,
            confidence REAL NOT NULL,
            created REAL NOT NULL,
            updated REAL NOT NULL,
            mentioned REAL NOT NULL,
            recalls INTEGER NOT NULL,
            restatements INTEGER NOT NULL,
            status TEXT NOT NULL,
            superseded_by TEXT,
            shared INTEGER NOT NULL,
            from_teammate INTEGER NOT NULL,
            tokens INTEGER,
            place INTEGER NOT NULL DEFAULT 0 -- In the team's hot set. 0 for a private fact.
        )""",
        "CREATE INDEX facts_by_key ON facts (key)",
        """CREATE INDEX facts_to_blend ON facts (project, namespace, kind, place DESC, mentioned)
            WHERE status = 'active' AND source != 'decision'""",
        "CREATE INDEX facts_decided ON facts (project, mentioned) WHERE source = 'decision'",
        "CREATE INDEX facts_expiring ON facts (mentioned) WHERE kind = 'session'",
        "CREATE INDEX facts_uncounted ON facts (tokens) WHERE tokens IS NULL",
        "CREATE VIRTUAL TABLE facts_index USING fts5(terms, tokenize = '{tokenizer}')",
        "CREATE TABLE embeddings (fact INTEGER PRIMARY KEY, vector BLOB)",
        # See `hotctx.sync.links`.
        """CREATE TABLE links (
            fact TEXT NOT NULL,
            team TEXT NOT NULL,
            repository TEXT NOT NULL,
            namespace TEXT NOT NULL,
            key TEXT NOT NULL,
            via TEXT NOT NULL,
            change TEXT,
            changed REAL NOT NULL,
            uses INTEGER NOT NULL,
            copy TEXT NOT NULL,
            UNIQUE (fact, team, repository)
        )""",
        # A withdrawal outlives its fact, until the team has had it.
        """CREATE TRIGGER facts_deleted AFTER DELETE ON facts BEGIN
            DELETE FROM facts_index WHERE rowid = old.number;
            DELETE FROM embeddings WHERE fact = old.number;
            DELETE FROM links WHERE fact = old.id AND coalesce(change, '') NOT IN ('supersede', 'forget');
        END""",
        # What the rendered file was last built for. One row.
        "CREATE TABLE view (namespace TEXT NOT NULL, size INTEGER)",
        "INSERT INTO view VALUES ('default', NULL)",
    ),
    # See `hotctx.sync.recovery`.
    "what was seen of teams' records": (
        """CREATE TABLE seen (
            team TEXT NOT NULL,
            id TEXT NOT NULL,
            repository TEXT NOT NULL,
            namespace TEXT NOT NULL,
            key TEXT NOT NULL,
            status TEXT NOT NULL,
            since REAL NOT NULL,
            PRIMARY KEY (team, repository, namespace, key)
        ) WITHOUT ROWID""",
    ),
}


def exists() -> bool:
    return os.path.exists(layout.facts())


_Self = TypeVar("_Self", bound="Database")


class Database:
    """Open for one `with` block, and created if need be. With `write`, the block is one transaction."""

    # A subclass may name another file.
    NAME, LOCK, STEPS = layout.FACTS, layout.FACTS_LOCK, MIGRATIONS
    REWRITE_TERMS = "INSERT INTO facts_index (facts_index) VALUES ('rebuild')"

    @classmethod
    def path(cls) -> str:
        return layout.state(cls.NAME)

    def __init__(self, *, write: bool = False, wait: float = WAIT_SECONDS) -> None:
        self._write = write
        self._wait = wait

    def __enter__(self: _Self) -> _Self:
        if not os.path.exists(self.path()):
            fsutil.touch(self.path())  # SQLite gives the log this file's mode.
        try:
            self.connection = sqlite3.connect(self.path(), timeout=self._wait, isolation_level=None)
        except sqlite3.Error as error:
            raise _explained(error, self.path()) from None
        try:
            if self._version() < len(self.STEPS):
                self._migrate()
            if self._write:
                self.begin()
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            if error is None:
                self.connection.commit()
        except sqlite3.Error as failure:
            error = failure
        finally:
            self.connection.close()  # Rolls back what is not committed.
        if isinstance(error, sqlite3.Error):
            raise _explained(error, self.path()) from None

    def begin(self) -> None:
        """Become the one writer, until the block ends."""
        self.connection.execute("PRAGMA secure_delete = ON")
        self.connection.execute("BEGIN IMMEDIATE")

    def wipe_traces(self) -> None:
        """Commit, and rewrite the index, the file and its log, each of which may keep a copy of what was deleted."""
        self.connection.execute(self.REWRITE_TERMS)
        self.connection.commit()
        self.connection.execute("PRAGMA temp_store = MEMORY")
        self.connection.execute("VACUUM")
        if self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise HotctxError(f"deleted, but a copy stays in {self.path()} until another program closes that file")

    def _version(self) -> int:
        version: int = self.connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self.STEPS):
            raise NewerFormatError(self.path(), version)
        return version

    def _migrate(self) -> None:
        from hotctx.text.terms import TOKENIZER

        # A change of journal mode doesn't wait for its turn, as other statements do.
        with open(layout.state(self.LOCK), "wb", opener=fsutil.open_private) as guard:
            fsutil.lock(guard.fileno())
            done = self._version()
            if not done:
                self.connection.execute("PRAGMA journal_mode = WAL")
            for number, statements in enumerate(list(self.STEPS.values())[done:], done + 1):
                self.begin()
                for statement in statements:
                    self.connection.execute(statement.replace("{tokenizer}", TOKENIZER.replace("'", "''")))
                self.connection.execute(f"PRAGMA user_version = {number}")
                self.connection.commit()


def check() -> None:
    """Read the whole file, if there is one, and raise if it is damaged."""
    if not exists():
        return
    if not os.path.getsize(layout.facts()):
        raise _damaged("it is empty", layout.facts())  # SQLite would take it for a new one.
    with Database() as database:
        (verdict,) = database.connection.execute("PRAGMA quick_check(1)").fetchone()
        database.connection.execute("SELECT count(*) FROM facts, view").fetchone()
    if verdict != "ok":
        raise _damaged(" ".join(verdict.split()), layout.facts())


def _damaged(cause: str, path: str) -> HotctxError:
    cure = "restore it, or move it away to start afresh"
    return fsutil.DamagedFileError(f"the database {path} is damaged ({cause}): {cure}")


def _explained(error: Exception, path: str) -> HotctxError:
    cause = str(error)
    if "locked" in cause:
        return HotctxError(f"{path} is locked by another process: try again when that has ended")
    if type(error) is sqlite3.DatabaseError or "no such table" in cause or "no such column" in cause:
        return _damaged(cause, path)
    return HotctxError(f"can't use the database {path}: {cause}")
