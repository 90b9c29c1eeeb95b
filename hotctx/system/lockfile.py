"""A file that stands for the sole right to do something. The system lets go of it when its holder dies."""

from __future__ import annotations

import os
import time

from hotctx.errors import HotctxError
from hotctx.system import fsutil

_POLL_SECONDS = 0.01


class BusyError(HotctxError):
    pass


class LockFile:
    """Held within `with`, or from `acquire` to `release`. It waits `seconds` for its turn, by default for good."""

    def __init__(self, path: str, seconds: float | None = None) -> None:
        self._path, self._seconds = path, seconds
        self._descriptor: int | None = None

    def acquire(self) -> bool:
        """False if somebody else held it all that time."""
        descriptor = fsutil.open_private(self._path, os.O_RDWR)
        deadline = time.monotonic() + (self._seconds or 0)
        try:
            while not fsutil.lock(descriptor, wait=self._seconds is None):
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_POLL_SECONDS)
            self._descriptor = descriptor
            return True
        finally:
            if self._descriptor is None:
                os.close(descriptor)

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __enter__(self) -> None:
        if not self.acquire():
            raise BusyError(f"another hotctx process has held {self._path} for {self._seconds} s")

    def __exit__(self, *_: object) -> None:
        self.release()
