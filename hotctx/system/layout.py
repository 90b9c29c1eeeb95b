"""The name of every file that hotctx stores, and where hotctx is installed. A released name never changes."""

import os
import sys

IMPORT_ROOT = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
# Variables of a copy that runs as a plugin: its data folder (see store/libraries.py), and that it has to do without.
PLUGIN_DATA, WITHOUT_LIBRARIES = "HOTCTX_PLUGIN", "HOTCTX_WITHOUT_LIBRARIES"

# Under HOTCTX_HOME: see `state`.
CONFIG, CONFIG_LOCK = "config.json", "config.lock"
FACTS, FACTS_LOCK, RENDERED_FACTS, RECALLS = "facts.db", "facts.lock", "CLAUDE.md", "recalls.log"
FORGOTTEN, FORGOTTEN_LOCK = "forgotten.json", "forgotten.lock"  # Each project has the first too.
KEPT_OUT = "kept-out"  # An empty file for each session that no import may take, named by its key.
LOG, OLDER_LOG, LAST_RUN, COUNTERS = "hotctx.log", "hotctx.log.1", "last-run", "hot-set.counters"
RECEIPT, BACKUPS, LAUNCHER = "installed.json", "backups", "hotctx_hook.sh"
DISTILL_USAGE, DISTILL_TOLD, DISTILL_WORKSPACE = "distill-usage.json", "distill-told", "hotctx-note"
TOLD = "told"  # An empty file for each trouble that the user has been told of.
DATABASE, DAMAGED_DATABASE = "state.db", "state.db.damaged"
IMPORT_OFFERED = "import-offered"
IMPORTED = "imported-transcripts.log"  # Hashes of the transcripts that `import --all` has been through.
PAGE = "view.html"  # What `hotctx view` writes, unless it is given another place.
PROJECTS, ROOTS = "projects", "roots"
# What a purge deletes, as patterns. Other programs have files called CONFIG and RENDERED_FACTS, so it checks those.
_HASH = "[0-9a-f]" * 16
DATA = (
    *(f"{PROJECTS}/{_HASH}", f"{ROOTS}/{_HASH}.json*", f"{TOLD}/{_HASH}", f"{FACTS}*", f"{RECALLS}*"),
    *(f"{KEPT_OUT}/{_HASH}", f"{RENDERED_FACTS}.*.tmp"),
    *(FACTS_LOCK, FORGOTTEN, FORGOTTEN_LOCK, COUNTERS, LOG, OLDER_LOG),
    *(f"{DATABASE}*", IMPORTED, IMPORT_OFFERED, PAGE, f"{PAGE}.*.tmp"),
    *(f"{DISTILL_USAGE}*", DISTILL_TOLD, DISTILL_WORKSPACE),
)

# In a project's folder: see `Project.path`. Braces stand for a worktree's key.
JOURNALS, JOURNAL = "journals", ".jsonl"  # One for each session, named by its key.
SNAPSHOTS = "snapshots"  # One for each worktree and branch, as YAML, for other programs.
CHANGES = "changes"  # Grows by a byte whenever a journal has new work.
CLEARED = "cleared.json"  # When `hotctx clear` last ran.
LAST_CLEARED = "last-cleared-{}"  # The session that the agent's /clear has last ended.
HANDOVERS = "handovers.json"  # The time of each branch's snapshot, by the clock of each server that gets it.
SEEN_HANDOFFS = "handoffs.json"  # Those that went to a team or came from it.
LOCK = ".lock"
WORKER_LOCK, WORKER_QUEUE, SYNC_LOCK, SYNC_QUEUE = "persist.lock", "queue.lock", "sync.lock", "sync-queue-{}.lock"
COMMITS_LOCK, COMMITS_QUEUE = "commits.lock", "commits-queue.lock"
RECALLED = "recalled"  # A letter for each recall from the history: its occasion.

SESSIONS, SIDE = "sessions", ".side.json"  # Each session's side file, and its LOCK during a call to a model.

DRAFT = ".tmp"  # Ends the name of any file while it is being written.


def state(*parts: str) -> str:
    """A path under HOTCTX_HOME."""
    home = os.path.abspath(os.path.expanduser(os.environ.get("HOTCTX_HOME") or "~/.hotctx"))
    return os.path.join(home, *parts)


def facts() -> str:
    return state(FACTS)


def rendered_facts() -> str:
    return state(RENDERED_FACTS)


def hook_file(name: str) -> str:
    """A file of `hooks/`, which a wheel installs under a name that no other package has."""
    installed = os.path.join(IMPORT_ROOT, "hotctx_hooks", name)
    return installed if os.path.exists(installed) else os.path.join(IMPORT_ROOT, "hooks", name)


def python_module(name: str, *arguments: str, libraries: bool = True) -> list[str]:
    """The command that runs a module of this copy of hotctx, and imports nothing from the user's project."""
    return [sys.executable, "-I" if libraries else "-IS", hook_file("hotctx_run.py"), name, *arguments]
