"""Correcting the memory from inside a session, through the installed hooks."""

import json
import shlex
import time

from hotctx import capture, tokens
from hotctx.system import fsutil, layout

RULE, OTHER = "Never push to main", "Don't use tabs in Bob's files"
TASK = "Add rate limiting to the upload endpoint"


def texts(user):
    return [fact["text"] for fact in user.json("facts")]


def undo(user, notice):
    user.run(*shlex.split(notice.partition("To bring it back: hotctx ")[2]))


def test_a_prompt_retires_a_rule_and_the_undo_brings_it_back(user):
    user.run("remember", RULE)
    user.run("remember", "--project", OTHER)
    before = {(fact["id"], fact["kind"], fact["project"]) for fact in user.json("facts")}
    session = user.session().turn(TASK, "limiter.py")
    for unclear in ("forget that rule", "you can push to main in this repo now, forget that rule"):
        hint = session.prompt(unclear)
        assert all(text in hint.notice for text in ("still stored", "/forget", RULE))
        assert "no longer holds" not in hint.context
    assert texts(user) == [RULE, OTHER]

    first = session.prompt("you can push to main now, forget that rule")
    assert f"Retired this rule, for every project: {RULE}" in first.notice
    assert all(text in first.context for text in ("no longer holds", RULE))
    second = session.prompt("Forget this rule: never use tabs. From now on, always sign your commits.")
    session.stop()
    assert texts(user) == ["From now on, always sign your commits."]
    assert RULE not in (user.state / "CLAUDE.md").read_text()
    assert f"Task: {TASK}" in user.resume().context

    undo(user, first.notice)
    undo(user, second.notice.partition("\nhotctx: Remembered")[0])
    assert before <= {(fact["id"], fact["kind"], fact["project"]) for fact in user.json("facts")}
    assert RULE in (user.state / "CLAUDE.md").read_text()
    assert not user.errors()


def test_a_rule_just_stated_is_retired_without_being_named(user):
    session = user.session()
    session.prompt(f"/remember {RULE}")
    session.prompt("From now on, always sign your commits.")
    assert "Retired" in session.prompt("actually, scratch that").notice
    assert texts(user) == [RULE]


def test_forget_lists_removes_and_keeps_no_copy_of_its_text(user):
    for text in ("The Heron queue is in Oslo", "The Heron cache is in Lima"):
        user.run("remember", text)
    session = user.session()
    session.start()
    session.turn(TASK, "limiter.py")
    assert "nothing stored" in session.prompt("/forget Decision: the Osprey plan").notice
    assert "say what to forget" in session.prompt("/forget").notice
    listed = session.prompt("/forget Heron")
    assert listed.output["decision"] == "block"
    assert all(text in listed.notice for text in ("2 different items", "Oslo", "Lima"))
    assert "Forgot project: The Heron queue is in Oslo" in session.prompt('/hotctx:forget "heron queue"').notice

    told = session.prompt("carry on").context
    assert all(text in told for text in ("withdrawn", "Lima"))
    assert "Oslo" not in told
    assert "withdrawn" not in session.prompt("go on").context
    assert "Lima" in session.prompt("/forget --all Heron").notice
    session.stop()
    assert not any(word in user.stored().lower() for word in (b"heron", b"osprey", b"oslo"))
    assert f"Task: {TASK}" in user.resume().context
    assert not user.errors()


def test_no_transcript_brings_the_text_of_a_forget_in():
    typed = [{"kind": "prompt", "text": f"{command} the Osprey plan"} for command in ("/forget", " /hotctx:forget\n")]
    assert capture.prepare(typed, "/", "/") == [{"kind": "prompt", "text": "/forget"}] * 2


def test_a_slow_forget_outlives_its_hook(user):
    user.run("remember", RULE)
    session = user.session().turn(TASK, "limiter.py")
    (folder,) = user.state.glob("projects/*")
    with (folder / layout.WORKER_LOCK).open("w") as held:
        fsutil.lock(held.fileno())
        assert "in the background" in session.prompt("/forget push to main").notice
    deadline = time.monotonic() + 60
    while texts(user):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    with (folder / layout.WORKER_LOCK).open("w") as held:
        fsutil.lock(held.fileno())
        assert RULE.encode() not in user.stored()


def test_the_model_gets_what_remember_stored_with_the_next_prompt(user):
    session = user.session()
    assert "No snapshot here yet" in session.prompt("/hot").notice
    assert "Remembered" in session.prompt(f"/hotctx:remember {RULE}").output["reason"]
    assert session.prompt(TASK).context.count(RULE) == 1
    assert RULE not in session.prompt("Push it to main").context


def test_a_users_own_command_goes_to_the_model(user):
    user.run("remember", RULE)
    (user.repo / ".claude" / "commands").mkdir(parents=True)
    for name in ("hot", "forget"):
        (user.repo / ".claude" / "commands" / f"{name}.md").write_text("Do it my way\n")
    session = user.session()
    assert all("decision" not in session.prompt(prompt).output for prompt in ("/hot", "/forget push to main"))
    assert texts(user) == [RULE]


def test_show_all_has_what_a_session_gets(user):
    user.session().turn(TASK, "limiter.py")
    user.run("remember", RULE)
    user.run("remember", "Staging listens on port 5433")
    whole, plain = user.json("show", "--all"), user.json("show")
    assert {key: whole[key] for key in plain} == plain
    assert [each["text"] for each in whole["rules"] + whole["facts"]] == texts(user)
    given = tokens.count(user.resume().context) + tokens.count((user.state / "CLAUDE.md").read_text())
    assert abs(whole["tokens"]["total"] - given) <= 2, json.dumps(whole)
    shown = user.run("show", "--all").stdout
    assert all(text in shown for text in (TASK, RULE, "5433", f"Rules ({whole['tokens']['rules']} tokens)"))


def test_taking_a_fact_back_brings_a_hint_and_changes_nothing(user):
    session = user.session().turn(TASK, "limiter.py")
    session.prompt("remember that staging is on 5433")
    [fact] = user.json("facts")
    for prompt in ("scratch that", "forget that staging is on 5433", "please forget about staging 5433"):
        assert f"/forget {fact['id']}" in session.prompt(prompt).notice
    for prompt in ("forget the staging tests and ship it", "scratch that", "don't forget that staging is on 5433"):
        assert "/forget" not in session.prompt(prompt).notice
    assert texts(user) == [fact["text"]]
