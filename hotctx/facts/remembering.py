"""Storing what the user asks to have remembered, from a command or from a hook."""

from __future__ import annotations

from hotctx.facts import classify, claude_md
from hotctx.facts import fact as facts
from hotctx.facts.intake import Intake, Outcome
from hotctx.facts.store import Store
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
    text = facts.clean(text)
    kind = choices.kind or classify.kind_of(text)
    if kind == "session" and source == "ingest" and not choices.kind:
        kind = "project"  # A file's "for now" is no reason to delete its line tomorrow.
    is_global = choices.is_global
    if is_global is None:
        is_global = kind in facts.STANDING and not classify.is_of_project(text, project.checkout.root)
    namespace = choices.namespace or facts.DEFAULT_NAMESPACE
    return facts.new(text, kind, None if is_global else project.id, source, namespace)


def remember(store: Store, project: Project, fact: Fact, choices: Choices) -> Outcome:
    """Call as the one writer."""
    project.register()
    outcome = Intake(store, project.id).state(fact, kind_is_sure=choices.kind is not None)
    store.set_view()
    claude_md.refresh(store)
    is_back_everywhere = outcome.fact["project"] is None and Forgotten(None).covers(fact["text"])
    for each in [None, *Project.all()] if is_back_everywhere else [project]:
        Forgotten(each).lift(fact["text"])
    return outcome
