"""The decisions that the note shows: those that were stated, the answers on the work in hand, and the picker's."""

from hotctx.extract.ledger import Item
from hotctx.extract.picker import Picker
from hotctx.extract.turns import Turn, opening
from hotctx.text.reversal import reverses_in_task
from hotctx.text.terms import likeness

_ENOUGH = 2  # With as many, none is picked.
_MOST_ANSWERS = 4  # As many as the agent can ask at once.


def shown_decisions(standing: list[Item], turns: list[Turn], picker: Picker, other_lines: list[str]) -> list[str]:
    """A pick is from turns that no model has read, and is what no other line says and no later prompt takes back."""
    shown = [item for item in standing if item.question and item.turn >= opening(turns)][-_MOST_ANSWERS:]
    texts = [item.text for item in standing if item in shown or not item.question]
    noted = max((index + 1 for index, turn in enumerate(turns) if turn.texts("distilled")), default=0)
    changed = max((index for index, turn in enumerate(turns) if turn.changes_subject or turn.interrupts), default=0)
    for pick in picker.decisions(max(noted, changed)) if len(texts) < _ENOUGH else ():
        is_new = all(likeness(pick.text, text) < 0.6 for text in (*other_lines, *texts))
        stands = not any(reverses_in_task(turn.prompt[:300], pick.text) for turn in turns[pick.turn + 1 :])
        if is_new and stands and len(texts) < _ENOUGH:
            texts.insert(0, pick.text)
    return texts
