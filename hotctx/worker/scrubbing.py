"""Taking what was forgotten out of all that is stored. Each kind of thing that a project stores has a step in STEPS."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.events import Event
from hotctx.extract import Replay, subjects
from hotctx.facts import removal
from hotctx.history import indexing, page_file
from hotctx.model import Fact, Snapshot, Work
from hotctx.notes import build, locks, save, store, tasks
from hotctx.project.identity import Project
from hotctx.store import erasures, marks, unindexed
from hotctx.store.erasures import Erasure
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.system.lockfile import BusyError
from hotctx.text.strings import is_unspaced
from hotctx.worker import session
from hotctx.worker.checkpoint import Checkpoint

Track = Callable[[Sequence[Project]], Iterable[Project]]
_SIEVE_WORDS = 4
_SOURCE_SHARE = 0.7  # An item with so many of its other words in a sentence was taken from it.


class Sieve:
    """Rules out most files by their bytes. Without the texts, as after a kill, it rules out none."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        longest = (sorted(re.findall(r"[^\W_]+", text), key=len)[-_SIEVE_WORDS:] for text in texts)
        self._wanted = [[_as_stored(word) for word in reversed(words)] for words in longest]
        self.is_blind = not self._wanted

    def passes(self, path: str | Path) -> bool:
        try:
            with open(path, "rb", buffering=0) as file:
                if self.is_blind:
                    return True
                fsutil.lock(file.fileno())  # A hook that hasn't seen the marks may be writing.
                data = file.read().lower()
        except FileNotFoundError:
            return False
        return any(all(word.search(data) for word in words) for words in self._wanted)


@dataclass
class Report:
    went: list[tuple[str, str]] = field(default_factory=list)  # A project's name, and a text that it has lost.
    failures: list[str] = field(default_factory=list)


class Scrub(Forgotten):
    """One erasure in one project. It finds more than the marks that stay would, and notes what it finds."""

    def __init__(self, project: Project, erasure: Erasure, sieve: Sieve) -> None:
        super().__init__(project)
        self.project, self.sieve = project, sieve
        self.found: dict[str, bool] = {}  # Each text, and whether it is a sentence of prose.
        self.failures: list[str] = []
        self.spared: list[str] = []  # Items that stay, and with them the sentences that they were taken from.
        self.is_home = project.id == erasure.home
        self._until = erasure.at if sieve.is_blind else math.inf  # What was said after a kill is no part of it.
        in_force = self.marks.all if self.marks and self.is_home else set()
        self._items = marks.Marks(in_force.intersection(erasure.marks))
        self._phrase = marks.Marks(erasure.phrase if self.is_home else ())

    def __bool__(self) -> bool:
        return True

    def scrub(self, event: Event) -> Event | None:
        return super().scrub(event) if event["at"] <= self._until else event

    def is_forgotten(self, text: str) -> bool:
        return bool(text) and (super().covers(text) or bool(self._phrase.on_item(text)))

    def covers(self, text: str) -> bool:
        if is_forgotten := self.is_forgotten(text):
            self.found.setdefault(text, False)
        return is_forgotten

    def repeated_in(self, text: str) -> list[tuple[int, int]]:
        repeats = [*super().repeated_in(text), *self._items.in_prose(text, anywhere=True)]
        spans = [*(span for span in repeats if not self._is_spared(text, *span)), *self._phrase.in_prose(text)]
        self.found |= {text[slice(*marks.sentence_around(text, *span))].strip(): True for span in spans}
        return spans

    def keep_out(self) -> None:
        """Give what has been found marks of its own."""
        new = set()
        for text, is_prose in self.found.items():
            new |= marks.of_sentence(text) if is_prose else {marks.of_whole(text)}
        self.add(new - self.marks.all if self.marks else new)

    def spare(self, work: Work | None) -> None:
        items = items_of(work) if work else ()
        self.spared = [text for kind, text in items if kind != "file" and not self.is_forgotten(text)]

    def _is_spared(self, text: str, start: int, end: int) -> bool:
        sentence = _words(text[slice(*marks.sentence_around(text, start, end))])
        others = (_words(item) - _words(text[start:end]) for item in self.spared)
        is_source = any(len(words & sentence) > _SOURCE_SHARE * len(words) for words in others)
        return is_source and not marks.stands_alone(text, start, end)


def scrub_facts(erasure: Erasure, report: Report) -> None:
    """The first step, and once more the last: a run of persist may have been about to store a decision."""
    projects = cache(lambda: {each.id: each for each in Project.all()})

    def is_forgotten(fact: Fact) -> bool:  # It may have been stated anew since a kill.
        return Forgotten(projects().get(fact["project"]) if fact["project"] else None).covers(fact["text"])

    for fact in removal.delete(erasure.global_keys, erasure.own_keys, erasure.home, is_forgotten):
        if fact["project"]:
            owner = projects().get(fact["project"])
            report.went.append((owner.name if owner else fact["project"], fact["text"]))


def scrub_project(project: Project, erasure: Erasure, sieve: Sieve, report: Report) -> None:
    """The caller holds the project's lock."""
    scrub = Scrub(project, erasure, sieve)
    for step in STEPS:
        step(scrub)
    erasure.note_done(project)
    report.went += [(project.name, text) for text in scrub.found]
    report.failures += scrub.failures


def finish(erasure: Erasure, sieve: Sieve, report: Report, track: Track = iter) -> None:
    """Scrub each project that is still to do, and end the erasure."""
    for project in track([each for each in Project.all() if erasure.awaits(each) and os.path.isdir(each.path())]):
        with locks.locked(project):
            try:
                scrub_project(project, erasure, sieve, report)
            except HotctxError as error:  # One project's trouble must not keep the text in the others.
                report.failures.append(str(error))
    scrub_facts(erasure, report)
    if erasure.global_keys or erasure.own_keys:
        removal.wipe_traces()
    indexing.update(unless_lost=True)
    page_file.discard()  # One may have been written meanwhile.
    erasure.end()


def catch_up(project: Project) -> None:
    """Do this project's part of what a kill has left undone. The caller holds its lock."""
    for erasure in erasures.unfinished():
        if erasure.awaits(project):
            scrub_facts(erasure, report := Report())
            scrub_project(project, erasure, Sieve(), report)
            _log(report)


def finish_all() -> None:
    """All that a kill has left undone, unless another process is at it."""
    if erasures.unfinished():
        with suppress(BusyError), locks.for_erasures():
            for erasure in erasures.unfinished():
                finish(erasure, Sieve(), report := Report())
                _log(report)


def items_of(work: Work) -> Iterator[tuple[str, str]]:
    """The kind and the text of all that a snapshot holds, cut or not, and that can be forgotten by itself."""
    yield "task", work["active_task"]["description"]
    yield from (("file", file["path"]) for file in work["working_files"])
    yield from (("decision", text) for text in work["recent_decisions"])
    yield from (("blocker", text) for text in work["blockers"])
    yield from (("next", text) for text in [work["next"]] if text)
    yield from (("reference", ref["type"]) for ref in work["engram_refs"])


def _journals(scrub: Scrub) -> None:
    for journal in Journal.all(scrub.project):
        if scrub.sieve.passes(journal.path):
            try:
                _journal(scrub, journal)
            except NewerFormatError as error:
                scrub.failures.append(str(error))


def _journal(scrub: Scrub, journal: Journal) -> None:
    before = store.own(scrub.project, journal.key)
    events = [event for event, _ in journal.read()]
    # A session that a kill or a removed worktree kept from being saved has items too.
    scrub.spare(before["work"] if before else Replay(events).work(scrub.is_forgotten))
    if list(map(scrub.scrub, events)) == events:
        return
    if scrub.is_home:  # The marks first, so that no import brings back what only this erasure finds.
        scrub.keep_out()
    journal.rewrite(lambda events: filter(None, map(scrub.scrub, events)))
    if before and before["origin"]["session"] == journal.key and scrub.scrub_work(before["work"]) != before["work"]:
        _rebuild(journal, before)


def _rebuild(journal: Journal, before: Snapshot) -> None:
    """So that, say, an earlier request takes the place of a forgotten task."""
    snapshot = session.of_stretch(journal, subjects.last(Checkpoint.load(journal).events), before["origin"]["worktree"])
    is_forgotten = Forgotten(journal.project).covers
    if snapshot:
        save.save(journal.project, snapshot)
        tasks.keep(journal.project, snapshot)
    elif all(is_forgotten(text) for kind, text in items_of(before["work"]) if kind != "task"):
        tasks.drop(journal.project, (e["id"] for e in tasks.of_session(journal) if e["id"] == before.get("task")))
        save.discard(journal.project, journal.key)


def _snapshots(scrub: Scrub) -> None:
    """For those that no journal can make again: pruned sessions', and ones from before a change of branch."""
    slots = store.slot_paths(scrub.project)
    for path in filter(scrub.sieve.passes, (*slots, *store.own_paths(scrub.project), *tasks.paths(scrub.project))):
        try:
            snapshot = store.read(path)
        except NewerFormatError as error:
            scrub.failures.append(str(error))
            continue
        if snapshot is None:
            continue
        scrub.spare(snapshot["work"])
        if (work := scrub.scrub_work(snapshot["work"])) != snapshot["work"]:
            scrubbed = build.with_work(snapshot, work, scrub.project.name)
            (save.write_slot if path in slots else fsutil.write_json)(path, scrubbed)


def _recent_tasks(scrub: Scrub) -> None:
    if scrub.sieve.passes(scrub.project.path(layout.RECENT)):
        entries = store.recent(scrub.project)
        if (kept := [entry for entry in entries if not scrub.covers(entry["task"])]) != entries:
            save.write_recent(scrub.project, kept)


def _task_lists(scrub: Scrub) -> None:
    """They hold stems of words, which no sieve knows."""
    if (scrub.found or scrub.sieve.is_blind) and tasks.listed(scrub.project):
        tasks.relist(scrub.project)


def _leftovers(scrub: Scrub) -> None:
    """Checkpoints, which journals make again, and the drafts that a kill in mid-write has left."""
    for folder, _, names in os.walk(scrub.project.path()):
        for name in names:
            path = os.path.join(folder, name)
            if name.endswith((layout.CHECKPOINT, layout.DRAFT)) and scrub.sieve.passes(path):
                fsutil.remove(path)


def _history(scrub: Scrub) -> None:
    """The index follows the files, so this comes after them. After a kill, what was found is no longer known."""
    if scrub.found or scrub.sieve.is_blind:
        unindexed.mark(scrub.project.id)
        unindexed.note(unindexed.TRACES)


def _page(scrub: Scrub) -> None:
    page_file.discard()


STEPS = (_journals, _snapshots, _recent_tasks, _task_lists, _leftovers, _history, _page)


def _log(report: Report) -> None:
    for failure in report.failures:
        log.error("forget", failure)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", "".join(f" {char} " if is_unspaced(char) else char for char in text.casefold())))


def _as_stored(word: str) -> re.Pattern[bytes]:
    """Finds a word in any case, in JSON whose ASCII letters were made small."""

    def spellings(char: str) -> str:
        cases = {json.dumps(case)[1:-1].lower() for case in (char, char.lower(), char.upper(), char.casefold())}
        return f"(?:{'|'.join(map(re.escape, cases))})"

    return re.compile((word.lower() if word.isascii() else "".join(map(spellings, word))).encode())
