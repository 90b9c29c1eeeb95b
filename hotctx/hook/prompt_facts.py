"""What a prompt adds to the store: the text of `/remember`, and rules and facts that are plainly meant to last."""

from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.facts import changes, classify, in_context, remembering, render
from hotctx.facts import fact as facts
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import log

_WAIT_SECONDS = 2.0


def remember(journal: Journal, text: str, *, reaches_model: bool) -> str:
    """What happened, for the user and for the model."""
    try:
        fact = remembering.draft(journal.project, text, "remember", remembering.Choices())
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            store.event = prompt_id(journal)
            outcome = remembering.remember(store, journal.project, fact, remembering.Choices())
    except (HotctxError, OSError) as error:
        log.error("remember", error)
        return f"hotctx: Not remembered: {error}"
    if reaches_model:
        in_context.add(journal, facts=[outcome.fact])
    return f"hotctx: {render.outcome(outcome)}"


def keep(journal: Journal, rules: list[str], told: list[str]) -> str:
    """As this project's, whatever their kind. Returns what the user is told."""
    project = journal.project
    kinds = {**{text: classify.kind_of(text) for text in told}, **dict.fromkeys(rules, "directive")}
    drafts = [facts.new(facts.clean(text), kind, project.id, "prompt") for text, kind in kinds.items()]
    try:
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            store.event = prompt_id(journal)
            intake, gone = Intake(store, project.id), Forgotten(project)
            outcomes = [intake.state(fact, kind_is_sure=False) for fact in drafts if not gone.rules_out(fact["text"])]
    except HotctxError as error:
        log.error("remember", error)
        return f"hotctx: Your {'rule' if rules else 'fact'} was not remembered: {error}"
    in_context.add(journal, facts=[each.fact for each in outcomes])
    return "\n".join(f"hotctx: {render.outcome(each)}" for each in outcomes if each.is_new or each.superseded)


def prompt_id(journal: Journal) -> str:
    """Of the prompt whose hook is running."""
    return changes.event_id(journal.key, last_prompts(journal)[-1]["at"])


def last_prompts(journal: Journal) -> list[Event]:
    return [event for event in journal.last_events() if event["kind"] == "prompt"]
