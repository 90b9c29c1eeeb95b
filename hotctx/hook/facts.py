"""The hooks' way to the facts. It loads their code only if there is a store, and lets no failure of that out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from hotctx import agents
from hotctx.agents.base import Call, Route
from hotctx.model import Snapshot
from hotctx.store.config import Settings
from hotctx.store.given import Given
from hotctx.store.journal import Journal
from hotctx.system import layout, log

CONTINUING = ("resume", "fork")  # After any other start, the model has nothing that it was given before.
RECALL_TOKENS = 200


def at_start(
    journal: Journal, settings: Settings, agent: str, source: str, snapshot: Snapshot | None
) -> tuple[str, str]:
    """The texts for the model and for the user."""
    if os.path.exists(layout.facts()):
        with _logged():
            from hotctx.hook import inject

            return inject.at_start(journal, _route(settings, agent), snapshot, goes_on=source in CONTINUING)
    return "", ""


def take_stock(journal: Journal, call: Call) -> None:
    """Correct the record of what the model has been given."""
    if os.path.exists(layout.facts()):
        with _logged():
            from hotctx.hook import continuing

            continuing.take_stock(journal, call)


def for_subagent(journal: Journal, settings: Settings, agent: str, subagent: str) -> str:
    """The rules, at the first call that names this subagent: its start, or else its first tool call."""
    with _logged():
        if os.path.exists(layout.facts()) and Given(journal).take("subagent", subagent):
            from hotctx.hook import inject

            return inject.for_subagent(journal, _route(settings, agent))
    return ""


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.error("facts", error)


def _route(settings: Settings, agent: str) -> Route:
    return agents.load(agent).blend_route() if settings["blend"] else "off"


def at_prompt(journal: Journal, settings: Settings, call: Call, prose: str, spent: int) -> tuple[str, str]:
    """The texts for the model and for the user. `prose` is the prompt as recorded: masked, and without code.

    `spent` tokens of its budget have gone to a task that it returns to.
    """
    from hotctx.text import directives

    context = notice = corrected = withdrawal = retired = ""
    try:
        # A script's prompt says how to do its own job.
        counts, stated = call.attended and (settings["blend"] or settings["recall"]), prose
        if counts and (said := directives.retraction_in(prose)):
            if os.path.exists(layout.facts()):
                from hotctx.hook import retiring

                withdrawal, retired = retiring.at_prompt(journal, said)
            if withdrawal or said.doing("withdraws"):
                stated = said.rest()  # Or to quote the rule would state it anew.
        rules = directives.in_prompt(stated) if counts and settings["blend"] else []
        told = directives.facts_in_prompt(stated) if counts else []
        if rules or told:
            from hotctx.hook import prompt_facts

            notice = prompt_facts.keep(journal, rules, told)
        if os.path.exists(layout.facts()):
            from hotctx.hook import corrections

            corrected = corrections.take(journal, with_news=settings["blend"])
        if prose and settings["recall"]:
            context = _recall(journal, prose, RECALL_TOKENS - spent)
    except Exception as error:
        log.error("recall", error)
    return "\n\n".join(filter(None, (withdrawal, corrected, context))), "\n".join(filter(None, (retired, notice)))


def _recall(journal: Journal, prose: str, tokens: int) -> str:
    if not os.path.exists(layout.facts()):
        return ""
    from hotctx.hook import recalling

    return recalling.at_prompt(journal, prose, tokens)[0]
