"""What a conversation has marked as secret so far, which masking one message alone can't know."""

from collections.abc import Iterable

from hotctx.capture import prose
from hotctx.events import Event
from hotctx.masking import answers, replaced, secrets_in

_MAX_MARKS = 16
_READ = 65_536  # How much of a message is searched for secrets to know again.
# The last line of a journal with each of these tells all that there is to know of it.
TELLING = (b'"withheld":', b'"kind":"prompt"', b'"kind":"reply"', b'"kind":"remark"')
_FROM_USER = ("prompt", "feedback", "answer")


class Confidences:
    """Is shown a session's raw events in their order, having been told of those that its journal has already."""

    def __init__(self, earlier: Iterable[Event] = ()) -> None:
        self._marks: list[str] = []
        self._last_said = ""
        for event in earlier:
            self._hear(event)

    def keep(self, event: Event) -> Event:
        """The event without a secret that answers a question, and without any that the user has given."""
        if event["kind"] in _FROM_USER and event.get("text"):
            event = self._without_answer(event)
        self._hear(event)
        if self._marks:
            event = event.copy()
            for field in ("text", "question", "command"):
                if field in event:
                    event[field] = self._without_repeats(event[field])
        return event

    def _without_repeats(self, text: str) -> str:
        text = prose.ends(text)
        return replaced(text, answers.repeats(text, self._marks))

    def _hear(self, event: Event) -> None:
        if "withheld" in event:
            self._marks = self._with(event["withheld"])
        if event["kind"] in ("reply", "remark", "prompt") and event.get("text"):
            self._last_said = "" if event["kind"] == "prompt" else event["text"]

    def _without_answer(self, event: Event) -> Event:
        text = event["text"]
        own = prose.users_words(text[:_READ])
        asked = [event.get("question", ""), event.get("topic", "")] if event["kind"] == "answer" else [self._last_said]
        answered = list(
            answers.in_answer(own, max(map(answers.asks_for_secret, filter(None, asked)), default=answers.NOT))
        )
        marks = self._with(answers.marks_of(own, answered, secrets_in(own)))
        kept: Event = {**event, "text": replaced(own, answered) + text[_READ:] if answered else text}
        return {**kept, "withheld": marks} if marks else kept

    def _with(self, marks: list[str]) -> list[str]:
        return list(dict.fromkeys([*self._marks, *marks]))[-_MAX_MARKS:]
