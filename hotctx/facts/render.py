"""Facts in words, for the model and for the user."""

import time
from collections.abc import Iterable

from hotctx.facts.fact import DEFAULT_NAMESPACE, Outcome, line
from hotctx.model import Fact
from hotctx.text.strings import counted

TITLE = "## Active Context"
VITAL = "A vital fact is one that every session is given."
RECALL_HEADING = "Stored facts that may bear on this prompt:\n"
RECALL_HEADING_TOKENS = 10
_OWN_HEADING = "The user's instructions and facts for this project, which outrank general ones:\n"
_ENDED_HEADING = "hotctx: The user has taken this back, so it no longer holds, wherever you were told of it:\n"
_GLOBAL_HEADING = "The user's standing instructions and facts, for every project:\n"


def title(facts: list[Fact], namespace: str) -> str:
    place = f" · namespace {namespace}" if namespace != DEFAULT_NAMESPACE else ""
    return f"{TITLE} ({counted(len(facts), 'fact')} · refreshed {time.strftime('%Y-%m-%d %H:%M')}{place})"


def as_file(facts: list[Fact], namespace: str) -> str:
    return f"{title(facts, namespace)}\n\nStanding instructions and facts:\n{fenced(facts)}" if facts else ""


def fenced(facts: list[Fact]) -> str:
    """In a fence, `@path` imports nothing and `<!--` hides nothing. No fact can close it: each is one bullet."""
    return f"```\n{bullets(facts)}```\n"


def for_model(facts: list[Fact]) -> str:
    sections = {
        _OWN_HEADING: [fact for fact in facts if fact["project"]],
        _GLOBAL_HEADING: [fact for fact in facts if not fact["project"]],
    }
    return "".join(heading + bullets(listed) for heading, listed in sections.items() if listed).rstrip("\n")


def recalled(facts: list[Fact]) -> str:
    return RECALL_HEADING + bullets(facts).rstrip("\n") if facts else ""


def ended(facts: list[Fact]) -> str:
    return _ENDED_HEADING + bullets(facts) if facts else ""


def bullets(facts: list[Fact]) -> str:
    return "".join(map(line, facts))


def rows(facts: Iterable[Fact]) -> str:
    return "".join(map(row, facts))


def row(fact: Fact) -> str:
    """With its id, kind and scope."""
    namespace = f"[{fact['namespace']}] " if fact["namespace"] != DEFAULT_NAMESPACE else ""
    return f"{fact['id']}  {fact['kind']:<9}  {'here' if fact['project'] else 'global':<6}  {namespace}{line(fact)[2:]}"


def outcome(result: Outcome) -> str:
    fact = result.fact
    place = "for this project" if fact["project"] else "for every project"
    namespace = f" in the namespace {fact['namespace']}" if fact["namespace"] != DEFAULT_NAMESPACE else ""
    lifetime = ", for 24 hours" if fact["kind"] == "session" else ""
    verb = "Remembered" if result.is_new else "Already remembered"
    kind = fact["kind"] if fact["kind"] in ("directive", "playbook") else f"{fact['kind']} fact"
    lines = [f"{verb} as {kind}, {place}{namespace}{lifetime}: {fact['text']}"]
    lines += [VITAL] * (fact["kind"] == "vital")
    lines += [
        f"It supersedes: {old['text']}\nTo keep that too: hotctx remember {old['id']}" for old in result.superseded
    ]
    return "\n".join([*lines, f"To take it back: hotctx forget {fact['id']}"])


def left_out(directives: int) -> str:
    if not directives:
        return ""
    return (
        f"hotctx: {counted(directives, 'directive')} did not fit into what a session gets at its start."
        " Compare `hotctx facts` with `hotctx context --explain`, and `hotctx forget` what you can spare."
    )
