"""A fact reaches the projects that it is about, each conversation once, and only in its latest form."""

import json
from datetime import datetime

import pytest

from hotctx import tokens
from hotctx.facts import dating, fact


def texts(user, **options):
    return [each["text"] for each in user.json("facts", **options)]


def ingest(user, name, content, **options):
    (user.folder / name).write_text(content)
    return user.run("ingest", user.folder / name, **options)


def test_only_a_rule_that_names_no_project_reaches_another(user):
    local = ["Use pnpm for this repo", "Store credit expires after 90 days", "Important: our app has no backups"]
    local += ["Merge requests need two approvals", "Don't rebase here"]
    user.run("remember", local[0])
    ingest(user, "notes.md", "".join(f"- {text}\n" for text in [*local[1:], "Keep answers short"]))
    assert texts(user) == [*local, "Keep answers short"]
    assert texts(user, cwd=user.make_repo("other/shop")) == ["Keep answers short"]


def test_statements_that_differ_in_a_sign_are_all_kept(user):
    said = [f"Ship bindings for {language}" for language in ("C", "C++", "C#", "F#", "F", ".NET", "NET")]
    ingest(user, "facts.json", json.dumps([{"text": text} for text in said[1:]], indent=2))
    user.run("remember", said[0])
    assert sorted(texts(user)) == sorted(said)


def test_json_is_read_in_any_layout_or_refused_whole(user):
    ingest(user, "a.txt", '[{"text": "Orders are paged"}, "\\u001b[32mCarts are cached\\u001b[0m"]')
    ingest(user, "b.json", '{\n  "text": "Prices are in cents"\n}\n')
    ingest(user, "c.md", "[The wiki](https://example.com) has:\n\n-\xa0The hosts\n-\xa0The ports\n")
    refusal = ingest(user, "d.json", '[{"text": "Stock is counted nightly"}, {"txt": "x"}]', status=1)
    assert "d.json, item 2" in refusal.stderr
    assert texts(user)[:3] == ["Orders are paged", "Carts are cached", "Prices are in cents"]
    assert len(texts(user)) == 6


def test_a_new_value_supersedes_the_old_unless_one_file_gives_both(user):
    both = ["The proxy listens on port 80", "The proxy listens on port 443"]
    user.run("remember", "The dev server listens on port 8080")
    assert "It supersedes: The dev" in user.run("remember", "The dev server listens on port 9090").stdout
    ingest(user, "notes.md", f"- {both[0]}\n- Sessions expire after 30 minutes\n")
    ingest(user, "notes.md", f"- {both[0]}\n- {both[1]}\n- Sessions expire after 2 hours\n")
    assert texts(user) == ["The dev server listens on port 9090", *both, "Sessions expire after 2 hours"]
    assert "8080" not in user.resume().context


@pytest.mark.parametrize("was_decided", [True, False])
def test_a_decision_ends_the_statement_that_it_turns_round(user, was_decided):
    old = "POST is retried only with a key"
    if was_decided:
        user.session().turn("Add retries to the client", "client.py", reply=f"Decision: {old}").end()
    else:
        user.run("remember", old)
    user.session().turn("Rework the upload queue", "queue.py", reply="Decision: POST is never retried").end()
    assert texts(user) == ["POST is never retried"]


def test_facts_that_may_disagree_show_their_dates(user):
    for text in ("Alice owns the billing service", "Bob owns the billing service", "Orders are paged by cursor"):
        user.run("remember", text)
    day = datetime.fromisoformat(user.json("facts")[0]["updated"].replace("Z", "+00:00")).astimezone().date()
    expected = [f"- Alice owns the billing service ({day})", f"- Bob owns the billing service ({day}, the latest)"]
    assert {*expected, "- Orders are paged by cursor"} <= set(user.resume().context.splitlines())
    assert set(expected) <= set(user.session().prompt("Who owns the billing service?").context.splitlines())
    assert f"service ({day}, the latest)" in user.run("recall", "billing").stdout


def test_a_date_takes_no_more_tokens_than_are_set_aside():
    pair = [fact.new(f"The queue runs on {name}", "project", "here", "remember") for name in ("Redis", "Kafka")]
    pair[1]["updated"] += 1
    tokens.count_fact(pair[1])
    shown = dating.dated(pair)[1]
    allowed = shown["tokens"]
    tokens.count_fact(shown)
    assert pair[1]["tokens"] < shown["tokens"] <= allowed


def test_another_projects_facts_change_no_result(user):
    ingest(user, "own.md", "- Staging is at stage.example.com\n- Backups run hourly\n")

    def results():
        recalled = user.session().prompt("Where is staging?").context
        return recalled, [each["text"] for each in user.json("recall", "staging backups")]

    before = results()
    assert "stage.example.com" in before[0]
    noise = [f"- Staging host {n} is slow\n" for n in range(5)] + [f"- Backups of {n} are kept\n" for n in range(1001)]
    ingest(user, "other.md", "".join(noise), cwd=user.make_repo("other/shop"))
    assert results() == before


def test_a_fact_comes_again_only_after_a_compaction(user):
    user.run("remember", "--project", "Never edit the generated client")
    session = user.session()
    given = [session.start(source).context for source in ("startup", "resume", "resume", "compact", "resume")]
    assert [text.count("generated client") for text in given] == [1, 0, 0, 1, 0]


def test_each_subagent_gets_the_rules_once_and_no_other_projects(user):
    user.run("remember", "--project", "Never edit the generated client")
    user.run("remember", "--project", "Never deploy on Fridays", cwd=user.make_repo("other/shop"))
    session = user.session()
    given = [session.send("SubagentStart", agent_id=name).context for name in ("a1", "a1", "a2")]
    assert [text.count("Never") for text in given] == [1, 0, 1]
    user.run("off")
    assert not session.send("SubagentStart", agent_id="a3").context
