"""Another program's JSON Lines, read in bounded memory however long a line is."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

MAX_LINE = 2 * 1024 * 1024
MAX_STRING = 64 * 1024  # What is read of each string in a longer line.


class Records:
    """The objects of a file, from where it stands. Lines that hold none are passed over."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._ended = True  # Whether the line just read had its line break.
        self.offset = file.tell()  # Where to go on next time: a half-written last line is still to be read.
        self._position = self.offset
        self.skipped = 0  # Lines that were damaged, or too long even with their strings cut.

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while line := self._read():
            if not self._ended and len(line) == MAX_LINE:
                line = _with_short_strings(chain([line], self._rest_of_line()))
            try:
                record = None if line.isspace() else json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                if not self._ended:
                    return
                record = None
                self.skipped += 1
            self.offset = self._position
            if isinstance(record, dict):
                yield record

    def _read(self) -> bytes:
        chunk = self._file.readline(MAX_LINE)
        self._ended = chunk.endswith(b"\n")
        self._position += len(chunk)
        return chunk

    def _rest_of_line(self) -> Iterator[bytes]:
        while not self._ended and (chunk := self._read()):
            yield chunk


def _with_short_strings(chunks: Iterator[bytes]) -> bytes:
    """A line is huge for the pictures and files in it. What stands beside them, such as a prompt, is still wanted."""
    kept, text, carried, quoted = bytearray(), b"", b"", False
    for chunk in chunks:
        is_past_the_cut = len(text) > MAX_STRING and not carried and b'"' not in chunk and b"\\" not in chunk
        if len(kept) > MAX_LINE or is_past_the_cut:
            continue
        # With these two escapes respelt, every quote that is left opens or closes a string.
        chunk = (carried + chunk).replace(b"\\\\", b"\\u005c").replace(b'\\"', b"\\u0022")
        carried = b"\\" if chunk.endswith(b"\\") else b""
        for index, piece in enumerate(chunk.removesuffix(carried).split(b'"')):
            if index:
                kept += _start(text) + b'"'
                text, quoted = b"", not quoted
            if not quoted:
                kept += piece
            elif len(text) <= MAX_STRING:
                text += piece
    return bytes(kept) if len(kept) <= MAX_LINE else b"{"


def _start(text: bytes) -> bytes:
    """Cut between words, so as to split no escape, no character and no secret."""
    if len(text) <= MAX_STRING:
        return text
    return text[: max(text.rfind(b" ", 0, MAX_STRING), text.rfind(b"\\n", 0, MAX_STRING), 0)]
