"""What a start would tell the model, put off until the first prompt. The file holds no text that could be forgotten."""

from __future__ import annotations

import os

from hotctx.notes import store
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

VERSION = 1


def owe(journal: Journal, source: str, awaited: str = "") -> None:
    """`awaited` is the session whose note is being written. What is owed already stays so."""
    path = journal.project.session_path(journal.key, layout.DEFERRED)
    if awaited or not os.path.exists(path):
        fsutil.write_json(path, {"version": VERSION, "source": source, "awaited": awaited}, durable=False)


def take(journal: Journal) -> tuple[str, str] | None:
    """What `owe` was given. None if another registration of this hook was first."""
    path = journal.project.session_path(journal.key, layout.DEFERRED)
    owed = store.read_cache(path, "source") or {}
    try:
        fsutil.when_free(lambda: os.unlink(path))
    except FileNotFoundError:
        return None
    return owed.get("source", "compact"), owed.get("awaited", "")
