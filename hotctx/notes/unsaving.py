"""Taking back what the database holds of journals that are about to be rewritten or deleted.

The database goes first, so after a kill in between the journal merely counts as unsaved. The caller holds the
project's lock.
"""

from collections.abc import Iterable

from hotctx.history import sources
from hotctx.notes import export
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.journal import Journal


def wipe_traces() -> None:
    with database.writing() as connection:
        sources.wipe(connection)
    database.compact()


def reread(journal: Journal) -> None:
    """Its size will no longer tell what is new. Its notes stay until it is saved again."""
    project = journal.project
    with database.writing():
        database.execute("UPDATE projects SET changes = NULL WHERE id = ?", project.id)
        database.execute("UPDATE sessions SET cursor = 0 WHERE project = ? AND key = ?", project.id, journal.key)


def unindex(journal: Journal) -> None:
    """Like `reread`, and no word of it stays in the index meanwhile."""
    with database.writing() as connection:
        reread(journal)
        sources.drop(connection, journal.project.id, journal.key)
        sources.wipe(connection)


def unsave(project: Project, sessions: Iterable[str]) -> None:
    """Delete all that was derived from these sessions, until the worker has read them again.

    That takes in the other sessions of their tasks, whose notes repeat what these have stated.
    """
    of_session, keys = "WHERE project = ? AND session = ?", set(sessions)
    with database.writing() as connection:
        peers = f"SELECT session FROM stretches WHERE project = ? AND task IN (SELECT task FROM stretches {of_session})"
        keys |= {peer for key in keys for (peer,) in database.rows(peers, project.id, project.id, key)}
        for key in keys:
            worked_on = f"project = ? AND task IN (SELECT task FROM stretches {of_session})"
            database.execute(f"DELETE FROM task_files WHERE {worked_on}", project.id, project.id, key)
            for table in ("tasks", "notes", "stretches"):
                database.execute(f"DELETE FROM {table} {of_session}", project.id, key)
            sources.drop(connection, project.id, key)
            reread(Journal(project, key))
        export.discard(project)
