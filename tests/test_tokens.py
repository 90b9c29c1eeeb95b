from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx import tokens
from tests.support.reference_tokens import true_count
from tests.support.sandbox import ROOT

PARTS = [
    "it's",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    "\u00a0",
    "Files",
    ").",
    "…",
    "12345",
    "認証",
    "🧑‍🚀",
    "<|endoftext|>",
    "a/b",
]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PARTS) | st.text(max_size=5)).map("".join), min_size=1, max_size=6))
def test_part_of_the_vocabulary_counts_like_the_whole(texts):
    tokens._vocabulary.cache_clear()
    for text in texts:
        assert tokens.count(text) == true_count(text)


def test_so_it_does_on_prose_and_past_the_switch_to_the_whole():
    tokens._vocabulary.cache_clear()
    for text in [*(ROOT / "LICENSE").read_text().split("\n\n"), "鬱" * 2000, "and after it"]:
        assert tokens.count(text) == true_count(text)


def test_threads_count_alike():
    texts = (ROOT / "LICENSE").read_text().splitlines()[:8] * 3
    tokens._vocabulary.cache_clear()
    tokens.count("first")
    with ThreadPoolExecutor(len(texts)) as pool:
        counts = list(pool.map(tokens.count, sorted(texts)))
    assert counts == [true_count(text) for text in sorted(texts)]


def test_clipping_keeps_what_fits_of_the_costliest_characters():
    assert tokens.clip("𫝀" * 57, 17) == "𫝀" * 4 + "…"
