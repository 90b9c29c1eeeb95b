"""Which kind a fact is, and whose, by its wording."""

import os

from hotctx.text import grammar, terms
from hotctx.text.phrases import ORDER_VERBS, has_any, is_cjk_order, listed, opens_with, without_lead_in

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
# No statement begins with these, as "Store credit expires" and "Test data lives" do with theirs.
_ONLY_VERBS = listed(
    "add, always, ask, avoid, be, do, ensure, explain, follow, give, indent, keep, make, prefer, put, tell, treat, try"
)
# These begin the name of a thing about as often as an order.
_ALSO_NOUNS = listed("branch, commit, deploy, flag, list, log, merge, print, return, search, sort, state, store, test")
_ONLY_PAST = listed("became, began, broke, came, fell, gave, got, grew, ran, rose, took, went")
_AFTER_PAST = listed("after, again, at, during, in, last, on, overnight, since, to, today, yesterday")
_HOW_OFTEN = listed("hourly, daily, nightly, weekly, monthly, overnight")
_PROJECT_NOUNS = listed("repo, repository, project, codebase, code base, monorepo, workspace")
_PARTS = listed("app, application, service, package, library, crate, module, folder, directory, site, api, team, fork")
_NAMED_PARTS = listed("service, microservice, app, module, crate, table, endpoint")  # As in "the orders service".
_THIS_PROJECT = (
    *(f"{which} {noun}" for which in ("this", "our", "the current") for noun in _PROJECT_NOUNS + _PARTS),
    *("here", "project-specific", "repo-specific"),
)
_CJK_THIS_PROJECT = listed(
    """这个项目, 本项目, 此项目, 该项目, 当前项目, 这个仓库, 本仓库, 這個專案, 本專案, このプロジェクト, このリポジトリ,
    本プロジェクト, 이 프로젝트, 이 저장소, 이 레포"""
)
_EVERYWHERE = listed("every project, all projects, any project, all my projects, every repo, all repos, any repo")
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
    is_rule = (
        label in _RULE_LABELS or _is_order(without_lead_in(terms.words(_first_clause(text)))) or is_cjk_order(text)
    )
    return "directive" if is_rule else "project"


def _first_clause(text: str) -> str:
    """With any "please," before it."""
    for mark in (", ", "; ", ": ", ". ", " - ", " ("):
        head = text.partition(mark)[0]
        text = head if len(head.split()) > 2 or (mark == ", " and len(without_lead_in(terms.words(head))) > 1) else text
    return text


def _is_order(words: list[str]) -> bool:
    if opens_with(words, _RULE_OPENINGS):
        return True
    if not words or words[0] not in ORDER_VERBS:
        return False
    if words[0] in _ONLY_VERBS or (words[0] != "no" and not terms.FUNCTION_WORDS.isdisjoint(words[1:2])):
        return True
    if _tells_of_a_thing(words):
        return False
    # "Run make before a commit" has no subject, though "run" could be one.
    verb = grammar.verb_at(words)
    return verb is None or (verb == 1 and words[1] not in ("is", "are", "was", "has")) or "to" in words[1:verb]


def _tells_of_a_thing(words: list[str]) -> bool:
    """Two nouns and a verb. Some of these could be orders, but a wrong directive would reach every project."""
    if len(words) < 3:
        return False
    first, noun, verb, after = (*words, "")[:4]
    if noun.endswith(("s", "ed", "ly", "thing")):
        return False
    if verb in _ONLY_PAST:
        return first in (*_ALSO_NOUNS, "run")
    if first not in _ALSO_NOUNS:
        return False
    if verb.endswith("ed") and not verb.endswith("eed"):
        return after in _AFTER_PAST  # Not as in "log input received from users".
    return verb.endswith("s") and after in (*_HOW_OFTEN, "up", "down")


def is_of_project(text: str, root: str) -> bool:
    """Whether its words tie it to the project at `root`: "this repo", the project's name, or one of its paths."""
    words = terms.words(text)
    if has_any(words, _EVERYWHERE):
        return False
    if has_any(words, _THIS_PROJECT) or any(phrase in text for phrase in _CJK_THIS_PROJECT):
        return True
    name = os.path.basename(root).lower()
    if has_any(words, (f"in {name}", f"for {name}", *(f"{name} {noun}" for noun in _PROJECT_NOUNS))):
        return True
    if any(word == "the" and noun in _NAMED_PARTS for word, noun in zip(words, words[2:], strict=False)):
        return True
    paths = (word.rstrip(".").strip("`'\"(),;:") for word in text.split() if "/" in word)
    inside = (path for path in paths if path[:1].isalnum() and path.isascii())
    return any(os.path.lexists(os.path.join(root, path)) for path in inside)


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
