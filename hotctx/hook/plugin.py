"""What the plugin's hooks do besides: they begin without any state, and have their own libraries installed."""

from __future__ import annotations

import os

from hotctx.agents import claude_plugin
from hotctx.agents.base import Call
from hotctx.errors import HotctxError
from hotctx.hook import trouble
from hotctx.project.identity import Project
from hotctx.store import config, libraries
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import counted

RETRY_SECONDS = 600  # Within a session. Each new one tries at once.
_INSTALLING = (
    "hotctx is recording, and is installing its libraries in the background. Its command and its MCP tools will work "
    "in a minute or so."
)


def may_begin(call: Call) -> bool:
    """Whether to make the state folder. A session that was running during a purge leaves it gone."""
    return _is_launch(call) or (layout.WITHOUT_LIBRARIES in os.environ and bool(claude_plugin.enabled(call.launch)))


def stands_back(call: Call) -> bool:
    """Until it has its libraries, the plugin leaves the work to installed hooks, which can also save it."""
    return claude_plugin.is_redundant(call.launch)


def see_to_libraries(call: Call) -> str:
    """Returns what to tell the user."""
    if call.moment not in ("start", "prompt"):
        return ""
    try:
        project = Project.of_session(call.launch, call.cwd)
        if config.why_off(project, config.load(project)):
            return ""
        wanted = libraries.of_this_copy()
        failure, waited = wanted.failure(), wanted.seconds_since_attempt()
        # A session keeps its hooks after the plugin is uninstalled, and is not to bring the libraries back.
        is_due = waited > RETRY_SECONDS if waited is not None else bool(claude_plugin.enabled(call.launch))
        if is_due := is_due or _is_launch(call):
            wanted.start_building()
    except (HotctxError, OSError) as error:
        log.error("plugin", error)
        return trouble.notice(error) if call.attended else ""
    if failure and call.attended:
        return trouble.notice(HotctxError(failure))
    return _INSTALLING if is_due and waited is None else ""


def offer_import(call: Call) -> str:
    """Once, when the command works. `hotctx install` makes this offer to those who ran it."""
    offered = layout.state(layout.IMPORT_OFFERED)
    if not call.attended or any(map(os.path.exists, (offered, layout.state(layout.IMPORTED)))):
        return ""
    fsutil.touch(offered)
    if not (count := claude_plugin.past_transcripts(call.transcript)):
        return ""
    found = f"hotctx found {counted(count, 'transcript')} of past sessions."
    return f"{found} Type `! hotctx import --all` to make them searchable. No model is called. This is said only once."


def _is_launch(call: Call) -> bool:
    """A client that has just started has loaded the plugin, whatever its settings say."""
    return call.moment == "start" and call.events[0]["source"] in ("startup", "resume")
