"""What persist takes from a session for the store: its stated decisions, and the people that it mentions."""

import re
import time
from collections.abc import Sequence

from hotctx import extract, tokens
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.facts import fact as facts
from hotctx.facts import in_context, maintenance
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store, visible
from hotctx.model import Fact, Snapshot
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text.reversal import reverses_in_task
from hotctx.text.strings import DAY
from hotctx.text.terms import telling

_WAIT_SECONDS = 2.0  # A starting session may be waiting for persist. The next run makes up for a miss.
_LATEST_DECISIONS = 200
_IMPORTED_SECONDS = 3600  # A decision that is saved so late keeps its own date.
_CAPITALISED = re.compile(r"(?:\b[^\W\d_a-z]\w+ ?)+")
_ADDRESSING = frozenset({"ask", "call", "contact", "email", "ping", "talk", "tell"})


def from_session(journal: Journal, replay: extract.Replay, before: Snapshot | None) -> None:
    """`before` is the session's last snapshot. A failure of the store is logged, and stops nothing."""
    project = journal.project
    stated = replay.stated_decisions(Forgotten(project).covers)
    if not stated and not Store.exists():
        return
    try:
        with maintenance.writing(_WAIT_SECONDS) as store:
            standing = before["work"]["recent_decisions"] if before else []
            times = {event.get("text"): event["at"] for event in replay.events}
            is_attended, added = all(event.get("attended", True) for event in replay.events), []
            for text in stated:
                at = times.get(text, replay.events[-1]["at"])
                if fact := _decide(store, project.id, text, at, is_news=text not in standing):
                    added.append(fact)
                    if is_attended:
                        _outdate(store, project.id, fact)
            taken_back = {text for text in replay.decisions_taken_back() if not before or text in standing}
            # A script may go back on what it decided itself, and on nothing of the user's.
            _retire(store, project.id, taken_back if is_attended else taken_back & times.keys())
            _note_mentions(store, project.id, replay.events)
        in_context.add(journal, in_context.keys_of(added))
    except HotctxError as error:
        log.error("facts", error)


def _decide(store: Store, project: str, text: str, at: float, *, is_news: bool) -> Fact | None:
    """Persist sees each decision again at every turn, so only news brings back one that was superseded."""
    fact = facts.new(text, "project", project, "decision")
    if at < fact["created"] - _IMPORTED_SECONDS:
        fact["created"] = fact["updated"] = at
    twin = store.twin(fact, project)
    if twin and not (is_news and twin["source"] == "decision"):
        return None
    if twin:
        times = {"updated": fact["updated"], "mentioned": fact["mentioned"]}
        store.update(twin, status="active", superseded_by=None, restatements=twin["restatements"] + 1, **times)
    else:
        tokens.count_fact(fact)
        store.insert(fact)
    return twin or fact


def _outdate(store: Store, project: str, fact: Fact) -> None:
    """A decision replaces earlier ones and what was remembered of the project, but no rule and nothing shared."""
    for old in _decisions(store, project):
        if old["id"] != fact["id"] and reverses_in_task(fact["text"], old["text"]):
            store.supersede(old, fact)
    intake = Intake(store, project)
    rivals = (old for old in intake.contradicted_by(fact) if old["source"] != "decision")
    intake.supersede_by(fact, [old for old in rivals if old["kind"] not in facts.STANDING and not old["shared"]])


def _retire(store: Store, project: str, taken_back: set[str]) -> None:
    """For those that a mere guess reversed, so that no fact supersedes them."""
    for old in _decisions(store, project) if taken_back else ():
        if old["text"] in taken_back:
            store.supersede(old, None)


def _decisions(store: Store, project: str) -> list[Fact]:
    where = "source = 'decision' AND project = ? AND status = 'active' ORDER BY mentioned DESC LIMIT ?"
    return list(store.select(where, [project, _LATEST_DECISIONS]))


def _note_mentions(store: Store, project: str, events: Sequence[Event]) -> None:
    prompts = [event for event in events if event["kind"] == "prompt" and event["at"] > time.time() - DAY]
    last_said = {word: event["at"] for event in prompts for word in re.findall(r"\w+", event["text"].casefold())}
    where, parameters = visible(project, None)
    for fact in list(store.select(f"kind = 'person' AND {where}", parameters)):
        at = max((last_said.get(name, 0) for name in _names(fact["text"])), default=0)
        if at > fact["mentioned"]:
            store.update(fact, mentioned=at)


def _names(text: str) -> list[str]:
    """The first run of capitalised words that isn't merely how a sentence begins."""
    for run in _CAPITALISED.findall(text):
        if names := [word for word in run.casefold().split() if telling(word) and word not in _ADDRESSING]:
            return names
    return []
