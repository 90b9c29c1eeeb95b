"""hotctx on Python for Windows, under Wine, for a user whose folders have spaces, quotes and non-ASCII letters."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.sandbox import Sandbox
from tests.support.wine import Windows

TASK = "Add retries to the café's webhook sender"
RULE = "Always label the menu 日本語 first"
SHELLS = [{"TEST_SHELL": "bash"}, {"TEST_SHELL": "powershell"}]
WRITERS, LINES = 8, 25
WRITER = f"""
import os, sys
from hotctx.store.journal import Journal
from hotctx.project.identity import Project
from hotctx.system import fsutil
journal = Journal.of_session(Project(os.getcwd()), "shared")
for number in range({LINES}):
    journal.append([{{"kind": "prompt", "text": f"{{sys.argv[1]}} {{number}}"}}])
    fsutil.write_json(journal.project.path("shared.json"), {{"writer": sys.argv[1]}}, durable=False)
    assert fsutil.read_json(journal.project.path("shared.json"), 1)["writer"]
    if number % 5 == 0:
        assert journal.rewrite(lambda events: [{{**event, "seen": True}} for event in events] + [events[0]])
"""
LOCK_AFTER_ERROR = """
import contextlib
from hotctx.system import fsutil
with open("guard", "wb") as first, open("guard", "wb") as second:
    print(fsutil.lock(first.fileno()))
    with contextlib.suppress(FileNotFoundError):
        open("missing")
    print(fsutil.lock(second.fileno(), wait=False))
"""
OPEN_FILES = """
import os, threading
from hotctx.system import fsutil
path = os.path.abspath("file")
fsutil.write_atomic(path, b"old")
threading.Timer(0.5, open(path).close).start()
fsutil.write_atomic(path, b"new\\n\\x1a")
other = os.open(path, os.O_RDWR)
with fsutil.locked(path):
    print(fsutil.lock(other, wait=False), fsutil.read_bytes(path))
print(fsutil.lock(other, wait=False))
"""
# As npm installs the client: a batch file that hands its arguments on.
CLIENT = """
import json, pathlib, sys
instructions = pathlib.Path(sys.argv[sys.argv.index("--system-prompt-file") + 1]).read_text("utf-8")
assert "left_off" in instructions and sys.argv[sys.argv.index("--tools") + 1] == ""
assert "caf\\xe9" in sys.stdin.buffer.read().decode()
note = {"task": "Make the sender try again", "status": "in-progress", "left_off": "", "decisions": [], "blockers": []}
print(json.dumps({"result": json.dumps({**note, "next": "Cover the delay with a test"})}))
"""


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows"))
    try:
        windows.boot()
        windows.install_package()
        yield windows
    finally:
        windows.shut_down()


def unexpected_errors(machine):
    """Wine has no git.exe to list commits with."""
    return [line for line in machine.errors().splitlines() if "git failed: Cmd('git') not found" not in line]


@pytest.fixture
def user(machine, request):
    machine.repo = machine.new_repo(request.node.name[5:30])
    yield machine
    machine.settle()
    errors = unexpected_errors(machine)
    for folder in (".hotctx", ".claude", ".codex", ".gemini", ".config"):
        shutil.rmtree(machine.home / folder, ignore_errors=True)
    assert errors == []


def test_work_and_facts_reach_the_next_session_through_either_shell(user):
    first = user.session()
    first.prompt(f"/remember {RULE}")
    first.write("src/envoi é.py")
    first.env |= SHELLS[1]
    first.turn(TASK, reply="Decision: Wait twice as long each time")
    for shell in SHELLS:
        told = user.resume(env=shell).context
        assert f"Task: {TASK}" in told
        assert "src/envoi é.py" in told
        assert "Wait twice as long each time" in told
    assert RULE in user.run("recall", "menu").stdout
    assert "the café's «webhook» sender" in user.run("search", "webhook").stdout
    assert TASK in user.run("tasks").stdout

    user.run("forget", "Wait twice as long each time")
    user.settle()
    assert b"twice as long" not in user.stored()
    assert TASK in user.resume().context


def test_a_path_counts_in_any_case_and_as_git_bash_writes_it(user):
    session, folder = user.session(), user.native(user.repo)
    session.prompt(TASK)
    paths = {"a.py": folder.lower(), "b.py": folder.replace("\\", "/"), "c.py": "/c" + folder[2:].replace("\\", "/")}
    for name, spelling in {**paths, "outside.py": "D:"}.items():
        (user.repo / name).touch()
        session.tool("Write", {"file_path": f"{spelling}/{name}"}, {"type": "create"})
    session.stop()
    told = user.resume().context
    assert [name for name in (*paths, "outside.py") if name in told] == list(paths)


def test_a_transcript_is_imported(user):
    common = {"sessionId": "old", "cwd": user.native(user.repo), "timestamp": time.strftime("%FT%TZ", time.gmtime())}
    call = {
        "type": "tool_use",
        "id": "1",
        "name": "Write",
        "input": {"file_path": user.native(user.repo / "README.md")},
    }
    said = [("user", TASK), ("assistant", [call]), ("user", [{"type": "tool_result", "tool_use_id": "1"}])]
    records = [{**common, "type": role, "message": {"role": role, "content": content}} for role, content in said]
    transcript = user.home / "old.jsonl"
    transcript.write_text("".join(json.dumps(record) + "\r\n" for record in records))
    user.run("import", transcript)
    shown = user.run("show").stdout
    assert TASK in shown
    assert "Files: README.md" in shown


def test_eight_writers_lose_nothing_while_the_journal_is_rewritten(user):
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(lambda number: user.script(WRITER, str(number)), range(WRITERS)))
        list(pool.map(lambda number: user.run("remember", f"Service s{number}x has port 80{number}"), range(WRITERS)))
    [journal] = user.state.glob("projects/*/journals/*")
    texts = [event["text"] for event in map(json.loads, journal.read_bytes().splitlines()) if "text" in event]
    assert sorted(texts) == sorted(f"{writer} {number}" for writer in range(WRITERS) for number in range(LINES))
    assert user.run("facts").stdout.count("has port") == WRITERS


def test_an_open_file_is_replaced_and_a_locked_one_is_read(user):
    assert user.script(OPEN_FILES).splitlines() == [r"False b'new\n\x1a'", "True"]


def test_a_busy_lock_is_not_taken_for_an_earlier_error(user):
    assert user.script(LOCK_AFTER_ERROR).split() == ["True", "False"]


def test_a_session_that_lies_idle_gets_the_models_note(user):
    tools = user.drive / "npm"
    tools.mkdir()
    (tools / "client.py").write_text(CLIENT)
    (tools / "claude.cmd").write_text("@C:\\Python\\python.exe C:\\npm\\client.py %*\r\n")
    user.run("install", "--distill")
    user.run("config", "distill_idle_seconds", "3")
    user.session(env={"WINEPATH": user.env["WINEPATH"] + r";C:\npm"}).turn(TASK, "send.py")
    deadline = time.monotonic() + 60
    while b"Make the sender try again" not in user.stored() and not unexpected_errors(user):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    user.settle()
    assert "Task: Make the sender try again" in user.resume().context


def test_a_hook_whose_input_never_ends_gives_up(user):
    user.run("install")
    with user.start(user.python, "-I", "-S", user.hook_script, "claude", "user") as hook:
        assert hook.wait(timeout=30) == 0
    assert "gave up" in user.errors()
    (user.state / "hotctx.log").unlink()


def test_project_hooks_name_no_path_and_doctor_and_uninstall_know_both_scopes(user):
    shared = user.repo / ".claude" / "settings.json"
    user.run("install", "--scope", "project")
    assert "users" not in shared.read_text()
    user.session(env=SHELLS[1], settings=shared).turn(TASK)
    for shell in SHELLS:
        assert TASK in user.resume(env=shell, settings=shared).context

    user.run("install")
    report = user.run("doctor", status=1).stdout  # There is no git for Windows here.
    assert report.count("a trial session was recorded and resumed") == 2
    assert not list(user.temp.glob("hotctx-*"))

    commands = [user.command("UserPromptSubmit", settings) for settings in (None, shared)]
    user.run("uninstall", "--scope", "project")
    user.run("uninstall", "--purge")
    assert not any(path.exists() for path in (shared, user.settings, user.state))
    for command, shell in zip(commands, SHELLS, strict=True):  # A running session still has them.
        assert user.fire(command, user.session().payload("UserPromptSubmit", prompt=TASK), env=shell) == {}
    assert not user.state.exists()


def test_project_hooks_from_windows_serve_a_teammate_on_this_system(user, tmp_path):
    user.run("install", "--scope", "project")
    teammate = Sandbox(tmp_path)
    shared = teammate.repo / ".claude" / "settings.json"
    shutil.copytree(user.repo / ".claude", shared.parent)
    before = shared.read_bytes()
    teammate.run("install", "--scope", "project")
    assert shared.read_bytes() == before
    assert "a trial session was recorded and resumed" in teammate.run("doctor").stdout


def test_the_commands_are_silent_once_the_package_is_gone(user):
    user.run("install", "--scope", "project")
    user.run("install")
    commands = [user.command("UserPromptSubmit", settings) for settings in (None, user.repo / ".claude/settings.json")]
    payload = user.session().payload("UserPromptSubmit", prompt=TASK)
    for part in (user.hook_script, user.shims / "drive" / "users"):
        os.rename(part, f"{part}.gone")
        try:
            assert [user.fire(command, payload, env=shell) for command in commands for shell in SHELLS] == [{}] * 4
        finally:
            os.rename(f"{part}.gone", part)
    assert not list(user.state.glob("projects/*/journals/*"))
