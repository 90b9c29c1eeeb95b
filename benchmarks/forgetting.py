"""Forgetting one global rule in a large store: python -m benchmarks.forgetting

Times are also given as ratios to parsing every journal once. Exits 1 if the command takes more than five times that.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import measure
from hotctx.system.fsutil import digest
from tests.support.sandbox import Sandbox

RULE = "Always sign releases with the Pelican key"
REPLY = "The totals now come from one place, and the rounding is the same for every currency. " * 8
TURNS = 10
HOLDING_EVERY = 20  # One session in each so many projects has the rule as a decision.
MAX_RATIO = 5


def record(user, name, decision):
    session = user.session(id=name)
    for number in range(TURNS):
        session.prompt(f"Move the totals of report {number} into their own module")
        session.write(f"totals/report{number}.py")
        session.send("Stop", last_assistant_message=f"{REPLY}\nDecision: {decision}")
    session.end()


def fill(user, hotctx, projects, sessions):
    """Hooks record two sessions, and copies of their files make up the rest."""
    user.sh(f"{hotctx} install </dev/null")
    record(user, "holding", RULE)
    record(user, "plain", "Reports round half up")
    user.sh(f"{hotctx} remember --global '{RULE}'")
    [model], [entry] = user.state.glob("projects/*"), user.state.glob("roots/*")
    files = {
        name: {path.relative_to(model): path.read_text() for path in model.glob(f"journals/{digest(name)}*")}
        for name in ("holding", "plain")
    }
    for number in range(1, projects):
        root = user.folder / "projects" / str(number)
        root.mkdir(parents=True)
        copy = model.with_name(digest(str(root)))
        stored = {**json.loads(entry.read_text()), "id": copy.name, "root": str(root), "inode": None, "born": None}
        entry.with_stem(copy.name).write_text(json.dumps(stored))
        (copy / "journals").mkdir(parents=True)
        for index in range(number, sessions, projects - 1):
            name = "holding" if index == number and number % HOLDING_EVERY == 1 else "plain"
            for path, text in files[name].items():
                old, new = digest(name), digest(str(index))
                (copy / str(path).replace(old, new)).write_text(text.replace(old, new))
    user.sh(f"{hotctx} log --all-projects")


def forget(user, hotctx):
    """Seconds until the rule has left the file that Claude Code reads, and until the command has ended."""
    rendered, command = user.state / "CLAUDE.md", [hotctx, "forget", RULE]
    assert RULE in rendered.read_text()
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=user.repo, env=user.env, stdout=subprocess.DEVNULL) as process:
        while RULE in rendered.read_text() and process.poll() is None:
            time.sleep(0.01)
        in_effect = time.perf_counter() - start
    finished = time.perf_counter() - start
    assert process.returncode == 0
    assert b"pelican" not in user.stored().lower()
    return in_effect, finished


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--sessions", type=int, default=3000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        hotctx = measure.install_package(Path(scratch, "env")).with_name("hotctx")
        user = Sandbox(Path(scratch, "user"))
        fill(user, hotctx, options.projects, options.sessions)
        start = time.perf_counter()
        for journal in user.state.glob("projects/*/journals/*"):
            list(map(json.loads, journal.read_bytes().splitlines()))
        parsing = time.perf_counter() - start
        in_effect, finished = forget(user, hotctx)
    print(f"in effect after {in_effect:.2f} s, finished after {finished:.2f} s; parsing every journal: {parsing:.2f} s")
    print(f"ratios {in_effect / parsing:.1f} and {finished / parsing:.1f}, at most {MAX_RATIO}")
    return finished > MAX_RATIO * parsing


if __name__ == "__main__":
    sys.exit(main())
