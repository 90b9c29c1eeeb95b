"""What hotctx needs of an agent's transcript."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

from hotctx.agents.base import string
from hotctx.agents.transcripts.jsonlines import Records
from hotctx.events import Cursor, Event


def cursor_at(offset: int) -> Cursor:
    return {"offset": offset, "counted": offset, "usage": [0, 0, 0], "messages": {}, "usd": None}


def time_of(record: dict[str, Any]) -> float | None:
    try:
        return datetime.fromisoformat(string(record, "timestamp").replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError):
        return None


def posix(path: str) -> str:
    """A Windows path, read elsewhere, as one that this system can take apart."""
    return "/" + path.replace("\\", "/") if os.sep == "/" and path[1:3] in (":\\", ":/") else path


@dataclass(eq=False)
class Sent:
    """A prompt that the user sent, and what became of it."""

    at: float
    text: str  # Only its start. Empty where the transcript doesn't tell.
    fate: Literal["kept", "blocked", "rewound", "scheduled"] = "kept"  # The last was a job's, and not the user's.
    until: float = 0  # When it was blocked, or when the prompt that took its place was sent.


class Transcript:
    """Iterates once over the raw events that hooks would have given, and those that only a transcript has."""

    def __init__(self, file: BinaryIO, cursor: Cursor) -> None:
        file.seek(cursor["offset"])
        self.records = Records(file)
        self.cursor = cursor
        # These follow the reading.
        self.session_id = ""
        self.launch = self.cwd = ""
        self.call = ""  # The key of the tool call that the event came from, if a hook reports that call too.
        self.has_messages = False
        self.attended = True
        self.prompts: list[Sent] = []  # With their fates, if the reading began at the start. Final only at the end.
        self.source = ""  # The id of the session that this one was forked from.
        self.copied_until = 0.0  # What happened up to this time is a copy of that session's.
        self._said: Event | None = None  # What follows tells whether this was a reply or a remark.

    @staticmethod
    def files(folder: str) -> list[Path]:
        """The transcripts that may be of sessions in or below `folder`. With an empty one, all of them."""
        raise NotImplementedError

    @staticmethod
    def open(path: Path, *, is_latest: bool = False) -> BinaryIO:
        """All of the session's transcript. `is_latest`: no later file continues this one, as with those of `files`."""
        return path.open("rb")

    @staticmethod
    def title(path: Path, session_id: str, first_prompt: str) -> list[Event]:
        """For an agent that keeps it outside the transcript."""
        return []

    @staticmethod
    def wrote(record: dict[str, Any]) -> bool:
        """Whether only this agent writes such a record. The default agent has all that no other claims."""
        return False

    @staticmethod
    def sent(file: BinaryIO, offset: int, reach: int) -> list[Sent]:
        """The prompts from `offset` on, and some from before: all that were rewound since, up to `reach` bytes back."""
        return []

    def __iter__(self) -> Iterator[Event]:
        raise NotImplementedError

    def _end_speech(self, kind: Literal["reply", "remark"]) -> Iterator[Event]:
        if self._said:
            yield {**self._said, "kind": kind}
        self._said = None
