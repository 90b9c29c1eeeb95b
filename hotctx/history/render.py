"""The history in words, for people and for models. Dates are local."""

import itertools
import time
from collections.abc import Callable, Mapping, Sequence

from hotctx import agents
from hotctx.history.archive import Hit, Session
from hotctx.text.strings import one_line

NO_HITS = "Nothing that was said matches."
NO_SESSIONS = "No sessions."
_SOURCES = {"commit": "commit", "files": "edited file"}


def hits(found: Sequence[Hit], mark: Callable[[str], str] = "«{}»".format) -> str:
    return "\n\n".join(_hit(hit, mark) for hit in found) or NO_HITS


def log(sessions: Sequence[Session], observed: Mapping[tuple[str, str], str], *, by_project: bool) -> str:
    """A line for each task of each session, by day, the newest first. `observed` is by session's key and task."""
    lines = []
    tasks = sorted((task for each in sessions for task in (each, *each.earlier)), key=lambda task: -task.ended)
    timed = ((time.localtime(session.ended), session) for session in tasks)
    for _, group in itertools.groupby(timed, key=lambda each: each[0][:3]):
        day = list(group)
        lines += ["", time.strftime("%A %Y-%m-%d", day[0][0])]
        projects: dict[str, list[str]] = {}
        seen = {(each.project_id, each.task) for _, each in day if each.agent}
        for ended, session in day:
            if not session.agent:  # A command such as `resume` began it, which is news only once.
                if (session.project_id, session.task) in seen:
                    continue
                seen.add((session.project_id, session.task))
            standing = session.status or observed.get((session.key, session.task))
            status = f" [{standing}]" if standing else ""
            place = ", ".join(filter(None, (session.branch, agents.TITLES.get(session.agent, session.agent))))
            line = one_line(f"{session.task}{status} ({place})")
            projects.setdefault(session.project, []).append(f"{ended.tm_hour:02}:{ended.tm_min:02}  {line}")
        for name, listed in projects.items():
            lines += [f"  {name}", *(f"    {line}" for line in listed)] if by_project else [f"  {x}" for x in listed]
    return "\n".join(lines[1:]) or NO_SESSIONS


def _hit(hit: Hit, mark: Callable[[str], str]) -> str:
    found, text = hit.found, hit.found.text
    for start, end in reversed(found.marks):
        text = text[:start] + mark(text[start:end]) + text[end:]
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(found.at))
    project = f"{hit.project} (folder gone)" if hit.session and hit.session.is_gone else hit.project
    heading = " · ".join(filter(None, (when, project, found.branch, _SOURCES.get(found.kind, found.by))))
    ways_on = found.source.command, hit.session.reopen if hit.session else ""
    return "\n  ".join(filter(None, (one_line(heading), text, *ways_on)))
