"""What the earlier releases really wrote, in shapes that their samples lack, and its conversion under stress."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from hotctx import migration
from hotctx.project.identity import Project
from tests.e2e.test_tasks import BLOCKER, DECISION, FEATURE, LEFT, NEXT, OTHER
from tests.support import releases
from tests.support.clock import DAY
from tests.support.sandbox import Sandbox

KILLED, SECRET = "Translate the checkout page into Dutch", "Winter(2024)!"


class Killed(BaseException):
    pass


@pytest.fixture(scope="module", params=[releases.FIRST, releases.SECOND])
def left_behind(request, tmp_path_factory):
    """A machine on which that release has pruned one journal, kept one, and not saved a third."""
    user = Sandbox(tmp_path_factory.mktemp("old"))
    source = releases.export(request.param, user.folder / "source")

    def python(code, *arguments):
        env = {**user.env, "PYTHONPATH": source}
        command = [sys.executable, "-c", code, *arguments]
        subprocess.run(command, cwd=user.repo, env=env, check=True, stdin=subprocess.DEVNULL)

    run = partial(python, "from hotctx.cli import main; main()")

    def turn(branch, prompt, name, reply=None):
        user.sh(f"git checkout -qB {branch}")
        session = user.session()
        session.prompt(prompt)
        session.write(name)
        if reply:
            session.send("Stop", last_assistant_message=reply)
            python("from hotctx.persist import main; main('.')")  # Its hook would find today's package.

    run("install")
    assert str(source) in user.command("Stop")
    turn("retries", FEATURE, "sender.py", f"{LEFT}\nDecision: Sign with the Heron key")
    (pruned,) = user.state.glob("projects/*/journals/*")
    os.utime(pruned, (time.time() - 40 * DAY,) * 2)
    run("forget", "Heron")
    turn("export", f"Unrelated: {OTHER}", "export.py", f"Decision: Keep DB_PASSWORD={SECRET} for the export")
    assert not pruned.exists()
    turn("dutch", f"Unrelated: {KILLED}", "nl.po")
    user.run("install")
    shutil.copytree(user.state, user.folder / "as left")
    return user


@pytest.fixture
def old(left_behind):
    restore(left_behind)
    yield left_behind
    left_behind.settle()


def restore(user):
    shutil.rmtree(user.state)
    shutil.copytree(user.folder / "as left", user.state)


def journals(user):
    return {path.name: path.read_text() for path in user.state.glob("projects/*/journals/*.jsonl")}


def test_it_opens_whole_for_sessions_that_start_at_once_and_outlasts_the_database(old):
    with ThreadPoolExecutor(4) as pool:
        starts = list(pool.map(lambda _: old.resume(), range(4)))
    assert all(KILLED in start.context or "not yet saved" in start.notice for start in starts)
    old.settle()
    old.lose_database()
    tasks = sorted(task["description"] for task in old.json("tasks"))
    assert [any(name in task for task in tasks) for name in (FEATURE, OTHER, KILLED)] == [True] * len(tasks)
    old.sh("git checkout -q retries")
    old.session().turn("continue", reply="Decision: Sign with the Heron key")
    cache = old.json("show")["hot_cache"]
    old.sh("git checkout -q dutch")
    assert (cache["recent_decisions"], cache["blockers"], cache["next"]) == ([DECISION], [BLOCKER], NEXT)
    assert not any(text.encode() in old.stored() for text in ("Heron", SECRET))
    assert not [
        path for name in ("history.db", "recent.json", "pending", "*.checkpoint.json") for path in old.state.rglob(name)
    ]
    assert old.errors() == ""


def test_a_kill_at_any_write_changes_nothing(old, monkeypatch):
    for name, value in old.env.items():
        monkeypatch.setenv(name, value)

    def convert(writes):
        """False if it was killed before the write after so many."""
        left = iter(range(writes))

        def counted(write):
            def attempt(*arguments, **options):
                if next(left, None) is None:
                    raise Killed
                return write(*arguments, **options)

            return attempt

        with monkeypatch.context() as patch:
            for name in ("replace", "unlink"):
                patch.setattr(os, name, counted(getattr(os, name)))
            try:
                migration.convert(Project(old.repo))
            except Killed:
                return False
        return True

    assert convert(10_000)
    whole = journals(old)
    for writes in itertools.count():
        restore(old)
        is_finished = convert(writes)
        convert(10_000)
        assert journals(old) == whole, writes
        if is_finished:
            break
    assert writes > 10
