import pytest

from tests.extract.stories import agent, blockers, by_hand, commit, edit, user, work

ASKED = user("Add refresh tokens to the login flow")
START = (ASKED, edit("auth.py"))
QUESTION = "Refresh tokens in Redis or the database?"
OBSTACLE = "staging has no signing key"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Should tokens expire after a day or a week?", "Should tokens expire after a day or a week?"),
        ("Do you want me to rotate them, or reuse the old one?", "Rotate them, or reuse the old one?"),
        ("Which one?\n1. **Cookies** - safer\n2. **Local storage** - simpler", "Cookies, or Local storage?"),
        ("Can you paste the server log?", "Can you paste the server log?"),
        ("I couldn't run the migration: the database is down.", "I couldn't run the migration: the database is down"),
        ("I need the staging client ID. Could you send it?", "I need the staging client ID"),
        ("Two questions:\n1. Is revocation needed?\n2. What expiry for admins?", "What expiry for admins?"),
        ("Let me know which cookie name you want.", "Let me know which cookie name you want"),
        ("Mostly there. The expiry test still fails.", "The expiry test still fails"),
        ("Cookies or headers? I lean to cookies. They are safer. Let me know.", "Cookies or headers?"),
        ("A. Rotate the keys\nB. Reuse one key\nYour call.", "Rotate the keys, or Reuse one key?"),
        ("This signs out 900 users. Are you sure?", "This signs out 900 users. Go ahead?"),
        ("## Known issues\n- Safari drops the cookie", "Safari drops the cookie"),
        ("Should I keep the old session table?", "Keep the old session table?"),
        ("One thing I need from you: should guests get a token? It can wait.", "Should guests get a token?"),
        ("The role is absent. An admin has to create it.", "The role is absent. An admin has to create it"),
        ("11 of 12 pass. test_expiry fails on the leap day.", "test_expiry fails on the leap day"),
        ("**Waiting on the vendor**\n- Their signing certificate", "Their signing certificate"),
        ("test_expiry still fails. I fixed the clock, but that changed nothing.", "test_expiry still fails"),
        ("## Needs your input\nCookies or headers?", "Cookies or headers?"),
        ("The key is locked. That's something I can't undo.", "The key is locked. That's something I can't undo"),
        ("トークンはどちらに保存しますか？", "トークンはどちらに保存しますか？"),
    ],
)
def test_a_blocker_is_found(reply, expected):
    assert blockers(*START, agent(reply)) == [expected]


@pytest.mark.parametrize(
    "reply",
    [
        "Done. Want me to commit this?",
        "Done. Would you like me to add a logout button?",
        "Done. Should I commit, or leave it staged?",
        "Is there anything else you need?",
        "Does this look right?",
        "Let me know if you want any changes.",
        "Expired tokens are now blocked by the middleware, so we can't leak them.",
        "The first run failed, so I fixed the import. All tests pass.",
        "I couldn't find any other callers.",
        "Accounts are blocked until the lockout ends.",
        "Why did it expire? The clock was wrong.\n\nI set it.\n\nTokens last a day.\n\nThat is all.",
        "Done. Want me to open an issue about logout, or post a note in the changelog?",
        "Should I bump the version too?",
        "Version set to 2.1.0. Shall I commit?",
        "Which part would you like me to explain?",
        "Users without the role now get permission denied.",
        "If the key is missing, the login fails with a clear error.",
        "The hook fails open, but it logs the error.",
        "I added a test that fails without the fix.",
        "I can't think of a simpler way.",
        "The expiry test still fails on old data. I fixed the fixture.",
        "The one failing test is pre-existing and still fails on main.",
        "Waiting on the search agent.",
        "I rolled back my last change.",
        "I haven't found any other callers.",
        "An admin needs to approve each new account.",
        "Is there another provider you'd like to add?",
        "## Known issues\nNone.",
        'The form asks: "Stay signed in?"',
        "Blocker: none",
        "**Blocker:** None.",
        "Blocker: no blockers",
        "Blocker: N/A",
    ],
)
def test_no_blocker_is_found(reply):
    assert blockers(*START, agent(reply)) == []


@pytest.mark.parametrize(
    "reply",
    [
        "The unit tests pass, but the browser suite times out",
        "However, test_expiry still fails when the clock is skewed",
        "Docker isn't running, so I couldn't run the integration tests",
        "The emulator is down, so I wasn't able to run the browser tests",
        "The upgrade is blocked on a bug in the driver",
        "I need to know whether guests get a token",
        "I need a date for the cut-over from you",
        "It builds everywhere except on ARM, where linking fails",
        "I tried two other drivers and none helped",
        "I can't reach the identity server right now",
        "The cause of the logout is still unclear",
        "The release can't go out until the audit ends",
        "The signer needs a SIGNING_KEY secret, which isn't set",
        "You'll need to approve the OAuth app yourself",
        "Waiting on your go-ahead to drop the sessions table",
        "Once you've added the DNS record, I'll request the certificate",
        "権限がないため、デプロイを実行できません",
    ],
)
def test_trouble_that_lasts_or_a_wait_for_the_user_is_a_blocker(reply):
    assert blockers(*START, agent(reply)) == [reply]


@pytest.mark.parametrize("text", ["No API key for staging", "none of the mirrors answer", "nothing listens on 5432"])
def test_a_blocker_may_begin_with_a_negative(text):
    assert blockers(*START, agent(f"Blocker: {text}")) == [text]


def test_an_offer_is_a_blocker_while_nothing_has_been_done():
    assert blockers(ASKED, agent("The schema lacks a column. Want me to migrate it?")) == ["Migrate it?"]


def test_an_offer_in_return_for_thanks_is_none():
    assert blockers(*START, agent("Done."), user("thanks"), agent("Want me to write a release note?")) == []


def test_a_wait_for_somebody_outlasts_talk_of_other_things():
    waiting = (*START, agent("I need the vendor's certificate before I can go on"), user("are the tokens signed?"))
    assert blockers(*waiting, agent("They are.")) == ["I need the vendor's certificate before I can go on"]
    assert blockers(*waiting, *(agent("They are."), waiting[-1]) * 8) == []


def test_a_recap_can_name_the_open_question_or_the_next_step():
    undecided = {"kind": "summary", "text": "Tokens work. Next: decide whether to revoke old sessions."}
    assert blockers(*START, agent(""), undecided) == ["Revoke old sessions?"]
    planned = {"kind": "summary", "text": "Tokens work. Next: write the revocation endpoint."}
    assert work(*START, agent(""), planned)["next"] == "Write the revocation endpoint"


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


def test_a_guessed_question_ends_with_any_answer_but_outlasts_a_commit():
    asked = (*START, agent("Should tokens expire daily or weekly?"))
    assert blockers(*asked, user("the latter"), agent("Done.")) == []
    assert blockers(*asked, user("commit"), commit("Add refresh"), agent("Committed.")) == [asked[-1]["text"]]


def test_only_a_hand_undoes_what_a_hand_did():
    blocked = (*START, by_hand("blocker", OBSTACLE), agent("Blocker: none"))
    assert blockers(*blocked) == [OBSTACLE]
    assert blockers(*blocked, by_hand("unblock", OBSTACLE), agent(f"Blocker: {OBSTACLE}")) == []


def test_a_next_step_ends_once_work_has_followed_it():
    planned = (*START, agent("Next: write the revocation endpoint"))
    assert work(*planned, user("thanks"), agent("Sure."))["next"] == "write the revocation endpoint"
    assert work(*planned, user("go on"), edit("revoke.py"), agent("Done."))["next"] is None
