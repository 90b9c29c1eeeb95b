"""`state.db`, which the worker derives from the journals. Hooks only read it, and a damaged one is built anew.

It has a rollback journal and no write-ahead log. A log needs memory that machines can't share over a network file
system, makes readers write, and keeps copies of what was deleted.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.store import schema, sqlite
from hotctx.system import fsutil, layout, log

READ_SECONDS = 2.0  # A reader waits only while a writer commits.
WRITE_SECONDS = 60.0
_ESCAPES = {ord(char): f"%{ord(char):02X}" for char in "%?#"}
_DAMAGE = ("no such table", "no such column", "unsupported file format", "Could not decode", "vtable constructor")

_in_use: ContextVar[sqlite3.Connection | None] = ContextVar("connection", default=None)


class UnusableError(HotctxError):
    """For a reason that passes, such as a lock or a full disk."""


class LostError(UnusableError):
    """The file was damaged, and has been set aside. Every journal counts as unsaved again."""


def path() -> str:
    return layout.state(layout.DATABASE)


def rows(query: str, *parameters: object) -> list[sqlite3.Row]:
    """No rows where there is no database yet. Within `reading` or `writing`, it is part of that transaction."""
    with reading() as connection:
        return connection.execute(query, parameters).fetchall() if connection else []


def execute(statement: str, *parameters: object) -> None:
    with writing() as connection:
        connection.execute(statement, parameters)


@contextmanager
def reading() -> Iterator[sqlite3.Connection | None]:
    """One consistent view. Writers wait for its end, so start none, and wait for none, within it."""
    if (outer := _in_use.get()) or not os.path.exists(path()):
        yield outer
        return
    with _connected(READ_SECONDS) as connection:
        connection.execute("BEGIN")
        if _version(connection) != schema.VERSION:
            yield None
            return
        with _shared(connection):
            yield connection


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """One transaction. Within another, a part of that one which a failure undoes by itself."""
    if outer := _in_use.get():
        outer.execute("SAVEPOINT part")
        try:
            yield outer
        except BaseException:
            if outer.in_transaction:
                outer.execute("ROLLBACK TO part")
            raise
        outer.execute("RELEASE part")
        return
    sqlite.require_version()
    if not os.path.exists(path()):
        fsutil.touch(path())  # SQLite would let others read it.
    with _connected(WRITE_SECONDS) as connection, _shared(connection):
        # Spilling a large transaction would lock readers out until its end.
        for setting in ("secure_delete = ON", "synchronous = NORMAL", "cache_spill = OFF", "temp_store = MEMORY"):
            connection.execute(f"PRAGMA {setting}")
        connection.execute("BEGIN IMMEDIATE")
        if (version := _version(connection)) != schema.VERSION:
            if version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("its tables are not this release's")
            for statement in schema.STATEMENTS:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        yield connection
        connection.commit()


def encoded(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def decoded(column: str) -> Any:
    """Call it within a transaction. SQLite has no checksums, so damage within a text shows only here."""
    try:
        return json.loads(column)
    except (ValueError, TypeError):
        raise sqlite3.DatabaseError("a row is not valid JSON") from None


def check() -> None:
    """Read the whole file."""
    with reading() as connection:
        if connection and (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))


def compact() -> None:
    """Leave no trace of what was deleted. Moving a row can leave a copy in its page, and a damaged file has it all."""
    fsutil.remove(layout.state(layout.DAMAGED_DATABASE))
    with _connected(WRITE_SECONDS) as connection:
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("VACUUM")


@contextmanager
def _connected(patience: float) -> Iterator[sqlite3.Connection]:
    opened = os.stat(path())
    try:
        address = f"file:{path().translate(_ESCAPES)}?mode=rw"  # Never creates it, which would undo a purge.
        with closing(sqlite3.connect(address, timeout=patience, isolation_level=None, uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            yield connection
    except sqlite3.Error as error:
        raise _explained(error, opened) from None


@contextmanager
def _shared(connection: sqlite3.Connection) -> Iterator[None]:
    token = _in_use.set(connection)
    try:
        yield
    finally:
        _in_use.reset(token)


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > schema.VERSION:
        raise NewerFormatError(path(), version)
    return version


def _explained(error: sqlite3.Error, opened: os.stat_result) -> Exception:
    cause = str(error)
    if type(error) is sqlite3.DatabaseError or any(sign in cause for sign in _DAMAGE):
        with suppress(FileNotFoundError):
            if os.path.samestat(opened, os.stat(path())):  # Else another process has begun a new one.
                fsutil.remove(path() + "-journal")
                fsutil.replace(path(), layout.state(layout.DAMAGED_DATABASE))
        lost = LostError(f"{path()} was damaged ({cause}), and is being built anew from the journals")
        log.error("store", lost)
        return lost
    return UnusableError(str(sqlite.explained(error, path()))) if isinstance(error, sqlite3.OperationalError) else error
