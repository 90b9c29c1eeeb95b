"""The connection to PostgreSQL: confined to one organisation, migrated, and never left waiting."""

import os
import re
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.sync.clock import Clock
from hotctx.sync.drivers import urls
from hotctx.sync.drivers.postgres_schema import MIGRATIONS

CONNECT_SECONDS = 3
ANSWER_SECONDS = 5
_WATCH_SECONDS = 0.2
_NO_ROOT = ". To verify the server, add sslrootcert=FILE to postgres_url, with the certificate that signed its own"
# So that a client that has gone keeps no lock. The user's own time-outs stay.
_LIMIT = """
    SELECT set_config(name, '{seconds}s', true)
    FROM unnest(ARRAY['statement_timeout', 'idle_in_transaction_session_timeout']) AS name
    WHERE current_setting(name) = '0'
"""
_GREETING = """
    SELECT to_regclass('hotctx_migrations') IS NOT NULL, rolsuper OR rolbypassrls,
        extract(epoch FROM clock_timestamp())::float8
    FROM pg_roles WHERE rolname = current_user
"""


class Postgres:
    """It keeps no state in the session. Every failure is a HotctxError without the password."""

    def __init__(self, url: str, org: str) -> None:
        self._url = url
        self._deadline: float | None = None
        self._gave_up = self._is_in_transaction = False
        self._closed = threading.Event()
        try:
            given = conninfo_to_dict(url).get("connect_timeout") or os.environ.get("PGCONNECT_TIMEOUT")
            self._connection = psycopg.connect(
                url,
                autocommit=True,
                connect_timeout=given or CONNECT_SECONDS,
                client_encoding="utf8",
                prepare_threshold=None,
            )
        except (psycopg.ProgrammingError, UnicodeError) as error:  # These may quote the URL.
            found = re.search(r'query parameter: "\w+"|bad value for connect_timeout', str(error))
            cause = f" ({found[0]})" if found else ""
            raise HotctxError(f"postgres_url is not a URL that PostgreSQL takes{cause}: {urls.shown(url)}") from None
        except psycopg.Error as error:
            failure = urls.failure("PostgreSQL", url, error)
            raise HotctxError(f"{failure}{_NO_ROOT if 'root certificate file' in str(error) else ''}") from None
        # A pooler lets a client in at once, and has its first query wait for the server.
        self._answer_seconds = max(ANSWER_SECONDS, int(float(given or 0)))
        # For one transaction, since a pooler may give the next to another connection.
        self._confine = SQL("SET LOCAL hotctx.org = {};").format(org).as_string(self._connection)
        self._reader = psycopg.ClientCursor(self._connection)
        threading.Thread(target=self._watch, args=[os.dup(self._connection.fileno())], daemon=True).start()
        try:
            asked = time.time()
            [(has_tables, self.bypasses_security, now)] = self.query(_GREETING)
            self.clock = Clock.read(now, asked)
            if not has_tables or self._version() < len(MIGRATIONS):
                self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed.set()
        self._connection.close()

    def query(self, sql: str, parameters: Sequence[object] | None = None) -> list[Any]:
        """Outside a transaction, the parameters travel in the query's text, which servers log: pass no user's words."""
        self._deadline = time.monotonic() + self._answer_seconds
        try:
            if self._is_in_transaction:
                cursor = self._connection.execute(sql, parameters)
            else:  # One message is one transaction, and one trip.
                cursor = self._reader.execute(self._confine + self._reader.mogrify(sql, parameters))
                cursor.nextset()
            return [] if cursor.rownumber is None else cursor.fetchall()
        except psycopg.Error as error:
            cause = f"no answer within {self._answer_seconds} s" if self._gave_up else error
            raise urls.failure("PostgreSQL", self._url, cause) from None
        finally:
            self._deadline = None

    @contextmanager
    def transaction(self, lock: str) -> Iterator[None]:
        """Those that name the same lock take turns."""
        self._is_in_transaction = True
        try:
            limit = _LIMIT.format(seconds=2 * self._answer_seconds)
            self.query(f"BEGIN ISOLATION LEVEL READ COMMITTED; {self._confine} {limit}")
            self.query("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"hotctx {lock}"])
            yield
            self.query("COMMIT")
        except BaseException:
            with suppress(HotctxError):
                self.query("ROLLBACK")
            raise
        finally:
            self._is_in_transaction = False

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
