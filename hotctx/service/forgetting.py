"""Finding what the user wants forgotten, having it scrubbed, and saying what went. None of it needs a library."""

import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hotctx import service
from hotctx.errors import HotctxError, NewerFormatError
from hotctx.events import Event
from hotctx.facts import removal
from hotctx.facts.fact import key
from hotctx.history import page_file, sources
from hotctx.model import Fact
from hotctx.notes import unsaving
from hotctx.project.identity import Project
from hotctx.store import database, forgotten, gate, locks, marks
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import one_line, shorten
from hotctx.worker import scrubbing
from hotctx.worker.scrubbing import Scrub, Sieve

Track = Callable[[Sequence[Project]], Iterable[Project]]

_MAX_LISTED = 50
_LISTED_CHARS = 160


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    text: str
    project: str | None  # An id. None for a global fact.
    tasks: frozenset[str] = frozenset()  # The ids of those that have it as their name.


def forget(
    project: Project, wanted: str, *, every: bool, everywhere: bool = False, track: Track = iter
) -> Iterator[str]:
    """Forget the fact or snapshot item with this id, or that holds this text. Yields each line once it is true."""
    wanted = one_line(wanted)
    if not wanted:
        raise HotctxError("say what to forget: some of its text, or its id")
    began = time.time()
    service.catch_up(project)
    by_id = _with_id(project, wanted)
    items, phrase = by_id or _holding(project, wanted), "" if by_id else wanted
    if len(items) > 1 and not every:
        listed = _listed([f"{item.id}  {item.kind}: {item.text}" for item in items])
        raise HotctxError(
            f"nothing was forgotten, since {len(items)} different items match. Give one's id, or --all:{listed}"
        )
    if by_id and by_id[0].project not in (None, project.id):
        project = next((each for each in Project.all() if each.id == by_id[0].project), project)
    others = [each for each in Project.all() if each.id != project.id]
    reaches_all = everywhere or bool(marks.of_secret(phrase))
    holders = [each for each in others if phrase and _holds(each, phrase)]
    if not (items or _holds(project, phrase) or (reaches_all and holders)):
        raise HotctxError(
            " ".join(["nothing stored for this project matches that.", *_remaining(holders)]).removesuffix(".")
        )
    replaced = [fact for item in items for fact in removal.superseded_by(item.id)]
    scrubs = [_erase_at_home(project, items, phrase, everywhere=everywhere)]
    yield from (f"Forgot {item.kind}: {item.text}" for item in items)
    if reaches_all or any(item.project is None for item in items):
        scrubs += _erase_elsewhere(track(others), scrubs[0].sieve)
    if went := _others(project, items, scrubs):
        yield f"{'Also removed' if items else 'Forgot'}:{_listed(went)}"
    for fact in replaced:
        if removal.with_id(fact["id"]):
            yield f"This stays superseded, until you `hotctx remember` it: {fact['text']}"
    yield from _remaining([each for each in holders if _holds(each, phrase)])
    yield from filter(None, [_tell_team(began)])
    if failures := [failure for scrub in scrubs for failure in scrub.failures]:
        raise HotctxError(f"a copy may stay in these. Mend that, and forget it again:{_listed(failures)}")


def clear(project: Project) -> None:
    """Delete a project's journals, notes, tasks and facts. They stay out, and so does what was forgotten."""
    with locks.of_project(project):
        scrubbing.register(project)
        gate.note_cleared(project)
        for journal in Journal.all(project):
            gate.keep_out(journal.key)
        unsaving.unsave(project, [journal.key for journal in Journal.all(project)])
        for name in fsutil.list_folder(project.path()):
            if os.path.isdir(project.path(name)):
                fsutil.when_free(partial(shutil.rmtree, project.path(name)))
            elif name not in (layout.FORGOTTEN, layout.CLEARED, layout.CHANGES) and not name.endswith(layout.LOCK):
                fsutil.remove(project.path(name))
        with database.writing() as connection:
            database.execute("DELETE FROM sessions WHERE project = ?", project.id)
            sources.drop_project(connection, project.id)
        removal.clear(project.id)
        unsaving.wipe_traces()
        page_file.discard()


def item_id(text: str) -> str:
    """Of a snapshot's item."""
    return fsutil.digest(text, 4)


def _erase_at_home(project: Project, items: Sequence[Item], phrase: str, *, everywhere: bool) -> Scrub:
    """From the moment that the marks are stored, nothing stores the text again, and any process would finish this."""
    worded, secret = marks.of_phrase(phrase) if phrase else set(), marks.of_secret(phrase)
    sieve = Sieve([*(item.text for item in items), *filter(None, [phrase])])
    for_all = {mark for item in items if item.project is None for mark in marks.of_statement(item.text)}
    for_this = {marks.of_whole(item.text) for item in items if item.kind == "file"}
    for_this |= {
        mark for item in items if item.project and item.kind != "file" for mark in marks.of_statement(item.text)
    }
    with locks.of_project(project):
        scrubbing.prepare(project)
        copies = _copies(project, marks.Marks(for_all | for_this | worded), sieve)
        if not everywhere and marks.of_whole(phrase) in for_all | for_this:
            worded = set()  # It is a whole statement, and a later one that says more is another.
        # A secret in a task's name is no reason to lose the task.
        tasks = () if secret else (task for item in items for task in item.tasks)
        Forgotten(None).add(for_all | secret | (worded if everywhere else set()))
        Forgotten(project).add(for_this | worded | copies, tasks)
        (scrub := Scrub(project, sieve)).run()
        scrubbing.finish([scrub])
    service.catch_up(project)
    return scrub


def _erase_elsewhere(projects: Iterable[Project], sieve: Sieve) -> list[Scrub]:
    scrubs = []
    for project in projects:
        with locks.of_project(project):
            is_only_one_owed = scrubbing.register(project) >= forgotten.count(project.id) - 1
            scrubs.append(scrub := Scrub(project, sieve if is_only_one_owed else Sieve()))
            scrub.run()
    scrubbing.finish(scrubs)
    return scrubs


def _copies(project: Project, wanted: marks.Marks, sieve: Sieve) -> set[str]:
    """Marks for the items and sentences that hold it now. A short statement's own find only a whole sentence."""
    judge, found = Scrub(project, sieve), set()
    for journal, events in _suspects(project, sieve):
        stated = scrubbing.stated_in(journal, events)
        found |= {marks.of_whole(text) for text in stated if wanted.on_item(text)}
        judge.spare(text for text in stated if not wanted.on_item(text))
        for text in (text for event in events if "field" not in event for text in _texts(event)):
            for start, end in wanted.in_prose(text, anywhere=True):
                if wanted.has_phrase(text[start:end]) or not judge.is_spared(text, start, end):
                    found |= marks.of_sentence(text[slice(*marks.sentence_around(text, start, end))])
    return found


def _holds(project: Project, phrase: str) -> bool:
    wanted, sieve = marks.Marks(marks.of_phrase(phrase)), Sieve([phrase])
    said = (text for _, events in _suspects(project, sieve) for event in events for text in _texts(event))
    facts = (fact["text"] for fact in removal.within_reach(project.id) if fact["project"])
    committed = (text for _, _, text in sieve.commits(project))
    word = _longest_word(phrase)
    return any(word in text.casefold() and wanted.on_item(text) for texts in (said, facts, committed) for text in texts)


def _suspects(project: Project, sieve: Sieve) -> Iterator[tuple[Journal, list[Event]]]:
    for journal in sieve.journals(project):
        with suppress(NewerFormatError):  # The scrub names it.
            yield journal, [event for event, _ in journal.read()]


def _texts(event: Event) -> list[str]:
    texts: list[str] = []
    forgotten.with_texts(event, lambda text: texts.append(text) or text)  # type: ignore[func-returns-value]
    return texts


def _remaining(holders: Sequence[Project]) -> list[str]:
    names = ", ".join(sorted(each.name for each in holders))
    return [f"Other projects hold these words: {names}. --all-projects forgets them there too."] if holders else []


def _tell_team(since: float) -> str:
    if layout.WITHOUT_LIBRARIES in os.environ:
        return ""
    from hotctx.sync import service as team

    return team.send_queue(since)


def _others(project: Project, items: Sequence[Item], scrubs: Sequence[Scrub]) -> list[str]:
    """All that went, but for this project's copies of the items, bare or behind a label."""
    named = {marks.of_whole(item.text) for item in items}
    names = {scrub.project.id: scrub.project.name for scrub in scrubs}
    went = [(fact["project"] or "", fact["text"]) for fact in scrubs[0].copies]
    went += ((scrub.project.id, text) for scrub in scrubs for text in scrub.found)
    return [
        f"{names.get(owner, owner)}: {shorten(one_line(text), _LISTED_CHARS)}"
        for owner, text in dict.fromkeys(went)
        if owner != project.id or named.isdisjoint(map(marks.of_whole, (text, text.partition(": ")[2])))
    ]


def _listed(lines: Sequence[str]) -> str:
    more = [f"… and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    return "".join(f"\n  {line}" for line in (*lines[:_MAX_LISTED], *more))


def _with_id(project: Project, wanted: str) -> list[Item]:
    """A fact's, a task's or an item's, in this project or else in any."""
    if facts := removal.with_id(wanted):
        return list(map(_as_item, facts))
    if not re.fullmatch("[0-9a-f]{8}", wanted):
        return []
    for each in dict.fromkeys([project.id, *(each for (each,) in database.rows("SELECT id FROM projects"))]):
        if found := [item for item in _snapshot_items(each) if item.id == wanted or wanted in item.tasks]:
            return found
    return []


def _holding(project: Project, phrase: str) -> list[Item]:
    """The same statement in several places is one item, and global if any of them is."""
    facts = sorted(removal.within_reach(project.id), key=lambda fact: fact["project"] is None)
    items = {key(item.text): item for item in (*_snapshot_items(project.id), *map(_as_item, facts))}
    wanted, word = marks.Marks(marks.of_phrase(phrase)), _longest_word(phrase)
    return [item for item in items.values() if word in item.text.casefold() and wanted.on_item(item.text)]


def _longest_word(phrase: str) -> str:
    """Quicker to look for than a mark."""
    word: str = max(re.findall(r"[^\W_]+", phrase), key=len, default="")
    return word.casefold()


def _as_item(fact: Fact) -> Item:
    return Item(fact["id"], "decision" if fact["source"] == "decision" else fact["kind"], fact["text"], fact["project"])


def _snapshot_items(project_id: str) -> list[Item]:
    kinds: dict[str, str] = {}
    named: dict[str, set[str]] = defaultdict(set)
    with database.reading():
        for task, snapshot in database.rows("SELECT task, snapshot FROM notes WHERE project = ?", project_id):
            for kind, text in scrubbing.items_of(database.decoded(snapshot)["work"]):
                kinds[text] = kind
                named[text] |= {task} if kind == "task" else set()
    return [Item(item_id(text), kind, text, project_id, frozenset(named[text])) for text, kind in kinds.items()]
