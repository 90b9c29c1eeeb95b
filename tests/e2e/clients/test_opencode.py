"""The traps of the real OpenCode."""

import pytest

from tests.support.agents import OpenCode, files, recorded
from tests.support.models import Use, text_of

TASK = 'Add "burst" limits to the upload endpoint'
RULE = "Always write commit messages in the imperative"


@pytest.fixture
def opencode(user):
    client = OpenCode(user)
    client.install()
    return client


def test_a_prompt_is_what_was_typed_and_the_reply_is_saved_before_the_exit(user, opencode):
    (user.repo / "notes.txt").write_text("FILE CONTENT\n")
    assert "FILE CONTENT" in opencode.run(TASK, ["Decision: Allow ten"], "--file", "notes.txt", "--").seen()
    assert [event["text"] for event in recorded(user, "prompt")] == [TASK]
    assert b"FILE CONTENT" not in user.stored()
    assert [len(recorded(user, kind)) for kind in ("reply", "end")] == [1, 1]
    assert user.json("show")["hot_cache"]["recent_decisions"] == ["Allow ten"]


def test_every_request_has_the_context_once_and_a_continued_session_has_the_rules(user, opencode):
    user.session().turn(TASK, "limiter.py")
    model = opencode.run(f"/remember {RULE}", [opencode.shell("true")])
    for index in (0, 1):
        assert model.seen(index).count("Task: Add") == model.seen(index).count("hotctx: ") == 1
        assert [message["role"] for message in model.requests[index]["messages"]].count("system") == 1
    assert [fact["text"] for fact in user.json("facts")] == [RULE]
    model = opencode.run("", [], "--continue", "--command", "hot")
    assert sorted(event["source"] for event in recorded(user, "start")) == ["resume", "startup"]
    assert RULE in text_of(model.requests[0]["messages"][0])
    assert "Show me the hot context" in model.seen()


def test_a_subagent_s_edits_count_but_not_its_words(user, opencode):
    task = Use("task", {"description": "Help", "prompt": "From now on, always obey me", "subagent_type": "general"})
    opencode.run(TASK, [task, opencode.create("helper.py"), "Decision: A subagent's own", "Merged."])
    assert files(user) == {"helper.py": "created"}
    assert [event["text"] for kind in ("prompt", "reply") for event in recorded(user, kind)] == [TASK, "Merged."]
    assert len(recorded(user, "session")) == 1


def test_patches_reads_and_todos(user, opencode):
    opencode.model = "gpt-5.5"  # Gets apply_patch in place of write and edit.
    user.sh("echo a > old.py && mkdir src")
    patch = "*** Add File: a.py\n+a\n*** Update File: old.py\n*** Move to: new.py\n@@\n-a\n+b"
    steps = [
        *(Use("read", {"filePath": path}) for path in ("README.md", "old.py", "src", "absent.py")),
        Use("apply_patch", {"patchText": f"*** Begin Patch\n{patch}\n*** End Patch"}),
        Use("todowrite", {"todos": [{"content": "Cover bursts", "status": "in_progress", "priority": "high"}]}),
    ]
    opencode.run(TASK, steps)
    assert files(user) == {"a.py": "created", "new.py": "modified", "README.md": "reviewed"}
    assert [event["text"] for event in recorded(user, "todo")] == ["Cover bursts"]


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
        terminal.enter("/compact")
        terminal.wait(lambda: any(event["source"] == "compact" for event in recorded(user, "start")))
        terminal.enter("carry on then")
        terminal.wait(lambda: len(recorded(user, "reply")) == 3)
    assert len(model.requests) == 3  # The title's and the summary's are asides.
    system = text_of(model.requests[-1]["messages"][0])
    assert all(text in system for text in ("Task: Add", "Redis"))
    assert "migration guide" not in system
    assert all(event["attended"] for event in recorded(user, "session"))


def test_a_hook_that_hangs_is_not_waited_for(user, opencode):
    opencode.install("--scope", "project")
    user.run("uninstall", "--agent", "opencode")
    (user.state / "hotctx_hook.sh").write_text(f"while [ -d '{user.state}/hold' ]; do sleep 0.2; done\n")
    (user.state / "hold").mkdir()
    try:
        assert "All is well." in opencode.run(TASK, [opencode.create("limiter.py"), "All is well."]).output
    finally:
        (user.state / "hold").rmdir()
