"""A sentence as clauses, and the order that a clause gives."""

from typing import Literal

from hotctx.text import terms
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import (
    CONDUCT_VERBS,
    ORDER_VERBS,
    after,
    has_any,
    listed,
    opens_with,
    without_duration,
    without_lead_in,
)

Force = Literal["always", "ban", "quit", "wish", "plain"]

POINTING = frozenset({"it", "this", "that", "these", "those", "them", "so", "sense"})
DEFINITE = POINTING | {"the", "its", "their", "both", "anything", "everything"}
PASSING = listed(
    """for now, right now, today, tonight, yet, this time, this once, this session, this task, this pr, this change,
    this commit, this branch, this one, this file, this step, this fix, for the moment, in this case, for this part"""
)
_ADDRESS = listed(
    """you should, you must, you need to, you have to, you are to, i want you to, i'd like you to, i need you to,
    i expect you to, i would like you to, i'd rather you, i prefer that you, i prefer you to, claude should,
    claude must, the agent should, agents should, make sure to, make sure you, make sure that you, be sure to,
    ensure you, remember to, remember, remember that, important, try to, kindly, can you, could you"""
)
_FORCES: dict[Force, tuple[str, ...]] = {
    "always": listed(
        "always, never, never ever, don't ever, do not ever, dont ever, always make sure to, always try to"
    ),
    "ban": listed("don't, dont, do not, you shouldn't, you shouldnt, you mustn't, not, i don't want you to"),
    "quit": listed("stop, quit, avoid, no more, refrain from"),
    "wish": listed(
        """prefer, i prefer, i always prefer, i generally prefer, i like, i want, i'd like, i'd rather, i'd prefer,
        i don't want, i dont want, i don't like, i dont like, i hate, i always want, i never want, we prefer, we use,
        we always, we never, we don't, we dont, no"""
    ),
}
_NOT_A_VERB = frozenset(listed("mind, got, saw, seen, been, had, knew, thought, heard, said, meant, true, false, null"))
_WITHOUT_OBJECT = listed("amend, apologise, apologize, assume, force-push, guess, rebase, squash")
_SPELT_OUT = {"u": "you", "ur": "your", "youre": "you're"}
_JOINING = frozenset({"and", "but", "so", "then", "-", "--", "–", "—", "->", "=>"})
_ERRANDS = listed("fix, revert, undo, redo, rerun, retry, restart, clean, go, finish, continue")
# Words that point outside their sentence, unless it has named something before them.
_POINTER = Pattern(
    r"\b(?:it|them|they|these|those|there(?! is| are)|both|above|again"
    r"|this(?! repo| project| codebase)|(?<!sure )that(?! you| we| the| all| every| no)|likewise|otherwise|instead$"
    r"|(?:the|an) ?(?:same|other|second|third|latter|former|opposite)|the (?:first|last|new|old) (?:one|way|option)"
    r"|the one|mine|yours|(?:option|step) \w|what (?:i|you) (?:just )?(?:said|did|told))\b"
)
_FORCE_WORDS = frozenset(listed("always, never, dont, stop, quit, keep, seriously, really, anymore, like"))
_MOVING_ON = listed("now, anyway, anyways, for now, for this, next")


class Order:
    """As "never" + "edit" + "the lock file". A wish has no verb of its own."""

    def __init__(self, force: Force, words: list[str], *, is_addressed: bool) -> None:
        self.force, self.is_addressed = force, is_addressed
        self.verb, self.object = ("", words) if force == "wish" else (words[0], words[1:])

    @property
    def is_conduct(self) -> bool:
        if self.verb in ("make", "be") and opens_with(self.object, listed("the, a, an, able, visible, shown")):
            return False
        if self.force == "quit":
            stem = self.verb.removesuffix("ing")
            return stem != self.verb and not CONDUCT_VERBS.isdisjoint((stem, stem + "e", stem[:-1]))
        return self.verb in CONDUCT_VERBS

    @property
    def is_general(self) -> bool:
        """About "commits", and not about "the commit"."""
        return DEFINITE.isdisjoint(self.object[:1])


def words_of(text: str) -> list[str]:
    return without_lead_in([_SPELT_OUT.get(word, word) for word in terms.words(text)])


def order_in(words: list[str], *, may_lean: bool = False) -> Order | None:
    """Unless it `may_lean`, only one that is whole in itself: "never do that" needs what came before."""
    words = without_lead_in(words)
    addressed = after(words, _ADDRESS)
    words = without_lead_in(addressed or words)
    if words[1:2] == ["always"] and words[0] in ("use", "run", "write"):  # As other languages order it.
        words = ["always", words[0], *words[2:]]
    force: Force = next((force for force, cues in _FORCES.items() if opens_with(words, cues)), "plain")
    words = after(words, _FORCES.get(force, ())) or (words if force == "plain" else [])
    if words and words[0].endswith("ly") and (words[0] == "only" or words[0] not in ORDER_VERBS):
        words = words[1:]
    if force == "quit" and words[:1] == ["to"]:
        force, words = "ban", words[1:]
    if not words or (force in ("always", "ban") and not _may_be_verb(words[0])):
        return None
    if force == "plain" and words[0] not in ORDER_VERBS:
        return None
    order = Order(force, words, is_addressed=addressed is not None)
    matter = after(order.object, ("do",)) or order.object
    matter = matter[1:] if order.verb == "be" and "".join(matter[:1]).endswith("ing") else matter
    leans = opens_with(matter, (*POINTING, "one again")) and matter[1:2] not in (["repo"], ["project"])
    return order if (matter or force == "quit" or order.verb in _WITHOUT_OBJECT) and (may_lean or not leans) else None


def stands_alone(rule: str) -> bool:
    """Whether it makes sense to somebody who hasn't read the conversation, as "stop it" and "never use that" don't."""
    first = " ".join(words_of("".join(clauses(without_duration(rule))[:1])))
    pointer = _POINTER.search(first)
    before = first[: pointer.start() if pointer else None].split()
    matter = [word for word in before if word not in terms.FUNCTION_WORDS and word not in _FORCE_WORDS]
    return len(matter) >= (2 if pointer else 1)  # The first may be the verb.


def _may_be_verb(word: str) -> bool:
    """Of an order, that is: "always fails" and "never got" begin reports."""
    is_inflected = word.endswith(("ed", "ing", "s")) and not word.endswith("ss")
    return word in ORDER_VERBS or not (is_inflected or word in _NOT_A_VERB or word in terms.FUNCTION_WORDS)


def clauses(sentence: str) -> list[str]:
    """Joined by spaces, they give the sentence back."""
    found: list[list[str]] = []
    has_matter = False
    for word in sentence.split():
        if not found or (has_matter and (found[-1][-1].endswith((",", ";", ":")) or word.lower() in _JOINING)):
            found.append([])
            has_matter = False
        found[-1].append(word)
        has_matter = has_matter or bool(words_of(word))
    return [" ".join(clause) for clause in found]


def until_errand(parts: list[str], settled: int = 1) -> str:
    """The clauses up to one that asks for something now, as "and delete the file". The first `settled` stay."""
    for index, clause in enumerate(parts[settled:], settled):
        words = without_lead_in([word for word in terms.words(clause) if word != "then"])
        is_order = opens_with(words, _ERRANDS) or not ORDER_VERBS.isdisjoint(words[:1])
        points = not DEFINITE.isdisjoint(words[1:3]) and not has_any(words, ("instead", "first", "before", "after"))
        if opens_with(words, _MOVING_ON) or (is_order and (points or has_any(words, ("now", "you just")))):
            return " ".join(parts[:index])
    return " ".join(parts)
