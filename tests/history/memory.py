"""An index in memory, written as the worker writes it."""

import sqlite3

from hotctx.history import sources
from hotctx.store import index_schema
from hotctx.text.strings import DAY

PROJECT = "api"


class Memory:
    def __init__(self):
        self.connection = sqlite3.connect(":memory:")
        for statement in index_schema.STATEMENTS:
            self.connection.execute(statement)
        self.now = 1_750_000_000

    def session(self, key, *said, attended=True, project=PROJECT):
        """Prompts and replies by turns, a day after the last source. A list is of edited files, a dict an event."""
        self.now += DAY
        events, kinds = [{"kind": "session", "session_id": key, "attended": attended}], ["prompt", "reply"]
        for each in said:
            if isinstance(each, str):
                events.append({"kind": kinds[0], "text": each})
                kinds.reverse()
            elif isinstance(each, list):
                events += [{"kind": "file", "path": path, "action": "modified"} for path in each]
            else:
                events.append(each)
        sources.add(
            self.connection,
            project,
            key,
            sources.prepare([{"at": self.now + n, **each} for n, each in enumerate(events)]),
        )

    def commit(self, message, *paths):
        """Returns its hash."""
        self.now += DAY
        key = f"{self.now:x}" * 5
        sources.add_commits(self.connection, PROJECT, {key: sources.of_commit(self.now, message, paths)})
        return key
