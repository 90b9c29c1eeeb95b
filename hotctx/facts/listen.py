"""What a prompt adds to the store: the text of `/remember`, and rules that are plainly meant to last."""

from __future__ import annotations

from hotctx import log
from hotctx.errors import HotctxError
from hotctx.facts import fact as facts
from hotctx.facts import given, render
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store
from hotctx.forgotten import Forgotten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.journal import Journal

_WAIT_SECONDS = 2.0


def remember(journal: Journal, text: str) -> str:
    """What happened, for the user and for the model."""
    from hotctx.facts import stating

    try:
        fact = stating.draft(journal.project, text, "remember", stating.Choices())
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            outcome = stating.remember(store, journal.project, fact, stating.Choices())
    except (HotctxError, OSError) as error:
        log.error("remember", error)
        return f"hotctx: Not remembered: {error}"
    given.add(journal, given.keys_of([fact]))
    return f"hotctx: {render.outcome(outcome)}"


def keep_directives(journal: Journal, rules: list[str]) -> str:
    """What the user is told."""
    project = journal.project
    drafts = [facts.new(facts.clean(rule), "directive", project.id, "prompt") for rule in rules]
    try:
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            intake, gone = Intake(store, project.id), Forgotten(project)
            outcomes = [intake.state(fact, kind_is_sure=False) for fact in drafts if not gone.covers(fact["text"])]
    except HotctxError as error:
        log.error("remember", error)
        return f"hotctx: Your rule was not remembered: {error}"
    given.add(journal, given.keys_of(drafts))
    return "\n".join(f"hotctx: {render.outcome(each)}" for each in outcomes if each.is_new or each.superseded)
