"""A real file system that is full, or read-only, mounted in a namespace of the test's own."""

import subprocess
import sys

import pytest

from tests.support.parts import require
from tests.support.sandbox import ROOT, Sandbox

TASK = "Add retries to the webhook sender"
LATER = "Translate the checkout page into Dutch"
NAMESPACE = "unshare --mount --map-root-user"
FAULTS = {
    "full": ("head -c 8M /dev/zero > ~/filler; true", "rm ~/filler"),
    "read-only": ("mount -o remount,ro ~", "mount -o remount,rw ~"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_old_state_is_handed_over_and_recording_resumes(tmp_path, fault):
    require(subprocess.run(f"{NAMESPACE} true", shell=True, capture_output=True).returncode == 0, "mount namespaces")
    command = [*NAMESPACE.split(), sys.executable, "-m", "tests.e2e.campaign.test_disks", tmp_path, fault]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def live_through(user, begin, end):
    user.sh("cp ~/.gitconfig $TMPDIR && mount -t tmpfs -o size=4m tmpfs ~ && cp $TMPDIR/.gitconfig ~")
    session = user.session().turn(TASK, "a.py")
    user.run("remember", "Keep answers short")
    user.sh(begin)

    user.session().turn(LATER, "b.py").end()
    assert TASK in user.resume().context
    assert TASK in user.run("show").stdout
    user.run("status")
    assert "disk" in user.run("remember", "Never push to main", status=1).stderr

    user.sh(end)
    assert [fact["text"] for fact in user.json("facts")] == ["Keep answers short"]
    session.turn(LATER, "b.py")
    assert LATER in user.resume().context


if __name__ == "__main__":
    live_through(Sandbox(sys.argv[1]), *FAULTS[sys.argv[2]])
