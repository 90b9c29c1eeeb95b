"""The words with which people settle something."""

from hotctx.extract import prompts
from hotctx.extract.sentences import pattern

# One thing is taken and another is not.
CHOOSING = pattern(
    r"\b(?:instead|rather than|in favou?r of|as opposed to|decided|chose|opted|settled on|deliberately"
    r"|intentionally)\b",
    r"\b(?:replac\w{1,3} .{1,60} with|switch(?:ed|ing)? (?:\S{1,40} ){0,4}to|(?:go|going|went|stick|sticking) with)\b",
    r"\b(?:I|we)(?:'d| would)? (?:prefer|rather)\b",
    r"ではなく|じゃなく|代わりに|にしま(?:す|しょう)|でいき|で行き|採用|ないように|意図的|あえて",
    r"而不是|改用|改为|换成|决定|采用|就用|대신|말고|(?:기|으)로 (?:하|했|결정|가)",
)
# The work is bounded, or something is ruled out.
LIMITING = pattern(
    r"^(?:don'?t|do not|never|no need|keep|leave|skip|ignore|drop|avoid|only|use|defer|stay|treat|prefer)\b",
    r"^(?:stick to|revert|roll back|no (?:\w{1,20} ){1,3}(?:needed|required|necessary))\b",
    r"(?:,| but| and) (?:keep|leave|skip|ignore|drop|avoid|defer|without)\b",
    r"\b(?:(?:don'?t|do not) (?:need|want|think we)|no need|not needed|out of scope|get rid of)\b",
    r"\bshould(?: not|n'?t| only| always| never| stay| default)\b|, not (?!sure|yet|just|only)",
    r"\b(?:by default|for now|as[- ]is|a (?:separate|follow-up|later) \w|(?:is|are) (?:fine|enough|acceptable))",
    r"\b(?:let'?s|we should|we can|like to|want to) (?:just |only )?(?:use|keep|not|skip|drop|leave|remove|ignore)\b",
    r"不要|しないで|のまま|だけ[でに]|使って|にして|やめて|不用|保持|只用|지 ?마|유지|필요 ?없",
)
# Only a ruling where one is called for: as an answer or a correction.
PROPOSING = pattern(
    r"\b(?:should|I think we|we want|(?:you|we) can|must|let'?s (?!go\b|see|try|start|check|look|review|think))",
    r"^(?:put|move|hide|remove|delete|make|rename|revert|split|separate|merge|disable|enable|store|call|change)\b",
    r"べき|ましょう|应该|하자",
)
RULING = pattern(CHOOSING.pattern, LIMITING.pattern)


def settles(sentence: str) -> bool:
    """Whether a user's sentence is worded as a ruling."""
    sentence = prompts.direct(sentence)
    return bool(RULING.search(sentence) or PROPOSING.search(sentence))
