"""Programs that some tests need. Without one, a contributor gets a skip and CI a failure."""

import os

import pytest

from tests.support.sandbox import ROOT

NODE_MODULES = ROOT / ".cache" / "clients" / "node_modules"


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found
