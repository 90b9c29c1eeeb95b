"""What commands have changed without a model turn, which the model is told with the next prompt. Only ids wait."""

from __future__ import annotations

from collections.abc import Iterable

from hotctx.errors import HotctxError
from hotctx.facts import in_context, render
from hotctx.facts.store import Store, visible
from hotctx.model import Fact
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log

_WAIT_SECONDS = 0.3
_NEW, _GIVEN = "+", "?"
_STORED = "hotctx: The user has just stored this, which outranks what you were told before:\n"
_FORGOTTEN = "hotctx: The user has withdrawn some of the stored instructions and facts that you were given. Disregard "


def owe_fact(journal: Journal, fact: Fact) -> None:
    _owe(journal, [_NEW + fact["id"]])


def owe_losses(journal: Journal) -> None:
    """Call before a `forget`, to note the facts that the model has."""
    where, parameters = visible(journal.project.id, None, journal.project.superproject_ids())
    keys = in_context.read(journal)
    with Store(wait=_WAIT_SECONDS) as store:
        given = [fact for key in keys for fact in store.select(f"key = ? AND {where}", [key, *parameters])]
    _owe(journal, (_GIVEN + fact["id"] for fact in sorted(given, key=lambda fact: fact["created"])))


def take(journal: Journal) -> str:
    marks = dict.fromkeys((fsutil.read_bytes(_path(journal)) or b"").decode(errors="replace").split())
    try:
        with Store(wait=_WAIT_SECONDS) as store:
            found = {mark: next(store.select("id = ? AND status = 'active'", [mark[1:]]), None) for mark in marks}
        new = [fact for mark, fact in found.items() if fact and mark.startswith(_NEW)]
        in_context.add(journal, in_context.keys_of(new))
        fsutil.remove(_path(journal))
    except (HotctxError, OSError) as error:
        log.error("recall", error)
        return ""
    given = [fact for mark, fact in found.items() if mark.startswith(_GIVEN)]
    told = _STORED + render.bullets(new) if new else ""
    if None in given:  # What was forgotten can't be quoted.
        left = render.bullets([fact for fact in given if fact])
        told = _FORGOTTEN + (f"all but these:\n{left}" if left else "them all.\n") + told
    return told.rstrip("\n")


def _owe(journal: Journal, marks: Iterable[str]) -> None:
    if lines := "".join(f"{mark}\n" for mark in marks):
        with open(_path(journal), "a", encoding="utf-8", newline="", opener=fsutil.open_private) as file:
            file.write(lines)


def _path(journal: Journal) -> str:
    return journal.project.session_path(journal.key, layout.CORRECTIONS)
