"""The tables of the history's index, whose numbers `history.schema` explains."""

from hotctx.text.terms import TOKENIZER

STATEMENTS = (
    """CREATE TABLE indexed_projects (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        tips TEXT -- The heads of its worktrees, once all their commits are indexed.
    )""",
    """CREATE TABLE sources (
        number INTEGER PRIMARY KEY, -- The first that its entries may have.
        project TEXT NOT NULL,
        key TEXT NOT NULL, -- A session's journal key, or a commit's hash.
        session_id TEXT, -- NULL for a commit.
        attended INTEGER NOT NULL DEFAULT 1,
        UNIQUE (project, key)
    )""",
    """CREATE TABLE entries (
        number INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        kind TEXT NOT NULL, -- The event's; or message, for a commit's, files or note.
        speaker TEXT NOT NULL,
        branch TEXT,
        text TEXT NOT NULL, -- One passage or path on each line,
        tokens BLOB NOT NULL -- and for what recall may quote, a byte for each: its tokens. A hook can't count them.
    )""",
    f"CREATE VIRTUAL TABLE terms USING fts5(text, content = '', tokenize = '{TOKENIZER}')",
)
