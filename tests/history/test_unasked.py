"""Recall through the hooks: when it comes, how often, what the user sees, and what it costs."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hotctx import tokens
from hotctx.history import files, recalled, sources
from hotctx.text import prompts
from tests.history.memory import PROJECT, Memory
from tests.support.transcripts import Transcript

RULE = "Invoice totals must round half down, because the bank's ledger does."
REQUEST = "Invoice totals are a cent off the ledger. Fix their rounding."
WHY = "The vendor's gateway drops any upload of more than 40 rows without an error."


def settle_rounding(user):
    earlier = user.session().turn("How should we round the invoice totals?", "total.py", reply=RULE)
    user.run("done")
    user.session().turn("Draw the basket icon", "icon.svg", reply="The icon is drawn.")
    return earlier


def commit(user, path, body=WHY):
    user.sh(f'echo x >> {path} && git add {path} && git commit -qm "Change {path}" -m "{body}" --date "1 day ago"')
    return user.sh("git rev-parse HEAD").strip()


def begin(user, prompt="Have a look around"):
    session = user.session()
    session.start()
    user.settle()
    session.prompt(prompt)
    return session


def read(session, path, **fields):
    call = {"tool_name": "Read", "tool_input": {"file_path": str(session.cwd / path)}, "tool_response": {}}
    return session.send("PostToolUse", tool_use_id=f"toolu_{time.time_ns()}", **call, **fields)


def test_a_prompt_brings_a_source_once_until_a_compaction_and_the_user_is_told(user):
    earlier, today = settle_rounding(user), time.strftime("%Y-%m-%d", time.gmtime())
    session = user.session()
    answer = session.prompt(REQUEST)
    lines = [recalled.HEADING, f'- {today} agent: "{RULE}"', f"More: hotctx brief {earlier.id[:8]}"]
    assert answer.context.splitlines() == lines
    assert answer.notice == f'hotctx: Recalled from {today} (session {earlier.id[:8]}): "{RULE}"'
    assert prompts.own_words(f"{answer.context}\n{answer.notice}\nIs that so?") == "Is that so?"
    assert session.prompt(REQUEST).output == {}
    session.start("compact")
    os.utime(user.repo / "total.py", (time.time() + 5,) * 2)
    assert f"{recalled.CHANGED} More: " in session.prompt(REQUEST).context

    assert user.json("status")["recalls"] == {"enabled": True, "prompts": 2, "files": 0, "questions": 0}
    assert "2 at prompts" in user.run("status").stdout
    user.run("config", "recall", "off")
    for prompt in (REQUEST, "What did we decide about invoice totals?"):
        assert recalled.HEADING not in user.session().prompt(prompt).context
    assert user.errors() == ""


def test_a_conversation_is_not_told_what_it_has(user):
    own = user.session().turn("How should we round the invoice totals?", "total.py", reply=RULE)
    handed = user.session()
    assert RULE in handed.start().context
    for session in (handed, own):
        assert recalled.HEADING not in session.prompt(REQUEST).context
    own.stop(RULE)
    user.run("done")

    user.session().turn("Draw the basket icon", "icon.svg", reply="The icon is drawn.")
    fork = user.session()
    fork.transcript.parent.mkdir(parents=True, exist_ok=True)
    fork.transcript.write_text(json.dumps({"type": "assistant", "message": {"content": RULE}}) + "\n")
    assert recalled.HEADING not in fork.prompt(REQUEST).context
    assert RULE in user.session().prompt(REQUEST).context


def test_an_amendment_follows_the_brief_of_the_task_that_it_amends(user):
    amended = "From now on the totals round half to even instead of half down, as the bank's ledger does."
    user.session().turn("Round the invoice totals", "total.py", reply=RULE)
    user.session().turn("We have moved to another bank. Add its export format.", "export.py", reply=amended)
    user.session().turn("Draw the basket icon", "icon.svg", reply="The icon is drawn.")
    brief, _, recall = user.session().prompt("Back to rounding the invoice totals").context.partition(recalled.HEADING)
    assert RULE in brief
    assert amended in recall


def test_a_file_brings_its_commit_at_the_first_read_and_never_to_a_subagent(user):
    explained = commit(user, "upload.py")
    user.sh("echo y >> upload.py && echo x > plain.py && git add . && git commit -qm 'Fix typo' --date '1 hour ago'")
    session = begin(user)
    assert recalled.HEADING not in read(session, "upload.py", agent_id="helper").context
    assert read(session, "plain.py").output == {}
    assert read(session, "upload.py").context.splitlines()[1:] == [
        f'- {time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86400))} commit: "Change upload.py / {WHY}"',
        f"{recalled.CHANGED} More: git show {explained[:8]}",
    ]
    assert read(session, "upload.py").output == {}

    user.sh(f'echo x > own.py && git add . && git commit -qm Own -m "{WHY}" --date {int(time.time()) + 2}')
    session.stop()
    assert read(session, "own.py").output == {}
    assert user.errors() == ""


def test_three_come_unasked_also_side_by_side_and_a_question_is_still_answered(user):
    subjects = ["zebra", "quokka", "walrus", "heron", "lemur"]
    for name in subjects:
        commit(user, f"{name}.py", f"The {name}_feed must be polled, because {name}_feed never pushes.")
        (user.repo / f"{name}.py").write_text(f"def {name}_feed(): ...\n")
    session = begin(user, "Go through " + ", ".join(f"{name}_feed" for name in subjects[:1]))
    for name in subjects:
        session.prompt(f"now {name}_feed")
    assert sum(user.json("status")["recalls"][occasion] for occasion in ("prompts", "files")) <= 3

    session = begin(user)
    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(lambda name: read(session, f"{name}.py").context, subjects))
    assert 2 <= sum(map(bool, answers)) <= 3
    for name in subjects:
        assert f"{name}_feed must be polled" in session.prompt(f"why did we poll the {name} feed?").context


@pytest.mark.parametrize(
    "sentence", ["xq7_zk9 must be 0x1f2e3d4c. ", "支付网关 must 重复扣款。", "It must\n", "A must. "]
)
def test_no_recall_has_more_than_300_tokens(sentence):
    memory = Memory()
    memory.commit(f"Revert it\n\n{sentence * 200}", "a.py")
    report = {"kind": "report", "text": f"a.py {sentence}" * 200}
    memory.session("1a2b3c4d", f"Never touch a.py, {sentence}" * 3, ["a.py"], report)
    found = files.why(memory.connection, sources.register(memory.connection, PROJECT), "a.py", "", ())
    sizes = [tokens.count("\n\n" + recalled.for_model(each, has_changed=True)) for each in found]
    assert len(sizes) == 2
    assert 200 < max(sizes) <= recalled.MAX_TOKENS


def test_weeks_later_only_a_plain_go_ahead_brings_the_last_task(user):
    path = user.home / ".claude/projects/past/a.jsonl"
    Transcript(path, user.repo, time.time() - 20 * 86400).turn("Round the invoice totals", "total.py", reply=RULE)
    user.run("import", "--all")
    for prompt, is_given in {"commit, and reply to the PR comments": False, "carry on": True}.items():
        session = user.session()
        session.start()
        assert (RULE in session.prompt(prompt).context) == is_given
