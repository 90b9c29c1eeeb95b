"""Days with interruptions, through the installed hooks."""

from hotctx import tokens
from tests.e2e.test_distill import LocalModel
from tests.support.clock import DAY, shifted

FEATURE = "Add retry with exponential backoff to the webhook sender"
DECISION, BLOCKER, NEXT = "Keep the attempts in memory", "Staging has no signing key", "Write the migration guide"
LEFT = f"Half of it works.\nDecision: {DECISION}\nBlocker: {BLOCKER}\nNext: {NEXT}"
SIDE, QUESTION = "Bump the year in LICENSE", "what does the README say about install?"
UNCOMMITTED = f"{SIDE} (uncommitted)"
OTHER = "Export invoices as CSV"


def begun(user, **options):
    session = user.session(**options)
    session.start()
    return session


def interrupted(user):
    return begun(user).turn(FEATURE, "sender.py", reply=LEFT).turn(SIDE, "LICENSE", reply="Bumped the year.")


def shown(user, **options):
    return user.json("show", **options)["hot_cache"]


def names(user, *arguments, **options):
    return [task["description"] for task in user.json("tasks", *arguments, **options)]


def test_an_interrupted_feature_stays_open_and_a_prompt_resumes_it(user):
    interrupted(user).turn(QUESTION, reply="Use pip.").end()
    later = user.session()
    start = later.start()
    assert f"Task: {SIDE}" in start.context
    assert f"Also open: {FEATURE}" in start.context
    assert f"Also open: {FEATURE}" in start.notice
    assert DECISION not in start.context.partition("\n\n")[0]
    assert (shown(user)["also_open"], names(user)) == ([FEATURE], [SIDE, FEATURE])
    assert "Also open" not in user.resume(env=shifted(15 * DAY)).context

    back = later.prompt("back to the retry work")
    assert all(text in back.context for text in (FEATURE, DECISION, BLOCKER, NEXT))
    assert FEATURE in back.notice
    assert tokens.count(back.context) <= 200
    later.stop("Where shall I begin?")
    assert FEATURE not in later.prompt("add jitter to the retry delay").context
    later.write("sender.py")
    later.stop("Added.")
    now = shown(user)
    assert (now["active_task"]["description"], now["blockers"], now["next"]) == (FEATURE, [BLOCKER], NEXT)
    assert (now["also_open"], names(user)) == ([UNCOMMITTED], [FEATURE, SIDE])
    assert [file["path"] for file in now["working_files"]] == ["sender.py"]
    assert not user.errors()


def test_resume_and_done_reach_a_running_session(user):
    running = interrupted(user).turn(OTHER, "export.py", reply="Begun.\nNext: Quote the commas")
    assert "2 tasks match" in user.run("resume", "the", status=1).stderr
    assert BLOCKER in user.run("resume", "retry").stdout
    user.run("decide", "Give up after a day")
    now = shown(user)
    assert (now["recent_decisions"], now["also_open"]) == ([DECISION, "Give up after a day"], [OTHER, UNCOMMITTED])
    assert "Give up after a day" in running.prompt("go on").context
    running.stop("Looking.")
    assert shown(user)["active_task"]["description"] == FEATURE

    user.run("done", "csv")
    now = shown(user)
    assert (now["active_task"]["description"], now["also_open"]) == (FEATURE, [UNCOMMITTED])
    user.run("done")
    running.turn(QUESTION, reply="Use pip.").end()
    listed = user.json("tasks")
    assert {task["description"]: task["status"] for task in listed} == {FEATURE: "done", OTHER: "done", SIDE: None}
    assert list(listed[0]) == [
        "id",
        "description",
        "status",
        "project",
        "branch",
        "observed",
        "updated",
        "open",
        "reason",
    ]
    assert shown(user)["blockers"] == []

    user.lose_database()
    assert user.json("tasks") == listed
    assert not user.errors()


def test_a_kill_a_clear_and_a_compaction_lose_no_task(user):
    killed = begun(user)
    killed.prompt(FEATURE)
    killed.write("sender.py")
    killed.prompt(f"Next: {NEXT}")
    killed.stop("Noted.")
    killed.prompt(SIDE)
    killed.write("LICENSE")
    second = user.session()
    at_once = second.start().context
    assert all(text in at_once for text in (f"Also open: {FEATURE}", f"Task: {SIDE}"))
    assert shown(user)["also_open"] == [FEATURE]
    second.turn("Fix the typo in the contributing guide", "CONTRIBUTING.md", reply="Fixed.").end("clear")
    third = user.session()
    assert f"Also open: {FEATURE}" in third.start("clear").context
    third.turn("let's continue with the backoff", reply="Ready.")
    assert f"Task: {FEATURE}" in third.start("compact").context
    assert not user.errors()


def test_tasks_keep_to_their_branch_and_scripts_to_themselves(user):
    beside = begun(user)
    interrupted(user)
    script = begun(user, env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"})
    script.turn(OTHER, "export.py", reply="Begun.\nNext: Quote the commas").end()
    assert shown(user)["also_open"] == [FEATURE]
    user.sh("git worktree add -q ../other -b other")
    there = user.repo.parent / "other"
    elsewhere = begun(user, cwd=there).turn("Speed up the search index", "index.py")
    assert shown(user, cwd=there)["also_open"] == []
    assert BLOCKER not in elsewhere.prompt("back to the retry work").context
    elsewhere.stop()
    user.sh("git branch -m trunk")
    assert BLOCKER in beside.prompt("back to the retry work").context
    assert FEATURE in names(user, "--all-projects", cwd=user.home)


def test_tasks_outlive_their_journals_but_not_forget_or_clear(user):
    interrupted(user).end()
    user.prune()
    assert b"Half of it" in user.stored()
    assert b'"kind":"prompt"' not in user.stored()
    user.lose_database()
    user.run("forget", BLOCKER)
    assert b"signing" not in user.stored()
    assert b" sign " not in user.stored()
    assert NEXT in begun(user).prompt("back to the retry work").context
    user.run("forget", FEATURE)
    assert b"backof" not in user.stored()
    user.run("clear", "--yes")
    assert names(user) == []
    assert b"migration" not in user.stored()


def test_the_model_is_shown_the_open_tasks_and_says_which_this_is(user):
    interrupted(user).end()
    feature = user.json("tasks")[1]["id"]
    model = LocalModel(user)
    model.answer({"task": FEATURE, "status": "blocked", "decisions": ["Log to stderr"], "continues": feature})
    begun(user).turn("Report undelivered events to the operator", "alerts.py").end()
    assert f"{feature}: {FEATURE}" in model.calls[-1]
    assert (names(user), shown(user)["recent_decisions"]) == ([FEATURE, SIDE], ["Log to stderr", DECISION])

    model.answer({"task": "Drop Python 2", "status": "done", "continues": "new"})
    begun(user).turn("drop the compatibility shims", "sender.py").end()
    now = shown(user)
    assert (now["active_task"]["description"], now["blockers"], now["also_open"]) == (
        "Drop Python 2",
        [],
        [FEATURE, UNCOMMITTED],
    )

    model.answer({"task": FEATURE, "status": "done", "continues": feature})
    begun(user).turn("back to the retry work", "sender.py", reply="It is in.").end()
    assert [task["status"] for task in user.json("tasks")] == ["blocked", "done", None]  # What was stated stands.
    assert not user.errors()


def test_a_task_begun_by_hand_after_done_reaches_the_running_session(user):
    session = user.session().turn("Translate the checkout page into Dutch", "nl.po")
    user.run("done")
    user.run("task", "Move the invoices to Postgres")
    assert "Move the invoices to Postgres" in session.prompt("go ahead").context
    session.write("schema.sql")
    session.stop()
    assert user.json("show")["hot_cache"]["active_task"]["description"] == "Move the invoices to Postgres"
