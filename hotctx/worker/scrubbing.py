"""Taking what was forgotten out of all that is stored. It needs no library, so that a plugin can always do it.

`forget` first stores marks. A project whose row counts fewer of those commands is scrubbed by whoever comes next, so a
kill leaves nothing behind. The caller holds the project's lock.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hotctx import migration
from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.facts import removal
from hotctx.history import commits, page_file, schema, sources
from hotctx.masking import mask
from hotctx.model import Fact, Work
from hotctx.notes import tasks, unsaving
from hotctx.project.identity import Project
from hotctx.store import database, forgotten, locks, marks
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import is_unspaced, one_line
from hotctx.worker.record import Record

_SIEVE_WORDS = 4
_SOURCE_SHARE = 0.7  # An item with so many of its other words in a sentence was taken from it.
_NO_TURNS = ("session", "start", "usage", "compact", "end", "forgotten")


class Sieve:
    """Rules out most files by their bytes. Without the texts, as after a kill, it rules out none."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        longest = (sorted(re.findall(r"[^\W_]+", text), key=len)[-_SIEVE_WORDS:] for text in texts)
        self._wanted = [[_as_stored(word) for word in reversed(words)] for words in longest]
        self.is_blind = not self._wanted

    def passes(self, encoded: bytes) -> bool:
        """For JSON."""
        data = encoded.lower()
        return self.is_blind or any(all(word.search(data) for word in words) for words in self._wanted)

    def commits(self, project: Project) -> list[tuple[int, str, str]]:
        """Their entries: see `commits.texts`."""
        with database.reading() as connection:
            entries = commits.texts(connection, project.id) if connection else ()
            return [entry for entry in entries if self.passes(json.dumps(entry[2]).encode())]

    def journals(self, project: Project) -> Iterator[Journal]:
        for journal in Journal.all(project):
            with suppress(FileNotFoundError), open(journal.path, "rb", buffering=0) as file:
                fsutil.lock(file.fileno())  # A hook that hasn't seen the marks may be writing.
                is_suspect = self.is_blind or self.passes(file.read())
            if is_suspect:
                yield journal


class Scrub(Forgotten):
    """The marks of one project, at work on what is stored. It notes what they find."""

    def __init__(self, project: Project, sieve: Sieve) -> None:
        super().__init__(project)
        self.project, self.sieve = project, sieve
        self.found: dict[str, None] = {}
        self.copies: list[Fact] = []  # Those that other projects had of the global facts that went.
        self.failures: list[str] = []
        self._spared: list[str] = []  # Items that stay, and with them the sentences that they were taken from.

    def covers(self, text: str) -> bool:
        if is_forgotten := bool(text) and super().covers(text):
            self.found[text] = None
        return is_forgotten

    def masked(self, text: str) -> str:
        if (kept := super().masked(text)) != text:
            self.found[kept] = None
        return kept

    def repeated_in(self, text: str) -> list[marks.Span]:
        spans = [span for span in super().repeated_in(text) if not self.is_spared(text, *span)]
        self.found |= dict.fromkeys(text[slice(*marks.sentence_around(text, *span))].strip() for span in spans)
        return spans

    def spare(self, texts: Iterable[str]) -> None:
        self._spared = [text for text in texts if not Forgotten.covers(self, text)]

    def is_spared(self, text: str, start: int, end: int) -> bool:
        if self.marks and self.marks.has_phrase(text[start:end]):
            return False
        sentence = _words(text[slice(*marks.sentence_around(text, start, end))])
        others = (_words(item) - _words(text[start:end]) for item in self._spared)
        is_source = any(len(words & sentence) > _SOURCE_SHARE * len(words) for words in others)
        return is_source and not marks.stands_alone(text, start, end)

    def run(self) -> None:
        """Follow it with `finish`."""
        self._facts()
        for journal in Journal.all(self.project) if self.has_tasks else self.sieve.journals(self.project):
            try:
                self._journal(journal)
            except NewerFormatError as error:
                self.failures.append(str(error))
        self._notes()
        self._commits()
        for draft in Path(self.project.path()).rglob(f"*{layout.DRAFT}"):  # Left by a kill in mid-write.
            draft.unlink(missing_ok=True)

    def _facts(self) -> None:
        everywhere = Forgotten(None)
        facts = removal.within_reach(self.project.id)
        suspects = (fact for fact in facts if self.sieve.passes(json.dumps(fact["text"]).encode()))
        gone = [fact for fact in suspects if (self if fact["project"] else everywhere).rules_out(fact["text"])]
        self.copies = [] if self.sieve.is_blind else removal.copies_of(gone)
        removal.delete([*gone, *self.copies])
        self.found |= dict.fromkeys(fact["text"] for fact in gone)

    def _journal(self, journal: Journal) -> None:
        events = [event for event, _ in journal.read()]
        self.spare(stated_in(journal, events))
        spans = self._forgotten_turns(journal) if self.has_tasks else []
        if spans or list(map(self.scrub, events)) != events:
            unsaving.unsave(self.project, [journal.key])
            journal.rewrite(lambda events: filter(None, map(self.scrub, _without_turns(journal, events, spans))))

    def _forgotten_turns(self, journal: Journal) -> list[tuple[float, float]]:
        stretches = (events for task, events in Record(journal).stretches() if self.covers_task(task))
        times = ([event["at"] for event in events if event["kind"] not in _NO_TURNS] for events in stretches)
        return [(each[0], each[-1]) for each in times if each]

    def _commits(self) -> None:
        """They go whole, and the worker indexes them again without what is forgotten."""
        self.spare([])
        with database.writing() as connection:
            holding = {
                schema.source_of(connection, number).key
                for number, kind, text in self.sieve.commits(self.project)
                if commits.without_forgotten(kind, text, self) != text
            }
            for commit in holding:
                sources.drop(connection, self.project.id, commit)
                commits.note_followed(connection, self.project.id, [])

    def _notes(self) -> None:
        """They also hold what the project's own files said, which is in no journal."""
        sessions = set()
        with database.reading():
            for session, snapshot in database.rows(
                "SELECT session, snapshot FROM notes WHERE project = ?", self.project.id
            ):
                if self.sieve.passes(snapshot.encode()):
                    work = database.decoded(snapshot)["work"]
                    self.spare(text for kind, text in items_of(work) if kind != "file")
                    if self.scrub_work(work) != work:
                        sessions.add(session)
        if sessions:
            unsaving.unsave(self.project, sessions)


def prepare(project: Project) -> None:
    """Convert what an earlier release has left, and finish what a killed `forget` has."""
    if register(project) != forgotten.count(project.id):
        scrub = Scrub(project, Sieve())
        scrub.run()
        finish([scrub])
        for failure in scrub.failures:
            log.error("forget", failure)


def prepare_others() -> None:
    """A project that is no longer worked on has no worker of its own."""
    done = dict(map(tuple, database.rows("SELECT id, scrubbed FROM projects")))
    owing = {
        each for each in fsutil.list_folder(layout.state(layout.PROJECTS)) if done.get(each) != forgotten.count(each)
    }
    for project in Project.all() if owing else ():
        if project.id in owing:
            with suppress(locks.BusyError), locks.of_project(project, seconds=0):
                prepare(project)


def register(project: Project) -> int:
    """Give the project its row. Returns how many commands to forget have been finished in it."""
    name, root = project.name, one_line(mask(project.root))
    row = next(iter(database.rows("SELECT * FROM projects WHERE id = ?", project.id)), None)
    if not row:
        migration.convert(project)
    if not row or (row["name"], row["root"]) != (name, root):
        added = "INSERT INTO projects (id, name, root) VALUES (?1, ?2, ?3)"
        database.execute(f"{added} ON CONFLICT (id) DO UPDATE SET name = ?2, root = ?3", project.id, name, root)
    return row["scrubbed"] if row else 0


def finish(scrubs: Sequence[Scrub]) -> None:
    if any(scrub.found or scrub.sieve.is_blind or scrub.has_tasks for scrub in scrubs):
        removal.wipe_traces()
        unsaving.wipe_traces()
    page_file.discard()
    with database.writing():
        for scrub in scrubs:
            database.execute("UPDATE projects SET scrubbed = ? WHERE id = ?", scrub.count, scrub.project.id)


def stated_in(journal: Journal, events: Sequence[Event]) -> list[str]:
    """A session's items."""
    names = database.rows(
        "SELECT description FROM notes WHERE project = ? AND session = ?", journal.project.id, journal.key
    )
    return [*(name for (name,) in names), *(event["text"] for event in events if "field" in event)]


def items_of(work: Work) -> Iterator[tuple[str, str]]:
    """The kind and the text of all that a snapshot holds, cut or not, and that can be forgotten by itself."""
    yield "task", work["active_task"]["description"]
    yield from (("file", file["path"]) for file in work["working_files"])
    yield from (("decision", text) for text in work["recent_decisions"])
    yield from (("blocker", text) for text in work["blockers"])
    yield from (("next", text) for text in [work["next"]] if text)
    yield from (("reference", ref["type"]) for ref in work["engram_refs"])


def _without_turns(journal: Journal, events: list[Event], spans: list[tuple[float, float]]) -> list[Event]:
    """An event stays in their place, so that no import brings them back. What follows them is a new task."""
    kept = [e for e in events if e["kind"] in _NO_TURNS or not any(start <= e["at"] <= end for start, end in spans)]
    kept += [{"kind": "forgotten", "at": start, "until": end} for start, end in spans]
    for _, end in spans:
        kept.append({"kind": "task", "at": end, "task": tasks.new_id(journal.key, "after", end), "source": "forgotten"})
    return kept


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", "".join(f" {char} " if is_unspaced(char) else char for char in text.casefold())))


def _as_stored(word: str) -> re.Pattern[bytes]:
    """Finds a word in any case, in JSON whose ASCII letters were made small."""

    def spellings(char: str) -> str:
        cases = {json.dumps(case)[1:-1].lower() for case in (char, char.lower(), char.upper(), char.casefold())}
        return f"(?:{'|'.join(map(re.escape, cases))})"

    return re.compile((word.lower() if word.isascii() else "".join(map(spellings, word))).encode())
