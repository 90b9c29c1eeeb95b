"""Plays a small session through the installed hook commands, in a scratch folder with a scratch HOTCTX_HOME."""

import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from hotctx import agents
from hotctx.errors import HotctxError
from hotctx.install import shell
from hotctx.install.hosts.setup import Json, Scene, Setup
from hotctx.install.receipt import Receipt
from hotctx.install.registrations import Registration
from hotctx.system import fsutil, layout

PROMPT = "Add rate limiting to the login endpoint"
FILE = "rate_limit.py"
REPLY = "Decision: Use a token bucket per account\nNext: Cover bursts with a test"
PATIENCE_SECONDS = 30


def play(registration: Registration) -> str:
    """The resume text that the session after it got. Raises with the cause where a hook fails or the text is wrong."""
    return play_commands(registration.entries.setup, {each.event: each.command for each in registration.found()}, {})


def play_commands(host: Setup, commands: dict[str, str], variables: dict[str, str]) -> str:
    with _scratch_folder() as scratch:
        folder, state = Path(scratch).resolve() / "demo", Path(scratch) / "state"
        scene = Scene(folder, PROMPT, folder / FILE, REPLY)
        # The user's settings stay out of it: they could turn hotctx off, or send this session elsewhere.
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("HOTCTX_", "GIT_"))}
        environment |= {**host.environment(scene), **variables, "HOTCTX_HOME": str(state)}
        _set_stage(scene, state, environment)
        with _awaiting_descendants() as pipes:
            outputs = [
                _fire(event, commands[event], payload, folder, environment, pipes)
                for event, payload in host.payloads(scene)
            ]
        with suppress(FileNotFoundError):
            raise HotctxError((state / layout.LOG).read_text("utf-8").splitlines()[0].split("\t")[-1])
    context = host.context(outputs[-1])
    if PROMPT not in context or FILE not in context:
        raise HotctxError("the hooks ran, but the next session was not told the task and the file")
    return context


def _set_stage(scene: Scene, state: Path, environment: dict[str, str]) -> None:
    scene.folder.mkdir()
    scene.created.touch()
    fsutil.make_folder(str(state / layout.ROOTS))  # Or hooks take the state for purged.
    with suppress(FileNotFoundError):
        shutil.copy(layout.state(layout.LAUNCHER), state)
    with suppress(OSError, subprocess.TimeoutExpired):  # Hooks work without git too.
        init = ["git", "-c", "init.defaultBranch=main", "init", "--template="]
        subprocess.run(init, cwd=scene.folder, env=environment, capture_output=True, timeout=5)


@contextmanager
def _scratch_folder() -> Iterator[str]:
    """On Windows it can't go until detached work has let go of its files."""
    scratch = tempfile.mkdtemp(prefix="hotctx-")
    try:
        yield scratch
    finally:
        with suppress(OSError):
            shutil.rmtree(os.path.join(scratch, "state", layout.ROOTS))  # This stops that work, as a purge does.
            os.unlink(os.path.join(scratch, "state", layout.LAUNCHER))
        with suppress(OSError):
            fsutil.when_free(partial(shutil.rmtree, scratch), PATIENCE_SECONDS)


@contextmanager
def _awaiting_descendants() -> Iterator[list[int]]:
    """Descriptors for children to inherit. Detached work would otherwise make the scratch folder anew."""
    if sys.platform == "win32":
        yield []
        return
    reader, writer = os.pipe()
    try:
        yield [writer]
    finally:
        os.close(writer)
        select.select([reader], [], [], PATIENCE_SECONDS)
        os.close(reader)


def _fire(event: str, command: str, payload: Json, folder: Path, environment: dict[str, str], pipes: list[int]) -> Json:
    try:
        done = subprocess.run(
            shell.unmuted(command),
            input=json.dumps(payload),
            cwd=folder,
            env=environment,
            pass_fds=pipes,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
        if done.returncode:
            reason = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
            raise HotctxError(f"the {event} hook failed ({reason})")
        output: Json = json.loads(done.stdout or "{}")
    except subprocess.TimeoutExpired:
        raise HotctxError(f"the {event} hook did not end within {PATIENCE_SECONDS} s") from None
    except OSError as error:
        raise HotctxError(f"the {event} hook failed ({error})") from None
    except json.JSONDecodeError:
        raise HotctxError(f"the {event} hook printed something other than JSON") from None
    return output


def main() -> None:
    """The end of install.sh."""
    latest = Receipt().registrations[-1]
    try:
        context = play(latest)
    except HotctxError as error:
        sys.exit(f"A trial session failed: {error}. `hotctx doctor` may tell more.")
    print(f"\nA trial session went through the hooks. {agents.TITLES[latest.agent]} would start the next with:\n")
    print("\n".join(f"    {line}" for line in context.splitlines()))


if __name__ == "__main__":
    main()
