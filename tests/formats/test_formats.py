"""What each release stored still opens, whole. `make.py` says what the samples hold."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.formats import make
from tests.support import servers
from tests.support.engram import FakeEngram

SAMPLES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name)
def sample(request):
    return request.param


@pytest.fixture
def upgraded(sample):
    with make.machine_in_place() as user:
        shutil.copytree(sample / "home", user.home, copy_function=shutil.copyfile, dirs_exist_ok=True)
        yield user
        user.settle()
        assert user.errors().count("\n") == (sample / "home/.hotctx/hotctx.log").read_text().count("\n")


def expected(sample):
    return json.loads((sample / "expected.json").read_text())


def holds(now, before):
    """A later release may add keys."""
    if isinstance(before, dict):
        return all(key in now and holds(now[key], value) for key, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


def facts_in(export, *ignored):
    records = [json.loads(line) for line in export.splitlines()]
    return [{key: value for key, value in each.items() if key not in ("hotctx", *ignored)} for each in records]


def test_todays_formats_have_a_sample():
    assert make.versions() in [expected(sample)["versions"] for sample in SAMPLES]


def test_the_snapshot_and_the_journal_of_a_killed_session(upgraded, sample):
    assert holds(upgraded.json("show")["hot_cache"], expected(sample)["hot_cache"])
    upgraded.sh("git checkout -qb dutch")
    assert all(text in upgraded.run("show").stdout for text in (make.KILLED_TASK, "nl.po"))


@pytest.mark.parametrize("lost", ["nothing", "state.db"])
def test_a_session_goes_on_with_the_hooks_of_today(upgraded, lost):
    for path in upgraded.state.rglob(lost):
        path.unlink()
    upgraded.run("install")
    assert upgraded.settings.read_text().count("hotctx_hook") == len(json.loads(upgraded.settings.read_text())["hooks"])
    upgraded.session(id="saved").stop("Decision: Log every attempt")
    context = upgraded.resume().context
    assert all(text in context for text in (make.TASK, make.DECISION, "Log every attempt", "sender.py", make.FACT))


def test_the_facts_and_what_was_forgotten(upgraded, sample):
    now, before = upgraded.run("export").stdout, (sample / "export.jsonl").read_text()
    assert holds(facts_in(now), facts_in(before, "recalls"))
    assert [fact["text"] for fact in facts_in(now) if fact["recalls"]] == [make.QUEUED]
    assert upgraded.json("recall", "台帳")[0]["text"] == make.FACT
    (upgraded.repo / "notes.md").write_text("".join(f"- {text}\n" for text in make.FORGOTTEN))
    assert "2 left out as forgotten" in upgraded.run("ingest", "notes.md").stdout


def test_the_settings_the_counters_and_the_way_back(upgraded):
    assert [upgraded.run("config", key).stdout for key in ("retention_days", "sync_snapshots")] == ["90\n", "on\n"]
    assert 'hotctx_hot_cache_read_total{result="hit"} 1' in upgraded.run("metrics").stdout
    upgraded.run("uninstall")
    assert upgraded.settings.read_text() == make.SETTINGS
    assert list(upgraded.settings.parent.iterdir()) == [upgraded.settings]


def test_the_export(user, sample):
    user.run("ingest", sample / "export.jsonl")
    assert holds(facts_in(user.run("export").stdout), facts_in((sample / "export.jsonl").read_text()))


def test_the_teams_database_and_the_queue(upgraded, sample, tmp_path):
    laptop = make.machine(tmp_path)
    laptop.run("config", "sync_snapshots", "on")
    with servers.Postgres() as postgres:
        url = postgres.url(postgres.new_database())
        with psycopg.connect(url) as connection:
            connection.execute((sample / "postgres.sql").read_text())
        laptop.run("sync", env={"HOTCTX_POSTGRES_URL": url})
        assert make.DECISION in laptop.run("show").stdout
        for machine in (upgraded, laptop):
            machine.run("sync", env={"HOTCTX_POSTGRES_URL": url})
    assert {fact["text"] for fact in laptop.json("facts") if fact["shared"]} == {make.SHARED, make.QUEUED}


def test_the_engram_mirror(sample, tmp_path):
    laptop = make.machine(tmp_path)
    with closing(FakeEngram(early=False)) as engram:
        engram.open_session("old", "api")
        engram.save("old", "hot-cache/api", (sample / "engram.yaml").read_text(), "api", "hot-cache/api")
        laptop.run("sync", env={"HOTCTX_ENGRAM_URL": engram.url})
    assert all(text in laptop.run("show").stdout for text in (make.TASK, make.DECISION, make.BLOCKER))
