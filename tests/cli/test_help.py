import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from hotctx.cli.group import hotctx
from tests.support.parts import require

FIRST_RELEASE = """block clear config context decide doctor export facts forget import ingest install mcp metrics next
    off on recall remember show status sync task top unblock uninstall"""


def help_of(*command):
    return CliRunner().invoke(hotctx, [*command, "--help"], catch_exceptions=False).output


def test_help_groups_the_commands_with_the_everyday_ones_first():
    everyday, _, others = help_of().partition("Everyday commands:")[2].partition("More commands")
    first = re.findall(r"^  (\w+)  ", everyday, re.MULTILINE)
    assert first[:2] == ["show", "brief"]
    assert len(first) <= 9
    listed = [*first, *re.findall(r"(?:\S  +|, |,\n +)([a-z]+)", others)]
    assert sorted(listed) == sorted(hotctx.list_commands(None))
    assert set(FIRST_RELEASE.split()) <= set(listed)
    assert len(others.splitlines()) <= 10


@pytest.mark.parametrize("command", hotctx.list_commands(None))
def test_help_has_no_jargon(command):
    assert not re.search(r"\bblend\b|hot set|ns=", help_of(command))


def test_alone_it_shows_where_the_work_stands(user):
    assert "No snapshot here yet" in user.run().stdout
    user.run("task", "Add retries to the webhook sender")
    assert "Task: Add retries to the webhook sender" in user.run().stdout


def test_bash_completes_commands_and_options(user):
    script = """eval "$(hotctx completion bash)"
        COMP_WORDS=(hotctx unb); COMP_CWORD=1; _hotctx_completion hotctx
        COMP_WORDS=(hotctx install --sc); COMP_CWORD=2; _hotctx_completion hotctx
        echo "${COMPREPLY[@]}"
    """
    bash = require(shutil.which("bash"), "bash")
    done = subprocess.run([bash, "-c", script], env=user.env, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["unblock", "--scope"]
