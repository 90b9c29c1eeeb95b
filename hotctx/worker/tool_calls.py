"""Holding the tool calls that hooks have reported to the transcript.

The client doesn't wait for those hooks, so their events come late and out of order, and some never come.
"""

from __future__ import annotations

from hotctx import capture
from hotctx.events import Event
from hotctx.store import config
from hotctx.worker.record import Record

_STEP = 0.0001  # Calls that ended in the same millisecond keep their order.


class Check:
    def __init__(self, record: Record, settings: config.Settings) -> None:
        self._record, self._settings = record, settings
        self._ended: dict[str, float] = {}
        self._last = 0.0

    def missing(self, call: str, raw: Event, cwd: str) -> list[Event]:
        """Takes each event of the transcript's calls, in order. Returns what to journal for it."""
        known = self._record.calls
        if known.get(call) is not None:
            return []  # An earlier run has read this part too.
        if call not in self._ended:
            is_tied = self._last - 1 < raw["at"] <= self._last
            self._last = self._ended[call] = round(self._last + _STEP, 4) if is_tied else raw["at"]
        if call in known:
            return []
        raw = {**raw, "at": self._ended[call]}
        raw.pop("branch", None)  # The hooks' own stamps also tell the commit.
        return capture.prepare_in(self._record.journal.project.checkout, [raw], cwd, self._settings)

    def outcome(self) -> list[Event]:
        times = {call: at if call in self._record.calls else 0 for call, at in self._ended.items()}
        return [{"kind": "calls", "at": self._record.events[-1]["at"], "times": times}] if times else []
