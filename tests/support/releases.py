"""The source of earlier releases, taken from this repository's history."""

import subprocess

from tests.support.parts import require
from tests.support.sandbox import ROOT

FIRST, SECOND = "653dd7e", "ce7439c"


def export(commit, folder):
    """Writes it into a new folder, which pip can install, and returns that."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    require(archive.returncode == 0, f"commit {commit} in the history: run `git fetch --unshallow`")
    folder.mkdir(parents=True)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder
