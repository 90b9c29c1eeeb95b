"""Which source is recalled, what is quoted of it, and when there is silence."""

import pytest

from hotctx.history import files, recall, sources
from tests.history.memory import PROJECT, Memory

REQUEST = "Invoice totals are off by a cent. Fix the rounding of invoice totals."
WHY = "Batch uploads by 40\n\nThe vendor's gateway drops any upload of more than 40 rows without an error."


@pytest.fixture
def memory():
    found = Memory()
    found.session("icons", "Draw the basket icon", ["icon.svg"], "The basket icon is drawn, and shows in the header.")
    found.session("login", "Login hangs", ["login.py"], "The login form waited for a font. It loads at once now.")
    found.commit("Fix typo", "src/upload.py")
    return found


def past(memory, own=()):
    project = sources.register(memory.connection, PROJECT)
    return recall.Past(memory.connection, project, lambda source, _: source.key in own)


def said(recalled):
    return [(speaker, text) for _, speaker, text in recalled.conclusion.by_speaker()] if recalled else []


def settle_rounding(memory):
    memory.session(
        "rounding",
        "Our invoice totals differ from the bank's by a cent",
        "The rounding of invoice totals is half up. I'd round each line half to even.",
        "No, the bank rounds half down, and only the sum",
        "Invoice totals must round half down, on the sum and never per line, because the bank's ledger does.",
        "great, thanks",
        "You're welcome!",
    )


def test_the_conclusion_is_given_and_not_the_proposal_that_matched_best(memory):
    settle_rounding(memory)
    assert said(past(memory).at_prompt(REQUEST)) == [
        ("agent", "Invoice totals must round half down, on the sum and never per line, because the bank's ledger does.")
    ]
    assert past(memory, own=["rounding"]).at_prompt(REQUEST) is None


@pytest.mark.parametrize(
    "prompt", ["ok", "commit and push", "Email each invoice to its customer", "the header is too tall", "/rounding", ""]
)
def test_a_word_in_common_brings_nothing(memory, prompt):
    settle_rounding(memory)
    assert past(memory).at_prompt(prompt) is None


def test_the_users_rule_is_quoted_where_the_agent_only_assented(memory):
    rule = "Invoice totals are always rounded half down, to match the bank."
    memory.session("rule", rule, "Understood.")
    assert said(past(memory).at_prompt(REQUEST))[0] == ("user", rule)


def test_a_rule_that_the_user_took_back_in_the_same_session_is_not_the_last_word(memory):
    memory.session(
        "rule", "Invoice totals are always rounded half down.", "OK.", "Round half to even instead, sorry.", "OK."
    )
    assert said(past(memory).at_prompt(REQUEST))[0][1].endswith("Round half to even instead, sorry.")


def test_a_later_source_that_amends_it_is_given_instead(memory):
    settle_rounding(memory)
    amended = "From now on the sum rounds half to even instead of half down, as the new bank's ledger does."
    memory.session("bank", "We have moved to another bank, whose ledger rounds half to even", amended)
    memory.session("other", "Show the bank's logo", "The bank's logo is in the footer instead of the header.")
    found = past(memory).at_prompt(REQUEST)
    assert said(found)[-1] == ("agent", amended)
    assert [source.key for source in found.replaces] == ["rounding"]


def test_a_commit_that_was_reverted_gives_way_to_the_revert(memory):
    first = memory.commit("Round invoice totals per line\n\nEach line must be rounded to a cent.", "total.py")
    assert past(memory).at_prompt(REQUEST).conclusion.source.key == first
    second = memory.commit(f"Undo that\n\nThis reverts commit {first}.\nThe auditors objected.", "total.py")
    assert past(memory).at_prompt(REQUEST).conclusion.source.key == second


def test_an_attended_session_comes_before_a_later_unattended_one(memory):
    settle_rounding(memory)
    memory.session("script", "Check it", "The rounding of invoice totals must be off by a cent.", attended=False)
    assert past(memory).at_prompt(REQUEST).conclusion.source.key == "rounding"


def test_a_subagents_report_is_a_source(memory):
    report = {"kind": "report", "text": "Invoice totals are a cent off because the rounding is done per line."}
    memory.session("look", "Have a look around", report, "I have looked.")
    assert said(past(memory).at_prompt(REQUEST)) == [("subagent", report["text"])]


def test_a_name_that_the_file_defines_ties_a_session_that_never_edited_it(memory):
    memory.session(
        "talk",
        "Why does pick_carrier prefer the dearer one?",
        "Parcels to the islands go by ferry post only. The cheap carrier loses them, and refunds nothing.",
    )
    request = "Shipping costs have gone up since spring. Make pick_carrier choose the cheapest carrier."
    assert past(memory).at_prompt(request) is None
    assert "ferry post" in said(past(memory).at_file("ship.py", "def pick_carrier():", request))[-1][1]
    assert past(memory).at_file("other.py", "pick_carrier()", request) is None


def test_a_commit_that_has_only_a_subject_is_given_only_if_asked_for(memory):
    memory.commit("Add pick_carrier for parcels", "ship.py")
    assert past(memory).at_file("ship.py", "def pick_carrier():", "Tidy up pick_carrier for parcels") is None
    assert said(past(memory).answer("pick_carrier")) == [("commit", "Add pick_carrier for parcels")]


def test_a_correction_after_the_edit_is_the_last_word(memory):
    first = "Invoice totals must round half up, and now they do, in the ledger too."
    memory.session("a", "Fix the rounding of invoice totals", ["total.py"], first, "No, half down instead.", "OK.")
    assert said(past(memory).answer("rounding of invoice totals"))[0][1].endswith("No, half down instead.")


def test_a_question_is_answered_by_less_than_would_be_offered(memory):
    memory.session(
        "pool", "The API is slow", "A pool size of 50 exhausted the connections of Postgres. It is back at 20."
    )
    assert "exhausted" in said(past(memory).answer("raising the pool size"))[0][1]
    assert past(memory).answer("the size of the quokka fixture") is None


@pytest.mark.parametrize(
    ("add", "speaker", "words"),
    [
        (
            lambda memory: memory.commit(f"{WHY}\n\nSigned-off-by: A <a@example.com>", "src/upload.py"),
            "commit",
            "error.",
        ),
        (lambda memory: memory.session("a", "Add refunds. Don't touch upload.py.", "Added."), "user", "upload.py."),
        (
            lambda memory: memory.session("a", "Add uploads. Never use threads here.", ["src/upload.py"], "Added."),
            "user",
            "Never use threads here.",
        ),
        (
            lambda memory: memory.session("a", "Speed it up", ["src/upload.py"], "Gzip was slower, so I reverted it."),
            "agent",
            "reverted it.",
        ),
    ],
)
def test_what_was_settled_about_a_file_is_given_whatever_the_request(memory, add, speaker, words):
    assert past(memory).settled_about("src/upload.py") is None
    add(memory)
    memory.commit("Tidy up", "src/upload.py")
    ((by, text),) = said(past(memory).settled_about("src/upload.py"))
    assert by == speaker
    assert text.endswith(words)
    assert past(memory).settled_about("src/other.py") is None


@pytest.mark.parametrize(
    "add",
    [
        lambda memory: memory.commit(WHY, *(f"src/{name}.py" for name in ("upload", "a", "b", "c", "d"))),
        lambda memory: memory.commit("Update\n\n- Rename the one helper of the two\n- Sort imports", "src/upload.py"),
        lambda memory: memory.session("a", "Add uploads, and never push to main", ["src/upload.py"], "Added."),
        lambda memory: memory.session("a", "Undo it", ["src/upload.py"], "Reverted."),
        lambda memory: [memory.commit(WHY, "src/upload.py") for _ in range(9)],
    ],
)
def test_routine_work_on_a_file_is_nothing_to_say(memory, add):
    add(memory)
    assert past(memory).settled_about("src/upload.py") is None


def test_why_lists_every_source_of_a_file_or_of_a_name_in_it(memory):
    memory.session("made", "Add uploads", ["src/upload.py"], "send_batch posts the rows.", "Now the docs", "Written.")
    memory.session("cut", "Make uploads resumable", ["src/upload.py"])
    commit = memory.commit(WHY, "src/upload.py")

    def why(name="", changing=()):
        project = sources.register(memory.connection, PROJECT)
        return [each.text[:21] for each in files.why(memory.connection, project, "src/upload.py", name, changing)]

    assert why() == ["Batch uploads by 40 T", "Make uploads resumabl", "send_batch posts the ", "Fix typo"]
    assert why("send_batch", [commit]) == ["Batch uploads by 40 T", "send_batch posts the "]
