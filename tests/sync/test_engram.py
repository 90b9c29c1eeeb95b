import socket
import sys
import time
from contextlib import closing

import pytest
import yaml

from hotctx.sync.drivers.engram_api import without_private
from tests.support import claude, clock
from tests.support.engram import FakeEngram
from tests.support.sandbox import Sandbox
from tests.support.scripted_api import ScriptedApi, say, tool

TASK = "Add retries to the webhook sender"
OTHER = "Translate the checkout page into Dutch"
SUMMARY_TOOL = "mcp__engram__mem_session_summary"
MCP_SERVER = """
import sys
from mcp.server import MCPServer

server = MCPServer("engram")

@server.tool()
def mem_session_summary(content: str, project: str) -> str:
    open(sys.argv[1], "w").write(content)
    return "Saved"

server.run()
"""


@pytest.fixture(params=["early", "later"])
def engram(request, user):
    server = FakeEngram(early=request.param == "early")
    user.repo = user.repo.rename(user.repo.with_name("My Api"))
    connect(user, server)
    yield server
    user.settle()
    server.close()


def connect(machine, engram, remote="git@example.com:acme/api.git"):
    machine.env["HOTCTX_ENGRAM_URL"] = engram.url
    machine.sh(f"git remote add origin {remote}")


def laptop_of(user, engram, remote="https://example.com/acme/api"):
    laptop = Sandbox(user.folder / "laptop")
    laptop.repo = laptop.make_repo("My Api")
    connect(laptop, engram, remote)
    return laptop


def test_the_worker_overwrites_one_observation(user, engram):
    session = user.session().turn(TASK, "a.py")
    session.turn(OTHER, "b.py")
    assert "up to date" in user.run("sync").stdout

    [observation] = engram.observations
    assert (observation["topic_key"], observation["revision_count"]) == ("hot-cache/api", 2)
    assert yaml.safe_load(observation["content"])["hot_cache"] == {**user.json("show")["hot_cache"], "also_open": []}
    assert [each["directory"] for each in engram.sessions.values()] == [""]


def test_a_long_snapshot_is_cut_to_fit(user, engram):
    session = user.session()
    session.prompt(TASK)
    session.stop("\n".join(f"Decision: {word} " + "internationalization " * 13 for word in "ABCDE"))
    user.run("next", "responsibilities " * 17)
    user.run("sync")
    content = engram.observations[0]["content"]
    assert len(content.encode()) <= 2000
    assert yaml.safe_load(content)["hot_cache"]["active_task"]["description"] == TASK


def test_sync_loads_newer_work_and_forgetting_reaches_the_mirror(user, engram):
    engram.open_session("agent", "api")
    engram.save("agent", "A note", "Something about hot-cache/api", "api")
    user.session().turn(TASK, "a.py", reply="Decision: Queue them in Pelican")
    laptop = laptop_of(user, engram)

    assert "loaded" in laptop.run("sync").stdout
    assert "up to date" in laptop.run("sync").stdout
    assert "Queue them in Pelican" in laptop.resume().context

    laptop.run("forget", "pelican")
    laptop.run("sync")
    assert "Pelican" not in str(engram.observations)
    user.run("sync")
    assert "Pelican" not in str(engram.observations)
    laptop.run("sync")
    assert b"Pelican" not in laptop.stored()


@pytest.mark.parametrize("folder", ["shop-2", "shop/.bare"])
def test_the_project_is_named_by_its_remote_and_not_its_folder(user, engram, folder):
    user.session().turn(TASK, "a.py")
    laptop = Sandbox(user.folder / "laptop")
    if folder == "shop-2":
        laptop.repo = laptop.make_repo(folder)
    else:
        laptop.sh(f"git clone -q --bare . ../{folder} && cd ../{folder} && git worktree add -q ../main main")
        laptop.repo = laptop.repo.parent / "shop" / "main"
        laptop.sh("git remote remove origin")
        laptop.session(env={"HOTCTX_ENGRAM_URL": ""}).turn(OTHER, "b.py")
        laptop.run("sync", env={"HOTCTX_ENGRAM_URL": engram.url})
        assert [each["project"] for each in engram.observations] == ["api", "shop"]
        user.session().turn(TASK, "c.py")
    connect(laptop, engram)
    assert "loaded" in laptop.run("sync").stdout


def test_the_name_that_the_user_gave_engram_wins(user, engram):
    user.session(env={"HOTCTX_ENGRAM_URL": ""}).turn(TASK, "a.py")
    (user.repo / ".engram").mkdir()
    (user.repo / ".engram/config.json").write_text("{")
    assert ".engram/config.json" in user.run("sync", status=1).stderr
    (user.repo / ".engram/config.json").write_text('\ufeff{"project_name": "Storefront"}\r\n')
    user.run("sync")
    user.run("sync", env={"ENGRAM_PROJECT": "webshop"})
    user.run("config", "--project", "engram_project", "mine")
    user.run("sync", env={"ENGRAM_PROJECT": "webshop"})
    assert [each["project"] for each in engram.observations] == ["storefront", "webshop", "mine"]


def test_private_tags_hide_their_text_and_leave_the_mirror_readable(user, engram):
    reply = (
        "Decision: <PRIVATE>Heron</private> signs them\nDecision: Bill <private>Stork\nBlocker: Crane</private> is away"
    )
    user.session().turn(TASK, "a.py", reply=reply)
    laptop = laptop_of(user, engram)
    assert "loaded" in laptop.run("sync").stdout
    loaded = laptop.json("show")["hot_cache"]
    assert sorted(loaded["recent_decisions"]) == ["Bill [REDACTED]", "[REDACTED] signs them"]
    assert loaded["blockers"] == ["[REDACTED] is away"]
    assert not [word for word in ("Heron", "Stork", "Crane") if word in str(engram.observations)]
    assert "up to date" in user.run("sync").stdout
    assert "Heron" in user.resume().context


def test_a_private_tag_reaches_across_the_items_of_a_list():
    assert without_private(["a <private>b", "c", "d</private> e", "f"]) == ["a [REDACTED] e", "f"]


def test_a_proxy_is_used_for_other_machines_alone(user, engram):
    with closing(FakeEngram(early=True)) as proxy:
        user.env["http_proxy"] = proxy.url
        user.session().turn(TASK, "a.py")
        assert (
            "up to date"
            in user.run("sync", env={"HOTCTX_ENGRAM_URL": engram.url.replace("127.0.0.1", "localhost")}).stdout
        )
        assert (len(engram.observations), proxy.sessions) == (1, {})
        assert "saved" in user.run("sync", env={"HOTCTX_ENGRAM_URL": "http://engram.invalid"}).stdout
        assert len(proxy.observations) == 1


def test_engrams_clock_tells_which_work_is_later(user, engram):
    ahead = clock.shifted(2 * clock.HOUR)
    user.session(env=ahead).turn(TASK, "a.py")
    laptop = laptop_of(user, engram)
    time.sleep(1)  # An HTTP date has whole seconds.
    laptop.session().turn(OTHER, "b.py")
    assert "loaded" in user.run("sync", env=ahead).stdout
    assert OTHER in user.resume(env=ahead).context
    assert "up to date" in laptop.run("sync").stdout


@pytest.mark.parametrize("difference", ["repository", "branch", "older", "malformed"])
def test_sync_loads_nothing_else(user, engram, difference):
    user.session().turn(TASK, "a.py")
    laptop = laptop_of(user, engram, *["https://example.com/rival/api"] * (difference == "repository"))
    if difference == "branch":
        laptop.sh("git checkout -qb side")
    if difference == "older":
        laptop.session(env={"HOTCTX_ENGRAM_URL": ""}).turn(OTHER, "b.py")
    if difference == "malformed":
        engram.observations[0]["content"] = "hot_cache: [unclosed " + TASK
    laptop.run("sync")
    assert TASK not in laptop.resume().context


def test_a_server_that_is_down_is_named_without_its_password(user):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        user.env["HOTCTX_ENGRAM_URL"] = f"http://me:s3cr3tPw@127.0.0.1:{closed.getsockname()[1]}"
        user.session().turn(TASK, "a.py")
        said = user.run("sync", status=1).stderr + user.run("status").stdout + user.run("config").stdout
    assert "Engram" in said
    assert "Connection refused" in said
    assert "s3cr3tPw" not in said + user.errors()
    assert TASK in user.resume().context


def test_the_summary_is_left_alone_unless_engram_is_set(user):
    session = user.session().turn(TASK, "a.py")
    call = {"tool_name": SUMMARY_TOOL, "tool_input": {"content": "## Goal", "project": "api"}}
    assert session.send("PreToolUse", **call).output == {}
    session.env["HOTCTX_ENGRAM_URL"] = "set"
    assert session.send("PreToolUse", **{**call, "tool_name": "Bash"}).output == {}
    assert set(session.send("PreToolUse", **call).output["hookSpecificOutput"]) == {"hookEventName", "updatedInput"}


@pytest.mark.parametrize("is_allowed", [True, False])
def test_the_real_client_saves_the_summary_with_the_snapshot_if_the_user_allows_the_tool(user, is_allowed):
    server, saved = FakeEngram(early=True), user.folder / "summary.md"
    user.env["HOTCTX_ENGRAM_URL"] = server.url
    user.run("install")
    config = claude.mcp_config("engram", sys.executable, "-c", MCP_SERVER, saved)
    allowed = ["--allowedTools", SUMMARY_TOOL] if is_allowed else []
    with ScriptedApi([tool(SUMMARY_TOOL, content="## Goal\nRetries", project="api"), say("Saved.")]) as api:
        claude.run(user, api, TASK, "--mcp-config", config, "--permission-mode", "default", *allowed)
    server.close()
    assert saved.exists() == is_allowed
    assert not is_allowed or saved.read_text().startswith(f"## Goal\nRetries\n\n## Hot Cache\nTask: {TASK}")
