"""Secrets as people give them in passing, and the conversation that marks those with no name."""

import pytest

from hotctx.capture.confidences import Confidences
from hotctx.masking import MASK, mask

HEX = "0f3a9c1d7b2e4f6a8c0d5b7e9a1c3d2f"
UUID = "7d444840-9dc0-41d1-b245-5ffdce74fad2"
DOCUMENT = "1Qx7Zk2LmX9vTq8Rb4NcWd5YhJ3uPa6FgS0eKiVo-zAw"
WALLET = "maple otter harbor violet tundra falcon pepper walnut ember cactus ribbon gravel"
# «» enclose what must go. All else must stay.
MARKED = [
    "log in with admin / «Tr0ub4dor»",
    "it's admin/«Tr0ub4dor» on the router",
    f"use this for datadog «{HEX}»",
    f"use this for datadog:\n«{HEX}»",
    f"«{HEX}» is for the weather service",
    f"https://api.example.com/weather?q=Oslo&appid=«{HEX}»&units=metric",
    f"heroku = «{UUID}»",
    f"postmark: «{UUID}»",
    "sudo password is «correct horse battery staple»",
    "the sudo password is «purple monkey dishwasher lamp», don't keep it",
    "gmail app password «qzvk hmtr wpxa bnjd»",
    "the app password for the mailer is «kdoe-pwma-ryxu-tnbc»",
    "for smtp use «qzvk hmtr wpxa bnjd» please",
    f"my wallet: «{WALLET}»",
    f"«{WALLET}»",
    "the seed phrase is 1. «" + " ".join(f"{n}. {word}" for n, word in enumerate(WALLET.split(), 1))[3:] + "»",
    "charge «4539 1488 0343 6467», cvc «123»",
    "card «378282246310005» was declined",
    "the 2FA code is «482913»",
    f"https://docs.example.com/document/d/{DOCUMENT}/edit?token=«{HEX}»",
    f"https://hooks.example.com/catch/«{DOCUMENT}»",
    f"https://eth.example.com/«v2/{DOCUMENT}»",
]
KEPT = [
    f"see https://docs.google.com/document/d/{DOCUMENT}/edit#heading=h.1",
    f"https://docs.google.com/spreadsheets/d/{DOCUMENT}/edit?gid=0",
    f"https://drive.google.com/open?id={DOCUMENT}",
    f"https://drive.google.com/drive/u/0/folders/{DOCUMENT}",
    f"https://www.notion.so/acme/Roadmap-{HEX}",
    f"https://acme.sharepoint.com/:w:/s/team/{DOCUMENT}?e=a1",
    f"https://wiki.example.com/pages/{DOCUMENT}",
    f"md5 = {HEX}, user_id={UUID}, and use the trace {HEX}",
    f"request: {UUID}",
    "order 4539 1488 0343 6468 shipped at 1735632000000000",
    "the password is checked server side, and the password is stored using bcrypt",
    "password form will look much like that page",
    "make sure each test file gets read from disk when the suite runs in the night job",
]


@pytest.mark.parametrize("marked", MARKED)
def test_the_secret_goes_and_nothing_else(marked):
    kept = marked.replace("»", "«").split("«")[::2]
    assert mask(marked.replace("«", "").replace("»", "")) == MASK.join(kept)


@pytest.mark.parametrize("text", KEPT)
def test_addresses_of_documents_and_ids_survive(text):
    assert mask(text) == text


def heard(*texts):
    """The agent speaks first, and then each in turn."""
    told = Confidences()
    return [told.keep({"kind": ("reply", "prompt")[at % 2], "text": text})["text"] for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    "question",
    [
        "What is the staging database password?",
        "The migration needs the DB password. Could you send it?",
        "Please paste your API key.",
        "Which passphrase protects... sorry: which passphrase is it?",
        "sudo is asking for a password.\n\nI'll wait.",
        "Password:",
        "数据库密码是什么？",
    ],
)
@pytest.mark.parametrize(
    "marked",
    [
        "«Pl4typus!77»",
        "«swordfish»",
        "«4821»",
        "it's «swordfish»",
        "`«swordfish»`",
        "«purple monkey dishwasher»",
        "sure, «hunter2x» but only on db2.example.com",
    ],
)
def test_the_answer_to_a_question_for_a_secret(question, marked):
    kept = marked.replace("»", "«").split("«")[::2]
    assert heard(question, marked.replace("«", "").replace("»", ""))[1] == MASK.join(kept)


@pytest.mark.parametrize(
    "answer",
    ["skip", "no idea", "it's in the vault", "use the one in .env", "$DB_PASSWORD", "/clear", "run tests first"],
)
def test_an_answer_that_gives_none(answer):
    assert heard("What is the password?", answer)[1] == answer


@pytest.mark.parametrize(
    "question", ["Which password hashing do you want?", "I fixed the password reset. Which branch?", "Which database?"]
)
def test_other_questions_mark_nothing(question):
    assert heard(question, "postgres16")[1] == "postgres16"


def test_a_question_is_answered_once():
    assert heard("What is the password?", "skip", "", "postgres16")[3] == "postgres16"


def test_a_whole_message_that_looks_like_a_password_needs_no_question():
    assert heard("", "Pl4typus!77")[1] == MASK


@pytest.mark.parametrize("secret", ["Pl4typus!77", "swordfish", "purple monkey dishwasher"])
def test_what_was_given_is_known_again(secret):
    said = "I ran `connect app:{0}`, and {0} worked. Nothing else needed changing afterwards."
    assert heard("What is the password?", secret, said.format(secret))[2] == said.format(MASK)


def test_a_named_secret_is_known_again_unless_it_is_a_plain_word():
    reply = heard("", "DB_PASSWORD=hunter2x and POSTGRES_PASSWORD=postgres", "postgres took hunter2x")[2]
    assert reply == f"postgres took {MASK}"
