"""PostgreSQL is restored from a backup, and the machines give it back what it has lost."""

import pytest

from tests.sync.helpers import FACT, NO_TABS, OTHER_TASK, TABS, TASK, sync, texts


@pytest.fixture
def back_up(company, alice):
    def now():
        sync(alice)
        return company.postgres.back_up(company.database)

    return now


@pytest.mark.parametrize("first", ["the author", "a teammate"])
def test_a_missing_fact_is_sent_again_by_whoever_has_it(company, alice, bob, back_up, first):
    restore = back_up()
    alice.run("remember", "--share", "--project", FACT)
    alice.run("remember", "--share", TABS)
    sync(bob)
    before = company.sql("SELECT id, text, since, created FROM hotctx_facts ORDER BY id")
    restore()
    assert company.active() == []
    assert (
        "0 withdrawn by the team. The server had lost 2" in (alice if first == "the author" else bob).run("sync").stdout
    )
    assert company.sql("SELECT id, text, since, created FROM hotctx_facts ORDER BY id") == before
    carol = company.machine("carol")
    sync(alice, bob, carol)
    assert [sorted(texts(each)) for each in (alice, bob, carol)] == [[TABS, FACT]] * 3


def test_what_was_withdrawn_since_the_backup_stays_withdrawn(company, alice, bob, back_up):
    alice.run("remember", "--share", FACT)
    alice.run("remember", "--share", TABS)
    sync(bob)
    restore = back_up()
    alice.run("forget", "pelican")
    alice.run("remember", "--share", NO_TABS)
    sync(bob)
    restore()
    sync(bob)
    assert texts(bob) == company.active() == [NO_TABS]
    assert "Pelican" not in company.everything()


def test_a_copy_that_missed_the_withdrawal_does_not_keep_the_fact_alive(company, alice, bob, back_up):
    restore = back_up()
    alice.run("remember", "--share", FACT)
    sync(bob)
    alice.run("forget", "pelican")
    restore()
    sync(bob, alice, bob)
    assert texts(alice) == texts(bob) == company.active() == []


def test_a_withdrawal_in_the_backup_does_not_undo_a_later_sharing(company, alice, bob, back_up):
    alice.run("remember", "--share", FACT)
    alice.run("forget", "pelican")
    restore = back_up()
    alice.run("remember", "--share", FACT)
    sync(bob)
    restore()
    sync(bob, alice)
    assert texts(alice) == texts(bob) == company.active() == [FACT]


def test_a_new_empty_server_is_filled_but_not_another_projects(company, alice, postgres):
    del alice.env["HOTCTX_POSTGRES_URL"]
    alice.run("config", "--project", "postgres_url", company.env["HOTCTX_POSTGRES_URL"])
    alice.run("remember", "--share", TABS)
    company.database, other = postgres.new_database(), alice.make_repo("other")
    for repo, expected in ((other, []), (alice.repo, [TABS])):
        alice.run("config", "--project", "postgres_url", postgres.url(company.database), cwd=repo)
        alice.run("sync", cwd=repo)
        assert company.active() == expected


def test_an_older_snapshot_is_replaced_again(company, alice, back_up):
    alice.run("config", "sync_snapshots", "on")
    alice.session().turn(TASK, "a.py")
    restore = back_up()
    alice.session().turn(OTHER_TASK, "b.py")
    restore()
    assert "Snapshots: sent 1" in alice.run("sync").stdout
    assert OTHER_TASK in company.everything()
