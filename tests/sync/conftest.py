import socket

import pytest

from hotctx.sync.drivers.redis_set import key_of
from tests.support import servers
from tests.support.sandbox import Sandbox

REMOTE = "git@example.com:acme/api.git"


@pytest.fixture(scope="session")
def postgres():
    with servers.Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with servers.Redis() as server:
        yield server


class Company:
    """A database of its own, and its people's machines."""

    def __init__(self, folder, postgres, redis):
        self.folder, self.postgres, self.redis = folder, postgres, redis.client()
        self.database = self.org = postgres.new_database()
        self.key = key_of(self.org, "coder")
        self.machines = []
        self.env = {
            "HOTCTX_POSTGRES_URL": postgres.url(self.database),
            "HOTCTX_REDIS_URL": redis.url,
            "HOTCTX_ORG": self.org,
            "HOTCTX_AGENT": "coder",
        }

    def machine(self, person, remote=REMOTE, **env):
        machine = Sandbox(self.folder / f"{person}-{len(self.machines)}")
        machine.env.update({**self.env, **env})
        machine.sh(f"git config --global user.email {person}@example.com")
        if remote:
            machine.sh(f"git remote add origin {remote}")
        self.machines.append(machine)
        return machine

    def sql(self, statement, parameters=None):
        return self.postgres.as_admin(self.database, statement, parameters)

    def active(self):
        return sorted(text for (text,) in self.sql("SELECT text FROM hotctx_facts WHERE status = 'active'"))

    def everything(self):
        return str([self.sql(f"SELECT * FROM hotctx_{table}") for table in ("facts", "snapshots", "handoffs")])

    def members(self):
        return self.redis.zrevrange(self.key, 0, -1)


@pytest.fixture
def company(tmp_path, postgres, redis):
    for server in (postgres, redis):
        server.start()  # A test may have killed it.
    company = Company(tmp_path, postgres, redis)
    yield company
    for machine in company.machines:
        machine.settle()
        assert servers.PASSWORD not in machine.errors()
    company.redis.close()


@pytest.fixture
def alice(company):
    return company.machine("alice")


@pytest.fixture
def bob(company):
    return company.machine("bob", "https://example.com/acme/api")


@pytest.fixture
def offline():
    """Variables under which PostgreSQL refuses the connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {"HOTCTX_POSTGRES_URL": f"postgresql://me:{servers.PASSWORD}@127.0.0.1:{closed.getsockname()[1]}/team"}
