"""A password that only the agent's question marks is written nowhere, however it arrives."""

from tests.support.transcripts import Transcript

SECRET = "swordfish77"
QUESTION = "What is the staging database password?"
REPEATED = f"I connected with {SECRET} and migrated the invoices.\nDecision: keep {SECRET} out of the repository"


def assert_withheld(user):
    user.settle()
    stored = user.stored().decode(errors="replace")
    assert "I connected with [redacted] and migrated" in stored
    assert SECRET not in stored
    assert not user.errors()


def test_as_a_prompt(user):
    session = user.session()
    session.start()
    session.turn("Migrate the invoices on staging", "migrate.py", reply=QUESTION)
    session.prompt(f"<ide_opened_file>The user opened migrate.py</ide_opened_file>\n{SECRET}")
    session.tool("Bash", {"command": f"pytest tests/db --login {SECRET}"}, {"stdout": "1 passed in 0.1s"})
    session.stop()
    session.turn("Go on with the invoices", reply=REPEATED)
    assert_withheld(user)


def test_as_a_structured_answer(user):
    session = user.session()
    session.start()
    session.prompt("Migrate the invoices on staging")
    asked = {"questions": [{"question": QUESTION, "header": "Database"}], "answers": {QUESTION: SECRET}}
    session.tool("AskUserQuestion", asked, asked)
    session.write("migrate.py")
    session.stop(REPEATED)
    assert_withheld(user)
    assert QUESTION in user.stored().decode(errors="replace")


def test_on_import(user, tmp_path):
    past = Transcript(tmp_path / "past.jsonl", cwd=str(user.repo))
    past.turn("Migrate the invoices on staging", "migrate.py", reply=QUESTION)
    past.turn(SECRET, reply=REPEATED)
    past.user("And on production")
    past.tool(
        "AskUserQuestion", {}, 'User has answered your questions: "Which password?"="marlinspike". You can go on.'
    )
    past.agent("I migrated production with marlinspike too.")
    user.run("import", str(past.path))
    assert_withheld(user)
    assert "marlinspike" not in user.stored().decode(errors="replace")
