"""Finding the lasting rules and facts in a prompt. A wrong one would steer later sessions, so doubt means no."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hotctx.text.directives.retraction import Retraction

_MAX_PROMPT = 900  # Anything longer is a brief for one job, or was pasted.
# Every sign of a rule holds one of these. The many prompts with none are spared the reading, and loading it.
_CUES = (
    *("always", "ever", "prefer", "from now", "here on", "point on", "forward", "future", "henceforth", "next time"),
    *("each ", "any time", "anytime", "habit", "general", "rule", "policy", "standing", "convention", "house style"),
    *("n't", "dont", "do not", "not just", "only", "avoid", "stop", "quit", "no more", "refrain", "before"),
    *("when i", "when you", "when u", "your ", "you keep", "you write", "you create", "you make", "you add"),
    *("you generate", "you touch", "you open", "time you", "told you", "tell you", "i keep", "how we", "how i l"),
    *("how many times", "say it again", "goes for", "applies", "messages", "titles", "descriptions", "branch names"),
    *(".md", " md", "memor", "instructions", "remember"),
)
_FACT_CUES = ("remember", "forget", "in mind", "note", "reference", "record", "memor", "记", "記", "覚え", "기억")
_RETRACTION_CUES = (
    *("rule", "instruction", "directive", "restriction", " ban", "preference", "guideline", "prohibition", "policy"),
    *("constraint", "requirement", "convention", "i said", "i told", "what i ask", "ever said", "mind", "that back"),
    *("it back", "forget", "scratch", "disregard", "undo that", "ignore that", "longer", "anymore", "any more"),
    *("allowed", "permi", "you can", "u can", "you may", "we can", "free to", " fine", "s ok", "are ok", "need to"),
)


def in_prompt(prompt: str) -> list[str]:
    """Each rule's own sentence."""
    lowered = prompt.lower()
    if len(prompt) > _MAX_PROMPT or (prompt.isascii() and not any(cue in lowered for cue in _CUES)):
        return []
    from hotctx.text.directives import reading

    return reading.rules_in(prompt)


def facts_in_prompt(prompt: str) -> list[str]:
    """What the agent is told to remember, where that is no rule."""
    lowered = prompt.lower()
    if len(prompt) > _MAX_PROMPT or not any(cue in lowered for cue in _FACT_CUES):
        return []
    from hotctx.text.directives import reading

    return reading.facts_in(prompt)


def retraction_in(prompt: str) -> "Retraction | None":
    """What the prompt says that may take a rule back."""
    lowered = prompt.lower()
    if len(prompt) > _MAX_PROMPT or not any(cue in lowered for cue in _RETRACTION_CUES):
        return None
    from hotctx.text.directives.retraction import Retraction

    said = Retraction(prompt)
    return said if any(clause.act for clause in said.clauses) else None


def is_only_rules(prompt: str) -> bool:
    """Whether it says how to work from now on, or what to remember, and nothing of what to work on."""
    if (said := retraction_in(prompt)) and said.is_all:
        return True
    if not (in_prompt(prompt) or facts_in_prompt(prompt)):
        return False
    from hotctx.text.directives import reading

    return reading.is_all_lasting(prompt)
