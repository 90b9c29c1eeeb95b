"""Behind PgBouncer in transaction mode, where each transaction may get another connection."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from hotctx.sync.drivers.postgres import Postgres
from tests.support.servers import PgBouncer
from tests.sync.helpers import FACT, TASK, sync, texts

FORGETFUL = {"server_reset_query_always": 1}  # It wipes the session after each transaction.


@pytest.fixture(params=[{"default_pool_size": 2}, FORGETFUL], ids=["shared", "forgetful"])
def pooler(request, company):
    with PgBouncer(company.postgres, company.database, **request.param) as server:
        company.env["HOTCTX_POSTGRES_URL"] = server.url
        yield server


def test_facts_and_snapshots_go_through(company, pooler):
    desktop, laptop = machines = [company.machine("alice") for _ in range(2)]
    for machine in machines:
        machine.run("config", "sync_snapshots", "on")
    desktop.run("remember", "--share", FACT)
    desktop.session().turn(TASK, "a.py")
    sync(laptop, laptop)
    assert texts(laptop) == texts(laptop, "top") == [FACT]
    assert TASK in laptop.run("show").stdout
    laptop.run("forget", "pelican")
    sync(desktop)
    assert texts(desktop) == company.active() == []


def test_organisations_that_share_connections_see_their_own_rows_and_leave_nothing_behind(company, pooler):
    orgs = [company.org, "o'rival %s {0} \\"]
    for org in orgs:
        company.machine("alice", HOTCTX_ORG=org).run("remember", "--share", FACT)

    def seen_by(org):  # Often enough for the driver to think of preparing the statement.
        with closing(Postgres(pooler.url, org)) as postgres:
            found = [postgres.query("SELECT org_id FROM hotctx_facts") for _ in range(10)]
            for _ in range(10):
                with postgres.transaction(org):
                    found.append(postgres.query("SELECT org_id FROM hotctx_facts WHERE id <> %s", [""]))
        return found

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(seen_by, orgs * 2)) == [[[(org,)]] * 20 for org in orgs * 2]
    with psycopg.connect(pooler.url, autocommit=True) as next_client:
        left = "SELECT count(*), current_setting('statement_timeout') FROM hotctx_facts"
        assert [next_client.execute(left).fetchone() for _ in range(4)] == [(0, "0")] * 4
