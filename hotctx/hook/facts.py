"""The hooks' way to the facts. It loads no SQLite unless there is a store, and lets no failure of the store out."""

from __future__ import annotations

import os

from hotctx.core import hosts, layout
from hotctx.core.util import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.model import Snapshot
    from hotctx.core.state.config import Settings
    from hotctx.core.state.journal import Journal

_COMMAND = "/remember"


def at_start(
    journal: Journal, settings: Settings, agent: str, source: str, snapshot: Snapshot | None
) -> tuple[str, str]:
    """The texts for the model and for the user."""
    if not os.path.exists(layout.facts()):
        return "", ""
    try:
        from hotctx.hook import inject

        route = hosts.load(agent).blend_route() if settings["blend"] else "off"
        return inject.at_start(journal, route, source, snapshot)
    except Exception as error:
        log.error("blend", error)
        return "", ""


def at_prompt(journal: Journal, settings: Settings, typed: str, prose: str) -> tuple[str, str]:
    """Likewise. `prose` is the prompt as it was recorded: masked, and without code or machine text."""
    from hotctx.core.language import directives

    if typed.lstrip()[: len(_COMMAND) + 1].rstrip() == _COMMAND:
        from hotctx.hook import prompt_facts

        report = prompt_facts.remember(journal, typed.lstrip()[len(_COMMAND) :])
        return report, report
    context = notice = ""
    try:
        if settings["blend"] and (rules := directives.in_prompt(prose)):
            from hotctx.hook import prompt_facts

            notice = prompt_facts.keep_directives(journal, rules)
        if prose and settings["recall"] and os.path.exists(layout.facts()):
            from hotctx.hook import inject

            context = inject.recall(journal, prose)
    except Exception as error:
        log.error("recall", error)
    return context, notice
