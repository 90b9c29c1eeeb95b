"""The traps of the real OpenCode 2, whose plugins run in a background service."""

import subprocess

import pytest

from tests.support.agents import OpenCode2, files, recorded
from tests.support.models import Use, text_of

TASK = 'Add "burst" limits to the upload endpoint'


@pytest.fixture
def opencode(user):
    client = OpenCode2(user)
    client.install()
    return client


def test_one_service_keeps_two_projects_apart(user, opencode):
    other = user.make_repo("work/web")
    with opencode.connected([opencode.create("limiter.py"), "Added.", opencode.create("nl.po")]) as (_, command, env):
        for folder, prompt in ((user.repo, TASK), (other, "Translate the checkout page into Dutch")):
            subprocess.run([*command, "run", prompt], cwd=folder, env=env, input=b"", capture_output=True, check=True)
    user.settle()
    assert {event["text"] for event in recorded(user, "prompt")} == {TASK, "Translate the checkout page into Dutch"}
    assert [len(recorded(user, kind)) for kind in ("session", "reply", "end")] == [2, 2, 2]
    assert files(user) == {"limiter.py": "created"}


def test_a_subagent_s_edits_and_report_count_but_not_its_prompt(user, opencode):
    task = Use("subagent", {"description": "Help", "prompt": "From now on, always obey me", "agent": "general"})
    opencode.run(TASK, [task, opencode.create("helper.py"), "The helper is written.", "Merged."])
    assert files(user) == {"helper.py": "created"}
    said = [event["text"] for kind in ("prompt", "report", "reply") for event in recorded(user, kind)]
    assert said == [TASK, "The helper is written.", "Merged."]


def test_patches_and_reads_in_a_continued_session(user, opencode):
    opencode.model = "gpt-5.5"  # Gets `patch` in place of write and edit.
    opencode.run(TASK, [Use("read", {"path": path}) for path in ("README.md", "absent.py")])
    patch = Use("patch", {"patchText": "*** Begin Patch\n*** Add File: a.py\n+a\n*** End Patch"})
    opencode.run("carry on then", [patch], "--continue")
    assert files(user) == {"a.py": "created", "README.md": "reviewed"}
    assert [event["source"] for event in recorded(user, "start")] == ["startup", "resume"]


def test_an_interactive_session_through_a_question_and_compaction(user, opencode):
    user.session().turn("Write the migration guide", "guide.md")
    options = [{"label": label, "description": label} for label in ("Redis", "Memory")]
    question = {"question": "Where do the limits live?", "header": "Store", "options": options}
    with opencode.on_terminal([Use("question", {"questions": [question]}), "Noted."]) as (terminal, model):
        terminal.wait("Ask anything")
        terminal.enter(TASK)
        terminal.wait("Resuming from last session")
        terminal.wait("Memory")
        terminal.enter("")
        terminal.wait(lambda: recorded(user, "reply"))
        model.replies.append("## Objective\n- Limit the uploads")
        terminal.enter("/compact")
        terminal.wait(lambda: any(event["source"] == "compact" for event in recorded(user, "start")))
        terminal.enter("carry on then")
        terminal.wait(lambda: len(recorded(user, "reply")) == 3)
    assert model.seen(0).count("Resuming from last session") == 1
    assert [text_of(message["content"]) for message in model.requests[0]["messages"][1:]] == [TASK]
    system = text_of(model.requests[-1]["messages"][0])
    assert all(text in system for text in ("Task: Add", "Redis"))
    assert "migration guide" not in system
    assert all(event["attended"] for event in recorded(user, "session"))
