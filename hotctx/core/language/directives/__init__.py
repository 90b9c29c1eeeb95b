"""Finding the lasting rules in a prompt. A wrong one would steer every later session, so doubt means no."""

_MAX_PROMPT = 900  # Anything longer is a brief for one job, or was pasted.
_LEAD_IN_WORDS = 2  # As "oh, and".
# Every sign of a rule holds one of these. The many prompts with none are spared loading the rest.
_CUES = (
    *("always", "ever", "prefer", "from now", "here on", "point on", "forward", "future", "henceforth", "next time"),
    *("each ", "any time", "anytime", "habit", "general", "rule", "policy", "standing", "convention", "house style"),
    *("n't", "dont", "do not", "not just", "only", "avoid", "stop", "quit", "no more", "refrain", "before"),
    *("when i", "when you", "when u", "your ", "you keep", "you write", "you create", "you make", "you add"),
    *("you generate", "you touch", "you open", "time you", "told you", "tell you", "i keep", "how we", "how i"),
    *("how many times", "say it again", "goes for", "applies", "messages", "titles", "descriptions", "branch names"),
    *(".md", " md", "memor", "instructions", "remember", "skill"),
)


def in_prompt(prompt: str) -> list[str]:
    """Each rule's own sentence."""
    lowered = prompt.lower()
    if len(prompt) > _MAX_PROMPT or (prompt.isascii() and not any(cue in lowered for cue in _CUES)):
        return []
    from hotctx.core.language.directives import reading

    return reading.rules_in(prompt)


def is_only_rules(prompt: str) -> bool:
    """Whether it says how to work from now on, and nothing of what to work on."""
    rules = in_prompt(prompt)
    return bool(rules) and len(prompt.split()) <= sum(len(rule.split()) + _LEAD_IN_WORDS for rule in rules)
