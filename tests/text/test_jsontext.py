"""Edits keep the text valid and every comment in it, wherever the comments stand."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx.text import jsontext

GAPS = st.lists(
    st.sampled_from([" ", "\n", "\r\n", "\t", "/* , ] */", '// "a }\n', "/* b\n * c */", "//\r\n"]), max_size=3
)
ITEMS = st.lists(st.sampled_from([1, "http://a/*b*/", [], {"a": ["]"]}]), max_size=3)


@st.composite
def documents(draw):
    items = draw(ITEMS)
    pieces = json.JSONEncoder(indent=0).iterencode({"list": items})
    text = "".join("".join(draw(GAPS)) + piece.replace("\n", "".join(draw(GAPS))) for piece in pieces)
    return items, text + "".join(draw(GAPS))


def check(before, after, items):
    assert jsontext.loads(after) == {"list": items}
    assert jsontext.comments_in(after) == jsontext.comments_in(before)


@settings(max_examples=400)
@given(documents())
def test_append_replace_and_remove(document):
    items, text = document
    check(text, jsontext.append(text, ["list"], {"new": [2]}), [*items, {"new": [2]}])
    for index in range(len(items)):
        check(text, jsontext.remove(text, ["list", index]), items[:index] + items[index + 1 :])
        check(text, jsontext.replace(text, ["list", index], 3), [*items[:index], 3, *items[index + 1 :]])
    emptied = jsontext.remove(text, ["list"])
    assert (jsontext.loads(emptied), jsontext.comments_in(emptied)) == ({}, jsontext.comments_in(text))


def test_a_comment_stays_on_the_line_that_it_explains():
    text = '{\n  "a": 1 // Why.\n}\n'
    added = jsontext.append(text, [], 2, "b")
    assert added == '{\n  "a": 1, // Why.\n  "b": 2\n}\n'
    assert jsontext.remove(added, ["b"]) == text
