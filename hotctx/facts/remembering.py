"""Storing what the user asks to have remembered, from a command or from a hook."""

import re
import time

from hotctx.errors import HotctxError
from hotctx.facts import classify, claude_md, scope
from hotctx.facts import fact as facts
from hotctx.facts.fact import Outcome
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store, read
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten


class Choices:
    """What the user has said of a fact besides its text. None leaves it to the wording, or to the default."""

    def __init__(self, kind: str | None = None, is_global: bool | None = None, namespace: str | None = None) -> None:
        self.kind = kind
        self.is_global = is_global
        self.namespace = None if namespace is None else facts.check_namespace(namespace)


def draft(project: Project, text: str, source: str, choices: Choices) -> Fact:
    """What a file says is the project's, and lasts, unless the user chooses otherwise."""
    text = facts.clean(text)
    if source == "remember" and re.fullmatch("[0-9a-f]{16}", text):
        return _with_id(text)
    kind = choices.kind or classify.kind_of(text)
    if kind == "session" and source == "ingest" and not choices.kind:
        kind = "project"
    is_global = choices.is_global
    if is_global is None and source == "remember" and kind in facts.STANDING:
        is_global = scope.is_global(text, project.checkout.root, was_chosen=choices.kind == "vital")
    return facts.new(
        text, kind, None if is_global else project.id, source, choices.namespace or facts.DEFAULT_NAMESPACE
    )


def remember(store: Store, project: Project, fact: Fact, choices: Choices) -> Outcome:
    """Call as the one writer. One that was named by its id comes back as it was, and supersedes nothing."""
    project.register()
    if stored := store.get(fact["id"]):
        outcome = Outcome(stored, stored["status"] == "superseded", [])
        store.restate(stored, time.time())
    else:
        outcome = Intake(store, project.id).state(fact, kind_is_sure=choices.kind is not None)
    claude_md.reset(store)
    is_back_everywhere = outcome.fact["project"] is None and Forgotten(None).covers(fact["text"])
    for each in [None, *Project.all()] if is_back_everywhere else [project]:
        Forgotten(each).lift(fact["text"])
    return outcome


def _with_id(fact_id: str) -> Fact:
    for fact in read("id = ?", [fact_id]):
        return fact
    raise HotctxError(f"no stored fact has the id {fact_id}")
