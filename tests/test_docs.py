import re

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


def examples(page):
    return re.findall(r"^```text\n(.*?)\n```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def without_dates_and_ids(text):
    return re.sub(r"\d{4}-\d\d-\d\d|\b[0-9a-f]{8}\b|\d+ \w{3}(?=, user)", "", text.strip())


def test_the_examples_are_real_output(user):
    user.run("install", "--no-distill")
    reason = "We never retry a POST without an idempotency key, because the payment gateway would charge twice."
    session = user.session().turn("Retry failed webhook deliveries", "src/webhooks.py", reply=reason)
    session.bash("git add . && git commit -qm 'Retry webhooks'")
    session.stop("Committed.")
    session.end()

    user.sh("git checkout -qb feat/upload-limits")
    session = user.session().turn(
        "Add rate limiting to the upload endpoint. Don't add a dependency.",
        "src/limiter.py",
        reply="I tried a fixed window, but it lets twice the limit through at the boundary.\n\n"
        "Decision: Use a token bucket per API key",
    )
    session.prompt("ok, now test it")
    session.write("tests/test_limiter.py")
    session.tool("Bash", {"command": "pytest | tail -1"}, {"stdout": "1 failed, 11 passed in 0.42s\n"})
    session.stop("The limiter is in place, but the burst test still fails.")
    session.end()

    snapshot, recall = examples("README.md")
    (brief,) = examples("docs/resuming.md")
    assert without_dates_and_ids(user.run("brief").stdout) == without_dates_and_ids(brief)
    session = user.session()
    assert session.start().notice.splitlines()[1:-1] == snapshot.splitlines()
    answer = session.prompt("make the refund client retry its POST to the payment gateway")
    assert without_dates_and_ids(answer.context) == without_dates_and_ids(recall)
