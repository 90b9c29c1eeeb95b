"""Token counts, by OpenAI's cl100k_base. Claude's own tokenizer isn't public, and counts somewhat more.

Loading all 100,000 tokens would double the worker's time. A text's count depends only on the tokens that occur in it,
so tiktoken is given just those, until there has been so much text that the whole vocabulary is cheaper.
"""

import binascii
import functools
import itertools
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hotctx.facts.fact import line
from hotctx.model import Fact
from hotctx.text.strings import shorten, well_formed

if TYPE_CHECKING:
    import tiktoken

_PIECES = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
_SPACED_WORDS = re.compile(r"(\s*\S+|\s+)(?=(\s*))")  # No piece reaches past a word and the space around it.
# In look-ups: what the whole vocabulary takes to load, and what any encoding takes to build.
_MAX_EFFORT = 150_000
_EFFORT_PER_BUILD = 5000
_growing = threading.Lock()  # Or a thread takes an encoding that still lacks its words, and tiktoken panics.


def count(text: str) -> int:
    return count_each([well_formed(text)])[0]


def count_each(texts: Sequence[str]) -> list[int]:
    """Of well-formed texts. Quicker than one at a time, when the vocabulary may grow for each."""
    if not any(texts):
        return [0] * len(texts)
    with _growing:
        encoding = _vocabulary().encoding_for(texts)
    return [len(encoding.encode_ordinary(text)) for text in texts]


def count_fact(fact: Fact) -> None:
    """Store in a fact what its line costs."""
    fact["tokens"] = count(line(fact))


def clip(text: str, limit: int) -> str:
    """A start of the text that has at most `limit` tokens, with an ellipsis if it was cut."""
    length = len(text)
    while (excess := count(shorten(text, length)) - limit) > 0 and length > 1:
        length = max(length - max(excess // 4, 1), 1)  # A character is at most four tokens.
    return shorten(text, length)


class _Vocabulary:
    def __init__(self) -> None:
        import tiktoken_ext  # type: ignore[import-untyped]

        files = (Path(folder, "data", "cl100k_base.tiktoken") for folder in tiktoken_ext.__path__)
        # Each line is a token in base 64 and its rank, in the order of the ranks.
        tokens = next(file for file in files if file.exists()).read_bytes().split()[::2]
        self._all_ranks = dict(zip(tokens, itertools.count()))
        self._ranks: dict[bytes, int] = {}
        self._words: set[bytes] = set()
        self._effort = 0
        self._encoding: tiktoken.Encoding | None = None

    def encoding_for(self, texts: Sequence[str]) -> "tiktoken.Encoding":
        if self._effort > _MAX_EFFORT:
            return self._whole
        words = {"".join(parts).encode() for text in texts for parts in _SPACED_WORDS.findall(text)} - self._words
        self._effort += sum(len(word) ** 2 // 2 for word in words)
        if self._effort > _MAX_EFFORT:
            return self._whole
        self._words |= words
        known = len(self._ranks)
        for part in {word[start:end] for word in words for end in range(len(word) + 1) for start in range(end)}:
            if (rank := self._all_ranks.get(binascii.b2a_base64(part, newline=False))) is not None:
                self._ranks[part] = rank
        if not self._encoding or len(self._ranks) > known:
            self._effort += _EFFORT_PER_BUILD
            self._encoding = _encoding_of(dict(self._ranks))
        return self._encoding

    @functools.cached_property
    def _whole(self) -> "tiktoken.Encoding":
        return _encoding_of({binascii.a2b_base64(token): rank for token, rank in self._all_ranks.items()})


_vocabulary = functools.cache(_Vocabulary)


def _encoding_of(ranks: dict[bytes, int]) -> "tiktoken.Encoding":
    import tiktoken  # Most commands that import this module count nothing.

    return tiktoken.Encoding("cl100k_base", pat_str=_PIECES, mergeable_ranks=ranks, special_tokens={})
