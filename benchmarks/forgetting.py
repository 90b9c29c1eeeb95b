"""Forgetting one global rule in a large store, beside the first release: python -m benchmarks.forgetting

Exits 1 unless it is finished in a tenth of the first release's time. A small store can't meet that, since starting
Python is then most of the time.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import measure
from hotctx.system.fsutil import digest
from tests.support import first_release
from tests.support.sandbox import Sandbox

RULE = "Always sign releases with the Pelican key"
REPLY = "The totals now come from one place, and the rounding is the same for every currency. " * 8
TURNS = 10
HOLDING_EVERY = 20  # One session in each so many projects has the rule as a decision.
MAX_RATIO = 0.1


def record(user, name, decision):
    session = user.session(id=name)
    for number in range(TURNS):
        session.prompt(f"Move the totals of report {number} into their own module")
        session.write(f"totals/report{number}.py")
        session.send("Stop", last_assistant_message=f"{REPLY}\nDecision: {decision}")
    session.end()


def fill(user, hotctx, projects, sessions):
    """The first release records two sessions, and copies of their files make up the rest."""
    user.sh(f"{hotctx} install </dev/null")
    record(user, "holding", RULE)
    record(user, "plain", "Reports round half up")
    user.sh(f"{hotctx} remember --global '{RULE}'")
    [model], [entry] = user.state.glob("projects/*"), user.state.glob("roots/*")
    files = {
        name: {path.relative_to(model): path.read_text() for path in model.glob(f"*/{digest(name)}*")}
        for name in ("holding", "plain")
    }
    for number in range(1, projects):
        root = user.folder / "projects" / str(number)
        root.mkdir(parents=True)
        copy = model.with_name(digest(str(root)))
        stored = {**json.loads(entry.read_text()), "id": copy.name, "root": str(root), "inode": None, "born": None}
        entry.with_stem(copy.name).write_text(json.dumps(stored))
        shutil.copytree(model, copy, ignore=shutil.ignore_patterns(f"{digest('holding')}*", f"{digest('plain')}*"))
        for index in range(number, sessions, projects - 1):
            name = "holding" if index == number and number % HOLDING_EVERY == 1 else "plain"
            for path, text in files[name].items():
                old, new = digest(name), digest(str(index))
                (copy / str(path).replace(old, new)).write_text(text.replace(old, new))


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
    if not first_release.is_in_history():
        parser.error(f"this needs {first_release.NEEDS}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        old = measure.install_package(folder / "old", first_release.export(folder / "source")).with_name("hotctx")
        new = measure.install_package(folder / "new").with_name("hotctx")
        user = Sandbox(folder / "user")
        fill(user, old, options.projects, options.sessions)
        shutil.copytree(user.state, folder / "filled")
        totals = []
        for title, hotctx in (("first release", old), ("this one", new)):
            shutil.rmtree(user.state)
            shutil.copytree(folder / "filled", user.state)
            in_effect, finished = forget(user, hotctx)
            print(f"{title:<14} in effect after {in_effect:6.2f} s, finished after {finished:6.2f} s", flush=True)
            totals.append(finished)
    print(f"ratio {totals[1] / totals[0]:.3f}, at most {MAX_RATIO}")
    return totals[1] > MAX_RATIO * totals[0]


if __name__ == "__main__":
    sys.exit(main())
