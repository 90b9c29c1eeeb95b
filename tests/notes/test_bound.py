from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx import tokens
from hotctx.notes import bound
from tests.support.reference_tokens import true_count

WORDS = st.sampled_from([*map(str.strip, bound.COMMON), "a.py", "12345", "é", "日本語", "😀", "…", '"', "x'"])
LINES = st.lists(st.builds("{}{}".format, WORDS, st.sampled_from(["", "", ",", ";", ".", '."'])), min_size=1).map(
    " ".join
)
BODIES = st.lists(LINES, min_size=1, max_size=4).map("\n".join)


def count(text):
    return true_count(text)


def test_no_common_word_has_more_tokens_than_it_is_given():
    assert [word for word, most in bound.COMMON.items() if count(word) > most] == []


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(BODIES, BODIES)
def test_the_bound_is_exact_for_a_counted_body_and_safe_for_any_other(counted, other):
    known = bound.known_from({"body": counted, "word_tokens": tokens.count_parts(bound.words(counted))})
    assert bound.most_tokens(counted, known) == count(counted + "\n")
    assert bound.most_tokens(other, known) >= count(other + "\n")
