"""The set in Redis, and the wall between organisations."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from hotctx.errors import HotctxError
from hotctx.sync.drivers import postgres as driver
from hotctx.sync.drivers.postgres_schema import MIGRATIONS
from hotctx.sync.drivers.redis_set import RedisSet
from tests.sync.helpers import load, made, reads, texts

FACT = "Invoices are numbered by the ledger service"


@pytest.mark.parametrize(("writes", "writers"), [(60, 1), (80, 80)])
def test_writes_leave_exactly_the_best_50(company, redis, writes, writers):
    def write(index):
        with closing(RedisSet(redis.url, company.org, "coder")) as hot_set:
            hot_set.write([(f"m{index}", 1 - index / 100)])

    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(write, range(writes)))
    assert company.members() == [f"m{index}" for index in range(50)]


def test_commands_that_share_at_once_lose_nothing(company, alice, bob):
    wanted = sorted(f"Shard {index} holds region {index}" for index in range(8))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda machine, text: machine.run("remember", "--share", text), [alice, bob] * 4, wanted))
    assert company.active() == sorted(texts(alice, "top")) == wanted


def test_a_write_renews_the_hour_and_a_read_gives_the_stored_score(company, alice):
    alice.run("remember", "--share", FACT)
    assert company.key == f"{company.org}:hot_memories:coder"
    assert 3500 < company.redis.ttl(company.key) <= 3600
    company.redis.expire(company.key, 100)
    company.redis.zadd(company.key, {company.members()[0]: 0.625})
    assert alice.json("top")[0]["similarity"] == 0.625
    assert company.redis.ttl(company.key) <= 100
    alice.run("forget", FACT)
    assert company.members() == []


def test_stale_members_do_not_shorten_a_read_and_sync_refills_the_set(company, alice):
    facts = [made(f"Shard {index} holds region {index}", days=index) for index in range(30)]
    load(alice, facts, "--share")
    company.redis.zadd(company.key, {"unknown": 2, "two words": 2, b"\xff\x00": 2})
    company.sql("UPDATE hotctx_facts SET deleted_at = now() WHERE id = %s", [facts[0]["id"]])
    company.sql("UPDATE hotctx_facts SET status = 'superseded', text = '' WHERE id = %s", [facts[1]["id"]])
    assert texts(alice, "top") == [fact["text"] for fact in facts[2:22]]
    for _ in ("stale", "flushed"):
        alice.run("sync")
        assert company.members() == [fact["id"] for fact in facts[2:]]
        company.redis.delete(company.key)
    assert "hotctx sync" in alice.run("top").stdout
    assert reads(alice) == {"hit": 1, "empty": 1, "error": 0}


@pytest.mark.parametrize("role", [None, "admin"])
@pytest.mark.parametrize("stranger", [{"HOTCTX_ORG": "rival"}, {"HOTCTX_AGENT": "reviewer"}])
def test_a_stranger_reads_nothing_even_with_our_ids_in_their_set(company, alice, stranger, role):
    alice.run("remember", "--share", "--global", FACT)
    eve = company.machine("eve", HOTCTX_POSTGRES_URL=company.postgres.url(company.database, role), **stranger)
    key = "{HOTCTX_ORG}:hot_memories:{HOTCTX_AGENT}".format(**eve.env)
    assert company.redis.zunionstore(key, [company.key]) == 1
    assert texts(eve, "top") == []
    assert ("exempt from row-level security" in eve.run("sync").stdout) == (role == "admin")
    assert texts(eve) == []


@pytest.mark.parametrize("table", ["hotctx_facts", "hotctx_snapshots"])
def test_row_security_holds_for_the_owner_and_without_a_filter(company, alice, table):
    alice.run("config", "sync_snapshots", "on")
    alice.run("remember", "--share", FACT)
    alice.session().turn("Add retries to the webhook sender", "a.py")
    url = company.env["HOTCTX_POSTGRES_URL"]
    with psycopg.connect(url) as plain:
        assert plain.execute(f"SELECT * FROM {table}").fetchall() == []
    with closing(driver.Postgres(url, "rival")) as rival, closing(driver.Postgres(url, company.org)) as ours:
        assert rival.query(f"SELECT * FROM {table}") == rival.query(f"DELETE FROM {table} RETURNING *") == []
        assert len(ours.query(f"SELECT * FROM {table}")) == 1
        with pytest.raises(HotctxError, match="row-level security"):
            ours.query(f"UPDATE {table} SET org_id = 'rival'")


def test_ids_with_colons_do_not_collide(company):
    org = company.org
    teams = [(f"{org}:hot_memories:a", "b"), (org, "a:hot_memories:b"), (org, "a%3Ahot_memories%3Ab")]
    machines = [company.machine("eve", HOTCTX_ORG=org, HOTCTX_AGENT=agent) for org, agent in teams]
    for index, machine in enumerate(machines):
        machine.run("remember", "--share", f"{FACT} {index}")
    assert [texts(machine, "top") for machine in machines] == [[f"{FACT} {index}"] for index in range(3)]


def test_migrations_run_once_from_an_old_schema_and_a_newer_one_is_refused(company, alice, monkeypatch):
    url = company.env["HOTCTX_POSTGRES_URL"]
    with monkeypatch.context() as old:
        old.setattr(driver, "MIGRATIONS", dict(list(MIGRATIONS.items())[:1]))
        driver.Postgres(url, company.org).close()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: driver.Postgres(url, company.org).close(), range(4)))
    assert company.sql("SELECT * FROM hotctx_migrations ORDER BY 1") == list(enumerate(MIGRATIONS, 1))
    company.sql("INSERT INTO hotctx_migrations VALUES (99, 'later')")
    assert "upgrade hotctx" in alice.run("remember", "--share", FACT).stdout
    assert company.active() == []
