"""Machines whose clocks are wrong. The server's decides what is later."""

import pytest

from tests.support import clock
from tests.sync.helpers import FACT, NO_TABS, OTHER_TASK, TABS, TASK, sync, texts

AHEAD = 2 * clock.HOUR


@pytest.fixture
def machines(company):
    def with_clocks(*leads):
        made = [company.machine("alice", **clock.shifted(lead)) for lead in leads]
        for machine in made:
            machine.run("config", "sync_snapshots", "on")
        return made

    return with_clocks


@pytest.mark.parametrize("leads", [(AHEAD, 0), (0, -AHEAD)])
def test_the_later_work_stands(machines, leads):
    first, second = machines(*leads)
    first.session().turn(TASK, "a.py")
    second.session().turn(OTHER_TASK, "b.py")
    assert "loaded" in first.run("sync").stdout
    for machine in (second, first):
        assert "Snapshots: up to date" in machine.run("sync").stdout
        shown = machine.run("show").stdout
        assert OTHER_TASK in shown
        assert "h ago" not in shown


def test_work_done_offline_keeps_its_place_in_time(machines, offline):
    first, second = machines(AHEAD, 0)
    first.session(env=offline).turn(TASK, "a.py")
    second.session().turn(OTHER_TASK, "b.py")
    sync(first, second)
    assert [OTHER_TASK in machine.run("show").stdout for machine in (first, second)] == [True, True]


def test_a_clock_that_is_put_right_does_not_make_old_work_new(machines):
    first, second = machines(AHEAD, 0)
    first.session().turn(TASK, "a.py")
    first.env.update(clock.shifted(0))
    second.session().turn(OTHER_TASK, "b.py")
    sync(first, second)
    assert [OTHER_TASK in machine.run("show").stdout for machine in (first, second)] == [True, True]


def test_a_snapshot_that_is_dated_in_the_future_yields_to_new_work(company, machines):
    first, second = machines(0, 0)
    first.session().turn(TASK, "a.py")
    company.sql("UPDATE hotctx_snapshots SET at = at + %s", [AHEAD])
    second.session().turn(OTHER_TASK, "b.py")
    assert OTHER_TASK in second.run("show").stdout
    assert TASK not in company.everything()


@pytest.mark.parametrize("leads", [(AHEAD, 0), (0, -AHEAD)])
def test_the_later_of_two_opposite_rules_stands(company, machines, leads):
    first, second = machines(*leads)
    first.run("remember", "--share", TABS)
    second.run("remember", "--share", NO_TABS)
    sync(first, second)
    assert texts(first) == texts(second) == company.active() == [NO_TABS]


def test_a_fact_queued_before_the_clock_was_put_right_can_be_withdrawn(company, alice, bob, offline):
    alice.run("remember", "--share", TABS, env={**offline, **clock.shifted(AHEAD)})
    sync(alice, bob)
    bob.run("remember", "--share", NO_TABS)
    sync(alice, bob)
    assert texts(alice) == texts(bob) == company.active() == [NO_TABS]


def test_a_fact_for_the_day_lasts_a_day_on_every_machine(machines):
    behind, ahead = machines(-2 * clock.DAY, 2 * clock.DAY)
    behind.run("remember", "--share", "--kind", "session", FACT)
    sync(ahead)
    assert texts(ahead) == texts(ahead, "top") == [FACT]
