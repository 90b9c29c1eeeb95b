"""A text's words as the picker sees them, and kinds of word that it weighs as one."""

from hotctx.extract.patterns import regex

_WORD = regex(r"[^\W\d_]+(?:'[a-z]+)?|\d+|[?？:()/#→—…]")


def words(text: str) -> list[str]:
    return ["0" if word.isdigit() else word for word in _WORD.findall(text.lower().replace("’", "'"))]


def kinds(**listed: str) -> dict[str, str]:
    """Each word's kind, from each kind's words."""
    return {word: kind for kind, text in listed.items() for word in text.split()}


def cues(text: str, kind_of: dict[str, str]) -> list[str]:
    """The kinds of word that the text has."""
    return sorted({kind_of[word] for word in words(text) if word in kind_of})
