"""A prompt that asks about the past."""

import re
import time

import pytest

from hotctx import tokens
from hotctx.core.language.prompts import asked_of_the_past
from hotctx.hook import past

QUESTION = "What did we decide about retrying POST?"


@pytest.mark.parametrize(
    ("prompt", "subject"),
    [
        (QUESTION, "retrying post"),
        ("how did we fix the flaky login last week", "flaky login"),
        ("Quick one. For the cache, which library did we pick?", "cache library"),
        ("Remind me why we dropped Redis", "dropped redis"),
        ("Didn't we agree on cursors?", "cursors"),
        ("why did you remove the index yesterday?", "remove index"),
        ("What was the decision on time zones?", "time zones"),
        ("上次我们是怎么决定连接池的？", "连接 接池"),
        ("前回、認証についてどう決めましたか？", "認証"),
        ("Why did you remove the index?", ""),
        ("did we push the branch?", ""),
        ("Why did the build fail?", ""),
        ("What should we decide about retries?", ""),
        ("Do what we decided about retries", ""),
        ("Revert what I did yesterday", ""),
        ("Remind me to rotate the key", ""),
        ("what did we do yesterday?", ""),
    ],
)
def test_only_a_plain_question_about_earlier_sessions_has_a_subject(prompt, subject):
    assert asked_of_the_past(prompt) == subject.split()


def test_the_frame_costs_no_more_than_is_set_aside():
    assert tokens.count(f"\n\n{past.HEADING}") <= past.HEADING_TOKENS
    assert max(tokens.count(f"\n- 2026-12-28 {by}:") for by in ("user", "agent", "note")) <= past.LABEL_TOKENS


def test_a_question_brings_dated_excerpts_of_this_project_within_the_budget(user):
    earlier = user.session().turn(QUESTION, reply="Nothing yet.")
    for reason in ("the gateway charges twice", "支付网关会重复扣款" * 3, "xq7_zk9 " * 9, "orders would double"):
        earlier.turn("Go on with the client", "client.py", reply=f"We never retry POST, since {reason}.")
    earlier.turn("Finish it", reply="Decision: Retry POST only with an idempotency key")
    user.session(cwd=user.make_repo("work/shop")).turn("Add retries", "a.py", reply="The shop retries POST.")

    session = user.session()
    assert past.HEADING not in session.prompt("Make the client retry POST").context
    session = user.session()
    facts, excerpts = (context := session.prompt(QUESTION).context).split(f"\n\n{past.HEADING}\n")
    today = time.strftime("%Y-%m-%d", time.gmtime())
    assert f"idempotency key ({today})" in facts
    assert 2 <= len(re.findall(f"^- {today} agent: .*[Rr]etry POST", excerpts, re.M)) == excerpts.count("\n") + 1 <= 3
    assert "shop" not in context
    assert tokens.count(context) <= 200
    assert user.session().prompt("What did we decide about the basket icon?").context == ""
    assert user.errors() == ""
