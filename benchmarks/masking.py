"""Whether masking takes linear time, on texts made to strain each of its rules.

Run: python -m benchmarks.masking
"""

import timeit

from hotctx.core.util import redact
from hotctx.core.util.redact_patterns import VENDORS

SMALL, LARGE = 8000, 128_000
MAX_RATIO = 2  # Of the time per character. A quadratic rule would give 16.
ENDINGS = ("", " ", "=", '="', ": ", "a:", "a:b", "aB3", "\n", "\\", "-")
OTHERS = (
    "a",
    "aB3",
    "0f",
    "a.b",
    "a/",
    "%20",
    "'",
    "-----BEGIN PRIVATE KEY-----",
    "eyJ",
    "\x1b[",
    "密",
    "password is ",
)


def per_character(unit, size):
    text = (unit * size)[:size]
    return min(timeit.repeat(lambda: redact.mask(text), number=1, repeat=3)) / size


def main():
    triggers = [*(trigger for _, triggers in redact._RULES for trigger in triggers), *VENDORS, *OTHERS]
    units = [trigger + ending for trigger in triggers for ending in ENDINGS]
    rows = [(per_character(unit, LARGE), per_character(unit, SMALL), unit) for unit in units]
    # Measured again, since among so many the worst is mostly noise.
    suspects = sorted(rows, key=lambda row: row[0] / row[1])[-20:]
    ratio, unit = max((per_character(unit, LARGE) / per_character(unit, SMALL), unit) for *_, unit in suspects)
    print(f"{len(units)} texts. Time per character at {LARGE:,} characters against {SMALL:,}:")
    print(f"at worst {ratio:.2f} (at most {MAX_RATIO}), for {unit!r} repeated")
    print(f"Slowest: {max(rows)[0] * 1e6:.1f} µs a character, for {max(rows)[2]!r} repeated")
    raise SystemExit(ratio > MAX_RATIO)


if __name__ == "__main__":
    main()
