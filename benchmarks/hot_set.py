"""What a read of the team's hot set costs, and whether a failing PostgreSQL slows the hooks.

    .venv/bin/python -m benchmarks.hot_set

Exits 1 if a target is missed.
"""

import os
import random
import socket
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import psycopg

from hotctx.facts.hot_set import Query
from hotctx.sync import hot, metrics
from hotctx.sync.drivers.postgres_facts import HYDRATE
from hotctx.sync.drivers.redis_set import key_of
from hotctx.sync.membership import Team
from tests.support import servers
from tests.support.sandbox import Sandbox

SIZES = (1_000, 100_000)
FACTS_OF_AN_AGENT = 100
READS, WARM_UPS = 5000, 200
HOOK_ROUNDS = 30
MAX_P99_MS = 5
MAX_OVER_BARE = 1.5
MAX_GROWTH = MAX_HOOK_RATIO = 1.1  # "No slower", with room for noise.
# Each agent's rows are spread over the whole table, as years of use would leave them.
FILL = """
    INSERT INTO hotctx_facts
    SELECT %(org)s, 'agent-' || n %% %(agents)s, left(md5(n::text), 16), '', 'default', md5(n::text), 'active', 0, NULL,
        'The service ' || n || ' writes its records to the ledger table, in batches of five hundred',
        'project', 'remember', 1, %(now)s - n * 60, %(now)s, '{}'
    FROM generate_series(1, %(size)s) AS n
"""


def readers(stack, postgres, redis, size):
    """hotctx's read of 20, counter included, and the two bare calls that it is made of."""
    name = postgres.new_database()
    team = Team(name, "agent-0", postgres.url(name), redis.url)
    record, hot_set = stack.enter_context(team.record()), stack.enter_context(team.hot_set())
    postgres.as_admin(name, FILL, {"org": name, "agents": size // FACTS_OF_AN_AGENT, "size": size, "now": time.time()})
    postgres.as_admin(name, "VACUUM ANALYZE")
    hot.refill(hot_set, [], hot.scores_of(record.all()))
    client, key = stack.enter_context(redis.client()), key_of(name, team.agent)
    connection = stack.enter_context(psycopg.connect(team.postgres_url, autocommit=True))
    connection.execute("SELECT set_config('hotctx.org', %s, false)", [name])

    def ours():
        hits = hot.read(hot_set, record, "", Query(20))
        metrics.count("read", "hit")
        return hits

    def bare():
        ids = " ".join(id for id, _ in client.zrevrange(key, 0, 19, withscores=True))
        return connection.execute(HYDRATE, [name, team.agent, ids, "", 0, 0.0]).fetchall()

    return {("hotctx", size): ours, ("bare", size): bare}


def measure_reads(postgres, redis):
    times, chance = defaultdict(list), random.Random(1)
    with ExitStack() as stack:
        reads = [each for size in SIZES for each in readers(stack, postgres, redis, size).items()]
        for _ in range(WARM_UPS + READS):
            chance.shuffle(reads)
            for name, read in reads:
                start = time.perf_counter()
                found = read()
                times[name].append((time.perf_counter() - start) * 1000)
                assert len(found) == 20
    median = {name: statistics.median(each[WARM_UPS:]) for name, each in times.items()}
    p99 = {name: statistics.quantiles(each[WARM_UPS:], n=100)[98] for name, each in times.items()}
    for name in sorted(times):
        print(f"{name[0]:<7}{name[1]:>8,} facts: median {median[name]:.2f} ms, p99 {p99[name]:.2f} ms")
    return [
        ("p99 in ms", max(p99["hotctx", size] for size in SIZES), MAX_P99_MS),
        ("Against bare", max(median["hotctx", size] / median["bare", size] for size in SIZES), MAX_OVER_BARE),
        ("Large against small", median["hotctx", SIZES[1]] / median["hotctx", SIZES[0]], MAX_GROWTH),
    ]


def measure_hooks(postgres, folder):
    """A turn's three hooks, on one machine with a change in its queue, under each of three settings."""
    user, times = Sandbox(folder), defaultdict(list)
    url = postgres.url(postgres.new_database())
    user.env["HOTCTX_ORG"] = "acme"
    with servers.Relay(postgres.port) as silent, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = url.replace(f":{postgres.port}/", f":{closed.getsockname()[1]}/")
        user.run("remember", "--share", "Always use tabs for indentation", env={"HOTCTX_POSTGRES_URL": down})
        user.run("install")
        for index in range(HOOK_ROUNDS):
            for state, address in {"unset": "", "down": down, "silent": silent.instead_of(url)}.items():
                session = user.session(env={"HOTCTX_POSTGRES_URL": address})
                start = time.perf_counter()
                session.start()
                session.prompt(f"Add retries to webhook sender {index}")
                session.send("Stop", last_assistant_message="Working on it.")
                times[state].append(time.perf_counter() - start)
                user.settle()
    median = {state: statistics.median(each) for state, each in times.items()}
    return [
        (f"Hooks, PostgreSQL {state}", median[state] / median["unset"], MAX_HOOK_RATIO) for state in ("down", "silent")
    ]


def main():
    with tempfile.TemporaryDirectory() as folder, servers.Postgres() as postgres, servers.Redis() as redis:
        os.environ["HOTCTX_HOME"] = folder
        results = measure_reads(postgres, redis) + measure_hooks(postgres, Path(folder, "user"))
    for name, value, most in results:
        print(f"{name}: {value:.2f} (at most {most})")
    sys.exit(any(value > most for _, value, most in results))


if __name__ == "__main__":
    main()
