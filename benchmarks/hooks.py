"""Each hook's time, as a ratio to `python -I -c "import json"`, and its peak memory.

    .venv/bin/python -m benchmarks.hooks [--runs N] [--agent NAME]

Rows bear Claude Code's names for the events. Exits 1 if a target is missed.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import measure
from tests.support.players import PLAYERS
from tests.support.sandbox import Answer, Sandbox

HOOK_MEGABYTES, PERSIST_MEGABYTES = 30, 150
PROMPT = (
    "The upload endpoint times out on large files. Add rate limiting with a token bucket, and keep the API as it is."
)
REPLY = "I added the limiter and wired it into the upload route.\n\n" + "It refills the bucket on each request. " * 30
TARGETS = {
    "PostToolUse (edit)": 1.1,
    "PostToolUse (commit)": 1.1,
    "UserPromptSubmit": 1.25,
    "Stop": 1.25,
    "SessionStart": 1.25,
    "SessionStart (clear)": 1.25,
    "UserPromptSubmit (clear)": 1.25,
    "SessionStart (rebuild)": 12,
    "SessionStart (rebuild, git)": 12,
}
RECALL_TARGET = 1.75


def subject(number):
    """Of one fact, so that each round's prompt has something new to recall."""
    return f"the quota of tenant {1000 + number} in cluster {5000 + number}"


def one_round(session, number):
    """(row, session, hook, fields) for a turn, a start after a kill, an ordinary start, and /clear."""
    path = str(session.cwd / "README.md")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": path}, "tool_response": {"originalFile": "x = 1\n" * 1500}}
    commit = {"tool_name": "Bash", "tool_input": {"command": f"git add -A && git commit -m 'Limit uploads {number}'"}}
    prompt = f"{PROMPT} Keep {subject(number)}."
    new = partial(type(session), session.sandbox)
    steps = [
        ("UserPromptSubmit", session, "UserPromptSubmit", {"prompt": prompt}),
        ("PostToolUse (edit)", session, "PostToolUse", edit),
        ("SessionStart (rebuild)", new(), "SessionStart", {"source": "startup"}),
        ("PostToolUse (commit)", session, "PostToolUse", commit),
        ("SessionStart (rebuild, git)", new(), "SessionStart", {"source": "startup"}),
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


def run_state(folder, python, runs, agent, *, is_large, has_facts):
    """Prints a table, and returns whether every target was met."""
    user, hotctx = Sandbox(folder), python.with_name("hotctx")
    install = [hotctx, "install", "--agent", agent]
    subprocess.run(install, env=user.env, cwd=user.repo, check=True, capture_output=True, input=b"")
    session = PLAYERS[agent](user).turn(PROMPT, "limiter.py")
    if is_large:
        grow_journals(user)
        session.stop()
    if has_facts:
        add_facts(user, hotctx, runs)

    seconds, megabytes, persist = defaultdict(list), {}, 0
    for number in range(runs + 1):
        for row, sender, hook, fields in one_round(session, number):
            call = sender.command(hook), json.dumps(sender.payload(hook, **fields)).encode(), user.env | sender.env
            if number == 0:
                megabytes[row], detached = measure.peak_megabytes(*call, user.repo)
                persist = max(persist, detached)
                continue
            took, output = measure.timed(*call, user.repo)
            assert hook != "SessionStart" or b"Task: " in output, output
            if has_facts and row == "UserPromptSubmit":
                assert subject(number).encode() in output, "the prompt recalled nothing"
            if has_facts and row == "SessionStart":
                assert "\n\n" in Answer(json.loads(output)).context, "no blend followed the snapshot"
            seconds[row].append(took)
            if hook != "SessionEnd":  # After /clear, the start follows the end at once.
                measure.wait_for_orphans()
                seconds["base"].append(measure.timed([python, "-I", "-c", "import json"], b"", user.env, user.repo)[0])
    assert not user.errors(), user.errors()

    base = statistics.median(seconds["base"])
    print(f"{'':28}{'ms':>7}{'ratio':>7}{'target':>8}{'MB':>6}\n{'python, import json':28}{base * 1000:7.1f}")
    met = persist < PERSIST_MEGABYTES
    for row in filter(seconds.get, TARGETS):
        target = RECALL_TARGET if has_facts and row.startswith("UserPromptSubmit") else TARGETS[row]
        took = statistics.median(seconds[row])
        is_met = took / base <= target and megabytes[row] < HOOK_MEGABYTES
        met = met and is_met
        print(
            f"{row:28}{took * 1000:7.1f}{took / base:7.2f}{target:8}{megabytes[row]:6.0f}{'' if is_met else '  miss'}"
        )
    print(f"{'persist':50}{persist:6.0f}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--agent", choices=PLAYERS, default="claude")
    options = parser.parse_args()
    measure.adopt_orphans()
    states = {
        "Usual state": (False, False),
        "20,000 events and 1,000 journals": (True, False),
        "The same, and 10,000 facts": (True, True),
    }
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        python = measure.install_package(Path(scratch, "venv"))
        for number, (title, (is_large, has_facts)) in enumerate(states.items()):
            print(f"\n{title}", flush=True)
            folder = Path(scratch, str(number))
            met &= run_state(folder, python, options.runs, options.agent, is_large=is_large, has_facts=has_facts)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
