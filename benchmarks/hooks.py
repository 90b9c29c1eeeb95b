"""Each hook's time, as a ratio to `python -I -c "import json"`, and its peak memory.

    .venv/bin/python -m benchmarks.hooks [--runs N] [--agent NAME]

Rows bear Claude Code's names for the events. PostToolUse is async, so its rows are CPU time. Exits 1 on a miss.
"""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from functools import partial
from operator import truediv
from pathlib import Path

from benchmarks import measure
from tests.support.players import PLAYERS
from tests.support.sandbox import Answer, Sandbox

HOOK_MEGABYTES, WORKER_MEGABYTES = 40, 150
WORKER_SECONDS = 1
LONG_AGO = 1_700_000_000
PROMPT = (
    "The upload endpoint times out on large files. Add rate limiting with a token bucket, and keep the API as it is."
)
REPLY = "I added the limiter and wired it into the upload route.\n\n" + "It refills the bucket on each request. " * 30
BRIEF_TARGET = 6  # For the one call that brings a brief.
TARGETS = {
    "PostToolUse (edit)": 2.5,
    "PostToolUse (commit)": 2.5,
    "UserPromptSubmit": 2.5,
    "UserPromptSubmit (recall)": 2.5,
    "PostToolUse (recall)": 2.5,
    "Stop": 1.8,
    "SessionStart": 1.8,
    "SessionStart (clear)": 1.8,
    "UserPromptSubmit (clear)": BRIEF_TARGET,
    "UserPromptSubmit (brief)": BRIEF_TARGET,  # The user has changed a file, so git is read again.
    "PostToolUse (brief)": BRIEF_TARGET,
    "SessionStart (kill)": 15,
    "SessionStart (kill, git)": 15,
}
ADD_TASKS = """
import sys
from hotctx import service
from hotctx.service import tasks

work = tasks.current(project := service.here())["work"]
for number in range(int(sys.argv[1])):
    name = f"Move the upload report{number} of team{number} to the warehouse"
    stated = {"recent_decisions": [f"Keep a bucket for region{number}"], "next": f"Backfill table{number}"}
    named = {**work["active_task"], "description": name}
    tasks.adopt(project, {**work, "active_task": named, **stated}, f"{number:08x}")
"""
WORKER = "worker, CPU for one turn"


def subject(number):
    """Of one fact, so that each round's prompt has something new to recall."""
    return f"the quota of tenant {1000 + number} in cluster {5000 + number}"


def feed(number):
    """Of one commit, and of no task."""
    return " ".join(f"{word}{number}" for word in ("hourly", "vendor", "price", "feed"))


def add_commits(user, runs):
    for number in range(runs + 1):
        message = f"-m 'Poll a feed' -m 'The {feed(number)} must be polled, as it never pushes.' --date '1 year ago'"
        user.sh(f"touch feed{number}.py && git add feed{number}.py && git commit -q {message}")


def edit(session, name="README.md"):
    path = str(session.cwd / name)
    return {"tool_name": "Edit", "tool_input": {"file_path": path}, "tool_response": {"originalFile": "x = 1\n" * 1500}}


def one_round(session, number):
    """(row, session, hook, fields) for a turn, a start after a kill, an ordinary start, two briefs, and /clear."""
    commit = {"tool_name": "Bash", "tool_input": {"command": f"git add -A && git commit -m 'Limit uploads {number}'"}}
    prompt = f"{PROMPT} Keep {subject(number)}."
    new = partial(type(session), session.sandbox)
    steps = [
        ("UserPromptSubmit", session, "UserPromptSubmit", {"prompt": prompt}),
        ("PostToolUse (edit)", session, "PostToolUse", edit(session)),
        ("SessionStart (kill)", new(), "SessionStart", {"source": "startup"}),
        ("PostToolUse (commit)", session, "PostToolUse", commit),
        ("SessionStart (kill, git)", new(), "SessionStart", {"source": "startup"}),
        (None, session, "PostToolUse", edit(session, "bucket.py")),  # No other task has edited it.
        ("Stop", session, "Stop", {"last_assistant_message": f"{REPLY}\nDecision: Allow a burst of {number}"}),
        ("SessionStart", new(), "SessionStart", {"source": "startup"}),
    ]
    carrying_on, touching = new(), new()
    steps += [
        (None, carrying_on, "SessionStart", {"source": "startup"}),
        ("UserPromptSubmit (brief)", carrying_on, "UserPromptSubmit", {"prompt": "finish what it was doing"}),
        (None, touching, "SessionStart", {"source": "startup"}),
        ("PostToolUse (brief)", touching, "PostToolUse", edit(touching, "bucket.py")),
        (None, session, "Stop", {"last_assistant_message": REPLY}),
    ]
    if session.ends_at_clear:
        steps.append((None, session, "SessionEnd", {"reason": "clear"}))
    if session.has_clear:
        cleared = new()
        steps += [
            ("SessionStart (clear)", cleared, "SessionStart", {"source": "clear"}),
            ("UserPromptSubmit (clear)", cleared, "UserPromptSubmit", {"prompt": "Carry on, please."}),
            (None, cleared, "Stop", {"last_assistant_message": REPLY}),
        ]
    asking, reading = new(), new()
    read = {
        "tool_name": "Read",
        "tool_input": {"file_path": str(session.cwd / f"feed{number}.py")},
        "tool_response": {},
    }
    return [
        *steps,
        ("UserPromptSubmit (recall)", asking, "UserPromptSubmit", {"prompt": f"Speed up {feed(number)}"}),
        ("PostToolUse (recall)", reading, "PostToolUse", read),
        (None, asking, "Stop", {"last_assistant_message": "No."}),
    ]


def grow_journals(user, events=2000, journals=1000):
    [journal] = user.state.glob("projects/*/journals/*.jsonl")
    _, *lines = journal.read_text().splitlines(keepends=True)
    for number in range(journals):
        os.utime(shutil.copy(journal, journal.with_name(f"{number:016x}.jsonl")), (LONG_AGO, LONG_AGO))
    with journal.open("a") as file:
        file.writelines(lines * (events // len(lines)))


def add_facts(user, hotctx, runs, count=10_000):
    """Made-up facts with word frequencies as in real text, the prompt's own words among them."""
    chance = random.Random(1)
    words = PROMPT.lower().replace(".", "").replace(",", "").split()
    words += ["".join(chance.choices("bcdfghlmnprstaeiou", k=7)) for _ in range(5000)]
    tail = words[4:]
    chance.shuffle(tail)
    words[4:] = tail
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    lines = ["- The " + " ".join(chance.choices(words, weights, k=12)) for _ in range(count)]
    facts = user.folder / "facts.md"
    wanted = [f"- Billing sets {subject(number)}" for number in range(runs + 1)]
    facts.write_text("\n".join([*wanted, *lines]))  # The newest would be in the blend, and so not recalled.
    subprocess.run([hotctx, "ingest", facts], env=user.env, cwd=user.repo, check=True, capture_output=True)


def add_tasks(user, python, count=200):
    """Open ones on this branch, each with some of the prompt's words, so that its hook has to weigh them all."""
    subprocess.run([python, "-I", "-c", ADD_TASKS, str(count)], env=user.env, cwd=user.repo, check=True)


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def paired(times, others):
    """The median of the ratios round by round, so that the machine's slow spells cancel out."""
    return statistics.median(map(truediv, times, others))


class Trial:
    """hotctx as installed, with a user of its own, and what has been measured of it."""

    def __init__(self, folder, python, runs, agent, *, is_large):
        self.user, self.has_facts = Sandbox(folder), is_large
        self.seconds, self.megabytes = defaultdict(list), {WORKER: 0}
        self.floors = defaultdict(list)  # For each of a hook's times, the baseline's just before it.
        hotctx = python.with_name("hotctx")
        install = [hotctx, "install", "--agent", agent]
        subprocess.run(install, env=self.user.env, cwd=self.user.repo, check=True, capture_output=True, input=b"")
        add_commits(self.user, runs)
        (self.user.repo / "bucket.py").touch()
        self.session = PLAYERS[agent](self.user).turn(PROMPT, "limiter.py")
        if is_large:
            self.session.end()
            grow_journals(self.user)
            add_tasks(self.user, python)
            add_facts(self.user, hotctx, runs)
            self.session.start("resume")
            self.session.stop()

    def call(self, sender, hook, fields):
        payload = json.dumps(sender.payload(hook, **fields)).encode()
        return sender.command(hook), payload, self.user.env | sender.env, self.user.repo

    def measure_memory(self):
        for row, *step in one_round(self.session, 0):
            self.megabytes[row], detached = measure.peak_megabytes(*self.call(*step))
            self.megabytes[WORKER] = max(self.megabytes[WORKER], detached)

    def time_round(self, number):
        """Yields the row just timed, whenever nothing of this trial is running, so that something else can be timed."""
        for row, sender, hook, fields in one_round(self.session, number):
            if row == "UserPromptSubmit (brief)":
                (self.user.repo / "limiter.py").touch()
            before = cpu_of_children()
            took, output = measure.timed(*self.call(sender, hook, fields))
            took = cpu_of_children() - before if hook == "PostToolUse" else took
            assert hook != "SessionStart" or b"Task: " in output, output
            assert "kill" not in (row or "") or b"README.md" in output, output
            assert "recall" not in (row or "") or b"must be polled" in output, output
            assert TARGETS.get(row) != BRIEF_TARGET or b"The record of" in output, f"{row} brought no brief"
            if self.has_facts and row == "UserPromptSubmit":
                assert subject(number).encode() in output, "the prompt recalled nothing"
            if self.has_facts and row == "SessionStart":
                assert "\n\n" in Answer(json.loads(output)).context, "no blend followed the snapshot"
            self.seconds[row].append(took)
            if hook != "SessionEnd":  # After /clear, the start follows the end at once.
                measure.wait_for_orphans()
                yield row

    def ratio(self, row):
        return paired(self.seconds[row], self.floors[row])

    def time_worker(self, number):
        """The CPU time of all the detached work that a prompt, an edit and a reply start."""
        reply = {"last_assistant_message": f"{REPLY}\nDecision: Refill every {number} seconds"}
        cpu = 0
        for step in ("UserPromptSubmit", {"prompt": PROMPT}), ("PostToolUse", edit(self.session)), ("Stop", reply):
            measure.timed(*self.call(self.session, *step))
            before = cpu_of_children()  # A child's time is added when it is waited for, and the hook has been.
            measure.wait_for_orphans()
            cpu += cpu_of_children() - before
        assert cpu, "the turn started no worker"
        self.seconds[WORKER].append(cpu)


def run_interleaved(trial, python, runs):
    """Returns the median seconds of the baseline, which is timed between the steps."""
    trial.measure_memory()
    baseline = partial(measure.timed, [python, "-I", "-c", "import json"], b"", trial.user.env, trial.user.repo)
    base = [baseline()[0]]
    for number in range(1, runs + 1):
        for row in trial.time_round(number):
            trial.floors[row].append(base[-1])
            base.append(baseline()[0])
    for number in range(1, runs + 1):
        trial.time_worker(number)
    assert not trial.user.errors(), trial.user.errors()
    trial.floors[WORKER] = [statistics.median(base)] * runs  # No baseline is timed beside the worker.
    return statistics.median(base)


def report(base, trial):
    """Prints a table, and returns whether every target was met."""
    print(f"{'':28}{'ms':>7}{'ratio':>7}{'target':>8}{'MB':>6}\n{'python, import json':28}{base * 1000:7.1f}")
    met = True
    for row in filter(trial.seconds.get, [*TARGETS, WORKER]):
        took, ratio, megabytes = statistics.median(trial.seconds[row]), trial.ratio(row), trial.megabytes[row]
        if row == WORKER:
            is_met = took < WORKER_SECONDS and megabytes < WORKER_MEGABYTES
        else:
            is_met = ratio <= TARGETS[row] and megabytes < HOOK_MEGABYTES
        met = met and is_met
        print(
            f"{row:28}{took * 1000:7.1f}{ratio:7.2f}{TARGETS.get(row, ''):8}{megabytes:6.0f}{'  miss' * (not is_met)}"
        )
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--agent", choices=PLAYERS, default="claude")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.agent == "gemini":
        measure.go_on_at_a_terminal()  # Or its sessions count as a script's, which never displace the user's tasks.
    measure.adopt_orphans()
    states = {"Usual state": False, "200 open tasks, 1,000 sessions, 2,000 events in this one, and 10,000 facts": True}
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        python = measure.install_package(Path(scratch, "env"))
        for title, is_large in states.items():
            print(f"\n{title}", flush=True)
            trial = Trial(Path(scratch, str(is_large)), python, options.runs, options.agent, is_large=is_large)
            met &= report(run_interleaved(trial, python, options.runs), trial)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
