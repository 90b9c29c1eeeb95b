"""Makes the README's picture of `hotctx view` from made-up work: `python -m tests.support.screenshot`."""

import random
import tempfile
import time
import uuid
from pathlib import Path

from PIL import Image

from hotctx.text.strings import DAY
from tests.support import browser
from tests.support.sandbox import ROOT, Sandbox
from tests.support.transcripts import Transcript

PICTURE = ROOT / "docs" / "page.png"
# The latest first: project, branch, request, file and reply.
WORK = [
    (
        *("api", "feat/upload-limits", "Add rate limiting to the upload endpoint", "src/limiter.py"),
        "Uploads are limited now. A fixed window let bursts through, so I dropped it.\n\n"
        "Decision: Use a token bucket per API key\nBlocker: Should the limits live in Redis or in memory?\n"
        "Next: Cover bursts with a test",
    ),
    (
        *("shop", "fix/basket-total", "Fix the rounding of the basket's total", "src/basket.ts"),
        "Fixed. Prices are whole cents now, and all tests pass.",
    ),
    (
        *("api", "feat/retries", "Add retries to the HTTP client", "src/client.py"),
        "Done, and all tests pass.\nDecision: Never retry POST, because the gateway would charge twice",
    ),
    (
        *("shop", "feat/dark-mode", "Give the checkout page a dark mode", "src/theme.css"),
        "Next: Check the contrast of the error messages",
    ),
    ("handbook", "main", "Rewrite the guide to deploying", "deploying.md", "Done. The guide is one page now."),
]
CHORE = ("api", "main", "Update the dependencies", "requirements.txt", "Done, and all tests pass.")


def make_page(user):
    chance = random.Random(4)
    noon = time.mktime((*time.localtime(time.time() - DAY)[:3], 12, 0, 0, 0, 0, -1))
    times = [noon + 16_000, noon - 7_000, noon - DAY + 11_000, noon - DAY - 5_000, noon - 2 * DAY]
    sessions = list(zip(times, WORK, strict=True))
    for at in (noon - back * DAY for back in range(3, 84)):
        count = chance.choice((1, 1, 2, 2, 3, 4, 5)) if time.localtime(at).tm_wday < 5 else int(chance.random() < 0.2)
        sessions += [(at + 1800 * number, CHORE) for number in range(count)]
    folders = {"api": user.repo, "shop": user.make_repo("work/shop"), "handbook": user.make_repo("work/handbook")}
    user.sh("git checkout -qb feat/upload-limits && mkdir src && touch src/limiter.py")
    for at, (project, branch, request, file, reply) in sessions:
        name = str(uuid.UUID(int=chance.getrandbits(128), version=4))
        path = user.home / ".claude" / "projects" / project / f"{name}.jsonl"
        Transcript(path, folders[project], at, name, branch).turn(request, file, reply=reply)
    user.run("import", "--all")
    user.run("remember", "Always run the tests before a commit")
    path = Path(user.run("view").stdout.strip())
    path.write_text(path.read_text().replace(str(user.repo.parent), "~/code"))
    return path


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.chromium() as chromium,
        browser.visit(chromium, make_page(Sandbox(folder)), 1200, 924) as page,
    ):
        page.locator("#sessions summary").first.click()
        page.locator(".brief").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)
    Image.open(PICTURE).convert("RGB").quantize(256).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
