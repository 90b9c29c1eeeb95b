"""The clauses of a prompt that take a rule back: "you can push to main now, forget that rule"."""

from __future__ import annotations

from typing import Literal

from hotctx.text import sentences, terms
from hotctx.text.directives import reading
from hotctx.text.directives.orders import PASSING, clauses, words_of
from hotctx.text.phrases import after, has_any, listed, opens_with

# withdraws: "forget that rule". deletes: "remove that rule", which may also mean one in the code.
# relents: "I changed my mind". allows: "you can push". excuses: "you needn't lint".
# disowns: "forget that staging is on 5433", which may mean a fact.
Act = Literal["withdraws", "deletes", "relents", "allows", "excuses", "disowns", ""]

_RULES = frozenset(listed("rule, rules, instruction, directive, restriction, ban, preference, guideline, prohibition"))
_ALSO_IN_CODE = frozenset(listed("policy, constraint, requirement, convention"))
_WITHDRAWING = listed(
    """forget, forget about, disregard, scrap, scratch, ditch, retire, retract, rescind, revoke, lift, withdraw, cancel,
    unlearn, take back, never mind, nevermind, stop following, stop applying, stop obeying, stop remembering, lifting,
    taking back, withdrawing, revoking, retracting, rescinding, retiring, scrapping, lifted, cancelling, canceling"""
)
_DELETING = listed("drop, dropping, remove, removing, delete, ignore, undo, discard, erase, kill, get rid of, clear")
_ADDRESS = listed(
    """you can, you may, you should, can you, could you, would you, let's, lets, let, we can, i, i'm, im, i am, i've,
    we, we're, we are, we've, i hereby, i want to, i'd like to, i want you to, feel free to, go ahead and, now, then"""
)
_WHAT_I_SAID = listed(
    "what i said, what i told you, what i asked, that i said, that i told you, i said, i told you, i ever said"
)
_NO_REPORT = (*_WHAT_I_SAID, *listed("rule that says, instruction that says, stop following"))
_IS_OVER = listed(
    """no longer applies, no longer holds, no longer stands, no longer apply, doesn't apply anymore, is over, is gone,
    does not apply anymore, doesnt apply anymore, doesn't apply any more, does not apply any more, is obsolete,
    doesn't hold anymore, is lifted, has been lifted, is outdated, is out of date, is cancelled, is canceled, is void,
    is revoked, is withdrawn, is retired, is no longer needed, is no longer valid, is no longer relevant, can go,
    is no longer in effect, is no longer in force, isn't needed anymore, isn't valid anymore, is dead, is history,
    is no longer true, is no longer necessary,
    is not needed anymore, is rescinded, has been dropped, has been revoked, is dropped"""
)
_RELENTING = listed(
    """i changed my mind, i've changed my mind, i have changed my mind, changed my mind, i take that back, forget it,
    i take it back, forget that, forget about that, scratch that, disregard that, never mind, nevermind,
    never mind that, undo that, ignore that"""
)
_ALLOWING = listed(
    """you can, you may, you're allowed to, you are allowed to, you're free to, you are free to, feel free to, we can,
    it's fine to, it's ok to, it's okay to, it is fine to, it is ok to, it is okay to, its fine to, its ok to, it ok to,
    it fine to, it okay to, go ahead and, you have permission to, you have my permission to, fine to, ok to"""
)
_IS_ALLOWED = listed(
    """is allowed, are allowed, is permitted, are permitted, is fine, are fine, is ok, are ok, is okay, are okay,
    is no longer forbidden, are no longer forbidden, is no longer banned, are no longer banned,
    is no longer off limits, are no longer off limits, is no longer off-limits, are no longer off-limits"""
)
_EXCUSING = listed(
    """you don't need to, you don't have to, you dont need to, you dont have to, you do not need to, you needn't,
    you do not have to, you no longer need to, you no longer have to, no need to, no longer need to, no more need to,
    there no need to, there is no need to, we don't need to, we don't have to, we no longer need to, you can stop,
    we no longer have to, i no longer want you to, i no longer need you to, i don't need you to, don't bother"""
)
_IS_EXCUSED = listed("is no longer required, are no longer required, is no longer needed, is no longer necessary")
_FOR_GOOD = listed(
    "anymore, any more, no longer, any longer, from now on, going forward, from here on, in future, in the future"
)
_AS_OF_NOW = listed("now, again")
_RULE_OPENINGS = listed("never, always, not, don't, the no, the never, the always")
_CEASING = listed("no longer, anymore, any more, wrong about")
_ONLY_ONCE = (
    *PASSING,
    *listed("once, temporarily, exception, for a moment, for a sec, for a second, for a minute, for a bit, for this"),
    *listed("this week, this afternoon, this morning, this sprint, this release, this case, this hotfix, for today"),
)
_UNDECIDED = listed(
    """if, unless, until, when, whenever, while, maybe, perhaps, might, suppose, imagine, pretend, whether, tomorrow,
    later, except, kidding, eventually, soon, next week, not sure, as long as"""
)
_UPHOLDING = listed("still, keep the rule, keep that rule, rule stays, rule stands, kidding")
_GOING_BACK = listed("keep it, leave it, no wait, wait no, actually no, actually don't, on second thought")
_THIS_PROJECT = listed("here, this repo, this repository, this project, this codebase")
_ASKING = listed("can you, could you, would you")
_IDLE = terms.FUNCTION_WORDS | frozenset(
    listed(
        """always, never, dont, use, using, avoid, stop, prefer, old, earlier, previous, last, standing, stored, saved,
        whole, silly, stupid, directly, straight, anymore, longer, forward, going, future, regarding, concerning,
        against, around, says, saying, said, told, gave, set, made, memory, hotctx, good, entirely, completely,
        permanently, yesterday, repo, repository, project, codebase, need, needed, allowed, make, freely, care, wrong"""
    )
)
_QUOTES = {ord(mark): '"' for mark in "“”‘'`"}


class Clause:
    def __init__(self, text: str, act: Act = "", subject: list[str] | None = None) -> None:
        self.text, self.act = text, act
        self.subject = matter_of(subject or [])  # The stems of what it says that the rule is about.
        self.is_doubtful = False  # As "ignore the linter rule", which may be for one turn, or about a setting.
        self.is_lasting = self.is_new = False  # Of a permission: "from now on", or merely "now".


class Retraction:
    def __init__(self, prompt: str) -> None:
        self.clauses: list[Clause] = []
        self.is_local = False  # It speaks of this project.
        said = sentences.split(reading.own_words(_without_quotes(prompt)))
        for sentence in said:
            self.clauses += self._read(sentence)
        self.is_for_once = any(map(_limits_to_once, self.clauses))
        self.is_wavering = has_any(terms.words(" ".join(said)), _UPHOLDING) or self._goes_back()
        self._unread = len(prompt.split()) - sum(len(sentence.split()) for sentence in said)

    def doing(self, *acts: Act) -> list[Clause]:
        return [clause for clause in self.clauses if clause.act in acts]

    def ceased(self) -> list[set[str]]:
        """The subjects of clauses such as "we no longer use pnpm", which name a rule only beside a retraction."""
        others = (terms.words(clause.text) for clause in self.doing(""))
        return [matter_of(words) for words in others if has_any(words, _CEASING)]

    def rest(self) -> str:
        """What else the user has said."""
        return " ".join(clause.text for clause in self.doing(""))

    @property
    def is_all(self) -> bool:
        """Whether the prompt takes a rule back, and asks for no work."""
        names_rule = self.doing("withdraws") or any(each.is_lasting for each in self.clauses)
        is_bare = not matter_of(terms.words(self.rest())) and self._unread <= 0
        return bool(names_rule) and is_bare and not self.is_for_once

    def _goes_back(self) -> bool:
        """As in "drop that rule. No wait, keep it"."""
        last = max((index for index, each in enumerate(self.clauses) if each.act), default=len(self.clauses))
        return has_any(terms.words(" ".join(each.text for each in self.clauses[last + 1 :])), _GOING_BACK)

    def _read(self, sentence: str) -> list[Clause]:
        words = words_of(sentence)
        is_question = sentence.endswith("?") and not opens_with(words, _ASKING)
        is_reported = has_any(words, reading.SOMEBODY_ELSES) and not has_any(words, _NO_REPORT)
        if is_question or is_reported:
            return [Clause(sentence)]
        found: list[Clause] = []
        for text in clauses(sentence.replace(" now forget th", " now, forget th")):
            if found and found[-1].text.endswith(":") and found[-1].act in ("withdraws", "deletes"):
                found[-1].text += f" {text}"  # "Forget this rule: never push"
                found[-1].subject |= matter_of(terms.words(text))
            else:
                found.append(_clause(text))
        # A rule's own words may hold a condition, as in "the rule about asking when unsure".
        open_words = [
            word for each in found if not each.subject or each.act != "withdraws" for word in words_of(each.text)
        ]
        if has_any(open_words, _UNDECIDED):
            return [Clause(sentence)]
        for clause in found:
            if clause.act in ("allows", "excuses"):
                own = terms.words(clause.text)
                lead = terms.words(found[0].text) if not matter_of(terms.words(found[0].text)) else []
                clause.is_new = has_any(own, _AS_OF_NOW)
                is_decreed = clause.is_new and has_any(own, ("allowed", "permitted"))
                clause.is_lasting = is_decreed or has_any(lead + own, _FOR_GOOD)
        is_local = has_any(words, _THIS_PROJECT) and not has_any(words, ("from here on",))
        self.is_local |= any(each.act for each in found) and is_local
        return found


def matter_of(words: list[str]) -> set[str]:
    """The stems of the words that tell one rule from another."""
    parts = (part for word in words for part in word.split("-"))
    telling = (part for part in parts if part and part not in _IDLE and part not in _RULES)
    return {terms.stem(part).removesuffix("y") for part in telling}  # "Deploying" keeps the y that "deploy" loses.


def _limits_to_once(clause: Clause) -> bool:
    """Not in a request beside the retraction, such as "and push this fix"."""
    words = terms.words(clause.text)
    limits = [phrase for phrase in _ONLY_ONCE if has_any(words, (phrase,))]
    beside = matter_of(words) - matter_of([*" ".join(limits).split(), "time"])
    return bool(limits) and (bool(clause.act) or not beside or opens_with(words_of(clause.text), ("only", "for")))


def _clause(text: str) -> Clause:
    words = [word for word in words_of(text.lower().replace("no-", "no ")) if word not in ("now", "just", "please")]
    words = after(words, ("from on", "going forward", "from here on", "in future", "in the future")) or words
    if " ".join(words) in _RELENTING:
        return Clause(text, "relents")
    order = after(words, _ADDRESS) or words
    if (named := after(order, _WITHDRAWING)) is not None:
        if (quoted := after(named, _WHAT_I_SAID)) is not None:
            return Clause(text, "withdraws" if matter_of(quoted) else "relents", quoted)
        if act := _naming(named, "withdraws"):
            return Clause(text, act, _without_noun(named))
        if order[0] == "forget" and opens_with(named, _RULE_OPENINGS) and len(matter_of(named)) > 1:
            return Clause(text, "withdraws", named)
        if order[0] == "forget" and len(matter_of(named)) > 1:
            return Clause(text, "disowns", named)
    if (named := after(order, _DELETING)) is not None:
        if (quoted := after(named, _WHAT_I_SAID)) is not None and matter_of(quoted):
            return Clause(text, "deletes", quoted)
        if _naming(named, "deletes"):
            clause = Clause(text, "deletes", _without_noun(named))
            is_loose = len(clause.subject) == 1 and (order[0] != "drop" or "lint" in text)
            clause.is_doubtful = (order[0] == "ignore" or is_loose) and not has_any(named, ("my", "memory"))
            return clause
    if (named := _before(words, _IS_OVER)) and (act := _naming(named, "withdraws")):
        return Clause(text, act, _without_noun(named))
    if (named := _before(words, ("no longer applies", "no longer holds"))) and opens_with(named, _RULE_OPENINGS):
        return Clause(text, "withdraws", named)
    kinds: tuple[tuple[Act, tuple[str, ...], tuple[str, ...]], ...] = (
        ("excuses", _EXCUSING, _IS_EXCUSED),
        ("allows", _ALLOWING, _IS_ALLOWED),
    )
    for act, openings, endings in kinds:
        subject = after(words, openings) or _before(words, endings)
        if subject and not opens_with(subject, ("not", "never", "no", "only")):
            return Clause(text, act, subject)
    return Clause(text)


def _naming(words: list[str], act: Act) -> Act:
    """`act`, if the words are a rule's name: "that rule", "the no-push rule", "my instruction about tabs"."""
    if not opens_with(words, ("that", "this", "the", "my", "our", "your", "all", "rule about")):
        return ""
    for word in words[:9]:
        if word in _RULES or word in _ALSO_IN_CODE:
            return act if word in _RULES else "deletes"
    return ""


def _without_noun(words: list[str]) -> list[str]:
    return [word for word in words if word not in _ALSO_IN_CODE]


def _before(words: list[str], endings: tuple[str, ...]) -> list[str] | None:
    """What precedes one of the phrases, if nothing of substance follows it."""
    for place in range(1, len(words)):
        if (rest := after(words[place:], endings)) is not None and not matter_of(rest):
            return words[:place]
    return None


def _without_quotes(prompt: str) -> str:
    """A quotation is somebody else's words, unless it is the rule that is taken back."""
    plain = prompt.translate(_QUOTES)
    starts = [place + 1 for place in range(len(plain)) if plain[place : place + 2] == ' "']
    end = plain.rfind('"')
    if len(starts) != 1 or end <= starts[0]:
        return prompt
    lead, quoted, rest = prompt[: starts[0]], prompt[starts[0] + 1 : end], prompt[end + 1 :]
    bare = " ".join(terms.words(quoted))
    last = clauses(sentences.split(f"{lead.rstrip(': ')} {bare}{rest.partition(',')[0]}".partition("\n")[0] + " .")[0])
    is_named = any(_clause(each).act in ("withdraws", "deletes") and bare in each for each in last)
    has_own_act = _clause(quoted).act in ("withdraws", "deletes")
    return f"{lead.rstrip(': ')} {bare}{rest}" if is_named and not has_own_act else prompt
