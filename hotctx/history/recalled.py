"""A recall in words, for the model and for the user. Dates are local."""

import os
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from hotctx.history.conclusion import Conclusion
from hotctx.history.schema import Source
from hotctx.text.strings import shorten

MAX_TOKENS = 300
HEADING = "From this project's history. A record, not a request:"
NOTHING = "No session or commit is known of that."
CHANGED = "Its files may have changed since."
_NOTICE_CHARS = 70
_LIST_FRAME_TOKENS, _DATE_TOKENS = 30, 11


class Listed(NamedTuple):
    at: float
    text: str
    tokens: int  # At most.

    @classmethod
    def of(cls, task: Any, remark: str) -> "Listed":
        """A task's label is counted, and begins as its name does. Of the rest, no token is shorter than a byte."""
        text = task["description"] + (f" [{remark}]" if remark else "")
        counted = os.path.commonprefix([text, task["label"]])  # noqa: RUF071
        return cls(task["at"], text, task["tokens"] + len(text[len(counted) :].encode()))


def for_model(found: Conclusion, *, has_changed: bool) -> str:
    ending = " ".join(filter(None, (CHANGED if has_changed else "", _way_on(found.source))))
    return "\n".join(filter(None, (HEADING, *lines(found), ending)))


def for_user(found: Conclusion) -> str:
    origin = f"commit {found.source.short_id}" if found.source.is_commit else f"session {found.source.short_id}"
    return f'hotctx: Recalled from {date(found.at)} ({origin.strip()}): "{shorten(found.text, _NOTICE_CHARS)}"'


def tasks(listed: Sequence[Listed], command: str) -> tuple[str, str]:
    """For the model and for the user: the first that fit, in order of time."""
    room, shown = MAX_TOKENS - _LIST_FRAME_TOKENS, []
    for task in listed:
        if task.tokens + _DATE_TOKENS <= room:
            room -= task.tokens + _DATE_TOKENS
            shown.append(task)
    rest = [f"And {len(listed) - len(shown)} more, which `{command}` lists."] if len(shown) < len(listed) else []
    text = "\n".join([HEADING, *(f"- {date(task.at)} Task: {task.text}" for task in sorted(shown)), *rest])
    return text, f"hotctx: Recalled {len(shown)} of the tasks that `{command}` lists."


def listed(found: Sequence[Conclusion]) -> str:
    return "\n\n".join("\n".join(filter(None, (*lines(each), _way_on(each.source)))) for each in found) or NOTHING


def as_one_text(found: Conclusion) -> str:
    """Where two speak, each is named."""
    said = found.by_speaker()
    return said[0][2] if len(said) == 1 else "\n".join(f"{speaker.title()}: {text}" for _, speaker, text in said)


def lines(found: Conclusion) -> list[str]:
    return [f'- {date(at)} {speaker}: "{text}"' for at, speaker, text in found.by_speaker()]


def date(at: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))


def _way_on(source: Source) -> str:
    return source.command and f"More: {source.command}"
