"""What the picker learns from a session: its candidates' features, and how good a name each one is."""

from hotctx.extract import Replay, by_task
from hotctx.extract.picker import candidates, features
from hotctx.extract.picker.features import Features
from training.sessions import Labelled, conveys, is_one_of

Examples = list[tuple[Features, float]]

_RIGHT_SUBJECT = 0.3  # For a name that doesn't read well alone.


def of(labelled: Labelled) -> Examples:
    *_, last_task = by_task(labelled.events)
    turns, task = Replay(last_task).turns, labelled.labels["task"]
    session = features.Session(turns)
    return [
        (features.of(each, session), is_one_of(each.text, task["lines"]) or _RIGHT_SUBJECT * conveys(each.text, task))
        for each in candidates.of(turns)
    ]
