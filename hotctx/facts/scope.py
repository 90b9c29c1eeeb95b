"""Whether a rule is for every project, by its wording. A wrong yes reaches them all, so doubt means no."""

import os
import re
from itertools import takewhile

from hotctx.text import terms
from hotctx.text.directives import orders
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import CONDUCT_VERBS, has_any, is_cjk_order, listed, without_duration

_EVERYWHERE = Pattern(r"\b(?:every|all|any)(?: of)?(?: my)? (?:projects?|repos?|repository|repositories)\b")
_THIS_PROJECT = Pattern(
    r"\b(?:(?:this|our|the current) (?:repo|repository|project|code ?base|monorepo|workspace|app|application|service"
    r"|package|library|crate|module|folder|directory|site|api|team|fork)|here|(?:project|repo)-specific"
    r"|the \S+ (?:service|microservice|app|module|crate|table|endpoint))\b",
    r"(?:这个|這個|本|此|该|当前)(?:项目|仓库|專案)|(?:この|本)(?:プロジェクト|リポジトリ)|이 (?:프로젝트|저장소|레포)",
)
_CHOOSING = listed("use, prefer, avoid, favor, favour, indent")  # A tool or a style, which no list could name.
# What every project has, and how one may speak of it. Any other word may name a thing of this one.
_EVERYDAY = (CONDUCT_VERBS - {"address", "deploy", "document", "stage"}) | frozenset(
    """answer reply response explanation summary message question plan reasoning tone language prose task step diff code
    docstring doc documentation readme changelog file lockfile lock line function variable type import export style
    indentation tab space semicolon emoji linter formatter build bug error warning cause dependency package library
    secret credential password command script git main master pr request history production database unit sentence
    character word bullet point list co-author trailer output permission approval short long small large new unused
    dead concise brief terse simple clear plain direct honest careful polite formal fail trail unsure first last
    standard atomic green up-to-date imperative user i english french german spanish italian dutch portuguese
    russian chinese japanese korean british american us python typescript javascript rust go java markdown yaml json
    sql github claude ai ci todo
    """.split()  # noqa: SIM905
)
_CJK_CONDUCT = Pattern("回答|回复|回覆|返答|返信|解释|説明|提交|コミット|注释|コメント|答え|답변|대답|설명|커밋|주석")
_PARTICULAR = Pattern(r"\w[_.]\w|\w/|\b(?:we|our|port|version)\b")
_QUALIFYING = Pattern(r"\w{3,}(?:ed|ly)$|\d+$")
_PLACE = Pattern(r" (?:(?<!instead )of|on|to|in|from|at) ")
_LABEL = Pattern(r"^\W*(?:rule|preference|style)\W*:")


def is_global(text: str, root: str, *, was_chosen: bool = False) -> bool:
    """Only a plain order on the agent's own conduct is, or a fact that `was_chosen` as one for every session."""
    if _EVERYWHERE.search(text):
        return True
    if names_project(text, root):
        return False
    if is_cjk_order(text):
        return was_chosen or bool(_CJK_CONDUCT.search(text))
    return was_chosen or (_orders_conduct(_LABEL.sub("", text)) and not _names_a_thing(_LABEL.sub("", text)))


def names_project(text: str, root: str) -> bool:
    """By "this repo", by its folder's name, or by one of its paths."""
    name = os.path.basename(root).lower()
    if _THIS_PROJECT.search(text) or has_any(terms.words(text), (f"in {name}", f"for {name}", f"{name} repo")):
        return True
    paths = re.findall(r"(?<![\w./~-])\w[\w.-]*/[\w./-]*", text, re.ASCII)
    return any(os.path.lexists(os.path.join(root, path.rstrip("."))) for path in paths)


def _orders_conduct(text: str) -> bool:
    words = orders.words_of(text)
    if has_any(words, orders.PASSING) or not orders.stands_alone(text):
        return False
    clauses = orders.clauses(without_duration(text))
    order = next(filter(None, (orders.order_in(orders.words_of(clause)) for clause in clauses[:2])), None)
    if order is None:
        return False
    named = takewhile(lambda word: word not in ("that", "which"), order.object)
    matter = [word for word in named if word not in terms.FUNCTION_WORDS and not _QUALIFYING.match(word)]
    is_choice = order.verb in _CHOOSING or has_any(words[:3], (*_CHOOSING, "i like", "i hate"))
    if is_choice and not order.verb.endswith("ing"):  # "Avoid touching" is about what follows.
        _, *places = _PLACE.split(" ".join(order.object))
        return all(_is_everyday(word) for word in " ".join(places).split() if word in matter)
    is_conduct = (order.is_conduct and _is_everyday(order.verb)) or order.force == "wish" or order.object[:1] == ["me"]
    return is_conduct and all(map(_is_everyday, matter[:2]))


def _names_a_thing(text: str) -> bool:
    """As "the ledger tables", "Redis for caching", "node 20" and "db-stg.example.com" do."""
    named = re.findall(r"(?<=[\w,] )[A-Z]\w+|(?<=\bthe )\w+|(?<=\bfor )(?!the |an? |all |every )\w+", text)
    versioned = re.findall(r"\b[Uu]se ([a-z]+) v?\d", text)
    return bool(_PARTICULAR.search(text)) or not all(_is_everyday(word.lower()) for word in named + versioned)


def _is_everyday(word: str) -> bool:
    """In any form: "commits", "branches", "committing", "deleting"."""
    root = re.sub(r"(?:i?es|s|ing)$", "", word)
    return word in _EVERYDAY or (root != word and not _EVERYDAY.isdisjoint((root, root[:-1], f"{root}e", f"{root}y")))
