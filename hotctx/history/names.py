"""Names: identifiers, paths, flags and the like, which the index holds both exactly and by their parts."""

import re

from hotctx.text import terms

_MAX_CHARS = 200
_SPELT = re.compile(r"(?<![\w.-])(?:--?|[.#])?\w(?:[\w./-]*\w)?(?:\+\+|#(?!\w))?", re.ASCII)
_TELLTALE = re.compile(r"^[-.#]|[_/+#]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]-?\d|\w\w\.\w|\w\.\w\w|\d\.\d", re.ASCII)
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", re.ASCII)
# SQLite splits at signs, but not at private-use characters. One at the end also keeps the stemmer off.
_PRIVATE = 0xE000
_SIGNS = {code: _PRIVATE + code for code in range(128) if not chr(code).isalnum()}


def in_text(text: str) -> list[str]:
    """Each once, with the names that it holds: a path's last part, and `rate_limit` of `self.rate_limit`."""
    found: list[str] = []
    for name in dict.fromkeys(_SPELT.findall(text)):
        if len(name) <= _MAX_CHARS and is_name(name):
            last = name.rpartition("/")[2]
            found += [name, *filter(is_name, (last, *last.split(".")))]
    return list(dict.fromkeys(found))


def is_name(word: str) -> bool:
    return _TELLTALE.search(word) is not None


def parts(text: str) -> str:
    """With `parseShippingLabel` as three words."""
    return _HUMP.sub(" ", text)


def is_hump(text: str, index: int) -> bool:
    return _HUMP.match(text, index) is not None


def exact(name: str) -> str:
    """The one term that stands for this name and for no other, whatever its case."""
    return name.lower().translate(_SIGNS) + chr(_PRIVATE)


def is_exact(term: str) -> bool:
    return term.endswith(chr(_PRIVATE))


def edit_of(path: str) -> str:
    """The term for a change to this file, as against a mention of it."""
    return exact(f"/{path.encode('unicode_escape').decode()}")  # SQLite would split at a sign that isn't ASCII.


def indexed(text: str, *, is_paths: bool = False) -> str:
    """What the full-text index is given for an entry.

    It has to be given the same to delete the entry, so a change here needs the index to be built anew.
    """
    found = in_text(text)
    humped = [split for name in found if (split := parts(name)) != name]
    edits = map(edit_of, text.split("\n")) if is_paths else ()
    return "\n".join([terms.index_text(text), *humped, *map(exact, found), *edits])
