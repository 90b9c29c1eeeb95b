"""A program on a pseudo-terminal, to be typed at."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

_CONTROL = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\].*?(\x07|\x1b\\))|[\s\u2500-\u28ff]")
_ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}  # The cursor's position, and the terminal's kind.
_TAKE_TERMINAL = """
import fcntl, os, struct, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
os.execv(sys.argv[1], sys.argv[1:])
"""


class Terminal:
    def __init__(self, command, cwd, env):
        self._ours, theirs = pty.openpty()
        self._shown = b""
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-c", _TAKE_TERMINAL, *map(str, command)],
            cwd=cwd,
            env={**env, "TERM": "xterm-256color"},
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)

    def shows(self, text, start=0):
        """Whether it has been drawn. Spaces don't count, since a program may move the cursor instead."""
        return "".join(text.split()) in _CONTROL.sub("", self._shown[start:].decode(errors="replace"))

    def wait(self, until):
        """For a text to be drawn, or for a function to hold."""
        deadline = time.monotonic() + 60
        while not (until() if callable(until) else self.shows(until)):
            assert time.monotonic() < deadline, _CONTROL.sub("", self._shown.decode(errors="replace"))[-3000:]
            self._read(0.2)

    def enter(self, line):
        """Return comes a while after the echo, or a busy program would take it for part of a pasted text."""
        self._read(1)
        start = len(self._shown)
        os.write(self._ours, line.encode())
        deadline = time.monotonic() + 10  # A menu has no echo, and a redraw may skip characters.
        while not self.shows(line, start) and time.monotonic() < deadline:
            self._read(0.1)
        self._read(1)
        os.write(self._ours, b"\r")

    def press(self, keys):
        for key in keys:
            self._read(1)
            os.write(self._ours, key.encode())

    def _read(self, seconds):
        deadline = time.monotonic() + seconds
        with suppress(OSError):  # The program has ended.
            while select.select([self._ours], [], [], max(deadline - time.monotonic(), 0))[0]:
                chunk = os.read(self._ours, 65_536)
                self._shown += chunk
                os.write(self._ours, b"".join(answer for query, answer in _ANSWERS.items() if query in chunk))
                if time.monotonic() > deadline:
                    return

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._ours)
