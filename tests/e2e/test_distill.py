"""When the model is asked, and who gets its note. A script stands in for a local model, through `distill_command`."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from hotctx import distill
from hotctx.distill.hosts import process
from hotctx.project.identity import Project
from hotctx.store.journal import Journal

TASK = "Add a discount code field to the checkout form"
NOTE = {
    "task": "Let shoppers redeem discount codes",
    "status": "blocked",
    "left_off": "The field works; the expiry test fails",
    "decisions": ["Codes never stack"],
    "blockers": ["Should codes expire at midnight UTC?"],
    "next": "Cover expiry with a test",
}
SCRIPT = """
import json, pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
with open(folder / "calls", "a") as file:
    print(json.dumps(sys.stdin.read()), file=file)
while (folder / "held").exists():
    time.sleep(0.02)
print((folder / "answer").read_text())
"""


class LocalModel:
    def __init__(self, user):
        self.folder = user.folder / "local model"
        self.folder.mkdir()
        self.held = self.folder / "held"
        (self.folder / "calls").touch()
        self.answer(NOTE)
        user.run("install", "--distill")
        user.run("config", "distill_command", shlex.join([sys.executable, "-c", SCRIPT, str(self.folder)]))

    def answer(self, note):
        (self.folder / "answer").write_text(json.dumps(note))

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture
def model(user):
    local = LocalModel(user)
    yield local
    local.held.unlink(missing_ok=True)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def waiting(user):
    found = subprocess.run(["pgrep", "-f", f"hotctx.store.alarm.*{user.folder}/"], capture_output=True, text=True)
    return found.stdout.split()


def test_the_answer_becomes_the_note(user, model):
    user.session().turn(TASK, "codes.py").end()
    assert user.resume().context.splitlines()[1:8] == [
        "Task: Let shoppers redeem discount codes [blocked]",
        "Branch: main (1 file uncommitted)",
        "Files: codes.py (new)",
        "Left off: The field works; the expiry test fails",
        "Decisions: Codes never stack",
        "Blocker: Should codes expire at midnight UTC?",
        "Next: Cover expiry with a test",
    ]
    (call,) = model.calls
    assert call.startswith("You write the note")
    assert call.endswith(user.run("show", "--digest").stdout.partition("User:")[2])
    user.run("forget", NOTE["left_off"])
    assert b"expiry test fails" not in user.stored()
    assert user.errors() == ""


def test_a_later_call_has_the_last_note_and_only_what_is_new(user, model):
    session = user.session().turn(TASK)
    session.send("PreCompact", trigger="auto")
    user.settle()
    session.turn("What was I working on?").end()
    assert len(model.calls) == 1
    session.turn("Make the codes case-insensitive").end()
    assert "Codes never stack" in model.calls[1]
    assert "case-insensitive" in model.calls[1]
    assert TASK not in model.calls[1]


def test_the_next_sessions_note_replaces_what_a_model_wrote_but_not_what_was_stated(user, model):
    user.session().turn(TASK, reply="Decision: Round amounts half up").end()
    model.answer({"task": NOTE["task"], "status": "done", "decisions": ["A cart takes two vouchers"]})
    session = user.session()
    session.start()
    session.turn("go on", "codes.py").end()
    assert NOTE["blockers"][0] in model.calls[1]
    note = user.json("show")["hot_cache"]
    assert note["recent_decisions"] == ["A cart takes two vouchers", "Round amounts half up"]
    assert (note["active_task"]["status"], note["blockers"], note["next"]) == ("done", [], None)


def test_an_idle_session_gets_its_note_without_an_end(user, model):
    user.run("config", "distill_idle_seconds", "2")
    session = user.session().turn(TASK)
    until(lambda: model.calls and not waiting(user))
    user.settle()
    assert NOTE["task"] in user.resume().context
    session.send("SessionEnd", reason="clear")
    assert NOTE["task"] in user.session().start("clear").context
    user.settle()
    assert len(model.calls) == 1


@pytest.mark.parametrize("change", [["config", "distill", "off"], ["uninstall", "--purge"]])
def test_the_wait_for_an_idle_session_comes_to_nothing_once_it_is_unwanted(user, model, change):
    user.run("config", "distill_idle_seconds", "8")
    user.session().turn(TASK)
    assert len(waiting(user)) == 1
    user.run(*change)
    until(lambda: not waiting(user))
    user.settle()
    assert (model.calls, user.state.exists()) == ([], "--purge" not in change)


def test_after_a_kill_in_mid_turn_the_next_start_has_the_note_written(user, model):
    user.run("config", "distill_idle_seconds", "1")
    user.session().prompt(TASK)
    time.sleep(1.1)
    model.held.touch()
    session = user.session()
    assert session.start().context == ""
    model.held.unlink()
    user.settle()
    assert NOTE["task"] in session.prompt("Go on").context
    assert len(model.calls) == 1


@pytest.mark.parametrize(("source", "is_in_time"), [("clear", True), ("clear", False), ("startup", True)])
def test_a_note_still_being_written_comes_with_the_first_prompt(user, model, source, is_in_time):
    model.held.touch()
    user.session().turn(TASK).send("SessionEnd", reason="clear" if source == "clear" else "other")
    session = user.session()
    start = session.start(source)
    assert start.context == ""
    assert TASK in start.notice
    assert "still writing" in start.notice
    if is_in_time:
        model.held.unlink()
        user.settle()
    assert f"Task: {NOTE['task'] if is_in_time else TASK}" in session.prompt("Go on").context
    assert "Task:" not in session.prompt("Go on").context
    if is_in_time:  # The session carries on from the note that it was given.
        session.write("codes.py")
        session.stop()
        assert user.json("show")["hot_cache"]["recent_decisions"] == NOTE["decisions"]


def test_a_compaction_is_told_at_once_and_a_second_call_waits_for_the_first(user, model):
    model.held.touch()
    session = user.session().turn(TASK)
    session.send("PreCompact", trigger="auto")
    until(lambda: model.calls)
    assert TASK in session.start("compact").context  # No prompt may follow for a long time.
    session.prompt("Make the codes case-insensitive")
    session.send("SessionEnd", reason="other")
    time.sleep(1)
    model.held.unlink()
    user.settle()
    _, second = model.calls
    assert "Codes never stack" in second


def test_the_daily_limit_holds_over_all_projects_and_status_counts(user, model):
    user.run("config", "distill_daily_limit", "1")
    user.session().turn(TASK).end()
    other = user.session(cwd=user.make_repo("work/shop"))
    other.turn(TASK).end()
    used = user.json("status")["distill"]
    assert (len(model.calls), used["calls"], user.errors()) == (1, 1, "")
    assert len(model.calls[0]) / 6 < used["tokens"] < len(model.calls[0]) / 3
    assert f"1 of 1 calls in 24 hours, {used['tokens']:,} tokens" in user.run("status").stdout
    usage = user.state / "distill-usage.json"
    for zone in ("Etc/GMT+12", "Etc/GMT-14"):  # Their dates always differ.
        assert user.json("status", env={"TZ": zone})["distill"]["calls"] == 1
    usage.write_text(json.dumps({**json.loads(usage.read_text()), "made": [[time.time() - 86_401, 500]]}))
    other.end()
    assert (len(model.calls), user.json("status")["distill"]["calls"]) == (2, 1)


def test_a_failing_or_silent_command_leaves_the_note_and_shows_in_status(user, model, monkeypatch):
    user.run("config", "distill_command", "echo no such model >&2; exit 3")
    session = user.session().turn(TASK)
    session.end()
    assert TASK in user.resume().context
    user.run("config", "distill_command", "sleep 100")
    monkeypatch.setenv("HOME", str(user.home))
    monkeypatch.setattr(process, "TIMEOUT_SECONDS", 0.2)
    distill.write_note(Journal.of_session(Project(str(user.repo)), session.id))
    status = user.run("status").stdout
    assert "status 3: no such model" in status
    assert "timed out" in status


def test_a_command_that_never_stops_printing_is_stopped(user, model):
    user.run("config", "distill_command", "yes")
    user.session().turn(TASK).end()
    assert "printed over 4 MB" in user.run("doctor", status=1).stdout


def test_a_killed_worker_leaves_no_command_running_and_no_digest(user, model):
    def running(pattern):
        return subprocess.run(["pgrep", "-f", pattern], capture_output=True, text=True).stdout.split()

    user.run("config", "distill_idle_seconds", "0")
    model.held.touch()
    user.session().turn(TASK).send("SessionEnd", reason="other")
    until(lambda: model.calls)
    for pid in running(f"hotctx.worker.*{user.folder}/"):
        os.kill(int(pid), signal.SIGKILL)
    until(lambda: not running(str(model.folder)) and not list(user.tmp.iterdir()))


def test_decisions_keep_their_order_and_the_last_is_cut_first(user, model):
    decisions = [f"{name} {'internationalization ' * 7}stays" for name in ("Alpha", "Beta", "Gamma", "Delta", "Omega")]
    model.answer({**NOTE, "decisions": ["Codes never stack", "Round half up", "Log every refusal"]})
    user.session().turn(TASK).end()
    assert "Decisions: Codes never stack; Round half up; Log every refusal" in user.resume().context
    model.answer({**NOTE, "decisions": [text.replace("internationalization", text[:5] + "-x9q") for text in decisions]})
    user.session().turn(TASK).end()
    shown = [text.split()[0] for text in user.json("show")["hot_cache"]["recent_decisions"]]
    assert shown in (["Alpha", "Beta", "Gamma", "Delta"][:count] for count in (1, 2, 3, 4))


@pytest.mark.parametrize("removal", [["forget", "zebra7731"], ["clear", "--yes"], ["off"]])
def test_a_late_answer_brings_nothing_back(user, model, removal):
    model.answer({**NOTE, "left_off": "The host zebra7731 is being replaced"})
    model.held.touch()
    user.session().turn(TASK, reply="Decision: Deploy to zebra7731").send("SessionEnd", reason="other")
    until(lambda: model.calls)
    user.run(*removal)
    model.held.unlink()
    user.settle()
    assert (b"being replaced" if removal == ["off"] else b"zebra7731") not in user.stored()


def test_who_was_never_asked_is_told_once(user):
    user.session().turn(TASK).end()
    assert "distill" not in user.resume(env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}).notice  # Nobody would read it.
    told = user.resume()
    assert "hotctx config distill on" in told.notice
    assert "distill" not in told.context
    assert "distill" not in user.resume().notice


def test_who_has_declined_is_not_told(user):
    user.run("install", "--distill", "--dry-run")
    assert not user.state.exists()
    user.run("install", "--no-distill")
    user.session().turn(TASK).end()
    assert "distill" not in user.resume().notice
    assert user.run("config", "distill").stdout == "off\n"
