"""A message as plain sentences, each with a guess at how much a newcomer to the work needs it.

The guess only orders what is quoted, so a poor one costs a few tokens.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress

from hotctx.text import sentences, wording
from hotctx.text.strings import one_line, shorten
from hotctx.text.terms import FUNCTION_WORDS, words

_LINK = re.compile(r"!?\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
# Addresses, ticks and crosses stay, since they say something.
_DECORATION = re.compile(
    r"(?<![*/])\*\*(?![*/])|`|★ Insight|[\u2500-\u25ff\ufe0f\U0001f300-\U0001faff]|\[Image[: ][^\]\n]{0,300}\]|</?sub>"
)
_BULLET = re.compile(r"[-*•+] +|(?=\d{1,2}[.)] )")
_HEADING = re.compile(r"#{1,6} +|(?=\*\*[^*]{1,80}[^*.!?。]\*\*:?$)")
_WRAP = re.compile(r"(?<=[^\n]{60}[a-z,])\n *(?=[a-z])")
_PLAIN_WORD = re.compile(
    r"(?<![^\s(])[^\W\d_]{1,20}(?:['’-][^\W\d_]{1,20}){0,3}(?=[,;:.!?)]{0,2}(?:\s|$))|[\u3000-\ud7af\uff00-\uffef]+"
)
_MARKER = re.compile(r"(?:decision|blocker|next) ?[:：] ?\S")

# What was ruled in or out, what went wrong, and what is left: none of it can be read from the code.
_CHOICE = re.compile(
    r"\b(?:instead|rather than|decid\w+|decisions?|chosen?|went with|opted|on purpose|deliberate\w*|intentional\w*"
    r"|out of scope|defer\w*|skipp\w+|kept|keeps?|keeping|stays?|left|leav\w+|unchanged|untouched|as[- ]is"
    r"|no longer|no need|not need\w*|recommend\w*|trade-?offs?|dropp\w+)\b|, not "
    r"|ではなく|維持|方針|採用|意図的|見送|而不是|决定|決定|保留|대신"
)
_RULING = re.compile(
    r"\b(?:don['’]?t|never|always|must(?:n['’]?t)?|should(?:n['’]?t)?|only|avoid|without|no|not|keep|leave|ignore|skip|stays?"
    r"|prefer|stick|stop|instead|rather|make sure|can['’]?t|cannot|won['’]?t|ha(?:s|ve) to|needs? to|at (?:most|least)"
    r"|off limits|actually|after all|scratch that|change of plan|changed my mind|(?:is|'s) (?:fine|ok))\b"
    r"|ない[でこよ]|禁止|必ず|だけ|不要|不能|别|必须|必須|只|하지 ?마|반드시"
)
_PROHIBITION = re.compile(
    r"\b(?:don['’]?t|do not|never|must(?:n['’]?t)?|always|off limits|whatever you do)\b(?! know| see| get)"
)
_DEAD_END = re.compile(
    r"\b(?:revert\w*|roll(?:ed|ing) (?:\w+ )?back|back(?:ed|ing) (?:\w+ )?out|und(?:id|one|oing)|tried|abandon\w*"
    r"|dead end|g[ai]v(?:e|ing) up|ruled? out|(?:switch|went|go)\w* back to"
    r"|made (?:\w+ ){1,2}worse|no (?:effect|difference|good)"
    r"|(?:did|does|wo|would|ca)(?:n['’]t| ?not) (?:work|help|fix))\b"
    r"|戻し|回退|回滚"
)
_DIAGNOSIS = re.compile(r"\b(?:turn(?:s|ed) out|root cause|broke)\b|原因")
_OPEN = re.compile(
    r"\b(?:remain\w*|still|next|yet|to-?do|pending|a?wait\w*|block(?:ed|ers?|ing)|fail\w*|can['’]?t|cannot|couldn['’]?t"
    r"|unable|follow-?ups?|unverified|untested|caveats?|needs?|you'll|once|manual\w*|haven['’]?t|didn['’]?t|note|open)\b"
    r"|次の|残[りっ]|未[完対実]|失敗|下一步|还没|失败|다음"
)
_NARRATION = re.compile(
    r"(?:(?:ok(?:ay)?|good|great|perfect|excellent|now|first|next|then)\W{1,3}){0,3}"
    r"(?:$|let me|let['’]s|i['’]ll (?:start|check|look|read|now)|i (?:now )?have (?:a|the|all|enough|everything)"
    r"|here['’]?s (?:a|the|what)|here (?:is|are) |you['’]re (?:absolutely )?right"
    r"|(?:good|great) (?:catch|question|call|point))"
)
_MAX_CHARS = 500
_SHORT_PROMPT, _SHORT_REPLY = 240, 600
_FEW_WORDS = 4
_LONG_PROMPT, _EDGE = 1500, 3  # Characters, and the sentences at either end that are likely the user's own.
_VERDICT_CHARS = 60


@dataclass(eq=False)
class Passage:
    text: str
    worth: float = 1.0
    begins_line: bool = True
    is_item: bool = False
    needs: list["Passage"] = field(default_factory=list)  # Without these it would be misread.


def of_user(text: str, *, whole: bool = False) -> list[Passage]:
    found = list(_split(text, whole))
    readability = sum(passage.worth for passage in found) / max(len(found), 1)
    for passage in found:
        lowered = passage.text.lower()
        passage.worth *= 1 if passage in (found[0], found[-1]) else readability  # A log has plain words too.
        if _MARKER.match(lowered):  # It is listed at the end, if it still stands.
            passage.worth = 0
        elif _PROHIBITION.search(lowered):
            passage.worth *= 4
        elif _RULING.search(lowered) or _is_finding(lowered):
            passage.worth *= 2.5
    if len(text) < _SHORT_PROMPT:  # Part of it could say something else than the whole.
        said = [passage for passage in found if not _MARKER.match(passage.text.lower())]
        for passage in said:
            passage.worth, passage.needs = max(passage.worth, 1), said
    for passage in [each for each in found if each.worth][:1]:
        passage.worth = max(2 * passage.worth, 1)
    for passage in found:
        if sentences.is_question(passage.text) and not (
            wording.is_ask(passage.text) or _RULING.search(passage.text.lower())
        ):
            passage.worth *= 0.5
    for passage in found[1:][-1:]:  # A request may also follow what was pasted.
        passage.worth *= 1.5
    if len(text) >= _SHORT_PROMPT:
        _rank_pasted_last(found, is_long=len(text) > _LONG_PROMPT)
    return found


def _rank_pasted_last(found: list[Passage], *, is_long: bool) -> None:
    """A request stands before or after what was pasted with it, and the lines of a log or a menu aren't sentences."""
    for place, passage in enumerate(found):
        is_at_edge = place < _EDGE or place >= len(found) - _EDGE
        is_own = is_at_edge and not passage.is_item and _readability(passage.text) > 0.5
        if is_own and passage.worth and (wording.is_ask(passage.text) or sentences.is_question(passage.text)):
            passage.worth = max(passage.worth, 4 if is_long else 1.5)
        elif not is_at_edge:
            is_wordless = passage.text.isascii() and FUNCTION_WORDS.isdisjoint(words(passage.text))
            passage.worth *= 0.1 if is_wordless and not passage.is_item else 0.5 if is_long else 1


def of_agent(text: str, *, is_current: bool, has_markers: bool = True, whole: bool = False) -> list[Passage]:
    """What is left open counts only in a message that `is_current`. The rest has mostly been done since.

    Its marker lines are listed at the end, if they still stand.
    """
    found = list(_split(text, whole))
    for passage in found:
        lowered = passage.text.lower()
        context = " ".join(each.text for each in (*passage.needs, passage)).lower()
        is_exclamation = not (passage.needs or passage.is_item) and sentences.size(lowered) < _FEW_WORDS
        if _MARKER.match(lowered) and has_markers:
            passage.worth = 0
        elif _is_finding(lowered):
            passage.worth *= 3.5
        elif _NARRATION.match(lowered):
            passage.worth *= 0.1
        elif _CHOICE.search(context):
            passage.worth *= 2.2
        elif not is_current and (is_exclamation or sentences.is_question(lowered)):
            passage.worth *= 0.15
        if is_current and (_OPEN.search(context) or sentences.is_question(passage.text)):
            passage.worth *= 2
    for passage in found if len(text) < _SHORT_REPLY else ():  # Where there is room, it is told whole.
        passage.worth = max(passage.worth, 0.5) if passage.is_item else passage.worth
    for passage in [each for each in found if each.worth > 0.2][:1]:  # The verdict comes first.
        passage.worth = max(2 * passage.worth, 2)
    return found


def lead_with_verdict(found: list[Passage], worth: float) -> None:
    """Give `worth` to a message's first words of substance. "Found the cause." takes the next sentence with it."""
    told = [passage for passage in found if passage.worth > 0.2][:2]
    for passage in told[:1]:
        passage.worth = max(passage.worth, worth)
        if len(passage.text) < _VERDICT_CHARS:
            passage.needs = [*passage.needs, *told[1:]]


def dead_ends(text: str) -> str:
    """What was tried stays true. A diagnosis made in passing may not."""
    return "\n".join(line for line in text.split("\n") if _DEAD_END.search(line.lower()))


def _is_finding(lowered: str) -> bool:
    return bool(_DEAD_END.search(lowered) or _DIAGNOSIS.search(lowered))


def skim_user(text: str) -> str:
    """Only what could have room however old it is: its opening, and what it forbids."""
    first, *rest = sentences.split(text)
    return "\n".join([first, *(each for each in rest if _PROHIBITION.search(each.lower()))])


def skim_agent(text: str, *, asks: bool) -> str:
    """Likewise: its findings, and with `asks`, the question that it ends on."""
    lines = text.rstrip().split("\n")
    is_kept = [_is_finding(line.lower()) for line in lines]
    is_kept[-1] |= asks and sentences.is_question(lines[-1])
    return "\n".join(compress(lines, is_kept))


def _split(text: str, whole: bool) -> Iterator[Passage]:
    """A list's item needs the line that leads into the list, and a later sentence of an item needs its first."""
    lead: list[Passage] = []
    follows_title = False
    for raw in _WRAP.sub(" ", text).split("\n"):
        line = raw.strip().lstrip("> ")
        is_row, title, bullet = line.startswith("|"), _HEADING.match(line), _BULLET.match(line)
        if is_row:
            line = " | ".join(cell.strip() for cell in line.strip("|").split("|"))
        mark = title or bullet
        line = one_line(_DECORATION.sub("", _LINK.sub(r"\1", line[mark.end() if mark else 0 :])))
        if not any(map(str.isalnum, line)):
            continue
        is_item = is_row or bool(bullet)
        found: list[Passage] = []
        for sentence in [line + ":" * line[-1].isalnum()] if title else _sentences(line):
            needs = found[:1] if found and is_item else lead if is_item or (follows_title and not title) else []
            shown = sentence if whole else shorten(sentence, _MAX_CHARS)
            found.append(Passage(shown, _readability(shown), not found, is_item, needs))
        yield from found
        follows_title = bool(title)
        if is_item and lead:
            lead[0].worth = 0  # Alone it would announce a list that isn't there.
        if title or (is_row and not (lead and " | " in lead[0].text)):
            lead, found[0].worth = found[:1], 0
        elif not is_item:
            lead = found[-1:] if line.endswith((":", "：")) else []
            if lead:  # If no list follows, it announced code, which isn't kept.
                lead[0].worth *= 0.5 * (sentences.size(lead[0].text) > 2 * _FEW_WORDS)


def _sentences(line: str) -> list[str]:
    """A "Yes!" or "Found it." belongs to the sentence after it."""
    found: list[str] = []
    for sentence in sentences.split(line):
        if found and sentences.size(found[-1]) < _FEW_WORDS:
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _readability(sentence: str) -> float:
    """Lists of files, logs and pasted data have few plain words, and the agent can look them up."""
    share = sum(len(word) + 1 for word in _PLAIN_WORD.findall(sentence)) / len(sentence)
    return min(share + 0.3, 1.0) ** 2
