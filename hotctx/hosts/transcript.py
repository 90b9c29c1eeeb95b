"""What hotctx needs of an agent's transcript."""

from collections.abc import Iterator
from typing import BinaryIO, TypedDict

from hotctx.events import Event
from hotctx.jsonlines import Records


class Cursor(TypedDict):
    """How far a transcript has been read. It holds nothing that anybody said."""

    offset: int  # Where to go on. What was still open, such as a tool call without its result, is read again.
    counted: int  # Usage is counted up to here.
    usage: list[int]  # All tokens, those of input, and those of input that came from the cache.
    messages: dict[str, list[int]]  # The latest messages' shares of that, since one message can span many records.
    usd: float | None


def cursor_at(offset: int) -> Cursor:
    return {"offset": offset, "counted": offset, "usage": [0, 0, 0], "messages": {}, "usd": None}


class Transcript:
    """Iterates once over the raw events that hooks would have given, and those that only a transcript has."""

    def __init__(self, file: BinaryIO, cursor: Cursor) -> None:
        file.seek(cursor["offset"])
        self.records = Records(file)
        self.cursor = cursor
        # These follow the reading.
        self.session_id = ""
        self.cwd = ""
        self.attended = True

    def __iter__(self) -> Iterator[Event]:
        raise NotImplementedError
