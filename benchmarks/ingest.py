"""Whether `hotctx ingest` takes time in proportion to the number of facts.

Run: python benchmarks/ingest.py
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (10_000, 100_000)
MAX_RATIO = 1.25  # Of the time per fact.
HOTCTX = Path(sys.executable).parent / "hotctx"
# One in five is a rule, which is the dear kind: it is held against the rules before it.
SHAPES = (
    "The {} service writes its {} records to the {} table, in batches of {}",
    "Requests to {} time out when the {} cache is cold, so {} retries {} times",
    "The {} job reads {} files from the {} bucket every {} minutes",
    "To release {}, build {}, then tag {} and wait {} minutes",
    "Never call {} from the {} worker without a {} lock, as in incident {}",
)


def facts(number: int) -> str:
    chance = random.Random(number)
    words = ["".join(parts) for parts in itertools.product(("ba", "de", "ki", "lo", "mu", "ra", "sen", "to"), repeat=4)]
    return "".join(f"- {chance.choice(SHAPES).format(*chance.sample(words, 3), index)}\n" for index in range(number))


def measure(number: int) -> float:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "facts.md").write_text(facts(number))
        start = time.perf_counter()
        done = subprocess.run(
            [HOTCTX, "ingest", "facts.md"],
            cwd=home,
            env={"HOME": home, "PATH": os.defpath},
            capture_output=True,
            text=True,
            check=True,
        )
        seconds = time.perf_counter() - start
        megabytes = Path(home, ".hotctx", "facts.db").stat().st_size / 1e6
    print(f"{seconds:6.1f} s, {seconds / number * 1e6:4.0f} µs a fact, {megabytes:3.0f} MB. {done.stdout.strip()}")
    return seconds / number


def main() -> None:
    small, large = map(measure, SIZES)
    print(f"Time per fact at {SIZES[1]:,} against {SIZES[0]:,}: {large / small:.2f} (at most {MAX_RATIO})")
    sys.exit(large / small > MAX_RATIO)


if __name__ == "__main__":
    main()
