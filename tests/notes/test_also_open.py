"""The line `Also open`, and a task that a prompt brings, stay within their budgets."""

import itertools

import pytest

from hotctx import tokens
from hotctx.notes import build, render
from hotctx.text.prompts import is_machine_text
from tests.extract.stories import state
from tests.notes.test_budget import ORIGIN

CHANGES = [(render.RENAMED_BRANCH, "feature/a-long-name"), (render.FILE_GONE, "src/module.py")]


@pytest.mark.parametrize("word", ["retry", "1.2.3,", "再試行", "(x)?"])
def test_open_tasks_fit_beside_any_snapshot(word):
    label = tokens.clip(f"{word} " * 30, render.LABEL_TOKENS)
    for size, age in itertools.product((1, 3, 6, 9, 12, 40), (0, 10**9)):
        texts = [f"{number} {f'{word} ' * size}".strip() for number in range(9)]
        work = state(texts[0], decisions=texts[1:6], blockers=texts[6:8], step=texts[8], files=["src/module.py"])
        snapshot, now, changes = build.from_work(work, ORIGIN, "api", None), ORIGIN["at"] + age, CHANGES[:age]
        shown = render.with_also_open(snapshot, [(label, tokens.count(f" {label};"))] * 2)
        start = render.for_model(shown, changes, now, invite=True)
        assert (tokens.count(start) <= 250, shown["hot_cache"]["also_open"]) == (True, [label] * 2)
        back, most = render.for_return(snapshot, changes, now)
        assert tokens.count(f"{back}\n\n") <= most <= 200
        assert is_machine_text(back)
