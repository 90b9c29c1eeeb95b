"""The source of the first release, taken from this repository's history."""

import subprocess

from tests.support.sandbox import ROOT

COMMIT = "653dd7e62eee9425cb645f49903efb0a6be9688a"
NEEDS = f"commit {COMMIT[:7]} in the history: in a shallow clone, run `git fetch --unshallow`"


def is_in_history():
    return subprocess.run(["git", "cat-file", "-e", COMMIT], cwd=ROOT, capture_output=True).returncode == 0


def export(folder):
    """Writes it into a new folder, which pip can install, and returns that."""
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder
