"""Running the product at another time."""

import functools
import shutil
import subprocess

from tests.support.parts import require

HOUR = 3600
DAY = 24 * HOUR


@functools.cache
def _library():
    faketime = require(shutil.which("faketime"), "faketime")
    return subprocess.check_output([faketime, "-f", "+0", "printenv", "LD_PRELOAD"], text=True).strip()


def shifted(seconds):
    """Variables under which a program's clock is that far ahead. Files keep their real times."""
    return {"LD_PRELOAD": _library(), "FAKETIME": f"{seconds:+d}", "NO_FAKE_STAT": "1", "DONT_FAKE_MONOTONIC": "1"}
