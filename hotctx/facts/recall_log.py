"""Counting recalls. They are appended to a file and added up later, so that recalling never waits for a writer."""

import os
import time

from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.system import fsutil, layout

_FORMAT = "1"  # Begins each line.


def note(facts: list[Fact]) -> None:
    if facts:
        with open(layout.state(layout.RECALLS), "ab", buffering=0, opener=fsutil.open_private) as file:
            file.write("".join(f"{_FORMAT} {int(time.time())} {fact['id']}\n" for fact in facts).encode())


def are_waiting() -> bool:
    return os.path.exists(layout.state(layout.RECALLS))


def add_up(store: Store) -> None:
    """Call as the one writer. Recalling a fact about a person also counts as a mention."""
    if not are_waiting():
        return
    taken = layout.state(layout.RECALLS) + ".taken"
    fsutil.replace(layout.state(layout.RECALLS), taken)
    rows = [line.split() for line in (fsutil.read_bytes(taken) or b"").decode(errors="replace").splitlines()]
    store.connection.executemany(
        "UPDATE facts SET recalls = recalls + 1,"
        " mentioned = CASE kind WHEN 'person' THEN max(mentioned, ?) ELSE mentioned END WHERE id = ?",
        [(int(row[1]), row[2]) for row in rows if len(row) == 3 and row[0] == _FORMAT and row[1].isdecimal()],
    )
    fsutil.remove(taken)
