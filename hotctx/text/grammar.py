"""Finding the verb of an English statement, without a parser."""

from hotctx.text import terms
from hotctx.text.phrases import listed

AUXILIARIES = frozenset(
    """is are was were has have had can can't cannot will won't isn't aren't wasn't doesn't does must should may
    might""".split()  # noqa: SIM905
)
# Verbs that tell how things are, and are seldom the last word of a compound noun.
_STATIVE = frozenset(
    """accept allow appear apply arrive become begin belong break come consist contain cost count cover crash default
    depend differ exceed exist expect expire fail get give go handle hang happen hold include keep last lead listen
    live load look maintain make manage mean need occur own prefer refresh remain renew require reset reside restart
    return rotate run say see send serve ship sit speak start stay support sync take talk trigger use vary want work
    write
    """.split()  # noqa: SIM905
)
# After a singular noun these are more often its plural head: "test runs", "page loads".
_ALSO_PLURALS = frozenset("breaks costs counts defaults loads looks restarts triggers writes".split())  # noqa: SIM905
_VERB_ENDINGS = ("izes", "ises", "ifies")
_SUBJECTS = frozenset({"i", "we", "you", "they"})
_OBJECT_STARTS = frozenset({"a", "an", "the", "two", "three", "four", "five", "ten"})
_WITH_PREPOSITION = listed("defaults to, counts as, dropped to, moved to, changed to, rose to, fell to, went to")
_DESCRIBING = frozenset(
    listed(
        """first, early, often, next, right, near, inside, outside, alongside, across, around, like, one, line, step,
        side, small, short, simple, clear, brief, explicit, atomic, private, consistent, separate, together, inline,
        everywhere, straight, directly, aloud, away, back, top, plain, lower, upper, newest, oldest, people"""
    )
)
_ADVERBS = frozenset({"always", "never", "only", "also", "now", "still", "usually", "just", "not", "don't", "all"})
_SUBORDINATING = frozenset(
    """that if when whenever whether what which who where how sure unless because since so until while after before
    once as and or but than""".split()  # noqa: SIM905
)


def verb_at(words: list[str]) -> int | None:
    """The place of the main clause's verb, if a subject stands before it."""
    subject = ""
    for index, word in enumerate(words[:12]):
        if index and word in _SUBORDINATING and word not in ("and", "or"):
            return None
        if subject and (word in AUXILIARIES or _agrees(subject, word, words[index + 1 : index + 2])):
            return index
        if index and word in _SUBJECTS:
            return None  # As in "the bug we fixed".
        subject = subject if word in _ADVERBS else word
    return None


def _agrees(subject: str, word: str, following: list[str]) -> bool:
    if word in terms.FUNCTION_WORDS or word in _ADVERBS or not word.replace("-", "").isalpha():
        return False
    if subject in _SUBJECTS:
        return True
    if subject in terms.FUNCTION_WORDS and subject != "it":
        return False
    if f"{word} {''.join(following)}" in _WITH_PREPOSITION:
        return True
    has_object = any(each in _OBJECT_STARTS or each[0].isdecimal() for each in following)
    if _ends_in_s(word):
        is_known = not _STATIVE.isdisjoint((word[:-1], word[:-2], word[:-3] + "y")) and word not in _ALSO_PLURALS
        return has_object or (bool(following) and word.endswith(_VERB_ENDINGS)) or is_known
    if not _ends_in_s(subject) or word.endswith(("ing", "ly")):
        return False
    # Little but a verb can follow a plural and have more behind it.
    is_open = bool(following) and word not in _DESCRIBING and (has_object or not word.endswith("ed"))
    return is_open or (word in _STATIVE and word != "last")


def _ends_in_s(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))
