"""The signs that an order is meant for more than the job at hand."""

from __future__ import annotations

from hotctx.text import terms
from hotctx.text.directives.orders import DEFINITE, PASSING, POINTING, Order, clauses, order_in, until_errand, words_of
from hotctx.text.phrases import (
    CONDUCT_VERBS,
    FROM_NOW_ON,
    after,
    has_any,
    is_cjk_order,
    listed,
    opens_with,
    without_lead_in,
)

_CJK_FROM_NOW_ON = listed(
    """今後, これからは, 以後, 次回から, 次から, 以后, 今后, 从现在, 從現在, 从今, 從今, 往后, 앞으로, 이제부터,
    지금부터"""
)
_CJK_LEAD_IN = "请請记記住得另外还有好的对了，,：: "
_CJK_TO_THE_AGENT = listed("别, 记得, 你, 都用, 开始用, 起用, ようにして, 해 줘, 하지 마, 지마, 항상")
_CJK_ASKING = ("吗", "嗎", "呢", "怎么", "是否", "要不要", "可能")
# What people add to an order to say that it is how things are done, or that they have had to give it before.
_CUSTOM = listed(
    """team convention, our convention, house style, team rule, team policy, company policy, how we do it,
    how we do things, how we work, how i like it, how i work, do that here, do that in this repo, that goes for,
    this goes for, that applies to all, that applies to every, applies everywhere, standing rule, standing order,
    standing permission, standing instruction, general rule, general preference, not just this, not just now,
    not just here, not only this, not only now, and in general, every session, all future, future sessions,
    you keep, you always, i keep telling, i keep having to, how many times, i told you, i've told you, ive told you,
    say it again, tell you again, second time you, 2nd time you, third time you, 3rd time you"""
)
_PERMISSION = listed(
    """without asking, without my permission, without permission, without my approval, without approval,
    without my explicit, without explicit, without checking with me, without confirming, without being,
    without my consent, without my ok, without me asking, without telling me, without me having to, unless i,
    unless asked, unless explicitly, unless told, unless you, on your own, by yourself, on my behalf"""
)
_ON_REQUEST = listed("when i ask, when i say, when i tell, when i explicitly, if i ask, if i say, when asked")
_ASKING_FIRST = listed("ask before, ask me before, ask me first before, check with me before, confirm with me before")
# The things that an agent makes again and again, whatever it is building.
_WRITING = listed(
    """commit messages, pr titles, pr descriptions, branch names, your replies, your answers, your responses,
    your summaries, your explanations, your messages, your plans"""
)
_RECURRING_WORK = _WRITING + listed(
    """commits, in commit message, prs, pull requests, each commit, every commit, each pr, every pr, each push,
    every push, each task, every task, every change, every edit, every reply, every answer, every response"""
)
_OWN_WORK = listed("you write, you create, you make, you add, you generate, you touch, you open")
_WORK = (
    *_RECURRING_WORK,
    *listed(
        "commit, committing, push, pushing, pr, branch, git, rebase, lint, linter, tests, subagents, me, my, your, you"
    ),
)
_GIT_VERBS = listed("commit, push, amend, rebase, squash, merge, force, force-push, ask, lint")
_EACH_TIME = listed("whenever, every time, everytime, each time, any time, anytime")
_CONDITIONS = listed("when, before, after, if you, in this repo, in this project, for this repo, for this project")
_SCOLDING = listed("you, you've, no, stop, why, thanks, good, great, nice, ugh, wait, i, i'm, im")
_ASKING = listed("why, what, how, when do, where, which, should, shall, do we, do you, does, is, are, did, can we")
_PURPOSE = listed("so that, so we don't, so we dont, so we can, so we never, so i don't, so i can")
_EDITED = listed("edited, updated, modified, changed, touched, committed, pushed, amended, merged")


def rule(sentence: str, before: str, following: str) -> str | None:
    """`before` and `following` are the sentences around it."""
    words = words_of(sentence)
    if sentence.endswith(":") or has_any(words, PASSING) or ("until" in words and "always" not in words):
        return None
    if sentence.endswith(("?", "？")) and not has_any(words, ("can you", "could you")):
        return None
    if sentence.lstrip(_CJK_LEAD_IN).startswith(_CJK_FROM_NOW_ON):
        orders = is_cjk_order(sentence) or sentence.rstrip(".! ").endswith(("작성해", "사용해", "써"))
        orders = orders or any(cue in sentence for cue in _CJK_TO_THE_AGENT)
        return sentence if orders and not any(cue in sentence for cue in _CJK_ASKING) else None
    parts = clauses(sentence)
    said = [words_of(part) for part in parts]
    around = " ".join([*words, "|", *terms.words(before), "|", *terms.words(following)])
    is_custom = has_any(around.replace("can you", "").replace("could you", "").split(), _CUSTOM)
    for index, clause in enumerate(said):
        if index and opens_with(terms.words(parts[index]), _PURPOSE):
            break
        if _opens_rule(clause, said[index + 1 : index + 3]):
            ordering = (
                at for at in range(index, len(said)) if _holds_order(said[at]) or order_in(said[at], may_lean=True)
            )
            return until_errand(parts[index:], next(ordering, index + 1) - index + 1)
        # In the middle of a sentence, an order is more often one more requirement on the product.
        is_free = not index or opens_with(said[0], _SCOLDING) or has_any(clause, _WORK)
        if is_free and _stands(clause, " ".join(parts[index + 1 :]), is_custom=is_custom):
            return until_errand(parts[index:])
    return None


def _opens_rule(clause: list[str], later: list[list[str]]) -> bool:
    """A clause that says when or how long, with the order in it or after it."""
    if (rest := after(clause, FROM_NOW_ON)) is not None:
        rest, later = (rest, later) if rest else (later[0] if later else [], later[1:])
        if opens_with(rest, ("when you", "whenever you", "if you", "before you", "after you", "you're")):
            return bool(later) or len(rest) > 6
        rest = without_lead_in(after(rest, ("we should", "let", "you")) or rest)
        if opens_with(rest, ("when", "whenever", "if", "before", "after", "for", "on", "in")):
            return _holds_order(rest) or any(map(order_in, later[:1]))
        return bool(order_in(rest))
    if _recurs(clause):
        following = order_in(later[0], may_lean=True) if later else None
        return _holds_order(clause) or bool(following and (following.is_conduct or following.force != "plain"))
    is_of_work = len(clause) > 1 and (clause[1] in ("you", "this") or clause[1].endswith("ing"))
    return opens_with(clause, _CONDITIONS) and is_of_work and any(_stands(each, "") for each in later[:1])


def _recurs(clause: list[str]) -> bool:
    """As "whenever you add a flag", "when I ask a question" or "for any code you write"."""
    each_time = after(clause, _EACH_TIME)
    occasion = each_time or after(clause, ("when",)) or []
    if opens_with(occasion, ("i ask", "i say", "i tell you", "i give you", "i paste")):
        return True
    if occasion[:1] == ["you"] and len(occasion) > 2:
        is_work = occasion[1] in CONDUCT_VERBS or (bool(each_time) and occasion[1] in ("finish", "fix", "need"))
        return is_work and (bool(each_time) or occasion[2] not in DEFINITE)
    return opens_with(clause, listed("for all, for any, for every, in all, in any")) and has_any(clause, _OWN_WORK)


def _holds_order(clause: list[str]) -> bool:
    """People leave out the comma: "every time you finish a step commit it"."""
    for index in range(3, len(clause) - 1):
        is_begun = clause[index - 1] not in terms.FUNCTION_WORDS or clause[index - 1] in ("just", "please", "me", "it")
        takes_object = clause[index + 1] in DEFINITE or clause[index + 1] in ("me", "a", "an", "your", "sure")
        is_marked = clause[index] in ("always", "never", "don't", "dont", "please", "i") and order_in(clause[index:])
        if is_begun and (is_marked or (clause[index] in CONDUCT_VERBS and takes_object)):
            return True
    return opens_with(clause, FROM_NOW_ON) and bool(after(clause, FROM_NOW_ON))


def _stands(clause: list[str], rest: str, *, is_custom: bool = False) -> bool:
    """Whether a clause gives a standing order. `rest` is what follows it in its sentence."""
    if opens_with(clause, _ASKING):
        return False
    if opens_with(clause, _ASKING_FIRST):
        return not has_any(clause, ("this", "it"))
    habit = after(after(clause, ("we should", "we must", "we", "let")) or [], ("always", "never"))
    if opens_with(habit or [], _GIT_VERBS) or _forbids_editing(clause):
        return True
    if not (order := order_in(clause)):
        return False
    if _ends_lasting(clause, order) or (is_custom and _is_a_way_of_working(order)):
        return True
    if order.force == "always":
        return order.is_conduct or order.is_addressed or has_any(clause, _WORK)
    if order.force == "wish":
        return _is_preference(clause, order, rest)
    if order.force == "plain":
        is_each = has_any(clause, ("each", "every", "all", "any")) and has_any(clause, _RECURRING_WORK + _OWN_WORK)
        each_time = any(_recurs(clause[index:]) for index in range(2, len(clause)) if clause[index] != "when")
        on_request = clause[0] == "only" and has_any(clause, _ON_REQUEST)
        return order.is_conduct and (each_time or on_request or (is_each and _is_timed(clause)))
    if has_any(clause, _PERMISSION) or clause[-1] == "ever" or terms.words(rest)[:1] == ["ever"]:
        return order.is_conduct
    if has_any(clause, _RECURRING_WORK) and not has_any(clause, ("the", "these", "those")):
        return True
    if order.force == "quit":
        return order.is_conduct and order.is_general and clause[0] != "avoid"
    has_reason = opens_with(
        without_lead_in([*order.object[1:], *terms.words(rest)]), ("because", "since", "they", "it")
    )
    is_a_class = order.is_general and "".join(order.object[:1]).endswith("s") and "now" not in rest
    return order.is_conduct and is_a_class and has_reason and not has_any(terms.words(rest), ("are", "already"))


def _is_timed(clause: list[str]) -> bool:
    return has_any(clause, ("before each", "before every", "after each", "after every", *_OWN_WORK))


def _is_a_way_of_working(order: Order) -> bool:
    if order.force == "plain":
        return order.is_conduct and order.is_general and order.verb not in ("add", "make", "put", "change", "update")
    return order.force != "wish" or order.is_general


def _is_preference(clause: list[str], order: Order, rest: str) -> bool:
    if not order.is_general or order.object[0] in ("a", "an", "option", "not") or order.object[0].isdecimal():
        return False
    if opens_with(clause, ("prefer", "i always", "i generally", "i never want")):
        return len(order.object) > 1 and "here" not in clause
    each_time = has_any(terms.words(rest), ("whenever you",))
    return each_time or has_any(clause, _OWN_WORK + _WRITING)


def _ends_lasting(clause: list[str], order: Order) -> bool:
    """As in "keep your answers short from now on"."""
    if not any(" ".join(clause[-size:]) in FROM_NOW_ON for size in (2, 3, 4)):
        return False
    if has_any(clause, ("so", "can", "might", "may", "could", "will")):
        return False
    if clause[-1] in ("future", "time", "general"):  # "Add a test for the future" orders one thing, once.
        return order.is_conduct and (order.force != "plain" or order.verb not in ("make", "add", "keep", "be", "leave"))
    return True


def _forbids_editing(clause: list[str]) -> bool:
    never = has_any(clause, ("should never be", "must never be")) or (has_any(clause, ("not be",)) and "ever" in clause)
    return never and has_any(clause, tuple(f"be {verb}" for verb in _EDITED)) and clause[0] not in POINTING
