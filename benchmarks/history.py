"""The history at two sizes, on made-up sessions: `python -m benchmarks.history`. Exits 1 if a target is missed."""

import argparse
import itertools
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import measure
from tests.support.sandbox import Sandbox
from tests.support.transcripts import Transcript

MAX_GROWTH, MAX_IMPORT_GROWTH, MAX_MEGABYTES = 1.5, 1.25, 150
MAX_HOOK = 1.3
PROJECTS, TURNS = 10, 6
WANDERS_EVERY = 21  # One session in so many has another task in each turn. Of real ones, fewer have even two.
WORDS = ["".join(parts) for parts in itertools.product("bdgklmnprt", "aou", "dklmnprt", "aou", "bgkmpx")]
random.Random(0).shuffle(WORDS)
WEIGHTS = list(itertools.accumulate(1 / (rank + 30) for rank in range(len(WORDS))))  # Zipf's, less function words.
QUERY = " ".join(WORDS[rank] for rank in (0, 20, 200, 2000))
COMMANDS = {
    "search": ["search", QUERY],
    "search --all-projects": ["search", QUERY, "--all-projects"],
    "search, commonest words": ["search", *WORDS[:3], "--all-projects"],
    "log": ["log"],
    "log --all-projects": ["log", "--all-projects"],
    "log --all-projects --json": ["log", "--all-projects", "--json"],
}
PROMPTS = {
    "a usual prompt": f"Add {QUERY} to the list",
    "a question about the past": f"What did we decide about {WORDS[20]} {WORDS[200]}?",
    "a question about a period": "What did we do last week?",
}


def make_transcripts(user, count):
    chance = random.Random(count)
    folders = [user.repo, *(user.make_repo(f"work/project{number}") for number in range(1, PROJECTS))]

    def sentence():
        return "the {} of {} {} is in the {} {} with a {}".format(*chance.choices(WORDS, cum_weights=WEIGHTS, k=6))

    for number in range(count):
        path = user.home / ".claude" / "projects" / "all" / f"{number}.jsonl"
        at = time.time() - (count - number) * 3 * 3600
        transcript = Transcript(path, folders[number % PROJECTS], at, f"session-{number}", f"branch-{number // 50}")
        for turn in range(TURNS):
            if turn == 0 or number % WANDERS_EVERY == 1:
                opening, edited = "Change", f"src/{chance.choice(WORDS)}.py"
            reply = " ".join(f"{sentence().capitalize()}." for _ in range(6))
            transcript.turn(f"{opening} how {sentence()}", edited, reply=reply)
            opening = "In that, also change"


def prepare(folder, count, hotctx):
    """A home with so many sessions imported, the seconds that this took, and its megabytes."""
    user = Sandbox(folder)
    make_transcripts(user, count)
    start = time.perf_counter()
    megabytes, _ = measure.peak_megabytes(f"{hotctx} import --all", b"", user.env, user.repo)
    seconds = time.perf_counter() - start
    assert len(user.json("log", "--all-projects")) == count
    assert user.json("search", QUERY)
    return user, seconds, megabytes


def medians(runs, trials):
    """Interleaved. A trial is a command, its input and its sandbox."""
    rounds = [
        [measure.timed(command, data(), user.env, user.repo)[0] for command, data, user in trials] for _ in range(runs)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=3000, help="the larger size; the smaller is a tenth of it")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        python = measure.install_package(Path(folder, "environment"))
        hotctx = python.with_name("hotctx")
        small, few_seconds, _ = prepare(Path(folder, "small"), options.sessions // 10, hotctx)
        large, seconds, megabytes = prepare(Path(folder, "large"), options.sessions, hotctx)
        growth = seconds / few_seconds / 10
        print(f"import --all: {few_seconds:.1f} s and {seconds:.1f} s, {growth:.2f} per session; {megabytes:.0f} MB")
        print(f"the index: {(large.state / 'history.db').stat().st_size / 1e6:.1f} MB")
        missed = growth > MAX_IMPORT_GROWTH or megabytes > MAX_MEGABYTES
        for name, arguments in COMMANDS.items():
            few, many = medians(options.runs, [([hotctx, *arguments], bytes, user) for user in (small, large)])
            print(f"{name}: {few * 1000:.0f} ms and {many * 1000:.0f} ms, {many / few:.2f} times as long")
            missed |= many / few > MAX_GROWTH
        large.sh(f"{hotctx} install </dev/null")
        for name, text in PROMPTS.items():

            def payload(text=text):
                return json.dumps(large.session().payload("UserPromptSubmit", prompt=text)).encode()

            yardstick = [python, "-I", "-c", "import json"], bytes, large
            base, hook = medians(options.runs, [yardstick, (large.command("UserPromptSubmit"), payload, large)])
            print(f"the hook for {name}: {hook * 1000:.1f} ms, {hook / base:.2f} of the time of `import json`")
            missed |= hook / base > MAX_HOOK
        large.session().prompt("Rename the zebrafish module")
        seconds, _ = measure.timed([hotctx, "forget", "zebrafish", "--all"], b"", large.env, large.repo)
        print(f"forget, which rewrites the index: {seconds:.2f} s")
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
