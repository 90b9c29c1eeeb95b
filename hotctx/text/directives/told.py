"""Facts that the agent is told to remember: "remember that staging is on 5433"."""

from hotctx.text import grammar, terms
from hotctx.text.directives.orders import PASSING, POINTING, clauses, until_errand, words_of
from hotctx.text.phrases import after, has_any, listed, opens_with

_ASKING = listed(
    """remember, remember that, remember this, remember for later, remember for next time, remember for the future,
    don't forget that, dont forget that, do not forget that, make a note that, make a note, take note that,
    for later, for future reference, for the record"""
)
# Beside a request, these bring up something that matters to that request alone.
_REMINDING = listed("keep in mind, keep in mind that, bear in mind, bear in mind that, don't forget, dont forget")
# "Note that" more often points out a fault, so it counts only alone, and before a place or a name.
_PLACING = listed(
    """is on, is at, is called, is named, are on, are at, lives in, lives on, lives at, live in, listens on, runs on,
    is hosted, is stored, are stored"""
)
_FAULTS = listed("bug, bugs, error, errors, problem, issue, typo, crash, fault, mistake, wrong, line, twice, top")
# "Remember" begins the name of a feature too.
_CONTROLS = listed("button, checkbox, toggle, option, feature, link, command, functionality")
_OF_THE_USER = listed("i prefer, i like, i dislike, i hate, i don't like, i use, i work, i live, i am a, i'm a")
_OF_CONDUCT = listed("i, we, you, always, never, should, must, don't, not, only, need, needs, prefer, prefers")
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
    if opens_with(words, _NO_SUBJECT) and not opens_with(words, _THIS_PROJECT + _OF_THE_USER):
        return None
    if typed[size - 1].lower() == "remember" and has_any(words[:2], _CONTROLS):
        return None
    if _points_out(" ".join(typed[:size])) and (has_any(words, _FAULTS) or not has_any(words, _PLACING)):
        return None
    if told != said and not is_asked(" ".join(typed[:size]), is_alone=False):
        return None
    return told if grammar.verb_at(words) is not None else None


def is_statement(text: str) -> bool:
    """Whether it says how something is, and not how to work."""
    words = terms.words(text)
    return grammar.verb_at(words) is not None and not has_any(words, _OF_CONDUCT)


def is_asked(lead: str, *, is_alone: bool = True) -> bool:
    """Whether these words ask to remember what follows, and say no more."""
    words = words_of(lead)
    phrase = " ".join(after(words, _POLITELY) or words)
    is_reminder = phrase in _REMINDING or _points_out(lead)
    return phrase in _ASKING or (is_alone and is_reminder) or lead.strip("：:，,、 ") in _CJK_BEFORE


def _points_out(lead: str) -> bool:
    words = terms.words(lead)
    return words[-2:] == ["note", "that"] and words_of(lead) == ["that"]


def _in_cjk(sentence: str) -> str | None:
    before = (sentence.removeprefix(cue) for cue in _CJK_BEFORE if sentence.startswith(cue))
    behind = (sentence.removesuffix(cue) for cue in _CJK_BEHIND if sentence.endswith(cue))
    told = next(before, next(behind, "")).strip("：:，,、 ")
    # 记住密码 and 记住我 are the "remember me" of a login form.
    is_other = told.startswith(("密码", "密碼", "我功能", "登录")) or told.endswith(("?", "？", "吗"))
    return told if len(told) >= _MIN_CJK and not is_other else None
