import pytest

from hotctx.facts import fact, render
from hotctx.facts.fact import Outcome
from hotctx.text import directives, prompts

KINDS = {
    "machine": [
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe watcher saw a change. Check the build.",
        "[Background task completed] npm test exited with code 0",
        "[Scheduled task] Check the deploy queue",
        "[Message from agent-2] I have finished the parser",
        "[GitHub Actions] Run failed: CI - main (3f2a1bc)",
        "[acme/api] Run failed: CI - main (3f2a1bc)\n\nWorkflow: CI\nDuration: 2 minutes\nView results",
        "[Jenkins] Build #412 failed",
        "[FIRING:1] HighErrorRate api production",
        "[CI] Pipeline 4411 succeeded",
        "Task: Add paging to the orders endpoint [blocked]\nBranch: main\nBlocker: Which page size?",
    ],
    "snapshot question": [
        "What was I doing?",
        "sorry, what were we just working on",
        "Where did we stop yesterday?",
        "what was I working on before lunch?",
        "What was the last task?",
        "Remind me where we left off",
        "我们上次做到哪了？",
    ],
    "rules": [
        "Stop using emojis in commit messages",
        "Thanks. From now on, keep your answers short.",
        "add to CLAUDE.md that we never squash commits",
        "remember that staging is on 5433",
        "Note that staging is on 5433",
        "Could you please remember that the queue lives in Redis?",
        "以后所有提交信息都要用中文写",
        "记住：测试库的端口是5433",
    ],
    "request": [
        "[BUG] The login form loses its state",
        "[BUG] Build failed on Windows",
        "[login] upload failed",
        "[GitHub Actions] Run failed: CI - main (3f2a1bc)\n\nfix this",
        "[CI] Build failed, find the cause",
        "always use tabs from now on. Actually no, never mind",
        "[PROJ-12] Add paging to the orders endpoint",
        "[Background jobs] fix the retry logic",
        "[cron] fix the nightly backup",
        "[Image #1] the header is done wrong",
        "[the docs](https://example.com) describe a finished flow",
        "Task: add paging\nFiles: orders.py",
        "pick up where we left off",
        "What was I doing wrong in the parser?",
        "Remember that staging is on 5433. Point the importer at it.",
        "remember that staging is on 5433, and fix the importer",
        "Fix the importer, and never use emojis in commit messages",
        "以后可能都要支持多语言",
    ],
}


@pytest.mark.parametrize(("kind", "prompt"), [(kind, each) for kind, texts in KINDS.items() for each in texts])
def test_what_a_prompt_is(kind, prompt):
    assert prompts.kind_of(prompt) == kind


@pytest.mark.parametrize(
    ("prompt", "told"),
    [
        ("remember that staging is on 5433", "Staging is on 5433"),
        ("Remember: deploys happen on Tuesdays.", "Deploys happen on Tuesdays."),
        ("btw, please remember the API listens on 8080, and fix the client", "The API listens on 8080"),
        ("For future reference, Dana owns the billing service", "Dana owns the billing service"),
        ("Keep in mind that this repo has no CI", "This repo has no CI"),
        ("ステージングのポートは5433だと覚えておいて", "ステージングのポートは5433だ"),
        ("Please note that the fixtures live in tests/data", "The fixtures live in tests/data"),
        ("remember that I prefer tabs", "I prefer tabs"),
        ("save to memory: staging is on 5433", "Staging is on 5433"),
        ("Note that the button is misaligned", None),
        ("Note that the bug is on line 12", None),
        ("Note that staging is on 5433. Point the importer at it.", None),
        ("Remember button has the wrong colour", None),
        ("remember password feature should expire after 30 days", None),
        ("remember that staging is on 5433. No wait, 5434", None),
        ("remember that staging is on 5433, sorry I meant 5434", None),
        ("Remember that bug we fixed last week?", None),
        ("remember that bug we had with the cache", None),
        ("Do you remember that staging is on 5433?", None),
        ("I remember that staging was on 5433", None),
        ("Remember to update the changelog", None),
        ("Remember me checkbox is misaligned", None),
        ("remember that it is slow", None),
        ("remember that the build is failing", None),
        ("Add a retry. Keep in mind that the API is slow.", None),
        ('The ticket says: "remember that staging is on 5433"', None),
    ],
)
def test_what_is_told_to_be_remembered(prompt, told):
    assert directives.facts_in_prompt(prompt) == ([told] if told else [])


def test_no_list_of_facts_or_receipt_is_taken_for_the_users_words():
    facts = [fact.new("Never push to main", "directive", project, "remember") for project in ("here", None)]
    receipt = render.outcome(Outcome(facts[0], True, facts[1:]))
    shown = f"  ⎿  UserPromptSubmit says: hotctx: {receipt}"
    for text in (render.for_model(facts), render.recalled(facts), receipt, shown):
        assert prompts.own_words(f"Look at this.\n{text}\nWhy is it here?") == "Look at this.\nWhy is it here?"
