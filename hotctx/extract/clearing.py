"""Whether somebody says in plain words that a blocker is gone."""

from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, prose
from hotctx.text.terms import likeness, share, telling

_OPENING = 400
_SOLVED = r"resolved|fixed|unblocked|sorted|no longer|arrived|granted|approved|now (?:works?|pass\w{0,2}|have|set)"
_RESOLVED = Pattern(rf"\b(?:{_SOLVED}|(?:works?|pass\w{{0,2}}|set|there|available) now)\b|解決|解决|해결")
_CLEARED = Pattern(
    rf"\b(?:{_SOLVED}|opened|added|got|gave|sent|put|set up|installed|enabled|allowed|\w{{5}}listed|renewed|restored"
    r"|raised|merged|created|provisioned|registered|configured|cleared|came (?:through|in)|here(?:'s| is| are)"
    r"|(?:is|are|'s) (?:now )?(?:open|up|back|in place|there|set|available|ready|working|reachable|green))\b"
    r"|\b(?:is|are) (?:on|in) .{1,30} now\b|\b(?:works|passes|have access)\b|解決|解决|해결"
)
_NOT_YET = Pattern(
    r"\b(?:not|nobody|but|except|still|yet|next|remaining|until|once|when|if|unless|almost|nearly|will|asked|wrong"
    r"|(?:to|should|must) (?:be|get)|for (?:now|today))\b|n't\b|'ll\b"
)
_BESIDES = Pattern(r" (?:for|about|in|on|to|with|so|and) |[,;]")
_LACKING = Pattern(r"\bno (?!longer)([^,;.]{1,60})|((?:\S{1,30} ){1,2})(?:is|are) missing")
_ANY_BLOCKER = Pattern(
    r"\b(?:blocker|unblocked|(?:that|it)(?:'s| is) (?:fixed|sorted|resolved)|try (?:it )?(?:again|now))"
)


def by_agent(reply: str, blocker: str) -> bool:
    """An agent tells of much that it has done, so it must name most of the blocker."""
    return any(_RESOLVED.search(each) and likeness(each, blocker) > 0.5 for each in _facts(reply))


def by_user(prompt: str, blockers: list[str]) -> list[str]:
    """Those that the prompt clears. The verb's object counts, or else its subject, and nothing else."""
    cleared = []
    for sentence in _facts(prompt) if blockers and not prompts.is_pasted(prompt) else ():
        if (verb := _CLEARED.search(sentence)) and not wording.is_ask(f"{sentence[: verb.end()]} it"):
            subject = " ".join(sentence[: verb.start()].split()[-3:])
            matter = telling(_BESIDES.split(sentence[verb.end() :])[0]) or telling(subject)
            met = (text for text in blockers if not _lacked(text) or _lacked(text) & telling(sentence))
            named = [text for text in met if share(matter, telling(text)) >= 0.5 or by_agent(sentence, text)]
            is_the_only = len(blockers) == 1 and _ANY_BLOCKER.search(prompt)
            cleared += blockers if is_the_only else sorted(named, key=lambda text: likeness(sentence, text))[-1:]
    return cleared


def _lacked(blocker: str) -> frozenset[str]:
    """The key in "Staging has no key". Good news of staging alone doesn't bring it."""
    return telling(_BESIDES.split(found[1] or found[2])[0] if (found := _LACKING.search(blocker)) else "")


def may_clear(prompt: str) -> bool:
    return bool(_CLEARED.search(prompt[:_OPENING]))


def _facts(text: str) -> list[str]:
    return [each for each in prose(text) if not (is_question(each) or _NOT_YET.search(each))]
