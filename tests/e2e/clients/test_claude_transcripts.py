import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.support import claude
from tests.support.sandbox import ROOT
from tests.support.scripted_api import ScriptedApi, say, tool


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_session_gives_the_same_snapshot_live_and_imported(user, version):
    user.run("install")
    user.session().turn("Rewrite the invoice exporter", reply="Decision: Export invoices as CSV")
    replies = [
        tool("Read", file_path=str(user.repo / "README.md")),
        say("Decision: Validate codes on the server") + tool("Write", file_path=str(user.repo / "a.py"), content="a"),
        tool("Bash", command="git add a.py && git commit -qm 'Add discount codes'"),
        say("The field is there.\n\nBlocker: The payment sandbox is down"),
    ]
    with ScriptedApi(replies) as api:
        claude.run(user, api, "Add a discount code field to the checkout form", version=version)
    assert "Export invoices as CSV" in claude.text_of(api.requests[0])
    with closing(sqlite3.connect(user.state / "state.db")) as state:
        caches = [json.loads(snapshot)["hot_cache"] for (snapshot,) in state.execute("SELECT snapshot FROM notes")]
    live = next(cache for cache in caches if "discount" in cache["active_task"]["description"])
    assert live["recent_decisions"] == ["Validate codes on the server"]
    assert live["blockers"] == ["The payment sandbox is down"]
    assert live["session_cost"]["tokens_used"] == 4 * 420
    assert (live["session_cost"]["total_usd"] is None) == (version == claude.OLD)

    imported = user.json("import", env={"HOTCTX_HOME": str(user.folder / "other-state")})["hot_cache"]
    assert imported == {**live, "timestamp": imported["timestamp"]}
    assert user.errors() == ""


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_save_to_engram_gives_a_reference_live_and_imported(user, version):
    user.run("install")
    server = {"command": sys.executable, "args": [str(ROOT / "tests/support/engram_mcp.py")]}
    options = ["--mcp-config", json.dumps({"mcpServers": {"engram": server}}), "--allowedTools", "mcp__engram"]
    save = tool("mcp__engram__mem_save", topic_key="sdd/cart/tasks", content="- [ ] 1.1 Add the table")
    with ScriptedApi([save, say("Saved.")]) as api:
        claude.run(user, api, "Break the shopping cart down into tasks", *options, version=version)
    for context in (user.run("show").stdout, user.run("import", "--dry-run").stdout):
        assert "[sdd:cart, tasks, task 1.1]" in context
        assert "Engram: 41 sdd/cart/tasks" in context


def test_a_message_sent_while_the_agent_runs_is_recorded_once(user):
    def send(text):
        client.stdin.write(json.dumps({"type": "user", "message": {"role": "user", "content": text}}) + "\n")
        client.stdin.flush()

    user.run("install")
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    command = [*claude.executable(), "-p", "--allowedTools", claude.TOOLS, *streams]
    with ScriptedApi([tool("Bash", command="touch running; sleep 1"), say("Done.")]) as api:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
        with subprocess.Popen(command, cwd=user.repo, env=claude.environment(user, api), **pipes) as client:
            send("Add a discount code field to the checkout form")
            while not (user.repo / "running").exists():
                assert client.poll() is None
                time.sleep(0.02)
            send("Decision: Codes never stack")
    user.settle()
    assert user.json("show")["hot_cache"]["recent_decisions"] == ["Codes never stack"]
    assert user.run("show", "--digest").stdout.count("Codes never stack") == 1
