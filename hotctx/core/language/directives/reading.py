"""Going through the user's own sentences in a prompt, for rules."""

from __future__ import annotations

from hotctx.core.language import sentences, terms
from hotctx.core.language.directives import dictation, lasting
from hotctx.core.language.directives.orders import words_of
from hotctx.core.language.phrases import has_any, listed

MAX_RULES = 3
_MAX_RULE = 240
_MAX_LINES = 8  # As with a long prompt, more were pasted.
_SOMEBODY_ELSES = listed(
    """says, said, wrote, writes, reads, states, told, quote, pasted, translate, proofread, rephrase, reword,
    according to, here is, here are, following, below"""
)
_QUOTES = {ord(mark): '"' for mark in "“”「」«»"}


def rules_in(prompt: str) -> list[str]:
    said = sentences.split(_own_words(prompt))
    rules = []
    for index, sentence in enumerate(said):
        before, following = "".join(said[index - 1 : index]), "".join(said[index + 1 : index + 2])
        rule = dictation.rule(sentence, before, following) or lasting.rule(sentence, before, following)
        if rule and len(rule) <= _MAX_RULE:
            rules.append(_tidy(rule))
    return list(dict.fromkeys(rules))[:MAX_RULES]


def _own_words(prompt: str) -> str:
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
        introduces = line.rstrip().endswith(":") or has_any(words, _SOMEBODY_ELSES)
        if colon and introduces and not (has_any(words, lasting.FROM_NOW_ON) or dictation.asks_to_note(introduction)):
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
    """Without "oh, and", which led up to it."""
    typed = rule.rstrip(" ,;:?-–—").split()
    start = next((index for index, word in enumerate(typed) if words_of(word)), 0)
    rule = " ".join(typed[start:])
    return rule[0].upper() + rule[1:] if typed[start].rstrip(",").replace("'", "").isalpha() else rule
