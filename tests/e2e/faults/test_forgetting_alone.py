"""Forgetting takes the item alone and takes it first, says what else went, and is finished after a kill."""

import subprocess

import filelock
import pytest

from hotctx.store.journal import VERSION
from tests.support.sandbox import HOTCTX

TASK = "Add retries to the webhook sender"
RULE = "Always sign with the Pelican key"


def cache(user, **options):
    return user.json("show", **options)["hot_cache"]


def facts(user, **options):
    return {fact["text"]: fact["id"] for fact in user.json("facts", **options)}


def test_the_undo_of_a_rule_spares_other_projects_and_names_its_copies(user):
    other, kept = user.make_repo("shop"), ["Use uvicorn with four workers", "For scripts, use uv"]
    reply = "".join(f"Decision: {text}\n" for text in ("Use uv", *kept))
    session = user.session(cwd=other).turn("Use uv to build the docs of the shop", reply=reply)
    task = cache(user, cwd=other)["active_task"]["description"]

    undo = user.run("remember", "--global", "Use uv").stdout.split()[-1]
    assert user.run("forget", undo).stdout.splitlines()[1:3] == ["Also removed:", "  shop: Use uv"]
    session.turn("continue", reply="Decision: Use uv\nDecision: Use uvloop")
    after = cache(user, cwd=other)
    assert (after["active_task"]["description"], after["recent_decisions"]) == (task, [*kept, "Use uvloop"])


def test_a_file_goes_alone(user):
    others = ["data.py", "src/a.py", "a.pyi"]
    session = user.session().turn("Split a.py into smaller modules", "a.py", *others)
    listing = user.run("forget", "a.py", status=1).stderr
    assert "data.py" not in listing
    user.run("forget", next(line.split()[0] for line in listing.splitlines() if line.endswith("file: a.py")))
    session.turn("continue", "a.py")
    after = cache(user)
    assert {file["path"] for file in after["working_files"]} == set(others)
    assert "Split a.py" in after["active_task"]["description"]


def test_signs_tell_statements_apart(user):
    texts = [f"Ship the parser's bindings for {language}" for language in ("C", "C++", "C#")]
    user.run("remember", "--project", texts[0])
    user.run("forget", "bindings for C")
    (user.repo / "notes.md").write_text("".join(f"- {text}\n" for text in texts))
    assert "1 left out as forgotten" in user.run("ingest", "notes.md").stdout
    assert "nothing" in user.run("forget", "bindings for C", status=1).stderr
    assert set(facts(user)) == set(texts[1:])


def test_items_that_contain_it_stay_and_sentences_that_repeat_it_are_listed(user):
    decision, task = "Cache sessions in Redis for a day", "Find out why we cache sessions in Redis for a day"
    blocker = "Legal must agree that we cache sessions in Redis for a day"
    reply = f"So we cache sessions in Redis for a day. It works.\nDecision: {decision}\nBlocker: {blocker}"
    session = user.session().turn(task, "a.py", reply=reply)
    assert "api: So we cache sessions in Redis for a day." in user.run("forget", facts(user)[decision]).stdout
    session.stop()
    after = cache(user)
    assert (after["active_task"]["description"], after["recent_decisions"], after["blockers"]) == (task, [], [blocker])
    assert b"So we cache" not in user.stored()


def test_stating_it_again_in_one_project_allows_it_in_no_other(user):
    other = user.make_repo("shop")
    user.run("remember", "--global", RULE)
    user.run("forget", "pelican")
    user.run("decide", RULE)
    user.session(cwd=other).turn(TASK, reply=f"Decision: {RULE}")
    assert (list(facts(user)), list(facts(user, cwd=other))) == ([RULE], [])


@pytest.mark.parametrize("finisher", ["a start there", "a turn elsewhere", "a search", "the page"])
def test_the_item_goes_first_and_a_kill_is_made_up_for(user, finisher):
    other = user.make_repo("shop")
    user.session(cwd=other).turn(TASK, reply=f"Decision: {RULE}")
    [folder] = user.state.glob("projects/*")
    user.run("remember", "--global", RULE)
    with filelock.FileLock(folder / "persist.lock"):
        command = [HOTCTX, "forget", "pelican"]
        with subprocess.Popen(command, cwd=user.repo, env=user.env, stdout=subprocess.PIPE, text=True) as process:
            first_line = process.stdout.readline()
            process.kill()
    assert RULE in first_line
    assert "Pelican" not in (user.state / "CLAUDE.md").read_text() + user.run("export").stdout
    assert b"Pelican" in user.stored()

    if finisher == "a start there":
        context = user.resume(cwd=other).context
        assert TASK in context
        assert "Pelican" not in context
    elif finisher == "a search":
        assert user.json("search", "--all-projects", "pelican") == []
    elif finisher == "the page":
        user.run("view", "--output", user.tmp / "page.html")
        page = (user.tmp / "page.html").read_text()
        assert TASK in page
        assert "Pelican" not in page
    else:
        user.session().turn("Translate the checkout page into Dutch")
    user.settle()
    assert b"pelican" not in user.stored().lower()
    assert user.errors() == ""


def test_many_projects_show_progress_and_what_does_not_hold_it_is_not_written(user):
    for number in range(5):
        user.session(cwd=user.make_repo(f"shop{number}")).prompt(TASK)
    user.run("remember", "--global", RULE)

    def files():
        return {path: path.stat().st_ino for path in user.state.glob("projects/*/journals/*")}

    before = files()
    assert "Searching 5 other projects" in user.run("forget", "pelican").stderr
    assert files() == before


def test_a_journal_of_a_newer_release_is_named_and_stops_nothing(user):
    user.session().turn(TASK, reply=f"Decision: {RULE}")
    [journal] = user.state.glob("projects/*/journals/*")
    newer = journal.with_stem("0" * 16)
    newer.write_text(journal.read_text().replace(f'"version":{VERSION}', '"version":99', 1))
    assert newer.name in user.run("forget", "pelican", status=1).stderr
    newer.unlink()
    assert b"pelican" not in user.stored().lower()
