import json
import random

import pytest

from hotctx import extract
from tests.extract.stories import (
    agent,
    answer,
    by_hand,
    commit,
    edit,
    journal,
    remark,
    state,
    user,
)

SUBJECTS = ("invoice mailer", "search index", "avatar upload", "audit trail")


def session(seed, turns):
    chance = random.Random(seed)
    events = [{"kind": "session"}, {"kind": "note", "work": state("Tune the search index", files=["old.py"])}]
    for turn in range(turns):
        subject = chance.choice(SUBJECTS)
        prompts = (f"Rework the {subject}", "ok", "2", "commit it", "", f"use a queue instead of the {subject}")
        events += [user(chance.choice(prompts)), remark(f"Got it - the {subject} first.")]
        for _ in range(chance.randrange(6)):
            action = chance.choice(("created", "modified", "modified", "reviewed", "deleted"))
            events += [edit(f"src/file{chance.randrange(60)}.py", action), {"kind": "shell"}]
        extras = (commit(f"Change {turn}"), answer(f"Which {subject}?", f"Number {turn}"), by_hand("next", subject))
        events += chance.sample(extras, chance.randrange(2))
        replies = ("Done.", "Which?\n1. Daily runs\n2. Weekly runs", f"Decision: rule {turn}", f"Blocker: no {subject}")
        events += [agent(chance.choice(replies))] * (chance.random() < 0.9)
    return journal(*events)


@pytest.mark.parametrize("seed", range(12))
def test_condensing_in_steps_gives_the_same_work(seed):
    events = session(seed, 150)
    step = 7 + 20 * seed
    kept = []
    for start in range(0, len(events), step):
        kept = extract.condense(kept + events[start : start + step])
    assert len(kept) < len(events)
    assert extract.Replay(kept).work(lambda text: False) == extract.Replay(events).work(lambda text: False)


def test_the_working_set_is_bounded_and_keeps_what_persist_needs():
    tail = [{"kind": "usage", "tokens": 9}, {"kind": "engram", "id": "4"}, {"kind": "a later kind"}]
    events = [*session(0, 2000), *tail]
    kept = extract.condense(events)
    assert len(json.dumps(kept)) < 100_000
    assert kept[:2] + kept[-3:] == events[:2] + tail


def test_an_early_request_and_creation_outlast_a_long_session():
    rounds = [user("continue"), edit("new.py"), agent("")] * 500
    events = journal(user("Port the parser to Rust"), edit("new.py", "created"), *rounds)
    result = extract.Replay(extract.condense(events)).work(lambda text: False)
    assert result["active_task"]["description"] == "Port the parser to Rust"
    assert result["working_files"] == [{"path": "new.py", "action": "created"}]
