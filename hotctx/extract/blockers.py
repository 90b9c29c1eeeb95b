"""What the agent leaves in the way: a question that it needs answered, or something that it can't get past."""

from hotctx.extract import options, prompts
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, sentences
from hotctx.extract.vocabulary import terms
from hotctx.text import is_unspaced

MAX_WORDS = 20
_CHOICE = pattern(r"\bor\b|^(?:which|what|how|where|who)\b|どちら|どれ|どの|それとも|还是|哪|아니면|어느|어떤")
_COURTESY = pattern(
    r"\b(?:anything|something) else\b|\bwhat(?:|'s| would you like(?: me)? to (?:do|work on|tackle)) next\b",
    r"\bor (?:stop|leave|not|are (?:we|you)|is (?:this|that|it|there)|call it|wait|hold|move on)\b",
    r"\bany (?:other|questions|concerns|changes|thoughts)\b|\bhow can I\b|\bwhat would you like to\b|\balso\b",
    r"^(?:ready|sounds?|looks?|makes? sense|does (?:this|that)|how does|what do you think)\b|他に|还有什么|더 필요",
)
_OFFERING = pattern(
    r"(?:(?:would|do) you (?:like|want|prefer)(?: me)?(?: to)?|want(?: me)? to|should I|shall (?:I|we)) ",
    r".{0,200}(?:ましょうか|ますか|要我|需要我|까요)",
)
_HANDING_OVER = pattern(r"\b(?:commit|push|PR|pull request|merge)\b|コミット|提交|커밋")
_STUCK = pattern(
    r"\bI (?:still )?(?:can(?:no|')t|couldn'?t|could not|(?:am|was) (?:unable|not able)|(?:wasn'?t"
    r"|haven'?t been) able)\b",
    r"\bI(?:'m| am) (?:blocked|stuck|unable)\b|\bI don'?t have (?:access|permission)|^"
    r"(?:unable to|could not|couldn't)\b",
    r"\bblocked (?:on|until)\b|^blocked\b|\b(?:won'?t work|can'?t (?:\w{1,20} ){1,3})\W?until\b|\bpermission denied\b",
    r"\bstill (?:fail(?:s|ing)?|broken|red|crash\w{0,3}|(?:doesn't|does not|not) work\w{0,3})\b|\bunresolved\b",
    r"\b(?:[1-9]\d{0,3}|one|two|three|some) (?:\w{1,20} )?(?:tests?|checks?) (?:(?:is|are) failing|fails?)\b",
    r"\b(?:CI|job|build|pipeline|deploy\w{0,4}) is (?:failing|red)\b|\bremains? (?:open|unknown|unclear|unverified)\b",
    r"\bI need (?:you|your)\b|\b(?:needs?|requires?|(?:waiting|pending)(?: on| for)?) your\b|\bbefore I can\b",
    r"\byou(?:'ll| will)? (?:still )?need to .{1,100} (?:before|first)\b|\bneed to decide\b|^"
    r"(?:open question|your call)",
    r"^(?:please )?(?:let me know|tell me|confirm) (?:which|whether|how you)\b|^please .{1,100} "
    r"(?:tell me|let me know) when",
    r"できませんでした|まだ失敗|未解決|无法|仍然失败|수 없었|여전히 실패",
)
_FAILED = pattern(r"\b(?:didn'?t|did not) work\b|\b(?:is|are) (?:failing|blocked)\b")
_WANTING = pattern(r"^I need\b")
_NO_OBSTACLE = pattern(r"\b(?:if|no longer|not blocked|nothing|was blocked|previously|find any|no unresolved|so I)\b")
_NEXT = pattern(r"\bnext(?: action| step)?(?: is(?: to)?|[:,]) |次は")
_UNDECIDED = pattern(r"(?:decide|confirm|choose|pick) (?:whether|which|between|how|if) (?:you want me )?(?:to )?")


def obstacles(reply: str, *, acted: bool) -> list[str]:
    """A failure that is told of after edits is most likely the one that they mended."""
    said = [each for each in sentences(reply) if not (is_question(each) or _NO_OBSTACLE.search(each))]
    found = [brief(each, MAX_WORDS, _STUCK) for each in said]
    found += [] if acted else [brief(each, MAX_WORDS, _FAILED) for each in said[:2]]
    return [text for text in found if terms(text)][-2:]


def open_question(reply: str, *, acted: bool) -> str:
    """The question that a reply ends on. After work was done, an offer to do more is mere courtesy."""
    question = _closing_question(reply)
    if not question or _COURTESY.search(question):
        return ""
    offer = _OFFERING.match(question)
    if offer and not _CHOICE.search(question) and (acted or _HANDING_OVER.search(question)):
        return ""
    if offer and not is_unspaced(question[-2]):
        question = capitalised(question[offer.end() :])
    listed = _closing_options(reply)
    if len(terms(question)) < 2 and (wanted := [each for each in sentences(reply)[-3:] if _WANTING.match(each)]):
        return brief(wanted[-1], MAX_WORDS)
    several_questions = all(option.endswith("?") and not prompts.IMPERATIVE.match(option) for option in listed)
    if not several_questions and (len(terms(question)) < 2 or listed[-1].endswith(question[-20:])):
        names = [brief(option.partition(": ")[0].removesuffix(" or").rstrip("?"), 8) for option in listed]
        return clip(f"{', or '.join(names)}?", MAX_WORDS + 4) if all(names) else ""
    if prompts.is_routine(question.rstrip("?")) or (offer and acted and _is_mostly_routine(question)):
        return ""
    return clip(question, MAX_WORDS + 4) if terms(question) else ""


def outlasts(blocker: str, prompt: str) -> bool:
    """Whether a guessed blocker is still there after a prompt that passes over it. Most prompts deal with it."""
    if prompts.agrees(prompt) or terms(blocker) & terms(prompt):
        return False
    if not prompts.is_request(prompt):
        return bool(_HANDING_OVER.search(prompt) or prompts.puts_off(prompt)) and not _HANDING_OVER.search(blocker)
    return not (is_question(blocker) or prompts.refers_back(prompt)) and prompts.asks(prompt)


def _is_mostly_routine(question: str) -> bool:
    """As "commit this, or would you rather look first?"."""
    return all(prompts.is_routine(part) or len(terms(part)) < 2 for part in question.rstrip("?").split(" or "))


def _closing_options(reply: str) -> list[str]:
    lines = [line for line in reply.split("\n") if line.strip()]
    return list(options.offered("\n".join(lines[-7:])).values()) if options.offered("\n".join(lines[-4:])) else []


def _closing_question(reply: str) -> str:
    closing = sentences(reply)[-2 - 2 * len(_closing_options(reply)) :]
    return next((each for each in reversed(closing) if is_question(each)), "")


def awaits_choice(reply: str) -> bool:
    question = _closing_question(reply)
    return bool(question and (_CHOICE.search(question) or _closing_options(reply)))


def in_recap(recap: str) -> tuple[str, str]:
    """The open question or else the next step that a recap ends with."""
    last = next(reversed(recap.split("\n")), "")
    if not (lead := _NEXT.search(last)):
        return "", ""
    step = next(iter(sentences(last[lead.end() :])), "")
    if undecided := _UNDECIDED.match(step):
        question = brief(step[undecided.end() :], MAX_WORDS)
        return f"{capitalised(question)}?" if terms(question) and not _is_mostly_routine(question) else "", ""
    return "", capitalised(brief(step, MAX_WORDS))
