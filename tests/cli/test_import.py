import os
import pty
import re
import subprocess
import time

import pytest

from tests.support.agents import recorded
from tests.support.sandbox import HOTCTX
from tests.support.transcripts import Transcript

TASK = "Add a discount code field to the checkout form"
DECISION = "Validate discount codes on the server"
JUNE = 1_750_000_000


@pytest.fixture
def past(user):
    past = Transcript(user.folder / "past.jsonl", at=JUNE, branch="discounts")
    return past.turn(TASK, "src/checkout.py", reply=f"Decision: {DECISION}")


def files_under(folder):
    return {path: path.is_file() and (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*")}


def test_a_dry_run_writes_nothing_and_is_the_same_anywhere(user, past):
    before = files_under(user.folder)
    result = user.json("import", "--dry-run", past.path)
    assert result == user.json("import", "--dry-run", past.path, cwd=user.home)
    assert files_under(user.folder) == before
    cache = result["hot_cache"]
    assert (cache["active_task"]["description"], cache["recent_decisions"]) == (TASK, [DECISION])
    assert cache["working_files"] == [{"path": "src/checkout.py", "action": "created"}]
    assert (cache["project"], cache["git_branch"], cache["timestamp"]) == ("shop", "discounts", "2025-06-15T15:06:44Z")
    assert cache["session_cost"] == {"total_usd": None, "tokens_used": 840, "cache_hit_ratio": 0.75}
    assert "stale" in result["context"]


@pytest.mark.parametrize("folder", ["/home/dev/a\\u0000b", "/home/dev/a\\ud800b"])
def test_a_folder_that_no_disk_can_have_is_passed_over(user, past, folder):
    past.path.write_text(past.path.read_text().replace(past.cwd, folder))
    assert TASK in user.json("import", "--dry-run", past.path)["context"]


def test_an_import_becomes_current_whatever_its_age_and_twice_changes_nothing(user, past):
    user.session().turn("Rewrite the invoice exporter", "invoice.py")
    imported = user.json("import", past.path)
    before = [recorded(user, kind) for kind in ("prompt", "reply", "file")]
    assert user.json("import", past.path) == imported
    assert [recorded(user, kind) for kind in ("prompt", "reply", "file")] == before
    assert {**user.json("show")["hot_cache"], "also_open": []} == imported["hot_cache"]
    assert TASK in user.resume().context


def test_what_was_set_by_hand_stays_and_what_was_forgotten_stays_away(user, past):
    user.run("import", past.path)
    user.run("next", "Ask about stacking codes")
    user.run("forget", DECISION)
    past.turn("commit it", reply=f"Decision: {DECISION}")
    cache = user.json("import", past.path)["hot_cache"]
    assert (cache["next"], cache["recent_decisions"]) == ("Ask about stacking codes", [])
    assert DECISION.encode() not in user.stored()


def test_importing_a_recorded_session_doubles_nothing(user):
    session = user.session()
    session.prompt(TASK)
    session.write("a.py")
    session.write("by_a_subagent.py")
    transcript = Transcript.of(session).user(TASK).agent(f"Decision: {DECISION}")
    session.stop(f"Decision: {DECISION}")
    live = user.json("show")["hot_cache"]
    imported = user.json("import", transcript.path)["hot_cache"]
    for field in ("active_task", "working_files", "recent_decisions"):
        assert imported[field] == live[field]
    (journal,) = user.state.glob("projects/*/journals/*.jsonl")
    assert [journal.read_text().count(f'"kind":"{kind}"') for kind in ("prompt", "reply", "marker")] == [1, 1, 1]


def test_off_and_exclude_are_respected(user, past):
    user.run("off")
    assert "is off here" in user.run("import", past.path, status=1).stderr
    user.run("on")
    user.run("config", "exclude", past.cwd)
    assert user.json("import", past.path)["hot_cache"] is None
    assert b"discount" not in user.stored()


def test_secrets_and_file_contents_are_not_kept(user, past):
    past.user("Connect to postgres://app:hunter2hunter2@db/shop").write("b.py", "the file's content")
    user.run("import", past.path)
    assert b"hunter2" not in user.stored()
    assert b"the file's content" not in user.stored()


def test_the_default_is_this_projects_latest_session_of_substance(user):
    assert "found no transcript" in user.run("import", status=1).stderr
    (user.repo / "src").mkdir()
    sessions = [
        (user.repo, "Rewrite the invoice exporter"),
        (user.repo / "src", TASK),
        (user.repo, "hi"),
        (user.make_repo("work/api-docs"), "Translate the manual into French"),
    ]
    for age, (cwd, prompt) in enumerate(reversed(sessions)):
        path = user.home / ".claude/projects" / re.sub(r"\W|_", "-", str(cwd)) / f"{age}.jsonl"
        Transcript(path, cwd, at=JUNE, session_id=str(age)).turn(prompt, *["a.py"][: prompt != "hi"])
        os.utime(path, (time.time() - age,) * 2)
    cache = user.json("import")["hot_cache"]
    assert (cache["active_task"]["description"], cache["working_files"][0]["path"]) == (TASK, "src/a.py")


def test_paths_from_another_machine_are_relative_to_the_highest_folder_worked_in(user):
    past = Transcript(user.folder / "past.jsonl", r"C:\Users\dev\shop\web", at=JUNE).turn(TASK, "form.ts")
    past.cwd = r"C:\Users\dev\shop"
    past.write("api.py").write(r"..\.claude\plans\plan.md")
    files = user.json("import", "--dry-run", past.path)["hot_cache"]["working_files"]
    assert [file["path"] for file in files] == ["api.py", "web/form.ts"]


def test_edits_in_a_folder_that_the_agent_moved_to_keep_their_whole_path(user):
    past = Transcript(user.folder / "past.jsonl", at=JUNE).turn(TASK, "form.ts")
    past.cwd = "/home/dev/code/shop-fix"
    past.write("api.py")
    past.cwd = "/tmp"
    past.write("scratch.py")
    files = user.json("import", past.path)["hot_cache"]["working_files"]
    assert [file["path"] for file in files] == ["/home/dev/code/shop-fix/api.py", "form.ts"]


def test_edits_in_another_repository_on_this_machine_are_left_out_as_in_a_live_session(user):
    past = Transcript(user.folder / "past.jsonl", user.repo, at=JUNE).turn(TASK, "form.ts")
    past.cwd = user.make_repo("other")
    past.write("theirs.py")
    assert [file["path"] for file in user.json("import", past.path)["hot_cache"]["working_files"]] == ["form.ts"]


@pytest.mark.parametrize("content", [b"", b"# Notes\n", b'{"type": "user"}\n', b"\x89PNG\0\xff", b"[" * 100_000])
def test_a_file_that_is_no_transcript_is_refused(user, content):
    (user.folder / "file").write_bytes(content)
    assert "transcript: none of its lines is a message" in user.run("import", user.folder / "file", status=1).stderr
    assert not user.state.exists()


def test_a_file_as_windows_or_a_kill_leaves_it_reads_the_same(user, past):
    clean = user.json("import", "--dry-run", past.path)
    past.path.write_bytes(b"\xef\xbb\xbf" + past.path.read_bytes().replace(b"\n", b"\r\n") + b'{"type":"user","mess')
    assert user.json("import", "--dry-run", past.path) == clean


def test_a_huge_line_is_read_with_progress_on_a_terminal(user, past):
    past.write("data.json", "x" * 25_000_000)
    ours, theirs = pty.openpty()
    command, env = [HOTCTX, "import", past.path], {**user.env, "TERM": "xterm"}
    done = subprocess.run(command, cwd=user.repo, env=env, stdout=subprocess.PIPE, stderr=theirs, check=True)
    os.write(theirs, b"end")
    assert b"Reading" in os.read(ours, 65_536)
    assert b"data.json" in done.stdout
    os.close(ours), os.close(theirs)
