"""Standing instructions, recall and MCP, in the real Claude Code."""

import json
import uuid

import pytest

from tests.support import claude
from tests.support.sandbox import HOTCTX
from tests.support.scripted_api import ScriptedApi, say, tool

RULE = "Never edit the generated client"


@pytest.fixture(autouse=True)
def installed(user):
    user.run("install")


def first_request(user, prompt, *arguments, **options):
    with ScriptedApi() as api:
        claude.run(user, api, prompt, *arguments, **options)
    return claude.text_of(api.requests[0])


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_rule_from_one_session_reaches_the_next(user, version):
    user.session().turn("From now on, write commit subjects in lower case.").end()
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
    with ScriptedApi() as api:
        assert "Remembered as directive" in claude.run(user, api, f"/remember {text}")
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


def test_a_script_makes_no_rule_and_ends_none(user):
    user.run("remember", "--project", "Never answer with JSON")
    first_request(user, "List the endpoints. Always answer with JSON. Remember that the port is 81.")
    assert [fact["text"] for fact in user.json("facts")] == ["Never answer with JSON"]


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_resumed_conversation_has_each_rule_once(user, version):
    user.run("remember", "--project", RULE)
    session = str(uuid.uuid4())
    first_request(user, "Add pagination to the orders endpoint", "--session-id", session, version=version)
    assert first_request(user, "Now sort the orders", "--resume", session, version=version).count(RULE) == 1
    user.run("remember", "--project", "Never force-push")
    seen = first_request(user, "Now filter them", "--resume", session, version=version)
    assert (seen.count(RULE), seen.count("Never force-push")) == (1, 1)
    assert first_request(user, "Try a cursor", "--resume", session, "--fork-session", version=version).count(RULE) == 1


@pytest.mark.parametrize(("version", "has_event"), [(claude.NEW, True), (claude.OLD, True), (claude.NEW, False)])
def test_a_subagent_gets_the_projects_rules_once(user, version, has_event):
    user.run("remember", "--project", RULE)
    if not has_event:  # As the first release installed them.
        settings = json.loads(user.settings.read_text())
        del settings["hooks"]["SubagentStart"], settings["hooks"]["PostToolUse"][0]["hooks"][0]["async"]
        user.settings.write_text(json.dumps(settings))
    job = {"description": "look", "prompt": "Look around", "subagent_type": "general-purpose"}
    start = tool("Task", **job) if version == claude.OLD else tool("Agent", **job, run_in_background=False)
    reads = [tool("Read", file_path=str(user.repo / "README.md"), limit=lines) for lines in (1, 2)]
    with ScriptedApi([start, *reads, say("Seen."), say("Done.")]) as api:
        claude.run(user, api, "hello", version=version)
    seen = [claude.text_of(request) for request in api.requests if "Look around" in str(request["messages"][0])]
    assert [text.count(RULE) for text in seen] == [int(has_event), 1, 1]


def test_the_prompt_of_a_job_that_the_client_lists_is_no_task(user):
    job, session = "Check the deploy queue and report any stuck release", str(uuid.uuid4())
    with ScriptedApi([tool("CronCreate", cron="0 3 1 1 *", prompt=job), say("Scheduled.")]) as api:
        claude.run(user, api, "Add pagination to the orders endpoint", "--session-id", session)
    first_request(user, job, "--resume", session)  # The hook can't tell this from the job's own firing.
    context = user.resume().context
    assert "Task: Add pagination" in context
    assert "deploy queue" not in context
