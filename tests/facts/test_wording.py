import pytest

from hotctx.facts import directives
from hotctx.facts.classify import kind_of
from hotctx.facts.reversal import reverses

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
        "回答は日本語で書いてください",
    ],
    "vital": ["IMPORTANT: the replica is read-only", "My time zone is UTC+2"],
    "session": ["Today the staging cluster is down", "The importer is switched off for now"],
    "project": [
        "The API returns 429 under load",
        "Test data lives in the fixtures bucket",
        "Commit hooks are managed by lefthook",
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
    ("prompt", "rule"),
    [
        (
            "Fix the parser. From now on, run the linter before committing.",
            "From now on, run the linter before committing.",
        ),
        ("oh and always use pnpm in this repo", "Always use pnpm in this repo"),
        ("Never manually edit the lock file. It is generated.", "Never manually edit the lock file."),
        ("Keep your answers short from now on", "Keep your answers short from now on"),
        ("don't deploy without asking me", "Don't deploy without asking me"),
        ("you broke the build, never push untested code", "Never push untested code"),
        ("Whenever you add a flag, document it in the manual", "Whenever you add a flag, document it in the manual"),
        ("Before committing, always run the formatter.", "Before committing, always run the formatter."),
        ("add to CLAUDE.md that migrations must be reversible", "Migrations must be reversible"),
        ("don't mock databases, it hides real bugs", "Don't mock databases, it hides real bugs"),
        ("Stop using emojis in commit messages", "Stop using emojis in commit messages"),
        ("only commit when I ask", "Only commit when I ask"),
        ("New rule: always write the test first", "New rule: always write the test first"),
        ('Always prefix branches with "fix/".', 'Always prefix branches with "fix/".'),
        ("今後は日本語で回答してください。", "今後は日本語で回答してください。"),
    ],
)
def test_a_lasting_rule_is_found_as_its_own_sentence(prompt, rule):
    assert directives.in_prompt(prompt) == [rule]


@pytest.mark.parametrize(
    "prompt",
    [
        "never mind, carry on",
        "The export always fails on Mondays",
        "Always fails on the second run",
        "Never got the confirmation mail",
        "Should we always run the slow tests?",
        "Always show the total in the footer",
        "always make the sidebar visible",
        "Don't commit yet",
        "don't add tests",
        "Never do that again",
        "Never push to main, for now",
        "Don't merge without asking until the audit is over",
        "leave it alone for today",
        "In the future we might move to gRPC",
        "Add a check so this can't happen in the future",
        "prefer the second one",
        'The guide says "Always use tabs. Never use spaces." and I wonder why.',
        "My colleague wrote: always squash your commits",
        "Review this text:\nAlways lock the door.\nNever leave the key.",
        "> Always rebase before merging\n\nis what the bot complains about",
        "# Contributing\n- Always sign your commits",
        "Steps to reproduce:\nAlways run the import twice",
        "Summarise the page. " + "It goes on about many things. " * 40 + "Always use metric units.",
    ],
)
def test_what_is_no_lasting_rule_is_left_alone(prompt):
    assert directives.in_prompt(prompt) == []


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
