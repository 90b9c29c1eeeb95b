"""A session as turns, and where among them the subject changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hotctx.events import Event, Kind
from hotctx.extract import clearing, options, shifts
from hotctx.extract.gist import gist
from hotctx.model import Work
from hotctx.text import prompts, returns, wording
from hotctx.text.patterns import Pattern
from hotctx.text.prompts import kind_of
from hotctx.text.sentences import is_question, size
from hotctx.text.terms import share, telling

# Any two tasks in one project may share these.
_BROAD = telling("api app class cli command config data endpoint feature function module page project repo server user")
_GLANCE = 2  # Tool calls.
_SMALL_WORDS = 12
_TEST = Pattern(r"(?:^|[/_.])(?:tests?|specs?)[/_.]")
_COMMON_FILE = Pattern(r"\.(?:md|rst|txt|toml|json|ya?ml|lock|cfg)$|(?:^|/)\.?[^./]*$")  # Any task may touch these.
_OF_THE_TASK = ("set", "closed", "distilled")


@dataclass
class Turn:
    prompt: str = ""
    follows: str = ""  # The reply that the prompt responds to.
    steers: bool = False  # The user broke into the agent's work to say this.
    events: list[Event] = field(default_factory=list)
    reply: str | None = None  # None until the turn has ended.
    opens: bool = False  # The prompt is a request, and plainly not on the subject so far.
    interrupts: bool = False  # It opens, and that subject was inherited, or had something stated of it.
    changes_subject: bool = False  # It says so itself. `prompt` is then only the request that follows.
    returns: bool = False  # It goes back to an earlier task.
    unblocks: bool = False  # It says that a blocker is gone.
    is_tweak: bool = False  # A small change to the work in hand.
    is_aside: bool = False  # A question or a remark off the subject, while other work is open.
    is_beside: bool = False  # An aside to work that has edited files, or of which something was stated.
    asked: Event | None = None  # The prompt's event.

    @property
    def at(self) -> float:
        return self.asked["at"] if self.asked else 0

    def texts(self, kind: Kind) -> list[str]:
        return [event.get("text", "") for event in self.events if event["kind"] == kind]

    @property
    def is_request(self) -> bool:
        return self._has_substance and not self.is_aside

    @property
    def names_work(self) -> bool:
        """Whether the prompt could be a task, as a pasted error, a ruling or a numbered answer couldn't."""
        return self.is_request and self._has_name and not self.unblocks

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
            request, steers = shifts.after_change(event["text"]), cut_short or event.get("source") == "queued"
            turns.append(Turn(request or event["text"], follows, steers, changes_subject=bool(request), asked=event))
            continue
        last.events.append(event)
        if event["kind"] in ("prompt", "reply"):
            last.reply = event.get("text", "") if event["kind"] == "reply" else None
    _mark_subjects(turns, inherited)
    return _without_asides(turns)


@dataclass
class _Subject:
    name: str = ""
    terms: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    handed: Work | None = None
    is_held: bool = False  # Something was stated of it, which a slight prompt must not wipe out.
    blockers: list[str] = field(default_factory=list)

    def take_in(self, turn: Turn) -> None:
        self.edited |= turn.paths
        self.is_held = self.is_held or wording.puts_off(turn.prompt)
        self.blockers += [event["text"] for event in turn.events if event.get("field") == "blocker"]
        for event in turn.events:
            self.is_held = self.is_held or event["kind"] in ("set", "marker", "distilled")
            if event["kind"] in ("set", "marker", "answer", "commit") or is_edit(event):
                self.terms |= telling(event.get("text") or _name(event.get("path", "")))


def _mark_subjects(turns: list[Turn], inherited: Work | None) -> None:
    subject = _handed(inherited) if inherited else _Subject()
    begun = False  # Within a session a subject lasts until it plainly changes. Across sessions it must plainly last.
    is_return = any(event["kind"] == "inherit" and event.get("source") == "return" for event in turns[0].events)
    for before, turn in zip([turns[0], *turns], turns, strict=False):
        has_work = begun or bool(inherited)
        turn.returns = is_return and before is turns[0] and turn is not before
        cleared = [] if turn.changes_subject else clearing.by_user(turn.prompt, subject.blockers)
        turn.unblocks, subject.blockers = bool(cleared), [text for text in subject.blockers if text not in cleared]
        if has_work and not turn.returns and _follows_aside(turn, before, subject):
            before.is_aside, before.is_beside, before.opens, before.interrupts = False, False, True, True
            subject, begun = _Subject(before.prompt, set(telling(gist(before.prompt, 40)))), True
        elif turn.returns or turn.unblocks:
            begun = True
        elif turn.names_work:
            asked = telling(gist(turn.prompt, 40))
            turn.opens = _opens(turn, asked, subject, begun)
            if has_work and (turn.opens or _is_unrelated(turn, asked, subject)) and _is_chat(turn, subject):
                turn.opens, turn.is_aside = False, True
                turn.is_beside = subject.is_held or bool(subject.edited and not turn.texts("marker"))
                continue
            if turn.opens:
                turn.interrupts, subject = subject.is_held or bool(subject.handed), _Subject(turn.prompt)
            subject.terms |= asked
            begun = True
        turn.is_tweak = has_work and not (turn.opens or turn.returns or turn.unblocks) and _is_small(turn)
        subject.take_in(turn)
        begun = begun or bool(turn.texts("set"))


def _handed(work: Work) -> _Subject:
    task, stated = work["active_task"], [*work["recent_decisions"], *work["blockers"], *filter(None, [work["next"]])]
    edited = {file["path"] for file in work["working_files"] if file["action"] != "reviewed"}
    matter = telling(" ".join([task["description"], *stated, *map(_name, edited)]))
    is_held = bool(stated) or task["status"] == "paused"
    return _Subject(task["description"], set(matter), edited, work, is_held, [*work["blockers"]])


def _opens(turn: Turn, asked: frozenset[str], subject: _Subject, begun: bool) -> bool:
    is_sibling = not asked <= subject.terms | telling(turn.follows) and returns.Wish(turn.prompt).is_sibling(
        subject.name
    )
    is_apart = subject.is_held and subject.edited and turn.paths and turn.paths.isdisjoint(subject.edited)
    is_foreign = is_apart and subject.terms.isdisjoint(asked.union(*(telling(_name(path)) for path in turn.paths)))
    if turn.changes_subject or is_sibling or (is_foreign and shifts.detours(turn.prompt)):
        return True
    if (begun or subject.handed) and _adjusts(turn, subject):
        return False
    if subject.handed and returns.Wish(turn.prompt).fit(returns.cues_of(subject.handed), returns.UNFINISHED):
        return False
    if begun:
        # A remark that leads back into the files of the subject so far is on that subject, whatever its words.
        return _is_new(turn, asked, subject.terms) and (prompts.asks(turn.prompt) or not turn.paths & subject.edited)
    return not (subject.handed and _carries_on(turn.prompt, asked, subject.terms))


def _is_unrelated(turn: Turn, asked: frozenset[str], subject: _Subject) -> bool:
    if not subject.is_held or turn.steers or is_question(turn.follows):
        return False
    least = 3 if prompts.refers_back(turn.prompt) else 2
    return len(asked) >= least and asked.isdisjoint(subject.terms | telling(turn.follows)) and not turn.texts("marker")


def _is_small(turn: Turn) -> bool:
    """Whether it asks for one little thing, and not that the work go on."""
    goes_on = wording.continues(turn.prompt) or wording.agrees(turn.prompt) or returns.Wish(turn.prompt).is_explicit
    return turn.is_request and size(turn.prompt) <= _SMALL_WORDS and not (goes_on or prompts.is_command(turn.prompt))


def _adjusts(turn: Turn, subject: _Subject) -> bool:
    """A small change to the work in hand stays within its files, whatever its words."""
    if not _is_small(turn):
        return False
    paths = {path for path in turn.paths if not _TEST.search(path)} or turn.paths
    if not (paths and subject.edited):
        return shifts.adjusts(turn.prompt)
    if not paths <= subject.edited:
        return False
    if shifts.adjusts(turn.prompt):
        return True
    is_own = not all(map(_COMMON_FILE.search, paths))
    return is_own and subject.is_held and not (shifts.builds(turn.prompt) and len(telling(turn.prompt)) > 2)


def _follows_aside(turn: Turn, before: Turn, subject: _Subject) -> bool:
    """As "fix it" does, after a question that has turned up something in other files."""
    is_elsewhere = before.is_beside and turn.edits and turn.paths.isdisjoint(subject.edited) and bool(subject.edited)
    if not is_elsewhere or turn.names_work or wording.continues(turn.prompt):
        return False
    return wording.leans(turn.prompt[:200]) or wording.agrees(turn.prompt)


def _is_chat(turn: Turn, subject: _Subject) -> bool:
    """A question or a remark, answered with at most a glance at the project. Beside stated work, any question."""
    if prompts.asks(turn.prompt) or turn.acts or any(event.get("field") == "decision" for event in turn.events):
        return False
    is_glance = not _is_worked(turn) and (turn.reply is not None or subject.is_held)
    if is_question(turn.prompt):
        return is_glance or subject.is_held
    return is_glance and bool(turn.reply) and not (is_question(turn.reply or "") or turn.texts("marker"))


def _without_asides(turns: list[Turn]) -> list[Turn]:
    """What was said beside the work changes nothing in it."""
    kept: list[Turn] = []
    for turn in turns:
        if turn.is_beside:
            kept[-1].events += [event for event in turn.events if event["kind"] in _OF_THE_TASK]
        else:
            kept.append(turn)
    return kept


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
    return share(asked - _BROAD, subject) < 0.2 and share(asked, telling(turn.follows)) < 0.4


def _carries_on(prompt: str, asked: frozenset[str], subject: set[str]) -> bool:
    telling = asked - _BROAD
    shared = len(telling & subject)
    if wording.continues(prompt):
        return bool(shared or not telling)
    if len(telling) < 2 and prompts.refers_back(prompt):
        return True
    return share(telling, subject) >= (0.25 if shared > 1 else 0.33) or not (asked or prompts.is_command(prompt))


def _name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def opening(turns: list[Turn]) -> int:
    """The turn at which the last subject began."""
    return max((index for index, turn in enumerate(turns) if turn.opens), default=0)


def todo_statuses(turns: list[Turn]) -> set[str]:
    """Those that the items of the agent's to-do list have now."""
    todos = (event for turn in turns for event in turn.events if event["kind"] == "todo")
    return set({event.get("id") or event["text"]: event.get("status", "") for event in todos}.values())
