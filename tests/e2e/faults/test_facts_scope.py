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


def test_only_an_order_on_conduct_that_was_typed_reaches_another_project(user):
    typed = ["Use pnpm for this repo", "Deploy takes 20 minutes", "Important: staging is db-stg.example.com"]
    read = ["Never touch the ledger tables", "Always write tests first"]
    for text in [*typed, "Keep answers short"]:
        user.run("remember", text)
    ingest(user, "CLAUDE.md", "".join(f"- {text}\n" for text in read))
    assert texts(user) == [*typed, "Keep answers short", *read]
    assert texts(user, cwd=user.make_repo("other/shop")) == ["Keep answers short"]


def test_a_rule_with_a_newer_value_supersedes(user):
    session = user.session()
    session.prompt("from now on keep PRs under 300 lines")
    assert "It supersedes" in session.prompt("from now on keep PRs under 500 lines").notice
    assert texts(user) == ["From now on keep PRs under 500 lines"]


@pytest.mark.parametrize("switch", [["off"], ["config", "exclude", "."], ["config", "--project", "blend", "off"]])
def test_no_global_rule_is_imported_where_hotctx_is_off(user, switch):
    other = user.make_repo("other/shop")
    user.run("remember", "Keep answers short")
    user.run(*switch)
    user.run("remember", "Never push to main", cwd=other)
    assert (user.state / "CLAUDE.md").read_text() == ""
    assert "short" not in user.resume().context
    assert all(text in user.resume(cwd=other).context for text in ("Keep answers short", "Never push to main"))


def test_show_all_owns_up_to_the_rules_that_a_variable_cannot_turn_off(user):
    user.run("remember", "Keep answers short")
    user.run("off")
    user.run("on")
    shown = user.run("show", "--all", env={"HOTCTX_DISABLE": "1"}).stdout
    assert all(text in shown for text in ("Keep answers short", "still reads", "CLAUDE.md"))


def test_a_terminal_reaches_every_running_session_once(user):
    for text in ("Never push to main", "Staging listens on port 5433", "The Heron queue is in Oslo"):
        user.run("remember", text)
    sessions = [user.session(), user.session()]
    elsewhere = user.session(cwd=user.make_repo("other/shop"))
    for session in (*sessions, elsewhere):
        session.start()
    user.run("remember", "Staging listens on port 5434")
    for session in sessions:
        ended, new = session.prompt("carry on").context.split("has just stored")
        assert ("no longer holds" in ended, "5433" in ended, "5434" in new) == (True, True, True)
    user.run("forget", "heron")
    for session in sessions:
        told = session.prompt("go on").context
        assert all(text in told for text in ("withdrawn", "Never push to main", "5434"))
        assert "Heron" not in told
        assert session.prompt("and on").context == ""
    assert elsewhere.prompt("carry on").context == ""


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
