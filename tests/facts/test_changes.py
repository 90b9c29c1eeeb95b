"""Taking events back leaves the facts as if they had never happened."""

import itertools

import pytest

from hotctx.facts import changes, fact
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store

SAID = [f"Keep PRs under {lines} lines" for lines in (300, 500, 300, 700, 700)]


def state(store, events):
    for event in events:
        store.event = str(event)
        Intake(store, "here").state(fact.new(SAID[event], "directive", "here", "prompt"), kind_is_sure=False)


def statuses(store):
    return {each["text"]: each["status"] for each in store.select("1")}


@pytest.mark.parametrize("undone", [[4], [3], [3, 4], [2, 3, 4], [1], [0], [0, 2], [1, 2, 3, 4], [0, 1, 2, 3, 4]])
def test_against_a_store_that_never_had_them(tmp_path, monkeypatch, undone):
    monkeypatch.setenv("HOTCTX_HOME", str(tmp_path))
    with Store(write=True) as store:
        state(store, itertools.filterfalse(undone.__contains__, range(len(SAID))))
        expected = statuses(store)
        store.delete("1", [])
        state(store, range(len(SAID)))
        changes.take_back(store, set(map(str, undone)))
        assert statuses(store) == expected
