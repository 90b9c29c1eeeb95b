"""The clauses of a prompt that take a rule back: "you can push to main now, forget that rule"."""

import re
from typing import Literal

from hotctx.text import sentences, terms
from hotctx.text.directives import reading
from hotctx.text.directives.orders import PASSING, clauses, words_of
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import after, has_any, listed, opens_with

# withdraws: "forget that rule". deletes: "remove that rule", which may also mean one in the code.
# relents: "I changed my mind". allows: "you can push". excuses: "you needn't lint".
# disowns: "forget that staging is on 5433", which may mean a fact.
Act = Literal["withdraws", "deletes", "relents", "allows", "excuses", "disowns", ""]

_RULES = listed("rule, rules, instruction, directive, restriction, ban, preference, guideline, prohibition")
_ALSO_IN_CODE = listed("policy, constraint, requirement, convention")
# These patterns are for a clause's words, in lower case and joined by spaces. Their group is what it speaks of.
_RELENTING = Pattern(
    r"(?:(?:i(?:'ve| have)? )?changed my mind|i take (?:that|it) back|forget it|never ?mind(?: that)?"
    r"|(?:forget(?: about)?|scratch|disregard|undo|ignore) that)$"
)
_ORDERING = Pattern(
    r"(?:(?:you (?:can|may|should)|(?:can|could|would) you|lets?|(?:i|we)(?:'?m|'ve|'re| am| are| can| hereby)?"
    r"|i(?: want(?: you)?|'d like) to|feel free to|go ahead and|then) )?"
    r"(?:(?P<withdraws>forget(?: about)?|disregard|scratch|ditch|unlearn|never ?mind|tak(?:e|ing) back|lifted"
    r"|(?:scrapp?|retire?|retract|rescind|revoke?|lift|withdraw|cancell?)(?:ing)?"
    r"|stop (?:following|applying|obeying|remembering))"
    r"|(?P<deletes>drop(?:ping)?|remov(?:e|ing)|delete|ignore|undo|discard|erase|kill|get rid of|clear)) (?P<what>.*)"
)
_NO_LONGER = Pattern(
    r"(.+?) (?:no longer (?:applies|apply|holds|stands)|does(?:n'?t| not) (?:apply|hold) any ?more|can go"
    r"|(?:is|has been) (?:over|gone|obsolete|lifted|outdated|out of date|cancell?ed|void|revoked|withdrawn|retired|dead"
    r"|history|rescinded|dropped)|(?:is no longer|is(?:n't| not)(?=.* anymore))"
    r" (?:needed|valid|relevant|true|necessary|in effect|in force))\b(.*)"
)
_PERMISSIONS: dict[Act, tuple[Pattern, Pattern]] = {  # Before what it is about, and behind that.
    "excuses": (
        Pattern(
            r"(?:(?:you|we) (?:do ?n[o']?t|no longer) (?:need|have) to|you needn't|you can stop|don't bother"
            r"|(?:there (?:is )?)?no (?:longer |more )?need to|i (?:no longer (?:want|need)|don't need) you to) (.+)"
        ),
        Pattern(r"(.+?) (?:is|are) no longer (?:required|needed|necessary)\b(.*)"),
    ),
    "allows": (
        Pattern(
            r"(?:you (?:can|may|have (?:my )?permission to)|you(?:'re| are) (?:allowed|free) to|feel free to|we can"
            r"|go ahead and|(?:its? (?:is )?)?(?:fine|ok|okay) to) (?!(?:not|never|no|only)\b)(.+)"
        ),
        Pattern(
            r"(?!(?:not|never|no|only)\b)(.+?) (?:is|are)"
            r" (?:allowed|permitted|fine|okay|ok|no longer (?:forbidden|banned|off.limits))\b(.*)"
        ),
    ),
}
_WHAT_I_SAID = listed(
    "what i said, what i told you, what i asked, that i said, that i told you, i said, i told you, i ever said"
)
_NO_REPORT = (*_WHAT_I_SAID, *listed("rule that says, instruction that says, stop following"))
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
    telling = (part for part in parts if part and part not in _IDLE and part not in _RULES + _ALSO_IN_CODE)
    return set(map(terms.stem, telling))


def _limits_to_once(clause: Clause) -> bool:
    """Not in a request beside the retraction, such as "and push this fix"."""
    words = terms.words(clause.text)
    limits = [phrase for phrase in _ONLY_ONCE if has_any(words, (phrase,))]
    beside = matter_of(words) - matter_of([*" ".join(limits).split(), "time"])
    return bool(limits) and (bool(clause.act) or not beside or opens_with(words_of(clause.text), ("only", "for")))


def _clause(text: str) -> Clause:
    words = [word for word in words_of(text.lower().replace("no-", "no ")) if word not in ("now", "just", "please")]
    said = " ".join(after(words, ("from on", *_FOR_GOOD)) or words)
    if _RELENTING.match(said):
        return Clause(text, "relents")
    if (order := _ORDERING.match(said)) and (clause := _ordered(text, order)):
        return clause
    if named := _about(_NO_LONGER.match(said)):
        is_quoted = opens_with(named, _RULE_OPENINGS) and said.endswith(("no longer applies", "no longer holds"))
        if act := _naming(named, "withdraws") or ("withdraws" if is_quoted else ""):
            return Clause(text, act, named)
    for act, (opening, ending) in _PERMISSIONS.items():
        if subject := _about(opening.match(said)) or _about(ending.match(said)):
            return Clause(text, act, subject)
    return Clause(text)


def _ordered(text: str, order: re.Match[str]) -> Clause | None:
    """Of a clause that begins as "forget" or "remove" does."""
    act: Act = "withdraws" if order["withdraws"] else "deletes"
    verb, named = order[act].split()[0], order["what"].split()
    if (quoted := after(named, _WHAT_I_SAID)) is not None:
        return Clause(text, act, quoted) if matter_of(quoted) else Clause(text, "relents" if act == "withdraws" else "")
    if named_act := _naming(named, act):
        clause = Clause(text, named_act, named)
        is_loose = len(clause.subject) == 1 and (verb != "drop" or "lint" in text)
        clause.is_doubtful = (
            act == "deletes" and (verb == "ignore" or is_loose) and not has_any(named, ("my", "memory"))
        )
        return clause
    if verb == "forget" and len(matter_of(named)) > 1:
        return Clause(text, "withdraws" if opens_with(named, _RULE_OPENINGS) else "disowns", named)
    return None


def _naming(words: list[str], act: Act) -> Act:
    """`act`, if the words are a rule's name: "that rule", "the no-push rule", "my instruction about tabs"."""
    if not opens_with(words, ("that", "this", "the", "my", "our", "your", "all", "rule about")):
        return ""
    return act if has_any(words[:9], _RULES) else "deletes" if has_any(words[:9], _ALSO_IN_CODE) else ""


def _about(found: re.Match[str] | None) -> list[str]:
    """The words of its first group, unless something of substance follows in a second."""
    subject, *rest = found.groups() if found else [""]
    return [] if matter_of("".join(rest).split()) else subject.split()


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
