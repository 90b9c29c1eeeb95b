import json
import re
import shlex

import pytest

from hotctx.store import config
from tests.support import reference
from tests.support.sandbox import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_command_reference_is_true():
    assert reference.PAGE.read_text() == reference.page(), "run: python -m tests.support.reference"


def test_it_lists_every_setting_and_no_other():
    table = reference.PAGE.read_text().partition("| Key |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))) == set(config.DEFAULTS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_opens_with_real_output(user):
    user.run("install", "--no-distill")
    user.sh("git checkout -qb feat/upload-limits")
    session = user.session()
    session.prompt("Add rate limiting to the upload endpoint")
    for name in ("README.md", "src/limiter.py"):
        session.write(name)
    session.stop("Decision: Use a token bucket per API key")
    session.prompt("commit it")
    session.stop("The commit hook fails on the burst test.\n\nHere is why:\n\nShould I skip it with --no-verify?")
    written, quoted = (block.removeprefix("text\n").strip() for block in PAGES[0].read_text().split("```")[1:4:2])
    assert user.resume().notice.splitlines()[1:-1] == quoted.splitlines()
    answer = {
        "task": "Add rate limiting to the upload endpoint",
        "status": "blocked",
        "left_off": "The limiter works; the burst test fails on CI only",
        "blockers": ["Should the limits live in Redis or in memory?"],
        "next": "Cover bursts with a test",
    }
    user.run("config", "distill_command", shlex.join(["echo", json.dumps(answer)]))
    user.run("config", "distill", "on")
    session.end()
    assert user.run("show").stdout.splitlines()[1:] == written.splitlines()
