"""Servers with a certificate for `localhost`, which is their own authority."""

import shutil
import subprocess

import pytest

from tests.support import servers
from tests.support.parts import require
from tests.sync.helpers import FACT


@pytest.fixture
def certificate(tmp_path):
    """With its key, in one file."""
    path = tmp_path / "localhost.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout -"
    path.write_bytes(subprocess.check_output([require(shutil.which("openssl"), "openssl"), *request.split()]))
    return path


def test_redis_must_have_a_certificate_for_its_own_host(alice, certificate):
    port = servers.free_port()
    files = ["--tls-cert-file", certificate, "--tls-key-file", certificate]
    with servers.Redis("--tls-port", str(port), "--tls-auth-clients", "no", *files):
        url = f"rediss://:{servers.PASSWORD}@{{}}:{port}/0?ssl_ca_certs={certificate}"
        alice.run("sync", env={"HOTCTX_REDIS_URL": url.format("localhost")})
        assert "mismatch" in alice.run("sync", env={"HOTCTX_REDIS_URL": url.format("127.0.0.1")}, status=1).stderr
        alice.run("sync", env={"HOTCTX_REDIS_URL": url.format("127.0.0.1") + "&ssl_cert_reqs=none"})


def test_verify_full_says_what_it_needs(alice, certificate):
    with servers.Postgres() as postgres:
        own = postgres.folder / "data/server.crt"
        shutil.copy(certificate, own)
        shutil.chown(own, own.parent.stat().st_uid)
        own.chmod(0o600)
        for statement in ("ALTER SYSTEM SET ssl_key_file = 'server.crt'", "ALTER SYSTEM SET ssl = on"):
            postgres.as_admin("postgres", statement)
        postgres.as_admin("postgres", "SELECT pg_reload_conf()")
        url = postgres.url(postgres.new_database()).replace("127.0.0.1", "localhost") + "?sslmode=verify-full"
        assert "add sslrootcert=FILE" in alice.run("sync", env={"HOTCTX_POSTGRES_URL": url}, status=1).stderr
        verified = {"HOTCTX_POSTGRES_URL": f"{url}&sslrootcert={certificate}"}
        assert "Shared with the team" in alice.run("remember", "--share", FACT, env=verified).stdout
