"""A text as words: those that it is indexed by and searched for, and those that tell what it is about."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache

from hotctx.text.strings import is_unspaced
from hotctx.text.vocabulary import EMPTY_UNSPACED, EMPTY_WORDS

TOKENIZER = "porter unicode61 remove_diacritics 2"
MAX_QUERY_WORDS = 200

FUNCTION_WORDS = frozenset(
    """a about above actually after again all already also am an and another any anything are aren't as at be because
    been before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't
    done down during each either else even ever every few for from had has hasn't have haven't having he her here hers
    herself hey hi him himself his how however i i'd i'll i'm i've if in instead into is isn't it its itself just let
    many maybe me might more most much must my myself no nor not now of off oh ok okay on once only onto or other
    our ours out over own per please pls quite rather really same shall she should shouldn't since so some something
    still such sure than thank thanks that the their theirs them themselves then there these they they're thing things
    this those though through to too under until up upon us very via was wasn't we we'd we'll we're we've well were
    weren't what when where whether which while who whom whose why will with within without won't would wouldn't yeah
    yes yet you you'd you'll you're you've your yours""".split()  # noqa: SIM905
)
_ENDINGS = ("ing", "ed", "ies", "es", "s", "e", "y", "up")
_STEM = 6
_UNSPACED_RUN = (
    r"(?:(?![\W\d\u3007\u3021-\u3029\u3038-\u303a\u3192-\u3195\u3220-\u32bf])"  # Letters only.
    r"[\u2e80-\ud7af\uf900-\ufaff\uff66-\uff9f])+"
)
_APART = {ord(char): " " for char in '!"#$%&()*+,;<=>?[\\]^`{|}~“”«»—–…、。，．！？：；（）「」『』・\0'} | {
    ord("’"): "'"
}


def index_text(text: str) -> str:
    """SQLite splits only at spaces and signs, so Chinese, Japanese and Korean become overlapping pairs."""
    return text if text.isascii() else re.sub(_UNSPACED_RUN, lambda run: _pairs(run[0]), text)


def _pairs(run: str) -> str:
    """The last character stands alone, so that every character begins a term, and can be found alone."""
    return "".join(f" {run[index : index + 2]} " for index in range(len(run)))


def words(text: str) -> list[str]:
    """In lower case. A name such as `rate_limit` or `v2.1` stays one word."""
    bare = (word.strip("'-./:@_") for word in index_text(text).lower().translate(_APART).split())
    return [word.removesuffix("'s") for word in bare if word.isalnum() or any(map(str.isalnum, word))]


def of_query(query: str) -> list[str]:
    """What to search for. In statements "what" and "did" are rare, and would count for much, so they are left out."""
    whole = list(dict.fromkeys(words(query)))[:MAX_QUERY_WORDS]
    parts = [part for word in whole for part in "".join(c if c.isalnum() else " " for c in word).split()]
    return [word for word in dict.fromkeys(whole + parts) if word not in FUNCTION_WORDS and _is_term(word)] or whole


@lru_cache(20_000)
def stem(word: str) -> str:
    """The same for most forms of an English word in lower case. SQLite has a stemmer of its own for indexes."""
    return _without_ending(_without_ending(word))  # "Retrying" has two.


def _without_ending(word: str) -> str:
    if len(word) <= 3 or not word.isalpha():
        return word
    word = word[: _STEM + 3]
    ending = next((each for each in _ENDINGS if word.endswith(each)), "")
    word = (word if ending == "up" and len(word) < 6 else word.removesuffix(ending))[:_STEM]
    return word[:-1] if word[-1:] == word[-2:-1] else word


@lru_cache(4096)
def telling(text: str) -> frozenset[str]:
    """What a text is about: the stems of its words, and of its names' parts, less those that any text might hold."""
    if not text.isascii() and max(text) >= "\u3040":
        # Japanese spells its grammar in hiragana.
        text = re.sub("[\u3040-\u309f]", " ", re.sub(EMPTY_UNSPACED, " ", text))
    return frozenset(stems(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", text))))


def stems(said: Iterable[str]) -> list[str]:
    """As `telling`, of words, and in their order."""
    bare = (word.partition("'")[0] for word in said if word not in FUNCTION_WORDS)
    parts = (part for word in bare for part in re.findall(r"\d+\.\d+|[^\W_]+", word))
    return [stem(part) for part in parts if len(part) > 1 and part not in FUNCTION_WORDS and part not in EMPTY_WORDS]


def share(part: Set[str], whole: Set[str]) -> float:
    """How much of `part` is in `whole`, from 0 to 1."""
    return len(part & whole) / len(part) if part else 0.0


def likeness(one: str, other: str) -> float:
    """How much of the shorter text's matter is in the longer. One shared word counts for half at most."""
    first, second = telling(one), telling(other)
    return len(first & second) / max(min(len(first), len(second)), 2)


def as_query(word: str) -> str:
    """Quoted, so that nothing in it is syntax."""
    return f'"{word}"*' if len(word) == 1 and is_unspaced(word) else f'"{word}"'


def _is_term(word: str) -> bool:
    return len(word) > 1 or not word.isascii() or word not in "dmst"  # What is left of I'd, I'm, it's and don't.
