"""Whoever has an earlier release upgrades the package in place, and doesn't run `hotctx install` again."""

import json
import subprocess
import sys

import pytest

from benchmarks import measure
from tests.formats.test_formats import facts_in, holds
from tests.support import releases
from tests.support.players import OTHERS
from tests.support.sandbox import ROOT

TASK, KILLED_TASK = "Add retries to the webhook sender", "Translate the checkout page into Dutch"
DECISION, BLOCKER, NEXT = "Back off for up to an hour", "The sandbox account has expired", "Cover the last attempt"
RULE, FACT, GLOBAL_RULE = "always keep answers short", "Staging listens on port 8443", "Never use tabs for indentation"
FORGOTTEN_DECISION, FORGOTTEN_FACT = "Sign with the Heron key", "The Stork queue is retired"
SETTINGS = '{\n\t"model": "opus"\n}'


@pytest.fixture(params=[releases.FIRST, releases.SECOND])
def python(user, monkeypatch, request):
    """Of an environment that holds that release, and whose `hotctx` is the only one on the user's PATH."""
    monkeypatch.setenv("PIP_CACHE_DIR", str(ROOT / ".cache" / "pip"))
    python = measure.install_package(user.folder / "env", releases.export(request.param, user.folder / "source"))
    user.env["PATH"] = f"{python.parent}:/usr/local/bin:/usr/bin:/bin"
    return python


def sources(package):
    return {path.relative_to(package): path.read_bytes() for path in package.rglob("*.py")}


def work_with_it(user):
    user.settings.parent.mkdir()
    user.settings.write_text(SETTINGS)
    for agent in ("claude", *OTHERS):
        user.sh(f"hotctx install --agent {agent} </dev/null")
    user.sh("hotctx config retention_days 90 && hotctx config --project markers off")
    for text in (FACT, GLOBAL_RULE, FORGOTTEN_FACT):
        user.sh(f"hotctx remember '{text}'")
    session = user.session(id="open")
    session.start()
    session.turn(f"From now on, {RULE}.")
    session.turn(TASK, "sender.py", reply=f"Decision: {DECISION}\nDecision: {FORGOTTEN_DECISION}\nBlocker: {BLOCKER}")
    user.sh(f"hotctx next '{NEXT}' && hotctx forget --all Heron && hotctx forget Stork")


def kill_a_session(user):
    """In a worktree of its own, so that nothing saves its journal before the upgrade."""
    worktree = user.folder / "dutch"
    user.sh(f"git worktree add -qb dutch {worktree}")
    killed = user.session(cwd=worktree)
    killed.prompt(KILLED_TASK)
    killed.write("nl.po")
    return worktree


def test_the_hooks_go_on_running_and_the_data_is_whole(user, python):
    [package] = python.parents[1].glob("lib/*/site-packages/hotctx")
    assert sources(package) == sources(user.folder / "source" / "hotctx") != sources(ROOT / "hotctx")
    work_with_it(user)
    snapshot, facts = json.loads(user.sh("hotctx show --json"))["hot_cache"], facts_in(user.sh("hotctx export"))
    worktree = kill_a_session(user)
    registered = user.settings.read_text()

    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "-qq", "--upgrade", ROOT], check=True)

    assert sources(package) == sources(ROOT / "hotctx")
    # A hook comes first, as it would for a user: no command has had the chance to migrate anything.
    context = user.resume().context
    for text in (TASK, "sender.py", DECISION, BLOCKER, NEXT, FACT, RULE):
        assert text.lower() in context.lower()
    assert GLOBAL_RULE in (user.state / "CLAUDE.md").read_text()
    assert holds(json.loads(user.sh("hotctx show --json"))["hot_cache"], snapshot)
    assert holds(facts_in(user.sh("hotctx export")), facts)
    assert user.sh("hotctx config retention_days && hotctx config markers").split() == ["90", "off"]

    context = user.resume(cwd=worktree).context
    assert KILLED_TASK in context
    assert "nl.po" in context

    still_open = user.session(id="open")
    still_open.turn("continue", "backoff.py", reply=f"Decision: Log every attempt\nDecision: {FORGOTTEN_DECISION}")
    for context in (user.resume().context, *(player(user).start().context for player in OTHERS.values())):
        for text in (TASK, "sender.py", "backoff.py", DECISION, "Log every attempt"):
            assert text in context
    (user.repo / "notes.md").write_text(f"- {FORGOTTEN_FACT}\n")
    user.sh("hotctx ingest notes.md")
    assert b"Heron" not in user.stored()
    assert b"Stork" not in user.stored()

    assert user.errors() == ""
    assert user.settings.read_text() == registered
    user.sh("hotctx uninstall")
    assert user.settings.read_text() == SETTINGS
