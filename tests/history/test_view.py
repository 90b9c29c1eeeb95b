"""`hotctx view`: its file, and the page in real Chromium."""

import os
import shlex
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hotctx.errors import HotctxError
from hotctx.history import page_file
from hotctx.project.identity import Project
from hotctx.service import view
from hotctx.service.view import content, shelf
from hotctx.system import layout
from hotctx.text.strings import DAY
from tests.support import browser
from tests.support.parts import require
from tests.support.transcripts import Transcript

MARKUP = "</script><script>document.title='run'</script><img src=x onerror=document.title='run'><!-- {{ 7*7 }} &amp;"
ODD_FOLDER = "it's $(touch made) <b>&\"shop"
RETRIES = "Add retries to the HTTP client"
ASIDE = "We never retry POST, because the gateway would charge twice."


@pytest.fixture(scope="module")
def chromium():
    require(browser.program(), "Chromium")
    with browser.chromium() as launched:
        yield launched


def past(user, name, folder, days_ago):
    path = user.home / ".claude" / "projects" / "past" / f"{name}.jsonl"
    return Transcript(path, folder, time.time() - days_ago * DAY, name)


def written(user, *arguments, **options):
    return Path(user.run("view", *arguments, **options).stdout.strip())


def titles(page, section="sessions"):
    return page.locator(f"#{section} .title")


def opened(page, section="sessions"):
    row = page.locator(f"#{section} details").first
    row.locator("summary").click()
    return row


def search(page, text):
    page.fill("#query", text)
    page.keyboard.press("Enter")
    return titles(page)


def copied(page, row, label):
    button = row.get_by_label(f"Copy the {label if label == 'brief' else f'command: {label}'}")
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_the_page_shows_finds_and_keeps_text_as_text(user, chromium):
    shop, hostile = user.make_repo(f"work/{ODD_FOLDER}"), f"Escape {MARKUP} in the basket"
    old = past(user, "old", user.repo, 7).turn(RETRIES, "client.py", reply=f"{ASIDE} 连接池 is as at the café.")
    old.turn("go on", "client.py", reply="Done, and all tests pass.")
    past(user, "odd", shop, 3).turn("Draw the basket icon", "icon.svg", reply=f"The banner says {MARKUP} now.")
    user.run("import", "--all")
    user.run("task", hostile, cwd=shop)
    user.run("block", "Which icon set?", cwd=shop)
    user.run("remember", "--global", f"Never write {MARKUP}")
    user.run("remember", "--kind", "project", "The staging database is called pelican")
    path = written(user)

    with browser.visit(chromium, path, permissions=["clipboard-read", "clipboard-write"]) as page:
        expect(titles(page).first).to_have_text(hostile)
        expect(titles(page).last).to_have_text(RETRIES)
        expect(titles(page, "tasks")).to_have_text([hostile])
        expect(titles(page, "rules")).to_have_text([f"Never write {MARKUP}"])
        expect(page.locator("#next")).to_contain_text(f"Task: {RETRIES}")
        expect(page.locator("#next")).to_contain_text(f"Never write {MARKUP}")

        answers = {
            "what did we decide about retrying POST?": ASIDE,
            "连接池": "连接池",
            "CAFE": "café",
            "banner": MARKUP,
        }
        for query, answer in answers.items():
            page.fill("#query", query)
            expect(page.locator("#sessions .excerpt").first).to_contain_text(answer)
        expect(page.locator("#sessions .excerpt mark").first).to_have_text("banner")
        for query in ("(*[\\", "zebrafish"):
            page.fill("#query", query)
            page.keyboard.press("Enter")
            expect(page.locator("#sessions")).to_have_text("No session matches.")
        page.keyboard.press("Escape")
        assert (page.title(), page.locator("img").count()) == ("History · hotctx", 0)

        page.select_option("#project", label=ODD_FOLDER)
        expect(page.locator("#sessions")).not_to_contain_text(RETRIES)
        expect(page.locator("#next")).to_contain_text("Blocker: Which icon set?")
        expect(titles(page, "facts")).to_have_count(0)
        expect(titles(page, "rules")).to_have_count(1)
        forget_task = copied(page, opened(page), "Forget task")
        titles(page, "tasks").click()
        resume, close = (copied(page, page.locator("#tasks"), label) for label in ("Resume", "Close"))
        page.select_option("#project", label="api")
        reopen = copied(page, opened(page), "Reopen")
        assert shlex.split(reopen) == ["cd", str(user.repo), "&&", "claude", "--resume", "old"]
        titles(page, "facts").click()
        forget_fact = copied(page, page.locator("#facts"), "Forget")

        page.set_viewport_size({"width": 320, "height": 700})
        page.click("#reset")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        paper = "getComputedStyle(document.body).backgroundColor"
        light = page.evaluate(paper)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(paper) != light

    assert f"Task: {hostile}" in user.sh(resume, cwd=user.home)
    assert f"Done: {hostile}" in user.sh(close, cwd=user.home)
    assert f"Forgot task: {hostile}" in user.sh(forget_task, cwd=user.home)
    assert "pelican" in user.sh(forget_fact, cwd=user.home)
    assert not list(user.folder.rglob("made"))


def test_a_session_shows_each_of_its_tasks_and_no_forgotten_one(user, chromium):
    bump = "Bump the year in LICENSE"
    past(user, "two", user.repo, 2).turn(RETRIES, "client.py").turn(f"Unrelated: {bump}", "LICENSE")
    user.run("import", "--all")
    with browser.visit(chromium, written(user), permissions=["clipboard-read", "clipboard-write"]) as page:
        expect(titles(page)).to_have_text([bump])
        expect(page.locator("#sessions .before")).to_have_text([f"Before: {RETRIES}"])
        expect(opened(page).locator(".brief")).to_contain_text(RETRIES)
        forget = copied(page, page.locator("#sessions .command").last, "Forget task")
    user.sh(forget)
    shown = written(user).read_text()
    assert bump in shown
    assert RETRIES not in shown
    assert "(forgotten)" not in shown


def test_a_session_and_a_task_open_to_their_briefs(user, chromium, monkeypatch):
    past(user, "older-session", user.repo, 40).turn("Draw the basket icon", "icon.svg")
    user.run("import", "--all")
    user.session(id="newer-session").turn(RETRIES, "client.py", reply=f"{ASIDE}\nNext: Cover timeouts").end()
    with browser.visit(chromium, written(user), permissions=["clipboard-read", "clipboard-write"]) as page:
        brief = copied(page, opened(page), "brief")
        assert ASIDE in brief
        assert brief == user.run("brief", "newer-session").stdout.strip()
        page.keyboard.press("j")
        expect(page.locator(":focus")).to_contain_text("Draw the basket icon")
        page.keyboard.press("t")
        page.keyboard.press("Enter")
        assert copied(page, page.locator("#tasks"), "brief") == user.run("brief").stdout.strip()
        expect(page.locator("#sessions .status")).to_have_count(0)
        expect(page.locator("#sessions .meta").first).to_contain_text("uncommitted")

    monkeypatch.setenv("HOTCTX_HOME", str(user.state))
    monkeypatch.setattr(shelf, "MAX_MADE", 0)
    monkeypatch.setattr(shelf, "MAX_CHARS", 0)
    path = user.tmp / "page.html"
    path.write_text(view.render(*content.gather(Project(str(user.repo)))))
    with browser.visit(chromium, path, permissions=["clipboard-read", "clipboard-write"]) as page:
        assert user.sh(copied(page, opened(page), "Brief")).strip() == brief


def test_the_search_finds_what_the_command_finds(user, chromium):
    said = {
        "Add string iteration": "**Strings** can now be used in a `for` loop, see [the guide](https://example.com/a).",
        "Cache the prices": "They are kept in Redis.",
        "Mend the redirects": "Each redirect is permanent since a1b43c9, and PR #143 has them. It took 43 tries.",
        "Review the invoices": "I opened PR #43 for it.",
        "Port the client": "It is written in C# now.",
        "Speed up the parser": "The C library calls parseShippingLabel once.",
    }
    for days_ago, (request, reply) in enumerate(said.items(), 1):
        past(user, f"session-{days_ago}", user.repo, days_ago).turn(request, "a.py", reply=reply)
    user.run("import", "--all")
    queries = ["added string iteration", "redis", "redirected", "PR #43", "C#", "shipping labels"]
    with browser.visit(chromium, written(user)) as page:
        for number, (query, request) in enumerate(zip(queries, said, strict=True), 1):
            expect(search(page, query).first).to_have_text(request)
            assert user.json("search", query)[0]["session_id"] == f"session-{number}"
        expect(search(page, "redis")).to_have_count(1)
        expect(search(page, "C#")).to_have_count(1)
        expect(search(page, "redir")).to_have_text(["Mend the redirects"])
        search(page, "loop")
        expect(page.locator(".excerpt")).to_have_text("Agent: Strings can now be used in a for loop, see the guide.")


def test_a_session_counts_on_each_of_its_days_and_the_address_keeps_the_choice(user, chromium):
    long = past(user, "long", user.repo, 100).turn(RETRIES, "client.py")
    long.at += 99 * DAY
    long.turn("go on", "client.py")
    past(user, "short", user.repo, 1).turn("Add retries to the mailer", "mailer.py")
    user.run("import", "--all")
    with browser.visit(chromium, written(user)) as page:
        page.click("#earlier")
        page.locator("#chart :enabled").focus()
        expect(page.locator("#weeks")).to_contain_text(": 1 session")
        page.keyboard.press("Enter")
        page.select_option("#project", label="api")
        search(page, "retries")
        page.set_viewport_size({"width": 400, "height": 700})
        for _ in range(2):
            expect(titles(page)).to_have_text([RETRIES])
            expect(page.locator("#chart [aria-pressed=true]")).to_have_count(1)
            expect(page.locator("#query")).to_have_value("retries")
            expect(page.locator("#project :checked")).to_have_text("api")
            page.reload()
        page.click("#reset")
        assert "#" not in page.url
        page.evaluate("location.hash = 'project=gone&day=never&query=mailer'")
        expect(titles(page)).to_have_text(["Add retries to the mailer"])


def test_the_next_session_is_one_here_and_namesakes_are_told_apart(user, chromium):
    for colour in ("red", "blue"):
        past(user, colour, user.make_repo(f"clients/{colour}/code/shop"), 1).turn(RETRIES, "client.py")
    user.run("import", "--all")
    user.run("remember", "Always run the tests before a commit")
    with browser.visit(chromium, written(user, cwd=user.make_repo("work/new"))) as page:
        expect(page.locator("#next")).to_contain_text("Always run the tests")
        expect(page.locator("#next")).not_to_contain_text(RETRIES)
        expect(page.locator("#project option")).to_have_text(["All projects", "blue/code/shop", "red/code/shop"])


def test_the_output_replaces_only_a_page_of_its_own(user):
    output = user.repo / "index.html"
    output.write_text(mine := "<!doctype html><title>Shop</title>")
    assert "is not a page that hotctx wrote" in user.run("view", "-o", output, status=1).stderr
    assert output.read_text() == mine
    output.unlink()
    assert written(user, "-o", output) == written(user, "-o", output) == output


def test_the_policy_allows_nothing_but_the_pages_own(chromium, tmp_path):
    (tmp_path / "other.js").write_text("document.title = 'run'")
    html = view.render(*content.gather(Project(str(tmp_path))))
    path = tmp_path / "page.html"
    path.write_text(html.replace("</body>", "<script src=other.js></script><script>document.title='run'</script>"))
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        expect(page.locator("#sessions")).to_contain_text("No sessions yet")
        assert page.title() == "History · hotctx"


def test_thousands_of_sessions_by_keyboard(user, chromium, monkeypatch):
    for name, days_ago in (("older", 2), ("newer", 1)):
        past(user, name, user.repo, days_ago).turn(RETRIES, "client.py", reply=ASIDE)
    user.run("import", "--all")
    monkeypatch.setenv("HOTCTX_HOME", str(user.state))
    monkeypatch.setattr(content, "MAX_SAID_CHARS", 150)
    shown, briefs, said = content.gather(Project(str(user.repo)))
    assert shown["quoted"] == len(said) == 1
    first, noon = {**shown["sessions"][0], "active": []}, time.mktime((2026, 6, 30, 12, 0, 0, 0, 0, -1))
    shown["agents"]["codex"] = "Codex CLI"
    shown["sessions"] = [
        {**first, "text": f"Job {i:04}", "at": (noon - i // 10 * DAY) * 1000, "agent": "claude" if i % 3 else "codex"}
        for i in range(3000)
    ]
    path = user.tmp / "page.html"
    path.write_text(view.render(shown, briefs, said))

    with browser.visit(chromium, path) as page:
        press, focused = page.keyboard.press, page.locator(":focus")
        expect(page.locator("#found")).to_have_text("3,000")
        assert page.locator("*").count() < 2000  # What keeps it smooth.
        for key in ("j", "j", "j", "k", "Enter"):
            press(key)
        expect(focused).to_contain_text("Job 0001")
        expect(page.locator("#sessions details").nth(1).locator(".note")).to_be_visible()
        page.locator("#sessions .more").press("Enter")
        expect(focused).to_contain_text("Job 0030")

        press("/")
        page.keyboard.type("job 2999")
        press("Enter")
        expect(focused).to_contain_text("Job 2999")
        expect(page.locator("#found")).to_have_text("1 of 3,000, the best first")
        page.fill("#query", "it's $HOME")
        expect(page.locator("#further code")).to_contain_text("HOME")
        assert shlex.split(page.inner_text("#further code"))[-2:] == ["--", "it's $HOME"]
        press("Escape")

        page.select_option("#agent", "codex")
        expect(page.locator("#found")).to_have_text("1,000 of 3,000")
        page.locator("#earlier").focus()
        for key in ("Tab", "ArrowLeft", "Enter"):
            press(key)
        expect(focused).to_have_accessible_name("Monday, 29 June 2026: 3 sessions")
        expect(titles(page)).to_have_text(["Job 0012", "Job 0015", "Job 0018"])
        page.click("#earlier")
        expect(page.locator("#legend")).to_contain_text("280 sessions in the 12 weeks to 7 Apr 2026")


def test_removing_anything_takes_the_page(user):
    user.session().turn(RETRIES, "client.py", reply=f"{ASIDE}\n\nThe quokka proxy is gone.").turn("Now log it").end()
    page = written(user)
    assert (page, page.stat().st_mode & 0o777) == (user.state / "view.html", 0o600)
    assert "quokka" in page.read_text()
    user.run("forget", "quokka")
    assert b"quokka" not in user.stored()

    assert "would charge twice" in written(user).read_text()
    user.run("config", "retention_days", "30")
    for journal in user.state.glob("projects/*/journals/*"):
        os.utime(journal, (time.time() - 400 * DAY,) * 2)
    user.session().turn("Draw the basket icon", "icon.svg").end()
    assert not page.exists()
    assert "would charge twice" not in written(user).read_text()

    user.run("clear", "--yes")
    assert b"basket" not in user.stored()
    assert written(user).exists()
    user.run("uninstall", "--purge")
    assert not user.state.exists()


def test_a_page_that_was_being_made_during_a_removal_is_made_again():
    pages = [b"fresh", b"stale"]

    def make():
        if len(pages) == 2:
            page_file.discard()
        return pages.pop()

    assert Path(page_file.write(None, make)).read_bytes() == b"fresh"
    assert os.listdir(layout.state()) == [layout.PAGE]
    with pytest.raises(HotctxError, match="try again"):
        page_file.write(None, lambda: page_file.discard() or b"stale")


def test_the_output_and_the_browser(user):
    started = user.tmp / "started"
    for name in ("lynx", "www-browser", "graphical"):  # Each stays for as long as the file that it has written.
        script = f'#!/bin/sh\necho {name} "$1" >>{started}\nwhile [ -e {started} ]; do /bin/sleep 0.1; done\n'
        (user.tmp / name).write_text(script)
        (user.tmp / name).chmod(0o755)
    terminal = {"TERM": "xterm", "PATH": str(user.tmp), "SSH_CONNECTION": "yes"}
    output = user.tmp / "my #page.html"
    output.touch(0o644)
    try:
        for env in ({}, {"BROWSER": "lynx"}, {"DISPLAY": ":99"}):
            assert written(user, "--output", output, env=terminal | env) == output
        assert not started.exists()
        assert output.stat().st_mode & 0o777 == 0o600
        assert not (user.state / "view.html").exists()
        written(user, "--output", output, env={**terminal, "BROWSER": "lynx:graphical"})
        deadline = time.monotonic() + 60
        while not (started.exists() and started.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert started.read_text() == f"graphical {output.as_uri()}\n"
    finally:
        started.unlink(missing_ok=True)
    assert "not a regular file" in user.run("view", "--output", user.tmp, status=1).stderr
    assert "there is no folder" in user.run("view", "--output", user.tmp / "no" / "page.html", status=1).stderr
