"""Which is the later of a branch's snapshot here and its copy on a server, by the server's clock."""

import time
from typing import Literal, NamedTuple

from hotctx.model import Work
from hotctx.notes import foreign
from hotctx.project.identity import Project
from hotctx.store import locks
from hotctx.sync.clock import Clock
from hotctx.system import fsutil, layout

VERSION = 1
_MAX_BRANCHES = 1000
_TICK = 0.001


class Verdict(NamedTuple):
    later: Literal["ours", "theirs", "neither"]
    local: float  # The later one's time, by this machine's clock,
    server: float  # and by the server's.


class Handover:
    """A snapshot's time is converted once and kept, since no two readings of a server's clock agree exactly."""

    def __init__(self, project: Project, server: str, clock: Clock) -> None:
        self._project = project
        self._server = server
        self._clock = clock
        self._path = project.path(layout.HANDOVERS)

    def compare(self, branch: str, ours: float | None, theirs: float | None) -> Verdict:
        """`ours` is by this machine's clock, and `theirs` by the server's."""
        if ours is None:
            return self._theirs(theirs, 0) if theirs is not None else Verdict("neither", 0, 0)
        local, dated = self._read().get(f"{self._server} {branch}", (None, 0))
        is_new = ours != local
        if is_new:
            dated = ours if ours == theirs else round(self._clock.to_server(ours), 3)
            self._keep(branch, ours, dated)
        if theirs is None:
            return Verdict("ours", ours, dated)
        if dated == theirs:
            return Verdict("neither", ours, dated)
        is_later = is_new if self._clock.is_future(max(dated, theirs)) else dated > theirs
        return Verdict("ours", ours, dated) if is_later else self._theirs(theirs, ours)

    def load(self, branch: str, verdict: Verdict, work: Work, *, session_id: str, agent: str) -> bool:
        """Make the server's work the current branch's snapshot, unless there is nothing new in it."""
        with locks.of_project(self._project):
            if is_news := foreign.adopt(self._project, work, session_id=session_id, agent=agent, at=verdict.local):
                self._keep(branch, verdict.local, verdict.server)
        return is_news

    def _theirs(self, theirs: float, ours: float) -> Verdict:
        local = min(self._clock.to_local(theirs), time.time())
        return Verdict("theirs", round(max(local, ours + _TICK), 3), theirs)

    def _read(self) -> dict[str, tuple[float, float]]:
        try:
            return dict((fsutil.read_json(self._path, VERSION) or {}).get("branches", {}))
        except fsutil.DamagedFileError:
            return {}

    def _keep(self, branch: str, local: float, server: float) -> None:
        times = self._read() | {f"{self._server} {branch}": (local, server)}
        latest = sorted(times.items(), key=lambda item: item[1][1])[-_MAX_BRANCHES:]
        fsutil.write_json(self._path, {"version": VERSION, "branches": {key: list(pair) for key, pair in latest}})
