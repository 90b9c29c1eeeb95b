"""The words with which people settle something."""

from hotctx.extract import prompts
from hotctx.extract.sentences import pattern

# One thing is taken and another is not.
_CHOOSING = pattern(
    r"\b(?:instead|rather than|in favou?r of|as opposed to|decided|chose|opted|settled on|ruled out|deliberately"
    r"|intentionally|on purpose)\b",
    r"\b(?:replac\w{1,3} .{1,60} with|switch(?:ed|ing)? (?:\S{1,40} ){0,4}to)\b",
    r"\b(?:(?:go|going|went|stick|sticking|staying) with|swapped .{1,40} for)\b",
    r"\b(?:I|we)(?:'d| would)? (?:prefer|rather)\b|^go for (?!it)|^(?=(?:\S{1,30} ){1,3}it is$)|\bchanged my mind\b",
    r"ではなく|じゃなく|代わりに|にしま(?:す|しょう)|でいき|で行き|採用|ないように|意図的|あえて",
    r"而不是|改用|改为|换成|决定|采用|就用|대신|말고|(?:기|으)로 (?:하|했|결정|가)",
)
# The work is bounded, or something is ruled out or put off.
_LIMITING = pattern(
    r"^(?:don'?t|do not|keep|leave|skip|ignore|drop|avoid|use|defer|postpone|stay|treat|prefer)\b",
    r"^(?:only|never) (?!\d|\w{2,12}e[nd]\b)|\bwe(?:'re| are) (?:not|dropping|using|keeping)\b|\b(?:fine|ok) with\b",
    r"^(?:stick to|revert|roll back|no (?:\w{1,20} ){1,3}(?:needed|required|necessary)|no \S{1,30},"
    r"|without(?: \S{1,30}){1,3}$)",
    r"(?:,| but| and) (?:keep|leave|skip|ignore|drop|avoid|defer|without)\b",
    r"\b(?:(?:don'?t|do not) (?:need|want|care|support|think we)|no need|only need|not needed|out of scope"
    r"|get rid of)\b",
    r"\b(?:should(?: not|n'?t| only| always| never| stay| default)|must(?! have)|we won'?t|can wait|doesn'?t matter)\b",
    r"\b(?:by default|for now|as[- ]is|a (?:separate|follow-up|later) \w|in another\b"
    r"|(?:is|are) (?:fine|enough|plenty|acceptable))",
    r"\b(?:let'?s|we(?: should| can| will|'ll)|like to|want to) (?:just |only )?"
    r"(?:use|keep|not|skip|drop|leave|remove|ignore|call|name)\b|, not (?!sure|yet|just|only)",
    r"\b(?:max(?:imum)?|min(?:imum)?|at most|at least|no more than|cap(?:ped)? \w{0,20} ?at) (?:of )?\d",
    r"^(?=(?:\S{1,30} ){1,4}(?:stays|only)$)",
    r"^no(?= (?!one|idea|problem|worries|luck)\w{1,20}(?: \w{1,20}){0,2}(?:,|$))",
    r"不要|しないで|のまま|だけ[でに]|使って|にして|やめて|不用|保持|只用|지 ?마|유지|필요 ?없",
)
# How the thing is meant to be.
_PRESCRIBING = pattern(
    r"\b(?:(?<!that )should (?!have|be able|pass|work|see|probably)|(?:has|have|needs?) to (?:be|stay)\b"
    r"|belongs? (?:in|to|on)\b|goes in\b|can(?:no|')?t be\b)",
    r"べき|应该|必须",
)
# Only a ruling where one is called for: as an answer or a correction.
_PROPOSING = pattern(
    r"\b(?:I think we|(?:I|we) want|(?:you|we) can|let'?s (?!go\b|see|start|check|look|review|think))",
    r"^(?:put|move|hide|remove|delete|make|rename|split|separate|merge|disable|enable|store|call|change)\b",
    r"ましょう|하자",
)
CHOSEN, LIMITED, PRESCRIBED, PROPOSED = 2.5, 2.0, 1.5, 1.0
_CUES = ((_CHOOSING, CHOSEN), (_LIMITING, LIMITED), (_PRESCRIBING, PRESCRIBED), (_PROPOSING, PROPOSED))


def weight(text: str) -> float:
    """How surely its wording makes it a ruling. Nothing for a plain statement."""
    return next((weight for cue, weight in _CUES if cue.search(text)), 0)


def chooses(text: str) -> bool:
    return bool(_CHOOSING.search(text))


def settles(sentence: str) -> bool:
    return bool(weight(prompts.direct(sentence)))


def without_cues(text: str) -> str:
    return _LIMITING.sub(" ", _CHOOSING.sub(" ", text))
