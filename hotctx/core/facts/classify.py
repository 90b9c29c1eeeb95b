"""Which kind a fact is, by its wording."""

from hotctx.core.language import terms
from hotctx.core.language.phrases import CJK_ORDERS, ORDER_VERBS, has_any, listed, opens_with, without_lead_in

_VITAL_LABELS = ("important", "critical", "vital", "warning", "caution", "danger", "重要", "중요")
_RULE_LABELS = ("rule", "preference", "convention", "style")
_PLAYBOOK_LABELS = ("runbook", "playbook", "procedure", "checklist", "steps", "recipe", "how to", "手順", "步骤")
_ABOUT_USER = ("my name is", "i am a", "i am an", "i'm a", "i'm an", "i work", "i live", "my timezone", "my time zone")
_PASSING = listed("today, tonight, for now, for today, right now, this session, in this session, for this session")
_PASSING_ENDS = ("for now", "for today", "this session")
_UNDER_WAY = listed("currently working, working on, i'm working on, i am working on, we're working on, i'm currently")
_RULE_OPENINGS = (
    *("always", "never", "don't", "dont", "do not", "from now on", "going forward", "in future", "in the future"),
    *("i prefer", "i like", "i dislike", "i hate", "i want", "i don't want", "i don't like", "i'd like", "i'd rather"),
    *("i always", "i never", "we always", "we never", "we prefer", "you should", "you must", "you may", "you can"),
    *("the user prefers", "user prefers", "the user wants", "the user likes", "whenever you", "every time you"),
)
_CONDITIONS = ("when", "whenever", "before", "after", "if", "in", "for", "on", "while", "unless")
_FINITE = frozenset(
    "is are was were has have had can can't will takes take lives live runs uses goes needs fails returns".split()  # noqa: SIM905
)
_STATED = frozenset({"that", "if", "when", "whether", "what", "which", "sure", "it", "they", "you", "i", "we", "to"})
_OF_A_PERSON = (
    *("works", "leads", "owns", "reviews", "manages", "maintains", "prefers", "likes", "wants", "approves", "joined"),
    *("reports to", "is in charge", "is responsible", "is on call", "is on leave", "is on vacation", "is away"),
    *("is on holiday", "is out", "is my", "is based", "knows"),
)
_ROLES = (
    *("lead", "manager", "engineer", "developer", "designer", "owner", "maintainer", "reviewer", "contact", "boss"),
    *("colleague", "teammate", "architect", "analyst", "admin", "founder", "director", "cto", "ceo", "pm", "dba"),
)


def kind_of(text: str) -> str:
    words = without_lead_in(terms.words(text))
    label = text.replace("：", ":").partition(":")[0].strip("*_ ").lower()
    if label in _VITAL_LABELS or opens_with(words, _ABOUT_USER):
        return "vital"
    if opens_with(words, _PASSING + _UNDER_WAY) or has_any(words[-2:], _PASSING_ENDS):
        return "session"
    if _is_playbook(text, label, words):
        return "playbook"
    if _is_about_a_person(text, words):
        return "person"
    condition, comma, rest = text.partition(", ")
    if comma and opens_with(terms.words(condition), _CONDITIONS) and _is_order(without_lead_in(terms.words(rest))):
        return "directive"
    is_rule = label in _RULE_LABELS or _is_order(words) or any(cue in text for cue in CJK_ORDERS)
    return "directive" if is_rule else "project"


def _is_order(words: list[str]) -> bool:
    if opens_with(words, _RULE_OPENINGS):
        return True
    # "Test data lives in ..." begins with a noun.
    finite = next((index for index, word in enumerate(words[:4]) if index and word in _FINITE), None)
    return bool(words) and words[0] in ORDER_VERBS and (finite is None or not _STATED.isdisjoint(words[1:finite]))


def _is_playbook(text: str, label: str, words: list[str]) -> bool:
    if label.endswith(_PLAYBOOK_LABELS) or opens_with(words, _PLAYBOOK_LABELS):
        return True
    numbered = ("1. " in text and "2. " in text) or ("1) " in text and "2) " in text)
    in_steps = (
        "then" in words and not opens_with(words, _RULE_OPENINGS) and (":" in text or words[0] not in _CONDITIONS)
    )
    return numbered or (words[:1] == ["to"] and len(words) > 3) or (in_steps and "," in text)


def _is_about_a_person(text: str, words: list[str]) -> bool:
    typed = text.split()
    if opens_with(words, ("ask", "ping", "contact", "email")):
        return len(typed) > 1 and (typed[1].istitle() or typed[1].startswith("@"))
    names = next((index for index, word in enumerate(typed) if not (word.istitle() or word.startswith("@"))), 0)
    if not 1 <= names <= 3 or not words or words[0] in terms.FUNCTION_WORDS | ORDER_VERBS | {"always", "never", "user"}:
        return False
    rest = terms.words(" ".join(typed[names:]))
    return opens_with(rest, _OF_A_PERSON) or (opens_with(rest, ("is", "from")) and has_any(rest[:6], _ROLES))
