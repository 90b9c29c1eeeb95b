"""Work goes from Claude Code to each other agent and back, in the real clients."""

import os
import signal
import time

import pytest

from tests.support import claude
from tests.support.agents import CLIENTS
from tests.support.scripted_api import ScriptedApi, say, tool

TASK = "Add rate limiting to the upload endpoint"
DECISION = "Use a token bucket per API key"
BLOCKER = "Should the limits live in Redis or in memory?"
REPLY = f"The limiter is wired in.\nDecision: {DECISION}\nBlocker: {BLOCKER}"
RULE = "Always write commit messages in the imperative"
FACT = "The invoice exporter reads its currency rates from the treasury feed"


@pytest.fixture(params=CLIENTS)
def client(request, user):
    client = CLIENTS[request.param](user)
    client.install()
    return client


def in_claude_code(user):
    user.run("install")
    with ScriptedApi() as api:
        claude.run(user, api, "hello")
    return claude.text_of(api.requests[0])


def test_work_from_claude_code_is_in_the_first_request_with_the_blend_and_recall(user, client):
    user.run("install")
    with ScriptedApi([tool("Write", file_path=str(user.repo / "limiter.py"), content="x"), say(REPLY)]) as api:
        claude.run(user, api, TASK)
    user.run("remember", RULE, "--global", "--kind", "directive")
    user.run("remember", FACT)
    newer = user.folder / "newer.md"
    newer.write_text(
        "".join(f"- Warehouse {name * 3} ships on day {ord(name)}\n" for name in "abcdefghijklmnopqrstuvwx")
    )
    user.run("ingest", newer)
    assert FACT not in user.run("context", "--explain").stdout

    seen = client.run("Where does the invoice exporter get its currency rates?").seen()

    for expected in (TASK, "limiter.py (new)", DECISION, BLOCKER, RULE, FACT):
        assert seen.count(expected) == 1
    assert user.errors() == ""


def test_work_done_there_is_in_claude_code_s_first_request(user, client):
    (user.repo / "settings.ini").write_text("limit = none\n")
    user.sh("git add . && git commit -qm 'Add settings'")
    steps = [
        client.create("limiter.py"),
        client.edit("README.md", "# Demo", "# Uploads"),
        client.edit("absent.py", "a", "b"),
        client.shell("echo 'limit = 10' > settings.ini"),
        client.shell("git commit -m 'Never made' -- nothing.txt"),
        REPLY,
    ]
    client.run(TASK, steps)

    seen = in_claude_code(user)

    for expected in (f"Task: {TASK} [", "limiter.py (new)", "README.md", "settings.ini", DECISION, BLOCKER):
        assert expected in seen[seen.index("Resuming from last session") :].partition("or Next:")[0]
    assert b"absent.py" not in user.stored()
    assert b"Never made" not in user.stored()
    assert f"last session in {client.title}" in user.resume().notice
    assert user.errors() == ""


def test_a_session_killed_in_mid_turn_is_resumed(user, client):
    def kill():
        deadline = time.monotonic() + 60
        while b"limiter.py" not in user.stored() and time.monotonic() < deadline:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
        return "Too late."

    with client.launched(TASK, [client.create("limiter.py"), kill]) as (process, _):
        assert process.wait(180) == -signal.SIGKILL
    assert all(expected in user.run("show").stdout for expected in (TASK, "limiter.py"))


def test_a_scripted_run_does_not_displace_the_user_s_own_work(user, client):
    user.session().turn(TASK, "limiter.py")
    client.run("Translate the changelog into French", [client.create("journal.fr")])
    assert b"journal.fr" in user.stored()
    assert TASK in user.resume().context


def test_both_scopes_give_one_record_and_one_injection(user, client):
    client.install("--scope", "project")
    client.trust_project()
    client.run(TASK, [client.create("limiter.py"), REPLY])
    assert client.run("hello").seen().count("Resuming from last session") == 1
    journals = b"".join(path.read_bytes() for path in user.state.glob("projects/*/journals/*"))
    assert (journals.count(b'"kind":"prompt"'), journals.count(b'"kind":"file"')) == (2, 1)


def test_the_project_scope_works_alone(user, client):
    client.install("--scope", "project")
    client.trust_project()
    user.run("uninstall", "--agent", client.agent)
    client.run(TASK, [client.create("limiter.py")])
    assert "limiter.py" in user.run("show").stdout


def test_the_client_works_on_when_hotctx_is_gone(user, client):
    for place in user.json("status")["installed"]:
        with open(place["path"], "r+") as file:
            text = file.read().replace("/hotctx_hook.py", "/gone/hotctx_hook.py")
            file.seek(0)
            file.write(text)
    model = client.run(TASK, [client.create("limiter.py"), "All is well."])
    assert "All is well." in model.output
    assert not any(word in model.output.lower() for word in ("hotctx", "failed"))
    assert TASK.encode() not in user.stored()
