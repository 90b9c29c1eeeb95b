"""Going through the user's own sentences in a prompt, for rules and facts."""

from functools import lru_cache

from hotctx.text import sentences, terms
from hotctx.text.directives import dictation, lasting, told
from hotctx.text.directives.orders import clauses, stands_alone, until_errand, words_of
from hotctx.text.phrases import FROM_NOW_ON, ORDER_VERBS, has_any, listed, opens_with

MAX_RULES = 3
_MAX_RULE = 240
_MAX_LINES = 8  # As with a long prompt, more were pasted.
SOMEBODY_ELSES = listed(
    """says, said, wrote, writes, reads, states, told, quote, pasted, translate, proofread, rephrase, reword,
    according to, here is, here are, following, below"""
)
_LEAD_IN_WORDS = 2
_COURTESY = frozenset(
    listed("thanks, thank, you, thx, great, good, nice, perfect, cool, no, ugh, please, one, more, thing, by, the, way")
)
_SECOND_THOUGHTS = listed(
    """no wait, wait no, actually no, no actually, actually don't, never mind, nevermind, scratch that, i mean, i meant,
    sorry i mean, sorry i meant, oops, just kidding, on second thought, on second thoughts, forget that, forget it"""
)
_QUOTES = {ord(mark): '"' for mark in "“”「」«»"}


def rules_in(prompt: str) -> list[str]:
    return list(dict.fromkeys(rule for _, rule, _ in _read(prompt) if rule))[:MAX_RULES]


def facts_in(prompt: str) -> list[str]:
    return list(dict.fromkeys(fact for _, _, fact in _read(prompt) if fact))[:MAX_RULES]


def is_all_lasting(prompt: str) -> bool:
    """Whether nothing stands beside its rules and facts but courtesy."""
    read = _read(prompt)
    if len(prompt.split()) > sum(len(sentence.split()) for sentence, _, _ in read) + _LEAD_IN_WORDS:
        return False  # Something was pasted.
    return all(_adds_nothing(sentence, rule or fact) for sentence, rule, fact in read)


def _adds_nothing(sentence: str, lasting_part: str) -> bool:
    if not lasting_part:
        return all(word in _COURTESY for word in words_of(sentence))
    before, _, behind = sentence.lower().partition(lasting_part.lower())
    if told.is_asked(before) or dictation.asks_to_note(sentence):
        return len(words_of(behind)) <= _LEAD_IN_WORDS or until_errand(clauses(sentence)) == sentence
    beside = [word for word in words_of(f"{before} {behind}") if word not in _COURTESY]
    return len(beside) <= _LEAD_IN_WORDS and ORDER_VERBS.isdisjoint(beside) and not words_of(behind)


@lru_cache(2000)
def _read(prompt: str) -> list[tuple[str, str, str]]:
    """Each of the user's own sentences, with the rule or else the fact that it gives."""
    said = sentences.split(own_words(prompt))
    read = []
    for index, sentence in enumerate(said):
        before, following = "".join(said[index - 1 : index]), "".join(said[index + 1 : index + 2])
        rule = dictation.rule(sentence, before, following) or lasting.rule(sentence, before, following)
        fact = None if rule else told.fact(sentence, is_alone=len(said) == 1)
        if rule and "memor" in sentence.lower() and told.is_statement(rule):
            rule, fact = None, rule
        if (rule and not stands_alone(rule)) or is_rethought([*clauses(sentence)[1:], following]):
            rule = fact = None
        read.append((sentence, _tidy(rule or ""), _tidy(fact or "")))
    return read


def is_rethought(parts: list[str]) -> bool:
    """Whether one of these clauses or sentences takes back or mends what the user has just typed."""
    for part in parts:
        first = terms.words(part)
        # "I mean it" insists.
        if any(opens_with(words, _SECOND_THOUGHTS) for words in (first, words_of(part))) and first[2:3] != ["it"]:
            return True
    return False


def own_words(prompt: str) -> str:
    """Up to where something pasted begins."""
    lines = [line for line in prompt.split("\n") if line.strip()]
    if len(lines) > _MAX_LINES or prompt.startswith(("/", "#")):
        return ""
    kept = []
    for line in lines:
        if line.lstrip().startswith(("#", "+", "|", "$", "[", "{", "//", "---")):
            break
        if line.startswith((">", "  ", "\t")):
            continue
        introduction, colon, _ = f"{line} ".partition(": ")
        words = terms.words(introduction)
        introduces = line.rstrip().endswith(":") or has_any(words, SOMEBODY_ELSES)
        if colon and introduces and not (has_any(words, FROM_NOW_ON) or dictation.asks_to_note(introduction)):
            break
        kept.append(_unquoted(line.lstrip("-*• ")))
    return "\n".join(kept)


def _unquoted(line: str) -> str:
    """A short quotation is a name, and a rule may hold it. A longer one is somebody else's, unless it is dictated."""
    pieces = line.translate(_QUOTES).split('"')
    position = 0
    for index, piece in enumerate(pieces):
        if index % 2 and (len(piece.split()) > 3 or len(piece) > 30 or position == 1):
            *earlier, introduction = sentences.split(line[:position])
            is_dictated = dictation.asks_to_note(introduction) and dictation.adds(introduction)
            return "\n".join([*earlier, f"{introduction[:-1].rstrip(': ')}: {piece}"] if is_dictated else earlier)
        position += len(piece) + 1
    return "" if line.startswith(("'", "‘", "`")) else line


def _tidy(rule: str) -> str:
    """Without "oh, and", which led up to it. Nothing of one that is too long."""
    if not 0 < len(rule) <= _MAX_RULE:
        return ""
    typed = rule.rstrip(" ,;:?-–—").split()
    start = next((index for index, word in enumerate(typed) if words_of(word)), 0)
    rule = " ".join(typed[start:])
    return rule[0].upper() + rule[1:] if typed[start].rstrip(",").replace("'", "").isalpha() else rule
