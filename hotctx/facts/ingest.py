"""Storing the facts of whole files: all of them, or none."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from hotctx import tokens
from hotctx.errors import HotctxError
from hotctx.facts import claude_md, documents, maintenance, records, remembering
from hotctx.facts import fact as facts
from hotctx.facts.fact import Outcome
from hotctx.facts.intake import Intake
from hotctx.facts.remembering import Choices
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store import gate
from hotctx.store.forgotten import Forgotten

Track = Callable[[Sequence[Any], str], Iterable[Any]]  # Shows the progress through some items, under a label.


class Sharing(Protocol):
    def check(self, fact: Fact) -> None: ...

    def queue(self, store: Store, said: Fact, stored: Fact) -> None: ...


@dataclass
class Report:
    stored: int = 0
    repeats: int = 0
    forgotten: int = 0
    turned_off: int = 0
    superseded: int = 0
    of_unknown_projects: int = 0
    of_the_team: str = ""  # What the user should know of the sharing.


def ingest(project: Project, files: Sequence[Path], choices: Choices, sharing: Sharing | None, track: Track) -> Report:
    entries = [(path, *entry) for path in files for entry in _entries(path)]
    # The slow part comes first, so that other writers wait for the rest alone.
    drafts = [_draft(project, choices, sharing, *entry) for entry in track(entries, "Reading")]
    project.register()
    report = Report()
    with maintenance.writing() as store:
        gone: dict[str | None, Forgotten] = {each.id: Forgotten(each) for each in Project.all()}
        gone[None] = Forgotten(project)
        off = {each.id for each in Project.all() if not gate.admits(each, time.time())}
        intake = Intake(store, project.id, frozenset(facts.key(fact["text"]) for fact, _ in drafts))
        for fact, is_exported in track(drafts, "Storing"):
            if gone.get(fact["project"], gone[None]).rules_out(fact["text"]):
                report.forgotten += 1
                continue
            if fact["project"] in off:
                report.turned_off += 1
                continue
            outcome = _restore(store, fact, choices) if is_exported else intake.add(fact)
            if sharing:
                sharing.queue(store, fact, outcome.fact)
            report.superseded += len(outcome.superseded)
            report.stored += outcome.is_new
            report.repeats += not outcome.is_new
            report.of_unknown_projects += outcome.is_new and fact["project"] not in gone
        claude_md.reset(store)
    return report


def _entries(path: Path) -> list[documents.Entry]:
    entries = documents.entries(path)
    if not entries:
        raise HotctxError(f"{path} is empty: it has no bullet, paragraph or line of JSON")
    return entries


def _draft(
    project: Project, choices: Choices, sharing: Sharing | None, path: Path, place: str, record: dict[str, Any]
) -> tuple[Fact, bool]:
    try:
        if records.is_exported(record):
            fact = records.restored(record)
            fact["kind"] = choices.kind or fact["kind"]
            fact["namespace"] = choices.namespace or fact["namespace"]
            if choices.is_global is not None:
                fact["project"] = None if choices.is_global else project.id
        else:
            kind = choices.kind or record.get("kind")
            if kind and kind not in facts.KINDS:
                raise HotctxError(f'"kind" is none of {", ".join(facts.KINDS)}')
            fact = remembering.draft(
                project, record["text"], "ingest", Choices(kind, choices.is_global, choices.namespace)
            )
        if sharing:
            sharing.check(fact)
    except HotctxError as error:
        raise HotctxError(f"{path}, {place}: {error}. Nothing was stored.") from None
    tokens.count_fact(fact)
    return fact, records.is_exported(record)


def _restore(store: Store, fact: Fact, choices: Choices) -> Outcome:
    """An export says itself what supersedes what, and may hold a project's fact beside its global twin."""
    if twins := store.copies(fact):
        return Outcome(twins[0], False, [])
    if original := store.get(fact["id"]):
        if choices.is_global is None and not choices.namespace:
            return Outcome(original, False, [])
        fact.update({"id": facts.new_id(), "shared": False, "from_teammate": False})  # A private copy, elsewhere.
    store.insert(fact)
    return Outcome(fact, True, [])
