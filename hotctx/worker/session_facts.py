"""What the worker takes from a session for the store: its stated decisions, and the people that it mentions."""

import re
import time
from collections.abc import Sequence

from hotctx import extract, tokens
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.facts import changes, in_context, maintenance
from hotctx.facts import fact as facts
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store, visible
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text.reversal import reverses_in_task
from hotctx.text.strings import DAY
from hotctx.text.terms import telling

_WAIT_SECONDS = 2.0  # A starting session may be waiting for the worker. The next run makes up for a miss.
_LATEST_DECISIONS = 200
_CAPITALISED = re.compile(r"(?:\b[^\W\d_a-z]\w+ ?)+")
_ADDRESSING = frozenset({"ask", "call", "contact", "email", "ping", "talk", "tell"})


def from_session(journal: Journal, replay: extract.Replay) -> None:
    """Safe to repeat, since nothing yields to an event that is older. A failure of the store stops nothing."""
    project = journal.project
    stated = replay.stated_decisions(Forgotten(project).covers)
    if not stated and not Store.exists():
        return
    # A script may go back on what it decided itself, and on nothing of the user's.
    is_attended = all(event.get("attended", True) for event in replay.events)
    own = {event.get("text") for event in replay.events}
    try:
        with maintenance.writing(_WAIT_SECONDS) as store:
            added = []
            for text, at in sorted(stated.items(), key=lambda decision: decision[1]):
                store.event = changes.event_id(journal.key, at)
                if fact := _decide(store, project.id, text, at):
                    added.append(fact)
                    for old in _outdated(store, project.id, fact) if is_attended else ():
                        store.supersede(old, fact)
            taken_back = replay.decisions_taken_back()
            for old in _decisions(store, project.id) if taken_back else ():
                if (at := taken_back.get(old["text"], 0)) >= old["mentioned"] and (is_attended or old["text"] in own):
                    store.event = changes.event_id(journal.key, at)
                    store.supersede(old, None)
            _note_mentions(store, project, replay.events)
        in_context.add(journal, facts=added)
    except HotctxError as error:
        log.error("facts", error)


def _decide(store: Store, project: str, text: str, at: float) -> Fact | None:
    """None if that is nothing new."""
    fact = facts.new(text, "project", project, "decision")
    if twin := store.twin(fact, project):
        if twin["source"] != "decision" or twin["mentioned"] >= at:
            return None
        store.restate(twin, at)
        return twin
    fact["created"] = fact["updated"] = fact["mentioned"] = at
    tokens.count_fact(fact)
    store.insert(fact)
    return fact


def _outdated(store: Store, project: str, new: Fact) -> list[Fact]:
    """A decision replaces earlier ones and what was remembered of the project, but no rule and nothing shared."""
    decided = [old for old in _decisions(store, project) if reverses_in_task(new["text"], old["text"])]
    rivals = (old for old in Intake(store, project).contradicted_by(new) if old["source"] != "decision")
    remembered = [old for old in rivals if old["kind"] not in facts.STANDING and not old["shared"]]
    return [old for old in decided + remembered if old["id"] != new["id"] and old["mentioned"] <= new["mentioned"]]


def _decisions(store: Store, project: str) -> list[Fact]:
    where = "source = 'decision' AND project = ? AND status = 'active' ORDER BY mentioned DESC LIMIT ?"
    return list(store.select(where, [project, _LATEST_DECISIONS]))


def _note_mentions(store: Store, project: Project, events: Sequence[Event]) -> None:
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
