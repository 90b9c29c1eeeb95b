import math

import pytest

from hotctx.facts import score
from hotctx.facts.fact import KINDS
from tests.sync.helpers import DAY


def test_the_weights():
    assert score.composite("project", 0, 1, 0, 0) == pytest.approx(0.40 + 0.25 + 0.20 * 0.5 + 0.10)
    assert score.composite("project", 360 * DAY, 0.7, 4, 1) == pytest.approx(0.40 + 0.0625 + 0.134 + 0.07 + 0.02)
    assert score.composite("project", -DAY, 1, 500, 500) == pytest.approx(1)
    assert set(score.CATEGORIES) == set(KINDS)


@pytest.mark.parametrize(
    ("kind", "days"),
    [
        ("vital", 180),
        ("project", 180),
        ("playbook", 120),
        ("directive", 45),
        ("person", 30),
        ("session", 14),
        ("?", 14),
    ],
)
def test_recency_halves_in_a_half_life(kind, days):
    assert score.composite(kind, 0, 1, 0, 0) - score.composite(kind, days * DAY, 1, 0, 0) == pytest.approx(0.125)


@pytest.mark.parametrize(
    "inputs", [(math.nan, 1, 0, 0), (0, 1.1, 0, 0), (0, math.nan, 0, 0), (0, 1, -1, 0), (0, 1, 0, -2)]
)
def test_an_input_out_of_range_is_refused(inputs):
    with pytest.raises(ValueError, match="from 0 to 1"):
        score.composite("project", *inputs)
