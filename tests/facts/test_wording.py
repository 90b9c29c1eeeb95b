import pytest

from hotctx.facts.classify import kind_of
from hotctx.facts.scope import is_global, names_project
from hotctx.text.reversal import reverses

KINDS = {
    "directive": [
        "Keep answers short",
        "Prefer named exports.",
        "Don't use any without a comment",
        "Never write to the production database",
        "I prefer small commits",
        "Please answer in French",
        "No emojis in commit messages",
        "When you add a route, update the OpenAPI file",
        "Make sure the linter is happy before a commit",
        "Store secrets in the vault",
        "Run smoke tests before a release",
        "Write unit tests first",
        "Run make check before a commit",
        "Log errors to stderr, since stdout is parsed",
        "Review diffs line by line",
        "Run migrations last",
        "Use type hints everywhere",
        "Run database backups nightly",
        "Confirm CI ran before merging",
        "Test newly added code",
        "List everything changed in the summary",
        "Log what went wrong",
        "Test changed files daily",
        "以后所有提交信息都要用中文写",
        "回答は日本語で書いてください",
    ],
    "vital": ["IMPORTANT: the replica is read-only", "My time zone is UTC+2"],
    "session": ["Today the staging cluster is down", "Skip the slow suite for today"],
    "project": [
        "The API returns 429 under load",
        "Test data lives in the fixtures bucket",
        "Commit hooks are managed by lefthook",
        "Store credit expires after 90 days",
        "Search results load lazily",
        "Search service crashes under load",
        "Deploy takes 20 minutes",
        "Deploy hangs on Fridays",
        "Install fails on Windows",
        "Review apps cost extra",
        "Sign in is by magic link",
        "Test runner flakes on ARM",
        "We stay on Postgres 14 for now",
        "Today we moved billing to Stripe",
        "Search index rebuilds nightly",
        "Test coverage dropped last week",
        "Log volume doubled in March",
        "Merge queue broke yesterday",
        "Run time grew by half",
        "Test env shuts down at midnight",
        "Merge requests need two approvals",
        "Print jobs time out after a minute",
        "Sort order defaults to newest first",
        "Return labels cost 5 euros",
        "List prices for members include tax",
        "请求超时是30秒",
        "Redis is the session store",
        "Deploys happen on Tuesdays",
    ],
    "person": ["Alice owns the billing service", "Bob is our security lead", "Ask Carol about the DNS records"],
    "playbook": [
        "To release, bump the version and push a tag",
        "Rollback steps: stop the workers, restore the dump",
        "Drain the node, then restart the agent, then uncordon it",
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in KINDS.items() for text in texts])
def test_the_wording_picks_the_kind(kind, text):
    assert kind_of(text) == kind


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Never use semicolons", "Always use semicolons."),
        ("You can use emojis now", "Don't use emojis"),
        ("Use pnpm, not npm", "Always use npm"),
        ("Use spaces instead of tabs for indentation", "Use tabs for indentation"),
        ("Prefer default exports over named exports", "Prefer named exports over default exports"),
        ("Keep answers detailed", "Keep answers short"),
        ("Stop squashing commits, because history matters", "Always squash commits"),
        ("From now on, never push to main", "Always push to main"),
    ],
)
def test_a_plain_reversal(new, old):
    assert reverses(new, old)


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Never use tabs in Python", "Always use tabs in Makefiles"),
        ("In YAML, use spaces instead of tabs", "Use tabs"),
        ("Use spaces, not tabs", "Never use tabs"),
        ("Never push to main", "Always push to a feature branch"),
        ("Use ruff for Python", "Use mypy for Python"),
        ("Keep commits short", "Keep answers long"),
        ("Never commit without running tests", "Always commit"),
        ("Never skip tests", "Always run tests"),
    ],
)
def test_rules_that_can_both_hold_stay(new, old):
    assert not reverses(new, old)


@pytest.mark.parametrize(
    ("text", "is_local"),
    [
        ("Use pnpm for this repo", True),
        ("In our codebase, never use default exports", True),
        ("Don't rebase here", True),
        ("Always squash in shop", True),
        ("Never edit `src/generated/`.", True),
        ("这个项目请使用 pnpm", True),
        ("Use Postgres 16 for the orders service", True),
        ("Use pnpm", False),
        ("Never edit vendor/lib", False),
    ],
)
def test_words_that_name_the_project(tmp_path, text, is_local):
    (tmp_path / "shop/src/generated").mkdir(parents=True)
    assert names_project(text, str(tmp_path / "shop")) == is_local


GLOBAL = """Keep answers short
    Prefer named exports.
    Don't use any without a comment
    Never write to the production database
    Never push to main
    I prefer small commits
    Please answer in French
    No emojis in commit messages
    Always use pnpm
    Always use tabs for indentation
    Use pnpm, not npm
    Don't use tabs in Python files
    Always run the tests before committing
    Before committing, run the linter
    From now on, keep PRs under 300 lines
    Ask before deleting files
    Never commit secrets
    Be concise
    Never force-push
    Always show me the diff before committing
    Explain your reasoning before you write code
    Write unit tests first
    Don't add comments that restate the code
    Never edit generated files
    Stop apologizing
    Use pnpm here and in all projects
    Rule: always sign your commits
    Important: check the licence in every project
    回答は日本語で書いてください"""
LOCAL = """Never touch the ledger tables
    never touch ledger tables
    Never edit the generated client
    Important: staging is db-stg.example.com
    Warning: the replica is read-only
    Always deploy to staging first
    Always call the Stripe API with an idempotency key
    Use Redis for caching
    use sqs for jobs
    Use node 20
    Always use port 5433
    Use db-stg.example.com for tests
    Never log card numbers
    Store amounts in cents
    Always round totals half-up
    Return 404 for missing orders
    Run make seed before the demo
    Don't run migrations on Fridays
    Keep user_id indexed
    We never squash
    Don't change any code for now
    Stop it
    Avoid full scans of orders
    Run the importer only at night
    Don't edit files under vendor/
    Ask finance before changing prices
    Always push images to ghcr
    Avoid touching legacy billing code
    I want dark mode on settings pages
    Always ask Dana before a release
    No refunds after 30 days
    不要修改订单表"""


@pytest.mark.parametrize("text", [line.strip() for line in f"{GLOBAL}\n{LOCAL}".splitlines()])
def test_only_a_plain_order_on_the_agents_conduct_is_global(tmp_path, text):
    assert is_global(text, str(tmp_path)) == (text in map(str.strip, GLOBAL.splitlines()))
