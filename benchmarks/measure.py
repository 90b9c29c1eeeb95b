"""What the benchmarks share: hotctx installed as a user has it, and ways to time a command. Linux only."""

import ctypes
import fcntl
import os
import subprocess
import sys
import termios
import time
import tty

from tests.support.sandbox import ROOT

_SET_CHILD_SUBREAPER = 36
# A child's peak memory starts at its parent's, so the parent has to be small.
_PEAK = f"""
import ctypes, os, sys
ctypes.CDLL(None).prctl({_SET_CHILD_SUBREAPER}, 1)
os.posix_spawn("/bin/sh", ["sh", "-c", sys.argv[1] + " >/dev/null"], os.environ)
own, detached = os.wait3(0)[2].ru_maxrss, 0
try:
    while True:
        detached = max(detached, os.wait3(0)[2].ru_maxrss)
except ChildProcessError:
    print(own, detached)
"""


def install_package(folder, requirement=ROOT):
    """A new environment that holds only this package. Without pip in it, Python starts as fast as it can."""
    python = folder / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "-qq", requirement]
    subprocess.run(pip, check=True)
    return python


def go_on_at_a_terminal():
    """Go on in a child whose controlling terminal is in raw mode. It is hung up on if this process ends first."""
    keyboard, terminal = os.openpty()
    if child := os.fork():
        raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.close(keyboard)
    os.setsid()
    fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
    tty.setraw(terminal)


def adopt_orphans():
    """Make detached work our children, so that it can be waited for and its CPU time counted."""
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)


def wait_for_orphans():
    try:
        while True:
            os.wait()
    except ChildProcessError:
        pass


def timed(command, payload, env, cwd):
    """Seconds until the command has ended, and its output. A string runs through the shell, as a hook does."""
    start = time.perf_counter()
    done = subprocess.run(
        command, shell=isinstance(command, str), input=payload, env=env, cwd=cwd, capture_output=True, check=True
    )
    return time.perf_counter() - start, done.stdout


def peak_megabytes(command, payload, env, cwd):
    """Of a shell command, and of the detached work that it starts."""
    _, output = timed([sys.executable, "-I", "-S", "-c", _PEAK, f"({command})"], payload, env, cwd)
    return [int(kilobytes) / 1024 for kilobytes in output.split()]
