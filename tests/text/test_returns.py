import pytest

from hotctx.text import returns
from tests.extract.stories import state

TASKS = {
    "retry": state(
        "Add retry with exponential backoff to the webhook sender",
        files=["src/sender.py"],
        decisions=["Cap the delay at 60 seconds"],
        step="Add jitter to the delay",
    ),
    "csv": state("Export invoices as CSV", files=["billing/export.py"], blockers=["Which date format?"]),
    "pdf": state("Export invoices as PDF", step="Embed the fonts"),
    "login": state("ログイン画面のバリデーションを追加", step="テストを書く"),
}


def meant(prompt):
    wish = returns.Wish(prompt)
    return returns.likeliest({name: wish.fit(returns.cues_of(work), returns.OPEN) for name, work in TASKS.items()})


@pytest.mark.parametrize(
    ("prompt", "task"),
    [
        ("back to the retry work", "retry"),
        ("Thanks! OK, now let's get back to the retries.", "retry"),
        ("let's continue with the webhook thing", "retry"),
        ("can we pick up the CSV export again?", "csv"),
        ("let's pick the CSV export back up", "csv"),
        ("resume the pdf task and run the tests", "pdf"),
        ("where were we with the backoff?", "retry"),
        ("add jitter to the retry delay", "retry"),
        ("make the retries stop after five attempts", "retry"),
        ("log the retries", "retry"),
        ("embed the fonts now", "pdf"),
        ("ログイン画面の作業に戻ろう", "login"),
        ("back to the invoice export", None),
        ("back to what we were doing", None),
        ("continue", None),
        ("go back to main", None),
        ("fall back to the retry queue when Redis is down and the pool is empty", None),
        ("don't go back to the retry work yet", None),
        ("let's continue the retry work tomorrow", None),
        ("what does the retry do?", None),
        ("retry the build", None),
        ("Add logging to the webhook sender", None),
        ("Add retry with backoff to the email client", None),
        ("add an Excel export for invoices", None),
        ("export the invoices as XML", None),
        ("add a CSV export for invoices", "csv"),
        ("bump the year in LICENSE", None),
    ],
)
def test_a_prompt_returns_to_a_task_only_when_that_is_clear(prompt, task):
    assert meant(prompt) == task
