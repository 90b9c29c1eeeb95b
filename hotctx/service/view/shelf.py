"""The briefs that a page holds. One takes time to make and room to keep, so the latest work has the first call."""

from collections import Counter
from collections.abc import Callable

from hotctx.errors import HotctxError
from hotctx.history.archive import Session
from hotctx.notes.brief import frame, stored
from hotctx.project.identity import Project
from hotctx.service import briefs
from hotctx.store.journal import Journal

Briefs = list[str]

MAX_MADE = 50  # Of tasks, and as many of sessions. These are as `hotctx brief` gives them, with the state of git.
MAX_CHARS = 4_000_000


class Shelf:
    """Each method gives a place in `texts`, or None."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self._made: Counter[str] = Counter()
        self._room = MAX_CHARS

    @property
    def texts(self) -> Briefs:
        return list(self._places)

    def of_task(self, project: Project, task: str) -> int | None:
        text = self._make("task", lambda: briefs.of_task(project, task))
        return self._keep(text or self._stored(project, task, frame.OF_TASK))

    def of_session(self, project: Project, session: Session) -> int | None:
        text = self._make("session", lambda: briefs.of_session(Journal(project, session.key)))
        task = session.task_id
        if not text and task and not session.earlier and stored.sessions(project, task) == [session.key]:
            text = self._stored(project, task, frame.OF_SESSION)
        return self._keep(text)

    def _make(self, sort: str, find: Callable[[], briefs.Found]) -> str:
        self._made[sort] += 1
        try:
            return find().brief if self._made[sort] <= MAX_MADE else ""
        except HotctxError:  # Its command, which the page then shows, tells the cause.
            return ""

    def _stored(self, project: Project, task: str, heading: str) -> str:
        brief = stored.of_task(project, task) if self._room > 0 else None
        return frame.given(brief, None, heading) if brief else ""

    def _keep(self, text: str) -> int | None:
        self._room -= len(text)
        return self._places.setdefault(text, len(self._places)) if text else None
