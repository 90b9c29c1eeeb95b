"""`/hot`, `/remember` and `/forget` in the real Claude Code."""

import json

import pytest

from tests.support import claude
from tests.support.agents import recorded
from tests.support.scripted_api import ScriptedApi
from tests.support.terminal import Terminal

TASK, RULE = "Add rate limiting to the upload endpoint", "Never edit the generated client in this repo"


@pytest.fixture(autouse=True)
def work(user):
    user.session().turn(TASK, "limiter.py")
    user.run("remember", "--project", "The Heron queue is in Oslo")


@pytest.mark.parametrize(("version", "ready"), [(claude.NEW, "shift+tab"), (claude.OLD, "shortcuts")])
def test_they_answer_on_a_terminal_without_a_model_turn(user, version, ready):
    known = {"hasCompletedOnboarding": True, "projects": {str(user.repo): {"hasTrustDialogAccepted": True}}}
    (user.home / ".claude.json").write_text(json.dumps({**known, "officialMarketplaceAutoInstallAttempted": True}))
    with ScriptedApi() as api, Terminal(claude.executable(version), user.repo, claude.environment(user, api)) as screen:
        screen.wait(ready)
        screen.enter(f"/remember {RULE}")
        screen.wait("To take it back")
        screen.enter("/forget heron queue")
        screen.wait("Forgot project")
        assert not [request for request in api.requests if "hotctx" in str(request["messages"])]
        replies = len(recorded(user, "reply"))
        screen.enter("carry on then")
        screen.wait(lambda: len(recorded(user, "reply")) > replies)
        user.settle()
    seen = next(text for text in map(claude.text_of, api.requests) if TASK in text and "carry on then" in text)
    assert (seen.count(RULE), seen.count("has withdrawn")) == (1, 1)
    assert [fact["text"] for fact in user.json("facts")] == [RULE]  # Though persist saw its prompt blocked.
    assert b"heron" not in user.stored().lower()
    assert user.json("show")["hot_cache"]["active_task"]["description"] == TASK


def test_in_print_mode_the_new_client_prints_the_answer(user):
    with ScriptedApi() as api:
        assert f"Task: {TASK}" in claude.run(user, api, "/hot")
        assert "Forgot project" in claude.run(user, api, "/forget heron queue")
    assert not api.requests


def test_in_print_mode_the_old_client_has_the_model_tell_it(user):
    with ScriptedApi() as api:
        claude.run(user, api, "/forget heron queue", version=claude.OLD)
    assert any("hotctx: Forgot project" in claude.text_of(request) for request in api.requests)
    assert b"heron" not in user.stored().lower()
