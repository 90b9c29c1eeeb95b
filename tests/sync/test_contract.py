"""What `hotctx top` promises, on SQLite alone and on the servers."""

import pytest

from hotctx.facts import score
from tests.sync.helpers import DAY, load, made, reads, texts


@pytest.fixture(params=["sqlite", "servers"])
def home(request):
    on_servers = request.param == "servers"
    machine = request.getfixturevalue("alice" if on_servers else "user")
    machine.share = ["--share"] * on_servers
    return machine


def numbered(count):
    """The best first."""
    return [made(f"Shard {index} holds region {index}", days=index) for index in range(count)]


def test_60_writes_leave_the_best_50_in_score_order(home):
    facts = numbered(60)
    for batch in (facts[:1], facts[:29:-1], facts[1:30]):
        load(home, batch, *home.share)
    hits = home.json("top", "--limit", 50)
    assert [hit["id"] for hit in hits] == [fact["id"] for fact in facts[:50]]
    expected = [score.composite("project", index * DAY, 1, 0, 0) for index in range(50)]
    assert [hit["similarity"] for hit in hits] == pytest.approx(expected, abs=1e-5)
    assert {hit["source"] for hit in hits} == {"hot_cache"}
    assert texts(home, "top") == [fact["text"] for fact in facts[:20]]


def test_each_input_has_a_real_source(home):
    plain, recalled, restated, ingested = (f"The {name} queue has a limit" for name in ("ant", "bee", "cat", "dog"))
    for text in (restated, restated, recalled, plain):
        home.run("remember", text, "--kind", "project", *home.share)
    (home.repo / "notes.md").write_text(ingested)
    home.run("ingest", "notes.md", "--kind", "project", *home.share)
    assert texts(home, "recall", "bee", "--limit", 1) == [recalled]
    for _ in range(2):
        home.run("sync")
        scores = {hit["text"]: hit["similarity"] for hit in home.json("top")}
        assert list(scores) == [restated, recalled, plain, ingested]
        assert list(scores.values()) == pytest.approx([0.884, 0.855, 0.85, 0.84], abs=1e-4)
    assert ingested not in texts(home, "top", "--min-confidence", 0.95)


def test_forgetting_and_superseding_evict_at_once_and_the_next_best_moves_up(home):
    facts = numbered(52)
    load(home, facts, *home.share)
    home.run("remember", "Always use tabs for indentation", *home.share)
    home.run("remember", "Never use tabs for indentation", *home.share)
    home.run("forget", facts[0]["id"])
    expected = ["Never use tabs for indentation", *(fact["text"] for fact in facts[1:50])]
    assert texts(home, "top", "--limit", 50) == expected


def test_it_holds_nothing_of_another_project_or_namespace_and_nothing_expired(home):
    other = home.make_repo("other")
    home.sh("git remote add origin https://example.com/acme/other", cwd=other)
    home.run("remember", "The ledger is sharded", "--project", *home.share, cwd=other)
    home.run("remember", "The garden has roses", "--namespace", "leisure", *home.share)
    old = made("The demo is at noon", "session", days=2)
    load(home, [{**old, "mentioned": old["created"]}], *home.share)
    assert texts(home, "top") == []
    assert texts(home, "top", cwd=other) == ["The ledger is sharded"]
    assert reads(home) == {"hit": 1, "empty": 1, "error": 0}


def test_search_does_not_use_it(home):
    facts = [*numbered(50), made("Pelican delivers the webhooks", days=900)]
    load(home, facts, *home.share)
    assert facts[-1]["text"] not in texts(home, "top", "--limit", 50)
    assert texts(home, "recall", "pelican", "--limit", 1) == [facts[-1]["text"]]


@pytest.mark.parametrize("option", [["--limit", 0], ["--limit", 51], ["--min-confidence", 2]])
def test_a_query_out_of_range_is_refused(user, option):
    user.run("top", *option, status=2)
