import re

import pytest

from hotctx.core.state import config
from tests.support import reference
from tests.support.sandbox import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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
    session.stop("Decision: Use a token bucket per API key\nBlocker: Should the limits live in Redis or in memory?")
    shown = PAGES[0].read_text().split("```")[1].removeprefix("text\n").strip()
    assert user.resume().notice == shown
