"""Which work belongs to the branch that is checked out. Its reflog tells the names that it has had."""

from __future__ import annotations

import os

from hotctx.model import Place
from hotctx.project.checkout import Checkout

_RENAMED = b"\tBranch: renamed refs/heads/"
_LOG_BYTES = 16_384  # About a hundred entries. A branch that has gone on for longer has snapshots under its new name.


class Branch:
    def __init__(self, checkout: Checkout) -> None:
        self.name, self.head = checkout.position()
        self._logs = os.path.join(checkout.common_dir or "", "logs", "refs", "heads")
        self._log = _Reflog(os.path.join(self._logs, self.name) if self.name else "")

    @property
    def names(self) -> list[str | None]:
        """The present one, and the former ones."""
        return [self.name, *self._log.renames]

    def has(self, origin: Place) -> bool:
        """Whether that work was done on this branch, under whatever name and in whichever worktree."""
        name, at, renames = origin["branch"], origin["at"], self._log.renames
        if name in renames and at <= renames[name]:
            return True
        if name != self.name:
            return False
        if renames:  # Before that, the name was another branch's.
            return at >= max(renames.values()) - 1
        return at >= self._log.began or not self._was_passed_on(at)

    def _was_passed_on(self, since: float) -> bool:
        """Whether an earlier branch of this name lives on under another. One that was only made again doesn't."""
        paths = (os.path.join(folder, name) for folder, _, names in os.walk(self._logs) for name in names)
        return any(_Reflog(path).renames.get(self.name, 0) >= since for path in paths)


class _Reflog:
    """Entries tell whole seconds, so each time here is the latest that it can have been."""

    def __init__(self, path: str) -> None:
        self.renames: dict[str | None, float] = {}  # Each former name, and until when it held.
        self.began = 0.0
        try:
            with open(path, "rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                skipped = file.seek(max(status.st_size - _LOG_BYTES, 0))
                log = file.read()
        except (OSError, ValueError):
            return
        if not skipped:
            self.began = min(_time(log.partition(b"\n")[0]), status.st_mtime)
        for line in log.splitlines() if _RENAMED in log else ():
            if name := line.partition(_RENAMED)[2].partition(b" ")[0]:
                self.renames[name.decode(errors="replace")] = min(_time(line), status.st_mtime + 0.01)


def _time(entry: bytes) -> float:
    seconds = entry.partition(b"\t")[0].rpartition(b"> ")[2].partition(b" ")[0]
    return int(seconds) + 1 if seconds.isdigit() else 0
