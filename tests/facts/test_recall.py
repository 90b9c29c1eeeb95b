import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotctx import tokens
from hotctx.facts import fact as facts
from hotctx.facts import search
from hotctx.facts.store import Store
from tests.support.parts import require
from tests.support.sandbox import ROOT

FACTS = [
    "The staging database listens on port 5433",
    "We deploy from main with Argo every weekday",
    "Invoices are rounded half-even, in cents",
    "Webhook retries stop after six attempts",
    "RATE_LIMIT_BURST defaults to 40",
    "Customers may cancel a subscription within a fortnight",
    "本番データベースは東京リージョンにある",
    "支付服务每天凌晨对账",
    "배포는 금요일에 하지 않는다",
]


@pytest.fixture
def user(user):
    (user.folder / "facts.md").write_text("".join(f"- {text}\n" for text in FACTS))
    user.run("ingest", "--kind", "person", user.folder / "facts.md")
    user.run("config", "blend", "off")
    return user


@pytest.mark.parametrize(
    ("prompt", "index"),
    [
        ("Which port does the staging database use?", 0),
        ("what's our deploy process?", 1),
        ("I fixed the header. Now check the rounding of invoices, please.", 2),
        ("how often is a webhook retried", 3),
        ("raise RATE_LIMIT_BURST a bit", 4),
        ("本番データベースはどこですか？", 6),
        ("支付服务什么时候对账？", 7),
    ],
)
def test_a_prompt_brings_its_fact_once(user, prompt, index):
    session = user.session()
    assert session.prompt(prompt).context.splitlines()[1:] == [f"- {FACTS[index]}"]
    assert session.prompt(prompt + " ").context == ""


@pytest.mark.parametrize(
    "prompt", ["commit it", "Port the parser to Rust", "Stop after the main refactoring and show me the diff", "why?"]
)
def test_an_unrelated_prompt_brings_nothing(user, prompt):
    assert user.session().prompt(prompt).output == {}


def test_a_compacted_session_may_get_a_fact_again(user):
    session = user.session()
    assert "5433" in session.prompt("Which port does the staging database use?").context
    session.start("compact")
    assert "5433" in session.prompt("Which port did the staging database use?").context


@pytest.mark.parametrize(("padding", "expected"), [(0, 5), (12, 2)])
def test_recall_is_at_most_5_facts_in_200_tokens(user, padding, expected):
    lines = [f"- Kafka partition {index} is compacted" + " and then some more words" * padding for index in range(9)]
    (user.folder / "more.md").write_text("\n".join(lines))
    user.run("ingest", user.folder / "more.md")
    context = user.session().prompt("Is a Kafka partition compacted?").context
    assert len(context.splitlines()[1:]) == expected
    assert tokens.count(context) <= 200


def test_recall_can_be_turned_off(user):
    user.run("config", "recall", "off")
    assert user.session().prompt("Which port does the staging database use?").output == {}


@pytest.mark.parametrize(
    ("query", "index"),
    [("retrying webhooks", 3), ("burst", 4), ("東京", 6), ("账", 7), ("금요일", 8), ('"staging* -(', 0)],
)
def test_without_the_model_keywords_answer_with_a_notice(user, query, index):
    done = user.run("recall", "--limit", "1", "--", query)
    assert done.stdout.endswith(FACTS[index] + "\n")
    assert "keyword only" in done.stderr


def test_no_query_is_a_syntax_error():
    with Store(write=True) as store:
        store.insert(facts.new("Anchors are heavy", "project", None, "remember"))

        @given(
            st.lists(st.sampled_from(["AND", "NEAR(", '"', "*", "^", "terms:", "-", "\0", " "]) | st.text()).map(
                "".join
            )
        )
        def finds_the_anchor(noise):
            assert search.ranked(store.connection, f"anchor {noise}", "1", [], 5) == [1]
            assert search.relevant(store.connection, f"heavy anchors\n{noise}", "1", [], 5) == [1]

        finds_the_anchor()


def test_with_the_model_a_fact_is_found_by_its_meaning(user):
    network = {
        name: value for name, value in os.environ.items() if name.upper().startswith(("HF_HUB_", "SSL_", "HTTPS_"))
    }
    env = {**network, "HF_HOME": str(ROOT / ".cache" / "models"), "HF_HUB_OFFLINE": "0"}
    query = "how long do clients have to end their membership"
    done = user.run("recall", query, env=env)
    require("keyword only" not in done.stderr, "the MiniLM model from Hugging Face")
    assert user.json("recall", query) == []
    assert done.stdout.splitlines()[0].endswith(FACTS[5])
    assert user.json("recall", "zebra giraffe safari", env=env) == []
