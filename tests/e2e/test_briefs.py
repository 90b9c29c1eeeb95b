"""When the brief arrives by itself, and `hotctx brief`, through the installed hooks and command."""

import pytest

from hotctx import tokens
from tests.support.players import PLAYERS

REQUEST = "Add partial refunds on invoices. Don't touch the v1 API."
DEAD_END = "Storing refunds as negative invoices broke the tax report, so I reverted that."
HEADING = "The record of this task so far. A record, not a request."
NOTICE = "hotctx: Gave the agent the brief of this task: Add partial refunds on invoices"


@pytest.fixture
def first(user):
    session = user.session()
    session.turn(REQUEST, "src/refunds.py", "README.md", reply=f"{DEAD_END} Own table, or a column?")
    session.turn("own table", "src/refunds.py", reply="Steps 1 and 2 are done. Steps 3-5 remain.")
    session.end()
    return session


def begun(user, **options):
    session = user.session(**options)
    assert "The record of" not in session.start().context
    return session


def read(session, name, **fields):
    call = {"tool_name": "Read", "tool_input": {"file_path": str(session.cwd / name)}, "tool_response": {}}
    return session.send("PostToolUse", **call, **fields)


def test_a_first_request_brings_it_unless_it_is_other_work(user, first):
    carrying_on = ("continue", "next step", "where were we?", "yes", "now the webhook for partial refunds")
    other = ("Add a dark theme to the settings page", "why is the docker build so slow?", "hello", "/model")
    for prompt in (*carrying_on, *other):
        answer = user.session()
        answer.start()
        answer = answer.prompt(prompt)
        assert (HEADING in answer.context, NOTICE in answer.notice) == (prompt in carrying_on,) * 2, prompt
        for journal in user.state.glob("projects/*/journals/*"):  # So that the next start is handed the same.
            if first.id not in journal.read_text():
                journal.unlink()


def test_the_words_of_its_opening_request_bring_it_whatever_its_name(user, first):
    user.run("task", "Billing ticket 88")
    assert DEAD_END in begun(user).prompt("Add a webhook for partial refunds on invoices").context


def test_it_comes_once_and_again_after_a_compaction(user, first):
    session = begun(user)
    session.prompt("good morning")
    assert DEAD_END in session.prompt("carry on").context
    assert read(session, "src/refunds.py").output == {}
    session.stop()
    assert session.prompt("keep going with the partial refunds, but amounts must stay integers").output == {}
    session.write("src/amounts.py")
    session.send("PreCompact", trigger="auto")
    compacted = session.start("compact")
    assert all(text in compacted.context for text in (HEADING, REQUEST, DEAD_END, "must stay integers"))
    assert NOTICE in compacted.notice
    assert session.prompt("continue").output == {}
    assert len(user.json("tasks")) == 1


def test_going_on_with_other_work_brings_none(user, first):
    session = begun(user)
    session.prompt("Add a dark theme to the settings page")
    assert session.prompt("continue").output == {}
    session.write("theme.css")
    session.stop()
    session.send("PreCompact", trigger="manual")
    assert DEAD_END not in session.start("compact").context


def test_a_return_and_the_command_resume_bring_it(user, first):
    begun(user).turn("Add a dark theme to the settings page", "theme.css").end()
    returning = begun(user)
    answer = returning.prompt("back to the partial refunds")
    assert DEAD_END in answer.context
    assert len(answer.notice.splitlines()) == 1
    returning.stop()
    user.run("resume", "dark theme")
    assert f"{HEADING}\n" in (context := returning.prompt("go on").context)
    assert "user: Add a dark theme" in context


def test_a_file_of_the_task_brings_it_but_not_to_a_subagent(user, first):
    session = begun(user)
    session.prompt("Add type annotations to every module")
    assert "The record of" not in read(session, "README.md").context
    assert DEAD_END not in read(session, "src/refunds.py", agent_id="helper").context
    answer = read(session, "src/refunds.py")
    assert (DEAD_END in answer.context, answer.notice) == (True, NOTICE)
    assert "The record of" not in session.write("src/refunds.py").context


def test_only_the_latest_task_and_open_ones_claim_their_files(user, first):
    user.run("block", "No credentials for staging")
    begun(user).turn("Add a dark theme to the settings page", "theme.css").end()
    assert DEAD_END in read(begun(user), "src/refunds.py").context
    user.run("done", "partial refunds")
    begun(user).turn("Fix the typo on the login screen", "login.html").end()
    assert "The record of" not in read(begun(user), "src/refunds.py").context


def test_a_resumed_conversation_gets_only_what_has_changed(user, first):
    assert first.start("resume").context == ""
    assert first.prompt("continue").output == {}
    first.stop()
    user.sh("git add . && git commit -qm Refunds")
    assert "new commits since" in (context := first.start("resume").context)
    assert "Task:" not in context
    first.end()
    begun(user).turn("continue", "src/webhook.py", reply="The webhook is in.").end()
    assert "The webhook is in." in first.start("resume").context


@pytest.mark.parametrize("agent", ["codex", "gemini", "opencode"])
def test_it_holds_all_sessions_and_agents(user, first, agent):
    second = PLAYERS[agent](user)
    second.start()
    assert DEAD_END in second.prompt("finish what it was doing").context
    second.write("src/webhook.py")
    second.stop("The webhook is in. The admin page remains.")
    brief = user.run("brief").stdout
    assert brief.index(REQUEST) < brief.index(DEAD_END) < brief.index("The webhook is in")


def test_git_is_read_when_it_is_given(user, first):
    def git_line():
        return user.run("brief").stdout.splitlines()[-1]

    assert git_line() == "Git: 2 files uncommitted."
    user.sh("git branch -M main && git clone -q --bare . ../remote && git remote add origin ../remote && git fetch -q")
    user.sh("git add src && git commit -qm Refunds")
    assert git_line() == "Git: 1 file uncommitted, 1 commit not pushed."
    user.sh("git clone -q ../remote ../other && cd ../other && echo x >> README.md && git commit -qam X && git push -q")
    user.sh("git fetch -q")
    assert git_line().endswith("not pushed. origin/main has since changed README.md.")


def test_the_command_finds_a_task_or_a_session(user, first):
    second = begun(user).turn("Add a dark theme to the settings page", "theme.css")
    refunds = user.json("brief", "partial", "refunds")
    assert (DEAD_END in refunds["brief"], refunds["session_id"]) == (True, first.id)
    assert user.json("brief", refunds["task_id"], cwd=user.home) == refunds
    assert DEAD_END in user.run("brief", first.id[:8]).stdout
    assert user.json("show")["brief"] == user.json("brief")["brief"] != refunds["brief"]
    second.turn("Unrelated: fix the crash in the CSV export", "export.py")
    assert all(text in user.run("brief", second.id[:8]).stdout for text in ("dark theme", "CSV export"))
    assert "no task matches" in user.run("brief", "zebra", status=1).stderr


def test_a_long_one_is_cut_to_its_budget_and_points_to_the_whole(user):
    session = user.session()
    for turn in range(4):
        reply = " ".join(f"Refund case {turn}-{number} is now covered by a rule of its own." for number in range(60))
        session.turn("keep going" if turn else REQUEST, "src/refunds.py", reply=reply)
    cut, whole = user.json("brief")["brief"], user.json("brief", "--full")["brief"]
    assert 850 < tokens.count(cut) <= 1000
    assert whole.count("is now covered") == 240


def test_what_was_forgotten_leaves_it(user, first):
    user.run("forget", "negative invoices")
    assert b"negative invoices" not in user.stored()
    assert REQUEST in begun(user).prompt("continue").context


def test_a_handoff_carries_it_and_warns_of_what_stays_behind(user, first):
    written = user.run("handoff", user.folder / "handoff.md")
    assert "won't have the uncommitted changes to " in written.stderr
    colleague = user.make_repo("elsewhere/api")

    def take():
        return user.run("import", user.folder / "handoff.md", cwd=colleague)

    take()
    user.run("decide", "Refunds need a reason", cwd=colleague)
    take()
    brief = begun(user, cwd=colleague).prompt("continue").context
    assert brief.count(DEAD_END) == 1
    assert all(text in brief for text in (REQUEST, "won't have", "Decision: Refunds need a reason"))
    text = (user.folder / "handoff.md").read_text()
    (user.folder / "handoff.md").write_text(text.replace("**Branch:** `", "**Branch:** `old/"))
    take()
    assert len(user.json("tasks", cwd=colleague)) == 2
    user.run("forget", "negative invoices", cwd=colleague)
    assert "negative invoices" not in user.run("brief", "--full", cwd=colleague).stdout
