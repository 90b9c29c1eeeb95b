"""A session as turns, and where among them the subject changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hotctx.core.events import Event, Kind
from hotctx.core.language.prompts import kind_of
from hotctx.core.model import Work
from hotctx.extract import options, prompts, questions, rulings
from hotctx.extract.sentences import is_question
from hotctx.extract.vocabulary import share, terms

# Any two tasks in one project may share these.
_BROAD = terms("api app class cli command config data endpoint feature function module page project repo server user")


@dataclass
class Turn:
    prompt: str = ""
    follows: str = ""  # The reply that the prompt responds to.
    steers: bool = False  # The user broke into the agent's work to say this.
    events: list[Event] = field(default_factory=list)
    reply: str | None = None  # None until the turn has ended.
    opens: bool = False  # The prompt is a request, and plainly not on the subject so far.
    is_aside: bool = False  # A question off the subject, while the last session's work is still open.

    def texts(self, kind: Kind) -> list[str]:
        return [event.get("text", "") for event in self.events if event["kind"] == kind]

    @property
    def is_request(self) -> bool:
        is_request = prompts.is_request(self.prompt) and not self.is_aside
        return is_request and (self.edits or kind_of(self.prompt) != "rules")

    @property
    def edits(self) -> bool:
        return any(map(is_edit, self.events))

    @property
    def paths(self) -> set[str]:
        return {event["path"] for event in self.events if is_edit(event)}


def is_edit(event: Event) -> bool:
    return event["kind"] == "file" and event["action"] != "reviewed"


def split(events: Iterable[Event], inherited: Work | None) -> list[Turn]:
    """The first turn holds what came before any prompt. When only a machine speaks, the turn before goes on."""
    turns = [Turn()]
    for event in events:
        last = turns[-1]
        if event["kind"] == "prompt" and event.get("text"):
            cut_short = last.reply is None and bool(last.prompt and last.events) and not last.texts("start")
            follows = (last.reply or "") if last.events else last.follows  # Two prompts in a row are as one.
            turns.append(Turn(event["text"], follows, cut_short or event.get("source") == "queued"))
            continue
        last.events.append(event)
        if event["kind"] in ("prompt", "reply"):
            last.reply = event.get("text", "") if event["kind"] == "reply" else None
    _mark_subjects(turns, inherited)
    return turns


def _mark_subjects(turns: list[Turn], inherited: Work | None) -> None:
    subject = _matter(inherited) if inherited else set()
    edited: set[str] = set()
    begun = False  # Within a session a subject lasts until it plainly changes. Across sessions it must plainly last.
    for turn in turns:
        if turn.is_request:
            asked = terms(prompts.gist(turn.prompt, 40))
            if begun:
                turn.opens = _is_new(turn, asked, subject) and not _touches_up(turn, edited)
            else:
                turn.opens = not (inherited and _carries_on(turn.prompt, asked, subject))
                if turn.opens and inherited and inherited["active_task"]["status"] != "done" and _is_chat(turn):
                    turn.opens, turn.is_aside = False, True
                    continue
            if turn.opens:
                subject, edited = set(), set()
            subject |= asked
            begun = True
        edited |= turn.paths
        for event in turn.events:
            if event["kind"] in ("set", "marker", "answer", "commit") or is_edit(event):
                subject |= terms(event.get("text") or _name(event.get("path", "")))
                begun = begun or event["kind"] == "set"


def _touches_up(turn: Turn, edited: set[str]) -> bool:
    """A remark that leads back into the files of the subject so far is on that subject, whatever its words."""
    return bool(turn.paths & edited) and not prompts.asks(turn.prompt)


def _is_chat(turn: Turn) -> bool:
    """A question that the agent answered without a look at the project."""
    only_talk = all(event["kind"] in ("reply", "remark", "usage", "end", "start") for event in turn.events)
    return only_talk and turn.reply is not None and is_question(turn.prompt) and not prompts.asks(turn.prompt)


def _is_new(turn: Turn, asked: frozenset[str], subject: set[str]) -> bool:
    if turn.steers or prompts.refers_back(turn.prompt) or len(asked) < 2:
        return False
    start = prompts.direct(turn.prompt[:60])
    is_ruling = rulings.weight(start) >= rulings.LIMITED and not prompts.IMPERATIVE.match(start)
    if is_ruling or options.picked(turn.prompt, turn.follows):
        return False
    if is_question(turn.prompt) and questions.awaits_choice(turn.follows):  # A proposal of the user's own.
        return False
    if not prompts.asks(turn.prompt) and (len(asked) < 3 or "?" in turn.follows[-500:] or "Blocker" in turn.follows):
        return False
    return share(asked - _BROAD, subject) < 0.2 and share(asked, terms(turn.follows)) < 0.4


def _carries_on(prompt: str, asked: frozenset[str], subject: set[str]) -> bool:
    telling = asked - _BROAD
    shared = len(telling & subject)
    if prompts.continues(prompt):
        return bool(shared or not telling)
    if len(telling) < 2 and prompts.refers_back(prompt):
        return True
    return share(telling, subject) >= (0.25 if shared > 1 else 0.33) or not (asked or prompts.is_command(prompt))


def _matter(work: Work) -> set[str]:
    names = (_name(file["path"]) for file in work["working_files"] if file["action"] != "reviewed")
    texts = (work["active_task"]["description"], *work["recent_decisions"], *work["blockers"], work["next"] or "")
    return {term for text in (*texts, *names) for term in terms(text)}


def _name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def current(turns: list[Turn]) -> list[Turn]:
    """The turns of the last subject."""
    return turns[max((index for index, turn in enumerate(turns) if turn.opens), default=0) :]
