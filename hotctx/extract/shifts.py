"""What a prompt's wording says of how it stands to the work in hand."""

from hotctx.extract.gist import gist
from hotctx.text import wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import capitalised
from hotctx.text.terms import telling

_OPENING = 300
_PARKING = (
    r"\b(?:park|pause|shelve|hold off on) (?:it|this|that)\b|\b(?:put|set) (?:\S{1,20} ){1,4}(?:aside|on hold)\b"
    r"|\b(?:'ll|will|can) (?:come|get) back to (?:it|this|that)\b"
)
_CHANGING = Pattern(
    rf"(?:{_PARKING})(?: for (?:now|a \w{{3,6}})| later)?(?:[,.;:]| [-–—]| and) ",
    r"^(?:\w{1,8},? ){0,2}(?:unrelated|separately|meanwhile|in the meantime|before (?:I forget|we (?:go on|continue))"
    r"|unrelated (?:thing|task|request|issue|bug|fix)"
    r"|(?:side|different|another|separate|new) (?:task|topic|job)|detour|something else) ?[:,.–—-] ",
)
_DETOUR = Pattern(
    r"^(?:hang on|hold on|urgent\w{0,2}|before (?:that|this|anything))\b|\b(?:that|this|it|them|those) first\W{0,3}$",
    r"^(?:\S{1,20} ){1,4}(?:is|are) (?:red|broken|down|failing)\b",
)
_BUILDING = Pattern(r"(?:add|implement|create|build|write|introduce|document|migrate|upgrade|bump|port|investigate) ")
_CARRYING_ON = Pattern(r"(?:finish|keep|leave|look|check|figure|find|make (?:some )?progress|wrap)\b")
_ADJUSTING = Pattern(
    r"(?:just|only) |(?:make|set|change|raise|lower|increase|reduce|cap) .{0,40}\d|(?:rename|call) (?:it|that|this)\b"
)


def after_change(text: str) -> str:
    """The request in a prompt that first says that the subject changes. Empty for any other."""
    found = _CHANGING.search(text[:_OPENING])
    rest = text[found.end() :].strip() if found else ""
    return capitalised(rest) if len(telling(rest[:_OPENING])) > 1 else ""


def detours(text: str) -> bool:
    """Whether it is short, and tells of something that is broken or must come first."""
    return len(text) < _OPENING / 3 and bool(_DETOUR.search(text))


def builds(text: str) -> bool:
    """Whether it is worded as a piece of work of its own."""
    return bool(_BUILDING.match(wording.direct(text[:_OPENING])))


def names_other_work(text: str) -> bool:
    """Whether it gives an order with an object of its own, or tells of something that is broken."""
    request = gist(text, 40)
    return detours(text) or bool(wording.IMPERATIVE.match(request) and not _CARRYING_ON.match(request))


def adjusts(text: str) -> bool:
    """Whether it is worded as a small change, like "just return the 429" or "make the cap 120s"."""
    return bool(_ADJUSTING.match(wording.direct(text[:_OPENING])))
