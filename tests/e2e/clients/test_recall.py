"""What was settled long ago reaches the model's request, unasked, with the real clients."""

import json

import pytest

from hotctx.history.recalled import HEADING
from tests.support import claude
from tests.support.agents import CLIENTS
from tests.support.sandbox import HOTCTX
from tests.support.scripted_api import ScriptedApi, say, tool

REQUEST = "Customers say that invoice totals are a cent off the bank's ledger. Fix the rounding of the totals."
SETTLED = "Invoice totals must round half down, on the sum and never per line, because the bank's ledger does."
AMENDED = "From now on the sum rounds half to even instead of half down, as the new bank's ledger does."
WHY = "The vendor's gateway drops any upload of more than 40 rows without an error."


def talk(user, prompt, *steps):
    with ScriptedApi(list(steps)) as api:
        claude.run(user, api, prompt)
    return [claude.text_of(request) for request in api.requests]


@pytest.fixture
def committed(user):
    """Only a commit's message holds the rule, and a later commit of the same file says nothing."""
    user.sh(
        f'echo "SIZE = 40" > upload.py && git add . && git commit -qm "Batch uploads" -m "{WHY}" --date "1 year ago"'
    )
    user.sh("echo >> upload.py && git commit -qam 'Fix typo' --date '1 month ago'")
    user.resume()
    user.settle()


def test_a_rule_that_a_later_session_amended_reaches_a_third_as_amended(user):
    user.run("install")
    for prompt, name, reply in (
        ("Round the invoice totals", "total.py", SETTLED),
        ("We have moved to another bank. Add its export format.", "export.py", AMENDED),
        ("Draw a basket icon for the shop's header", "icon.svg", "It is drawn."),  # So no snapshot quotes either.
    ):
        talk(user, prompt, tool("Write", file_path=str(user.repo / name), content="x\n"), say(reply))
        user.sh(f"git add . && git commit -qm 'Add {name}'")
    (seen,) = talk(user, REQUEST, say("On it."))
    assert AMENDED in seen.partition(HEADING)[2]
    assert "never per line" not in seen.partition(HEADING)[2]
    (seen,) = talk(user, "Add a dark theme to the settings page", say("Added."))
    assert HEADING not in seen
    assert user.errors() == ""


def test_a_files_recall_misses_the_request_with_the_file_and_comes_with_the_next(user, committed):
    """The client doesn't wait for the tool hook. It is held back here, so that it can't win that race by chance."""
    settings = json.loads(user.settings.read_text())
    entry = settings["hooks"]["PostToolUse"][0]["hooks"][0]
    released, finished = user.tmp / "released", user.tmp / "finished"
    entry["command"] = f"until [ -e {released} ]; do sleep 0.05; done; {entry['command']}; touch {finished}"
    user.settings.write_text(json.dumps(settings))
    work = tool("Bash", command=f"touch {released}; until [ -e {finished} ]; do sleep 0.05; done; sleep 1")
    seen = talk(user, "Make it faster", tool("Read", file_path=str(user.repo / "upload.py")), work, say("Done."))
    assert ["SIZE = 40" in each for each in seen] == [False, True, True]
    assert [each.count(WHY) for each in seen] == [0, 0, 1]


@pytest.mark.parametrize("agent", CLIENTS)
def test_other_agents_get_a_commit_at_a_prompt_and_at_a_file(user, committed, agent):
    client = CLIENTS[agent](user)
    client.install()
    assert WHY in client.run("The vendor's gateway is slow, so put more rows in each upload", ["No."]).seen()
    model = client.run("Make it faster", [client.edit("upload.py", "SIZE = 40", "SIZE = 90"), "Done."])
    assert WHY not in model.seen()
    assert model.seen(-1).count(WHY) == 1


def test_mcp_has_why_and_brief_and_says_when_to_use_them(user, committed):
    session = user.session().turn("Make uploads resumable", "resume.py", reply="They resume at the last row.")
    calls = tool("mcp__hotctx__why", file="upload.py"), tool("mcp__hotctx__brief", task=session.id[:8])
    options = "--mcp-config", claude.mcp_config("hotctx", HOTCTX, "mcp"), "--allowedTools", "mcp__hotctx"
    with ScriptedApi([*calls, say("I see.")]) as api:
        claude.run(user, api, "Add a dark theme to the settings page", *options)
    first, why, brief = (json.dumps(request, ensure_ascii=False) for request in api.requests)
    assert "Call why before you change" in first
    assert WHY in why
    assert WHY not in first
    assert "Agent: They resume at the last row." in brief
    assert "Agent: They resume" not in why
