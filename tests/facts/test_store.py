import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support import clock
from tests.support.sandbox import ROOT


def texts(user, **options):
    return [fact["text"] for fact in user.json("facts", **options)]


def test_remember_says_which_kind_and_scope_it_picked(user):
    assert "as directive, for every project" in user.run("remember", "Keep answers short").stdout
    assert "as project fact, for this project" in user.run("remember", "The API returns 429 under load").stdout
    assert "as vital fact, for this project" in user.run("remember", "--vital", "--project", "Money is in cents").stdout
    assert texts(user, cwd=user.make_repo("other/api")) == ["Keep answers short"]


def test_a_repeat_is_stored_once(user):
    user.run("remember", "Keep answers short")
    assert "Already remembered" in user.run("remember", "keep answers  short.").stdout
    assert texts(user) == ["Keep answers short"]


def test_a_reversal_supersedes_and_can_itself_be_reversed(user):
    user.run("remember", "Always use semicolons")
    assert "It supersedes: Always use semicolons" in user.run("remember", "Never use semicolons").stdout
    assert texts(user) == ["Never use semicolons"]
    user.run("remember", "Always use semicolons")
    assert texts(user) == ["Always use semicolons"]


def test_a_session_fact_lasts_a_day(user):
    user.run("remember", "--kind", "session", "Staging is down")
    assert texts(user, env=clock.shifted(23 * clock.HOUR)) == ["Staging is down"]
    assert texts(user, env=clock.shifted(25 * clock.HOUR)) == []


def test_ingest_takes_bullets_and_paragraphs_but_no_heading_or_code(user):
    notes = user.folder / "notes.md"
    lines = [
        "\ufeff# Notes",
        "",
        "- The cache is Redis",
        "  and holds sessions",
        "\x1b[1;32m1. Logs go to Loki\x1b[0m",
        "",
        "```",
        "x = 1",
    ]
    notes.write_bytes("\r\n".join([*lines, "```", "For now the queue", "is SQS."]).encode())
    assert user.run("ingest", notes).stdout == "Stored 3 facts.\n"
    assert texts(user, env=clock.shifted(2 * clock.DAY)) == [
        "The cache is Redis and holds sessions",
        "Logs go to Loki",
        "For now the queue is SQS.",
    ]
    assert "3 already stored" in user.run("ingest", notes).stdout


def test_an_export_comes_back_whole(user):
    user.run("remember", "Always use tabs")
    user.run("remember", "Never use tabs")
    user.run("remember", "--namespace", "work", "The VPN profile is called café")
    exported = user.run("export").stdout
    (user.folder / "facts.jsonl").write_text(exported)
    elsewhere = {"HOTCTX_HOME": str(user.folder / "second")}
    user.run("ingest", user.folder / "facts.jsonl", env=elsewhere)
    assert len(exported.splitlines()) == 3
    assert user.run("export", env=elsewhere).stdout == exported


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("word " * 500, "too long")], ids=["empty", "long"])
def test_a_bad_fact_is_refused(user, text, cause):
    assert cause in user.run("remember", text, status=1).stderr
    assert texts(user) == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("empty.md", b"\n", "empty"),
        ("facts.jsonl", b'{"text": "A good one"}\n{"text": 7}\n', "line 2"),
        ("long.md", b"- A good one\n- " + b"word " * 500, "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_whole(user, name, content, cause):
    user.run("remember", "The cache is Redis")
    (user.folder / name).write_bytes(content)
    assert cause in user.run("ingest", user.folder / name, status=1).stderr
    assert texts(user) == ["The cache is Redis"]


def test_a_damaged_store_is_named_and_left_and_stops_no_snapshot(user):
    user.run("remember", "The cache is Redis")
    damage = b"no database at all" * 500
    (user.state / "facts.db").write_bytes(damage)
    assert "damaged" in user.run("remember", "Logs go to Loki", status=1).stderr
    user.session().turn("Add rate limiting to the login route", "limit.py", reply="Decision: Use a token bucket")
    context = user.resume().context
    assert "rate limiting" in context
    assert "token bucket" in context
    assert (user.state / "facts.db").read_bytes() == damage


def test_a_newer_store_is_refused_and_left(user):
    user.run("remember", "The cache is Redis")
    with sqlite3.connect(user.state / "facts.db") as connection:
        connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = (user.state / "facts.db").read_bytes()
    assert "newer" in user.run("facts", status=1).stderr
    assert (user.state / "facts.db").read_bytes() == before


def test_32_writers_lose_nothing(user):
    facts = [f"Shard {number} lives in rack {number * 7}" for number in range(32)]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda text: user.run("remember", text), facts))
    assert sorted(texts(user)) == sorted(facts)


def test_forget_leaves_no_copy(user):
    user.session().turn("Add retries to the client. From now on, always sign with quokkakey.", "client.py")
    user.run("remember", "Always sign with quokkakey")
    user.run("remember", "The cache is Redis")
    user.run("recall", "quokkakey")
    assert "different items match" in user.run("forget", "QUOKKAKEY", status=1).stderr
    user.run("forget", "--all", "quokkakey")
    assert b"quokka" not in user.stored().lower()
    assert texts(user) == ["The cache is Redis"]


def test_a_stated_decision_outlives_the_snapshot_and_is_never_shown_twice(user):
    user.session().turn(
        "Add rate limiting to the login route", "limit.py", reply="Decision: Throttle with a token bucket"
    )
    session = user.session()
    assert session.start().context.count("token bucket") == 1
    asked = session.prompt("Why do we throttle with a token bucket?").context
    assert asked.startswith("The record of this task")
    assert asked.count("token bucket") == 1
    session.turn("Rewrite the invoice template in plain HTML", "invoice.html")
    session = user.session()
    assert "token bucket" not in session.start().context
    assert "Throttle with a token bucket" in session.prompt("Why do we throttle with a token bucket?").context


def test_a_guessed_decision_is_no_fact(user):
    user.session().turn("Add caching to the feed, and use Redis instead of memcached", "feed.py")
    assert texts(user) == []


def test_a_secret_in_a_fact_is_masked(user):
    user.run("remember", "The database is at postgres://app:s3cr3tpassw0rd@db.example.com/app")
    assert b"s3cr3tpassw0rd" not in user.stored()
    assert "db.example.com" in json.dumps(user.json("facts"))


@pytest.mark.parametrize("lead", ["## Never do this", "Never do this\n---", "**Never do this:**", "Never do this:\n"])
def test_a_bullet_keeps_the_heading_that_forbids_it(user, lead):
    (user.repo / "rules.md").write_text(f"{lead}\n- Push to main\n- Don't skip CI\n\n## Habits\n- Write tests first\n")
    user.run("ingest", "rules.md")
    assert texts(user) == ["Never do this: Push to main", "Don't skip CI", "Write tests first"]


def test_a_project_s_facts_can_be_copied_to_another(user):
    stranger, copy, file = user.make_repo("other/shop"), user.make_repo("copy/api"), user.folder / "facts.jsonl"
    user.run("remember", "The API returns 429 under load")
    user.run("remember", "The shop closes at night", cwd=stranger)
    user.run("export", "--project", file)
    assert "Stored 1 fact." in user.run("ingest", "--project", file, cwd=copy).stdout
    assert "1 already stored" in user.run("ingest", "--project", file, cwd=copy).stdout
    assert texts(user, cwd=copy) == texts(user) == ["The API returns 429 under load"]


def test_export_overwrites_only_an_export(user):
    user.run("remember", "The API returns 429 under load")
    assert "is no export" in user.run("export", "README.md", status=1).stderr
    assert (user.repo / "README.md").read_text() == "# Demo\n"
    for _ in range(2):
        assert "Exported 1 fact" in user.run("export", "facts.jsonl").stdout


def test_forgetting_a_rule_names_the_one_that_it_had_superseded(user):
    user.run("remember", "Always use yarn")
    user.run("remember", "Never use yarn")
    assert "`hotctx remember` it: Always use yarn" in user.run("forget", "never use yarn").stdout
    assert texts(user) == []


@pytest.mark.parametrize("is_next_session", [False, True])
def test_a_decision_that_a_prompt_reverses_is_not_recalled(user, is_next_session):
    session = user.session().turn("Add a queue for the mailer", "queue.py", reply="Decision: Use Redis for the queue")
    assert texts(user) == ["Use Redis for the queue"]
    if is_next_session:
        session = user.session()
        session.start()
    session.turn("Use Postgres instead of Redis for the queue", "queue.py")
    assert user.json("recall", "queue") == []


def test_a_bullet_keeps_the_bullet_that_forbids_it_and_loses_what_is_struck_out(user):
    notes = "- Never:\n  - Rebase shared branches\n- Squash merges\n- Use ~~yarn~~ pnpm\n- ~~Deploy by hand~~\n"
    (user.repo / "rules.md").write_text(f"{notes}- Never run this:\n- Write tests first\n")
    user.run("ingest", "rules.md")
    assert texts(user) == [
        *("Never: Rebase shared branches", "Squash merges", "Use pnpm", "Never run this:", "Write tests first")
    ]


@pytest.mark.parametrize(
    "notes",
    [
        "| env | password |\n|---|---|\n| prod | Winter2024! |\n",
        "- Database password:\n  - Winter2024!\n",
        "## Admin password\n\nWinter2024!\n",
    ],
)
def test_ingest_masks_what_another_line_marks_as_secret(user, notes):
    (user.repo / "notes.md").write_text(f"{notes}\nThe cache is Redis\n")
    user.run("ingest", "notes.md")
    assert "The cache is Redis" in texts(user)
    assert b"inter2024" not in user.stored()


def test_a_secret_that_an_earlier_release_stored_is_not_handed_on_and_leaves_the_disk(user):
    secret = "Winter(2024)!"
    user.state.mkdir(exist_ok=True)
    shutil.copyfile(ROOT / "tests/formats/1/home/.hotctx/facts.db", user.state / "facts.db")
    with closing(sqlite3.connect(user.state / "facts.db")) as store, store:
        text = f"Always deploy with DB_PASSWORD={secret}"
        (number,) = store.execute("SELECT number FROM facts WHERE kind = 'directive' AND status = 'active'").fetchone()
        store.execute("UPDATE facts SET text = ? WHERE number = ?", [text, number])
        store.execute("UPDATE facts_index SET terms = ? WHERE rowid = ?", [text, number])

    session = user.session()
    assert "DB_PASSWORD=[redacted]" in session.prompt("What is DB_PASSWORD when we deploy?").context
    session.turn("Add retries to the webhook sender", "a.py")
    assert b"winter" not in user.stored().lower()
    assert "DB_PASSWORD=[redacted]" in (user.state / "CLAUDE.md").read_text()
    assert "Already remembered" in user.run("remember", text).stdout


def test_what_a_guess_superseded_can_be_kept_too(user):
    both = ["The proxy listens on port 80", "The proxy listens on port 443"]
    user.run("remember", "--vital", "--project", both[0])
    [before] = user.json("facts")
    told = user.run("remember", "--vital", "--project", both[1]).stdout
    assert f"To keep that too: hotctx remember {before['id']}" in told
    user.run("remember", before["id"])
    assert [(fact["text"], fact["kind"], fact["project"]) for fact in user.json("facts")] == [
        (text, "vital", before["project"]) for text in both
    ]
    assert "no stored fact has the id" in user.run("remember", "0" * 16, status=1).stderr


def test_for_now_is_no_reason_to_lose_a_fact(user):
    lasting, passing = "We stay on Postgres 14 for now", "Today staging is down"
    user.run("remember", lasting)
    user.run("remember", passing)
    later = clock.shifted(3 * clock.DAY)
    user.run("remember", "Logs go to Loki", env=later)
    assert texts(user, env=later) == [lasting, "Logs go to Loki"]
    assert f"{lasting} (20" in user.resume(env=later).context
    assert passing in user.run("export", env=later).stdout


def test_no_file_brings_in_a_forgotten_secret_or_facts_for_where_hotctx_is_off(user):
    other, export = user.make_repo("other/shop"), user.folder / "facts.jsonl"
    user.run("remember", "The shop closes at night", cwd=other)
    user.run("remember", "The badge reader takes zebra7731", cwd=other)
    user.run("remember", "Somebody wrote zebra7731 on the wall")
    user.run("export", export)
    user.run("forget", "zebra7731")
    user.run("clear", "--yes", cwd=other)
    user.run("off", cwd=other)
    assert "1 left out, since hotctx is off" in user.run("ingest", export).stdout
    assert b"zebra7731" not in user.stored()
    assert b"closes at night" not in user.stored()
