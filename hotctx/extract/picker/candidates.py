"""The sentences that could name a task, each worded as it would be shown. Their number is bounded."""

from collections.abc import Iterator
from typing import NamedTuple

from hotctx.events import Event
from hotctx.extract.gist import gist, hands_over_plan
from hotctx.extract.quoting import sentences_of
from hotctx.extract.turns import Turn
from hotctx.text import prompts, returns, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import capitalised, clip, plain, prose, size
from hotctx.text.terms import telling

TASK_WORDS = 24
_MOST = 60
_RECENT_TURNS = 6
# How many of a message's first sentences may name the task.
_NAMING = {"reply": 5, "remark": 2, "plan": 3, "summary": 1, "commit": 1, "title": 1}
_LEAD = Pattern(
    r"^(?:(?:(?:the |your )?goal(?::| (?:was|is)(?: to)?)|you asked me to|(?:we|you)(?:'re| are| were)"
    r"|(?:implementation )?(?:plan|summary|description|done)(?: ?:| [-–—])"
    r"|(?:feat|fix|chore|docs|refactor|test|perf|style|build|ci)(?:\([^()]{1,40}\))?!?:"
    r"|commit(?:ted)?\b[^:]{0,40}:(?: [\da-f]{7,12}(?: [-–—])?)?) ){1,2}"
)
_NO_NAME = Pattern(r"(?:I need|plan (?:complete|saved)|\d+ commits)\b|.{0,200}\?$")


class Candidate(NamedTuple):
    text: str
    source: str  # The kind of message.
    turn: int
    said: tuple[str, ...]  # The sentences of its message.
    place: int  # Among those.
    message: str


def of(turns: list[Turn]) -> list[Candidate]:
    named: list[Candidate] = []
    spoken: list[Candidate] = []
    for index, turn in enumerate(turns):
        if named and turn.is_step and not all(each.is_own for each in turns):
            continue  # A task that has been handed on isn't named after one of its parts.
        if turn.names_work and not (named and _goes_back(turn.prompt)):
            named += _requests(turn, index)
        for event in turn.events:
            most = _NAMING.get(event["kind"], 0)
            if event["kind"] not in ("reply", "remark"):
                named += _of(event, index)[:most] if most else ()
            elif turn.is_request or turn.edits:
                is_recent = index >= len(turns) - _RECENT_TURNS
                if is_recent or event["kind"] == "reply":
                    said = _of(event, index)[: most if is_recent else 2]
                    said = [each for each in said if not wording.narrates(each.text)]
                    spoken += (each for each in said if not _NO_NAME.match(each.text))
    tidied = (each._replace(text=_as_task(each)) for each in (*named[:4], *named[4:][-_MOST:], *spoken[-_MOST // 2 :]))
    return [each for each in tidied if size(each.text) >= 2 and telling(each.text)]


def titles(turns: list[Turn]) -> list[Candidate]:
    """The names that the work was given: by the client or the user, in a plan's heading, or as a pull request."""
    found: list[Candidate] = []
    for index, turn in enumerate(turns):
        if hands_over_plan(turn.prompt):
            found += list(_requests(turn, index))[:1]
        for event in turn.events:
            is_headed = event.get("status") == "approved" and event.get("text", "").lstrip().startswith("#")
            found += _of(event, index)[:1] if event["kind"] == "title" or is_headed else ()
    tidied = (each._replace(text=_as_task(each)) for each in found)
    return [each for each in tidied if len(telling(each.text)) > 1]


def _goes_back(prompt: str) -> bool:
    return wording.continues(prompt) or returns.Wish(prompt).is_explicit


def _of(event: Event, turn: int) -> list[Candidate]:
    kind, text = event["kind"], event.get("text", "")
    said = (
        (text,)
        if kind in ("commit", "title")
        else tuple(sentences_of(text))
        if kind in ("reply", "remark")
        else prose(text)
    )
    source = f"{event['source']} {kind}" if kind in ("title", "summary") and "source" in event else kind
    return [Candidate(each, source, turn, said, place, text) for place, each in enumerate(said)]


def _requests(turn: Turn, index: int) -> Iterator[Candidate]:
    said = prompts.substance(turn.prompt)
    yield Candidate(gist(turn.prompt, TASK_WORDS), "gist", index, said, 0, turn.prompt)
    for place, each in enumerate(said[:12] if len(said) > 1 else ()):
        if (place < 3 or wording.is_ask(each)) and prompts.can_name_work(each):
            yield Candidate(wording.direct(each), "prompt", index, said, place, turn.prompt)


def _as_task(candidate: Candidate) -> str:
    text = candidate.text
    if candidate.source.endswith("title") and " " not in text:
        text = text.replace("-", " ")
    return text if candidate.source == "gist" else capitalised(clip(_LEAD.sub("", plain(text)), TASK_WORDS))
