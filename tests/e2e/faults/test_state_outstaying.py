"""Retention holds for every journal, purged stays purged, and stored text never drives a terminal."""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import filelock
import pytest

from tests.support.sandbox import HOTCTX

TASK = "Add retries to the webhook sender"
LONG_AGO = (time.time() - 40 * 24 * 3600,) * 2
# A title, a link, the clipboard, a one-byte CSI, a carriage return, and a change of direction.
DRIVING = "\x1b]0;owned\x07 \x1b]8;;http://x\x1b\\ \x1b]52;c;eA==\x07 \x9b2J \r \u202e"


def test_unsaved_journals_are_saved_and_pruned(user):
    user.sh("git worktree add -q ../removed -b removed && git worktree add -q ../idle -b idle")
    idle, abandoned, deleted = user.repo.with_name("idle"), user.make_repo("abandoned"), user.make_repo("deleted")
    for folder in (user.repo.with_name("removed"), idle, abandoned, deleted):
        user.session(cwd=folder).prompt(f"Translate the {folder.name} page into Dutch")
    user.sh("git worktree remove ../removed")
    shutil.rmtree(deleted)
    user.run("config", "retention_days", 30)
    old = list(user.state.glob("projects/*/journals/*"))
    for path in old:
        os.utime(path, LONG_AGO)

    user.session(cwd=user.make_repo("busy")).turn(TASK)
    assert (len(old), [path for path in old if '"prompt"' in path.read_text()]) == (4, [])
    assert "Translate the idle page" in user.resume(cwd=idle).context
    assert user.errors() == ""


def test_a_running_session_does_not_rebuild_what_was_purged(user):
    session = user.session().turn(TASK, "a.py")
    command = user.command("Stop")
    user.run("uninstall", "--purge")
    payloads = [
        session.payload("UserPromptSubmit", prompt="/remember Always use tabs"),
        session.payload("Stop", last_assistant_message="Decision: Back off for an hour"),
        session.payload("SessionStart", source="clear"),
        session.payload("SessionEnd", reason="other"),
        b"not JSON",
    ]
    assert [user.fire(command, payload, env=session.env) for payload in payloads] == [{}] * len(payloads)
    user.settle()
    assert not user.state.exists()

    user.run("install")
    session.turn("Translate the checkout page into Dutch")
    assert "Dutch" in user.resume().context


@pytest.mark.parametrize("neighbours", [[], ["notes.txt"]])
def test_nor_does_a_worker_that_was_waiting(user, neighbours):
    session = user.session()
    session.prompt(TASK)
    for name in neighbours:
        (user.state / name).touch()
    [project] = user.state.glob("projects/*")
    with filelock.FileLock(project / "persist.lock"):
        session.send("Stop", last_assistant_message="Decision: Back off for an hour")
        deadline = time.monotonic() + 60
        while not list(project.glob("queue*")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        user.run("uninstall", "--purge")
    user.settle()
    assert [path.name for path in user.state.rglob("*")] == neighbours
    assert user.state.exists() == bool(neighbours)


def test_installed_hooks_start_afresh_when_the_state_was_deleted_by_hand(user):
    user.run("install")
    shutil.rmtree(user.state)
    user.session().turn(TASK)
    assert TASK in user.resume().context


def test_no_command_prints_what_drives_a_terminal(user):
    repo = user.make_repo("api\x1b]0;folder\x07")
    user.session(cwd=repo).turn(f"{TASK} {DRIVING}", reply=f"Done {DRIVING}")
    for text in ("The heron sleeps", "A heron nests by the lake"):
        user.run("remember", text, cwd=repo)
    with closing(sqlite3.connect(user.state / "facts.db")) as facts, facts:  # As a careless tool might have left it.
        facts.execute("UPDATE facts SET text = text || ?", [f" {DRIVING}"])
    (user.state / "hotctx.log").write_text("2026-01-01T00:00:00Z\tworker\t\x1b]0;owned\x07\n")

    for command in ("show --digest", "status", "facts", "export", "forget heron", "clear", "facts --json"):
        done = subprocess.run([HOTCTX, *command.split()], cwd=repo, env=user.env, input=b"n\n", capture_output=True)
        shown = (done.stdout + done.stderr).decode()
        assert "\\u0007" in shown, command
        assert set(shown).isdisjoint("\x1b\x07\x9b\r\u202e"), command
    assert [fact["text"].endswith(DRIVING) for fact in json.loads(shown)] == [True, True]
