import pytest

from tests.extract.stories import LATER, agent, blockers, by_hand, commit, edit, user, work

ASKED = user("Add refresh tokens to the login flow")
START = (ASKED, edit("auth.py"))
QUESTION = "Refresh tokens in Redis or the database?"
OBSTACLE = "staging has no signing key"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Tokens are issued. Should they expire after a day or a week?", "Should they expire after a day or a week?"),
        ("I couldn't run the migration: the database is down.", "I couldn't run the migration: the database is down."),
        ("I need the staging client ID. Could you send it?", "I need the staging client ID."),
        ("Mostly there. The expiry test still fails.", "The expiry test still fails."),
        ("Cookies or headers? I lean to cookies. They are safer. Let me know.", "Cookies or headers?"),
        ("This signs out 900 users. Are you sure?", "This signs out 900 users. … Are you sure?"),
        ("11 of 12 pass. test_expiry fails on the leap day.", "test_expiry fails on the leap day."),
        ("The signer is in place. You'll need to approve the OAuth app yourself.", "approve the OAuth app yourself."),
        ("署名を追加しました。トークンはどちらに保存しますか？", "トークンはどちらに保存しますか？"),
    ],
)
def test_what_is_open_is_quoted_and_not_called_a_blocker(reply, expected):
    result = work(*START, agent(reply))
    assert expected in result["left_off"]
    assert result["blockers"] == []
    assert not (result["status_is_sure"] and result["active_task"]["status"] == "done")


@pytest.mark.parametrize("line", ["Blocker: none", "**Blocker:** None.", "Blocker: no blockers", "Blocker: N/A"])
def test_a_line_that_denies_any_blocker_is_none(line):
    assert blockers(*START, agent(line)) == []


@pytest.mark.parametrize("text", ["No API key for staging", "none of the mirrors answer", "nothing listens on 5432"])
def test_a_blocker_may_begin_with_a_negative(text):
    assert blockers(*START, agent(f"Blocker: {text}")) == [text]


def test_the_clients_recap_states_no_next_step():
    recap = {"kind": "summary", "text": "Tokens work. Next: write the revocation endpoint."}
    assert work(*START, agent(""), recap)["next"] is None


@pytest.mark.parametrize(
    ("blocker", "later", "stands"),
    [
        (QUESTION, (user("use Redis"),), False),
        (QUESTION, (user("ok"), agent("Decision: refresh tokens go in Redis")), False),
        (QUESTION, (user("ok"), agent("Blocker: none")), False),
        (QUESTION, (user("how fast is Redis?"), agent("Fast.")), True),
        (QUESTION, (user("Add tests for the refresh tokens"), edit("test_auth.py"), agent("Done.")), True),
        (QUESTION, (user("commit it"), commit("Add refresh tokens"), agent("Committed.")), True),
        (OBSTACLE, (user("I added the signing key on staging"),), False),
        (OBSTACLE, (user("the signing key is still not fixed on staging"),), True),
        (OBSTACLE, (user("Translate the welcome email"),), False),
    ],
)
def test_a_stated_blocker_stands_until_it_is_dealt_with(blocker, later, stands):
    assert blockers(*START, agent(f"Blocker: {blocker}"), *later) == ([blocker] if stands else [])


def test_only_a_hand_undoes_what_a_hand_did():
    blocked = (*START, by_hand("blocker", OBSTACLE), agent("Blocker: none"))
    assert blockers(*blocked) == [OBSTACLE]
    assert blockers(*blocked, by_hand("unblock", OBSTACLE), agent(f"Blocker: {OBSTACLE}")) == []


def test_a_next_step_ends_once_work_has_followed_it():
    planned = (*START, agent("Next: write the revocation endpoint"))
    assert work(*planned, user("thanks"), agent("Sure."))["next"] == "write the revocation endpoint"
    assert work(*planned, user("go on"), edit("revoke.py"), agent("Done."))["next"] is None


PORT = "Port 5432 is closed on the staging firewall"


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    ("blocker", "prompt", "stands"),
    [
        (PORT, "ops opened the port", False),
        (PORT, "Priya from networking finally opened the port this morning, go ahead", False),
        (PORT, "good news, the firewall is open now", False),
        (PORT, "we're unblocked", False),
        (PORT, "they whitelisted our address, try again", False),
        (OBSTACLE, "Sam sent the key", False),
        (OBSTACLE, "I've put the signing key in the vault", False),
        (PORT, "I opened a ticket for the port", True),
        (PORT, "I asked ops whether the port is open", True),
        (PORT, "ops will have opened the port by Monday", True),
        (PORT, "ops haven't opened the port", True),
        (PORT, "have ops opened the port?", True),
        (PORT, "make sure the port is open", True),
        (OBSTACLE, "put the signing key in the vault", True),
        (OBSTACLE, "I fixed a typo in the staging notes", True),
        ("Staging has no signing key", "staging is up", True),
        ("Staging has no signing key", "the signing key is on staging now", False),
        ("The Steam API key is missing", "Steam is back up", True),
        ("No IAM permission for the prod account", "I created the prod account", True),
        ("No IAM permission for the prod account", "I got the IAM permission", False),
        ("The callback URL isn't registered", "I registered the callback URL", False),
        (PORT, "support opened the port", False),
    ],
)
def test_the_user_clears_a_blocker_in_plain_words(is_later, blocker, prompt, stands):
    blocked = (*START, agent(f"Decision: Tokens last a day\nBlocker: {blocker}"))
    before = (*blocked, LATER) if is_later else blocked
    result = work(*before, user(prompt), agent("Noted.")) or work(*blocked)
    assert result["blockers"] == ([blocker] if stands else [])
    assert (result["active_task"]["description"], result["recent_decisions"]) == (ASKED["text"], ["Tokens last a day"])


def test_only_the_blocker_that_is_named_is_cleared():
    blocked = (*START, agent(f"Blocker: {PORT}\nBlocker: {OBSTACLE}"))
    assert blockers(*blocked, user("ops opened the staging port, try again")) == [OBSTACLE]


def test_the_agents_account_of_related_work_clears_nothing():
    assert blockers(*START, agent(f"Blocker: {OBSTACLE}"), user("ok"), agent("Added the signing key lookup.")) == [
        OBSTACLE
    ]
