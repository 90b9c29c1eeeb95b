import pytest

from hotctx.extract.gist import gist
from hotctx.text.prompts import is_empty, is_request


@pytest.mark.parametrize(
    "text",
    [
        "Add rate limiting to the API",
        "fix the tests",
        "add tests",
        "review my changes",
        "Why does the build fail on Windows?",
        "the login page is blank in Safari",
        "/release 4.2 --publish",
        "/security-review",
        "/usr/bin/env fails in the container",
        "Create a branch protection rule for main",
        "Update the commit hook to run the linter",
        "Add a way to do the export later",
        "Implement task 2.3",
        "deploy",
        "Merge the two config loaders",
        "Push notifications arrive twice",
        "commit hooks are too slow",
        "commit this, then add pagination to the orders list",
        "Make the session cache expire after an hour",
        "Stop the worker from retrying forever",
        "Let admins leave it to the scheduler when a sync is late",
        "<date-picker> ignores the locale",
        "ログイン画面のバグを直してください",
        "给订单列表添加分页",
        "로그인 화면에 버튼을 추가해 주세요",
    ],
)
def test_a_request(text):
    assert is_request(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        "Yes please",
        "2",
        "option B",
        "go ahead",
        "continue",
        "Continue where you left off",
        "commit it",
        "commit and push, then open a PR",
        "ok saved, please commit this",
        "push to staging",
        "create a new branch feat/login and commit",
        "let's continue tomorrow",
        "run the tests again",
        "Looks good, thanks!",
        "leave it alone for today",
        "never mind",
        "What was I working on?",
        "where were we",
        "hot context",
        "show me the session cache",
        "/hot",
        "/remember we deploy on Fridays",
        "/git:commit",
        "/hotctx:distill",
        "Decision: use SQLite for the queue",
        "<task-notification><summary>Agent finished the search</summary></task-notification>",
        "[Request interrupted by user]",
        "コミットしてください",
        "ありがとうございます",
        "好的，继续",
        "커밋해 주세요",
    ],
)
def test_no_request(text):
    assert not is_request(text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("add a retry to the uploader", "add a retry to the uploader"),
        ("Ok, can you please add a **retry** to `upload()`?", "Add a retry to upload()"),
        ("Thanks! Now rename the orders table. Then commit.", "Rename the orders table"),
        ("The export is slow. Please speed it up with a cursor.", "The export is slow. Speed it up with a cursor"),
        ("I want to add SSO login. Don't code yet", "Add SSO login"),
        ("oh quick thing, the footer is stale", "The footer is stale"),
        ("Fix https://example.com/acme/shop/issues/12 in @src/cart.py", "Fix #12 in src/cart.py"),
        ("Document src/**/*.py and __init__.py", "Document src/**/*.py and __init__.py"),
        ("Implement the following plan:\n\n# Plan: Stream large exports\n\nSteps follow.", "Stream large exports"),
        ("the installer hangs\n~/app $ ls\nremove old\nbuild cache", "the installer hangs"),
        (
            "Split the billing module into invoices and payments, because nobody can find anything in it any more",
            "Split the billing module into invoices and payments",
        ),
    ],
)
def test_the_gist_is_a_whole_short_statement(text, line):
    assert gist(text, 14) == line


@pytest.mark.parametrize("text", ["hi", "ok", "push", "Thanks, bye!", "You're welcome! See you tomorrow."])
def test_what_is_empty(text):
    assert is_empty(text)


@pytest.mark.parametrize("text", ["don't push", "Step 3 is left.", "own table", "Thanks! The export is still slow."])
def test_what_is_short_and_says_something(text):
    assert not is_empty(text)
