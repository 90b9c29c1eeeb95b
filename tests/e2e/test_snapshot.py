"""What the snapshot says of git and of checks, through the installed hooks."""

import pytest

FEATURE, SIDE = "Add partial refunds on invoices", "Bump the year in LICENSE"
ACCOUNT = "Steps 1 and 2 are done. Steps 3-5 (webhook, endpoint, admin UI) remain."


@pytest.fixture
def session(user):
    session = user.session()
    session.start()
    return session


def test_the_snapshot_says_what_was_observed_and_only_while_it_holds(user, session):
    session.prompt(FEATURE)
    session.write("invoice.py")
    session.tool("Bash", {"command": "pytest tests | tail -1"}, {"stdout": "==== 2 failed, 3 passed in 0.12s ===="})
    session.write("refunds.py")
    session.stop(ACCOUNT)
    session.turn("that's it for today", reply="See you tomorrow!").end()
    assert user.resume().context.splitlines()[1:7] == [
        f"Task: {FEATURE}",
        "Branch: main (2 files uncommitted)",
        "Files: refunds.py (new), invoice.py (new)",
        "Check: `pytest tests` failed (2 failed), and files were edited since",
        f'Agent last said: "{ACCOUNT.replace(". ", ". … ")}"',
        "More: hotctx brief",
    ]
    cache = user.json("show")["hot_cache"]
    assert (cache["active_task"]["status"], cache["status_is_sure"]) == ("in-progress", False)
    assert cache["git"] == {"uncommitted": 2, "unpushed": None, "pull_request": None}
    assert (cache["check"]["result"], cache["check"]["edited_since"]) == ("failed", True)
    assert [(task["status"], task["observed"]) for task in user.json("tasks")] == [(None, "check failed")]
    user.sh("git add invoice.py && git commit -qm Invoice")
    assert "Branch: main (1 file uncommitted)\n" in user.resume().context
    user.sh("git add refunds.py && git commit -qm Refunds")
    assert "Branch: main\n" in user.resume().context


def test_uncommitted_work_stays_open_until_it_is_committed(user, session):
    session.turn(FEATURE, "refunds.py", reply=ACCOUNT).turn(SIDE, "LICENSE", reply="Bumped it.")
    user.sh("git add LICENSE && git commit -qm Year")
    assert f"Also open: {FEATURE} (uncommitted)\n" in user.resume().context
    assert "Also open" not in session.start("compact").context
    user.sh("git add refunds.py && git commit -qm Refunds && echo later >> refunds.py")
    assert "Also open" not in user.resume().context
    assert user.json("tasks", "--open") == []


def test_the_banner_for_finished_work_is_one_line(user, session):
    user.run("config", "distill", "off")
    session.turn(FEATURE, "refunds.py", reply="Refunds can now be partial.").end()
    assert len(user.resume().notice.splitlines()) > 1
    user.sh("git add refunds.py && git commit -qm Refunds")
    start = user.resume()
    assert start.notice == f"Resuming from last session (just now). Task: {FEATURE} [committed]"
    assert "Refunds can now be partial." in start.context
    assert "Git: nothing uncommitted." in user.run("brief").stdout


@pytest.mark.parametrize("by_agent", [False, True])
def test_stashed_work_is_not_called_committed(user, session, by_agent):
    session.turn(FEATURE, "refunds.py", reply="Refunds can now be partial.")
    stash = "git stash -qu && echo x > other.py && git add other.py && git commit -qm Other"
    if by_agent:
        session.prompt("stash it")
        session.bash("git stash -qu")
        session.stop("Stashed.")
    else:
        user.settle()
        user.sh(stash)
    assert "[committed]" not in user.resume().notice
    assert [task["observed"] for task in user.json("tasks")] == [None]
    assert "nothing uncommitted" not in user.run("brief").stdout


def test_a_check_is_known_to_be_outdated_by_the_users_own_edit(user, session):
    session.prompt(FEATURE)
    session.write("refunds.py")
    session.tool("Bash", {"command": "pytest"}, {"stdout": "==== 3 passed in 0.12s ===="})
    session.stop(ACCOUNT)
    assert "edited since" not in user.resume().context
    user.sh("echo more >> refunds.py")
    assert "passed (3 passed), and files were edited since\n" in user.resume().context
