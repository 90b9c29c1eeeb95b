"""Throwaway Redis, PostgreSQL and PgBouncer on loopback, and a relay that can fail in front of one."""

import glob
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.support.parts import require

PASSWORD = "s3cr3t-Pw"
# As docs/teams.md has it.
SET_UP = ("CREATE ROLE {name} LOGIN PASSWORD '{password}'", "CREATE DATABASE {name} OWNER {name}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class _Server:
    """Started by `with`. Between `kill` and `start` it keeps its port and its files."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="hotctx-server-"))
        self.port = free_port()
        self.process = None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.STOP)
            self.process.wait()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def is_up(self):
        with socket.socket() as line:
            return line.connect_ex(("127.0.0.1", self.port)) == 0

    def give_up_root(self):
        """Returns the options for a program that refuses to run as root."""
        if os.geteuid():
            return {}
        nobody = pwd.getpwnam("nobody")
        for path in (self.folder, *self.folder.iterdir()):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def start(self):
        deadline = time.monotonic() + 60
        while not self.is_up():
            assert time.monotonic() < deadline, (self.folder / "log").read_text()
            # PostgreSQL won't start while a process of its last run is left.
            if self.process is None or self.process.poll() is not None:
                with open(self.folder / "log", "w") as log:
                    self.process = self.spawn(stdout=log, stderr=log, cwd=self.folder, env={})
            time.sleep(0.05)

    def kill(self):
        """With every child, and no time to tidy up."""
        self.process.send_signal(signal.SIGSTOP)
        children = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True).stdout.split()
        for child in children:
            with suppress(ProcessLookupError):
                os.kill(int(child), signal.SIGKILL)
        self.process.kill()
        self.process.wait()


class Redis(_Server):
    STOP = signal.SIGKILL

    def __init__(self, *settings):
        self.settings = settings

    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url, decode_responses=True, protocol=2)

    def spawn(self, **options):
        program = require(shutil.which("redis-server"), "redis-server")
        settings = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", PASSWORD, "--save", ""]
        return subprocess.Popen([program, *settings, *self.settings], **options)


class Postgres(_Server):
    STOP = signal.SIGQUIT

    def prepare(self):
        found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
        self.programs = Path(require(found, "PostgreSQL's initdb")).resolve().parent
        (self.folder / "password").write_text(PASSWORD)
        self.identity = self.give_up_root()
        options = ["-U", "admin", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
        command = [self.programs / "initdb", "data", *options]
        subprocess.run(command, cwd=self.folder, env={}, check=True, stdout=subprocess.DEVNULL, **self.identity)

    def spawn(self, **options):
        # -F: or after a kill it syncs every file of every test's database, which can take over a minute.
        settings = ["-F", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "200"]
        return subprocess.Popen([self.programs / "postgres", *settings], **options, **self.identity)

    def url(self, database, role=None):
        return f"postgresql://{role or database}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """Returns its name, which is also that of the ordinary role that owns it."""
        name = f"team_{secrets.token_hex(4)}"
        for statement in SET_UP:
            self.as_admin("postgres", statement.format(name=name, password=PASSWORD))
        return name

    def back_up(self, database):
        """Returns the function that restores it, as an administrator would."""
        admin = self.url(database, "admin")
        dump = subprocess.check_output([self.programs / "pg_dump", "--clean", admin])
        restore = [self.programs / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", admin]
        return lambda: subprocess.run(restore, input=dump, stdout=subprocess.DEVNULL, check=True)

    def as_admin(self, database, sql, parameters=None):
        """Sees every row."""
        with psycopg.connect(self.url(database, "admin"), autocommit=True) as connection:
            cursor = connection.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else None

    def is_up(self):
        try:
            return bool(self.as_admin("postgres", "SELECT 1"))
        except psycopg.OperationalError:
            return False


class PgBouncer(_Server):
    """In transaction mode, before one database. Each transaction gets the next of its connections."""

    STOP = signal.SIGKILL

    def __init__(self, postgres, database, **settings):
        self.postgres, self.database, self.settings = postgres, database, settings

    @property
    def url(self):
        return self.postgres.url(self.database).replace(f":{self.postgres.port}/", f":{self.port}/")

    def prepare(self):
        settings = {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": "", "auth_file": "users"}
        settings |= {"auth_type": "scram-sha-256", "pool_mode": "transaction", "server_round_robin": 1, **self.settings}
        lines = ["[databases]", f"{self.database} = host=127.0.0.1 port={self.postgres.port}", "[pgbouncer]"]
        (self.folder / "ini").write_text("\n".join([*lines, *(f"{key} = {value}" for key, value in settings.items())]))
        (self.folder / "users").write_text(f'"{self.database}" "{PASSWORD}"\n')
        self.identity = self.give_up_root()

    def spawn(self, **options):
        program = require(shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer"), "pgbouncer")
        return subprocess.Popen([program, "ini"], **options, **self.identity)


class Relay:
    """Passes connections on to a port. Once a client has sent `trigger`, the server gets it but no answer gets back.

    `then` is "silence", or "hang up". Without a trigger it is silent from the start.
    """

    def __init__(self, port, trigger=b"", then="silence"):
        self.target, self.trigger, self.then = port, trigger, then
        self.triggered = threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.lines = [self.listener]
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for line in self.lines:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)
            line.close()

    def instead_of(self, url):
        return url.replace(f":{self.target}/", f":{self.port}/")

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", self.target))
                self.lines += [client, server]
                failed = threading.Event()
                for job in (self._ask, self._answer):
                    threading.Thread(target=job, args=[client, server, failed], daemon=True).start()

    def _ask(self, client, server, failed):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                if self.trigger in data:
                    failed.set()
                    self.triggered.set()
                server.sendall(data)
            server.shutdown(socket.SHUT_RDWR)

    def _answer(self, client, server, failed):
        with suppress(OSError):
            while data := server.recv(1 << 16):
                if not failed.is_set():
                    client.sendall(data)
                elif self.then == "hang up":
                    client.shutdown(socket.SHUT_RDWR)
