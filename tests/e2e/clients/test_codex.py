"""The traps of the real Codex CLI."""

import json
import subprocess

import pytest

from tests.support.agents import Codex, recorded
from tests.support.models import Use
from tests.support.terminal import Terminal

TASK = "Add rate limiting to the upload endpoint"


@pytest.fixture
def codex(user):
    client = Codex(user)
    assert "trust" in client.install().stdout
    return client


def test_hooks_wait_for_the_user_s_trust_and_doctor_knows(user, codex):
    codex.trust = ()
    codex.trust_project()
    codex.run(TASK)
    assert TASK.encode() not in user.stored()
    assert "not trusted" in user.run("doctor", status=1).stdout

    with codex.on_terminal() as (terminal, _):
        terminal.wait("Trust all")
        terminal.enter("2")
        terminal.wait(lambda: codex.config.read_text().count("trusted_hash") == 6)
    user.run("doctor")
    assert "Already installed" in codex.install().stdout
    codex.run(TASK)
    assert TASK in user.run("show").stdout

    path = user.home / ".codex" / "hooks.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["UserPromptSubmit"].insert(0, {"hooks": [{"type": "command", "command": "true"}]})
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] += 1
    path.write_text(json.dumps(settings))
    assert "skips UserPromptSubmit, Stop of" in user.run("doctor", status=1).stdout
    codex.run("Translate the changelog", ["It is in French."])
    assert b"changelog" not in user.stored()
    assert b"French" not in user.stored()


def test_the_banner_is_shown_and_clear_keeps_the_work(user, codex):
    user.session().turn("Write the migration guide", "guide.md")
    codex.trust_project()
    codex.interactive += codex.trust
    with codex.on_terminal() as (terminal, model):
        terminal.wait("Ask Codex")
        terminal.enter(TASK)
        terminal.wait("Resuming from last session in Claude Code")
        terminal.wait("Worked for")  # It refuses /clear during a turn.
        user.settle()
        terminal.enter("/clear")
        terminal.enter("carry on then")
        terminal.wait(lambda: len(recorded(user, "reply")) == 3 and len(model.asides) == 2)  # Each chat gets a title.
    assert len(model.requests) == 2
    assert all(text in model.seen(1) for text in ("carry on then", f"Task: {TASK}"))
    assert len(list(user.state.glob("projects/*/journals/*"))) == 3  # Its side requests are no sessions.


def test_no_hook_fails_or_draws_a_warning(user, codex):
    user.session().turn(TASK, "limiter.py")
    output = codex.run("From now on, always use tabs", [codex.create("a.py"), codex.shell("true")]).output
    assert output.count(" Completed") == 5
    warnings = [line for line in output.splitlines() if line.startswith("warning") and "bypass" not in line]
    assert "hook" not in str(warnings).lower()
    assert "SessionEnd" in user.json("status")["last_run"]


def test_a_full_blend_arrives_whole(user, codex):
    user.session().turn(TASK, *(f"internationalization/{name * 9}.py" for name in "abcdefghij"))
    facts = user.folder / "facts.md"
    facts.write_text(
        "".join(f"- Service {n} has {'internationalization responsibilities ' * 4}{n}\n" for n in range(30))
    )
    user.run("ingest", facts)
    seen = codex.run("hello").seen()
    assert user.resume().context.partition("\n")[2] in seen


def test_one_patch_of_many_files_in_an_ephemeral_session(user, codex):
    user.sh("echo a > old.py && echo a > spare.py && git add . && git commit -qm More")
    body = "*** Add File: a b.py\n+*** Add File: quoted.py\n*** Delete File: spare.py\n"
    body += "*** Update File: old.py\n*** Move to: src/new.py\n@@\n-a\n+b"
    codex.run(TASK, [codex.patch(body)], "--ephemeral")
    files = user.json("show")["hot_cache"]["working_files"]
    assert {file["path"]: file["action"] for file in files} == {"a b.py": "created", "src/new.py": "modified"}


def test_tools_that_run_in_another_folder_stay_with_the_session(user, codex):
    other = user.make_repo("work/other")
    (user.repo / "src").mkdir()
    patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: a.py\n+a\n*** End Patch\nEND"
    runs = [{"cmd": patch, "workdir": str(user.repo / "src")}, {"cmd": "true", "workdir": str(other)}]
    codex.run(TASK, [Use("exec_command", run) for run in runs])
    assert "src/a.py" in user.run("show").stdout
    assert len(list(user.state.glob("projects/*"))) == 1


def test_the_switch_for_one_run_works_as_offered_and_is_named_where_it_sticks(user, codex):
    assert "codex --no-daemon" in " ".join(user.run("off", "--help").stdout.split())
    codex.trust_project()
    with codex.connected() as (_, command, env):

        def session(prompt, *arguments, told="Worked for", **variables):
            with Terminal([*command, *arguments], user.repo, {**env, **variables}) as terminal:
                if "trusted_hash" not in codex.config.read_text():
                    terminal.wait("Trust all")
                    terminal.enter("2")
                terminal.wait("Ask Codex")
                terminal.enter(prompt)
                terminal.wait(told)
                terminal.wait("Worked for")

        session("A first secret plan", HOTCTX_DISABLE="1", told="codex app-server daemon restart")
        subprocess.run([*command, "app-server", "daemon", "restart"], env=env, capture_output=True, check=True)
        session(TASK)
        session("A second secret plan", "--no-daemon", HOTCTX_DISABLE="1")
    user.settle()
    assert [event["text"] for event in recorded(user, "prompt")] == [TASK]
