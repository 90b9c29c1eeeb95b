"""Settings: `config.json`, a project's overrides in it, and the variables that outrank both."""

from __future__ import annotations

import json
import os
from typing import Any

from hotctx.errors import HotctxError
from hotctx.project.identity import Project
from hotctx.system import fsutil, layout

Settings = dict[str, Any]

VERSION = 1
DEFAULTS: Settings = {
    "enabled": True,
    "exclude": [],
    "retention_days": 0,
    "resume_on_clear": True,
    "markers": True,
    "distill": False,
    "distill_model": "haiku",
    "distill_command": "",
    "distill_idle_seconds": 180,
    "distill_daily_limit": 40,
    "blend": True,
    "recall": True,
    "sync_snapshots": False,
    "postgres_url": "",
    "redis_url": "",
    "org": "",
    "agent": "",
    "user": "",
    "repository": "",
    "engram_url": "",
    "engram_project": "",
}
FOR_ONE_PROJECT = ("repository", "engram_project")  # One value for all would make one project of them.
FROM_ENVIRONMENT = ("postgres_url", "redis_url", "org", "agent", "user", "engram_url")  # Also read from HOTCTX_<KEY>.


def load(project: Project) -> Settings:
    """What turns hotctx off in a repository does so in its submodules too."""
    stored = read()
    settings = _in_force(stored, project.id)
    for parent in project.superprojects() if "projects" in stored or settings["exclude"] else ():
        theirs = _in_force(stored, parent.id)
        settings["exclude"] = list(dict.fromkeys(settings["exclude"] + theirs["exclude"]))
        settings["enabled"] = settings["enabled"] and theirs["enabled"] and not _is_excluded_whole(parent, theirs)
    return settings


def load_by_id(project_id: str) -> Settings:
    return _in_force(read(), project_id)


def _in_force(stored: Settings, project_id: str) -> Settings:
    settings = {**DEFAULTS, **stored, **stored.get("projects", {}).get(project_id, {})}
    for key in FROM_ENVIRONMENT:
        settings[key] = os.environ.get(f"HOTCTX_{key.upper()}") or settings[key]
    for key, default in DEFAULTS.items():
        if type(settings[key]) is not type(default):
            raise HotctxError(f"{path()}: {key} has a value of the wrong type: set it with `hotctx config {key} VALUE`")
    if isinstance(stored.get("exclude"), list):  # A project's own list adds to the user's.
        settings["exclude"] = list(dict.fromkeys(stored["exclude"] + settings["exclude"]))
    return {key: settings[key] for key in DEFAULTS}


def is_overridden(project: Project, key: str) -> bool:
    return key in read().get("projects", {}).get(project.id, {})


def path() -> str:
    return layout.state(layout.CONFIG)


def read() -> Settings:
    return fsutil.read_json(path(), VERSION) or {}


def store(key: str, value: object, project: Project | None = None) -> None:
    """Set a key for the user or for one project. None takes it out again."""
    with fsutil.locked(layout.state(layout.CONFIG_LOCK)):
        stored = section = {"version": VERSION, **read()}
        if project:
            project.register()
            section = stored.setdefault("projects", {}).setdefault(project.id, {})
        section[key] = value
        if value is None:
            del section[key]
        fsutil.write_atomic(path(), json.dumps(stored, indent=2).encode() + b"\n")


def is_disabled() -> bool:
    return os.environ.get("HOTCTX_DISABLE", "").lower() not in ("", "0", "false", "no", "off")


def why_off(project: Project, settings: Settings) -> str | None:
    """Why nothing is recorded or injected here, or None when hotctx is on."""
    if is_disabled():
        return "HOTCTX_DISABLE is set"
    if _is_excluded_whole(project, settings):
        return "this folder is in the setting `exclude`"
    if settings["enabled"]:
        return None
    if load_by_id(project.id)["enabled"]:
        return "it is off in the repository that this one is a submodule of"
    return "it was turned off; `hotctx on` turns it on again"


def is_excluded(path: str, settings: Settings) -> bool:
    """Only the file system knows whether two spellings, such as `Work` and `work`, are one folder."""
    if not settings["exclude"]:
        return False
    path = os.path.realpath(path)
    folders = [os.path.realpath(os.path.expanduser(folder)) for folder in settings["exclude"]]
    if any(fsutil.is_within(path, folder) for folder in folders):
        return True
    excluded = set(filter(None, map(_identity, folders)))
    while excluded and _identity(path) not in excluded:
        path, below = os.path.dirname(path), path
        if path == below:
            return False
    return bool(excluded)


def missing_exclusions(settings: Settings) -> list[str]:
    """A folder that doesn't exist is likely misspelt, and then the real one is recorded."""
    return [folder for folder in settings["exclude"] if not os.path.exists(os.path.expanduser(folder))]


def _is_excluded_whole(project: Project, settings: Settings) -> bool:
    return is_excluded(project.launch, settings) or is_excluded(project.root, settings)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None
