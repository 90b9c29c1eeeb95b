"""Real Chromium, for pages in files."""

import shutil
from contextlib import contextmanager

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def program():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program(), args=_FLAGS)


@contextmanager
def visit(browser, path, width=1280, height=900, **options):
    """Fails if the page raises an error, breaks its own policy, or asks for anything but its file."""
    troubles = []
    with browser.new_context(viewport={"width": width, "height": height}, offline=True, **options) as context:
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: troubles.append(message.text))
        page.on(
            "request", lambda request: request.url.partition("#")[0] == path.as_uri() or troubles.append(request.url)
        )
        page.goto(path.as_uri())
        yield page
    assert troubles == []
