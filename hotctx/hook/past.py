"""What the project's history adds to a conversation: at a prompt, at a file, and in answer to a plain question."""

import functools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection

from hotctx.history import recall_count, schema, subject
from hotctx.history.conclusion import Conclusion
from hotctx.history.recall import Past, Recalled
from hotctx.history.schema import Source
from hotctx.notes import store
from hotctx.notes.brief import stored
from hotctx.store import database, unsaved
from hotctx.store.given import Given
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text import past, terms

MOST_UNASKED = 3
_NOTHING = "", ""
_MAX_FILES = 3  # Of one tool call.
_REQUEST_TERMS = 4  # A prompt with fewer leans on the one before.
_REQUEST_BYTES, _FILE_CHARS, _TRANSCRIPT_BYTES = 1 << 17, 1 << 18, 1 << 23
_KNOWN = 0.7  # A quotation says nothing new if the snapshot or a brief has this share of it.


def at_prompt(journal: Journal, prompt: str) -> tuple[str, str]:
    """The texts for the model and for the user."""
    question = past.question(prompt)
    if not question:
        is_due = len(subject.terms_of(prompt)) > 1 and Given(journal).count("recall") < MOST_UNASKED
        return _recall(journal, "prompts", lambda history: history.at_prompt(prompt)) if is_due else _NOTHING
    if question.about == "subject":
        return _recall(journal, "questions", lambda history: history.answer(question.text))
    from hotctx.hook import listing

    return _guarded(journal, lambda _: listing.answer(journal, question))


def at_files(journal: Journal, paths: list[str]) -> tuple[str, str]:
    given = Given(journal).count("recall")

    def find(history: Past, path: str) -> Recalled | None:
        found = history.at_file(path, _content(os.path.join(journal.project.checkout.root, path)), _request(journal))
        # The last is kept for something that bears on the request.
        return found or (history.settled_about(path) if given < MOST_UNASKED - 1 else None)

    for path in paths[:_MAX_FILES] if given < MOST_UNASKED else ():
        if (answer := _recall(journal, "files", functools.partial(find, path=path))) != _NOTHING:
            return answer
    return _NOTHING


def _guarded(journal: Journal, answer: Callable[[Connection], tuple[str, str]]) -> tuple[str, str]:
    """No failure here may cost the conversation its brief or its rules."""
    try:
        with database.reading() as connection:
            return answer(connection) if connection and not unsaved.is_forgetting(journal.project) else _NOTHING
    except Exception as error:
        if not isinstance(error, database.LostError):  # That is logged already.
            log.error("recall", error)
        return _NOTHING


def _recall(
    journal: Journal, occasion: recall_count.Occasion, find: Callable[[Past], Recalled | None]
) -> tuple[str, str]:
    def is_own(source: Source, at: float) -> bool:
        return source.key == journal.key or (source.is_commit and at > journal.header()["at"])

    def answer(connection: Connection) -> tuple[str, str]:
        project = schema.project_span(connection, journal.project.id)
        history = Past(connection, project, is_own) if project else None
        if not (history and (found := find(history)) and _take(journal, found, is_asked=occasion == "questions")):
            return _NOTHING
        from hotctx.history import recalled

        recall_count.add(journal.project, occasion)
        has_changed = history.has_changed(found.conclusion, journal.project.checkout.root)
        return recalled.for_model(found.conclusion, has_changed=has_changed), recalled.for_user(found.conclusion)

    return _guarded(journal, answer)


def _take(journal: Journal, found: Recalled, *, is_asked: bool) -> bool:
    """Whether it is to be given. Hooks may run side by side, so each takes one of the few places."""
    given = Given(journal)
    if not is_asked and _is_known(journal, found.conclusion):
        return False
    is_new = given.take("source", found.conclusion.source.key)
    for source in found.replaces:
        given.take("source", source.key)
    return is_asked or (is_new and any(given.take("recall", str(place)) for place in range(MOST_UNASKED)))


def _is_known(journal: Journal, found: Conclusion) -> bool:
    """From a brief, from the snapshot, or from the conversation that this one was forked from."""
    project, handed = journal.project, journal.last_task()
    snapshot = store.of_task(project, handed) if handed else None
    texts = [snapshot["body"]] if snapshot else []
    if Given(journal).has("session", found.source.key):  # The brief of a long task may have had no room for it.
        notes = store.of_session(Journal(project, found.source.key))
        texts += [brief["text"] for note in notes if (brief := stored.of_task(project, note["task"]))]
    # Word for word, since an amendment has nearly the same words as what it amends.
    known, said = " ".join(terms.words(" ".join(texts))), [" ".join(terms.words(each.text)) for each in found.quoted]
    if sum(len(each) for each in said if each in known) >= _KNOWN * sum(map(len, said)):
        return True
    header, plain = journal.header(), max(re.findall(r"[\w ,.]+", found.quoted[-1].text), key=len, default="").strip()
    with suppress(OSError):
        if header.get("offset") and os.path.isfile(header["transcript"]):
            with open(header["transcript"], "rb") as file:
                file.seek(start := max(header["offset"] - _TRANSCRIPT_BYTES, 0))
                return len(plain) > 20 and plain.encode() in file.read(header["offset"] - start)
    return False


def _request(journal: Journal) -> str:
    prompts = [event["text"] for event in journal.last_events(_REQUEST_BYTES) if event["kind"] == "prompt"]
    telling = (prompt for prompt in reversed(prompts) if len(subject.terms_of(prompt)) >= _REQUEST_TERMS)
    return next(telling, prompts[-1] if prompts else "")


def _content(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path):  # Not a pipe, which would block.
            with open(path, encoding="utf-8", errors="replace") as file:
                return file.read(_FILE_CHARS)
    return ""
