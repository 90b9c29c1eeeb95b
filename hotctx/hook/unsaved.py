"""What a session gets while a journal holds work that its snapshot lacks, as after a kill."""

from __future__ import annotations

import os
import time
from typing import Any

from hotctx import agents
from hotctx.events import Event
from hotctx.masking.stored import mask_again
from hotctx.model import Origin, Snapshot
from hotctx.notes import bound, choose, interim, render, store
from hotctx.notes.origin import origin_of
from hotctx.project.branch import Branch
from hotctx.store import pending
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal

_WINDOWS = (1 << 16, 1 << 21)  # Bytes at the end of a journal: first a few, then as many as there is time for.
_WORK = ("prompt", "file", "marker", "shell")
# A reply means that persist is at it already, and has more to say. The others need all of extraction.
_FOR_PERSIST = ("reply", "set", "answer", "distilled", "task", "closed")


def stand_in(journal: Journal, source: str) -> tuple[Snapshot | None, choose.Basis, bool]:
    """The snapshot that persist is likely to give this session, and whether it is too sure to wait for persist."""
    project = journal.project
    saved, basis = choose.for_session(project, journal.key, source)
    unsaved = [Journal(project, key) for key in pending.with_work(project)]
    unsaved = [each for each in unsaved if os.path.exists(each.path)]
    cleared = store.cleared_session(project) if source == "clear" else None
    if source != "startup" and (basis == "own" or any(each.key == journal.key for each in unsaved)):
        last, basis = journal, "own"
    elif cleared and (basis == "cleared" or any(each.key == cleared for each in unsaved)):
        last, basis = Journal(project, cleared), "cleared"
    elif unsaved:
        last = max(unsaved, key=lambda each: os.path.getmtime(each.path))
    else:
        return None, basis, False
    snapshot, is_sure = _of_session(last, saved) if os.path.exists(last.path) else (None, False)
    if snapshot and basis == "current":
        origin = snapshot["origin"]
        if saved and not (_is_here(origin, journal) and choose.displaces(origin, saved["origin"], time.time())):
            return None, basis, False
        is_sure = is_sure and _is_here(origin, journal) and (origin["attended"] or len(unsaved) == 1)
    return snapshot, basis, is_sure and not pending.is_forgetting()


def _is_here(origin: Origin, journal: Journal) -> bool:
    project = journal.project
    return Branch(project.checkout).has(origin) and origin["launch"] == project.subfolder


def _of_session(journal: Journal, saved: Snapshot | None) -> tuple[Snapshot | None, bool]:
    project, forgotten = journal.project, Forgotten(journal.project)
    own = store.own(project, journal.key)
    header = next((event for event, _ in journal.read()), None)
    events, is_whole = _since(journal, own["origin"]["at"] if own else 0)
    if not header or not any(event["kind"] in _WORK for event in events):
        return None, False
    here = project.checkout.key
    origin = origin_of([header, *events], journal.key, here)
    is_sure = is_whole and not any(each["kind"] in _FOR_PERSIST or each.get("holder", here) != here for each in events)
    if _may_be_blocked(events, agents.BLOCK_NOTICES.get(origin["agent"]), header.get("transcript", "")):
        return None, False
    kept = (forgotten.scrub(mask_again(event)) for event in events if event.get("holder", here) == here)
    events = list(filter(None, kept))
    handed: Any = own or next((event for event in reversed(events) if event["kind"] == "inherit"), {})
    # A session's own task lasts until extraction says otherwise.
    is_in_hand = own and own["origin"]["session"] == journal.key
    if handed and not is_in_hand and interim.is_other_work(handed["work"], events):
        handed = {}
    before, is_plain = (handed["work"], True) if handed else interim.first_work(events)
    if not before["active_task"]["description"]:
        return None, False
    work = forgotten.scrub_work(interim.carried_on(before, events))
    room, known = render.MAX_TOKENS - render.FRAME_TOKENS, bound.known_from(own or saved)
    cut, body, tokens = interim.fitted(work, origin["branch"], room, known)
    short = room - render.WARNING_TOKENS
    snapshot: Any = {
        **({"task": handed["task"]} if "task" in handed else {}),
        "origin": origin,
        "work": work,
        "hot_cache": cut,
        "body": body,
        "tokens": tokens,
        "short_body": interim.fitted(work, origin["branch"], short, known)[1:],
        "tight_body": interim.fitted(work, origin["branch"], short - render.ALSO_OPEN_TOKENS, known)[1:],
        "is_interim": True,
    }
    return snapshot, is_sure and is_plain


def _may_be_blocked(events: list[Event], notice: str | None, transcript: str) -> bool:
    """Only persist can tell which prompt another hook refused, and that one must not be handed on."""
    if not (notice and os.path.isfile(transcript) and any(event["kind"] == "prompt" for event in events)):
        return False
    with open(transcript, "rb") as file:
        file.seek(max(os.path.getsize(transcript) - _WINDOWS[-1], 0))
        return notice.encode() in file.read(_WINDOWS[-1])


def _since(journal: Journal, saved_at: float) -> tuple[list[Event], bool]:
    """The events that came later, and whether those are all."""
    for window in _WINDOWS:
        events = journal.last_events(window)
        if is_whole := os.path.getsize(journal.path) <= window or any(each["at"] <= saved_at for each in events[:1]):
            break
    return [event for event in events if event["at"] > saved_at], is_whole
