"""The signs that an order is meant for more than the job at hand.

The patterns here are for a clause's words, in lower case and joined by spaces.
"""

from hotctx.text import terms
from hotctx.text.directives.orders import DEFINITE, PASSING, Order, clauses, order_in, until_errand, words_of
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import CONDUCT_VERBS, FROM_NOW_ON, after, has_any, is_cjk_order, listed, opens_with

_CJK_FROM_NOW_ON = Pattern(
    r"[请請记記住得另外还有好的对了，,：: ]{0,9}"
    r"(?:今後|これからは|以後|次回から|次から|以后|今后|从现在|從現在|从今|從今|往后|앞으로|이제부터|지금부터)"
)
_CJK_TO_THE_AGENT = Pattern(r"别|记得|你|都用|开始用|起用|ようにして|해 줘|하지 마|지마|항상|(?:작성해|사용해|써)\W*$")
_CJK_ASKING = Pattern("吗|嗎|呢|怎么|是否|要不要|可能")
# What people add to an order to say that it is how things are done, or that they have had to give it before.
_CUSTOM = listed(
    """team convention, our convention, house style, team rule, team policy, company policy, how we do it,
    how we do things, how i like it, do that here, do that in this repo, that goes for, this goes for,
    that applies to all, that applies to every, applies everywhere, standing rule, standing order, standing permission,
    standing instruction, general rule, general preference, not just this, not just now, not just here, not only this,
    not only now, and in general, every session, all future, future sessions, you keep, you always, i keep telling,
    i keep having to, how many times, i told you, i've told you, ive told you, say it again, tell you again"""
)
_PERMISSION = Pattern(
    r"\bwithout (?:my )?(?:asking|permission|approval|explicit|consent|ok|confirming|being|telling me|checking with me"
    r"|me (?:asking|having to))|\bunless (?:i|asked|explicitly|told|you)\b|on your own|by yourself|on my behalf| ever$"
)
# Rules that have no order's form.
_STANDING = Pattern(
    r"^(?:ask(?: me)?(?: first)?|(?:check|confirm) with me) before (?!.*\b(?:this|it)\b)",
    r"^(?:we(?: should| must)?|let) (?:always|never) (?:commit|push|amend|rebase|squash|merge|force|ask|lint)\b",
    r"\b(?:should|must) (?:never|not(?=.* ever\b)) be (?:edited|updated|modified|changed|touched|committed|pushed)\b",
)
# The things that an agent makes again and again, whatever it is building.
_WRITING = Pattern(
    r"\b(?:commit messages|pr (?:titles|descriptions)|branch names|you (?:write|create|make|add|generate|touch|open)"
    r"|your (?:replies|answers|responses|summaries|explanations|messages|plans))\b"
)
_ROUTINE = Pattern(
    r"\b(?:commits|in commit message|prs|pull requests|(?:each|every) (?:commit|pr|push|task)"
    r"|every (?:change|edit|reply|answer|response))\b"
)
_OF_WORK = listed("commit, committing, push, pushing, pr, branch, git, rebase, lint, linter, tests, me, my, your, you")
_EACH_TIME = listed("whenever, every time, everytime, each time, any time, anytime")
_ON_REQUEST = Pattern(r"only .*\b(?:when|if) (?:i (?:ask|say|tell|explicitly)|asked)\b")
_WHILE_WORKING = Pattern(r"(?:when|before|after|if) (?:you|this|\w+ing)\b|(?:in|for) this (?:repo|project)\b")
_SCOLDING = listed("you, you've, no, stop, why, thanks, good, great, nice, ugh, wait, i, i'm, im")
_PURPOSE = listed("so that, so we don't, so we dont, so we can, so we never, so i don't, so i can")
_CONDITIONS = listed("when, whenever, if, before, after, for, on, in")


def rule(sentence: str, before: str, following: str) -> str | None:
    """The part of the sentence that is a lasting rule. The sentences around it may cite a custom."""
    words = words_of(sentence)
    if sentence.endswith(":") or has_any(words, PASSING) or ("until" in words and "always" not in words):
        return None
    if sentence.endswith(("?", "？")) and not has_any(words, ("can you", "could you")):
        return None
    if not sentence.isascii() and _CJK_FROM_NOW_ON.match(sentence):
        orders = is_cjk_order(sentence) or _CJK_TO_THE_AGENT.search(sentence)
        return sentence if orders and not _CJK_ASKING.search(sentence) else None
    parts = clauses(sentence)
    said = [words_of(part) for part in parts]
    around = " ".join([*words, "|", *terms.words(before), "|", *terms.words(following)])
    is_custom = has_any(around.replace("can you", "").replace("could you", "").split(), _CUSTOM)
    for index, clause in enumerate(said):
        if index and opens_with(terms.words(parts[index]), _PURPOSE):
            break
        if _says_when(clause, said[index + 1 : index + 3]):
            ordering = (_holds_order(each) or bool(order_in(each, may_lean=True)) for each in said[index:])
            return until_errand(parts[index:], next((count for count, does in enumerate(ordering, 1) if does), 2))
        # In the middle of a sentence, an order is more often one more requirement on the product.
        is_free = not index or opens_with(said[0], _SCOLDING) or _is_of_work(clause)
        if is_free and _stands(clause, terms.words(" ".join(parts[index + 1 :])), is_custom=is_custom):
            return until_errand(parts[index:])
    return None


def _says_when(clause: list[str], later: list[list[str]]) -> bool:
    """Whether a clause says how long or how often, and an order is in it or follows it."""
    if (rest := after(clause, FROM_NOW_ON)) is not None:
        rest, later = (rest, later) if rest else (later[0] if later else [], later[1:])
        if opens_with(rest, ("when you", "whenever you", "if you", "before you", "after you", "you're")):
            return bool(later) or len(rest) > 6
        rest = words_of(" ".join(after(rest, ("we should", "let", "you")) or rest))
        if opens_with(rest, _CONDITIONS):
            return _holds_order(rest) or any(map(order_in, later[:1]))
        return bool(order_in(rest))
    if _recurs(clause):
        following = order_in(later[0], may_lean=True) if later else None
        return _holds_order(clause) or bool(following and (following.is_conduct or following.force != "plain"))
    return any(_stands(each, []) for each in later[:1] if _WHILE_WORKING.match(" ".join(clause)))


def _recurs(clause: list[str]) -> bool:
    """As "whenever you add a flag", "when I ask a question" or "for any code you write"."""
    each_time = after(clause, _EACH_TIME)
    occasion = each_time or after(clause, ("when",)) or []
    if occasion[:1] == ["you"] and len(occasion) > 2:
        if each_time:
            return occasion[1] in CONDUCT_VERBS or occasion[1] in ("finish", "fix", "need")
        return occasion[1] in CONDUCT_VERBS and occasion[2] not in DEFINITE
    if opens_with(clause, ("for all", "for any", "for every", "in all", "in any")):
        return bool(_WRITING.search(" ".join(clause)))
    return opens_with(occasion, ("i ask", "i say", "i tell you", "i give you", "i paste"))


def _holds_order(clause: list[str]) -> bool:
    """People leave out the comma: "every time you finish a step commit it"."""
    for index in range(3, len(clause) - 1):
        is_begun = clause[index - 1] not in terms.FUNCTION_WORDS or clause[index - 1] in ("just", "please", "me", "it")
        takes_object = clause[index + 1] in DEFINITE or clause[index + 1] in ("me", "a", "an", "your", "sure")
        is_marked = clause[index] in ("always", "never", "don't", "dont", "please", "i") and order_in(clause[index:])
        if is_begun and (is_marked or (clause[index] in CONDUCT_VERBS and takes_object)):
            return True
    return bool(after(clause, FROM_NOW_ON))


def _stands(clause: list[str], rest: list[str], *, is_custom: bool = False) -> bool:
    """Whether a clause gives a standing order. `rest` is what follows it in its sentence."""
    if opens_with(clause, ("do we", "do you")):
        return False
    if has_any(clause, ("before", "always", "never", "ever")) and _STANDING.search(" ".join(clause)):
        return True
    if not (order := order_in(clause)):
        return False
    if _ends_lasting(clause, order) or (is_custom and _is_a_way_of_working(order)):
        return True
    match order.force:
        case "always":
            return order.is_conduct or order.is_addressed or _is_of_work(clause)
        case "wish":
            return _is_preference(clause, order, rest)
        case "plain":
            return order.is_conduct and _is_for_each_time(clause)
    return _is_lasting_ban(clause, order, rest)


def _ends_lasting(clause: list[str], order: Order) -> bool:
    """As in "keep your answers short from now on"."""
    if not any(" ".join(clause[-size:]) in FROM_NOW_ON for size in (2, 3, 4)):
        return False
    if has_any(clause, ("so", "can", "might", "may", "could", "will")):
        return False
    if clause[-1] in ("future", "time", "general"):  # "Add a test for the future" orders one thing, once.
        return order.is_conduct and (order.force != "plain" or order.verb not in ("make", "add", "keep", "be", "leave"))
    return True


def _is_a_way_of_working(order: Order) -> bool:
    if order.force == "plain":
        return order.is_conduct and order.is_general and order.verb not in ("add", "make", "put", "change", "update")
    return order.force != "wish" or order.is_general


def _is_preference(clause: list[str], order: Order, rest: list[str]) -> bool:
    """As "prefer small commits", or "no bare excepts in code you write"."""
    if not order.is_general or order.object[0] in ("a", "an", "option", "not") or order.object[0].isdecimal():
        return False
    if opens_with(clause, ("prefer", "i always", "i generally", "i never want")):
        return len(order.object) > 1 and "here" not in clause
    return has_any(rest, ("whenever you",)) or bool(_WRITING.search(" ".join(clause)))


def _is_for_each_time(clause: list[str]) -> bool:
    """As "lint whenever you edit a file", "lint before each commit" or "only commit when I ask"."""
    said = " ".join(clause)
    if has_any(clause, ("before each", "before every", "after each", "after every")) and _ROUTINE.search(said):
        return True
    if has_any(clause, ("each", "every", "all", "any")) and "you" in clause and _WRITING.search(said):
        return True
    recurs = any(_recurs(clause[index:]) for index in range(2, len(clause)) if clause[index] != "when")
    return recurs or bool(clause[0] == "only" and _ON_REQUEST.match(said))


def _is_lasting_ban(clause: list[str], order: Order, rest: list[str]) -> bool:
    """It withholds a permission, is on what the agent does all day, ends a habit, or gives a reason."""
    said = " ".join(clause)
    if _PERMISSION.search(said) or rest[:1] == ["ever"]:
        return order.is_conduct
    if (_ROUTINE.search(said) or _WRITING.search(said)) and not has_any(clause, ("the", "these", "those")):
        return True
    if not (order.is_conduct and order.is_general):
        return False
    if order.force == "quit":
        return clause[0] != "avoid"
    has_reason = opens_with(words_of(" ".join([*order.object[1:], *rest])), ("because", "since", "they", "it"))
    is_a_class = "".join(order.object[:1]).endswith("s")
    return has_reason and is_a_class and not has_any(rest, ("now", "are", "already"))


def _is_of_work(clause: list[str]) -> bool:
    return has_any(clause, _OF_WORK) or any(each.search(" ".join(clause)) for each in (_ROUTINE, _WRITING))
