"""Rewinds, forks and renames, as the real clients write them down."""

import json

import pytest

from hotctx.agents.transcripts import rollouts
from tests.support import claude
from tests.support.agents import Codex, recorded
from tests.support.scripted_api import ScriptedApi, say, tool

FIRST, REWOUND = "Add rate limiting to the upload endpoint", "Drop the walrus table"


def prompts(user):
    return [event["text"] for event in recorded(user, "prompt")]


def test_a_codex_thread_that_was_rewound_and_renamed(user):
    codex = Codex(user)
    codex.install()
    codex.trust_project()
    codex.interactive += codex.trust
    with codex.on_terminal(["A bucket limits it.", "The tusks are gone.", "Only a draft exists."]) as (terminal, _):
        terminal.wait("Ask Codex")
        terminal.enter(FIRST)
        terminal.wait("A bucket limits it.")
        terminal.enter(REWOUND)
        terminal.wait("The tusks are gone.")
        terminal.wait(lambda: len(recorded(user, "reply")) == 2)
        terminal.press("\x1b\x1b\r")  # It puts the prompt back into the editor.
        terminal.wait(lambda: len(list(user.home.glob(".codex/sessions/**/*.jsonl"))) == 2)
        terminal.enter(" later")
        terminal.wait("Only a draft exists.")
        terminal.wait(lambda: "Only a draft exists." in str(recorded(user, "reply")))
        terminal.enter("/rename Upload limits")
        terminal.wait(lambda: "Upload limits" in (user.home / ".codex" / "session_index.jsonl").read_text())
    assert prompts(user) == [FIRST, f"{REWOUND} later"]
    assert b"tusks" not in user.stored()

    first = min(user.home.glob(".codex/sessions/**/*.jsonl"))
    first.with_suffix(".jsonl.zst").write_bytes(rollouts._zstd().compress(first.read_bytes()))
    first.unlink()
    user.state = user.folder / "fresh"
    user.env["HOTCTX_HOME"] = str(user.state)
    assert "Imported 1 session into" in user.run("import", "--all").stdout
    assert prompts(user) == [FIRST, f"{REWOUND} later"]
    assert b"tusks" not in user.stored()
    assert [event["text"] for event in recorded(user, "title")] == ["Upload limits"]


@pytest.mark.parametrize("is_hooked", [False, True])
def test_a_fork_is_stored_without_its_source_and_a_tools_call_not_at_all(user, is_hooked):
    def write(name):
        return tool("Write", file_path=str(user.repo / name), content="x")

    if is_hooked:
        user.run("install")
    with ScriptedApi([write("a.py"), say("A bucket limits it."), write("b.py"), say("Tested.")]) as api:
        source = json.loads(claude.run(user, api, FIRST, "--output-format", "json").splitlines()[-1])["session_id"]
        claude.run(user, api, "Cover bursts with a test", "--resume", source, "--fork-session")
        if not is_hooked:
            claude.run(user, api, "Write a title for the narwhal report")
    user.run("import", "--all")
    assert sorted(prompts(user)) == [FIRST, "Cover bursts with a test"]
    assert [hit["session_id"] for hit in user.json("search", "bucket")] == [source]


def test_a_session_in_a_folder_of_the_users_choice_is_found_and_reopened(user):
    env = {"CLAUDE_CONFIG_DIR": str(user.home / "work"), "CLAUDE_CODE_PROJECT_DIR_NAME": "uploads"}
    with ScriptedApi([say("A bucket limits it.")]) as api:
        claude.run(user, api, FIRST, env=env)
    assert FIRST in user.run("import", env=env).stdout
    variables = " ".join(f"{name}={value}" for name, value in env.items())
    assert f"&& {variables} claude --resume " in user.run("search", "bucket").stdout
    next(user.home.glob("work/projects/uploads/*.jsonl")).unlink()
    assert "--resume" not in user.run("search", "bucket").stdout
