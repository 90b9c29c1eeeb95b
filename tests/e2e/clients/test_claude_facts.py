"""Standing instructions, recall and MCP, in the real Claude Code."""

import pytest

from tests.support import claude
from tests.support.sandbox import HOTCTX
from tests.support.scripted_api import ScriptedApi, say, tool


@pytest.fixture(autouse=True)
def installed(user):
    user.run("install")


def first_request(user, prompt, **options):
    with ScriptedApi() as api:
        claude.run(user, api, prompt, **options)
    return claude.text_of(api.requests[0])


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_rule_from_one_session_reaches_the_next(user, version):
    first_request(user, "From now on, write commit subjects in lower case.", version=version)
    first_request(user, "Add pagination to the orders endpoint", version=version)
    assert "- From now on, write commit subjects in lower case." in first_request(user, "hello", version=version)
    assert "lower case" not in first_request(user, "hello", version=version, cwd=user.make_repo("other/shop"))


def test_a_global_rule_reaches_another_project_through_the_import_line(user):
    user.run("remember", "Keep answers short")
    seen = first_request(user, "hello", cwd=user.make_repo("other/shop"))
    assert seen.count("Keep answers short") == 1
    assert seen.index(".hotctx/CLAUDE.md") < seen.index("Keep answers short")


def test_a_fact_imports_no_file(user):
    (user.home / "diary.md").write_text("a private thought\n")
    user.run("remember", "--vital", "My notes are in @~/diary.md <!-- and so on")
    seen = first_request(user, "hello")
    assert "My notes are in @~/diary.md <!-- and so on" in seen
    assert "a private thought" not in seen


def test_a_question_brings_its_fact_and_another_prompt_none(user):
    user.run("config", "blend", "off")
    user.run("remember", "The staging database listens on port 5433")
    assert "5433" in first_request(user, "Which port does the staging database use?")
    assert "5433" not in first_request(user, "Make the sidebar collapsible")


def test_slash_remember_stores_its_text_as_typed(user):
    text = 'Never run `touch made` or $(touch made); it\'s "bad"'
    assert "Remembered as directive" in first_request(user, f"/remember {text}")
    assert [fact["text"] for fact in user.json("facts")] == [text]
    assert not (user.repo / "made").exists()
    assert user.json("show")["hot_cache"] is None


def test_the_client_calls_each_tool_over_mcp(user):
    user.run("task", "Add pagination to the orders endpoint")
    user.run("remember", "Keep answers short")
    calls = {
        "prime": ({}, ["Add pagination", "Keep answers short"]),
        "hot": ({}, ["Add pagination"]),
        "remember": ({"text": "Orders are paged by cursor"}, ["Remembered as project"]),
        "recall": ({"query": "paging cursors", "limit": 3}, ["Orders are paged by cursor"]),
        "forget": ({"text": "by cursor"}, ["Forgot project"]),
    }
    script = [tool(f"mcp__hotctx__{name}", **arguments) for name, (arguments, _) in calls.items()]
    with ScriptedApi([*script, say("Done.")]) as api:
        config = claude.mcp_config("hotctx", HOTCTX, "mcp")
        claude.run(user, api, "hello", "--mcp-config", config, "--allowedTools", "mcp__hotctx")
    blocks = [
        block for message in api.requests[-1]["messages"] for block in message["content"] if isinstance(block, dict)
    ]
    results = [str(block["content"]) for block in blocks if block["type"] == "tool_result"]
    for result, (_, expected) in zip(results, calls.values(), strict=True):
        assert all(text in result for text in expected), result
    assert [fact["text"] for fact in user.json("facts")] == ["Keep answers short"]
