"""The tables of `state.db`. All of it is derived from the journals, so a change needs no migration.

Raise VERSION, and have `notes.unsaving` clear a new table, or forgotten text would stay in it.
"""

from hotctx.store import index_schema

VERSION = 1

STATEMENTS = (
    """CREATE TABLE projects (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        root TEXT NOT NULL,
        changes INTEGER, -- The count of changes up to which its journals are saved: see `progress`.
        scrubbed INTEGER NOT NULL DEFAULT 0 -- How many commands to forget are finished here.
    )""",
    """CREATE TABLE sessions (
        number INTEGER PRIMARY KEY,
        project TEXT NOT NULL,
        key TEXT NOT NULL, -- Its journal's.
        session_id TEXT NOT NULL DEFAULT '',
        agent TEXT NOT NULL DEFAULT '', -- Empty if a command began it.
        attended INTEGER NOT NULL DEFAULT 1,
        folder TEXT NOT NULL DEFAULT '', -- Where it was launched, relative to the project's root.
        transcript TEXT NOT NULL DEFAULT '',
        task TEXT, -- The one that it was last on.
        cursor INTEGER NOT NULL DEFAULT 0, -- How many bytes of its journal the tables hold.
        is_bare INTEGER NOT NULL DEFAULT 0, -- Its journal holds only notes, and so nothing to prune.
        git_checked REAL NOT NULL DEFAULT 0, -- Turns that ended by then have been searched for shell edits.
        note_due REAL, -- When a model is to write its note,
        alarm REAL NOT NULL DEFAULT 0, -- when a sleeping process will start the worker for that,
        attempt TEXT, -- and a hash of the occasion of the last call.
        UNIQUE (project, key)
    )""",
    # One session's work on one task.
    """CREATE TABLE stretches (
        project TEXT NOT NULL,
        session TEXT NOT NULL,
        task TEXT NOT NULL,
        events TEXT NOT NULL, -- Condensed, as JSON.
        UNIQUE (project, session, task)
    )""",
    "CREATE INDEX stretches_of_task ON stretches (project, task)",
    # How a stretch leaves its task. One that is aside is what another branch or worktree gets of the same stretch.
    """CREATE TABLE notes (
        number INTEGER PRIMARY KEY, -- In the order of writing.
        project TEXT NOT NULL,
        session TEXT NOT NULL,
        task TEXT NOT NULL,
        is_aside INTEGER NOT NULL,
        worktree TEXT NOT NULL,
        branch TEXT,
        launch TEXT NOT NULL,
        attended INTEGER NOT NULL,
        began REAL NOT NULL,
        at REAL NOT NULL,
        ended REAL,
        description TEXT NOT NULL,
        status TEXT, -- NULL unless it was stated.
        why_open TEXT, -- NULL if it isn't, and empty if that was stated.
        label TEXT NOT NULL, -- For the line `Also open`,
        tokens INTEGER NOT NULL, -- counted, since a hook has no tokenizer.
        cues TEXT NOT NULL, -- By which a prompt returns to it: see `text.returns`.
        snapshot TEXT NOT NULL -- JSON.
    )""",
    "CREATE INDEX notes_of_session ON notes (project, session, task)",
    "CREATE INDEX notes_of_task ON notes (project, task, at)",
    "CREATE INDEX notes_by_time ON notes (project, attended, at)",
    "CREATE INDEX notes_on_branch ON notes (project, branch, attended, at)",
    "CREATE INDEX notes_in_worktree ON notes (project, worktree, attended, at)",
    "CREATE INDEX notes_by_place ON notes (project, worktree, branch)",
    "CREATE INDEX notes_open ON notes (project, at) WHERE why_open IS NOT NULL",
    """CREATE TABLE tasks (
        project TEXT NOT NULL,
        id TEXT NOT NULL,
        session TEXT NOT NULL, -- The one whose note stands for the task.
        brief TEXT, -- JSON.
        UNIQUE (project, id)
    )""",
    """CREATE TABLE task_files (
        project TEXT NOT NULL,
        path TEXT NOT NULL, -- Of a file that the task edited.
        task TEXT NOT NULL,
        PRIMARY KEY (project, path, task)
    ) WITHOUT ROWID""",
    "CREATE INDEX files_of_task ON task_files (project, task)",
    *index_schema.STATEMENTS,
)
