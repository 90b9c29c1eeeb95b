"""The SQLite file that makes journals and notes searchable. It is a cache: see `hotctx.history.indexing`."""

from hotctx.store.sqlite import Database
from hotctx.system import layout

# An entry's number is its session's, shifted by this, plus its place in the session.
PLACE_BITS = 20
# A task that a session left for another has a row in `sessions` too. Its key is the session's, and then either a plus
# and the task's id or, if it was imported and so has a note of its own, a dash and a number.
OWN_KEY = "substr(key, 1, 16)"

# Append, and never edit.
MIGRATIONS: dict[str, tuple[str, ...]] = {
    "sessions, and what was said in them": (
        "CREATE TABLE projects (id TEXT PRIMARY KEY, name TEXT NOT NULL, root TEXT NOT NULL)",
        """CREATE TABLE sessions (
            number INTEGER PRIMARY KEY,
            project TEXT NOT NULL,
            key TEXT NOT NULL,
            files TEXT NOT NULL DEFAULT '', -- The state of its files when they were last read.
            offset INTEGER NOT NULL DEFAULT 0, -- How far its journal has been read,
            seam TEXT NOT NULL DEFAULT '', -- and a hash of what stood before that place.
            session_id TEXT NOT NULL DEFAULT '',
            agent TEXT NOT NULL DEFAULT '',
            folder TEXT NOT NULL DEFAULT '', -- Where it was launched, relative to the project's root.
            branch TEXT,
            started REAL,
            ended REAL,
            task TEXT, -- With `status` and `note`, NULL for a session that left no note.
            status TEXT,
            status_is_sure INTEGER,
            note TEXT,
            UNIQUE (project, key)
        )""",
        """CREATE TABLE entries (
            number INTEGER PRIMARY KEY,
            at REAL NOT NULL,
            kind TEXT NOT NULL,
            speaker TEXT NOT NULL,
            branch TEXT,
            text TEXT NOT NULL, -- One passage on each line,
            tokens BLOB NOT NULL -- and a byte for each: its tokens, after a space. A hook can't count them.
        )""",
        "CREATE VIRTUAL TABLE terms USING fts5(text, content = '', tokenize = '{tokenizer}')",
    ),
}


class Index(Database):
    NAME, LOCK, STEPS = layout.HISTORY, layout.HISTORY_LOCK, MIGRATIONS
    REWRITE_TERMS = "INSERT INTO terms (terms) VALUES ('optimize')"
