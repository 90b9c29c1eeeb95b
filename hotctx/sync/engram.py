"""The Engram mirror: a project's snapshot as one observation, overwritten each time."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, cast

import yaml

from hotctx import capture
from hotctx.errors import HotctxError, NewerFormatError
from hotctx.model import Snapshot, Work
from hotctx.notes import budget, choose, foreign
from hotctx.project.identity import Project
from hotctx.store.config import Settings
from hotctx.store.forgotten import Forgotten
from hotctx.sync.drivers.engram_api import MAX_CONTENT_BYTES, Engram, without_private
from hotctx.sync.handover import Handover
from hotctx.sync.remote import repository_of, url_of
from hotctx.system import fsutil

VERSION = 1
_MAX_CONFIG_BYTES = 1 << 16
_UP_TO_DATE = "Engram: up to date."


@dataclass
class Mirror:
    hot_cache: dict[str, Any]
    repository: str  # Two can share a name, and with it the observation.
    branch: str  # A hash, since the one in `hot_cache` may be shortened.
    agent: str
    at: float  # By its machine's clock.
    lead: float  # Of Engram's clock over that one.

    @classmethod
    def of(cls, snapshot: Snapshot, repository: str) -> Mirror:
        origin = snapshot["origin"]
        branch = fsutil.digest(origin["branch"] or "")
        hot_cache = without_private(snapshot["hot_cache"])
        return cls(hot_cache, repository, branch, origin["agent"], origin["at"], 0)

    @classmethod
    def parse(cls, content: str) -> Mirror | None:
        """None for what hotctx didn't write, since nothing tells whose work that is."""
        try:
            document = yaml.load(content, yaml.SafeLoader) if len(content) <= 2 * MAX_CONTENT_BYTES else None
            hot_cache, marks = document["hot_cache"], document["hotctx"]  # type: ignore[index]
            if marks["version"] > VERSION:
                raise NewerFormatError("the snapshot in Engram", marks["version"])
            second = datetime.fromisoformat(str(hot_cache["timestamp"]).replace("Z", "+00:00")).timestamp()
            at = second + float(marks["fraction"]) % 1
            repository = marks.get("remote", marks["repository"])  # Where there are both, this is today's name.
            return cls(hot_cache, repository, marks["branch"], str(marks["agent"]), at, float(marks.get("lead", 0)))
        except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
            return None

    def content(self, work: Work) -> str:
        """As YAML, with `work` cut in the usual order until Engram will keep it whole."""
        marks = {name: getattr(self, name) for name in ("repository", "branch", "agent", "lead")}

        def dump(fitted: budget.Fitted) -> str:
            document = {
                "hot_cache": {**self.hot_cache, **fitted.work, "git_branch": fitted.branch},
                "hotctx": {"version": VERSION, **marks, "fraction": round(self.at % 1, 3)},
            }
            return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=1000).strip()

        def fits(fitted: budget.Fitted) -> bool:
            return len(dump(fitted).encode()) <= MAX_CONTENT_BYTES

        return dump(budget.fit(work, cast("str | None", self.hot_cache.get("git_branch")), fits))


def sync(project: Project, settings: Settings) -> str:
    """Load the mirror if it is newer and is of this repository and branch; save ours if that is newer."""
    repository = repository_of(project.checkout, settings) or project.id
    name = _project_name(project, settings)
    engram, topic = Engram(settings["engram_url"], name), f"hot-cache/{name}"
    stored = engram.load(topic)
    theirs = Mirror.parse(stored) if stored else None
    snapshot = choose.current(project)
    ours = Mirror.of(snapshot, repository) if snapshot else None
    handover = Handover(project, "engram", engram.clock)
    verdict = handover.compare(
        ours.branch if ours else "", ours.at if ours else None, round(theirs.at + theirs.lead, 3) if theirs else None
    )
    if ours and verdict.later == "ours":
        dated = replace(ours, lead=round(verdict.server - ours.at, 3))
        engram.save(topic, dated.content(foreign.work_of(ours.hot_cache)))
        return "Engram: saved the snapshot."
    if theirs is None:
        return "Engram: no snapshot to exchange."
    if theirs.repository != repository:
        return "Engram: holds newer work of another repository with this name."
    stored_work = foreign.work_of(theirs.hot_cache)
    work = Forgotten(project).scrub_work(stored_work)
    if work != stored_work:
        engram.save(topic, theirs.content(work))
    if theirs.branch != fsutil.digest(project.checkout.position()[0] or ""):
        return "Engram: holds newer work of another branch." if verdict.later == "theirs" else _UP_TO_DATE
    session_id = str(theirs.hot_cache.get("session_id"))
    is_loaded = handover.load(theirs.branch, verdict, work, session_id=session_id, agent=theirs.agent)
    return "Engram: loaded a newer snapshot." if is_loaded else _UP_TO_DATE


def _project_name(project: Project, settings: Settings) -> str:
    """As Engram itself names a project, so that the mirror stands beside the agent's own observations."""
    name = settings["engram_project"].strip() or os.environ.get("ENGRAM_PROJECT", "").strip() or _configured(project)
    if not name and (url := settings["repository"].strip() or url_of(project.checkout)):
        name = re.split(r"[/:\\]", re.sub(r"/*(\.git)?/*$", "", url))[-1]
    # A bare repository in a hidden folder, such as `.bare`, goes by the folder that holds it and its worktrees.
    if not name and project.name.startswith(".") and project.root == project.checkout.common_dir:
        name = os.path.basename(os.path.dirname(project.root))
    return capture.line(name or project.name).lower()


def _configured(project: Project) -> str:
    path = os.path.join(project.checkout.root, ".engram", "config.json")
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return str(json.loads(file.read(_MAX_CONFIG_BYTES)).get("project_name") or "").strip()
    except (OSError, ValueError, AttributeError, RecursionError) as error:
        raise HotctxError(f"{path} can't be read for Engram's project_name ({error}): mend it") from None
