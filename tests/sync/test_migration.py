"""A team upgrades. Both releases run from this repository's history, against the real servers."""

import subprocess
import sys

import pytest

from tests.support import releases
from tests.support.releases import FIRST, SECOND
from tests.sync.helpers import FACT, OTHER_TASK, TABS, TASK, sync, texts

AZURE_SSH, AZURE = "git@ssh.dev.azure.com:v3/acme/shop/api", "https://acme@dev.azure.com/acme/shop/_git/api"
REFUNDS, QUEUE = "Refunds need a second approval", "The Heron queue is retired"
SECRET = "The reporting replica takes DB_PASSWORD=Winter(2024)!"  # The first release let it through.


def released(commit, folder):
    """The command line of that release."""
    releases.export(commit, folder)

    def run(machine, *arguments):
        command = [sys.executable, "-c", "from hotctx.cli import main; main()", *arguments]
        subprocess.run(command, cwd=machine.repo, env={**machine.env, "PYTHONPATH": folder}, check=True)

    return run


@pytest.mark.parametrize("commit", [FIRST, SECOND])
def test_what_a_release_shared_arrives_whole_and_can_be_withdrawn(company, tmp_path, commit):
    old = released(commit, tmp_path / commit)
    alice, bob, laptop = (company.machine(person, AZURE_SSH) for person in ("alice", "bob", "alice"))
    carol = company.machine("carol", AZURE)  # To the first release, that is another repository.
    old(alice, "config", "sync_snapshots", "on")
    old(alice, "task", TASK)
    for text in (FACT, TABS, QUEUE):
        old(alice, "remember", "--share", text)
    old(alice, "sync")
    old(bob, "remember", "--share", REFUNDS)
    old(bob, "sync")

    laptop.run("config", "sync_snapshots", "on")
    sync(laptop, carol)
    assert TASK in laptop.run("show").stdout
    assert sorted(texts(carol)) == sorted(texts(carol, "top")) == company.active() == [TABS, FACT, REFUNDS, QUEUE]

    carol.run("forget", "pelican")
    bob.run("forget", "heron")
    sync(bob, alice, carol)
    assert [sorted(texts(each)) for each in (alice, bob, carol)] == [[TABS, REFUNDS]] * 3
    assert company.active() == [TABS, REFUNDS]
    assert {each.run("sync").stdout.splitlines()[0] for each in (alice, bob, carol)} == {
        "Facts: 0 sent, 0 received, 0 withdrawn by the team."
    }


def test_the_server_loses_a_secret_that_was_shared_unmasked(company, alice, bob, tmp_path):
    released(FIRST, tmp_path / FIRST)(alice, "remember", "--share", SECRET)
    assert company.active() == [SECRET]
    sync(alice, bob, alice)
    assert company.active() == texts(alice) == texts(bob) == ["The reporting replica takes DB_PASSWORD=[redacted]"]
    assert b"winter" not in (company.everything().encode() + alice.stored() + bob.stored()).lower()
    bob.run("forget", "replica")
    sync(alice)
    assert company.active() == texts(alice) == []


def test_handoffs_leave_the_snapshots_table_for_every_organisation(company, tmp_path):
    old = released(SECOND, tmp_path / SECOND)
    tasks = {company.org: TASK, "globex": OTHER_TASK}
    for org, task in tasks.items():
        sender = company.machine("alice", HOTCTX_ORG=org, HOTCTX_USER="Alice")
        old(sender, "task", task)
        old(sender, "handoff", "--share")
    for org, task in tasks.items():
        assert f"Handoff from Alice: {task}" in company.machine("bob", HOTCTX_ORG=org).run("sync").stdout
    assert company.sql("SELECT count(*) FROM hotctx_snapshots") == [(0,)]
    confined = "SELECT bool_and(relforcerowsecurity), count(*) FROM pg_class WHERE relrowsecurity"
    assert company.sql(confined) == [(True, 3)]
