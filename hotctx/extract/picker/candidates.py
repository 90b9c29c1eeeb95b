"""The sentences that could be a line of the note, each worded as it would be shown. Their number is bounded."""

from collections.abc import Iterator
from typing import NamedTuple

from hotctx.events import Event
from hotctx.extract.gist import gist
from hotctx.extract.turns import Turn, is_edit
from hotctx.text import prompts, wording
from hotctx.text.notices import without_own_text
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import beginning, capitalised, clip, plain, prose, size
from hotctx.text.strings import QUOTE_GAP
from hotctx.text.terms import telling

TASK_WORDS = 24
QUOTE_WORDS = 40
_MOST = 60  # For each line of the note.
_RECENT_TURNS = 6
# How many of a message's first sentences may name the task.
_NAMING = {"reply": 5, "remark": 2, "plan": 3, "summary": 1, "commit": 1, "title": 1}
_LEAD = Pattern(
    r"^(?:(?:(?:the |your )?goal(?::| (?:was|is)(?: to)?)|you asked me to|(?:we|you)(?:'re| are| were)"
    r"|(?:implementation )?(?:plan|summary|description|done)(?: ?:| [-–—])"
    r"|(?:feat|fix|chore|docs|refactor|test|perf|style|build|ci)(?:\([^()]{1,40}\))?!?:"
    r"|commit(?:ted)?\b[^:]{0,40}:(?: [\da-f]{7,12}(?: [-–—])?)?) ){1,2}"
)
_NARRATING = Pattern(
    r"(?:now,? )?(?:let me|let's|I'll|I will|I need|plan (?:complete|saved)|\d+ commits)\b|.{0,200}\?$"
)
_ANNOUNCING = Pattern(r"\b(?:here(?:'s| is| are)|following|follows|below|summary)\b")


class Candidate(NamedTuple):
    text: str
    source: str  # The kind of message.
    turn: int
    said: tuple[str, ...]  # The sentences of its message.
    place: int  # Among those.
    message: str


def for_task(turns: list[Turn]) -> list[Candidate]:
    named: list[Candidate] = []
    spoken: list[Candidate] = []
    for index, turn in enumerate(turns):
        if turn.names_work:
            named += _requests(turn, index)
        for event in turn.events:
            most = _NAMING.get(event["kind"], 0)
            if event["kind"] not in ("reply", "remark"):
                named += _of(event, index)[:most] if most else ()
            elif turn.is_request or turn.edits:
                is_recent = index >= len(turns) - _RECENT_TURNS
                if is_recent or event["kind"] == "reply":
                    said = _of(event, index)[: most if is_recent else 2]
                    spoken += (each for each in said if _is_whole(each) and not _NARRATING.match(each.text))
    tidied = (each._replace(text=_as_task(each)) for each in (*named[:4], *named[4:][-_MOST:], *spoken[-_MOST // 2 :]))
    return [each for each in tidied if size(each.text) >= 2 and telling(each.text)]


def for_quote(turns: list[Turn], index: int) -> list[Candidate]:
    """What the agent said in one turn, since it last changed anything."""
    found: list[Candidate] = []
    has_reply = False
    for event in reversed(turns[index].events):
        if len(found) >= _MOST or (found and (is_edit(event) or event["kind"] == "commit")):
            break
        if event["kind"] in ("reply", "summary") or (event["kind"] == "remark" and not has_reply):
            said = [each for each in _of(event, index) if _is_whole(each) and not wording.is_courtesy(each.text)]
            found[:0] = [each._replace(text=_as_quote(each.text)) for each in said]
            has_reply = has_reply or (event["kind"] == "reply" and bool(said))
    return found[-_MOST:]


def _of(event: Event, turn: int) -> list[Candidate]:
    kind, text = event["kind"], event.get("text", "")
    said = (text,) if kind in ("commit", "title") else prose(without_own_text(text))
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
    if candidate.source == "user title" and " " not in text:
        text = text.replace("-", " ")
    return text if candidate.source == "gist" else capitalised(clip(_LEAD.sub("", plain(text)), TASK_WORDS))


def _is_whole(candidate: Candidate) -> bool:
    """A line that only announces a list says nothing without it."""
    text = candidate.text
    return not text.endswith((":", "：")) or (size(text) >= 5 and not _ANNOUNCING.search(text))


def _as_quote(sentence: str) -> str:
    text = beginning(sentence.replace(QUOTE_GAP, QUOTE_GAP.lstrip()), QUOTE_WORDS)
    return f"{text[:-1]}." if text.endswith((":", "：")) else text
