import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx.notes.yaml_text import as_yaml

TRICKY = ["", "No", "null", "~", "1", "0x1f", "1:30", "2026-01-02", "a: b", "a #b", "a:", " a", "- a", "!x", "*a", "'"]
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(st.characters()),
    st.text("ab :#'\"\\\n\x85\u2028\ufeff"),
)
VALUES = st.recursive(SCALARS, lambda each: st.lists(each) | st.dictionaries(st.sampled_from(["id", "path"]), each))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_a_parser_reads_back_what_was_written(value):
    assert yaml.safe_load(as_yaml(value).encode()) == {"hot_cache": value}


@pytest.mark.parametrize("text", TRICKY)
def test_text_stays_text(text):
    assert yaml.safe_load(as_yaml({"blockers": [text]})) == {"hot_cache": {"blockers": [text]}}


def test_it_looks_as_pyyaml_writes_it():
    fields = {"task": {"text": "Añadir límites, fast", "at": "2026-01-02"}, "files": [{"path": "a", "new": 1}], "k": []}
    assert as_yaml(fields) == yaml.safe_dump({"hot_cache": fields}, allow_unicode=True, sort_keys=False)
