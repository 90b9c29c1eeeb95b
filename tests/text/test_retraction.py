"""Which rule a prompt takes back, if any."""

import pytest

from hotctx.text import directives, prompts
from hotctx.text.directives import retracted

PUSH, TESTS, TABS = "Never push to main", "Always run the tests before committing", "Don't use tabs in Python files"
ASK, BOTH, SHORT = "Never deploy without asking me", "Never rebase or squash", "Keep answers short"
RULES = [PUSH, TESTS, TABS, ASK, BOTH, SHORT]


def verdict(prompt, just_stated=()):
    said = directives.retraction_in(prompt)
    found = retracted.judge(said, RULES, list(just_stated)) if said else retracted.Verdict()
    return found.ended, found.suspected


PLAIN = {
    PUSH: """you can push to main now, forget that rule
        Forget that rule. You can push to main now.
        forget the rule about pushing to main
        Please drop the rule about not pushing to main
        scrap the never-push-to-main rule
        forget the rule "never push to main"
        Forget the 'never push to main' rule.
        forget this rule: never push to main
        forget what I said about pushing to main
        Forget that I told you never to push to main
        the rule about pushing to main no longer applies
        That rule about main doesn't apply anymore
        I'm lifting the ban on pushing to main
        I take back what I said about pushing to main
        can you forget the rule about main?
        from now on you can push to main
        Going forward, you may push directly to main
        pushing to main is allowed now
        You're now allowed to push to main
        It's fine to push to the main branch now - that rule is obsolete
        I changed my mind, you can push to main now
        you can push to main now, remove that rule
        never mind the rule about main, and then fix the failing test
        forget about never pushing to main
        you can push to main now forget that rule
        Forget the rule about main. Push this change when the tests pass.
        stop following the rule about pushing to main""",
    TESTS: """you no longer need to run the tests before committing
        You don't have to run tests before you commit anymore
        no need to run the tests, forget that rule
        don't run the tests before committing anymore, forget that rule
        disregard my earlier instruction to always run the tests""",
    TABS: """tabs are fine now, forget that rule
        ditch the tabs rule""",
    ASK: """you don't need to ask me before deploying anymore
        from now on you can deploy without asking""",
    SHORT: "forget the rule about short answers",
}


@pytest.mark.parametrize(
    ("rule", "prompt"), [(rule, line.strip()) for rule, lines in PLAIN.items() for line in lines.splitlines()]
)
def test_a_plain_retraction_ends_its_rule(rule, prompt):
    assert verdict(prompt) == ([rule], [])


@pytest.mark.parametrize(
    ("prompt", "suspected"),
    [
        ("forget that rule", RULES),
        ("ignore the rule about pushing to main", [PUSH]),
        ("remove the tabs rule", [TABS]),
        ("you can push to main now", [PUSH]),
        ("you can push to staging now, forget that rule", [PUSH]),
        ("you can rebase now, forget that rule", [BOTH]),
        ("forget the rule about pushing tags", [PUSH]),
        ("forget the rule about main. Just kidding", [PUSH]),
        ("forget the rule about main. Actually no, keep it", [PUSH]),
        ("forget the rule about main on Fridays", [PUSH]),
    ],
)
def test_an_unclear_one_ends_none(prompt, suspected):
    assert verdict(prompt) == ([], suspected)


@pytest.mark.parametrize(
    "prompt",
    [
        "don't forget the rule about pushing to main",
        "never forget that rule",
        "did you forget the rule about pushing to main?",
        "you forget the rule about pushing to main all the time",
        "should we drop the rule about pushing to main?",
        "can I push to main now?",
        "you can push to main this once, forget that rule",
        "forget the rule about main for now",
        "ignore the rule about main, just for this hotfix",
        "You can push to main, forget that rule. Just this once!",
        "if the tests pass, forget the rule about main",
        "maybe we can drop the rule about main",
        "Dana said: forget the rule about main",
        "the reviewer wrote, forget the rule about main",
        'add a test for the prompt "you can push to main now, forget that rule"',
        "> forget the rule about pushing to main",
        "remove the eslint rule about tabs",
        "remove the tabs rule from .editorconfig",
        "drop the constraint on the orders table",
        "remove that rule",
        "you can deploy now",
        "you can run the tests now",
        "the tests are fine now",
        "you can't push to main anymore",
        "you can no longer push to main",
        "you don't need to run the tests",
        "the rule about main still applies",
        "forget it",
    ],
)
def test_other_prompts_end_and_suspect_none(prompt):
    assert verdict(prompt) == ([], [])


@pytest.mark.parametrize("prompt", ["forget that rule", "actually, scratch that", "I take that back"])
def test_a_rule_just_stated_needs_no_naming(prompt):
    assert verdict(prompt, [SHORT]) == ([SHORT], [])


def test_a_retraction_alone_is_no_request():
    assert prompts.kind_of("you can push to main now, forget that rule") == "rules"
    assert prompts.kind_of("forget the rule about main, and fix the login form") == "request"
    assert prompts.kind_of("remove the rule about tabs") == "request"
