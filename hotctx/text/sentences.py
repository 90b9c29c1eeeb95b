"""From a message to its sentences, and from a long sentence to a short one that is still whole."""

from functools import lru_cache

from hotctx.text.patterns import Pattern
from hotctx.text.strings import is_unspaced, one_line, shorten

_STOPS = (". ", "! ", "? ", "。", "！", "？", "\n")
_ABBREVIATIONS = frozenset(("e.g", "i.e", "vs", "etc", "incl"))
_LINK = Pattern(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_NUMBERED_URL = Pattern(r"https?://[^\s]{1,200}?/(?:pull|issues|merge_requests)/(\d{1,9})[\w/#?=&-]{0,200}")
_URL = Pattern(r"https?://(?:www\.)?([^\s/]{1,100})[!-(*-~]{0,500}(?<![.,;:?!])")
_EMPHASIS = Pattern(r"(?<![A-Za-z0-9*/])(\*{1,2})(?![\s/.*])([^*\n]{1,300})(?<![\s/])\1(?![A-Za-z0-9])")
_DECORATION = Pattern(
    r"`|\[Image #?\d{1,3}\]|(?<!\S)@(?=[\w.-]{1,99}[./])|[\u2500-\u257f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]|\\$"
)
_BULLET = Pattern(r"(?:#{1,6}|[-*•+]|\d{1,2}[.)]|[A-Ha-h]\)) (?:\[[ x]\] )?")
# Tables, quotations, and the lines that hotctx reads as markers or wrote itself.
_NOT_PROSE = Pattern(
    r"[|>]|\[…\]|-{3}",
    r"(?:decisions?|blockers?|next|branch|files|engram|left off|also open|(?:user|agent) last said) ?[:：]",
)
_ASIDE = Pattern(r" \([^()]{1,300}\)|（[^（）]{1,300}）")
_CLAUSE = Pattern(
    r"[,;:] | [-–—]{1,2} |—|\.{3} ?|[，；]"
    r"| (?=(?:so|because|since|which|but|as (?:it|that|this|they|we)|and (?:then|also|I|we|it|make|let))\b)"
)
_DEPENDENT = Pattern(
    r"(?:if|when|since|because|while|once|after|before|as|given|although|for|in|on|with|instead|rather)\b"
)
_END_SIGNS = " .,;:!。！、"
_WRAPPED_LINE = 60
_LETTERS_PER_WORD = 7.5
_UNSPACED_PER_WORD = 2.5


def split(text: str) -> list[str]:
    return [sentence for start, end in spans(text) if (sentence := text[start:end].strip())]


def spans(text: str) -> list[tuple[int, int]]:
    """Each sentence with the space or line break after it, so that together they are the whole text."""
    ends = {len(text)}
    for stop in _STOPS:
        place = -1
        while (place := text.find(stop, place + 1)) >= 0:
            if _ends_sentence(text, place):
                ends.add(place + len(stop))
    return list(zip([0, *sorted(ends)], sorted(ends), strict=False))


def _ends_sentence(text: str, place: int) -> bool:
    if text[place] != ".":
        return text[place] == "\n" or text[place + 1 : place + 2] not in ("」", "）")
    before = text[max(place - 6, 0) : place].rpartition("\n")[2]
    numbers_an_item = len(before) < 3 and before.isdecimal()
    return not numbers_an_item and before.rpartition(" ")[2].lstrip("(").lower() not in _ABBREVIATIONS


def plain(line: str) -> str:
    """Without Markdown, and with addresses cut to what a person would say."""
    line = _NUMBERED_URL.sub(r"#\1", _LINK.sub(r"\1", line))
    return one_line(_DECORATION.sub("", _EMPHASIS.sub(r"\2", _URL.sub(r"\1", line))))


@lru_cache(maxsize=1024)
def prose(text: str) -> tuple[str, ...]:
    """The sentences of a message in Markdown, as plain text."""
    lines: list[str] = []
    for line in map(plain, text.split("\n")):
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


def leading(sentence: str, limit: float) -> str:
    """The leading clauses that fit in `limit` words. Empty when no whole statement does."""
    if size(sentence) > limit:
        sentence = _ASIDE.sub("", sentence)
    breaks = [match.start() for match in _CLAUSE.finditer(sentence[: int(limit * _LETTERS_PER_WORD) + 10])]
    if _DEPENDENT.match(sentence):
        breaks = breaks[1:]
    for end in (len(sentence), *reversed(breaks)):
        start = sentence[:end].rstrip(_END_SIGNS)
        is_open = start.count("(") > start.count(")") or start.count('"') % 2 or start.count("「") > start.count("」")
        if size(start) <= limit and (end == len(sentence) or size(start) >= 4) and not is_open:
            return start
    return ""


def clip(sentence: str, limit: float) -> str:
    """As `leading`, but cut between words rather than lost, or left with a stub."""
    if size(sentence) <= limit:
        return sentence.rstrip(_END_SIGNS)
    return whole if size(whole := leading(sentence, limit)) >= limit / 3 else beginning(sentence, limit)


def beginning(text: str, limit: float) -> str:
    """Word for word, as far as it fits in `limit` words."""
    return text if size(text) <= limit else shorten(text, int(len(text) * limit / size(text)))


def capitalised(text: str) -> str:
    """Unless it begins with an identifier, whose case matters."""
    first = text.partition(" ")[0].rstrip(",:").replace("'", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text
