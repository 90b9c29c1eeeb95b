"""`runs.json` has real runs on a small project, once sound and once with one fault for each runner."""

import json
from pathlib import Path

import pytest

from hotctx import capture
from hotctx.agents.base import shell_event

RUNS = json.loads(Path(__file__).with_name("runs.json").read_text(encoding="utf-8"))
SILENT = ("tsc", "eslint", "biome", "run lint", "typecheck", "go build ./", "go vet")  # When all is well.
PASSED, FAILED = "..\n2 passed in 0.01s\n", ".F\n1 failed, 1 passed in 0.01s\n"
every_run = pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['command']}: {run['exit']}")


def check(command, output="", exit_code=0):
    found = capture.prepare([shell_event(command, output, exit_code)], "/shop", "/shop")
    return next((event for event in found if event["kind"] == "check"), None)


def truth(run):
    return "failed" if run["exit"] else "passed"


@every_run
def test_a_plain_run_has_its_result_and_nothing_else_of_its_output(run):
    event = check(run["command"], run["output"], run["exit"])
    assert event.pop("summary", "") in ("", "1 passed", "2 passed", "4 passed", "1 failed", "1 error")
    assert event == {"kind": "check", "text": run["command"], "status": truth(run)}


@every_run
def test_the_summary_decides_through_tail_and_without_an_exit_status(run):
    is_silent = not run["exit"] and any(name in run["command"] for name in SILENT)
    expected = None if is_silent else truth(run)
    end = "".join(run["output"].splitlines(keepends=True)[-40:])
    assert check(f"{run['command']} 2>&1 | tail -40", end).get("status") == expected
    assert check(run["command"], run["output"], None).get("status") == expected


@every_run
def test_a_part_of_the_output_gives_no_wrong_result(run):
    lines = run["output"].splitlines(keepends=True)
    for count in range(1, len(lines) + 1):
        for pipe, shown in (("head", lines[:count]), ("tail", lines[-count:]), ("grep x", lines[count - 1 : count])):
            assert check(f"{run['command']} | {pipe}", "".join(shown)).get("status") in (None, truth(run))


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "expected"),
    [
        ("tsc && git status", "", 0, "tsc: passed"),
        ("tsc; git status", "", 0, "tsc: None"),
        ("tsc || true", "", 0, "tsc: None"),
        ("test -f built || tsc", "", 0, "tsc: None"),
        ("tsc &", "", 0, "tsc: None"),
        ("(tsc && echo fine) | tail", "", 0, "tsc: None"),
        ("(cd web && tsc)", "", 0, "cd web && tsc: passed"),
        ("set -o pipefail; tsc | tail", "", 0, "tsc: passed"),
        ("set -o pipefail; tsc | tail", "", 2, "tsc: failed"),
        ("tsc | grep cart", "", 1, "tsc: None"),
        ("tsc && git push", "rejected", 1, "tsc: None"),
        ("npm ci && tsc", "no lock file", 1, "tsc: None"),
        ("cd wbe && tsc", "bash: line 1: cd: wbe: No such file or directory", 1, "cd wbe && tsc: None"),
        ("pytest", "pytest: command not found", 127, "pytest: None"),
        ("timeout 5 pytest", "...", 124, "timeout 5 pytest: None"),
        ("pytest | tail", "3 skipped in 0.01s", 0, "pytest: None"),
        ("pytest && git push", PASSED + "rejected", 1, "pytest: passed"),
        ("pytest | tail; ruff check", FAILED + "All checks passed!", 0, "pytest: failed"),
        ("pytest && ruff check", PASSED + "Found 2 errors.", 1, "ruff check: failed"),
        ("npm test | tail; npm run lint | tail", PASSED, 0, "npm test: passed"),
        ("pytest a | tail -1; pytest b | tail -1", PASSED, 0, "pytest a && pytest b: None"),
        ("pytest; sed -i s/3/2/ cart.py; pytest", FAILED + PASSED, 0, "pytest: passed"),
        ("cd /shop/api && KEY=hunter2 pytest -k 'a b' > log 2>&1", "", 0, "cd api && KEY=… pytest -k 'a b': passed"),
        ("docker compose exec -T web pytest", PASSED, 0, "docker compose exec -T web pytest: passed"),
        ("pnpm --filter api test", "", 1, "pnpm --filter api test: failed"),
    ],
)
def test_the_exit_status_counts_only_where_nothing_can_hide_it(command, output, exit_code, expected):
    event = check(command, output, exit_code)
    assert f"{event['text']}: {event.get('status')}" == expected


@pytest.mark.parametrize(
    "command",
    [
        *("pip install pytest", "npm install jest", "uv add ruff", "grep pytest log", "which tsc", "test -f a"),
        *("pytest --version", "pytest --collect-only", "npm run test:watch", "ruff format", "go run . test"),
        *("git commit -m 'pytest passes'", "cat > run.sh <<EOF\npytest\nEOF", "uv run --with pytest python x.py"),
        *("git stash && pytest; git stash pop", "bun scripts/test-data.ts"),
    ],
)
def test_what_is_no_check_of_the_work(command):
    assert check(command, FAILED) is None


def test_the_command_is_masked():
    assert "s3cr3tpw" not in check("pytest --db postgres://app:s3cr3tpw@db/shop")["text"]
