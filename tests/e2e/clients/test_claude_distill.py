import json
import shlex
import time

import pytest

from tests.support import claude
from tests.support.scripted_api import PLACEHOLDER_KEY, REFUSAL, SILENCE, ScriptedApi, client_env, say
from tests.support.transcripts import Transcript

TASK = "Add a discount code field to the checkout form"
FOUND = {"task": "Let shoppers redeem discount codes", "status": "done", "decisions": ["Codes never stack"]}
ANSWER = say(json.dumps(FOUND))


def connect(user, api, version=claude.NEW):
    """Put the client on the user's PATH, logged in to the scripted API."""
    program = user.folder / "bin" / "claude"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.join(claude.executable(version))} "$@"\n')
    program.chmod(0o755)
    user.env.update(client_env(api, user.home, f"{program.parent}:{user.env['PATH']}"))
    user.run("install")


def calls(api):
    return [request for request in api.asides if "from which a programmer resumes" in claude.text_of(request)]


def task(user):
    return user.json("show")["hot_cache"]["active_task"]["description"]


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_the_call_sends_only_the_digest_and_sets_nothing_off(user, version):
    (user.home / "private.txt").write_text("A private file")
    with ScriptedApi([say("Added.")], aside=ANSWER) as api:
        connect(user, api, version)
        with (user.home / ".claude" / "CLAUDE.md").open("a") as file:
            file.write("\nA standing instruction\n")
        settings = json.loads(user.settings.read_text())
        settings["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": "echo >> ~/starts"}]})
        user.settings.write_text(json.dumps(settings))
        user.run("config", "distill", "on")
        claude.run(user, api, f"{TASK}, as in @{user.home}/private.txt", version=version)
    (call,) = calls(api)
    sent = claude.text_of(call)
    assert user.run("show", "--digest").stdout.strip() in sent
    assert "haiku" in call["model"]
    assert "A private file" not in sent
    assert "A standing instruction" not in sent
    assert (user.home / "starts").read_text() == "\n"
    assert len(list(user.state.glob("projects/*/journals/*"))) == 1
    assert (
        len([path for path in user.home.glob(".claude/projects/*/*.jsonl") if b"Digest of" in path.read_bytes()]) == 0
    )
    assert (task(user), user.errors()) == (FOUND["task"], "")
    assert user.json("status")["distill"] == {"enabled": True, "calls": 1, "tokens": 420, "limit": 40, "failures": {}}


def test_it_is_opt_in_runs_once_for_a_digest_and_yields_to_the_user(user):
    answer = {
        **FOUND,
        "status": "in-progress",
        "decisions": ["Codes never stack", "Use postgres://app:hunter2hunter2@db/shop"],
    }
    with ScriptedApi(aside=say(json.dumps(answer))) as api:
        connect(user, api)
        session = user.session().turn(TASK)
        session.end()
        user.run("config", "distill", "on")
        session.turn("continue")
        assert calls(api) == []
        session.send("PreCompact", trigger="auto")
        user.settle()
        session.end()
        assert (len(calls(api)), task(user)) == (1, FOUND["task"])
        user.run("forget", "Codes never stack")
        assert (len(calls(api)), task(user)) == (1, FOUND["task"])
        user.run("task", "Ship the codes")
        session.turn("continue").end()
        assert (len(calls(api)), task(user)) == (2, "Ship the codes")
    assert b"hunter2" not in user.stored()
    assert b"never stack" not in user.stored()


def test_nothing_waits_for_the_model(user):
    with ScriptedApi(aside=SILENCE) as api:
        connect(user, api)
        user.run("config", "distill", "on")
        user.session().turn(TASK).send("SessionEnd", reason="other")
        deadline = time.monotonic() + 60
        while not calls(api):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        user.run("next", "Ask about stacking")  # This needs the project's lock.
        assert TASK in user.session().start().notice
        api.aside = ANSWER
        api.released.set()
        user.settle()
    assert (task(user), user.json("show")["hot_cache"]["next"]) == (FOUND["task"], "Ask about stacking")


@pytest.mark.parametrize(("reply", "cause"), [(say("Here you go"), "not JSON"), (REFUSAL, "refused")])
def test_a_bad_answer_leaves_the_snapshot_and_shows_in_status(user, reply, cause):
    with ScriptedApi(aside=reply) as api:
        connect(user, api)
        user.run("config", "distill", "on")
        user.session().turn(TASK).end()
    assert task(user) == TASK
    assert cause in user.run("status").stdout


def test_a_login_that_hooks_are_not_given_is_named_with_its_cure(user):
    with ScriptedApi(aside=ANSWER) as api:
        connect(user, api)
        user.run("config", "distill", "on")
        login = {"CLAUDE_CODE_OAUTH_TOKEN": PLACEHOLDER_KEY}
        stored = {"accessToken": "of-another-account", "scopes": ["user:inference"], "expiresAt": 4e12}
        (user.home / ".claude" / ".credentials.json").write_text(json.dumps({"claudeAiOauth": stored}))
        without_key = {"ANTHROPIC_AUTH_TOKEN": "", **login}
        claude.run(user, api, TASK, env=without_key)
        assert calls(api) == []
        for report in (user.run("status"), user.run("doctor", status=1)):
            assert "no model was asked: Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from its hooks" in report.stdout
        user.settings.write_text(json.dumps({**json.loads(user.settings.read_text()), "env": login}))
        claude.run(user, api, TASK, env=without_key)
    assert (len(calls(api)), task(user), set(api.keys)) == (1, FOUND["task"], {PLACEHOLDER_KEY})
    user.run("doctor")


def add_settings(path, **settings):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({**(json.loads(path.read_text()) if path.exists() else {}), **settings}))


@pytest.mark.parametrize(("place", "version"), [("project", claude.NEW), ("project", claude.OLD), ("flag", claude.NEW)])
def test_the_call_has_the_key_that_the_session_s_settings_name(user, place, version):
    with ScriptedApi(aside=ANSWER) as api:
        connect(user, api, version)
        user.run("config", "distill", "on")
        del user.env["ANTHROPIC_AUTH_TOKEN"]
        add_settings(user.settings, apiKeyHelper="echo personal-key")
        if place == "project":
            add_settings(user.repo / ".claude" / "settings.json", apiKeyHelper="echo work-key")
        flag = ["--settings", '{"apiKeyHelper": "echo work-key"}'] if place == "flag" else []
        claude.run(user, api, TASK, *flag, version=version, env={"ANTHROPIC_AUTH_TOKEN": ""})
    assert (len(calls(api)), set(api.keys), user.errors()) == (1, {"work-key"}, "")
    assert b"work-key" not in user.stored()


def test_a_key_that_was_declined_is_not_billed(user):
    key = "a-key-that-the-user-was-asked-about"
    with ScriptedApi(aside=ANSWER) as api:
        connect(user, api)
        user.run("config", "distill", "on")
        add_settings(user.home / ".claude.json", customApiKeyResponses={"approved": [], "rejected": [key[-20:]]})
        user.session(env={"ANTHROPIC_API_KEY": key}).turn(TASK).end()
    assert (len(calls(api)), set(api.keys)) == (1, {PLACEHOLDER_KEY})


def test_settings_for_the_work_make_the_call_no_dearer_and_the_client_need_not_be_on_the_path(user):
    with ScriptedApi(aside=ANSWER) as api:
        user.run("install", "--distill")
        user.env["PATH"] = "/usr/bin:/bin"
        dear = {"CLAUDE_CODE_EFFORT_LEVEL": "max", "MAX_THINKING_TOKENS": "30000"}
        add_settings(user.settings, permissions={"defaultMode": "plan"}, advisorModel="opus", env=dear)
        claude.run(user, api, TASK)
        (call,) = calls(api)
        assert ("haiku" in call["model"], call["tools"], call["output_config"]["effort"]) == (True, [], "low")
        assert call["max_tokens"] <= 4000
        add_settings(user.settings, availableModels=["opus", "sonnet"])
        claude.run(user, api, "Translate the checkout page into Dutch")
    assert len(calls(api)) == user.json("status")["distill"]["calls"] == 1
    assert "`availableModels` lacks haiku" in user.run("doctor", status=1).stdout


def test_a_killed_session_is_not_noted_through_the_next_one_s_provider(user):
    with ScriptedApi(aside=ANSWER) as private, ScriptedApi(aside=ANSWER) as api:
        connect(user, api)
        user.run("config", "distill", "on")
        user.run("config", "distill_idle_seconds", "1")
        user.session(env={"ANTHROPIC_BASE_URL": private.url}).prompt(TASK)
        time.sleep(1.1)
        user.resume()
        user.settle()
    assert calls(api) == []
    assert "started with another provider or login" in user.run("status").stdout


def test_import_distills_when_asked(user):
    past = Transcript(user.folder / "past.jsonl", at=1_750_000_000, branch="old").turn(TASK)
    with ScriptedApi(aside=ANSWER) as api:
        connect(user, api)
        assert FOUND["task"] in user.run("import", "--distill", "--dry-run", past.path).stdout
        assert b"discount" not in user.stored()
        for _ in range(2):
            assert FOUND["task"] in user.run("import", "--distill", past.path).stdout
    assert (len(calls(api)), task(user)) == (2, FOUND["task"])
