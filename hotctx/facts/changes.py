"""Which event stated or superseded each fact, so that a blocked prompt or a rewound turn can be taken back whole.

The store notes each change under `Store.event`. That is empty for a command or a sync, and for how a fact stood before
its first noted change. Such a change is never taken back.
"""

from hotctx.facts.store import Store

_OF_EVENT = "SELECT number, fact, superseded_by FROM changes WHERE event = ?"
_SINCE = "SELECT event, superseded_by FROM changes WHERE fact = ? AND number > ? ORDER BY number"
_STATED = "SELECT 1 FROM changes WHERE fact = ? AND (status = 'active' OR event = '')"
_RESTORE = """UPDATE facts SET (status, superseded_by, kind, project) =
    (SELECT status, superseded_by, kind, project FROM changes WHERE fact = ?1 ORDER BY number DESC) WHERE id = ?1"""


def event_id(session: str, at: float) -> str:
    """A prompt and the markers in it share their time, and are one event here."""
    return f"{session}@{at}"


def stated_by(store: Store, event: str) -> set[str]:
    """The ids of the facts."""
    rows = store.connection.execute("SELECT fact FROM changes WHERE event = ? AND status = 'active'", [event])
    return {fact for (fact,) in rows}


def take_back(store: Store, events: set[str]) -> list[str]:
    """Leave each fact as the other events left it. Returns the ids of those that only these stated, which go."""
    run, run_each = store.connection.execute, store.connection.executemany
    undone = [row for event in events for row in run(_OF_EVENT, [event])]
    for number, _, successor in undone:
        # A fact stays superseded if its successor was stated again later, or was itself superseded.
        later = [row for row in run(_SINCE, [successor, number]) if row[0] not in events]
        for event, last in later[:1]:
            run("UPDATE changes SET event = ?, superseded_by = ? WHERE number = ?", [event, last or successor, number])
    run_each("DELETE FROM changes WHERE event = ?", zip(events))
    changed = {fact for _, fact, _ in undone}
    unstated = [fact for fact in changed if not run(_STATED, [fact]).fetchall()]
    run_each("DELETE FROM facts WHERE id = ?", zip(unstated))
    run_each(_RESTORE, zip(changed))
    return unstated
