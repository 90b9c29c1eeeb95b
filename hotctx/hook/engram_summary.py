"""Adding the snapshot to the session summary that the agent is about to save in Engram."""

from __future__ import annotations

from hotctx.core.snapshot import store
from hotctx.core.state import config, pending
from hotctx.core.state.project import Project
from hotctx.core.util import fsutil
from hotctx.core.util.text import well_formed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.hosts.base import Call

HEADING = "## Hot Cache"


def enriched(call: Call) -> str:
    """The summary's new content, or nothing to leave it as it is."""
    project, content = Project(call.launch), call.arguments.get("content")
    settings = config.load(project)
    if not settings["engram_url"] or config.why_off(project, settings) or config.is_excluded(call.cwd, settings):
        return ""
    if not isinstance(content, str) or HEADING in content:
        return ""
    pending.persist_and_wait(project)
    snapshot = store.own(project, fsutil.digest(call.session_id))
    # Last, so that where Engram cuts a long summary, the agent's own words stay.
    return f"{well_formed(content).rstrip()}\n\n{HEADING}\n{snapshot['body']}" if snapshot else ""
