"""A SQLite file: opening it, its migrations, its transactions, and its failures in the user's words."""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.system import fsutil, layout
from hotctx.text.terms import TOKENIZER

if TYPE_CHECKING:
    from typing_extensions import Self

WAIT_SECONDS = 60.0
_OLDEST = (3, 27)  # The first to have the tokenizer's options.
_OTHER_PYTHON = "install hotctx with another Python, such as one from python.org or uv"

Step = Sequence[str | Callable[[sqlite3.Connection], None]]


class Database:
    """Open for one `with` block, and created if need be. With `write`, the block is one transaction."""

    NAME: str
    LOCK: str
    STEPS: Mapping[str, Step]  # Append, and never edit: a file's `user_version` is the number that it has had.
    REWRITE_TERMS: str  # The statement that rids its full-text index of what was deleted.

    @classmethod
    def path(cls) -> str:
        return layout.state(cls.NAME)

    @classmethod
    def exists(cls) -> bool:
        return os.path.exists(cls.path())

    def __init__(self, *, write: bool = False, wait: float = WAIT_SECONDS) -> None:
        self._write = write
        self._wait = wait

    def __enter__(self) -> "Self":
        require_version()
        if not self.exists():
            fsutil.touch(self.path())  # SQLite gives the log this file's mode.
        try:
            self.connection = sqlite3.connect(self.path(), timeout=self._wait, isolation_level=None)
        except sqlite3.Error as error:
            raise explained(error, self.path()) from None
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
            raise explained(error, self.path()) from None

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
        # A change of journal mode doesn't wait for its turn, as other statements do.
        with open(layout.state(self.LOCK), "wb", opener=fsutil.open_private) as guard:
            fsutil.lock(guard.fileno())
            done = self._version()
            if not done:
                self.connection.execute("PRAGMA journal_mode = WAL")
            for number, statements in enumerate(list(self.STEPS.values())[done:], done + 1):
                self.begin()
                for statement in statements:
                    if callable(statement):
                        statement(self.connection)
                    else:
                        self.connection.execute(statement.replace("{tokenizer}", TOKENIZER.replace("'", "''")))
                self.connection.execute(f"PRAGMA user_version = {number}")
                self.connection.commit()


def require_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST:
        found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _OLDEST))
        raise HotctxError(f"this Python has SQLite {found}, and {needed} or later is needed: {_OTHER_PYTHON}")


def damaged(cause: str, path: str) -> HotctxError:
    cure = "restore it, or move it away to start afresh"
    return fsutil.DamagedFileError(f"the database {path} is damaged ({cause}): {cure}")


def explained(error: sqlite3.Error, path: str) -> HotctxError:
    """By the message, since Python 3.10 doesn't give SQLite's code."""
    cause = str(error)
    if "locked" in cause:
        return HotctxError(f"{path} is locked by another process: try again when that has ended")
    if "no such module" in cause:
        return HotctxError(f"this Python's SQLite was built without FTS5, which is needed: {_OTHER_PYTHON}")
    if "disk is full" in cause:
        return HotctxError(f"no space is left on the disk of {path}: free some, and try again")
    if "disk I/O error" in cause or "unable to open" in cause or "readonly" in cause:
        # A disk that has no room for the log's index gives the first two.
        return HotctxError(f"can't write {path} ({cause}): its disk may be full or read-only")
    if type(error) is sqlite3.DatabaseError or "no such table" in cause or "no such column" in cause:
        return damaged(cause, path)
    return HotctxError(f"can't use the database {path}: {cause}")
