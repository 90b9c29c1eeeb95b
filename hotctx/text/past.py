"""Plain questions about the past, which are always answered: about a subject, a period, or the work in flight."""

import re
from typing import Literal, NamedTuple

from hotctx.text import sentences, terms

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MAX_CHARS, _MAX_SENTENCES = 500, 4  # More is a request, whatever it asks in passing.
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# The first that a question holds is meant.
_PERIODS = {
    **{day: day for day in WEEKDAYS},
    "2 days ago": "day before yesterday",
    "1 days ago": "yesterday|last night|昨天|昨日|어제",
    "0 days ago": "today|this morning|this afternoon|今天|今日|오늘",
    "7 days": "past week|the last week|few days|couple of days|recently|lately|最近|최근",
    "30 days": "past month|the last month|few weeks|couple of weeks",
    "this week": "this week|这周|本周|這週|今週|이번 주",
    "last week": "last week|week ago|上周|上週|先週|지난주|지난 주",
    "this month": "this month|这个月|今月|이번 달",
    "last month": "last month|上个月|先月|지난달",
}
_COUNTED = rf"\b([0-9]{{1,3}}|{'|'.join(_NUMBERS)}) (days|weeks)( ago)?\b"
_EARLIER = (
    r"last (?:time|session|year|sprint)|the other day|previous(?:ly| session)|ago\b|上次|之前|前回|以前|지난번|예전에"
)
_CUES = ("did", "was ", "were ", "have ", "remind", "remember", "recall", "happened", "what")
# "Why did you remove it?" is about this session, so a question has to say "we", or else name a time.
_OURS = (
    r"\b(?:what|which|why|how|where|when)\b.*\b(?:did|had|were) we\b|\bwhat was (?:the|our) (?:decision|conclusion)"
    r"|(?:^|, )(?:did|didn't|have|haven't) we (?:ever|already|tr[yi]|decide|agree|settle|discuss|consider|talk|cho|pick"
    r"|say)|\b(?:remind me|do you (?:remember|recall)) (?:what|which|why|how|where|when)\b"
)
_DATED = (
    r"\b(?:what|which|why|how|where|when)\b.*\b(?:(?:did|was|were|have) (?:we|i|you)\b|happened)|^did (?:we|i|you)\b"
    r"|为什么|是?怎么|什么|如何|なぜ|どう|何|어떻게|왜|뭐|뭘"
)
_FRAME = (
    r"\b(?:remind|remember|recall|decide|decision|conclude|conclusion|settle|discuss|consider|cho?ose|pick|tried|said"
    r"|say|talk|accomplish|achieve|built|complete|happen|shipped|fixed|past|this (?:project|repo)|far)(?:e?d)?\b"
    r"|我们|决定|关于|做|干|哪些|について|決め|결정|했\w*|우리"
)
_IN_FLIGHT = (
    r"\b(?:what|which|anything)\b.*\b(?:in flight|in progress|on the go|unfinished|still open|open (?:tasks|work)"
    r"|(?:tasks|work) (?:are|is) open)\b"
)


class Question(NamedTuple):
    about: Literal["subject", "period", "flight"]
    text: str = ""  # The subject's words. Or a weekday, `N days`, `N days ago`, or this or last week or month.


def question(prompt: str) -> Question | None:
    text = prompt.replace("’", "'") if len(prompt) <= _MAX_CHARS else ""
    if not (any(cue in text.lower() for cue in (*_CUES, "anything", "which")) or max(text, default="") >= "\u3040"):
        return None
    said = sentences.split(text)
    return next(filter(None, map(_asked_in, said)), None) if len(said) <= _MAX_SENTENCES else None


def _asked_in(sentence: str) -> Question | None:
    lowered = sentence.lower()
    if re.search(_IN_FLIGHT, lowered) and not terms.telling(re.sub(r"flight|progress|across|worktree\w*", "", lowered)):
        return Question("flight")
    is_ours = re.search(_OURS, lowered) is not None
    if not is_ours and not re.search(_DATED, lowered):
        return None
    period, phrase = _period(lowered)
    if not (is_ours or period or re.search(_EARLIER, lowered)):
        return None
    subject = re.sub(f"(?i){re.escape(phrase) or _EARLIER}|{_EARLIER}|{_FRAME}", " ", sentence)
    subject = re.sub("为什么|是?怎么|什么|如何|何|어떻게|왜|뭐|뭘", " ", subject)
    if terms.telling(subject):
        return Question("subject", subject)
    # "What did you do today?" is about this session.
    is_general = "why" not in lowered and not (period == "0 days ago" and "you" in lowered.partition("what")[2])
    return Question("period", period) if period and is_general else None


def _period(lowered: str) -> tuple[str, str]:
    """The one that it names, and the words that name it."""
    if counted := re.search(_COUNTED, lowered):
        count, unit, ago = counted.groups("")
        days = (int(count) if count.isdigit() else _NUMBERS.index(count)) * (7 if unit == "weeks" else 1)
        return f"{days} days{ago if unit == 'days' else ''}", counted[0]
    named = ((period, each) for period, listed in _PERIODS.items() for each in listed.split("|") if each in lowered)
    return next(named, ("", ""))
