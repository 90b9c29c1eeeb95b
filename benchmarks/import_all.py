"""`hotctx import --all` against `json.loads` of every line of the same transcripts, on two cores. Linux only.

    python -m benchmarks.import_all FOLDER [--pad BYTES]

FOLDER has Claude Code's transcripts, such as ~/.claude/projects. They are copied, and imported into a throwaway home.
Where their tools' output has been cut out, `--pad` gives each result so many bytes of source code again.
Exits 1 if the import takes more than six times as long, or one of its processes 150 MB.
"""

import argparse
import json
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from tests.support.sandbox import Sandbox

MAX_RATIO = 6
MAX_MEGABYTES = 150


def copy(source, target, padding):
    with source.open("rb") as lines, target.open("wb") as file:
        for line in lines:
            if padding and b'"tool_result"' in line:
                line = json.dumps({**json.loads(line), "padding": padding}).encode() + b"\n"
            file.write(line)


def parse(paths):
    """The seconds of CPU, which other work on the machine doesn't lengthen."""
    start = time.process_time()
    for path in paths:
        with path.open("rb") as lines:
            for line in lines:
                try:
                    json.loads(line)
                except ValueError:
                    continue
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pad", type=int, default=0)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    code = Path(argparse.__file__).read_text(encoding="utf-8")[-options.pad :] if options.pad else ""
    with tempfile.TemporaryDirectory() as folder:
        user = Sandbox(folder)
        transcripts = user.home / ".claude" / "projects" / "all"
        transcripts.mkdir(parents=True)
        for path in options.folder.rglob("*.jsonl"):
            copy(path, transcripts / path.name, code)
        paths = list(transcripts.iterdir())
        baseline = min(parse(paths) for _ in range(3))
        start = time.perf_counter()
        print(user.run("import", "--all").stdout.splitlines()[0])
        seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        size = sum(path.stat().st_size for path in paths) / 1e6
    ratio, peak = seconds / baseline, used.ru_maxrss / 1024
    print(f"{size:.0f} MB: parsed in {baseline:.2f} s, imported in {seconds:.1f} s, ratio {ratio:.1f}")
    print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {peak:.0f} MB in the largest process")
    return ratio > MAX_RATIO or peak >= MAX_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
