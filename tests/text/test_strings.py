import pytest

from hotctx.masking import mask
from hotctx.text.strings import without_colours


@pytest.mark.parametrize("text", ["\x1b[31mred\x1b[0m", "\x1b\x1b[0m[red", "red\x1b"])
def test_no_code_is_left_to_take_out_a_second_time(text):
    plain = without_colours(text)
    assert "red" in plain
    assert without_colours(plain + "[1m") == plain + "[1m"


def test_a_stray_escape_does_not_eat_the_mask_after_it():
    assert mask(mask("use\x1b" + "AKIA" + "6DKXKESCLIKPRCKM")) == "use [redacted]"
