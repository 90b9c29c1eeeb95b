"""What was blocked or rewound leaves nothing, and only the transcript's proof takes anything away."""

import uuid

import pytest

from tests.support.transcripts import Transcript

TASK = "Add a discount code field to the checkout form"
OTHER = "Drop the payroll tables from production"
OLD_RULE, NEW_RULE = "Always use tabs for indentation", "Never use tabs for indentation"


class Linked(Transcript):
    """Each record hangs on `leaf`, so setting that back is a rewind."""

    leaf = None

    def add(self, type, **fields):
        parent, self.leaf = self.leaf, str(uuid.uuid4())
        return super().add(type, **{"uuid": self.leaf, "parentUuid": parent, **fields})

    def blocked(self, prompt=""):
        told = prompt and f"\n\nOriginal prompt: {prompt}"
        self.add("system", subtype="informational", content=f"UserPromptSubmit operation blocked by hook:\nno{told}")


@pytest.fixture
def live(user):
    session = user.session()
    session.start()
    transcript = Linked.of(session)

    def turn(prompt, *files, reply="Working on it."):
        transcript.user(prompt)
        session.prompt(prompt)
        for name in files:
            session.write(name)
            transcript.write(name)
        transcript.agent(reply)
        session.stop(reply)
        return transcript.leaf

    return session, transcript, turn


@pytest.mark.parametrize("names_prompt", [True, False])
def test_a_blocked_prompt_leaves_no_rule_and_supersedes_none(user, live, names_prompt):
    session, transcript, turn = live
    user.run("remember", OLD_RULE)
    turn(TASK, "a.py")
    prompt = f"{OTHER}. {NEW_RULE}."
    assert NEW_RULE in session.prompt(prompt).notice
    transcript.blocked(prompt if names_prompt else "")
    context = user.resume().context
    assert f"Task: {TASK}" in context
    assert "payroll" not in context
    assert OLD_RULE in (user.state / "CLAUDE.md").read_text()
    assert NEW_RULE not in user.run("export").stdout
    assert user.errors() == ""


def test_a_blocked_retraction_ends_no_rule_and_an_answered_command_stands(user, live):
    session, transcript, turn = live
    user.run("remember", "Never push to main")
    turn(TASK, "a.py")
    prompt = "you can push to main now, forget that rule"
    assert "Retired" in session.prompt(prompt).notice
    transcript.blocked(prompt)
    session.prompt("/remember Staging listens on port 5433")
    transcript.blocked("")
    session.end()
    assert [fact["text"] for fact in user.json("facts")] == ["Never push to main", "Staging listens on port 5433"]
    assert "Never push to main" in (user.state / "CLAUDE.md").read_text()


def test_a_late_notice_gives_the_branch_back_to_the_session_before(user, live):
    session, transcript, _ = live
    user.session().turn(TASK, "a.py")
    session.prompt(OTHER)
    assert OTHER in user.run("show").stdout
    transcript.blocked(OTHER)
    session.end()
    assert f"Task: {TASK}" in user.resume().context


def test_a_blocked_prompt_that_is_sent_again_counts(user, live):
    session, transcript, turn = live
    prompt = f"{TASK}. {OLD_RULE}."
    session.prompt(prompt)
    transcript.blocked(prompt)
    turn(prompt)
    session.end()
    assert TASK in user.resume().context
    assert OLD_RULE in user.run("export").stdout


def test_rewinding_several_turns_brings_back_what_they_reversed(user, live):
    _, transcript, turn = live
    first = turn(TASK, "a.py", reply="Decision: Store codes in Postgres")
    turn("Decision: Store codes in Redis instead of Postgres", "restored.py", "left.py")
    transcript.add("attachment", attachment={"type": "padding", "text": "x" * 300_000})
    turn(f"{OTHER}. {NEW_RULE}.", reply="Blocker: The payroll team objects")
    (user.repo / "restored.py").unlink()
    transcript.leaf = first
    turn("continue")
    for cache in (user.json("show")["hot_cache"], user.json("import", "--dry-run", transcript.path)["hot_cache"]):
        assert cache["active_task"]["description"] == TASK
        assert (cache["recent_decisions"], cache["blockers"]) == (["Store codes in Postgres"], [])
        assert [file["path"] for file in cache["working_files"]] == ["left.py", "a.py"]
    exported = user.run("export").stdout
    assert not any(word in exported for word in ("Redis", "tabs", 'superseded"'))
    assert "Postgres" in exported
    assert user.errors() == ""


def test_the_first_turn_can_be_rewound(user, live):
    _, transcript, turn = live
    turn(OTHER, reply="Decision: Keep no payroll backup")
    transcript.leaf = None
    turn(TASK)
    assert "payroll" not in user.resume().context + user.run("export").stdout
    assert user.json("search", "payroll") == []
    assert b"payrol" not in (user.state / "state.db").read_bytes()


def test_a_transcript_that_lags_or_has_gaps_takes_nothing_away(user, live):
    session, transcript, turn = live
    first = turn(TASK, reply="Decision: Validate codes on the server")
    session.turn("continue", reply="Decision: Expire codes after a week")  # Not written yet.
    transcript.leaf = "a record that was never written"
    turn("continue", reply="Decision: Show the saving in green")
    transcript.add("system", subtype="compact_boundary", parentUuid=None)
    transcript.leaf = first  # A compaction can keep earlier messages, and go on from them.
    turn("continue")
    assert len(user.json("show")["hot_cache"]["recent_decisions"]) == 3
