"""What the agent's last reply leaves in the way: a choice that it needs, or something that it can't get past."""

from hotctx.extract import options
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, sentences
from hotctx.extract.vocabulary import terms

MAX_WORDS = 20
_CHOICE = pattern(r"\bor\b|^(?:which|what|how|where|who)\b|どちら|どれ|それとも|还是|哪|아니면|어느|어떤")
_COURTESY = pattern(
    r"\b(?:anything|something) else\b|\bwhat(?:'s| would you like to (?:do|work on))? next\b|\bhow can I help\b",
    r"\bor (?:stop|leave|not|are (?:we|you)|is (?:this|that|it)|call it|wait|hold)\b|\bany (?:other|questions|concerns)\b",
)
_OFFERING = pattern(r"(?:(?:would|do) you (?:like|want|prefer)(?: me)? to|want me to|should I|shall I) ")
_STUCK = pattern(
    r"\b(?:I|we) (?:still )?(?:can(?:no|')t|couldn'?t|could not|(?:am|was|were) (?:unable|not able) to|wasn'?t able to)\b",
    r"\b(?:blocked (?:on|by|until)|(?:I'm|I am|we're) (?:blocked|stuck)|still (?:fail(?:s|ing)?|broken|red))\b",
    r"\b(?:I need (?:you|your)|(?:needs?|requires?|waiting (?:on|for)) your|need to decide|before I can)\b",
    r"できませんでした|まだ失敗|无法|仍然失败|수 없었|여전히 실패",
)
_NO_OBSTACLE = pattern(r"\b(?:if|no longer|not blocked|nothing|was blocked|previously|find any)\b")


def guesses(reply: str) -> list[str]:
    said = sentences(reply)
    stuck = [brief(each, MAX_WORDS, _STUCK) for each in said if not (is_question(each) or _NO_OBSTACLE.search(each))]
    return [text for text in (*stuck, _open_choice(reply)) if terms(text)][-2:]


def _open_choice(reply: str) -> str:
    said = sentences(reply)
    question = next((each for each in reversed(said[-2 - len(options.offered(reply)) :]) if is_question(each)), "")
    if not _CHOICE.search(question) or _COURTESY.search(question):
        return ""
    if lead := _OFFERING.match(question):
        question = capitalised(question[lead.end() :])
    return clip(question, MAX_WORDS + 4)
