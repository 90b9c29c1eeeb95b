"""The SQLite file: opening it, its migrations, its transactions, and its failures in the user's words."""

from __future__ import annotations

import os

from hotctx.core import layout
from hotctx.core.errors import HotctxError, NewerFormatError
from hotctx.core.util import fastsqlite, fsutil

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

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


class Database:
    """Open for one `with` block, and created if need be. With `write`, the block is one transaction."""

    def __init__(self, *, write: bool = False, wait: float = WAIT_SECONDS) -> None:
        self._write = write
        self._wait = wait

    def __enter__(self) -> Self:
        if not exists():
            fsutil.touch(layout.facts())  # SQLite gives the log this file's mode.
        try:
            self.connection = fastsqlite.connect(layout.facts(), timeout=self._wait, isolation_level=None)
        except fastsqlite.Error as error:
            raise _explained(error) from None
        try:
            if self._version() < len(MIGRATIONS):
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
        except fastsqlite.Error as failure:
            error = failure
        finally:
            self.connection.close()  # Rolls back what is not committed.
        if isinstance(error, fastsqlite.Error):
            raise _explained(error) from None

    def begin(self) -> None:
        """Become the one writer, until the block ends."""
        self.connection.execute("PRAGMA secure_delete = ON")
        self.connection.execute("BEGIN IMMEDIATE")

    def wipe_traces(self) -> None:
        """Commit, and rewrite the index, the file and its log, each of which may keep a copy of what was deleted."""
        self.connection.execute("INSERT INTO facts_index (facts_index) VALUES ('rebuild')")
        self.connection.commit()
        self.connection.execute("PRAGMA temp_store = MEMORY")
        self.connection.execute("VACUUM")
        if self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise HotctxError(f"deleted, but a copy stays in {layout.facts()} until another program closes that file")

    def _version(self) -> int:
        version: int = self.connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise NewerFormatError(layout.facts(), version)
        return version

    def _migrate(self) -> None:
        from hotctx.core.language.terms import TOKENIZER

        # A change of journal mode doesn't wait for its turn, as other statements do.
        with open(layout.state(layout.FACTS_LOCK), "wb", opener=fsutil.open_private) as guard:
            fsutil.lock(guard.fileno())
            done = self._version()
            if not done:
                self.connection.execute("PRAGMA journal_mode = WAL")
            for number, statements in enumerate(list(MIGRATIONS.values())[done:], done + 1):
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
        raise _damaged("it is empty")  # SQLite would take it for a new one.
    with Database() as database:
        (verdict,) = database.connection.execute("PRAGMA quick_check(1)").fetchone()
        database.connection.execute("SELECT count(*) FROM facts, view").fetchone()
    if verdict != "ok":
        raise _damaged(" ".join(verdict.split()))


def _damaged(cause: str) -> HotctxError:
    cure = "restore it, or move it away to start afresh"
    return fsutil.DamagedFileError(f"the database {layout.facts()} is damaged ({cause}): {cure}")


def _explained(error: Exception) -> HotctxError:
    cause = str(error)
    if "locked" in cause:
        return HotctxError(f"{layout.facts()} is locked by another process: try again when that has ended")
    if type(error) is fastsqlite.DatabaseError or "no such table" in cause or "no such column" in cause:
        return _damaged(cause)
    return HotctxError(f"can't use the database {layout.facts()}: {cause}")
