import pytest

from tests.extract.stories import LATER, agent, by_hand, commit, edit, note, status, task, user, work

REQUEST = "Add rate limiting to the orders API"
BUILT = (user(REQUEST), edit("src/limits.py"), agent("Done. The orders API is now rate limited."))


@pytest.mark.parametrize(
    "later",
    ["ok", "commit it", "What was I working on?", "/hot", "<task-notification>Review all</task-notification>"],
)
def test_a_prompt_without_substance_leaves_the_task(later):
    assert task(*BUILT, user(later), agent("Sure.")) == REQUEST


def test_a_question_in_passing_leaves_the_task():
    assert task(*BUILT, user("does it count failed requests too?"), agent("Yes.")) == REQUEST


@pytest.mark.parametrize(
    "rule",
    ["From now on, keep answers short.", "Please always write commit messages in English", "Use pnpm from now on"],
)
def test_a_standing_rule_is_no_task(rule):
    assert task(*BUILT, user(rule), agent("Understood.")) == REQUEST
    assert task(user(f"{REQUEST}. {rule}")) == REQUEST
    assert work(user(rule), agent("Understood.")) is None


@pytest.mark.parametrize("report", ["Always crashes on saving a draft", "Whenever I save a draft the editor crashes"])
def test_a_report_of_what_always_happens_is_no_rule(report):
    assert report in task(user(f"{report}. Can you find the cause?"))


def test_a_rule_that_led_to_an_edit_is_one():
    rule = "Always return 404 for unknown invoice numbers"
    assert task(user(rule), edit("src/invoices.py"), agent("Done.")) == rule


def test_a_new_request_takes_over():
    assert task(*BUILT, user("Fix the typo in the welcome email")) == "Fix the typo in the welcome email"


def test_a_small_follow_up_leaves_the_task():
    assert task(*BUILT, user("make it configurable")) == REQUEST


def test_a_vague_request_is_explained_by_its_commit():
    events = (user("look at issue 12"), edit("cart.py"), commit("fix: round totals to whole cents"), agent("Done."))
    assert task(*events) == "Round totals to whole cents"


def test_a_bare_command_leaves_the_task_that_it_was_run_on():
    assert task(*BUILT, user("/tidy")) == REQUEST


@pytest.mark.parametrize(
    "later",
    [
        "ok I restarted the dev server",
        "switch back to main",
        "show me the diff",
        "I've put the signing key in the vault, try now",
        "can you summarize what you did?",
        "I need to go, brb",
    ],
)
def test_an_errand_or_a_word_on_progress_leaves_the_task(later):
    assert task(*BUILT, user(later), agent("Sure.")) == REQUEST


def test_a_commit_that_repeats_the_request_adds_nothing():
    assert task(*BUILT, user("commit"), commit("Rate limit the orders API"), agent("Committed.")) == REQUEST


def test_a_forgotten_task_gives_way():
    events = (*BUILT, user("Rotate the payroll database password"))
    assert "orders API" in task(*events, forgotten=["payroll"])
    assert task(*events, forgotten=["payroll", "orders"]) == "No task was stated"


def test_edits_without_a_request_are_described_honestly():
    assert task(user("ok"), edit("a.py")) == "No task was stated"


def test_nothing_of_substance_saves_nothing():
    assert work(user("hi"), edit("a.py", "reviewed"), agent("Hello. Which file should I look at?")) is None


def test_a_task_set_by_hand_lasts_until_another_subject():
    events = (*BUILT, by_hand("task", "Throttle orders per customer"), user("Add tests for the rate limiting"))
    assert task(*events) == "Throttle orders per customer"
    assert task(*events, agent("Done."), user("Translate the welcome email")) == "Translate the welcome email"


@pytest.mark.parametrize(
    "events",
    [
        BUILT,
        (*BUILT, user("perfect, thank you"), agent("You're welcome.")),
        (*BUILT, user("commit"), commit("Limit"), agent("Everything is done and committed.")),
        (*BUILT, user("leave it alone for today"), agent("Will do.")),
        (*BUILT[:2], agent("Steps 1 and 2 are done. Steps 3-5 remain.")),
        (*BUILT[:2], agent("I can't go on without the Redis password.")),
        BUILT[:2],
    ],
)
def test_no_status_is_guessed(events):
    assert (status(*events), work(*events)["status_is_sure"]) == ("in-progress", False)


def test_a_stated_blocker_is_a_stated_status():
    result = work(*BUILT[:2], agent("Done.\nBlocker: no Redis on staging"))
    assert (result["active_task"]["status"], result["status_is_sure"]) == ("blocked", True)


def test_a_remark_that_leads_back_into_the_same_files_is_part_of_the_task():
    begun = (user("Add an export to the reports page"), edit("report.py"), agent("Done."))
    remarked = user("large totals wrap onto another line")
    assert task(*begun, remarked, edit("report.py"), agent("Fixed.")) == begun[0]["text"]


@pytest.mark.parametrize(
    ("request_", "reply", "thanks"),
    [
        (
            "Füge dem Upload-Endpunkt eine Ratenbegrenzung hinzu",
            "Die Begrenzung ist eingebaut.",
            "danke, sieht gut aus",
        ),
        ("Добавь ограничение частоты запросов к загрузке файлов", "Ограничение добавлено.", "спасибо, отлично вышло"),
        ("Añade un límite de peticiones a la subida de archivos", "El límite ya está activo.", "vale, muchas gracias"),
    ],
)
def test_a_language_that_the_picker_has_not_seen(request_, reply, thanks):
    events = (user(request_), edit("limiter.py"), agent(reply))
    result = work(*events)
    assert (result["active_task"]["description"], result["left_off"]) == (request_, reply)
    assert not result["status_is_sure"]
    assert task(*events, user(thanks), agent("👍")) == request_


def test_a_title_of_the_client_or_of_a_plan_names_work_that_no_prompt_does():
    title = {"kind": "title", "source": "client", "text": "Stop the double charge at checkout"}
    assert task(user("fix it"), title, edit("checkout.py"), agent("Done.")) == title["text"]
    plan = {"kind": "plan", "status": "approved", "text": "# Plan: Move sessions into Redis\n\n1. Add a client"}
    assert task(user("look into the notes"), plan, edit("session.py"), agent("Done.")) == "Move sessions into Redis"


def test_a_pasted_error_is_named_by_its_mending():
    pasted = user('Traceback (most recent call last):\n  File "cart.py", line 4, in total\nKeyError: sku')
    mended = "Fixed the cart total for items without a price"
    assert task(pasted, edit("cart.py"), agent(f"{mended}.")) == mended


@pytest.mark.parametrize(
    "prompt",
    ["Fix the typo in the README", "Fix the flaky login test", "The invoice PDF shows the wrong currency in Zurich"],
)
def test_other_work_takes_over_from_larger_work(prompt):
    larger = (user(REQUEST), *map(edit, "abc"), commit("Limit orders per key"), agent("Added a limiter for orders."))
    assert task(*larger, user(prompt), edit("other.py"), agent("Fixed.")) == prompt


@pytest.mark.parametrize("prompt", ["use uv as the package manager", "1 only with a key, 2 60s, 3 no"])
def test_a_ruling_or_a_numbered_answer_is_no_task_even_as_the_only_prompt(prompt):
    assert work(user(prompt), agent("Understood, I will go by that for the cache.")) is None
    assert task(user(prompt), edit("setup.cfg"), agent("Done.")) == "No task was stated"


@pytest.mark.parametrize("source", ["client", "user", "pull request"])
def test_a_title_is_preferred_to_a_sentence_out_of_the_conversation(source):
    asked = user("so customers keep emailing about only wanting some of their money back, can we do something there")
    title = {"kind": "title", "source": source, "text": "Add partial refunds on invoices"}
    assert task(asked, title, edit("refunds.py"), agent("I added a model and a form for it.")) == title["text"]


@pytest.mark.parametrize(
    "data",
    [
        "id,name,email\n1042,Jane Roe,jane@example.com",
        "1042, Jane Roe, jane@example.com, Berlin",
        "1042\tJane Roe\twas charged twice for the order",
        '{"customer": "Jane Roe", "total": 12}',
        "2026-03-01 10:00:02 WARN Jane Roe was refused",
    ],
)
def test_pasted_data_is_neither_name_nor_quotation(data):
    assert "Jane" not in note(user(data), edit("import.py"), agent("The importer now skips that row."))
    assert task(user(f"{data}\nFix the importer for this row"), edit("import.py")) == "Fix the importer for this row"


def test_what_is_not_the_users_own_is_no_name():
    context = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py: src/a.py\n\n## My request for Codex:\n"
    notice = user("Another Claude session sent a message:\nRewrite the payroll export")
    assert task(user(context + REQUEST), *BUILT[1:], notice, agent("Noted.")) == REQUEST


def test_a_prompt_may_begin_with_an_element():
    prompt = '<date-picker locale="de"> shows the wrong month, fix it'
    assert task(user(prompt), edit("picker.js")) == prompt


@pytest.mark.parametrize("step", ["still need that reminder email for paused subs", "now write the reminder email"])
def test_a_task_is_not_named_after_its_last_step(step):
    wish = user("customers keep asking to pause their subscription instead of cancelling. can we add that?")
    begun = (wish, agent("Yes. Shall I start?"), user("yep"), edit("billing.py"), agent("The client is in."), LATER)
    begun += (user("do the webhooks"), edit("webhooks.py"))
    left = (agent("The handler is written. The button and the email are left."), LATER)
    button = (user("button next"), edit("Account.tsx"), agent("It is there. Only the reminder email remains."), LATER)
    last = (user(step), edit("mail/reminder.py", "created"), agent("The reminder goes out three days before."))
    assert task(*begun, *left, *button, *last) == task(*begun, *left, *button[:-1])
