"""The connection to PostgreSQL: confined to one organisation, migrated, and never left waiting."""

import os
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from hotctx.core.errors import HotctxError, NewerFormatError
from hotctx.sync.drivers import urls
from hotctx.sync.drivers.postgres_schema import MIGRATIONS

CONNECT_SECONDS = 3
ANSWER_SECONDS = 5
_WATCH_SECONDS = 0.2
_CLOCK_NOISE = 2  # Seconds. A smaller difference between the clocks may be the network's delay.
_GREETING = """
    SELECT set_config('hotctx.org', %s, false),
        set_config('statement_timeout', %s, false), set_config('idle_in_transaction_session_timeout', %s, false),
        to_regclass('hotctx_migrations') IS NOT NULL, rolsuper OR rolbypassrls, extract(epoch FROM now())::float8
    FROM pg_roles WHERE rolname = current_user
"""


class Postgres:
    """Every failure is a HotctxError without the password."""

    def __init__(self, url: str, org: str) -> None:
        self._url = url
        self._deadline: float | None = None
        self._gave_up = False
        self._closed = threading.Event()
        try:
            self._connection = psycopg.connect(
                url, autocommit=True, connect_timeout=CONNECT_SECONDS, client_encoding="utf8"
            )
        except (psycopg.ProgrammingError, UnicodeError):  # These quote the URL.
            raise HotctxError(f"postgres_url is not a URL that PostgreSQL takes: {urls.shown(url)}") from None
        except psycopg.Error as error:
            raise urls.failure("PostgreSQL", url, error) from None
        threading.Thread(target=self._watch, args=[os.dup(self._connection.fileno())], daemon=True).start()
        try:
            patience = f"{2 * ANSWER_SECONDS}s"  # So that a client that has gone keeps no lock.
            [(*_, has_tables, self.bypasses_security, now)] = self.query(_GREETING, [org, patience, patience])
            lead = now - time.time()
            self.clock_lead: float = lead if abs(lead) > _CLOCK_NOISE else 0
            if not has_tables or self._version() < len(MIGRATIONS):
                self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed.set()
        self._connection.close()

    def query(self, sql: str, parameters: Sequence[object] | None = None) -> list[Any]:
        self._deadline = time.monotonic() + ANSWER_SECONDS
        try:
            cursor = self._connection.execute(sql, parameters)
            return [] if cursor.rownumber is None else cursor.fetchall()
        except psycopg.Error as error:
            cause = f"no answer within {ANSWER_SECONDS} s" if self._gave_up else error
            raise urls.failure("PostgreSQL", self._url, cause) from None
        finally:
            self._deadline = None

    @contextmanager
    def transaction(self, lock: str) -> Iterator[None]:
        """Those that name the same lock take turns."""
        self.query("BEGIN ISOLATION LEVEL READ COMMITTED")
        try:
            self.query("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"hotctx {lock}"])
            yield
        except BaseException:
            with suppress(HotctxError):
                self.query("ROLLBACK")
            raise
        self.query("COMMIT")

    def _version(self) -> int:
        version: int = self.query("SELECT coalesce(max(version), 0) FROM hotctx_migrations")[0][0]
        if version > len(MIGRATIONS):
            raise NewerFormatError(f"the database at {urls.shown(self._url)}", version)
        return version

    def _migrate(self) -> None:
        with self.transaction("migrations"):
            self.query("CREATE TABLE IF NOT EXISTS hotctx_migrations (version integer PRIMARY KEY, name text NOT NULL)")
            done = self._version()
            for version, (name, statements) in enumerate(list(MIGRATIONS.items())[done:], done + 1):
                self.query(statements)
                self.query("INSERT INTO hotctx_migrations VALUES (%s, %s)", [version, name])

    def _watch(self, descriptor: int) -> None:
        """libpq has no time-out for an answer, and the server's own is no use once the server has stopped."""
        with socket.socket(fileno=descriptor) as line:
            while not self._closed.wait(_WATCH_SECONDS):
                if (deadline := self._deadline) and time.monotonic() > deadline:
                    self._gave_up = True
                    with suppress(OSError):
                        line.shutdown(socket.SHUT_RDWR)
