"""Servers and URLs as users have set them up: theirs wins, or the message names the cause."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from hotctx.sync.drivers.postgres import Postgres
from tests.support import servers
from tests.support.sandbox import ROOT
from tests.sync.helpers import FACT, texts


def test_a_longer_connect_timeout_wins(company, postgres):
    url = company.env["HOTCTX_POSTGRES_URL"]
    envs = [{}, {"HOTCTX_POSTGRES_URL": f"{url}?connect_timeout=60"}, {"PGCONNECT_TIMEOUT": "60"}]
    hasty, *patient = (company.machine("alice", **env) for env in envs)
    subprocess.run(["kill", "-STOP", str(postgres.process.pid)], check=True)
    with ThreadPoolExecutor() as pool:
        try:
            waiting = [pool.submit(machine.run, "sync") for machine in patient]
            for _ in range(2):
                assert "timeout" in hasty.run("sync", status=1).stderr
        finally:
            subprocess.run(["kill", "-CONT", str(postgres.process.pid)], check=True)
        assert all("0 sent" in each.result().stdout for each in waiting)


def test_the_options_in_the_url_hold(company):
    url = company.env["HOTCTX_POSTGRES_URL"]
    with psycopg.connect(url) as connection:
        connection.execute("CREATE SCHEMA memory")
    url += "?options=-csearch_path%3Dmemory%20-cstatement_timeout%3D40s"
    company.machine("alice", HOTCTX_POSTGRES_URL=url).run("remember", "--share", FACT)
    assert company.sql("SELECT text FROM memory.hotctx_facts") == [(FACT,)]
    with closing(Postgres(url, company.org)) as postgres, postgres.transaction("test"):
        assert postgres.query("SHOW statement_timeout") == [("40s",)]
        assert postgres.query("SHOW idle_in_transaction_session_timeout") == [("10s",)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("pgbouncer=true", 'parameter: "pgbouncer"'), ("connect_timeout=soon", "bad value for connect_timeout")],
)
def test_a_parameter_that_postgresql_does_not_take_is_named(alice, query, cause):
    alice.env["HOTCTX_POSTGRES_URL"] += f"?{query}"
    assert cause in alice.run("sync", status=1).stderr


def test_a_valkey_url(company, redis):
    alice = company.machine("alice", HOTCTX_REDIS_URL=redis.url.replace("redis://", "valkey://"))
    alice.run("remember", "--share", FACT)
    assert texts(alice, "top") == [FACT]


def test_any_node_of_a_cluster_will_do(company):
    buses = [servers.free_port() for _ in range(2)]
    settings = [
        ("--cluster-enabled", "yes", "--cluster-port", str(bus), "--bind-source-addr", "127.0.0.1") for bus in buses
    ]
    with servers.Redis(*settings[0]) as empty, servers.Redis(*settings[1]) as owner:
        owner.client().execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        empty.client().execute_command("CLUSTER", "MEET", "127.0.0.1", owner.port, buses[1])
        deadline = time.monotonic() + 60
        while any(
            "cluster_state:ok" not in node.client().execute_command("CLUSTER", "INFO") for node in (empty, owner)
        ):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        alice = company.machine("alice", HOTCTX_REDIS_URL=empty.url)
        assert "Shared with the team" in alice.run("remember", "--share", FACT).stdout
        assert texts(alice, "top") == [FACT]
        assert owner.client().zcard(company.key) == 1
        assert "cluster mode" in alice.run("top", env={"HOTCTX_REDIS_URL": empty.url[:-1] + "1"}, status=1).stderr


@pytest.mark.parametrize("denial", ["-eval", "-expire", "resetkeys"])
def test_an_acl_that_lacks_something_is_told_what_to_allow(company, redis, denial):
    def allow(*rules):
        company.redis.execute_command("ACL", "SETUSER", company.org, "reset", "on", f">{servers.PASSWORD}", *rules)

    alice = company.machine("alice", HOTCTX_REDIS_URL=redis.url.replace("//:", f"//{company.org}:"))
    allow("+@all", "allkeys", denial)
    said = alice.run("remember", "--share", FACT).stdout
    assert company.active() == [FACT]
    rules = re.search(r"ACL must allow: (.*)", said)[1]
    assert rules.partition(" ")[2] in (ROOT / "docs/teams.md").read_text()
    allow(*rules.split())
    alice.run("sync")
    assert texts(alice, "top") == [FACT]
