"""Whether one statement plainly takes back another. Two that might both hold are both kept."""

from functools import lru_cache

from hotctx.text import revision, terms
from hotctx.text.phrases import without_duration

_NEGATING = frozenset({"never", "don't", "dont", "not", "no", "avoid", "stop", "shouldn't", "mustn't", "dislike"})
_REPLACING = frozenset({"instead", "rather", "over"})
# Each verb is followed by what goes, and after its preposition by what comes.
_EXCHANGING = {"replace": "with", "replaced": "with", "swap": "for", "switch": "to", "switched": "to", "drop": ""}
_REJECTING_BACKWARDS = ("ではなく", "の代わりに", " 대신", " 말고")
_RETHINKING = ("actually", "after all", "on second thought", "やっぱり", "やはり")
_OCCASION = frozenset({"in", "for", "when", "whenever", "on", "if", "per", "unless", "while", "during", "except"})
_REASON = frozenset({"because", "since"})
_UPHOLDING = frozenset({"always", "use", "prefer"})
_WITHOUT = frozenset({"without", "before", "after", "up", "down", "off"})
_EMPTY = (
    (terms.FUNCTION_WORDS - _WITHOUT)
    | _UPHOLDING
    | {"using", "like", "want", "longer", "anymore", "allowed", "may", "fine"}
)
_OPPOSITES = (
    ("short brief concise terse", "long detailed verbose thorough"),
    ("tabs", "spaces"),
    ("single", "double"),
    ("before", "after"),
    ("enable", "disable"),
    ("include", "exclude omit"),
    ("formal", "informal casual"),
    ("uppercase", "lowercase"),
)


class _Stance:
    """What a rule is for, what it is against, and when."""

    def __init__(self, text: str) -> None:
        self.upheld: set[str] = set()
        self.rejected: set[str] = set()
        self.occasion: set[str] = set()
        text = without_duration(text).lower().replace(" but ", ", ")
        text = text.replace("in place of", "instead of").replace("而不是", " instead of ")
        for cue in _REJECTING_BACKWARDS:
            before, found, after = text.partition(cue)
            start = max(map(before.rfind, " 、。はを")) + 1
            text = f"{before[:start]} {after}, not {before[start:]}" if found else text
        for clause in text.replace(";", ",").replace(". ", ", ").split(", "):
            side, negated, turning = self.upheld, False, ""
            words = terms.words(clause)
            for word in words[:-1] if words[-1:] == ["instead"] else words:
                if word in _REASON:
                    break
                if word in _NEGATING or word in _REPLACING:
                    side, negated = self.rejected, True
                elif word in _EXCHANGING and not (negated or side):
                    side, turning = self.rejected, _EXCHANGING[word]
                elif word == turning:
                    side, turning = self.upheld, ""
                elif word in _OCCASION:
                    side = self.occasion
                elif word in _UPHOLDING and not negated:
                    side = self.upheld
                elif word not in _EMPTY:
                    side.add(terms.stem(word))


_stance = lru_cache(2000)(_Stance)  # Each decision is compared with every other.


def reverses(new: str, old: str) -> bool:
    return revision.revises(new, old) or opposes(new, old)


def opposes(new: str, old: str) -> bool:
    """Whether one is against what the other is for."""
    first, second = _stance(new), _stance(old)
    return first.occasion == second.occasion and (_rejects(first, second) or _rejects(second, first))


def reverses_in_task(new: str, old: str, prompt: str = "") -> bool:
    """Of two decisions on one task, the later needn't name the occasion again. `prompt` is what it came from."""
    first, second = _stance(new), _stance(old)
    if first.occasion and second.occasion and first.occasion.isdisjoint(second.occasion):
        return False
    if reverses(new, old) or (first.upheld and first.rejected and first.rejected <= second.upheld - first.upheld):
        return True
    ours, theirs = first.upheld | first.occasion, second.upheld | second.occasion
    is_rethought = any(cue in f"{prompt} {new}".lower() for cue in _RETHINKING)
    return is_rethought and not ours <= theirs and 2 * len(ours & theirs) >= len(theirs) > 0


def _rejects(one: _Stance, other: _Stance) -> bool:
    theirs = other.upheld - one.upheld
    if theirs and theirs == one.rejected - one.upheld:
        return True
    ours = one.upheld - other.upheld
    is_one_word = len(ours) == len(theirs) == 1 and one.rejected == other.rejected
    return is_one_word and any(ours <= _stems(left) and theirs <= _stems(right) for left, right in _OPPOSITES)


@lru_cache(2000)
def _stems(words: str) -> set[str]:
    return set(map(terms.stem, words.split()))
