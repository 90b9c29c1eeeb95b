"""The pytest plugin behind `./test.sh --quick`: a test is skipped as soon as it asks for a sandbox or a server.

Every client and every installed command runs in a sandbox, so no test has to say that it is slow.
"""

import pytest

from tests.support import servers
from tests.support.sandbox import Sandbox


def skip(*_, **__):
    pytest.skip("needs an installed hotctx or a server: run without --quick")


def pytest_configure():
    for slow in (Sandbox, servers.Postgres, servers.Redis):
        slow.__init__ = skip
