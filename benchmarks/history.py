"""Recall and the history's commands in one large project, made up: `python -m benchmarks.history`.

Times are ratios to `python -I -c "import json"`. The tool hook is async, so its rows are CPU time. Exits 1 on a miss.
"""

import argparse
import itertools
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import measure
from benchmarks.hooks import WORKER_MEGABYTES, WORKER_SECONDS, cpu_of_children, paired
from hotctx.history.recalled import HEADING
from tests.support.sandbox import Sandbox
from tests.support.transcripts import Transcript

MAX_COMMAND, MAX_HOOK = 5, 2.5
TURNS, FILES = 3, 2000
WORDS = ["".join(parts) for parts in itertools.product("bdgklmnprt", "aou", "dklmnprt", "aou", "bgkmpx")]
random.Random(0).shuffle(WORDS)
WEIGHTS = list(itertools.accumulate(1 / (rank + 30) for rank in range(len(WORDS))))  # Zipf's, less function words.
QUERY = " ".join(WORDS[rank] for rank in (0, 20, 200, 2000))
RULE = "The zebrafish feed must be polled hourly, because the quokka gateway drops pushed batches."


def file(number):
    return f"src/{number % 10}/{number % 130}/{WORDS[number]}.py"


COMMANDS = {
    "search": ["search", QUERY],
    "search, commonest words": ["search", *WORDS[:3]],
    "why": ["why", file(7)],
    "log --since 7d": ["log", "--since", "7d"],
    "log": ["log"],
    "log --json": ["log", "--json"],
}
# With whether each brings something.
PROMPTS = {
    "a usual prompt": (f"Add {QUERY} to the list, and sort {' '.join(WORDS[900:4000:400])} by date", False),
    "a prompt that brings a recall": ("Have the quokka gateway push the zebrafish feed in batches", True),
    "a question about the past": ("What did we decide about the zebrafish feed?", True),
    "a question about a period": ("What did we do last week?", True),
}
READS = {"a first read": (file(7), False), "a read that brings a recall": ("feed.py", True)}
INDEX_ALL_COMMITS = """
from hotctx import service
from hotctx.worker import commits

commits.catch_up(service.here(), commits.MAX_COMMITS)
"""


def sentence(chance):
    return "the {} of {} {} is in the {} {} with a {}".format(*chance.choices(WORDS, cum_weights=WEIGHTS, k=6))


def make_transcripts(user, count):
    chance = random.Random(count)
    for number in range(count):
        path = user.home / ".claude" / "projects" / "all" / f"{number}.jsonl"
        at = time.time() - (count - number) * 3 * 3600
        transcript = Transcript(path, user.repo, at, f"session-{number}", f"branch-{number // 50}")
        opening, edited = "Change", file(chance.randrange(FILES))
        for _ in range(TURNS):
            reply = " ".join(f"{sentence(chance).capitalize()}." for _ in range(6))
            transcript.turn(f"{opening} how {sentence(chance)}", edited, reply=reply)
            opening = "In that, also change"


def make_commits(user, count):
    """Every third has a body."""
    chance, stream = random.Random(count), []
    for number in range(count):
        message = f"Change {sentence(chance)}" + ("" if number % 3 else f"\n\n{sentence(chance)}.")
        path = file(chance.randrange(FILES) if number % 200 else 7)
        if number == count // 2:
            message, path = f"Poll the feed\n\n{RULE}", "feed.py"
        at = int(time.time()) - (count - number) * 600
        stream.append(f"commit refs/heads/long\ncommitter dev <dev@example.com> {at} +0000\ndata {len(message)}")
        stream.append(f"{message}\nM 644 inline {path}\ndata {len(str(number))}\n{number}\n")
    subprocess.run(["git", "fast-import", "--quiet"], input="\n".join(stream), text=True, cwd=user.repo, check=True)
    user.sh("git checkout -q long")


def rows(user, hotctx):
    """Each name, with its target and a function that readies one run: its command, input and wanted answer."""

    def prompt(text, brings):
        return user.command("UserPromptSubmit"), user.session().payload("UserPromptSubmit", prompt=text), brings

    def read(path, brings):
        session = user.session()
        session.prompt(PROMPTS["a usual prompt"][0])
        call = {"tool_name": "Read", "tool_input": {"file_path": str(user.repo / path)}, "tool_response": {}}
        return user.command("PostToolUse"), session.payload("PostToolUse", **call), brings

    yield from ((name, MAX_COMMAND, lambda a=each: ([hotctx, *a], None, False)) for name, each in COMMANDS.items())
    yield from ((name, MAX_HOOK, lambda each=each: prompt(*each)) for name, each in PROMPTS.items())
    yield from ((name, MAX_HOOK, lambda each=each: read(*each)) for name, each in READS.items())


def seconds(user, command, payload, *, as_cpu):
    before = cpu_of_children()
    took, output = measure.timed(command, json.dumps(payload).encode(), user.env, user.repo)
    return cpu_of_children() - before if as_cpu else took, output.decode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=3000)
    parser.add_argument("--commits", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--cpu", action="store_true", help="CPU time for every row, as on a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        python = measure.install_package(Path(folder, "environment"))
        hotctx, user = python.with_name("hotctx"), Sandbox(Path(folder, "user"))
        make_transcripts(user, options.sessions)
        make_commits(user, options.commits)
        user.sh(f"{hotctx} install --no-distill </dev/null && {hotctx} import --all")

        before = cpu_of_children()
        worker = f"{python} -I -m hotctx.worker {user.repo} --commits"
        megabytes, _ = measure.peak_megabytes(worker, b"", user.env, user.repo)
        cpu = cpu_of_children() - before
        print(f"one turn of indexing commits: {cpu:.2f} s of CPU, {megabytes:.0f} MB")
        missed = megabytes > WORKER_MEGABYTES or cpu > 2 * WORKER_SECONDS  # No usual turn has such a backlog.
        subprocess.run([python, "-I", "-c", INDEX_ALL_COMMITS], env=user.env, cwd=user.repo, check=True)
        print(f"the database: {(user.state / 'state.db').stat().st_size / 1e6:.0f} MB")

        for name, target, ready in rows(user, hotctx):
            times, floors, as_cpu = [], [], options.cpu or name in READS
            for _ in range(options.runs):
                command, payload, brings = ready()
                floors.append(seconds(user, [python, "-I", "-c", "import json"], None, as_cpu=as_cpu)[0])
                took, output = seconds(user, command, payload, as_cpu=as_cpu)
                assert not brings or HEADING in output, f"{name} brought nothing"
                times.append(took)
            print(f"{name}: {paired(times, floors):.2f}, at most {target}")
            missed |= paired(times, floors) > target
        assert user.errors() == "", user.errors()
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
