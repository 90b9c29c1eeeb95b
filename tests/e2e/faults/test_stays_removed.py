"""What was forgotten, cleared or kept out doesn't come back, by whichever way it tries."""

import shutil
import time

import pytest

from tests.e2e.test_distill import LocalModel
from tests.install.test_plugin import plugin  # noqa: F401
from tests.support.transcripts import Transcript

TASK, OTHER = "Add retries to the walrus sender", "Translate the checkout page into Dutch"
KEY = "zebra7731"


def transcribed(user, prompt, reply="Working on it.", **options):
    """A session that hooks saw, and whose transcript is where `import --all` looks."""
    session = user.session(**options)
    session.transcript = user.home / ".claude" / "projects" / "any" / f"{session.id}.jsonl"
    session.start()
    session.prompt(prompt)
    Transcript.of(session).turn(prompt, "a.py", reply=reply)
    session.write("a.py")
    session.stop(reply)
    return session


@pytest.mark.parametrize("way", ["off", "HOTCTX_DISABLE", "clear"])
def test_no_import_brings_back_what_was_kept_out(user, way):
    user.run("install")
    if way == "off":
        user.run("off")
    transcribed(user, TASK, env={way: "1"}).end()
    user.run(*(["clear", "--yes"] if way == "clear" else ["on"]))
    transcribed(user, OTHER).end()
    user.lose_database()
    user.run("import", "--all")
    moved = user.repo.rename(user.repo.with_name("moved"))
    user.run("import", "--all", cwd=moved)
    assert b"walrus" not in user.stored()
    assert [session["task"] for session in user.json("log", "--all-projects", cwd=moved)] == [OTHER]


@pytest.mark.parametrize("fate", ["worktree removed", "repository renamed"])
def test_a_session_is_known_by_its_id_wherever_its_folder_has_gone(user, fate):
    user.sh("git worktree add -qb side ../side")
    there = user.repo.with_name("side") if fate == "worktree removed" else user.repo
    transcribed(user, TASK, f"It works. The queue is called {KEY} for now.", cwd=there).end()
    user.run("forget", KEY)
    user.sh("git worktree remove --force ../side")
    here = user.repo if fate == "worktree removed" else user.repo.rename(user.repo.with_name("moved"))
    user.session(cwd=here).start()
    user.run("import", "--all", cwd=here)
    assert KEY.encode() not in user.stored()
    assert len(user.json("log", "--all-projects", cwd=here)) == 1


def test_a_repository_that_takes_over_a_path_does_not_get_the_former_ones_sessions(user):
    transcribed(user, TASK).end()
    Transcript(user.home / ".claude/projects/any/old.jsonl", user.repo, at=time.time() - 900).turn(OTHER, "nl.po")
    former = user.repo.rename(user.repo.with_name("former"))
    user.session(cwd=former).start()
    user.make_repo("work/api")
    user.run("import", "--all")
    assert (user.json("tasks"), len(user.json("log", cwd=former))) == ([], 2)


@pytest.mark.parametrize("words", [KEY, "project okapi"])
def test_forgotten_words_stay_out_in_any_sentence(user, words):
    session = user.session().turn(TASK, "a.py", reply=f"It works. It is filed under {words} for now.")
    user.run("forget", words)
    session.turn("continue", reply=f"Retries are in. {words} is gone.\nDecision: Never mention {words} again")
    Transcript(user.home / ".claude/projects/any/old.jsonl", user.repo).turn(f"{OTHER}. See {words}.", "nl.po")
    user.run("import", "--all")
    assert words.encode() not in user.stored()
    assert len(user.json("log")) == 2


@pytest.mark.parametrize("command", [["forget", KEY], ["clear", "--yes"]])
def test_a_models_late_answer_passes_the_same_gate(user, command):
    model = LocalModel(user)
    model.answer({"task": "Retry deliveries", "left_off": f"Tried it with {KEY}", "decisions": [f"Keep {KEY} secret"]})
    model.held.touch()
    session = user.session().turn(TASK, "a.py", reply=f"It works. The queue is called {KEY} for now.")
    session.send("SessionEnd", reason="other")
    while not model.calls:
        time.sleep(0.05)
    user.run(*command)
    session.start("resume")
    model.held.unlink()
    user.settle()
    assert KEY.encode() not in user.stored()
    assert (b"Retry deliveries" in user.stored()) == (command[0] == "forget")


def test_a_secret_goes_everywhere_and_other_words_when_asked(user):
    shop = user.make_repo("shop")
    for folder in (user.repo, shop):
        user.session(cwd=folder).turn(TASK, "a.py", reply=f"The queue is called {KEY} for now. An okapi reads it.")
    user.run("forget", KEY)
    assert KEY.encode() not in user.stored()
    assert "called [redacted] for now" in user.run("search", "queue", cwd=shop).stdout
    assert "Other projects hold these words: shop" in user.run("forget", "okapi").stdout
    assert user.json("search", "okapi", cwd=shop)
    user.run("forget", "--all-projects", "okapi")
    assert b"okapi" not in user.stored()


def test_a_branchs_name_can_be_forgotten(user):
    user.sh("git checkout -qb acquire-initech")
    user.session().turn(TASK, "a.py")
    user.sh("git checkout -q main")
    user.run("forget", "acquire-initech")
    assert b"initech" not in user.stored()
    assert TASK in user.run("log").stdout


def test_a_forgotten_task_goes_with_its_turns(user):
    session = transcribed(user, TASK, "Retries are in, with a pelican queue.")
    for prompt, name in (("Make the delay configurable", "a.py"), (f"Unrelated: {OTHER}", "nl.po")):
        session.prompt(prompt)
        Transcript.of(session).turn(prompt, name)
        session.write(name)
        session.stop()
    assert user.run("forget", user.json("tasks")[-1]["id"]).stdout.startswith("Forgot task: ")
    assert b"pelican" not in user.stored()
    user.run("import", session.transcript)
    assert [OTHER in task["description"] for task in user.json("tasks")] == [True]
    assert not any(word in user.stored() for word in (b"walrus", b"pelican", b"configurable"))


def test_a_project_whose_folder_is_gone_is_still_within_reach(user):
    user.session().turn(TASK, "a.py", reply="Decision: Sign with the Pelican key\nBlocker: The okapi server is down")
    shutil.rmtree(user.repo)
    elsewhere = {"cwd": user.home}
    user.run("forget", "--project", "api", "pelican", **elsewhere)
    assert b"Pelican" not in user.stored()
    (task,) = user.json("tasks", "--all-projects", **elsewhere)
    user.run("done", task["id"], **elsewhere)
    assert user.json("tasks", "--all-projects", **elsewhere)[0]["status"] == "done"
    user.run("clear", "--yes", "--project", user.repo, **elsewhere)
    assert b"walrus" not in user.stored()


def test_a_plugin_without_its_libraries_records_and_can_stop_and_remove(user, plugin):  # noqa: F811
    plugin.without_venv()
    session = plugin.session()
    session.start()
    plugin.await_failure()
    session.turn(TASK, "a.py", reply=f"The queue is called {KEY} for now. An okapi reads it.")
    assert "status 0" in plugin.command(f"forget {KEY}")
    assert TASK in user.run("show").stdout
    assert "Forgot" in session.prompt("/hotctx:forget okapi").notice
    assert not any(word in user.stored() for word in (KEY.encode(), b"okapi"))
    assert "status 0" in plugin.command("off")
    session.turn(OTHER)
    assert b"Dutch" not in user.stored()
    assert "status 0" in plugin.command("clear --yes")
    assert b"walrus" not in user.stored()
    assert "status 0" in plugin.command("uninstall --purge")
    assert not user.state.exists()
