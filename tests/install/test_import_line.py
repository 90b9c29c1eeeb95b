import pytest

from tests.install.helpers import put
from tests.support import claude
from tests.support.scripted_api import ScriptedApi

LINE = "@~/.hotctx/CLAUDE.md"
CASES = {
    "plain": ("Be brief.\n", f"Be brief.\n{LINE}\n"),
    "empty": ("", f"{LINE}\n"),
    "no last newline": ("Be brief.", f"Be brief.\n{LINE}\n"),
    "windows": ("\ufeff# Me\r\nBe brief.\r\n", f"\ufeff# Me\r\nBe brief.\r\n{LINE}\r\n"),
    "open fence": ("````sh\n```\nmake", f"{LINE}\n````sh\n```\nmake"),
    "open fence after front matter": ("---\na: b\n---\n~~~\n", f"---\na: b\n---\n{LINE}\n~~~\n"),
    "html": ("<rules>\nBe brief.\n</rules>\n", f"{LINE}\n<rules>\nBe brief.\n</rules>\n"),
    "quoted example": (f"```\n{LINE}\n```\n", f"```\n{LINE}\n```\n{LINE}\n"),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_one_line_is_added_where_the_client_reads_it_and_taken_back(user, before, after):
    real = put(user.home / "dotfiles" / "rules.md", before)
    link = user.home / ".claude" / "CLAUDE.md"
    link.parent.mkdir()
    link.symlink_to(real)
    user.run("install")
    assert real.read_bytes().decode() == after
    put(user.state / "CLAUDE.md", "Answer in Welsh.")
    with ScriptedApi() as api:
        claude.run(user, api, "hello")
    assert "Answer in Welsh." in claude.text_of(api.requests[0])
    user.run("uninstall")
    assert (link.is_symlink(), real.read_bytes().decode()) == (True, before)


def test_what_the_user_wrote_since_stays(user):
    user.run("install")
    path = put(user.home / ".claude" / "CLAUDE.md", f"Above.\n{LINE}\nBelow.\n")
    user.run("uninstall")
    assert path.read_text() == "Above.\nBelow.\n"


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_space_in_the_path_is_escaped(user, version):
    user.env["HOTCTX_HOME"] = str(user.folder / "my state")
    user.run("install")
    put(user.folder / "my state" / "CLAUDE.md", "Answer in Welsh.")
    with ScriptedApi() as api:
        claude.run(user, api, "hello", version=version)
    assert "Answer in Welsh." in claude.text_of(api.requests[0])
