"""Counters that outlive the process. They are one line of a file, since a read of the hot set has no time for more."""

import os

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.system import fsutil, layout, log

VERSION = 1
_FAMILIES = {
    "read": ("Reads of the highest-ranked facts.", ("hit", "empty", "error")),
    "write": ("Writes of their ranking to Redis.", ("ok", "error")),
}
_COUNTERS = [(operation, result) for operation, (_, results) in _FAMILIES.items() for result in results]


def count(operation: str, result: str) -> None:
    """A failure to count is logged, and fails nothing else."""
    try:
        with open(fsutil.open_private(_path(), os.O_RDWR), "r+b", buffering=0) as file:
            fsutil.lock(file.fileno())
            values = _parse(file.read(1024))
            values[_COUNTERS.index((operation, result))] += 1
            file.seek(0)
            file.write(" ".join(map(str, [VERSION, *values])).encode() + b"\n")
    except (HotctxError, OSError) as error:
        log.error("metrics", error)


def as_text() -> str:
    """In Prometheus's text format."""
    values = dict(zip(_COUNTERS, _parse(fsutil.read_bytes(_path()) or b""), strict=True))
    lines = []
    for operation, (meaning, results) in _FAMILIES.items():
        name = f"hotctx_hot_cache_{operation}_total"
        lines += [f"# HELP {name} {meaning}", f"# TYPE {name} counter"]
        lines += [f'{name}{{result="{result}"}} {values[operation, result]}' for result in results]
    return "\n".join(lines)


def _parse(data: bytes) -> list[int]:
    """Damaged counters start again from 0, which Prometheus takes for a restart."""
    version, *values = [int(word) for word in data.partition(b"\n")[0].split() if word.isdigit()] or [VERSION]
    if version > VERSION:
        raise NewerFormatError(_path(), version)
    return values if len(values) == len(_COUNTERS) else [0] * len(_COUNTERS)


def _path() -> str:
    return layout.state(layout.COUNTERS)
