"""Whether one rule plainly takes back another. Two rules that might both hold are both kept."""

from hotctx.core.language import terms

_NEGATING = frozenset({"never", "don't", "dont", "not", "no", "avoid", "stop", "shouldn't", "mustn't", "dislike"})
_REPLACING = frozenset({"instead", "rather", "over"})
_OCCASION = frozenset({"in", "for", "when", "whenever", "on", "if", "unless", "while", "during", "except"})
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
        text = text.lower().replace("from now on", "").replace("going forward", "").replace(" but ", ", ")
        for clause in text.replace(";", ",").replace(". ", ", ").split(", "):
            side, negated = self.upheld, False
            for word in terms.words(clause):
                if word in _REASON:
                    break
                if word in _NEGATING or word in _REPLACING:
                    side, negated = self.rejected, True
                elif word in _OCCASION:
                    side = self.occasion
                elif word in _UPHOLDING and not negated:
                    side = self.upheld
                elif word not in _EMPTY:
                    side.add(_stem(word))


def reverses(new: str, old: str) -> bool:
    first, second = _Stance(new), _Stance(old)
    return first.occasion == second.occasion and (_rejects(first, second) or _rejects(second, first))


def _rejects(one: _Stance, other: _Stance) -> bool:
    theirs = other.upheld - one.upheld
    if theirs and theirs == one.rejected - one.upheld:
        return True
    ours = one.upheld - other.upheld
    is_one_word = len(ours) == len(theirs) == 1 and one.rejected == other.rejected
    return is_one_word and any(ours <= _stems(left) and theirs <= _stems(right) for left, right in _OPPOSITES)


def _stems(words: str) -> set[str]:
    return set(map(_stem, words.split()))


def _stem(word: str) -> str:
    stem = word.removesuffix("s").removesuffix("ing").removesuffix("e")
    return stem[:-1] if stem[-2:-1] == stem[-1:] else stem
