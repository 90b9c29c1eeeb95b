"""What the agent is told when it first reads or edits a file. Under Claude Code, that reaches a later request."""

from hotctx.events import Event
from hotctx.store.config import Settings
from hotctx.store.given import Given
from hotctx.store.journal import Journal


def at_tool(journal: Journal, settings: Settings, events: list[Event]) -> tuple[str, str]:
    """The texts for the model and for the user."""
    given = Given(journal)
    paths = [event["path"] for event in events if event["kind"] == "file" and given.take("file", event["path"])]
    if not paths:
        return "", ""
    from hotctx.hook import briefs, history  # Most calls have no new file, and need no database.

    return joined([briefs.at_files(journal, paths), history.at_files(journal, settings, paths)])


def joined(answers: list[tuple[str, str]]) -> tuple[str, str]:
    contexts, notices = [context for context, _ in answers if context], [notice for _, notice in answers if notice]
    return "\n\n".join(contexts), "\n".join(notices)
