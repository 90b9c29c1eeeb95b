import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hotctx.errors import HotctxError
from hotctx.notes import handoff
from tests.extract.stories import state

WORK = {
    **state(
        "Add retries to the webhook sender, so that a receiver that is down for a while loses nothing",
        "blocked",
        files=["src/__init__.py", "my notes/a*b.md"],
        decisions=[
            "POST is retried only with an `Idempotency-Key`, since a receiver may act twice",
            "Cap max_wait at 60s",
        ],
        blockers=["Which queue: <SQS> or Redis?"],
        step="Cover the back-off with a test",
    ),
    "status_is_sure": True,
    "left_off": "The sender retries. The jitter test fails on CI only",
    "handed_by": "alice",
}
RECORD = ["12 Mar, user: Add retries. Don't touch <the> v1 *API*.", "Plan: [x] Sender [ ] Jitter", "Next"]
GIT = ["2 files uncommitted.", "You won't have the changes to a.py."]
TEXT = handoff.write(handoff.Handoff(WORK, "feat/retries", RECORD, GIT))
KEYS = ("active_task", "working_files", "recent_decisions", "blockers", "next", "left_off", "handed_by")


def read(folder, text):
    (only,) = read_all(folder, text)
    return only


def read_all(folder, text):
    path = folder / "handoff.md"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    assert handoff.is_meant(path)
    return handoff.read(path)


def wrapped(line):
    return textwrap.fill(line, 44, subsequent_indent="  " * line.startswith("-"), break_on_hyphens=False)


SAVED = {
    "as written": TEXT,
    "Windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "quoted": textwrap.indent(TEXT, "> ", bool),
    "indented": textwrap.indent(TEXT, "    "),
    "fenced in a chat": f"Here you go!\n\n```markdown\n{TEXT}```\nCall me if - anything is unclear",
    "wrapped": "\n".join(map(wrapped, TEXT.splitlines())),
    "no blank lines": TEXT.replace("\n\n", "\n"),
    "double spaced": TEXT.replace("\n", "  \n\n"),
    "other bullets": re.sub("(?m)^- ", "•\u00a0", TEXT),
    "a title's words above it": f"Handoff: here you go\n\n{TEXT}",
    "underlined headings": re.sub(r"(?m)^#+ (.*)", r"\1\n-----", TEXT),
    "bold headings": re.sub(r"(?m)^## (.*)", r"**\1**", TEXT),
    "after a copy that was cut off": TEXT.partition("## Next")[0] + TEXT,
    "before a copy that was cut off": TEXT + TEXT.partition("## Next")[0],
    "marks lost": re.sub(r"(?m)^(#+|-) |\*\*", "", TEXT),
}


@pytest.mark.parametrize("how", SAVED)
def test_it_survives_being_pasted_and_saved_again(tmp_path, how):
    taken = read(tmp_path, SAVED[how])
    assert {key: taken.work[key] for key in KEYS} == {key: WORK[key] for key in KEYS}
    assert (taken.branch, taken.is_whole) == ("feat/retries", True)
    assert taken.record[:3] == RECORD
    assert len(taken.record) == 4
    assert taken.record[3].startswith("Git when this was written: 2 files uncommitted.")


EDITS = {
    "renamed": ("## Blockers", "## Open questions", "blockers", "Open questions: Which queue: <SQS> or Redis?"),
    "renamed in bold": (
        "## Blockers",
        "**Open questions**",
        "blockers",
        "Open questions: Which queue: <SQS> or Redis?",
    ),
    "renamed without marks": ("## Blockers", "Open questions", "blockers", "Which queue: <SQS> or Redis?"),
    "much like ours": ("## Next\n", "## Next steps\n", "next", "Next steps: Cover the back-off with a test"),
    "added": (
        "## Blockers",
        "## How to test\n\n- make up\n- make test\n\n## Blockers",
        "",
        "How to test: make up; make test",
    ),
    "with code": ("## Blockers", "## Run\n```sh\nnext\n```\n## Blockers", "", "Run: next"),
    "a remark below the title": ("\n\n- **Status", "\n\nCall me first.\n\n- **Status", "", "Call me first."),
    "a field": ("- **From", "- **Ticket:** PAY-7\n- **From", "", "**Ticket:** PAY-7"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_what_stands_under_an_unknown_heading_is_quoted_and_never_relabelled(tmp_path, edit):
    old, new, emptied, quoted = EDITS[edit]
    taken = read(tmp_path, TEXT.replace(old, new))
    assert {key: taken.work[key] or None for key in KEYS} == {
        key: WORK[key] if key != emptied else None for key in KEYS
    }
    assert quoted in taken.record


def test_an_added_heading_in_a_copy_of_the_rendered_page_makes_no_decision(tmp_path):
    taken = read(tmp_path, "Handoff: hi\n" + SAVED["marks lost"].replace("\nBlockers\n", "\nOpen questions\n"))
    assert (taken.work["recent_decisions"], taken.work["blockers"]) == (WORK["recent_decisions"], [])
    assert (taken.record[:2], taken.has_marks) == (["Open questions", *WORK["blockers"]], False)


def test_each_of_two_in_a_file_is_read_alone(tmp_path):
    other = handoff.write(handoff.Handoff({**state("Fix the login", decisions=["No SSO"]), "handed_by": "bo"}, None))
    cut, whole = read_all(tmp_path, TEXT.partition("## Blockers")[0] + other)
    assert (cut.work["recent_decisions"], cut.is_whole) == (WORK["recent_decisions"], False)
    assert (whole.work["recent_decisions"], whole.is_whole) == (["No SSO"], True)
    assert len(read_all(tmp_path, TEXT + TEXT.replace("feat/retries", "main"))) == 2


PIECES = [*"`*_[]<>#\\&|~-+.)@:=x1 ", "Files", "Handoff: ", "Status: ", "&#70;", "```", "<!--", "(http://a.example)"]
LINES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(lambda each: " ".join("".join(each).split()))


@given(text=LINES.filter(bool))
def test_any_text_stays_text(tmp_path_factory, text):
    work = {**state(text, decisions=[text, "Last"], step=text, files=[text]), "handed_by": "alice"}
    written = handoff.write(handoff.Handoff(work, None, [text]))
    given = read(tmp_path_factory.getbasetemp(), written)
    taken = given.work
    assert given.record == [text]
    assert [taken[key] for key in KEYS[:5]] == [work[key] for key in KEYS[:5]]
    tags = set(re.findall(r"<(\w+|!)", MarkdownIt().enable("strikethrough").render(written.replace("**From:**", ""))))
    assert tags <= {"h1", "h2", "p", "ul", "li", "code"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Notes\n", "no line starts `# Handoff:`"),
        ("# Handoff:\n\n## Next\nx", "names no task"),
        (TEXT.replace("blocked", "sleepy"), "status is none of"),
        (TEXT.replace("## Blockers\n", "## Blockers\n" + "- Why?\n" * 101), "over 100 items under Blockers"),
        (TEXT.replace("Redis", "word " * 80), "under Blockers has over 300 characters"),
        (TEXT + "x" * 300_000, "over 256 KB"),
        (TEXT.encode("utf-16"), "not UTF-8"),
    ],
    ids=range(7),
)
def test_what_is_refused(tmp_path, text, cause):
    with pytest.raises(HotctxError, match=re.escape(cause)):
        read(tmp_path, text)


def test_a_cut_one_is_noticed(tmp_path):
    assert not read(tmp_path, TEXT.partition("## Next")[0]).is_whole
