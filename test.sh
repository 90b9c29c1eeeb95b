#!/bin/sh
# Sets up what the tests need inside this folder, then runs them. Arguments go to pytest.
# With --quick first, it runs only those that need no client, server or installed hotctx.
set -eu
cd "$(dirname "$0")"

if ! cmp -s pyproject.toml .venv/pyproject.toml; then
    "${PYTHON:-python3}" -m venv .venv
    .venv/bin/python -m pip install --quiet --editable '.[dev]'
    cp pyproject.toml .venv/
fi

if [ "${1:-}" = --quick ]; then
    shift
    exec .venv/bin/python -m pytest --numprocesses auto -p tests.support.quick --ignore tests/e2e -rfE "$@"
fi

# The real clients. Without npm their tests are skipped, or fail in CI.
if command -v npm >/dev/null && ! cmp -s tests/e2e/clients/package.json .cache/clients/installed.json; then
    mkdir -p .cache/clients
    cp tests/e2e/clients/package.json .cache/clients/
    npm install --prefix .cache/clients --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel error
    cp tests/e2e/clients/package.json .cache/clients/installed.json
fi

exec .venv/bin/python -m pytest --numprocesses auto "$@"
