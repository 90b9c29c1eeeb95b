"""What a session's hooks leave for each other, in one small file. It holds ids and hashes, and nothing to forget."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict

from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout


class Side(TypedDict, total=False):
    given: list[str]  # See `given`.
    facts: dict[str, str]  # See `facts.in_context`.
    by_hand: list[tuple[str, str]]  # What commands have said of its task since its last prompt: fields and hashes.
    owed: str  # The source of a start whose text waits for the first prompt.
    scheduled: list[str]  # Hashes of its jobs' prompts.
    resumed: tuple[str, float]  # The task that `hotctx resume` wants its next prompt to bring, and since when.


def read(journal: Journal) -> Side:
    if not os.path.exists(_path(journal)):
        return {}
    with fsutil.locked(_path(journal)) as file:
        return _decode(file.read())


@contextmanager
def changing(journal: Journal) -> Iterator[Side]:
    """Other hooks wait meanwhile, so of two that take something out, one gets it."""
    with fsutil.locked(_path(journal)) as file:
        side = _decode(before := file.read())
        yield side
        if (after := json.dumps(side).encode()) != before:
            file.seek(0)
            file.write(after)
            file.truncate()


def _decode(data: bytes) -> Side:
    try:
        side: Side = json.loads(data)
    except ValueError:
        return {}  # New, or torn by a kill. At worst, something is told twice.
    return side if isinstance(side, dict) else {}


def _path(journal: Journal) -> str:
    return journal.project.session_path(journal.key, layout.SIDE)
