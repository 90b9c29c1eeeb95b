"""Rules that the agent is asked to write down: "add to CLAUDE.md that...", "..., and save that to memory"."""

from hotctx.text import terms
from hotctx.text.directives.orders import PASSING, POINTING, clauses, order_in, until_errand, words_of
from hotctx.text.phrases import has_any, listed, opens_with

_FILES = listed(
    """claude.md, claude.local.md, claude/claude.md, agents.md, agent.md, gemini.md, claude md, agents md,
    claude/rules"""
)
# "In memory" alone is where a program keeps things.
_PLACES = _FILES + listed(
    """your memory, your memories, memory file, project memory, your instructions, project instructions,
    agent instructions, instructions file, your rules, rules file, project rules, repo rules, save to memory,
    add to memory, commit to memory, save in memory, that to memory, this to memory, memorize,
    memorise, remember this, remember for, remember that for"""
)
_ADDING = listed(
    """add, addition, append, note, put, write, record, save, persist, stick, jot, capture, mention, document, store,
    remember, memorize, memorise, include, needs a, needs to say, should say, should live, should go, belongs,
    that in, this in, one more for"""
)
_CHANGING = listed("update, edit, amend, change, tweak, adjust, extend, modify, make")
_CJK_ADDING = ("追加", "追記", "書", "記載", "写", "加", "记", "추가", "적어", "넣어", "기록")
_CJK_NORMS = ("こと", "必ず", "常に", "ない", "禁止", "不要", "必须", "都要", "别", "항상", "반드시", "말 것", "지 마")
_QUESTIONS = listed(
    "why, what, how, where, which, who, should, shall, do, does, did, is, are, was, have, has, would it"
)
_DOUBTS = listed(
    """check if, whether, worth, don't add, dont add, do not add, don't put, no need, i added, i updated, how do we,
    how do i, how can we, how can i"""
)
_LEADING_IN = frozenset(listed("that, to, so, saying, says, say, stating, like, about, :, -, --, –, —, ->, =>"))
_NEGATING = listed("not, never, no, don't, dont, doesn't, doesnt, shouldn't, shouldnt, mustn't, won't, avoid, stop")
_LEAD_WORDS = 8
_NORMS = listed(
    """always, never, should, shouldn't, shouldnt, must, need to, needs to, have to, has to, don't, dont, do not,
    not to, prefer, instead of, rather than, from now on, going forward, before committing, before pushing"""
)
_HABITS = listed("when i, when you, whenever, you stop, you run, you use, you ask, you check, you only")
# These say what to do to the file, and not what the file is to say.
_EDITING = listed(
    """mention, say, state, include, reflect, describe, explain, document, list, match, add, remove, fix, point, link,
    note, cover, show, be, make, have, clarify, specify, put that, write that, tell, remind, instruct, update, change,
    delete, rewrite, should say, should mention, needs to, commit the, push, open a"""
)
_MERE_HOPE = listed("forget, lose, again, happen, know, knows, remember, anymore, no longer, keep saying, repeat")


def asks_to_note(sentence: str) -> bool:
    words = words_of(sentence)
    if not has_any(words, _PLACES) or opens_with(words, _QUESTIONS) or has_any(words, _DOUBTS):
        return False
    return adds(sentence) or has_any(words, _CHANGING) or (opens_with(words, _FILES) and ": " in sentence)


def adds(sentence: str) -> bool:
    return has_any(terms.words(sentence), _ADDING) or any(verb in sentence for verb in _CJK_ADDING)


def rule(sentence: str, before: str, following: str) -> str | None:
    """What is to be noted: it follows the place, stands before it, or is what "this" points to."""
    if not asks_to_note(sentence):
        return None
    if any(verb in sentence for verb in _CJK_ADDING):
        told = sentence.replace("：", ": ").partition(": ")[2] or following
        return told if any(norm in told for norm in _CJK_NORMS) else None
    typed = sentence.split()
    end = next(size for size in range(1, len(typed) + 1) if has_any(words_of(" ".join(typed[:size][-4:])), _PLACES))
    *earlier, request = clauses(" ".join(typed[:end]))
    if told := _after(typed, end, is_added=adds(" ".join(typed[: end + 1]))) or _within(request.split()):
        return told
    if sentence.endswith(":"):
        return following if _is_norm(following, is_dictated=adds(sentence)) else None
    if POINTING.isdisjoint(words_of(request)):
        return None
    starts = (" ".join(earlier[start:]) for start in range(len(earlier)))
    found = next((text for text in (*starts, following, before) if _is_norm(text) and text[-1] != "?"), None)
    return found and until_errand(clauses(found))


def _after(typed: list[str], end: int, *, is_added: bool) -> str:
    """As in "add to CLAUDE.md that we never squash". `end` is where the name of the place ends."""
    for start in range(end, min(len(typed), end + _LEAD_WORDS)):
        lead, told = typed[start - 1].lower(), until_errand(clauses(" ".join(typed[start:])))
        if has_any(words_of(" ".join(typed[end:start])), _NEGATING):
            break  # What follows would say the opposite without it.
        if opens_with(words_of(told), ("not to", "never to", "to not")):
            ban = f"Don't {' '.join(told.split()[2:])}"
            return ban if _is_norm(ban) else ""
        if lead in _LEADING_IN or lead.endswith((":", ",")):
            if _is_norm(told, is_dictated=is_added and (lead == "that" or lead.endswith((":", ">")))):
                return told
        elif start == end and _is_norm(told) and opens_with(words_of(told), _NORMS + _HABITS + ("we",)):
            return told
    return ""


def _within(request: list[str]) -> str:
    """As in "add a note that we never squash to CLAUDE.md"."""
    end = max((index for index, word in enumerate(request) if word.lower() in ("to", "in", "into")), default=0)
    first_no = next((index for index, word in enumerate(request) if has_any(words_of(word), _NEGATING)), end)
    starts = (index + 1 for index, word in enumerate(request[: min(end, first_no)]) if word.lower() in _LEADING_IN)
    return next(filter(_is_norm, (" ".join(request[start:end]) for start in starts)), "")


def _is_norm(text: str, *, is_dictated: bool = False) -> bool:
    """What is dictated in so many words needs no wording of its own that makes it a rule."""
    words = words_of(text)
    if len(words) < (2 if is_dictated else 3) or words[0] in POINTING | _LEADING_IN or opens_with(words, _EDITING):
        return False
    if (
        has_any(words[:6], ("them", "those", "these"))
        or has_any(words, PASSING + _FILES)
        or has_any(words[:6], _MERE_HOPE)
    ):
        return False
    if is_dictated or has_any(words[:_LEAD_WORDS], _NORMS) or opens_with(words, _HABITS):
        return True
    return any(order_in(words_of(clause)) for clause in clauses(text)[:2])
