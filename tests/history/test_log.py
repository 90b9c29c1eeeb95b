"""What `log` and `tasks` list of a session that had several tasks, and of a forgotten one."""

import time

from hotctx.text.strings import DAY
from tests.support.transcripts import Transcript

RETRIES, BUMP, EXPORT = "Add retries to the HTTP client", "Bump the year in LICENSE", "Export the orders as CSV"
LEFT_OPEN = "Half done.\nDecision: Give up after five attempts\nNext: Add jitter"


def logged(user, *arguments):
    listed = user.json("log", *arguments)
    return [[each["task"], *(task["task"] for task in each.get("earlier_tasks", ()))] for each in listed]


def expire_journals(user):
    user.prune()
    user.session(cwd=user.make_repo("work/shop")).turn("Draw the basket icon", "icon.svg")


def test_every_task_of_a_session_is_listed_also_after_another_has_carried_it_on(user):
    first = user.session().turn(RETRIES, "client.py", reply=LEFT_OPEN).turn(f"Unrelated: {BUMP}", "LICENSE")
    first.turn("what does the README say?").end()
    assert logged(user) == [[BUMP, RETRIES]]
    assert [line[9:] for line in user.run("log").stdout.splitlines()[1:]] == [
        f"{task} [uncommitted] (main, Claude Code)" for task in (BUMP, RETRIES)
    ]
    assert list(user.json("log")[0]["earlier_tasks"][0]) == ["branch", "ended", "task", "status"]

    # It is handed the bump, and leaves that as it is.
    second = user.session()
    second.start()
    second.turn("back to the retry work", "client.py", reply="Next: Test the jitter")
    user.run("task", renamed := "Retry with jitter")
    second.turn(f"Unrelated: {EXPORT}", "export.py").end()
    expected = [[EXPORT, renamed], [BUMP, renamed]]
    assert logged(user) == expected
    user.lose_database()
    assert logged(user) == expected
    user.run("done", renamed)
    assert user.run("log").stdout.count(f"{renamed} [done]") == 2

    expire_journals(user)
    assert logged(user) == expected
    assert user.json("search", "five attempts")
    user.run("forget", renamed)
    assert logged(user) == [[EXPORT], [BUMP]]
    assert renamed.encode() not in user.stored()
    assert user.errors() == ""


def test_so_is_every_task_of_an_imported_session(user):
    transcript = Transcript(user.home / ".claude/projects/past/a.jsonl", user.repo, time.time() - 5 * DAY)
    transcript.turn(RETRIES, "client.py", reply=LEFT_OPEN)
    transcript.at += 3 * DAY
    transcript.turn(f"Unrelated: {BUMP}", "LICENSE")
    user.run("import", "--all")
    assert logged(user) == [[BUMP, RETRIES]]
    assert logged(user, "--since", "3d") == [[BUMP]]

    transcript.turn(f"Unrelated: {EXPORT}", "export.py")
    user.run("import", "--all")
    expire_journals(user)
    assert logged(user) == [[EXPORT, BUMP, RETRIES]]
    assert user.run("search", "five attempts").stdout.endswith("claude --resume past\n")
    user.run("clear", "--yes")
    assert b"five" not in user.stored()
    assert user.errors() == ""


def test_a_task_whose_name_was_forgotten_is_listed_nowhere(user):
    user.session().turn(RETRIES, "client.py", reply=LEFT_OPEN).end()
    assert user.run("tasks").stdout.endswith(f"{RETRIES}  (main, just now)\n")
    expire_journals(user)
    user.run("forget", RETRIES)
    assert user.json("tasks") == user.json("log") == user.json("search", "forgotten") == []
    assert "no task here" in user.run("handoff", status=1).stderr
    assert "no task matches" in user.run("resume", "forgotten", status=1).stderr


def test_resuming_a_task_adds_no_second_line_for_it(user):
    user.session().turn(RETRIES, "client.py", reply=LEFT_OPEN).end()
    user.run("resume", "retries")
    assert user.run("log").stdout.count(RETRIES) == 1
    missing = user.tmp / "no" / "handoff.md"
    assert user.run("handoff", missing, status=1).stderr == f"Error: {missing}: No such file or directory\n"
