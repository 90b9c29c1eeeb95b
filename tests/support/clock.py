"""Running the product at another time."""

import functools
import glob

from tests.support.parts import require

HOUR = 3600
DAY = 24 * HOUR


@functools.cache
def _library():
    """Not by asking the `faketime` command, which fails if an earlier process of its id has left a semaphore."""
    found = [*glob.glob("/usr/lib*/*/faketime/libfaketime.so.1"), *glob.glob("/usr/lib*/faketime/libfaketime.so.1")]
    return require(found, "faketime")[0]


def shifted(seconds):
    """Variables under which a program's clock is that far ahead. Files keep their real times."""
    return {"LD_PRELOAD": _library(), "FAKETIME": f"{seconds:+d}", "NO_FAKE_STAT": "1", "DONT_FAKE_MONOTONIC": "1"}
