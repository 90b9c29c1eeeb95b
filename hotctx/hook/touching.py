"""What the agent is told when it first reads or edits a file. Under Claude Code, that reaches a later request."""

from collections.abc import Callable

from hotctx.events import Event
from hotctx.hook import briefs
from hotctx.store.given import Given
from hotctx.store.journal import Journal

# Each is handed the paths that are new to the conversation.
_SOURCES: list[Callable[[Journal, list[str]], tuple[str, str]]] = [briefs.at_files]


def at_tool(journal: Journal, events: list[Event]) -> tuple[str, str]:
    """The texts for the model and for the user."""
    given = Given(journal)
    paths = [event["path"] for event in events if event["kind"] == "file" and given.take("file", event["path"])]
    return joined([source(journal, paths) for source in _SOURCES if paths])


def joined(answers: list[tuple[str, str]]) -> tuple[str, str]:
    contexts, notices = [context for context, _ in answers if context], [notice for _, notice in answers if notice]
    return "\n\n".join(contexts), "\n".join(notices)
