"""A session as turns, and where among them the subject changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hotctx.core.events import Event, Kind
from hotctx.core.language.prompts import kind_of
from hotctx.core.model import Work
from hotctx.extract import options, prompts
from hotctx.extract.sentences import is_question
from hotctx.extract.vocabulary import share, terms

# Any two tasks in one project may share these.
_BROAD = terms("api app class cli command config data endpoint feature function module page project repo server user")
_GLANCE = 2  # Tool calls.


@dataclass
class Turn:
    prompt: str = ""
    follows: str = ""  # The reply that the prompt responds to.
    steers: bool = False  # The user broke into the agent's work to say this.
    events: list[Event] = field(default_factory=list)
    reply: str | None = None  # None until the turn has ended.
    opens: bool = False  # The prompt is a request, and plainly not on the subject so far.
    is_aside: bool = False  # A question off the subject, while other work is open.

    def texts(self, kind: Kind) -> list[str]:
        return [event.get("text", "") for event in self.events if event["kind"] == kind]

    @property
    def is_request(self) -> bool:
        return self._has_substance and not self.is_aside

    @property
    def names_work(self) -> bool:
        """Whether the prompt could be a task, as a pasted error, a ruling or a numbered answer couldn't."""
        return self.is_request and self._has_name

    @cached_property
    def _has_substance(self) -> bool:
        return prompts.is_request(self.prompt) and (self.edits or kind_of(self.prompt) != "rules")

    @cached_property
    def _has_name(self) -> bool:
        if self.is_pasted or prompts.answers_by_number(self.prompt) or options.picked(self.prompt, self.follows):
            return False
        return prompts.is_command(self.prompt) or any(map(prompts.can_name_work, prompts.substance(self.prompt)))

    @cached_property
    def is_pasted(self) -> bool:
        return prompts.is_pasted(self.prompt)

    @property
    def acts(self) -> bool:
        return self.edits or bool(self.texts("commit"))

    @cached_property
    def edits(self) -> bool:
        return any(map(is_edit, self.events))

    @cached_property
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
        if turn.names_work:
            asked = terms(prompts.gist(turn.prompt, 40))
            if begun:
                turn.opens = _is_new(turn, asked, subject) and not _touches_up(turn, edited)
            else:
                turn.opens = not (inherited and _carries_on(turn.prompt, asked, subject))
            if turn.opens and (begun or inherited) and _is_chat(turn):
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
    """A question that the agent answered with at most a glance at the project."""
    return turn.reply is not None and is_question(turn.prompt) and not (prompts.asks(turn.prompt) or _is_worked(turn))


def _is_worked(turn: Turn) -> bool:
    return turn.edits or sum(event["kind"] in ("file", "shell", "plan", "skill") for event in turn.events) > _GLANCE


def _is_new(turn: Turn, asked: frozenset[str], subject: set[str]) -> bool:
    if turn.steers or prompts.refers_back(turn.prompt) or len(asked) < 2:
        return False
    if is_question(turn.prompt) and is_question(turn.follows):  # A proposal of the user's own.
        return False
    if not prompts.asks(turn.prompt):
        is_answer = "?" in turn.follows[-500:] or "Blocker" in turn.follows
        if len(asked) < 3 or is_answer or not (_is_worked(turn) or is_question(turn.prompt)):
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


def opening(turns: list[Turn]) -> int:
    """The turn at which the last subject began."""
    return max((index for index, turn in enumerate(turns) if turn.opens), default=0)


def todo_statuses(turns: list[Turn]) -> set[str]:
    """Those that the items of the agent's to-do list have now."""
    todos = (event for turn in turns for event in turn.events if event["kind"] == "todo")
    return set({event.get("id") or event["text"]: event.get("status", "") for event in todos}.values())
