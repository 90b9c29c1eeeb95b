"""History, with the real clients."""

import json
import os
import pty
import subprocess
import time

from hotctx.text.strings import DAY
from tests.support import claude
from tests.support.agents import Codex
from tests.support.sandbox import HOTCTX
from tests.support.scripted_api import ScriptedApi, say, tool
from tests.support.transcripts import Transcript


def test_install_offers_the_import_and_the_client_gets_last_week_s_decision(user):
    at = time.time() - 7 * DAY
    past = Transcript(user.home / ".claude/projects/any/past.jsonl", user.repo, at=at)
    past.turn("Add retries to the client", "client.py", reply="We never retry POST: the gateway would charge twice.")
    later = Transcript(past.path.with_name("later.jsonl"), user.repo, at=at + DAY, session_id="later")
    later.turn("Write the migration guide", "guide.md")
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    command = [HOTCTX, "install", "--no-distill"]
    subprocess.run(command, cwd=user.repo, env=user.env, stdin=theirs, stdout=theirs, stderr=theirs, timeout=60)
    shown = os.read(ours, 65_536).decode()
    os.close(ours)
    os.close(theirs)
    assert "Found 2 transcripts" in shown
    assert "Imported 2 sessions" in shown

    script = [tool("mcp__hotctx__search", query="gateway"), tool("mcp__hotctx__log", since="8d"), say("Never.")]
    options = "--mcp-config", claude.mcp_config("hotctx", HOTCTX, "mcp"), "--allowedTools", "mcp__hotctx"
    with ScriptedApi(script) as api:
        claude.run(user, api, "What did we decide about retrying POST last week?", *options)
    day = time.strftime("%Y-%m-%d", time.gmtime(past.at))
    assert f'- {day} agent: "We never retry POST: the gateway would charge twice.' in claude.text_of(api.requests[0])
    results = json.dumps(api.requests[-1]["messages"], ensure_ascii=False)
    assert "the «gateway» would" in results
    assert "Add retries to the client" in results.partition("«gateway»")[2]


def test_a_transcript_that_codex_wrote_is_imported(user):
    codex = Codex(user)
    script = [codex.create("limiter.py"), codex.shell("false && git commit -m 'Never made'"), "A token bucket does it."]
    codex.run("Add rate limiting to the upload endpoint", script)
    (path,) = user.home.glob(".codex/sessions/**/*.jsonl")
    note = user.json("import", path, "--dry-run")["hot_cache"]
    assert note["working_files"] == [{"path": "limiter.py", "action": "created"}]
    assert "Imported 1 session" in user.run("import", "--all").stdout
    (session,) = user.json("log")
    assert (session["agent"], session["branch"], session["session_id"]) == ("codex", "main", path.stem[-36:])
    assert "rate limiting" in session["task"]
    assert f"codex resume {path.stem[-36:]}" in user.run("search", "bucket").stdout
    assert b"Never made" not in user.stored()
    assert b"environment_context" not in user.stored()
