"""The Engram mirror: a project's snapshot as one observation, overwritten each time."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

import yaml

from hotctx.compose import budget, foreign
from hotctx.compose.locks import locked
from hotctx.core.errors import NewerFormatError
from hotctx.core.model import Snapshot, Work
from hotctx.core.snapshot import choose
from hotctx.core.state import forgotten
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.project import Project
from hotctx.core.util import fsutil
from hotctx.sync.drivers.engram_api import MAX_CONTENT_BYTES, Engram
from hotctx.sync.remote import repository_of

if TYPE_CHECKING:
    from hotctx.core.state.config import Settings

VERSION = 1


@dataclass
class Mirror:
    hot_cache: dict[str, Any]
    repository: str  # Two repositories can share a name, and with it the observation.
    branch: str  # A hash, since the one in `hot_cache` may be shortened.
    agent: str
    at: float

    @classmethod
    def of(cls, snapshot: Snapshot, project: Project) -> Mirror:
        origin = snapshot["origin"]
        branch = fsutil.digest(origin["branch"] or "")
        return cls(dict(snapshot["hot_cache"]), _repository(project), branch, origin["agent"], origin["at"])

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
            return cls(hot_cache, marks["repository"], marks["branch"], str(marks["agent"]), round(at, 3))
        except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
            return None

    def content(self, work: Work) -> str:
        """As YAML, with `work` cut in the usual order until Engram will keep it whole."""
        marks = {"repository": self.repository, "branch": self.branch, "agent": self.agent}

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
    engram, topic = Engram(settings["engram_url"], project.name), f"hot-cache/{project.name}"
    stored = engram.load(topic)
    theirs = Mirror.parse(stored) if stored else None
    snapshot = choose.current(project)
    ours = Mirror.of(snapshot, project) if snapshot else None
    if ours and (theirs is None or theirs.at < round(ours.at, 3)):
        engram.save(topic, ours.content(foreign.work_of(ours.hot_cache)))
        return "Engram: saved the snapshot."
    if theirs is None:
        return "Engram: no snapshot to exchange."
    if theirs.repository != _repository(project):
        return "Engram: holds newer work of another repository with this name."
    stored_work = foreign.work_of(theirs.hot_cache)
    work = forgotten.scrub_work(stored_work, Forgotten(project).covers)
    if work != stored_work:
        engram.save(topic, theirs.content(work))
    if ours and theirs.at == round(ours.at, 3) and not foreign.is_news(project, work, min(theirs.at, ours.at)):
        return "Engram: up to date."
    if theirs.branch != fsutil.digest(project.checkout.position()[0] or ""):
        return "Engram: holds newer work of another branch."
    with locked(project):
        session_id = str(theirs.hot_cache.get("session_id"))
        loaded = foreign.adopt(project, work, session_id=session_id, agent=theirs.agent, at=theirs.at)
    return "Engram: loaded a newer snapshot." if loaded else "Engram: up to date."


def _repository(project: Project) -> str:
    remote = repository_of(project.checkout)
    return fsutil.digest(remote) if remote else project.id
