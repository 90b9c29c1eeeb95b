"""Store a sample of every format, for later releases to open.

.venv/bin/python -m tests.formats.make NAME
"""

import json
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import filelock

from benchmarks import measure
from hotctx.facts import records, schema
from hotctx.install import receipt
from hotctx.notes import build
from hotctx.project import identity
from hotctx.store import config, forgotten, journal
from hotctx.store import schema as state
from hotctx.sync import engram, metrics
from hotctx.sync.drivers import postgres_schema
from tests.support import servers
from tests.support.engram import FakeEngram
from tests.support.sandbox import Sandbox

# State is found by a project's path, so a sample opens unchanged only where it was made.
PLACE = Path("/tmp/hotctx-formats")
REMOTE = "git@example.com:acme/api.git"
SETTINGS = '{\n\t"model": "opus"\n}'
TASK, KILLED_TASK = "Add retries to the webhook sender", "Translate the checkout page into Dutch"
DECISION, BLOCKER = "Back off for up to an hour", "The sandbox account has expired"
RULE, FACT = "Never use tabs for indentation", "請求書は台帳サービスが採番する"
SHARED, QUEUED = "Invoices are numbered by the ledger service", "Refunds need a second approval"
FORGOTTEN = ("Always sign with the Heron key", "The Stork queue is retired")  # Everywhere, and in the project.


def versions():
    modules = (config, engram, forgotten, journal, metrics, receipt, records)
    return {module.__name__.rpartition(".")[2]: module.VERSION for module in modules} | {
        "project": identity.VERSION,
        "hot_cache": build.SCHEMA_VERSION,
        "state": state.VERSION,
        "sqlite": len(schema.STEPS),
        "postgres": len(postgres_schema.MIGRATIONS),
    }


def machine(folder):
    user = Sandbox(folder)
    user.sh(f"git remote add origin {REMOTE}")
    user.env["HOTCTX_ORG"] = "acme"
    return user


@contextmanager
def machine_in_place():
    with filelock.FileLock(f"{PLACE}.lock", mode=0o666):
        shutil.rmtree(PLACE, ignore_errors=True)
        user = machine(PLACE)
        try:
            yield user
        finally:
            user.settle()
            shutil.rmtree(PLACE)


def work(user, servers_env):
    user.settings.parent.mkdir()
    user.settings.write_text(SETTINGS)
    hotctx = measure.install_package(PLACE / "venv").with_name("hotctx")  # Its path goes into the settings.
    user.sh(f"{hotctx} install </dev/null")
    user.run("config", "retention_days", 90)
    user.run("config", "--project", "sync_snapshots", "on")
    for text in ("Always use tabs for indentation", RULE, FACT, *FORGOTTEN):
        user.run("remember", text)
    user.run("remember", "--namespace", "leisure", "The garden has roses")
    for text in FORGOTTEN:
        user.run("forget", text)
    session = user.session(id="saved")
    session.start()
    session.turn(TASK, "sender.py", reply=f"Decision: {DECISION}\nBlocker: {BLOCKER}")
    user.run("next", "Cover the last attempt with a test")
    user.run("remember", "--share", SHARED, env=servers_env)
    user.run("sync", env=servers_env)
    user.run("top")
    unreachable = f"postgresql://127.0.0.1:{servers.free_port()}/none"
    user.run("remember", "--share", QUEUED, env={"HOTCTX_POSTGRES_URL": unreachable})


def main(name):
    target = Path(__file__).with_name(name)
    target.mkdir()
    with machine_in_place() as user, servers.Postgres() as postgres, closing(FakeEngram(early=False)) as mirror:
        url = postgres.url(team := postgres.new_database())
        work(user, {"HOTCTX_POSTGRES_URL": url, "HOTCTX_ENGRAM_URL": mirror.url})
        expected = {"versions": versions(), "hot_cache": user.json("show")["hot_cache"]}
        del expected["hot_cache"]["git"]  # It is read anew, and the sample has no working tree.
        (target / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
        user.run("export", target / "export.jsonl")
        user.run("recall", "refunds")  # Leaves a recall that is not yet added up.
        user.sh("git checkout -qb dutch")
        killed = user.session(id="killed")
        killed.prompt(KILLED_TASK)
        killed.write("nl.po")
        shutil.copytree(user.home, target / "home", ignore=shutil.ignore_patterns("*.lock", ".gitconfig", ".cache"))
        (target / "engram.yaml").write_text(mirror.observations[0]["content"] + "\n")
        dump = [postgres.programs / "pg_dump", "--no-owner", "--inserts", postgres.url(team, "admin")]
        lines = subprocess.check_output(dump, text=True).splitlines(keepends=True)
        (target / "postgres.sql").write_text("".join(line for line in lines if line[0] not in "-\\\n"))


if __name__ == "__main__":
    main(*sys.argv[1:])
