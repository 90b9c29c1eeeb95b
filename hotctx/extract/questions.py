"""The question that a reply ends on, and whether the work waits for its answer."""

from hotctx.core.util.text import is_unspaced
from hotctx.extract import options, prompts
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, sentences
from hotctx.extract.vocabulary import terms

MAX_WORDS = 24
_CHOICE = pattern(r"\bor\b|^(?:which|what|how|where|who)\b|どちら|どれ|どの|それとも|还是|哪|아니면|어느|어떤")
# Asks for a choice without a question mark.
_PROMPTING = pattern(r"^your call\b|\b(?:let me know|tell me) which\b|^(?:reply with|pick one)\b")
_COURTESY = pattern(
    r"\b(?:anything|something) (?:else|more)\b|^is there (?:another|any other)\b",
    r"\b(?:what|which)\b.{0,50}\bnext\W{0,2}$|\bnext (?:story|task|item)\b",
    r"\bor (?:stop|leave|not|are (?:we|you)|is (?:this|that|it|there)|call it|wait|hold|move on)\b",
    r"\bany (?:other|concerns|changes|thoughts)\b|\bquestions\b|\bhow can I\b|\bwhat would you like to\b",
    r"\b(?:also|too\?|as well\?|go deeper|explain|walk (?:you )?through|more detail)|[\"']$",
    r"^(?:ready|sounds?|looks?|makes? sense|happy with|does (?:this|that)|how does|what do you think)\b",
    r"^(?:why|(?:how|can|what) (?:do )?I)\b|他に|还有什么|더 필요",
)
_OFFERING = pattern(
    r"(?:(?:would|do) you (?:like|want|prefer) (?:me to|to)|want(?: me)? to|(should) I|shall (?:I|we)) ",
    r".{0,200}(?:ましょうか|ますか|要我|需要我|까요)",
)
_CONFIRMING = pattern(r"\bare you sure\b")
_WANTING = pattern(r"I need\b")
_CLOSED = pattern(r"\W{0,3}(?:all )?(?:done|committed|pushed|merged|shipped|PR (?:created|opened|is up))\b")
_OWN_VOICE = pattern(r"I\b|my |let me know|(?:if|once|that|either|both)\b")
HANDING_OVER = pattern(r"\b(?:commit|push|PR|pull request|merge)\b|コミット|提交|커밋")


def closing(reply: str) -> str:
    """A question may be followed by its options, or by the agent's own leaning."""
    said = sentences(reply)
    for index in reversed(range(max(len(said) - 5 - 2 * len(_options(reply)), 0), len(said))):
        if is_question(said[index]) or (_PROMPTING.search(said[index]) and _options(reply)):
            after = said[index + 1 :]
            is_last = len(after) < 2 or _options(reply) or _OWN_VOICE.match(after[0])
            return said[index] if is_last or (len(after) < 3 and " or " in said[index]) else ""
    return ""


def awaits_choice(reply: str) -> bool:
    question = closing(reply)
    return bool(question and (_CHOICE.search(question) or _options(reply)))


def left_open(reply: str, *, acted: bool) -> str:
    """The closing question, in words that stand alone. After work was done, an offer to do more is mere courtesy."""
    question = closing(reply)
    if not question or _COURTESY.search(question):
        return ""
    if offer := _OFFERING.match(question):
        is_optional = not _CHOICE.search(question) and (HANDING_OVER.search(question) or (acted and not offer[1]))
        if is_optional or (_CLOSED.match(reply) and not (offer[1] and _CHOICE.search(question))):
            return ""
        if not is_unspaced(question[-2]):
            question = capitalised(question[offer.end() :])
    is_bare = len(terms(question)) < 2 or not is_question(question)
    before = sentences(reply)[-2:-1] if sentences(reply)[-1] == closing(reply) else ()
    if is_bare and before and (_WANTING.match(before[0]) or _CONFIRMING.search(question)):
        return brief(before[0], MAX_WORDS) + (". Go ahead?" if _CONFIRMING.search(question) else "")
    listed = _options(reply)
    several_questions = all(option.endswith("?") and not prompts.IMPERATIVE.match(option) for option in listed)
    if not several_questions and (is_bare or listed[-1].endswith(question[-20:])):
        names = [brief(option.partition(": ")[0].removesuffix(" or").rstrip("?"), 8) for option in listed]
        names = [name for name in names if not _COURTESY.search(name)]
        return clip(f"{', or '.join(names)}?", MAX_WORDS) if all(names) and terms(" ".join(names)) else ""
    if prompts.is_routine(question.rstrip("?")) or (offer and acted and is_mostly_routine(question)):
        return ""
    return clip(question, MAX_WORDS) if terms(question) else ""


def is_mostly_routine(question: str) -> bool:
    """As "commit this, or would you rather look first?"."""
    return all(prompts.is_routine(part) or len(terms(part)) < 2 for part in question.rstrip("?").split(" or "))


def _options(reply: str) -> list[str]:
    lines = [line for line in reply.split("\n") if line.strip()]
    return list(options.offered("\n".join(lines[-7:])).values()) if options.offered("\n".join(lines[-4:])) else []
