"""What each of the picker's models learns from a session: its candidates' features, and how good each one is."""

from hotctx.extract import Replay, account, by_task
from hotctx.extract.picker import candidates, features
from hotctx.extract.picker.features import Features
from training.sessions import Labelled, conveys, is_one_of

Examples = list[tuple[Features, float]]

_RIGHT_SUBJECT = 0.3  # For a task that doesn't read well alone.
_LESSER_STATE = 0.6


def of(labelled: Labelled) -> dict[str, Examples]:
    history, labels = Replay(list(by_task(labelled.events))[-1]).turns, labelled.labels
    session, told = features.Session(history), account.telling_turns(history)
    task, state = labels["task"], labels["state"]
    pending = [*labels["blockers"], *filter(None, [labels["next"]])]
    said = [each for turn in told for each in candidates.for_quote(history, turn)]
    quotes = [(features.of_quote(each, session, told), each.text) for each in said]

    return {
        "task": [
            (
                features.of_task(each, session),
                is_one_of(each.text, task["lines"]) or _RIGHT_SUBJECT * conveys(each.text, task),
            )
            for each in candidates.for_task(history)
        ],
        "state": [
            (each, is_one_of(text, state[:1]) or _LESSER_STATE * is_one_of(text, state)) for each, text in quotes
        ],
        "open": [(each, any(conveys(text, label) for label in pending)) for each, text in quotes],
    }
