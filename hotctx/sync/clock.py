"""A server's clock. Machines' clocks differ, so every time that a server keeps is by its own."""

import time
from dataclasses import dataclass

_SLACK_SECONDS = 2


@dataclass(frozen=True)
class Clock:
    lead: float = 0  # Over this machine's.

    @classmethod
    def read(cls, shown: float, asked: float, resolution: float = 0) -> "Clock":
        """From an answer that has just come. Of the leads that the network's delay allows, this is the smallest."""
        return cls(min(max(0, shown - time.time()), shown + resolution - asked))

    def to_server(self, local: float) -> float:
        """Never in the future, though this machine's clock may have been set back since."""
        return max(0, min(local, time.time()) + self.lead)

    def to_local(self, server: float) -> float:
        return server - self.lead

    def is_future(self, server: float) -> bool:
        """Such a time is from before a clock was set back, and tells nothing of order."""
        return server > time.time() + self.lead + _SLACK_SECONDS
