"""How two statements relate: one repeats the other, or takes it back."""

from functools import lru_cache

from hotctx.extract.sentences import pattern
from hotctx.extract.vocabulary import share, terms

_REJECTING = pattern(
    r"(?:\b(?:instead of|rather than|in place of|(?:switch\w{0,3}|mov\w{1,3}|away) from|replac\w{1,3}|drop"
    r"|no longer us\w{1,3})"
    r"|, not|\b(?:don'?t|do not) use|而不是) ?((?:(?!(?:for|with|to|in|because|so|and)\b)[^\s,;]{1,40} ?){1,4})",
    r"([^\s、。はを]{1,20}) ?(?:ではなく|の代わりに|대신|말고)",
)
_RETHINKING = pattern(r"\b(?:actually|after all|on second thoughts?|instead(?! of))\b|やっぱり|やはり")
_PURPOSE = pattern(r"\b(?:for|in|on|when|at)\b")
_ADOPTING = pattern(r"(?:we )?(?:use|using|go with|choose|chose)\b")


@lru_cache(maxsize=1024)
def key(text: str) -> str:
    return "".join(char for char in text.casefold() if char.isalnum())


def is_shortened(text: str) -> bool:
    return text.endswith(("…", "..."))


def repeats(text: str, known: str) -> bool:
    return key(known).startswith(key(text)) if is_shortened(text) else key(text) == key(known)


def reverses(new: str, old: str, occasion: str) -> bool:
    """Whether `new` rejects what `old` upheld, for the same purpose. `occasion` is the prompt that it came from."""
    upheld = terms(old) - _rejected(old)
    rejected = _rejected(new)
    chosen = terms(new) - rejected
    if chosen and chosen <= upheld:
        return False
    same_purpose = upheld & chosen or len(upheld - rejected) < 2 or (_ADOPTING.match(old) and not _PURPOSE.search(new))
    if share(rejected, upheld) > 0.6 and same_purpose:
        return True
    return bool(_RETHINKING.search(f"{occasion} {new}")) and share(upheld, chosen) >= 0.5


@lru_cache(maxsize=1024)
def _rejected(text: str) -> frozenset[str]:
    return terms(" ".join(match[1] or match[2] for match in _REJECTING.finditer(text)))
