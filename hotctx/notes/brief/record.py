"""A task's events as the entries of its record, each weighted by how soon it has room."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, pairwise, takewhile

from hotctx import extract
from hotctx.events import HANDOFF, Event
from hotctx.extract import answers, observed
from hotctx.extract.turns import is_edit
from hotctx.model import Step, Work
from hotctx.notes import render
from hotctx.notes.brief import passages
from hotctx.notes.brief.passages import Passage
from hotctx.text import prompts, sentences, wording
from hotctx.text.notices import without_own_text
from hotctx.text.strings import shorten

# The weights. Their order is the design's, and their sizes were set by reading briefs.
_ALWAYS, _STATED, _ACCOUNT, _OPENING, _PLAN, _LATEST = 1000.0, 12.0, 10.0, 6.0, 6.0, 5.0
_ANSWER, _RECAP, _USER, _COMMIT, _REPLY, _REMARK, _ERRAND = 4.0, 4.0, 3.0, 2.5, 1.2, 0.9, 0.1
_MAIN, _VERDICT = 7.0, 6.5  # The account of the main work, and the first words of any turn's outcome.
_HALF_LIFE, _LEAST_FADED = 4, 0.4  # In turns. A constraint of the third turn must outlast chatter of the 190th.
_READ_WHOLE = 40  # Turns. Earlier messages are skimmed, which bounds the cost of a long task.
_LONG_MESSAGE, _FULL_ACCOUNT = 400, 2000
_LAST_REMARKS = _FEW_STEPS = 3
_SHORT_ANSWER, _ANSWER_WORDS = 80, 6
_OPTION = re.compile(r"(?:Option |Approach )?([1-9A-D])(?:[.):]| [-–—(])")
_CHOSEN = re.compile(r"\b[1-9A-D]\b")
_OF_THE_WORK = ("commit", "note", "summary", "todo", "plan", "answer", "feedback")
_REFUSAL = re.compile(r"(?i)(?:no|nope|nah|not|don['’]?t|never)\b")
_BOXES = {True: "[x] ", False: "[ ] ", None: ""}


@dataclass
class Entry:
    label: str
    passages: list[Passage]
    weight: float
    at: float | None = None  # Only what somebody said is dated.
    turn: int = 0


def entries(events: Sequence[Event], work: Work, *, whole: bool = False) -> list[Entry]:
    """`work` is what the events come to. With `whole`, no message is skimmed."""
    turns = [turn for turn in _turns(events) if whole or not _is_beside_the_work(turn)]
    reader = _Reader(turns, whole)
    found = list(_note(work, _ALWAYS, None)) if work.get("left_off") and not work.get("left_off_is_quote") else []
    for number, turn in enumerate(turns):
        is_last = turn is turns[-1]
        for entry in chain(reader.read(turn, len(turns) - 1 - number), _standing(work, events) if is_last else ()):
            entry.turn = number
            found += [entry] if entry.passages else []
    _tie_turns(found)
    return found


def _turns(events: Sequence[Event]) -> list[list[Event]]:
    """The first holds what came before any prompt."""
    turns: list[list[Event]] = [[]]
    for event in events:
        if event["kind"] == "prompt" and event.get("text"):
            turns.append([])
        if event["kind"] in ("reply", "remark") and "A record, not a request" in event["text"]:
            said = without_own_text(event["text"]).strip()  # An agent that reads out what it was given adds nothing.
            turns[-1] += [{**event, "text": said}] if said else []
        elif event["kind"] != "prompt" or event.get("text"):
            turns[-1].append(event)
    return turns


def _is_beside_the_work(turn: list[Event]) -> bool:
    """A look at the note, an exchange of greetings, or a "continue" that nothing followed. It leaves no gap."""
    if not turn or turn[0]["kind"] != "prompt" or len(prompt := turn[0]["text"]) > _SHORT_ANSWER:
        return False
    if any(is_edit(event) or event["kind"] in _OF_THE_WORK for event in turn):
        return False
    if turn[0].get("source") == "answered" or prompts.asks_for_snapshot(prompt):
        return True
    reply = " ".join(event["text"] for event in turn if event["kind"] in ("reply", "remark"))
    is_idle = len(reply) < _SHORT_ANSWER and wording.is_courtesy(reply) if reply else wording.continues(prompt)
    return is_idle and prompts.is_empty(prompt) and not (wording.agrees(prompt) or _REFUSAL.match(prompt))


class _Reader:
    def __init__(self, turns: list[list[Event]], whole: bool) -> None:
        events = [*chain(*turns)]
        self._whole = whole
        self._account = extract.last_account([*chain(*turns[-_READ_WHOLE:])])
        self._opening = next((turn[0] for turn in turns[1:] if prompts.is_request(turn[0]["text"])), None)
        self._steps = observed.steps(events)
        self._planned = next((each for each in reversed(events) if each["kind"] == "todo" or _is_plan(each)), None)
        plans = (each for each in reversed(events) if each["kind"] == "plan" and each["text"])
        self._proposed = next((each for each in islice(plans, 1) if not _is_plan(each)), None)
        commits = observed.commits(events)
        self._commits = {id(each): _LATEST * 2 if each is commits[-1] else _COMMIT for each in commits}
        self._main = _main_account(recent := turns[-_READ_WHOLE:])
        self._around_main = [*_prompts_around(self._main, recent)]
        self._recap = next(filter(_is_recap, reversed(events)), None)
        self._handoff = next((each for each in reversed(events) if each.get("source") == HANDOFF), None)
        self._is_current = False  # The last account has been reached.

    def read(self, turn: list[Event], age: int) -> Iterator[Entry]:
        fading, outcome, passing = _fading(age), _outcome(turn), _in_passing(turn)
        said = [event for event in turn if event["kind"] in ("prompt", "remark", "reply")]
        is_cut_off = not age and bool(said) and said[-1]["kind"] != "reply"
        last_words = [] if age else said[-_LAST_REMARKS if is_cut_off else -1 :]
        # Claude Code hands an approved plan to a fresh conversation as its prompt.
        handed = next((each for each in turn if _is_plan(each) and each["text"][:99] in turn[0].get("text", "")), None)
        for event in turn:
            kind, text, at = event["kind"], event.get("text", ""), event["at"]
            self._is_current |= event is self._account or (kind != "prompt" and event in last_words)
            if kind in ("prompt", "feedback") and not (handed and event is turn[0]):
                entry = self._of_user(event, age, fading)
                if any(event is each for each in self._around_main):
                    entry.weight = max(entry.weight, _LATEST)
                yield entry
            elif kind in ("reply", "remark"):
                tells_of_work = event is outcome and _has_acted(turn)
                weight = (_REPLY if kind == "reply" else _REMARK) * fading * (1.6 if tells_of_work else 1)
                weight = _ACCOUNT if event is self._account else _LATEST if event in last_words else weight
                weight = max(weight, _MAIN if tells_of_work else _MAIN * fading) if event is self._main else weight
                entry = self._of_agent(event, age, weight, is_passing=id(event) in passing)
                if event is outcome and age <= _READ_WHOLE:  # A request without its outcome seems to be open.
                    passages.lead_with_verdict(entry.passages, _VERDICT * fading / weight)
                yield entry
            elif kind == "answer":
                yield Entry("User", [Passage(f'(asked "{event["question"]}") {text}')], _ANSWER * fading, at)
            elif _is_recap(event) and (self._is_current or event is self._recap):
                recap = passages.of_agent(text, is_current=True, has_markers=False, whole=self._whole)
                # One that the work has overtaken still opens with the goal.
                yield Entry("Agent's recap", recap if self._is_current else recap[:1], _RECAP * fading, at)
            elif event is self._handoff and kind == "summary":
                yield from _handed_over(event, _LATEST * fading)
            elif kind == "note":
                yield from _note(event["work"], _LATEST * fading, at)
            elif _is_plan(event):
                weight = _OPENING / 2 if handed and turn[0] is self._opening else _USER * fading
                weight = _REPLY * fading if self._proposed else weight
                yield Entry("Approved plan", self._quoted(text, is_current=False), weight, at)
            elif event is self._proposed:
                weight = _REPLY * fading if _has_acted(turn[turn.index(event) :]) else _ACCOUNT * fading**2
                yield Entry("Plan, not approved", self._quoted(text, is_current=False), weight, at)
            elif kind == "commit" and id(event) in self._commits:
                yield Entry(
                    f"Commit {event.get('id', '')[:7]}".strip(), [Passage(text)], self._commits[id(event)] * fading
                )
            if event is self._planned:
                is_open = any(step["done"] is False for step in self._steps)
                weight = _PLAN if is_open else _REMARK if self._proposed else _PLAN * fading
                yield Entry("Plan", _steps(self._steps), weight)
        if is_cut_off:
            yield Entry("", [Passage(_unfinished(turn))], _ALWAYS)

    def _of_user(self, event: Event, age: int, fading: float) -> Entry:
        text = event.get("text", "")
        is_errand = len(text) < _SHORT_ANSWER and prompts.is_empty(text) and not _CHOSEN.search(text)
        weight = _ERRAND if is_errand and age else _USER * fading if age or is_errand else _LATEST
        if event is self._opening:
            weight = _OPENING
        elif age > _READ_WHOLE and len(text) > _LONG_MESSAGE and not self._whole:
            text = passages.skim_user(text)
        label = "User" if event["kind"] == "prompt" else "User, refusing a step"
        return Entry(label, passages.of_user(text, whole=self._whole), weight, event["at"])

    def _of_agent(self, event: Event, age: int, weight: float, *, is_passing: bool) -> Entry:
        text, is_reply, is_recent = event.get("text", ""), event["kind"] == "reply", weight >= _LATEST
        if is_passing and not (is_recent or self._whole):
            text = passages.dead_ends(text)
        elif not (is_recent or self._whole) and (age > _READ_WHOLE or (not is_reply and len(text) < _LONG_MESSAGE)):
            text = passages.skim_agent(text, asks=is_reply)
        quoted = self._quoted(text, is_current=self._is_current and (is_reply or is_recent))
        # "Now let me run the tests" is all that tells what a turn was doing when it was cut off.
        for passage in quoted[-2:] if is_recent and not is_reply else ():
            passage.worth = max(passage.worth, 1)
        return Entry("Agent" if is_reply else "Agent, in mid-turn", quoted, weight, event["at"])

    def _quoted(self, text: str, *, is_current: bool) -> list[Passage]:
        return passages.of_agent(text, is_current=is_current, whole=self._whole)


def _fading(age: int) -> float:
    return float(_LEAST_FADED + (1 - _LEAST_FADED) * 0.5 ** (age / _HALF_LIFE))


def _outcome(turn: list[Event]) -> Event | None:
    """What a turn came to: its last words, or if they are few, the fullest since its last edit.

    An agent that waits for background work replies each time that it is woken.
    """
    said = [event for event in turn if event["kind"] in ("remark", "reply")]
    if not said or len(said[-1]["text"]) >= _LONG_MESSAGE:
        return said[-1] if said else None
    since = takewhile(lambda event: not is_edit(event), reversed(turn))
    closing = (each for each in since if each["kind"] == "reply" or (each["kind"] == "remark" and each in said[-2:]))
    return max((each for each in closing if len(each["text"]) >= _LONG_MESSAGE), key=_length, default=said[-1])


def _length(event: Event) -> int:
    return len(event["text"])


def _in_passing(turn: list[Event]) -> set[int]:
    """The ids of the messages that the rest of the turn supersedes: progress, waiting and first guesses.

    What led up to a question for the user isn't among them.
    """
    outcome, found, is_asked = _outcome(turn), set(), False
    later: set[str] = set()
    for event in reversed(turn):
        if event["kind"] in ("remark", "reply"):
            is_superseded = "reply" in later or (later and event["kind"] == "reply")
            if is_superseded and not is_asked and event is not outcome:
                found.add(id(event))
            later, is_asked = later | {event["kind"]}, False
        is_asked |= event["kind"] == "answer"
    return found


def _main_account(turns: list[list[Event]]) -> Event | None:
    """The outcome that tells most of the most work, however many small steps have followed."""
    told = [
        (min(_length(outcome), _FULL_ACCOUNT) * (0.5 + sum(map(is_edit, turn))) ** 0.4 * _fading(age), outcome)
        for age, turn in enumerate(reversed(turns))
        if (outcome := _outcome(turn)) and _length(outcome) >= _LONG_MESSAGE
    ]
    return max(told, key=lambda pair: pair[0])[1] if told else None


def _prompts_around(account: Event | None, turns: list[list[Event]]) -> Iterator[Event]:
    """Its request, and what the user said until the agent spoke again, which may overrule it."""
    for place, turn in enumerate(dropwhile(lambda turn: all(each is not account for each in turn), turns)):
        yield turn[0]
        if place and _outcome(turn):
            return


def _has_acted(turn: list[Event]) -> bool:
    return any(event["kind"] == "commit" or is_edit(event) for event in turn)


def _unfinished(turn: list[Event]) -> str:
    paths = [
        *dict.fromkeys(event["path"] for event in reversed(turn) if is_edit(event) and event["action"] != "deleted")
    ]
    edits = f" It last edited {shorten(', '.join(paths[:3]), 150)}." if paths else ""
    return f"(This turn was cut off, or is still under way.{edits})"


def _is_recap(event: Event) -> bool:
    return event["kind"] == "summary" and not event.get("source")


def _is_plan(event: Event) -> bool:
    return event["kind"] == "plan" and event.get("status") == "approved"


def _steps(steps: list[Step]) -> list[Passage]:
    """What is ticked matters only beside what isn't."""
    if len(steps) > _FEW_STEPS and all(step["done"] for step in steps):
        return [Passage(f"all {len(steps)} steps are ticked", 0.3)]
    worths = {False: 2, None: 0.25, True: 0.6}
    return [Passage(_BOXES[step["done"]] + step["text"], worths[step["done"]]) for step in steps]


def _note(work: Work, weight: float, at: float | None) -> Iterator[Entry]:
    """A model's, or what is known of work that was done elsewhere or whose journal is gone."""
    sender = f"Task, handed over by {work['handed_by']}" if at and work.get("handed_by") else "Task"
    yield Entry(sender, [Passage(work["active_task"]["description"], 3)], weight, at)
    label = "Agent last said" if work.get("left_off_is_quote") else "Left off"
    yield Entry(label, [Passage(text) for text in [work.get("left_off")] if text], weight)


def _handed_over(summary: Event, weight: float) -> Iterator[Entry]:
    for line in summary["text"].split("\n"):
        yield Entry(">", passages.of_user(line), weight)


def _standing(work: Work, events: Sequence[Event]) -> Iterator[Entry]:
    answered = {answers.structured(event) for event in events if event["kind"] == "answer"}
    decisions = [text for text in work["recent_decisions"] if text not in answered]
    for label, items in (("Decision", decisions), ("Blocker", work["blockers"]), ("Next", [work["next"]])):
        for place, text in enumerate(items, 1):
            # Thirty long decisions must leave room for the account.
            yield Entry(label, [Passage(text)] if text else [], _STATED / (1 + (len(items) - place) / 6))
    if line := render.check_line(work.get("check")):
        yield Entry("Check", [Passage(line)], _ALWAYS)


def _tie_turns(found: list[Entry]) -> None:
    """Alone, "yes" says nothing. And a proposal or a question seems to stand, unless the response to it is there."""
    for reply, prompt in pairwise(entry for entry in found if entry.label in ("User", "Agent")):
        if reply.label == "Agent" and prompt.turn == reply.turn + 1:
            response = next((passage for passage in prompt.passages if passage.worth), prompt.passages[0])
            response.needs = [*response.needs, *_answered(response.text, reply.passages)]
            for passage in reply.passages:
                passage.needs = [*passage.needs, response]


def _answered(response: str, reply: list[Passage]) -> Iterator[Passage]:
    """The items that a short response names by their numbers or letters, and the question that it answers."""
    if len(response) > _SHORT_ANSWER or sentences.is_question(response):
        return
    options = {found[1]: passage for passage in reply if (found := _OPTION.match(passage.text))}
    yield from (options[name] for name in _CHOSEN.findall(response) if name in options)
    questions = [place for place, passage in enumerate(reply) if sentences.is_question(passage.text)]
    if questions and (wording.agrees(response) or sentences.size(response) <= _ANSWER_WORDS):
        leans = sentences.size(reply[questions[-1]].text) <= _ANSWER_WORDS  # "Does that look right?"
        yield from reply[max(questions[-1] - leans, 0) : questions[-1] + 1]
