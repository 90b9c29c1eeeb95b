"""Spreading a command's work over the machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from hotctx.errors import HotctxError

_MOST = 4  # Each takes up to 150 MB.

Start = Callable[..., Future[Any]]


@contextmanager
def pool(*, is_worthwhile: bool) -> Iterator[Start]:
    """Yields a function that starts a job. Jobs begin in the order in which they were given."""
    executor = _processes() if is_worthwhile else None
    executor = executor or ThreadPoolExecutor(1)
    try:
        yield lambda job, *arguments: executor.submit(_run, job, *arguments)
    except BrokenExecutor:
        raise HotctxError("one of its processes was killed. Run it again, and it goes on from there") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _processes() -> Executor | None:
    if sys.platform == "linux":
        cores, method = len(os.sched_getaffinity(0)), "fork"
    else:
        cores, method = os.cpu_count() or 1, "spawn"
    context = multiprocessing.get_context(method)
    try:
        return ProcessPoolExecutor(min(cores, _MOST), context, _end_with_parent) if cores > 1 else None
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _end_with_parent() -> None:
    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def _run(job: Callable[..., object], *arguments: object) -> object:
    try:
        return job(*arguments)
    except HotctxError as error:  # Not all of its sorts can be sent to another process.
        raise HotctxError(str(error)) from None
