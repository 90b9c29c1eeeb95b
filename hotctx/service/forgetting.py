"""Finding what the user wants forgotten, having it scrubbed, and saying what went."""

import re
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.facts import removal
from hotctx.facts.fact import key
from hotctx.history import indexing, page_file
from hotctx.model import Fact
from hotctx.notes import locks, store, tasks
from hotctx.project.identity import Project
from hotctx.store import erasures, marks, unindexed
from hotctx.sync import service as team
from hotctx.system import fsutil, layout
from hotctx.text.strings import one_line, shorten
from hotctx.worker import scrubbing

_MAX_LISTED = 50
_LISTED_CHARS = 160


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    text: str
    project: str | None  # An id. None for a global fact.


def forget(project: Project, wanted: str, *, every: bool, track: scrubbing.Track = iter) -> Iterator[str]:
    """Forget the fact or snapshot item with this id, or that holds this text. Yields each line once it is true."""
    wanted = one_line(wanted)
    if not wanted:
        raise HotctxError("say what to forget: some of its text, or its id")
    began = time.time()
    service.current(project)
    by_id = _with_id(project, wanted)
    items = by_id or _holding(project, wanted)
    if len(items) > 1 and not every:
        listed = _listed([f"{item.id}  {item.kind}: {item.text}" for item in items])
        raise HotctxError(
            f"nothing was forgotten, since {len(items)} different items match. Give one's id, or --all:{listed}"
        )
    if by_id and by_id[0].project not in (None, project.id):
        project = next((each for each in Project.all() if each.id == by_id[0].project), project)
    replaced = [fact for item in items for fact in removal.superseded_by(item.id)]
    report = scrubbing.Report()
    yield from _erase(project, items, "" if by_id else wanted, report, track)
    if not items and not report.went and not report.failures:
        raise HotctxError("nothing stored for this project matches that")
    if others := _others(project, items, report):
        yield f"{'Also removed' if items else 'Forgot'}:{_listed(others)}"
    for fact in replaced:
        if removal.with_id(fact["id"]):
            yield f"This stays superseded, until you `hotctx remember` it: {fact['text']}"
    yield from filter(None, [team.send_queue(began)])
    if report.failures:
        raise HotctxError(f"a copy may stay in these. Mend that, and forget it again:{_listed(report.failures)}")


def clear(project: Project) -> None:
    """Delete a project's journals, snapshots, tasks and facts. What was forgotten stays so."""
    with locks.locked(project):
        for name in fsutil.list_folder(project.path()):
            if name in (layout.JOURNALS, layout.SESSIONS, layout.SNAPSHOTS, layout.NOTES, layout.TASKS, layout.PENDING):
                fsutil.when_free(partial(shutil.rmtree, project.path(name)))
            elif name != layout.FORGOTTEN and not name.endswith(layout.LOCK):
                fsutil.remove(project.path(name))
        unindexed.mark(project.id)
        removal.clear(project.id)
        page_file.discard()
    indexing.update(project, unless_lost=True)


def item_id(text: str) -> str:
    """Of a snapshot's item."""
    return fsutil.digest(text, 4)


def _erase(
    project: Project, items: Sequence[Item], phrase: str, report: scrubbing.Report, track: scrubbing.Track
) -> Iterator[str]:
    sieve = scrubbing.Sieve([*(item.text for item in items), *filter(None, [phrase])])
    at_work = locks.for_erasures()
    try:
        with locks.locked(project):
            at_work.acquire()  # Only tells persist to leave it to us, who have the sieve.
            erasure = erasures.begin(
                project,
                key,
                everywhere=[item.text for item in items if item.project is None],
                here=[item.text for item in items if item.project and item.kind != "file"],
                paths=[item.text for item in items if item.kind == "file"],
                phrase=phrase,
            )
            scrubbing.scrub_facts(erasure, report)
            scrubbing.scrub_project(project, erasure, sieve, report)
        yield from (f"Forgot {item.kind}: {item.text}" for item in items)
        scrubbing.finish(erasure, sieve, report, track)
    finally:
        at_work.release()
    scrubbing.finish_all()


def _others(project: Project, items: Sequence[Item], report: scrubbing.Report) -> list[str]:
    """All that went, but for this project's copies of the items, bare or behind a label."""
    named = {marks.of_whole(item.text) for item in items}
    return [
        f"{name}: {shorten(one_line(text), _LISTED_CHARS)}"
        for name, text in dict.fromkeys(report.went)
        if name != project.name or named.isdisjoint(map(marks.of_whole, (text, text.partition(": ")[2])))
    ]


def _listed(lines: Sequence[str]) -> str:
    more = [f"… and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    return "".join(f"\n  {line}" for line in (*lines[:_MAX_LISTED], *more))


def _with_id(project: Project, wanted: str) -> list[Item]:
    facts = [_as_item(fact) for fact in removal.with_id(wanted)]
    return facts or [item for item in _snapshot_items(project) if item.id == wanted]


def _holding(project: Project, phrase: str) -> list[Item]:
    """The same statement in several places is one item, and global if any of them is."""
    facts = sorted(removal.within_reach(project.id), key=lambda fact: fact["project"] is None)
    items = {key(item.text): item for item in (*_snapshot_items(project), *map(_as_item, facts))}
    wanted = marks.Marks(marks.of_phrase(phrase))
    word = max(re.findall(r"[^\W_]+", phrase), key=len, default="").casefold()  # Quicker to look for than a mark.
    return [item for item in items.values() if word in item.text.casefold() and wanted.on_item(item.text)]


def _as_item(fact: Fact) -> Item:
    return Item(fact["id"], "decision" if fact["source"] == "decision" else fact["kind"], fact["text"], fact["project"])


def _snapshot_items(project: Project) -> list[Item]:
    snapshots = filter(
        None, map(store.read, (*store.slot_paths(project), *store.own_paths(project), *tasks.paths(project)))
    )
    items = {text: kind for snapshot in snapshots for kind, text in scrubbing.items_of(snapshot["work"])}
    return [Item(item_id(text), kind, text, project.id) for text, kind in items.items()]
