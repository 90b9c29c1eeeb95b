"""A second home resumes a task from a handoff, by file and through PostgreSQL."""

import pytest

from tests.support import claude
from tests.support.sandbox import Sandbox
from tests.support.scripted_api import ScriptedApi

TASK = "Add retries to the webhook sender"
DECISION, BLOCKER = "Always queue them in Pelican", "Should POST be retried?"
OTHER = "Translate the checkout page into Dutch"


def begin(machine):
    machine.sh("git config --global user.name alice")
    machine.session().turn(TASK, "a.py", reply=f"Decision: {DECISION}\nBlocker: {BLOCKER}")


@pytest.mark.parametrize("way", ["file", "server"])
def test_a_colleagues_agent_gets_it(alice, bob, way):
    begin(alice)
    bob.run("install")
    if way == "file":
        alice.run("handoff", path := alice.folder / "handoff.md")
        bob.run("import", path)
    else:
        alice.run("handoff", "--share")
        assert f"Handoff from alice: {TASK}" in bob.run("sync").stdout
    with ScriptedApi() as api:
        claude.run(bob, api, "carry on")
    assert all(text in claude.text_of(api.requests[0]) for text in (TASK, DECISION, BLOCKER, "Handed over by: alice"))
    assert bob.json("facts") == []
    assert [task["description"] for task in bob.json("tasks")] == [TASK]


def test_it_displaces_no_later_work_and_comes_once(alice, bob):
    begin(alice)
    alice.run("handoff", "--share")
    bob.session().turn(OTHER, "nl.po")
    cache = bob.json("show")["hot_cache"]
    assert (cache["active_task"]["description"], cache["also_open"]) == (OTHER, [TASK])
    bob.run("done", "retries")
    assert "Handoff" not in bob.run("sync").stdout + alice.run("sync").stdout
    assert not bob.json("show")["hot_cache"]["also_open"]


def test_only_that_repository_and_branch_get_it(company, alice, bob):
    begin(alice)
    alice.run("handoff", "--share")
    stranger = company.machine("carol", "https://example.com/rival/api")
    bob.sh("git checkout -qb side")
    for machine in (stranger, bob):
        machine.run("sync")
        assert TASK.encode() not in machine.stored()
    bob.sh("git checkout -q main")
    assert TASK in bob.run("sync").stdout


def test_what_the_sender_forgets_leaves_the_server(company, alice):
    begin(alice)
    alice.run("handoff", "--share")
    assert "Pelican" in company.everything()
    alice.run("forget", "Pelican")
    alice.run("sync")
    assert "Pelican" not in company.everything()


def test_a_file_is_somebody_elses_text(user, tmp_path):
    assert "no task here yet" in user.run("handoff", status=1).stderr
    begin(user)
    assert "is no handoff" in user.run("handoff", "README.md", status=1).stderr
    assert "postgres_url" in user.run("handoff", "--share", status=1).stderr
    path = tmp_path / "handoff.txt"
    path.write_text(user.run("handoff").stdout.replace("Pelican", "Pelican with DB_PASSWORD=Winter2024x"))
    other = Sandbox(tmp_path / "other")
    assert TASK in other.run("import", "--dry-run", path).stdout
    assert not other.state.exists()
    other.sh("git checkout -qb side")
    for _ in range(2):
        assert "branch main" in other.run("import", path).stderr
    assert len(other.json("tasks")) == 1
    assert b"Winter2024x" not in other.stored()
