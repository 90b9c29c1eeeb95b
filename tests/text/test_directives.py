import random

import pytest

from hotctx.text import directives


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
        ("you keep saying sorry. stop apologizing, it wastes time", "Stop apologizing, it wastes time"),
        ("from now on make sure that tests pass", "From now on make sure that tests pass"),
        ("only commit when I ask", "Only commit when I ask"),
        ("New rule: always write the test first", "New rule: always write the test first"),
        ('Always prefix branches with "fix/".', 'Always prefix branches with "fix/".'),
        ("every time you add a table write a migration", "Every time you add a table write a migration"),
        ("when I ask why, don't change any code", "When I ask why, don't change any code"),
        ("stop hardcoding ports, and rerun the job now", "Stop hardcoding ports"),
        ("use snake case for columns. that's our convention", "Use snake case for columns."),
        ("no bare excepts in code you write", "No bare excepts in code you write"),
        ("run the formatter before each commit", "Run the formatter before each commit"),
        ("今後は日本語で回答してください。", "今後は日本語で回答してください。"),
    ],
)
def test_a_lasting_rule_is_found_as_its_own_sentence(prompt, rule):
    assert directives.in_prompt(prompt) == [rule]


@pytest.mark.parametrize(
    "prompt",
    [
        "never mind, carry on",
        "fix the broken link in CLAUDE.md",
        "update CLAUDE.md to mention the new export command",
        "add that to CLAUDE.md so we don't forget",
        "should CLAUDE.md say that we never squash?",
        "update the import skill to accept CSV",
        "keep the index in memory so that we never read it twice",
        "every time you open the menu it flickers",
        "when you get a moment, update the changelog",
        "when you write the parser, use a table",
        "stop the server",
        "can you keep going with the other pages",
        "update CLAUDE.md with no advice to use tabs in scripts",
        "add a warning not to use tabs to CLAUDE.md",
        "you should never be editing them by hand",
        "from now on trials last ten days, change the config",
        "retry on timeouts, never on bad input",
        "we don't do that here",
        "The export always fails on Mondays",
        "Always fails on the second run",
        "Never got the confirmation mail",
        "Should we always run the slow tests?",
        "Always show the total in the footer",
        "always make the sidebar visible",
        "Don't commit yet",
        "don't add tests",
        "Never do that again",
        "why do you keep using any?? stop it",
        "you keep breaking the build. quit that",
        "how many times do I have to say it, stop doing this",
        "I told you already. stop!",
        "from now on do it the other way",
        "from now on use the second approach",
        "going forward, always do the same",
        "in future please handle those differently",
        "from now on follow what I said above",
        "next time you see this, restart the worker",
        "from now on always go with option B",
        "always use the one from utils",
        "in future skip step 3",
        "add to CLAUDE.md so we don't miss this in future",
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
    ("prompt", "rule"),
    [
        ("can you add to AGENTS.md that we never vendor libraries?", "We never vendor libraries"),
        ("update CLAUDE.md to always run mypy and then fix the import", "Always run mypy"),
        ("add a line to CLAUDE.md telling you not to read the secrets folder", "Don't read the secrets folder"),
        ("note in AGENTS.md never to run the seed script", "Don't run the seed script"),
        ("CLAUDE.md: no wildcard imports", "No wildcard imports"),
        ('put in claude.md "read the schema before writing a query"', "Read the schema before writing a query"),
        ("add a note that fixtures must stay small to CLAUDE.md", "Fixtures must stay small"),
        ("use the staging key for demos, save that to memory", "Use the staging key for demos"),
        ("Don't log request bodies. Put that in AGENTS.md please", "Don't log request bodies."),
        ("add this to CLAUDE.md:\n- tag releases from main only", "Tag releases from main only"),
        ("add to CLAUDE.md: use pnpm", "Use pnpm"),
        ("CLAUDE.mdに追記して：リリース前に必ずテストを実行すること", "リリース前に必ずテストを実行すること"),
    ],
)
def test_a_dictated_rule_is_found_without_the_request_to_note_it(prompt, rule):
    assert directives.in_prompt(prompt) == [rule]


def test_no_mix_of_cues_breaks_the_search_or_yields_words_that_were_not_typed():
    cues = """always never don't stop when whenever you I we from now on add to that it the CLAUDE.md skill memory use
    commits prefer only and so please 今後 追加 , : . ? - " every time""".split()  # noqa: SIM905
    chance, found = random.Random(0), 0
    for _ in range(2000):
        prompt = "".join(chance.choice(cues) + chance.choice("   ,\n") for _ in range(chance.randrange(12)))
        for rule in directives.in_prompt(prompt):
            found += 1
            assert all(word.strip(",:") in f"the don't {prompt}".lower() for word in rule.lower().split()), prompt
    assert found
