import os

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests.support.sandbox import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules are loaded, so the order of the tests would change the seed.
providers.is_local_module_file = lambda path: False


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the fault campaign at its full size")
    parser.addoption("--seed", type=int, default=1, help="of the fault campaign")


@pytest.fixture(autouse=True)
def throwaway_home(tmp_path_factory, monkeypatch):
    """Tests that call the package directly must not reach the real home either."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    for name in list(os.environ):
        if name.startswith(("HOTCTX_", "CLAUDE", "ANTHROPIC_", "XDG_", "CODEX_", "GEMINI_", "OPENCODE_")):
            monkeypatch.delenv(name)


@pytest.fixture
def user(tmp_path):
    sandbox = Sandbox(tmp_path)
    yield sandbox
    sandbox.settle()
    sandbox.end_alarms()
