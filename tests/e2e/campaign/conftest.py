"""The fault campaign. `./test.sh tests/e2e/campaign --full -rP` runs it at its full size, and `--seed` varies it."""

import io
import os
import random
import sys

import pytest

from hotctx import hook
from hotctx.store import locks, progress
from hotctx.system import fsutil, layout, processes
from hotctx.worker import saving


@pytest.fixture
def chance(request):
    return random.Random(request.config.getoption("--seed"))


@pytest.fixture
def size(request):
    """size(short, full)"""
    return lambda short, full: full if request.config.getoption("--full") else short


@pytest.fixture
def inside(user, monkeypatch):
    """Makes this process the user's: a process for each of 100,000 cases would take hours."""
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(user.repo)
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.fixture
def run_hook(user, inside, monkeypatch):
    """The hook's own entry point, from stdin to exit, with the worker run on the spot. Returns its output."""

    def save_now(project, *_):
        with locks.of_project(project):
            saving.catch_up(project)
        return lambda: False

    def run(data, agent="claude"):
        with open(user.folder / "stdin", "w+b") as stdin, monkeypatch.context() as patch:
            stdin.write(data)
            stdin.seek(0)
            read = os.read
            patch.setattr(os, "read", lambda descriptor, count: read(descriptor or stdin.fileno(), count))
            patch.setattr(hook, "_has_input", lambda _: True)
            patch.setattr(os, "_exit", sys.exit)
            patch.setattr(sys, "stdout", output := io.StringIO())
            with pytest.raises(SystemExit) as ending:
                hook.main([agent, "user"])
        assert ending.value.code == 0
        return output.getvalue()

    fsutil.make_folder(layout.state(layout.ROOTS))  # Without state, hooks that aren't installed do nothing.
    monkeypatch.setattr(progress, "start_worker", save_now)
    monkeypatch.setattr(processes, "start_detached", lambda _: None)  # That only indexes commits.
    monkeypatch.setattr(hook, "_set_deadline", lambda *_: None)
    return run
