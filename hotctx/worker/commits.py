"""Indexing the commits that the project's worktrees have checked out, the newest first and some at a time."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from hotctx.errors import HotctxError
from hotctx.history import commits, sources
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.store import config, database, gate, locks
from hotctx.store.forgotten import Forgotten
from hotctx.system import layout, log
from hotctx.text import fences
from hotctx.text.strings import one_line, well_formed
from hotctx.worker import git, scrubbing

MAX_COMMITS = 50_000
PER_TURN = 1000
_PER_TRANSACTION = 250
_MAX_MESSAGE, _MAX_FILES = 8000, 200
_GIT_SECONDS = 20
# No path is empty, so an empty field begins a commit.
_LOG = ("log", "--no-walk=unsorted", "-z", "--format=%x00%H %at %B", "--name-only")
_WHATEVER_THE_SETTINGS = ("--encoding=UTF-8", "--no-renames", "--no-notes", "--no-color", "--root")


def catch_up(project: Project, most: int = PER_TURN) -> None:
    """Take in what is new, and drop what a rebase, a reset or a switch has left behind."""
    with suppress(locks.BusyError, database.LostError):
        if _is_due(project):
            with locks.queued(project.path(layout.COMMITS_QUEUE), locks.held(project.path(layout.COMMITS_LOCK), 60)):
                if _is_due(project):
                    _follow(project, commits.heads_of(project), most)


def _is_due(project: Project) -> bool:
    is_on = os.path.isdir(project.path()) and not config.why_off(project, config.load(project))
    return is_on and not commits.is_up_to(project, commits.heads_of(project))


def _follow(project: Project, heads: list[str], most: int) -> None:
    since = gate.cleared_at(project)
    listing = ("rev-list", f"--max-count={MAX_COMMITS}", *([f"--max-age={int(since) + 1}"] if since else []))
    known = commits.hashes(project)
    output = _git(project, *listing, *heads) if heads else ""
    wanted = list(known) if output is None else output.split()
    gone, missing = known.difference(wanted), [commit for commit in wanted if commit not in known]
    for start in range(0, min(len(missing), most) or 1, _PER_TRANSACTION):
        some = missing[start : min(start + _PER_TRANSACTION, most)]
        output = _git(project, *_LOG, *_WHATEVER_THE_SETTINGS, *some) if some else ""
        if not os.path.isdir(project.path()):
            return  # Purged meanwhile.
        with locks.of_project(project), database.writing() as connection:  # `forget` and `clear` take that lock too.
            if gate.cleared_at(project) != since:
                return
            scrubbing.register(project)
            while gone:
                sources.drop(connection, project.id, gone.pop())
            sources.add_commits(connection, project.id, dict(_admitted(project, output or "")))
            # What git has refused isn't asked for again until a head moves.
            is_finished = output is None or start + len(some) == len(missing)
            commits.note_followed(connection, project.id, heads, is_finished=is_finished)
        if is_finished:
            return


def _git(project: Project, *arguments: str) -> str | None:
    try:
        return git.run(project.checkout, *arguments, "--", timeout=_GIT_SECONDS)
    except HotctxError as error:
        log.error("commits", error)
        return None


def _admitted(project: Project, output: str) -> Iterator[tuple[str, list[sources.Said]]]:
    """Masked, without code, and without what is forgotten or excluded."""
    forgotten, settings = Forgotten(project), config.load(project)
    for record in filter(None, well_formed(output).removeprefix("\0").split("\0\0")):
        header, *changed = record.strip("\0").split("\0")
        commit, at, message = header.split(" ", 2)
        changed = [path.lstrip("\n") for path in changed[:_MAX_FILES]]
        paths = [path for path in changed if not config.is_excluded(os.path.join(project.root, path), settings)]
        lines = fences.without_code(message[: 2 * _MAX_MESSAGE].splitlines(), as_typed=True)
        text = mask("\n".join(line for line in lines if line is not None))[:_MAX_MESSAGE]
        said = (
            sources.of_commit(min(int(at or 0), time.time()), text, [one_line(mask(path)) for path in paths])
            if paths or not changed
            else []
        )
        kept = (each._replace(text=commits.without_forgotten(each.kind, each.text, forgotten)) for each in said)
        yield commit, [each for each in kept if each.text]
