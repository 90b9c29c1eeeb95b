"""More events than memory should hold."""

import itertools
import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import IO

from hotctx.events import Event

_BATCH = 2000


class Spool:
    """All but the last batch wait in a temporary file that has no name."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._file: IO[bytes] | None = None
        self._starts: list[int] = []
        self._last: list[Event] = []
        unread = iter(events)
        while batch := list(itertools.islice(unread, _BATCH)):
            self.extend(batch)

    def extend(self, events: list[Event]) -> None:
        self._last += events
        if len(self._last) < _BATCH:
            return
        if not self._file:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._starts.append(self._file.seek(0, os.SEEK_END))
        pickle.dump(self._last, self._file)
        self._last = []

    def __iter__(self) -> Iterator[Event]:
        for start in self._starts:
            assert self._file
            self._file.seek(start)
            yield from pickle.load(self._file)
        yield from self._last
