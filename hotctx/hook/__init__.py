"""Payload in, answer out. The one place that catches everything: a hook exits 0, whatever happens."""

from __future__ import annotations

import json
import os
import select
import signal
import sys
from typing import NoReturn

from hotctx import agents
from hotctx.agents.base import Call, Json
from hotctx.errors import HotctxError
from hotctx.hook import dispatch
from hotctx.system import fsutil, layout, log

if sys.platform == "win32":
    from hotctx.system import windows

    windows.distrust_working_folder()

MAX_PAYLOAD_MB = 64
STDIN_SILENCE_SECONDS = 2
DEADLINE_SECONDS = 6


class _OverdueError(BaseException):
    """Not an Exception, so that nothing on the way up can swallow it."""


def main(arguments: list[str]) -> NoReturn:
    agent, registration, *_ = [*arguments, "", ""]
    if agent == "statusline":
        from hotctx.hook import statusline

        statusline.main()
    where = "hook"
    try:
        _set_deadline(DEADLINE_SECONDS, f"gave up after {DEADLINE_SECONDS} s")
        payload, fingerprint = read_payload()
        host = agents.load(agent or agents.DEFAULT)
        call = host.read(payload)
        if call and _is_wanted(call, agent or agents.DEFAULT):
            where = call.hook
            respond = _respond_without_libraries if layout.WITHOUT_LIBRARIES in os.environ else _respond
            context, notice = respond(call, agent or agents.DEFAULT, fingerprint, registration)
            if context or notice:
                sys.stdout.write(json.dumps(host.answer(call, context, notice)) + "\n")
                sys.stdout.flush()
    except BaseException as error:
        _set_deadline(1, "")
        if fsutil.has_state():
            log.error(where, str(error) if isinstance(error, _OverdueError) else error)
    finally:
        fsutil.stop_at_purge(False)
        os._exit(0)  # Also saves the interpreter's clean-up, a tenth of the run.


def _is_wanted(call: Call, agent: str) -> bool:
    """A running session keeps its hooks after `uninstall --purge`. Without state, the agent's settings decide."""
    if fsutil.has_state():
        fsutil.stop_at_purge()
        return True
    if layout.PLUGIN_DATA in os.environ:
        from hotctx.hook import plugin

        return plugin.may_begin(call)
    command = layout.python_module("hotctx.install.registrations", agent, call.launch)
    if sys.platform == "win32":
        return windows.run(command) == 0
    return os.spawnv(os.P_WAIT, sys.executable, command) == 0


def _respond_without_libraries(call: Call, agent: str, fingerprint: str, registration: str) -> tuple[str, str]:
    from hotctx.hook import plugin

    context, notice = ("", "") if plugin.stands_back(call) else _respond(call, agent, fingerprint, registration)
    return context, "\n".join(filter(None, (plugin.see_to_libraries(call), notice)))


def _respond(call: Call, agent: str, fingerprint: str, registration: str) -> tuple[str, str]:
    """The texts for the model and for the user."""
    if call.moment == "summary":
        from hotctx.hook import resume

        return resume.added_to_summary(call), ""
    # The journal drops a delivery whose first half it has just seen with another second half.
    delivery = f"{call.moment}:{fingerprint}{registration}" if call.repeats else f"{fingerprint}:{registration}"
    failure: BaseException | None
    log.failures.clear()
    try:
        context, notice = dispatch.handle(call, agent, delivery)
        failure = next((each for each in log.failures if isinstance(each, fsutil.DamagedFileError)), None)
    except Exception as error:
        log.error(call.hook, error)
        context, notice, failure = "", "", error
    if failure and call.moment in ("start", "prompt") and call.attended and log.describe(failure) not in notice:
        from hotctx.hook import trouble

        notice = "\n".join(filter(None, (notice, trouble.notice(failure))))
    return context, notice


def read_payload() -> tuple[Json, str]:
    """Read until the object is whole, since a client may leave the pipe open after it."""
    data = bytearray()
    while True:
        chunk = _read_chunk()
        data += chunk
        if len(data) > MAX_PAYLOAD_MB << 20:
            _drain()
            raise HotctxError(f"the payload is over {MAX_PAYLOAD_MB} MB, and was not recorded")
        if not chunk or (chunk.rstrip().endswith(b"}") and not _more_is_coming(len(data))):
            try:
                payload = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
            except RecursionError:
                raise HotctxError("the payload is nested too deeply, and was not recorded") from None
            except ValueError as error:
                if chunk:
                    continue
                raise HotctxError(f"the payload is not JSON: {error}") from None
            if not isinstance(payload, dict):
                raise HotctxError("the payload is not a JSON object")
            return payload, fsutil.digest(bytes(data[:65_536] + data[-65_536:]), 6)


def _read_chunk() -> bytes:
    """Only silence is timed: on a busy machine, an alarm could also strike while the payload is there to be read."""
    if sys.platform != "win32" and not _has_input(STDIN_SILENCE_SECONDS):
        raise HotctxError("stdin stayed open without a whole JSON object")
    return os.read(0, 1 << 20)


def _more_is_coming(size: int) -> bool:
    """Trying to parse a huge payload at every closing brace would take quadratic time."""
    return size >= 1 << 20 and sys.platform != "win32" and _has_input(0.2)


def _has_input(patience: float) -> bool:
    return bool(select.select([0], [], [], patience)[0])


def _drain() -> None:
    """A client reports a broken pipe as a failed hook."""
    _set_deadline(2, f"the payload is over {MAX_PAYLOAD_MB} MB, and was not recorded")
    while os.read(0, 1 << 20):
        pass


def _set_deadline(seconds: int, message: str) -> None:
    def overdue(*_: object) -> None:
        raise _OverdueError(message)

    def give_up() -> None:
        if message and fsutil.has_state():
            log.error("hook", message)
        os._exit(0)

    if sys.platform == "win32":
        windows.set_alarm(seconds, give_up)
    else:
        signal.signal(signal.SIGALRM, overdue)
        signal.alarm(seconds)
