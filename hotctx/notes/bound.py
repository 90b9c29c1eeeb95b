"""The most tokens that a text can have, for a hook, which has no tokenizer.

No token reaches across a space before a word, or across the start of a line. So a text has as many tokens as its
words have together, and a word has no more than it has bytes.
"""

from __future__ import annotations

from hotctx.model import Snapshot
from hotctx.text.terms import FUNCTION_WORDS

# A test holds these to the tokenizer.
COMMON = {
    **{f" {word}": 2 if "'" in word else 1 for word in FUNCTION_WORDS},
    **dict.fromkeys(("User", " last"), 1),
    **dict.fromkeys(("Task:", "Branch:", "Files:", " said:", "Next:"), 2),
    **dict.fromkeys(("Decisions:", "Blocker:", "Blockers:", " (new),", " (new)\n"), 3),
}


def words(body: str) -> list[str]:
    """Each with the space before it, and the last of a line with the line break."""
    lines = (f"{line}\n".split(" ") for line in body.split("\n"))
    return [word for first, *rest in lines for word in (first, *(f" {each}" for each in rest))]


def known_from(snapshot: Snapshot | None) -> dict[str, int]:
    """The tokens of the common words, and of those that persist has counted for this snapshot."""
    counted, counts = (words(snapshot["body"]), snapshot.get("word_tokens", [])) if snapshot else ([], [])
    return {**COMMON, **(dict(zip(counted, counts, strict=True)) if len(counted) == len(counts) else {})}


def most_tokens(body: str, known: dict[str, int]) -> int:
    """With the line break after it."""
    return sum(known.get(word) or _at_most(word, known) for word in words(body))


def _at_most(word: str, known: dict[str, int]) -> int:
    """Signs after a letter are tokens of their own, so a known word stays known before a comma."""
    bare = word.rstrip('.,;:!?"\n')
    if bare[-1:].isalpha() and bare in known:
        return known[bare] + len(word) - len(bare)
    if word[-1:] in ",;\n" and (count := known.get(word[:-1] + "\n")) and word[-2:-1].isalpha():
        return count  # It has lost its place at the end of a line: one sign stands for another.
    return len(word.encode())
