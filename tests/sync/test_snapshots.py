import pytest

TASK = "Add retries to the webhook sender"
OTHER = "Translate the checkout page into Dutch"


@pytest.fixture
def machine(company):
    def with_snapshots(person, **options):
        machine = company.machine(person, **options)
        machine.run("config", "sync_snapshots", "on")
        return machine

    return with_snapshots


def test_work_is_handed_over_and_back(machine):
    desktop, laptop = machine("alice"), machine("alice", remote="https://example.com/acme/api")
    desktop.session().turn(TASK, "a.py", reply="Decision: Queue them in Pelican")
    assert "loaded" in laptop.run("sync").stdout
    assert "Snapshots: up to date" in laptop.run("sync").stdout
    assert "Queue them in Pelican" in laptop.resume().context
    laptop.session().turn(OTHER, "b.py")
    desktop.run("sync")
    assert OTHER in desktop.resume().context


def test_statements_merge_and_what_was_settled_elsewhere_stays_so(machine, offline):
    desktop, laptop = machine("alice"), machine("alice")
    desktop.session().turn(TASK, "a.py", reply="Blocker: No key for staging")
    laptop.run("sync")
    desktop.session(env=offline).turn("continue", "a.py", reply="Decision: Queue them in Pelican\nBlocker: DNS is down")
    laptop.session().turn("continue", "a.py", reply="Decision: Give up after five attempts\nBlocker: none")
    assert "loaded" in desktop.run("sync").stdout
    merged = desktop.json("show")["hot_cache"]
    assert sorted(merged["recent_decisions"]) == ["Give up after five attempts", "Queue them in Pelican"]
    assert merged["blockers"] == ["DNS is down"]


@pytest.mark.parametrize("difference", ["person", "user", "repository", "branch", "setting", "newer"])
def test_nobody_else_gets_it(machine, offline, difference):
    machine("alice").session().turn(TASK, "a.py")
    options = {"repository": {"remote": "https://example.com/rival/api"}, "user": {"HOTCTX_USER": "someone"}}
    other = machine("bob" if difference == "person" else "alice", **options.get(difference, {}))
    if difference == "branch":
        other.sh("git checkout -qb side")
    if difference == "setting":
        other.run("config", "--project", "sync_snapshots", "off")
    if difference == "newer":
        other.session(env=offline).turn(OTHER, "b.py")
    other.run("sync")
    assert TASK.encode() not in other.stored()


@pytest.mark.parametrize("forgetter", [0, 1])
def test_forgetting_reaches_the_server_and_the_loaded_copy(company, machine, forgetter):
    desktop, laptop = machines = machine("alice"), machine("alice")
    desktop.session().turn(TASK, "a.py", reply="Decision: Queue them in Pelican")
    laptop.run("sync")
    machines[forgetter].run("forget", "pelican")
    for each in (machines[forgetter], desktop, laptop):
        each.run("sync")
    assert "Pelican" not in company.everything()
    assert b"Pelican" not in laptop.stored()
    assert TASK in laptop.resume().context


def test_without_a_name_or_a_remote_nothing_is_sent(company, machine):
    nameless, remoteless = machine("alice"), machine("bob", remote=None)
    nameless.sh("git config --global --unset user.email")
    for each in (nameless, remoteless):
        each.session().turn(TASK, "a.py")
    assert "user.email" in nameless.run("sync", status=1).stderr
    assert "no git remote" in remoteless.run("sync").stdout
    assert TASK not in company.everything()
