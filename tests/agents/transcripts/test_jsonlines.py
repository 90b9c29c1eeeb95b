import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotctx.agents.transcripts import jsonlines


def test_a_half_written_last_line_is_left_for_next_time():
    records = jsonlines.Records(io.BytesIO(b'\xef\xbb\xbf{"a":1}\r\n\r\n{"b\n[2]\n{"c":'))
    assert (list(records), records.offset, records.skipped) == ([{"a": 1}], 22, 1)


@given(st.text('a\\"n \né', min_size=300, max_size=600), st.text('a\\"\n', max_size=5))
def test_a_huge_line_keeps_its_short_strings_and_the_start_of_its_long_ones(long, short):
    line = json.dumps({"before": short, "long": long, "after": [short, 1]}, ensure_ascii=False) + '\n{"next":1}'
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonlines, "MAX_LINE", 256)
        patch.setattr(jsonlines, "MAX_STRING", 64)
        first, second = jsonlines.Records(io.BytesIO(line.encode()))
    assert (first["before"], first["after"], second) == (short, [short, 1], {"next": 1})
    assert long.startswith(first["long"])
    assert long[len(first["long"])] in " \n" or not first["long"]


def test_a_line_that_stays_too_long_is_skipped():
    records = jsonlines.Records(io.BytesIO(b'{"a":[' + b"1," * jsonlines.MAX_LINE + b'1]}\n{"b":1}\n'))
    assert (list(records), records.skipped) == ([{"b": 1}], 1)
