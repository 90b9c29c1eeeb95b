"""Where a task stands, as pure functions of its events."""

from collections.abc import Sequence

from hotctx.events import Event
from hotctx.extract import account
from hotctx.extract.condensing import condense
from hotctx.extract.replay import IsForgotten, Replay, never
from hotctx.extract.stretches import Stretch, by_task, next_change, split
from hotctx.model import Work

__all__ = ["Replay", "Stretch", "by_task", "condense", "last_account", "next_change", "split", "work"]


def work(
    own: Sequence[Event], others: Sequence[Sequence[Event]] = (), is_forgotten: IsForgotten = never
) -> Work | None:
    """The task as one session's stretch on it has it, given its other stretches. None if `own` adds nothing."""
    return Replay(own, others).work(is_forgotten)


def last_account(events: Sequence[Event]) -> Event | None:
    """The agent's last reply that tells of the work, or the last remark of a turn that was cut off."""
    return account.last_account(Replay(events).turns)
