"""Removing a statement from the facts, and from every journal and snapshot, for good."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hotctx.catalog import removal
from hotctx.compose import build, save
from hotctx.compose.locks import locked
from hotctx.core import layout
from hotctx.core.events import Event
from hotctx.core.facts.fact import key
from hotctx.core.model import Fact, Snapshot, Work
from hotctx.core.snapshot import store
from hotctx.core.state import forgotten
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.journal import Journal
from hotctx.core.state.project import Project
from hotctx.core.util import fsutil
from hotctx.core.util.text import is_word_edge
from hotctx.extract import Replay
from hotctx.persist import session
from hotctx.persist.checkpoint import Checkpoint


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    text: str
    project: str | None  # An id. None for a global fact.


def _items(project: Project) -> list[Item]:
    """What can be forgotten here. The same statement in several places is one item, and global if any of them is."""
    facts = sorted(removal.within_reach(project.id), key=lambda fact: fact["project"] is None)
    return list({key(item.text): item for item in (*_snapshot_items(project), *map(_as_item, facts))}.values())


def holding(project: Project, phrase: str) -> list[Item]:
    find = _finder([phrase])
    return [item for item in _items(project) if find(item.text)]


def with_id(project: Project, wanted: str) -> list[Item]:
    facts = [_as_item(fact) for fact in removal.with_id(wanted)]
    return facts or [item for item in _snapshot_items(project) if item.id == wanted]


def forget(project: Project, unwanted: Sequence[Item], phrase: str) -> bool:
    """Remove items, and this project's sentences that hold `phrase`. False if no journal had any of it."""
    everywhere = [item.text for item in unwanted if item.project is None]
    # The hashes first: from then on no hook, persist or ingest stores these again.
    if everywhere:
        Forgotten(None).add(everywhere)
    found = False
    for each in {each.id: each for each in (*Project.all(), project)}.values():
        own = [item.text for item in unwanted if item.project == each.id]
        own_phrase = phrase if each is project else ""
        if own or everywhere or own_phrase:
            found |= _erase(each, own + everywhere, own_phrase)
            removal.delete(own, each.id)
    removal.delete(everywhere, None)
    return found


def _finder(phrases: Sequence[str]) -> Callable[[str], list[tuple[int, int]]]:
    """Finds any of the phrases in a text: in any case, with any spacing, and only as whole words."""
    words = filter(None, (phrase.removesuffix("…").split() for phrase in phrases))
    patterns = [re.compile(r"\s+".join(map(re.escape, each)), re.IGNORECASE) for each in words]

    def find(text: str) -> list[tuple[int, int]]:
        spans = (match.span() for pattern in patterns for match in pattern.finditer(text))
        return [(start, end) for start, end in spans if is_word_edge(text, start) and is_word_edge(text, end)]

    return find


def _as_item(fact: Fact) -> Item:
    return Item(fact["id"], "decision" if fact["source"] == "decision" else fact["kind"], fact["text"], fact["project"])


def _snapshot_items(project: Project) -> list[Item]:
    """What any snapshot of the project holds, cut or not."""
    items = {text: kind for _, snapshot in _snapshots(project) for kind, text in _texts(snapshot["work"]) if text}
    return [Item(fsutil.digest(text, 4), kind, text, project.id) for text, kind in items.items()]


def _erase(project: Project, statements: Sequence[str], phrase: str) -> bool:
    """Remove whole statements, and every sentence that holds `phrase`. False if no journal had any of it."""
    find = _finder([*statements, phrase])
    with locked(project):
        # The hashes first: from then on no hook writes these sentences again.
        gone = Forgotten(project)
        sentences = {
            text[slice(*forgotten.sentence_around(text, *span))]
            for journal in Journal.all(project)
            for event, _ in journal.read()
            for text in forgotten.texts_of(event)
            for span in find(text)
        }
        gone.add([*statements, *sentences])

        def scrub(events: list[Event]) -> Iterator[Event]:
            for event in events:
                if (kept := forgotten.scrub(event, find)) and (kept := gone.scrub(kept)):
                    yield kept

        changed = [journal for journal in Journal.all(project) if journal.rewrite(scrub)]
        for journal in changed:
            _rebuild(journal)
        _remove_leftovers(project)
        _scrub_snapshots(project, lambda text: bool(find(text)) or gone.covers(text))
    return bool(changed)


def clear(project: Project) -> None:
    """Delete a project's journals, snapshots and facts. What was forgotten stays so."""
    with locked(project):
        for name in fsutil.list_folder(project.path()):
            if name in (layout.JOURNALS, layout.SESSIONS, layout.SNAPSHOTS, layout.PENDING):
                shutil.rmtree(project.path(name))
            elif name != layout.FORGOTTEN and not name.endswith(layout.LOCK):
                fsutil.remove(project.path(name))
        removal.clear(project.id)


def _rebuild(journal: Journal) -> None:
    before = store.own(journal.project, journal.key)
    if before and before["origin"]["session"] == journal.key:
        snapshot = session.rebuild(journal, Replay(Checkpoint.load(journal).events), before["origin"]["worktree"])
        if snapshot:
            save.save(journal.project, snapshot)
        else:
            save.discard(journal.project, journal.key)


def _remove_leftovers(project: Project) -> None:
    """Checkpoints, which journals make again, and the drafts that a kill in mid-write has left."""
    for pattern in (f"*{layout.CHECKPOINT}", f"*{layout.DRAFT}"):
        for path in Path(project.path()).rglob(pattern):
            path.unlink(missing_ok=True)


def _scrub_snapshots(project: Project, is_gone: Callable[[str], bool]) -> None:
    """For those that no journal can make again: pruned sessions', and ones from before a change of branch."""
    slots = store.slot_paths(project)
    for path, snapshot in _snapshots(project):
        work = forgotten.scrub_work(snapshot["work"], is_gone)
        if work != snapshot["work"]:
            scrubbed = build.from_work(work, snapshot["origin"], project.name, snapshot["hot_cache"]["session_cost"])
            (save.write_slot if path in slots else fsutil.write_json)(path, scrubbed)
    save.write_recent(project, [entry for entry in store.recent(project) if not is_gone(entry["task"])])


def _snapshots(project: Project) -> list[tuple[str, Snapshot]]:
    paths = (*store.slot_paths(project), *store.own_paths(project))
    return [(path, snapshot) for path in paths if (snapshot := store.read(path))]


def _texts(work: Work) -> Iterator[tuple[str, str | None]]:
    yield "task", work["active_task"]["description"]
    yield from (("file", file["path"]) for file in work["working_files"])
    yield from (("decision", text) for text in work["recent_decisions"])
    yield from (("blocker", text) for text in work["blockers"])
    yield "next", work["next"]
    yield from (("reference", ref["type"]) for ref in work["engram_refs"])
