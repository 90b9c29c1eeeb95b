"""The Engram mirror: a project's snapshot as one observation, overwritten each time."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

import yaml

from hotctx import forgotten, fsutil
from hotctx.backends.engram_api import MAX_CONTENT_BYTES, Engram
from hotctx.config import Settings
from hotctx.errors import HotctxError, NewerFormatError
from hotctx.forgotten import Forgotten
from hotctx.model import Snapshot, Work
from hotctx.persist.locks import locked
from hotctx.project import Project
from hotctx.remote import repository_of
from hotctx.snapshot import budget, choose, foreign

VERSION = 1


@dataclass
class Mirror:
    hot_cache: dict[str, Any]
    repository: str  # Two repositories can share a name, and with it the observation.
    branch: str  # A hash, since the one in `hot_cache` may be shortened.
    agent: str
    at: float

    @classmethod
    def of(cls, snapshot: Snapshot, project: Project) -> "Mirror":
        origin = snapshot["origin"]
        branch = fsutil.digest(origin["branch"] or "")
        return cls(dict(snapshot["hot_cache"]), _repository(project), branch, origin["agent"], origin["at"])

    @classmethod
    def parse(cls, content: str) -> "Mirror | None":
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
    if snapshot and (theirs is None or theirs.at <= round(snapshot["origin"]["at"], 3)):
        ours = Mirror.of(snapshot, project)
        content = ours.content(foreign.work_of(ours.hot_cache))
        if content == stored or (theirs and theirs.at == ours.at and _is_copy(snapshot, theirs, project)):
            return "Engram: up to date."
        engram.save(topic, content)
        return "Engram: saved the snapshot."
    if theirs is None:
        return "Engram: no snapshot to exchange."
    if theirs.repository != _repository(project):
        return "Engram: holds newer work of another repository with this name."
    work = foreign.work_of(theirs.hot_cache)
    if (scrubbed := forgotten.scrub_work(work, Forgotten(project).covers)) != work:
        engram.save(topic, theirs.content(scrubbed))
    if theirs.branch != fsutil.digest(project.checkout.position()[0] or ""):
        return "Engram: holds newer work of another branch."
    with locked(project):
        session_id = str(theirs.hot_cache.get("session_id"))
        loaded = foreign.adopt(project, work, session_id=session_id, agent=theirs.agent, at=theirs.at)
    return "Engram: loaded a newer snapshot." if loaded else "Engram: up to date."


def _is_copy(snapshot: Snapshot, theirs: Mirror, project: Project) -> bool:
    """A snapshot that was loaded from the mirror lacks its cost, and must not be saved back for that."""
    try:
        return theirs.repository == _repository(project) and foreign.work_of(theirs.hot_cache) == snapshot["work"]
    except HotctxError:
        return False


def _repository(project: Project) -> str:
    remote = repository_of(project.checkout)
    return fsutil.digest(remote) if remote else project.id
