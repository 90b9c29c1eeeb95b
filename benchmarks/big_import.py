"""Time and peak memory of `hotctx import` on huge transcripts. Linux only: python -m benchmarks.big_import

Exits 1 if an import takes 150 MB, or if four times the size takes more than six times as long.
"""

import json
import shlex
import sys
import tempfile
import time

from benchmarks.measure import peak_megabytes
from tests.support.sandbox import HOTCTX, Sandbox
from tests.support.transcripts import Transcript

SIZES = (150, 600)
MAX_MEGABYTES = 150
MAX_RATIO = 6
SOURCE = 'def total(cart):\n    return sum(line["price"] for line in cart)  # In €.\n'
PROSE = "The totals now come from one place, and the rounding is the same for every currency. "


def sessions(transcript, size):
    """Turns of a prompt, five tool calls and a reply. File contents make up most of the bytes, as they really do."""
    number = 0
    while transcript.path.stat().st_size < size:
        number += 1
        transcript.user(f"Move the totals of report {number} into their own module")
        transcript.agent("I will read the report first.")
        for name in "ab":
            transcript.tool("Read", {"file_path": f"{transcript.cwd}/{name}{number}.py"}, SOURCE * 150)
            transcript.write(f"totals/{name}{number}.py", SOURCE * 50)
        transcript.tool("Bash", {"command": f"git commit -am 'Move totals {number}'"}, "2 files changed")
        transcript.agent(f"{PROSE * 8}\nDecision: Report {number} rounds half up")


def one_line(transcript, size):
    transcript.user("Write out the price list")
    call = {"type": "tool_use", "id": "a", "name": "Write", "input": {"file_path": "prices.py", "content": "HERE"}}
    before, after = json.dumps({"type": "assistant", "message": {"content": [call]}}).split("HERE")
    with transcript.path.open("a") as file:
        file.write(before)
        while file.tell() < size:
            file.write(json.dumps(SOURCE * 10_000)[1:-1])
        file.write(after + "\n")
    transcript.user([{"type": "tool_result", "tool_use_id": "a", "content": "ok"}])


def measure(fill, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        user = Sandbox(folder)
        transcript = Transcript(user.folder / "big.jsonl", at=1_750_000_000).user("hi")
        fill(transcript, megabytes * 10**6)
        start = time.perf_counter()
        peak, _ = peak_megabytes(shlex.join([str(HOTCTX), "import", str(transcript.path)]), b"", user.env, user.repo)
        seconds = time.perf_counter() - start
        assert user.json("show")["hot_cache"]["working_files"], "nothing was imported"
    print(f"{fill.__name__:<9}{megabytes:>4} MB {seconds:6.1f} s {peak:5.0f} MB at peak", flush=True)
    return seconds, peak


def main():
    results = [[measure(fill, size) for size in SIZES] for fill in (sessions, one_line)]
    return any(big[0] > MAX_RATIO * small[0] or max(small[1], big[1]) >= MAX_MEGABYTES for small, big in results)


if __name__ == "__main__":
    sys.exit(main())
