"""Which kind a fact is, by its wording."""

import re

from hotctx.text import grammar, terms
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import ORDER_VERBS, is_cjk_order, listed, opens_with, without_lead_in

# These patterns are for a statement's words, joined by spaces.
_ABOUT_USER = Pattern(r"(?:my (?:name is|time ?zone)|i am an?|i'm an?|i work|i live)\b")
# "For now" names no end, and "today we moved" tells of something that lasts.
_FOR_A_DAY = Pattern(
    r"^(?:today|tonight) (?:\S+ ){0,4}(?:is|are|am|i'm|we're)\b|^(?:for today|(?:in |for )?this session)\b",
    r"\b(?:for today|this session)$|^(?:i'm |i am |we're )?(?:currently )?working on\b",
)
_RULE_OPENING = Pattern(
    r"(?:always|never|don'?t|do not|from now on|going forward|in (?:the )?future|(?:whenever|every time) you"
    r"|i (?:prefer|like|dislike|hate|want|don't (?:want|like)|always|never)|i'd (?:like|rather)"
    r"|we (?:always|never|prefer)|you (?:should|must|may|can)|(?:the )?user (?:prefers|wants|likes))\b"
)
_OF_A_PERSON = Pattern(
    r"(?:works|leads|owns|reviews|manages|maintains|prefers|likes|wants|approves|joined|knows|reports to"
    r"|is (?:in charge|responsible|on (?:call|leave|vacation|holiday)|away|out|my|based)"
    r"|(?:is|from) (?:\S+ ){0,4}(?:lead|manager|engineer|developer|designer|owner|maintainer|reviewer|contact|boss"
    r"|colleague|teammate|architect|analyst|admin|founder|director|cto|ceo|pm|dba))\b"
)
_VITAL_LABELS = listed("important, critical, vital, warning, caution, danger, 重要, 중요")
_RULE_LABELS = listed("rule, preference, convention, style")
_PLAYBOOK_LABELS = listed("runbook, playbook, procedure, checklist, steps, recipe, how to, 手順, 步骤")
_CONDITIONS = listed("when, whenever, before, after, if, in, for, on, while, unless")
# No statement begins with these, as "Store credit expires" and "Test data lives" do with theirs.
_ONLY_VERBS = listed("add, ask, avoid, be, do, ensure, explain, follow, give, indent, keep, make, prefer, put, tell")
# These begin the name of a thing about as often as an order.
_ALSO_NOUNS = listed(
    """branch, call, change, commit, deploy, flag, install, list, log, merge, print, pull, push, return, review, search,
    sort, stage, start, state, store, test, update, work"""
)
_COMPOUNDS = listed("run time, run times, use case, use cases, write access, read access, sign in, sign up, log in")


def kind_of(text: str) -> str:
    words = _words(text)
    label = re.split("[:：]", text)[0].strip("*_ ").lower()
    if label in _VITAL_LABELS or _ABOUT_USER.match(" ".join(words)):
        return "vital"
    if _FOR_A_DAY.search(" ".join(words)):
        return "session"
    if _is_playbook(text, label, words):
        return "playbook"
    if _is_about_a_person(text.split(), words):
        return "person"
    clauses = list(filter(None, map(_words, re.split(r"[,;:.] | - | \(", text))))
    is_order = any(map(_is_order, clauses[: 2 if opens_with(words, _CONDITIONS) else 1]))
    return "directive" if label in _RULE_LABELS or is_order or is_cjk_order(text) else "project"


def _words(text: str) -> list[str]:
    return without_lead_in(terms.words(text))


def _is_order(words: list[str]) -> bool:
    if _RULE_OPENING.match(" ".join(words)):
        return True
    verb, following, *_ = [*words, "", ""]
    if verb not in ORDER_VERBS or opens_with(words, _COMPOUNDS):
        return False
    if verb in _ONLY_VERBS or (verb != "no" and following in terms.FUNCTION_WORDS - grammar.AUXILIARIES):
        return True
    if verb in _ALSO_NOUNS and not following.endswith(("s", "ed", "ly", "thing")):
        return False
    place = grammar.verb_at(words)
    return place is None or "to" in words[1:place]


def _is_playbook(text: str, label: str, words: list[str]) -> bool:
    if label.endswith(_PLAYBOOK_LABELS) or opens_with(words, _PLAYBOOK_LABELS):
        return True
    is_rule = _RULE_OPENING.match(" ".join(words)) or (opens_with(words, _CONDITIONS) and ":" not in text)
    in_steps = "then" in words and "," in text and not is_rule
    return in_steps or bool(re.search(r"1[.)] .*2[.)] ", text)) or (words[:1] == ["to"] and len(words) > 3)


def _is_about_a_person(typed: list[str], words: list[str]) -> bool:
    is_name = [word.istitle() or word.startswith("@") for word in typed]
    if opens_with(words, ("ask", "ping", "contact", "email")):
        return any(is_name[1:2])
    names = [*is_name, False].index(False)
    if not 1 <= names <= 3 or not words or words[0] in terms.FUNCTION_WORDS | ORDER_VERBS | {"always", "never", "user"}:
        return False
    return bool(_OF_A_PERSON.match(" ".join(terms.words(" ".join(typed[names:])))))
