"""Whether masking takes linear time, on texts made to strain each of its rules.

Run: python -m benchmarks.masking
"""

import time
import timeit

from hotctx import masking
from hotctx.masking import names, rules
from hotctx.masking.shapes import VENDORS
from tests.support.secret_forms import PROSE, SYNTAX

SCREENING = 500, 2000
SMALL, LARGE = 3000, 15_000
MAX_RATIO = 2  # Of the time per character. A quadratic rule would give 5.
ENDINGS = ("", " ", "=", '="', ": ", ": |\n ", "aB3", "\n", ",")
OTHERS = (
    *("a", "aB3", "0f", "a.b", "a/", ":/", "%20", "'", "-us", "\x1b[", "密", "password is ", "kind: Secret"),
    *("-----BEGIN PRIVATE KEY-----", "Private-Lines: 1", "name: password", "a,password", "cookie: a=b;"),
    *('login("a", ', '.login("a",', "/tmp/aB3-", "echo a | secret create", "A_PASSWORD  "),
    *("abcd ", "4111 ", "use 0f3a9c1d7b2e4f6a8c0d ", "seed maple otter ", "=", " ", "("),
)


def per_character(unit, size, repeat=3):
    text = (unit * (size // len(unit) + 1))[:size]
    return min(timeit.repeat(lambda: masking.mask(text), timer=time.process_time, number=1, repeat=repeat)) / size


def units():
    unnamed = {cue for group in rules.UNNAMED.values() for rule in group for cue in rule.cues.split("¦")}
    cues = (*(cue for cue in names.CUES if cue not in names.FOREIGN[1:]), *OTHERS)
    forms = [form for members in (*SYNTAX.values(), *PROSE.values()) for form in members]
    return [
        *(cue + ending for cue in cues for ending in ENDINGS),
        *(prefix + ending for prefix in VENDORS for ending in ("", "aB3")),
        *(cue + ending for cue in sorted(unnamed - {""}) for ending in ("", " -p", 'a","', "a:b@")),
        *(form.replace("§", secret) + ending for form in forms for secret, ending in (("", ""), ("aB3", "\n"))),
    ]


def main():
    for unit in (every := units()):
        masking.mask(unit * 2)  # Compiles its rules.
    rows = [(*(per_character(unit, size, 1) for size in SCREENING), unit) for unit in every]
    # Only those that grow most or cost most are measured at length, which keeps a run to minutes.
    suspects = sorted(rows, key=lambda row: row[1] / row[0])[-12:] + sorted(rows, key=lambda row: row[1] - row[0])[-3:]
    measured = [(per_character(unit, LARGE, 2), per_character(unit, SMALL), unit) for *_, unit in suspects]
    ratio, unit = max((large / small, unit) for large, small, unit in measured)
    cost, slowest = max((row[1], row[2]) for row in rows)
    print(f"{len(rows)} texts. Time per character at {LARGE:,} characters against {SMALL:,}:")
    print(f"at worst {ratio:.2f} (at most {MAX_RATIO}), for {unit!r} repeated")
    print(f"Slowest: {cost * 1e6:.1f} µs a character, for {slowest!r} repeated")
    raise SystemExit(ratio > MAX_RATIO)


if __name__ == "__main__":
    main()
