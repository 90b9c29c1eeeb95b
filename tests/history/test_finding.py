"""What a search finds, and in which order."""

import pytest

from hotctx.history import search, sources
from tests.history.memory import PROJECT, Memory


@pytest.fixture
def memory():
    return Memory()


def find(memory, query, limit=10):
    return search.find(memory.connection, [PROJECT], query, limit)


def keys(memory, query):
    return [found.source.key for found in find(memory, query)]


def test_the_middle_of_a_long_reply_and_a_subagents_report_are_found(memory):
    filler = "The rest of the change is routine. " * 50
    report = {"kind": "report", "text": "The leak is in the quokka cache."}
    memory.session("a", "Look into it", report, f"{filler}The zebrafish flag stays off. {filler}")
    assert find(memory, "zebrafish")[0].text.startswith("The zebrafish flag stays off.")
    assert [(each.by, each.text) for each in find(memory, "quokka")] == [("subagent", report["text"])]


def test_an_exact_name_comes_before_its_words(memory):
    memory.session("exact", "Why is it slow?", f"{'There is much to say on that. ' * 30}ORDER_LIMITS is read twice.")
    for number in range(12):
        memory.session(f"loose{number}", "Order limits", f"The order limits are {number}.")
    assert keys(memory, "ORDER_LIMITS")[0] == "exact"
    assert len(keys(memory, "ORDER_LIMITS")) == 10


def test_a_phrase_comes_before_all_its_words_and_those_before_some(memory):
    memory.session("phrase", "Go on", "After a long look at all of the settings, I raised the pool size a little.")
    memory.session("all", "Size of the pool?")
    memory.session("some", "Pool, pool, pool")
    assert keys(memory, "pool size") == ["phrase", "all", "some"]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("shipping label", "ShippingLabel"),
        ("parse_shipping_label", "parseShippingLabel"),
        ("parseshippinglabel", "parseShippingLabel"),
        ("C++", "C++"),
        ("c#", "C#"),
        ("#43", "#43"),
        ("--force", "--force"),
        ("rotation", "rotate"),
        ("cafe", "café"),
        ("连接池", "连接池"),
        ("池", "池"),
        ("keys.py", "keys.py"),
    ],
)
def test_what_matches_is_marked(memory, query, marked):
    said = "parseShippingLabel", "C++", "C#", "PR #43", "--force", "rotate", "café", "把连接池的大小", "src/keys.py"
    for number, text in enumerate([*said, "force", "plan C", "line 43"]):
        memory.session(str(number), f"Nothing here. So about {text}, then")
    first = find(memory, query)[0]
    assert [first.text[start:end] for start, end in first.marks] == [marked]


def test_a_sign_is_part_of_a_name(memory):
    memory.session("c", "Rewrite it in C, or else in C#")
    assert keys(memory, "C++") == []
    assert keys(memory, "C") == ["c"]


def test_a_forks_text_shows_once_and_an_unattended_session_last(memory):
    said = {"kind": "reply", "at": 5, "text": "The gateway would charge twice."}
    memory.session("script", "gateway", attended=False)
    memory.session("parent", said)
    memory.session("fork", said)
    assert keys(memory, "gateway")[1:] == ["script"]


def test_an_old_rare_word_is_found_beside_a_word_that_thousands_hold(memory):
    memory.session("old", "The zebrafish")
    memory.session("new", *["the test"] * 2500)
    assert keys(memory, "zebrafish test")[0] == "old"


@pytest.mark.parametrize(
    "query", ['"POST', "POST AND", "NEAR(POST", "text:POST*", "-POST ^", "POST\0'; --", "POST " + "x " * 999]
)
def test_no_query_is_syntax(memory, query):
    memory.session("a", "Never retry POST")
    assert keys(memory, query) == ["a"]
    assert keys(memory, '"" * ()') == []


@pytest.mark.parametrize("filler", ["lorem ipsum ", "很长的句子", "x"])
def test_an_excerpt_of_a_long_sentence_is_short_and_holds_the_match(memory, filler):
    memory.session("a", f"{filler * 300} needle {filler * 300}")
    (found,) = find(memory, "needles")
    assert "needle" in found.text
    assert len(found.text) <= sources.PASSAGE_BYTES


def test_projects_are_apart_and_a_dropped_source_leaves_no_word(memory):
    memory.session("a", "The zebraFish in src/tank.py", ["src/tank.py"])
    memory.session("b", "Another zebraFish", project="shop")
    assert keys(memory, "zebrafish") == ["a"]
    assert len(search.find(memory.connection, None, "zebrafish", 5)) == 2
    sources.drop(memory.connection, PROJECT, "a")
    sources.drop_project(memory.connection, "shop")
    sources.wipe(memory.connection)
    memory.connection.execute("CREATE VIRTUAL TABLE words USING fts5vocab(terms, row)")
    assert memory.connection.execute("SELECT term FROM words").fetchall() == []
