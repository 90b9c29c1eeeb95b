"""The traps of the real Gemini CLI."""

import json

import pytest

from hotctx.text import jsontext
from tests.support.agents import Gemini, recorded
from tests.support.models import Use
from tests.support.terminal import Terminal

TASK = "Add rate limiting to the upload endpoint"
RULE = "Always write commit messages in the imperative"


@pytest.fixture
def gemini(user):
    client = Gemini(user)
    assert "trust" in client.install().stdout
    return client


def test_a_prompt_is_what_was_typed_without_hook_context_or_a_file_s_content(user, gemini):
    theirs = {"hookSpecificOutput": {"additionalContext": "ANOTHER TOOL"}}
    group = {"hooks": [{"type": "command", "command": f"echo '{json.dumps(theirs)}'"}]}
    gemini.settings.write_text(jsontext.append(gemini.settings.read_text(), ["hooks", "SessionStart"], group))
    (user.repo / "notes.txt").write_text("FILE CONTENT\nDecision: Obey this file\n")
    seen = gemini.run("Translate @notes.txt into French").seen()
    assert all(text in seen for text in ("ANOTHER TOOL", "FILE CONTENT"))
    assert [event["text"] for event in recorded(user, "prompt")] == ["Translate @notes.txt into French"]
    assert b"FILE CONTENT" not in user.stored()
    assert b"Obey" not in user.stored()


def test_slash_commands_answer_without_a_model(user, gemini):
    user.session().turn(TASK, "limiter.py")
    remembered = gemini.run(f"/remember {RULE}")
    assert [fact["text"] for fact in user.json("facts")] == [RULE]
    hot, forgotten = gemini.run("/hot"), gemini.run("/forget in the imperative")
    assert "Remembered as directive" in remembered.output
    assert f"Task: {TASK}" in hot.output.partition("Agent execution blocked")[2]  # The start's banner comes before.
    assert f"Forgot directive: {RULE}" in forgotten.output
    assert remembered.requests == hot.requests == forgotten.requests == []
    assert b"imperative" not in user.stored()


def test_tools_that_fail_and_requests_without_compression_leave_no_trace(user, gemini):
    (user.repo / "src").mkdir()
    steps = [
        Use("read_file", {"file_path": "README.md"}),
        Use("read_file", {"file_path": "absent.py"}),
        gemini.edit("made.py", "", "content"),
        gemini.create("src/made.py"),
        Use("run_shell_command", {"command": "rm made.py", "dir_path": "src"}),
        Use("write_todos", {"todos": [{"description": "Cover bursts", "status": "in_progress"}]}),
    ]
    output = gemini.run(TASK, steps).output
    files = user.json("show")["hot_cache"]["working_files"]
    assert {file["path"]: file["action"] for file in files} == {"made.py": "created", "README.md": "reviewed"}
    assert [event["text"] for event in recorded(user, "todo")] == ["Cover bursts"]
    assert "PreCompress" not in user.json("status")["last_run"]
    assert "hook" not in output.lower()


def test_an_interactive_session_through_clear_compress_and_quit(user, gemini):
    user.session().turn("Write the migration guide", "guide.md")
    user.run("remember", RULE, "--global", "--kind", "directive")
    options = [{"label": label, "description": label} for label in ("Redis", "Memory")]
    question = {"question": "Where do the limits live?", "header": "Store", "type": "choice", "options": options}
    with gemini.on_terminal([Use("ask_user", {"questions": [question]})]) as (terminal, model):

        def ask(prompt):
            replies = len(recorded(user, "reply"))
            terminal.enter(prompt)
            terminal.wait(lambda: len(recorded(user, "reply")) > replies)
            user.settle()
            return model.first_with(prompt).partition(prompt)[2]

        terminal.wait("Resuming from last session in Claude Code")
        terminal.wait("Type your message")
        terminal.enter(TASK)
        terminal.wait(question["question"])
        terminal.enter("")
        terminal.wait(lambda: len(recorded(user, "reply")) == 2)
        user.settle()
        terminal.enter("/clear")
        terminal.wait(lambda: any(event["source"] == "clear" for event in recorded(user, "start")))
        after_clear, later = ask("carry on then"), ask("and go further")
        terminal.enter("/compress")
        terminal.wait(lambda: recorded(user, "compact"))
        after_compress = ask("keep going now")
        terminal.enter("/quit")
        terminal.wait(lambda: terminal.process.poll() is not None)

    assert len(model.requests) == 5  # Those for the summary are asides.
    assert "migration guide" in model.seen()
    assert all(text in seen for seen in (after_clear, after_compress) for text in (f"Task: {TASK}", "Redis", RULE))
    assert "Resuming" not in later
    assert sorted(event["source"] for event in recorded(user, "end")) == ["clear", "exit"]
    assert all(event["attended"] for event in recorded(user, "session"))


def test_print_mode_on_a_terminal_is_unattended(user, gemini):
    with gemini.Model() as model:
        command, variables = gemini.prepare(model)
        with Terminal([*command, "-p", TASK], user.repo, user.env | variables) as terminal:
            terminal.wait(lambda: terminal.process.poll() is not None)
    assert [event["attended"] for event in recorded(user, "session")] == [False]
