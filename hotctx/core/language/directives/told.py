"""Facts that the agent is told to remember: "remember that staging is on 5433"."""

from __future__ import annotations

from hotctx.core.language import grammar, terms
from hotctx.core.language.directives.orders import PASSING, POINTING, clauses, until_errand, words_of
from hotctx.core.language.phrases import after, has_any, listed, opens_with

_ASKING = listed(
    """remember, remember that, remember this, remember for later, remember for next time, remember for the future,
    don't forget that, dont forget that, do not forget that, make a note that, make a note, take note that,
    for later, for future reference, for the record"""
)
# Beside a request, these bring up something that matters to that request alone.
_REMINDING = listed("keep in mind, keep in mind that, bear in mind, bear in mind that, don't forget, dont forget")
_POLITELY = listed("can you, could you, can you please, could you please, i want you to, you should, by the way")
_MAX_ASKING = 9
_NO_SUBJECT = (*POINTING, *listed("to, me, when, how, what, why, where, if, you, it's, they, he, she, i, and"))
_THIS_PROJECT = listed("this repo, this repository, this project, this codebase")
_UNSETTLED = listed("broken, failing, fails, still, yesterday, earlier, just, again, last time")
_CJK_BEFORE = ("请记住", "請記住", "记住", "記住", "记一下", "覚えておいて", "기억해줘", "기억해")
_CJK_BEHIND = listed(
    """ことを覚えておいてください, ことを覚えておいて, と覚えておいてください, と覚えておいて, 覚えておいてください,
    覚えておいて, 기억해 주세요, 기억해 줘, 기억해줘, 기억해"""
)
_MIN_CJK = 6


def fact(sentence: str, *, is_alone: bool) -> str | None:
    """`is_alone`: the prompt has no other sentence."""
    if not sentence.isascii() and (told := _in_cjk(sentence.rstrip("。！!. "))):
        return told
    typed = sentence.split()
    sizes = range(min(len(typed), _MAX_ASKING), 0, -1)
    size = next((size for size in sizes if is_asked(" ".join(typed[:size]), is_alone=is_alone)), 0)
    if not size or (sentence.endswith("?") and not opens_with(words_of(sentence), _POLITELY)):
        return None
    said = " ".join(typed[size:]).rstrip("?")
    told = until_errand(clauses(said))
    words = terms.words(told)
    if not words or has_any(words, PASSING + _UNSETTLED):
        return None
    if opens_with(words, _NO_SUBJECT) and not opens_with(words, _THIS_PROJECT):
        return None
    if told != said and not is_asked(" ".join(typed[:size]), is_alone=False):
        return None
    return told if grammar.verb_at(words) is not None else None


def is_asked(lead: str, *, is_alone: bool = True) -> bool:
    """Whether these words ask to remember what follows, and say no more."""
    words = words_of(lead)
    phrase = " ".join(after(words, _POLITELY) or words)
    return phrase in _ASKING or (is_alone and phrase in _REMINDING) or lead.strip("：:，,、 ") in _CJK_BEFORE


def _in_cjk(sentence: str) -> str | None:
    before = (sentence.removeprefix(cue) for cue in _CJK_BEFORE if sentence.startswith(cue))
    behind = (sentence.removesuffix(cue) for cue in _CJK_BEHIND if sentence.endswith(cue))
    told = next(before, next(behind, "")).strip("：:，,、 ")
    # 记住密码 and 记住我 are the "remember me" of a login form.
    is_other = told.startswith(("密码", "密碼", "我功能", "登录")) or told.endswith(("?", "？", "吗"))
    return told if len(told) >= _MIN_CJK and not is_other else None
