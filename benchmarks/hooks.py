"""Each hook's time, as a ratio to `python -I -c "import json"`, and its peak memory.

    .venv/bin/python -m benchmarks.hooks [--runs N] [--agent NAME] [--first-release]

Rows bear Claude Code's names for the events. Exits 1 if the working tree misses a target. With
--first-release, persist has a target too, and no hook may be slower than it was then. Recall among 10,000 facts is
exempt from the latter: the first release saved time there by letting other projects' facts decide what is recalled.
"""

import argparse
import json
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
from tests.support import first_release
from tests.support.players import PLAYERS
from tests.support.sandbox import Answer, Sandbox

HOOK_MEGABYTES, PERSIST_MEGABYTES = 30, 150
PROMPT = (
    "The upload endpoint times out on large files. Add rate limiting with a token bucket, and keep the API as it is."
)
REPLY = "I added the limiter and wired it into the upload route.\n\n" + "It refills the bucket on each request. " * 30
TARGETS = {
    "PostToolUse (edit)": 0.85,
    "PostToolUse (commit)": 0.85,
    "UserPromptSubmit": 1.1,
    "Stop": 0.85,
    "SessionStart": 1.15,
    "SessionStart (clear)": 1.15,
    "UserPromptSubmit (clear)": 1.1,
    "SessionStart (kill)": 4,
    "SessionStart (kill, git)": 4,
}
RECALL_TARGET = 1.3
PERSIST_SHARE = 0.7  # Of the first release's time.
NOISE = 0.03  # By which a hook may seem slower than the first release's.
ADD_TASKS = """
import sys
from hotctx import service
from hotctx.service import tasks

work = tasks.current(project := service.here())["work"]
for number in range(int(sys.argv[1])):
    name = f"Move the upload report{number} of team{number} to the warehouse"
    stated = {"recent_decisions": [f"Keep a bucket for region{number}"], "next": f"Backfill table{number}"}
    tasks.adopt(project, {**work, "active_task": {**work["active_task"], "description": name}, **stated})
"""
PERSIST = "persist, CPU for one turn"


def subject(number):
    """Of one fact, so that each round's prompt has something new to recall."""
    return f"the quota of tenant {1000 + number} in cluster {5000 + number}"


def edit(session):
    path = str(session.cwd / "README.md")
    return {"tool_name": "Edit", "tool_input": {"file_path": path}, "tool_response": {"originalFile": "x = 1\n" * 1500}}


def one_round(session, number):
    """(row, session, hook, fields) for a turn, a start after a kill, an ordinary start, and /clear."""
    commit = {"tool_name": "Bash", "tool_input": {"command": f"git add -A && git commit -m 'Limit uploads {number}'"}}
    prompt = f"{PROMPT} Keep {subject(number)}."
    new = partial(type(session), session.sandbox)
    steps = [
        ("UserPromptSubmit", session, "UserPromptSubmit", {"prompt": prompt}),
        ("PostToolUse (edit)", session, "PostToolUse", edit(session)),
        ("SessionStart (kill)", new(), "SessionStart", {"source": "startup"}),
        ("PostToolUse (commit)", session, "PostToolUse", commit),
        ("SessionStart (kill, git)", new(), "SessionStart", {"source": "startup"}),
        ("Stop", session, "Stop", {"last_assistant_message": f"{REPLY}\nDecision: Allow a burst of {number}"}),
        ("SessionStart", new(), "SessionStart", {"source": "startup"}),
    ]
    if session.ends_at_clear:
        steps.append((None, session, "SessionEnd", {"reason": "clear"}))
    if session.has_clear:
        cleared = new()
        steps += [
            ("SessionStart (clear)", cleared, "SessionStart", {"source": "clear"}),
            ("UserPromptSubmit (clear)", cleared, "UserPromptSubmit", {"prompt": prompt}),
            (None, cleared, "Stop", {"last_assistant_message": REPLY}),
        ]
    return steps


def grow_journals(user, events=20_000, journals=1000):
    [journal] = user.state.glob("projects/*/journals/*.jsonl")
    _, *lines = journal.read_text().splitlines(keepends=True)
    for number in range(journals):
        shutil.copy(journal, journal.with_name(f"{number:016x}.jsonl"))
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
    """One installed version of hotctx, with a user of its own, and what has been measured of it."""

    def __init__(self, folder, python, runs, agent, *, is_large, has_facts, has_tasks=False):
        self.user, self.has_facts = Sandbox(folder), has_facts
        self.seconds, self.megabytes = defaultdict(list), {PERSIST: 0}
        self.floors = defaultdict(list)  # For each of a hook's times, the baseline's just before it.
        hotctx = python.with_name("hotctx")
        install = [hotctx, "install", "--agent", agent]
        subprocess.run(install, env=self.user.env, cwd=self.user.repo, check=True, capture_output=True, input=b"")
        self.session = PLAYERS[agent](self.user).turn(PROMPT, "limiter.py")
        if has_tasks:
            self.session.end()
            add_tasks(self.user, python)
            self.session.start("resume")
            self.session.stop()
        if is_large:
            grow_journals(self.user)
            self.session.stop()
        if has_facts:
            add_facts(self.user, hotctx, runs)

    def call(self, sender, hook, fields):
        payload = json.dumps(sender.payload(hook, **fields)).encode()
        return sender.command(hook), payload, self.user.env | sender.env, self.user.repo

    def measure_memory(self):
        for row, *step in one_round(self.session, 0):
            self.megabytes[row], detached = measure.peak_megabytes(*self.call(*step))
            self.megabytes[PERSIST] = max(self.megabytes[PERSIST], detached)

    def time_round(self, number):
        """Yields the row just timed, whenever nothing of this trial is running, so that something else can be timed."""
        for row, sender, hook, fields in one_round(self.session, number):
            took, output = measure.timed(*self.call(sender, hook, fields))
            assert hook != "SessionStart" or b"Task: " in output, output
            assert "kill" not in (row or "") or b"README.md" in output, output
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

    def time_persist(self, number):
        """The CPU time of all the detached work that a prompt, an edit and a reply start."""
        reply = {"last_assistant_message": f"{REPLY}\nDecision: Refill every {number} seconds"}
        cpu = 0
        for step in ("UserPromptSubmit", {"prompt": PROMPT}), ("PostToolUse", edit(self.session)), ("Stop", reply):
            measure.timed(*self.call(self.session, *step))
            before = cpu_of_children()  # A child's time is added when it is waited for, and the hook has been.
            measure.wait_for_orphans()
            cpu += cpu_of_children() - before
        assert cpu, "the turn started no persist"
        self.seconds[PERSIST].append(cpu)


def run_interleaved(trials, python, runs):
    """Returns the median seconds of the baseline, which is timed between the steps."""
    user = trials[0].user
    for trial in trials:
        trial.measure_memory()
    orders = [trials if number % 2 else trials[::-1] for number in range(runs)]  # Neither always goes first.
    baseline = partial(measure.timed, [python, "-I", "-c", "import json"], b"", user.env, user.repo)
    base = [baseline()[0]]
    for number, order in enumerate(orders, 1):
        for row, *_ in zip(*(trial.time_round(number) for trial in order), strict=True):
            for trial in trials:
                trial.floors[row].append(base[-1])
            base.append(baseline()[0])
    for number, order in enumerate(orders, 1):
        for trial in order:
            trial.time_persist(number)
    usual = statistics.median(base)
    for trial in trials:
        assert not trial.user.errors(), trial.user.errors()
        trial.floors[PERSIST] = [usual] * runs  # No baseline is timed beside persist.
    return usual


def report(base, now, first=None):
    """Prints a table, and returns whether the working tree met every target."""
    beside = f"{'first: ms':>12}{'ratio':>7}{'MB':>6}{'now/first':>11}" if first else ""
    print(f"{'':28}{'ms':>7}{'ratio':>7}{'target':>8}{'MB':>6}{beside}\n{'python, import json':28}{base * 1000:7.1f}")
    met = True
    for row in filter(now.seconds.get, [*TARGETS, PERSIST]):
        recalls = now.has_facts and row.startswith("UserPromptSubmit")
        target = RECALL_TARGET if recalls else TARGETS.get(row)
        took, ratio, megabytes = statistics.median(now.seconds[row]), now.ratio(row), now.megabytes[row]
        is_met = megabytes < PERSIST_MEGABYTES if row == PERSIST else ratio <= target and megabytes < HOOK_MEGABYTES
        line = f"{row:28}{took * 1000:7.1f}{ratio:7.2f}{target or '':8}{megabytes:6.0f}"
        if first:
            then = statistics.median(first.seconds[row])
            share = paired(now.seconds[row], first.seconds[row])
            line += f"{then * 1000:12.1f}{first.ratio(row):7.2f}{first.megabytes[row]:6.0f}{share:11.2f}"
            is_met = is_met and (recalls or share <= (PERSIST_SHARE if row == PERSIST else 1 + NOISE))
        met = met and is_met
        print(line if is_met else f"{line}  miss")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--agent", choices=PLAYERS, default="claude")
    parser.add_argument("--first-release", action="store_true", help="also time the first release, interleaved")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.first_release and not first_release.is_in_history():
        parser.error(f"--first-release needs {first_release.NEEDS}")
    if options.agent == "gemini":
        measure.go_on_at_a_terminal()  # Or its sessions count as a script's, which never displace the user's tasks.
    measure.adopt_orphans()
    states = {
        "Usual state": {"is_large": False, "has_facts": False},
        "200 open tasks on the branch": {"is_large": False, "has_facts": False, "has_tasks": True},
        "20,000 events and 1,000 journals": {"is_large": True, "has_facts": False},
        "The same, and 10,000 facts": {"is_large": True, "has_facts": True},
    }
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        pythons = [measure.install_package(Path(scratch, "new"))]
        if options.first_release:
            pythons.append(measure.install_package(Path(scratch, "old"), first_release.export(Path(scratch, "source"))))
        for number, (title, state) in enumerate(states.items()):
            print(f"\n{title}", flush=True)
            trials = [
                Trial(Path(scratch, f"{number}-{index}"), python, options.runs, options.agent, **state)
                for index, python in enumerate(
                    pythons[:1] if state.get("has_tasks") else pythons
                )  # The first has none.
            ]
            met &= report(run_interleaved(trials, pythons[0], options.runs), *trials)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
