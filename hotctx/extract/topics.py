"""Where among the turns the subject changes, and which of them are small changes or asides."""

from dataclasses import dataclass, field

from hotctx.events import Event
from hotctx.extract import clearing, observed, quoting, shifts
from hotctx.extract.gist import gist
from hotctx.extract.turns import Turn, ends, is_edit
from hotctx.model import Work
from hotctx.text import prompts, returns, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, size
from hotctx.text.terms import share, telling

_LAST_TURNS = 100
_ACCOUNT_START = 400  # Characters.
_GLANCE = 2  # Tool calls.
_SMALL_WORDS = 12
_TEST = Pattern(r"(?:^|[/_.])(?:tests?|specs?)[/_.]")
_COMMON_FILE = Pattern(r"\.(?:md|rst|txt|toml|json|ya?ml|lock|cfg)$|(?:^|/)\.?[^./]*$")  # Any task may touch these.
_OF_THE_TASK = ("set", "closed", "reopened", "note", "distilled")


@dataclass
class _Subject:
    name: str = ""
    terms: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    handed: Work | None = None
    is_held: bool = False  # Something was stated of it, which a slight prompt must not wipe out.
    blockers: list[str] = field(default_factory=list)
    left: set[str] = field(default_factory=set)  # The terms of what was said to remain.
    progress: list[Event] = field(default_factory=list)

    def take_in(self, turn: Turn) -> None:
        self.edited |= turn.paths
        self.is_held = self.is_held or wording.puts_off(turn.prompt)
        self.blockers += [event["text"] for event in turn.events if event.get("field") == "blocker"]
        self.progress += [event for event in turn.events if event["kind"] in ("todo", "check")]
        self.left |= telling(" ".join([*quoting.remaining(turn), *turn.texts("todo")]))
        for event in turn.events:
            self.is_held = self.is_held or event["kind"] in ("set", "marker", "distilled")
            if event["kind"] in ("set", "marker", "answer", "commit", "todo") or is_edit(event):
                self.terms |= telling(event.get("text") or _name(event.get("path", "")))

    @property
    def is_unfinished(self) -> bool:
        check = observed.last_check(self.progress)
        return self.is_held or observed.has_open_steps(self.progress) or bool(check and check["result"] == "failed")


def mark(turns: list[Turn], handed: Work | None) -> None:
    """`handed` is the task as it stood before them. Only the latest turns are read closely."""
    subject = _handed(handed) if handed else _Subject()
    begun = False  # Within a session a subject lasts until it plainly changes. Across sessions it must plainly last.
    turns = ends(turns, _LAST_TURNS)
    for before, turn in zip([Turn(), *turns], turns, strict=False):
        has_work = begun or bool(subject.handed)
        cleared = [] if turn.changes_subject else clearing.by_user(turn.prompt, subject.blockers)
        turn.unblocks, subject.blockers = bool(cleared), [text for text in subject.blockers if text not in cleared]
        if has_work and not turn.resumes and _follows_aside(turn, before, subject):
            before.is_aside, before.is_beside, before.opens, before.interrupts = False, False, True, True
            subject, begun = _Subject(before.prompt, set(telling(gist(before.prompt, 40)))), True
        elif (turn.resumes and has_work) or turn.unblocks:
            begun = True
        elif turn.names_work:
            asked = telling(gist(turn.prompt, 40))
            turn.opens = _opens(turn, asked, subject, begun)
            if has_work and (turn.opens or _is_unrelated(turn, asked, subject)) and _is_chat(turn, subject):
                turn.opens, turn.is_aside = False, True
                turn.is_beside = subject.is_held or bool(subject.edited and not turn.texts("marker"))
                continue
            if turn.opens:
                turn.interrupts, subject = subject.is_unfinished or bool(subject.handed), _Subject(turn.prompt)
            subject.terms |= asked
            begun = True
        if has_work and turn.names_work and not turn.opens:
            turn.is_step = _takes_up_the_rest(turn, telling(gist(turn.prompt, 40)), subject)
        turn.is_tweak = has_work and not (turn.opens or turn.unblocks) and _is_small(turn)
        if not begun and (seeds := [event["work"] for event in turn.events if event["kind"] == "note"]):
            subject = _handed(seeds[-1])
        subject.take_in(turn)
        begun = begun or bool(turn.texts("set") or turn.edits)


def _handed(work: Work) -> _Subject:
    task, stated = work["active_task"], [*work["recent_decisions"], *work["blockers"], *filter(None, [work["next"]])]
    edited = {file["path"] for file in work["working_files"] if file["action"] != "reviewed"}
    matter = telling(" ".join([task["description"], *stated, *map(_name, edited)]))
    is_held = bool(stated) or any(step["done"] is False for step in work.get("steps", []))
    left = telling(" ".join(returns.left_to_do(work)))
    return _Subject(task["description"], set(matter), edited, work, is_held, [*work["blockers"]], set(left))


def _opens(turn: Turn, asked: frozenset[str], subject: _Subject, begun: bool) -> bool:
    is_sibling = not asked <= subject.terms | telling(turn.follows) and returns.Wish(turn.prompt).is_sibling(
        subject.name
    )
    is_apart = subject.is_held and subject.edited and turn.paths and turn.paths.isdisjoint(subject.edited)
    is_foreign = is_apart and subject.terms.isdisjoint(asked.union(*(telling(_name(path)) for path in turn.paths)))
    if turn.changes_subject or is_sibling or (is_foreign and shifts.detours(turn.prompt)):
        return True
    if (begun or subject.handed) and (_adjusts(turn, subject) or _takes_up_the_rest(turn, asked, subject)):
        return False
    stance = returns.stance(turn.prompt, returns.cues_of(subject.handed)) if subject.handed else "other work"
    if stance == "same subject" and not (begun and turn.paths and turn.paths.isdisjoint(subject.edited)):
        return False
    if begun:
        # A remark that leads back into the files of the subject so far is on that subject, whatever its words.
        return _is_new(turn, asked, subject.terms) and (prompts.asks(turn.prompt) or not turn.paths & subject.edited)
    if subject.handed and stance == "carries on":
        return _went_elsewhere(turn, asked, subject)
    return not (subject.handed and _took_up(turn, asked, subject))


def _went_elsewhere(turn: Turn, asked: frozenset[str], subject: _Subject) -> bool:
    """Whether a curt prompt, such as "dark mode please", named what the agent then did in other files."""
    named = asked - returns.BROAD
    is_apart = bool(turn.paths) and turn.paths.isdisjoint(subject.edited) and named.isdisjoint(subject.terms)
    is_own_subject = len(named) > 1 and not wording.continues(turn.prompt) and named <= telling(turn.reply or "")
    return is_apart and is_own_subject


def _takes_up_the_rest(turn: Turn, asked: frozenset[str], subject: _Subject) -> bool:
    """As "the button next" does, after "the button and the email are left". An order must be mostly about that."""
    shared = (asked & subject.left) - returns.BROAD
    return bool(shared) and (share(asked, shared) >= 0.3 or not shifts.names_other_work(turn.prompt))


def _took_up(turn: Turn, asked: frozenset[str], subject: _Subject) -> bool:
    """Whether the agent went on with the task. That tells more than a prompt's words, unless they order other work."""
    if prompts.is_command(turn.prompt) or shifts.names_other_work(turn.prompt):
        return False
    if any(not _COMMON_FILE.search(path) for path in turn.paths & subject.edited):
        return True
    told = telling(" ".join([(turn.reply or "")[:_ACCOUNT_START], *map(_name, turn.paths)]))
    is_unanswered = turn.reply is None and not turn.edits and size(turn.prompt) <= _SMALL_WORDS
    return (len((told & subject.terms) - returns.BROAD) > 1 and share(asked, told) < 0.3) or is_unanswered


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


def without_asides(turns: list[Turn]) -> list[Turn]:
    """What was said beside the work changes nothing in it."""
    kept: list[Turn] = []
    for turn in turns:
        if not turn.is_beside:
            kept.append(turn)
        elif stated := [event for event in turn.events if event["kind"] in _OF_THE_TASK]:
            kept.append(Turn(events=stated, is_own=turn.is_own))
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
    return share(asked - returns.BROAD, subject) < 0.2 and share(asked, telling(turn.follows)) < 0.4


def _name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
