"""From Markdown to plain sentences, and from a long sentence to a short one that is still whole."""

import re
from functools import lru_cache

from hotctx.text.notices import without_own_text
from hotctx.text.sentences import split
from hotctx.text.strings import is_unspaced, one_line, shorten


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Any of the alternatives, in any case. Each bounds its repeats, so that a search takes linear time."""
    return re.compile("|".join(alternatives), re.IGNORECASE)


_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_NUMBERED_URL = re.compile(r"https?://[^\s]{1,200}?/(pull|issues|merge_requests)/(\d{1,9})[\w/#?=&-]{0,200}")
_URL = re.compile(r"https?://(?:www\.)?([^\s/]{1,100})[!-(*-~]{0,500}(?<![.,;:?!])")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9*/])(\*{1,2})(?![\s/.*])([^*\n]{1,300})(?<![\s/])\1(?![A-Za-z0-9])")
_DECORATION = re.compile(
    r"`|\[Image #?\d{1,3}\]|(?<!\S)@(?=[\w.-]{1,99}[./])|[\u2500-\u257f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]|\\$"
)
_BULLET = re.compile(r"(?:#{1,6}|[-*•+]|\d{1,2}[.)]|[A-Ha-h]\)) (?:\[[ x]\] )?")
# Tables, quotations, and the lines that hotctx reads as markers or wrote itself.
_NOT_PROSE = pattern(
    r"[|>]|\[…\]|-{3}|(?:decisions?|blockers?|next|branch|files|engram|left off|(?:user|agent) last said) ?[:：]"
)
_ASIDE = re.compile(r" \([^()]{1,300}\)|（[^（）]{1,300}）")
_CLAUSE = re.compile(
    r"[,;:] | [-–—]{1,2} |—|\.{3} ?|[，；]"
    r"| (?=(?:so|because|since|which|but|as (?:it|that|this|they|we)|and (?:then|also|I|we|it|make|let))\b)"
)
_DEPENDENT = pattern(
    r"(?:if|when|since|because|while|once|after|before|as|given|although|for|in|on|with|instead|rather)\b"
)
_STOPS = " .,;:!。！、"
_WRAPPED_LINE = 60
_LETTERS_PER_WORD = 7.5
_UNSPACED_PER_WORD = 2.5


def plain(line: str) -> str:
    """Without Markdown, and with addresses cut to what a person would say."""
    line = _NUMBERED_URL.sub(lambda url: f"#{url[2]}", _LINK.sub(r"\1", line))
    return one_line(_DECORATION.sub("", _EMPHASIS.sub(r"\2", _URL.sub(r"\1", line))))


@lru_cache(maxsize=1024)
def sentences(text: str) -> tuple[str, ...]:
    lines: list[str] = []
    stripped = "\n".join(map(plain, text.split("\n")))
    for line in (without_own_text(stripped) if "Task: " in stripped else stripped).split("\n"):
        if lines and len(lines[-1]) > _WRAPPED_LINE and lines[-1][-1].isalpha() and line[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line)
    found = (each for line in lines if not _NOT_PROSE.match(line) for each in split(line))
    return tuple(each for each in found if any(map(str.isalpha, each)) and not _NOT_PROSE.match(each))


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" )）\"'").endswith(("?", "？"))


def size(text: str) -> float:
    """In words. Long identifiers, and scripts without spaces, count for what they cost."""
    unspaced = 0 if text.isascii() else sum(map(is_unspaced, text))
    return max(len(text.split()), (len(text) - unspaced) / _LETTERS_PER_WORD + unspaced / _UNSPACED_PER_WORD)


def brief(sentence: str, limit: float) -> str:
    """The leading clauses that fit in `limit` words. Empty when no whole statement does."""
    if size(sentence) > limit:
        sentence = _ASIDE.sub("", sentence)
    breaks = [match.start() for match in _CLAUSE.finditer(sentence, 0, int(limit * _LETTERS_PER_WORD) + 10)]
    if _DEPENDENT.match(sentence):
        breaks = breaks[1:]
    for end in (len(sentence), *reversed(breaks)):
        start = sentence[:end].rstrip(_STOPS)
        is_open = start.count("(") > start.count(")") or start.count('"') % 2 or start.count("「") > start.count("」")
        if size(start) <= limit and (end == len(sentence) or size(start) >= 4) and not is_open:
            return start
    return ""


def clip(sentence: str, limit: float) -> str:
    """As `brief`, but cut between words rather than lost, or left with a stub."""
    if size(sentence) <= limit:
        return sentence.rstrip(_STOPS)
    return whole if size(whole := brief(sentence, limit)) >= limit / 3 else beginning(sentence, limit)


def beginning(text: str, limit: float) -> str:
    """Word for word, as far as it fits in `limit` words."""
    return text if size(text) <= limit else shorten(text, int(len(text) * limit / size(text)))


def capitalised(text: str) -> str:
    """Unless it begins with an identifier, whose case matters."""
    first = text.partition(" ")[0].rstrip(",:").replace("'", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
