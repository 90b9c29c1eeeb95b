"""A prompt that asks about the past."""

import time
from datetime import datetime

import pytest

from hotctx import tokens
from hotctx.history import periods, recalled, subject
from hotctx.text import past
from hotctx.text.strings import DAY
from tests.support.transcripts import Transcript

QUESTION = "What did we decide about retrying POST?"


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (QUESTION, "retrying post"),
        ("how did we fix the flaky login last week", "flaky login"),
        ("Quick one. For the cache, which library did we pick?", "cache library"),
        ("Remind me why we dropped Redis", "dropped redis"),
        ("Didn't we agree on cursors?", "cursors"),
        ("why did you remove the index yesterday?", "index"),
        ("What was the decision on time zones?", "time zones"),
        ("上次我们是怎么决定连接池的？", "连接 接池"),
        ("前回、認証についてどう決めましたか？", "認証"),
        ("did we try raising the pool size?", "raising pool size"),
        ("Why did you remove the index?", ""),
        ("did we push the branch?", ""),
        ("Why did the build fail?", ""),
        ("What should we decide about retries?", ""),
        ("Do what we decided about retries", ""),
        ("Revert what I did yesterday", ""),
        ("Remind me to rotate the key", ""),
    ],
)
def test_only_a_plain_question_about_earlier_sessions_has_a_subject(prompt, words):
    question = past.question(prompt)
    assert (subject.terms_of(question.text) if question else []) == words.split()


@pytest.mark.parametrize(
    ("prompt", "period"),
    [
        ("what did we do last week?", "last week"),
        ("What did I do yesterday?", "1 days ago"),
        ("Morning! Remind me what we worked on last Friday", "friday"),
        ("what was I working on last month", "last month"),
        ("What have we done so far this week?", "this week"),
        ("what did we get done over the past 3 days in this repo", "3 days"),
        ("what did I do two days ago?", "2 days ago"),
        ("what did we ship in the last two weeks?", "14 days"),
        ("what did I do today", "0 days ago"),
        ("上周我们做了什么？", "last week"),
        ("昨日は何をしましたか？", "1 days ago"),
        ("어제 뭐 했지?", "1 days ago"),
        ("What did you do today?", None),
        ("What should we do this week?", None),
        ("what did we do?", None),
        ("Why did we do that yesterday?", None),
        ("What did we do about the cache last week?", None),
        ("Revert what I did yesterday", None),
        ("what did the build do last night?", None),
        ("昨天连接池做了什么？", None),
    ],
)
def test_a_question_about_all_the_work_of_a_time_has_a_period(prompt, period):
    question = past.question(prompt)
    assert (question.text if question and question.about == "period" else None) == period


@pytest.mark.parametrize(
    ("period", "first", "after"),
    [
        ("1 days ago", "2026-01-06", "2026-01-07"),
        ("0 days ago", "2026-01-07", "2026-01-08"),
        ("3 days", "2026-01-04", "2026-01-08"),
        ("friday", "2026-01-02", "2026-01-03"),
        ("wednesday", "2025-12-31", "2026-01-01"),
        ("this week", "2026-01-05", "2026-01-08"),
        ("last week", "2025-12-29", "2026-01-05"),
        ("this month", "2026-01-01", "2026-01-08"),
        ("last month", "2025-12-01", "2026-01-01"),
    ],
)
def test_a_period_is_whole_local_days(period, first, after):
    wednesday = datetime(2026, 1, 7, 9, 30).timestamp()
    assert periods.readings(period, wednesday)[0] == tuple(
        datetime.fromisoformat(d).timestamp() for d in (first, after)
    )


def test_a_question_about_a_period_brings_its_tasks(user):
    monday = (time.time() // DAY - time.gmtime().tm_wday - 7) * DAY

    def worked(name, day, task, files=1, folder=user.repo):
        path = user.home / ".claude" / "projects" / "past" / f"{name}.jsonl"
        return Transcript(path, folder, monday + (day + 0.5) * DAY, name).turn(
            task, *(f"{name}{i}.py" for i in range(files)), reply="Done, and all tests pass."
        )

    def date(day):
        return time.strftime("%Y-%m-%d", time.gmtime(monday + day * DAY))

    worked("before", -1, "Rename the billing module", 5)
    worked("retries", 0, "Add retries to the HTTP client", 4).turn("Unrelated: bump the year in LICENSE", "LICENSE")
    worked("export", 2, "Export the orders as CSV", 3)
    going_on = worked("cache", 3, "Cache the price list in Redis", 3)
    idle = worked("idle", -3, "Translate the error pages", 5)
    for each in (going_on, idle):
        each.at = time.time() - 60
        each.turn("go on", "more.py")
    worked("shop", 1, "Draw the basket icon", 5, user.make_repo("work/shop"))
    user.run("import", "--all")

    assert user.session().prompt("what did we do last week?").context.splitlines() == [
        recalled.HEADING,
        f"- {date(0)} Task: Add retries to the HTTP client",
        f"- {date(0)} Task: Bump the year in LICENSE",
        f"- {date(2)} Task: Export the orders as CSV",
        f"- {date(3)} Task: Cache the price list in Redis",
    ]
    assert user.session().prompt("what did we do 400 days ago?").context == ""
    for name in ("zebra", "heron", "lemur", "otter"):
        user.session().turn(f"Unrelated: draw the {name}", f"{name}.svg")
        user.run("task", f"{name} " + f"{name[:2]}7_zk9 " * 12)
    context = user.session().prompt("what did we do today?").context
    assert 100 < tokens.count(context) <= recalled.MAX_TOKENS
    assert context.endswith("more, which `hotctx log` lists.")
    assert user.errors() == ""


def test_so_does_a_question_about_yesterday(user):
    noon = (time.time() // DAY - 0.5) * DAY
    Transcript(user.home / ".claude/projects/past/a.jsonl", user.repo, noon).turn("Export the orders as CSV", "a.py")
    user.run("import", "--all")
    line = f"{recalled.HEADING}\n- {time.strftime('%Y-%m-%d', time.gmtime(noon))} Task: Export the orders as CSV"
    for prompt in ("what did I do yesterday?", "What did we work on yesterday?"):
        assert user.session().prompt(prompt).context.startswith(line)


def test_todays_work_never_stands_in_for_last_weeks():
    now = datetime(2026, 1, 7, 9, 30).timestamp()
    assert periods.readings("last week", now)[1] == (
        datetime(2025, 12, 31).timestamp(),
        datetime(2026, 1, 7).timestamp(),
    )


def test_a_question_brings_the_last_word_of_this_project_each_time(user):
    earlier = user.session().turn(QUESTION, reply="Nothing yet.")
    earlier.turn("Go on with the client", "client.py", reply="We never retry POST, since the gateway charges twice.")
    earlier.turn("Finish it", reply="In the end we retry POST only with an idempotency key.")
    user.session(cwd=user.make_repo("work/shop")).turn("Add retries", "a.py", reply="The shop retries POST.")

    session, today = user.session(), time.strftime("%Y-%m-%d", time.gmtime())
    for _ in range(2):
        line = f'- {today} agent: "In the end we retry POST only with an idempotency key."'
        assert session.prompt(QUESTION).context.splitlines()[:2] == [recalled.HEADING, line]
    assert session.prompt("What did we decide about the basket icon?").context == ""
    assert user.errors() == ""


def test_a_question_about_the_work_in_flight_covers_all_worktrees(user):
    user.sh("git worktree add -q ../side -b feat/export")
    user.session(cwd=user.repo.parent / "side").turn("Export the orders as CSV", "export.py")
    user.session().turn("Cache the price list in Redis", "cache.py")
    user.session().turn("Draw the basket icon", "icon.svg")
    user.sh("git add icon.svg && git commit -qm Icon")
    for prompt in ("what do I have in flight?", "Anything unfinished across my worktrees?"):
        assert [line.partition(" Task: ")[2] for line in user.session().prompt(prompt).context.splitlines()[1:]] == [
            "Export the orders as CSV [feat/export, uncommitted]",
            "Cache the price list in Redis [main, uncommitted]",
        ]
    assert past.question("Which requests are in flight when the server stops?") is None
