import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import filelock
import pytest

from hotctx.sync.drivers import urls
from tests.support.servers import PASSWORD, Relay
from tests.sync.helpers import reads, texts

FACT = "Invoices are numbered by the Pelican ledger service"
TASK = "Add retries to the webhook sender"


def test_with_redis_down_a_write_is_saved_and_a_read_names_the_cause(company, alice, bob, redis):
    redis.kill()
    assert "The team has the change" in alice.run("remember", "--share", FACT).stdout
    assert company.active() == [FACT]
    error = alice.run("top", status=1).stderr
    assert "Redis" in error
    assert "Connection refused" in error
    assert reads(alice) == {"hit": 0, "empty": 0, "error": 1}
    assert "1 received" in bob.run("sync", status=1).stdout
    redis.start()
    alice.run("sync")
    assert texts(alice, "top") == [FACT]


def test_changes_made_offline_queue_up_and_the_worker_sends_them(company, alice, offline):
    alice.run("remember", "--share", "The Heron queue is retired")
    for text in (FACT, "The Stork password hint is blue"):
        assert "queued" in alice.run("remember", "--share", text, env=offline).stdout
    for word in ("heron", "stork"):
        alice.run("forget", word, env=offline)
    assert texts(alice, "top") == []
    assert "queued for the next sync: 3" in alice.run("status").stdout
    assert "Connection refused" in alice.run("sync", env=offline, status=1).stderr
    alice.session().turn(TASK, "a.py")
    assert company.active() == texts(alice, "top") == [FACT]
    assert "Stork" not in company.everything()
    assert "0 sent" in alice.run("sync").stdout


def test_a_change_whose_answer_was_lost_counts_once(company, alice, bob, postgres):
    bob.run("remember", "--share", FACT)
    with Relay(postgres.port, b"COMMIT\0", then="hang up") as relay:
        lossy = {"HOTCTX_POSTGRES_URL": relay.instead_of(company.env["HOTCTX_POSTGRES_URL"])}
        assert "queued" in alice.run("remember", "--share", FACT, env=lossy).stdout
    [(uses,)] = once = company.sql("SELECT uses FROM hotctx_facts")
    assert sorted(uses.values()) == [[0, 0], [0, 1]]
    assert "1 sent" in alice.run("sync").stdout
    assert company.sql("SELECT uses FROM hotctx_facts") == once


@pytest.mark.parametrize(
    ("server", "trigger", "cause"),
    [("postgres", b"", "timeout"), ("postgres", b"INSERT INTO hotctx_facts", "no answer"), ("redis", b"", "Timeout")],
)
def test_a_silent_server_is_given_up_on(request, company, alice, server, trigger, cause):
    variable = f"HOTCTX_{server.upper()}_URL"
    with Relay(request.getfixturevalue(server).port, trigger) as relay:
        assert (
            cause
            in alice.run("remember", "--share", FACT, env={variable: relay.instead_of(alice.env[variable])}).stdout
        )
    alice.run("sync")
    assert texts(alice, "top") == [FACT]


def test_nothing_waits_with_the_worker_for_a_silent_server(company, alice, postgres, offline):
    alice.run("remember", "--share", FACT, env=offline)
    with Relay(postgres.port, b"INSERT INTO hotctx_facts") as relay:
        session = alice.session(env={"HOTCTX_POSTGRES_URL": relay.instead_of(company.env["HOTCTX_POSTGRES_URL"])})
        session.prompt(TASK)
        session.send("Stop", last_assistant_message="Working on it.")
        assert relay.triggered.wait(60)
        [talking] = subprocess.check_output(["pgrep", "-f", f"hotctx.worker.*{alice.repo}"], text=True).split()
        subprocess.run(["kill", "-STOP", talking], check=True)  # So that it never stops waiting.
        try:
            [folder] = (alice.state / "projects").iterdir()
            with pytest.raises(filelock.Timeout):
                filelock.FileLock(folder / "sync.lock").acquire(blocking=False)
            assert "Remembered" in session.prompt("/remember The Heron queue is retired").notice
            session.write("b.py")
            assert "b.py" in alice.session(env=session.env).start().context
            alice.run("forget", "heron")
            assert "Pelican" in alice.run("facts").stdout
        finally:
            subprocess.run(["kill", "-CONT", talking], check=True)
    alice.run("sync")
    assert company.active() == [FACT]


@pytest.mark.parametrize("victim", ["postgres", "redis"])
def test_killing_a_server_in_mid_write_loses_nothing(request, company, alice, bob, victim):
    server = request.getfixturevalue(victim)
    alice.run("sync")
    wanted = sorted(f"Shard {index} holds region {index}" for index in range(3000))
    (alice.repo / "notes.md").write_text("".join(f"- {text}\n" for text in wanted))
    with ThreadPoolExecutor() as pool:
        ingest = pool.submit(alice.run, "ingest", "--share", "--kind", "project", "notes.md")
        while not company.sql("SELECT 1 FROM hotctx_facts LIMIT 1") and not ingest.done():
            time.sleep(0.005)
        server.kill()
        assert "Stored 3000 facts" in ingest.result().stdout
    server.start()
    for machine in (alice, bob):
        machine.run("sync")
    assert company.active() == sorted(texts(bob)) == wanted
    assert len(company.members()) == 50


@pytest.mark.parametrize(
    "form",
    [
        "{scheme}://me:Zq81-hunter@127.0.0.1:{port}/0",
        "{scheme}://me:Zq81%40hunter@127.0.0.1:{port}/0?colour=blue",
        "{scheme}://me:Zq81/hunter@127.0.0.1:{port}/0",
        "{scheme}://me:Zq81 %hunter@127.0.0.1:{port}/0",
        "{scheme}://127.0.0.1:{port}/0?user=me&password=Zq81-hunter",
        "me:Zq81-hunter@127.0.0.1:{port}",
    ],
)
def test_a_password_shows_nowhere(company, postgres, redis, form):
    said = ""
    for key, scheme, server in (("postgres_url", "postgresql", postgres), ("redis_url", "redis", redis)):
        machine = company.machine("alice", **{f"HOTCTX_{key.upper()}": ""})
        said += machine.run("config", key, form.format(scheme=scheme, port=server.port)).stdout
        said += machine.run("sync", status=1).stderr + machine.run("status").stdout + machine.errors()
    assert "127.0.0.1" in said
    assert not [word for word in ("Zq81", "hunter", PASSWORD) if word in said]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://:a@b#c@cache/0", "redis://:[redacted]@cache/0"),
        ("host=db password='a b' user=me", "host=db password=[redacted] user=me"),
        ("postgresql://db:5432/team?sslpassword=a@b&x=1", "postgresql://db:[redacted]&x=1"),
        ("postgresql://me@db:5432/team", "postgresql://me@db:5432/team"),
    ],
)
def test_how_a_url_is_shown(url, shown):
    assert urls.shown(url) == shown


def test_without_the_extra_the_error_names_it(user, offline):
    program = "import sys; sys.modules.update(psycopg=None, redis=None); from hotctx.cli import main; main()"

    def run(*arguments, **env):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, env={**user.env, **env}, cwd=user.repo, capture_output=True, text=True)

    for arguments in (["sync"], ["remember", "--share", "--global", FACT]):
        done = run(*arguments, HOTCTX_ORG="acme", **offline)
        assert (done.returncode, done.stderr) == (1, "Error: a team needs the extra `team`: install hotctx[team]\n")
    assert [run(command).returncode for command in ("top", "metrics", "sync", "status")] == [0] * 4
