import itertools

from hypothesis import given
from hypothesis import strategies as st

from hotctx import tokens
from hotctx.compose import budget, build
from hotctx.core.snapshot import render
from hotctx.core.util.text import one_line

NOW = 2_000_000_000
AGES = [0, 59 * 60, 47 * 3600, 9999 * 86400, -3600]
ORIGIN = {"session": "s", "session_id": "s", "agent": "claude", "branch": "feat/add-auth-middleware", "at": NOW}


def work(task="Implement auth middleware for API routes", files=(), decisions=(), blockers=(), refs=(), **more):
    sdd = more.get("sdd", [None] * 3)
    return {
        "active_task": {
            "description": task,
            **dict(zip(("sdd_change", "sdd_phase", "task_id"), sdd, strict=True)),
            "status": "in-progress",
        },
        "working_files": [{"path": path, "action": "created"} for path in files],
        "recent_decisions": list(decisions),
        "blockers": list(blockers),
        "next": more.get("step"),
        "engram_refs": [{"id": str(number), "type": topic} for number, topic in enumerate(refs, 41)],
    }


def test_an_ordinary_full_snapshot_comes_through_whole():
    whole = work(
        files=["src/middleware/auth.ts", "src/routes/api.ts", "tests/auth.test.ts"],
        decisions=[
            "Sign tokens with RS256 rather than HS256, so that the keys can be rotated",
            "Check the X-API-Key header ahead of the JWT on calls between services",
        ],
        blockers=["Still to decide: whether refresh tokens go in Redis or the DB"],
        refs=["sdd/add-auth/tasks", "sdd/add-auth/apply-progress"],
        sdd=["add-auth", "apply", "2.3"],
    )
    snapshot = build.from_work(whole, ORIGIN, "api", None)
    assert snapshot["cuts"] == []
    assert snapshot["hot_cache"].items() >= whole.items()
    assert "[sdd:add-auth, apply, task 2.3, in-progress]" in snapshot["body"]


def test_cuts_come_in_order():
    lists = ("blockers", "engram_refs", "working_files", "recent_decisions")
    stages = []
    for words in range(0, 110, 3):
        whole = work(
            task="Fix" + " it" * words,
            files=[f"src/f{number}.py" for number in range(12)],
            decisions=[f"Take the way numbered {number}" for number in range(7)],
            blockers=[f"Question {number}?" for number in range(4)],
            refs=["a"] * 6,
        )
        cut = budget.fit(whole, "main").work
        stages.append(tuple(len(cut[name]) for name in lists))
        assert cut["working_files"][0]["path"] == "src/f0.py"
        assert (cut["recent_decisions"][-1], cut["blockers"][-1]) == ("Take the way numbered 6", "Question 3?")
    most, least = (3, 5, 10, 5), (1, 1, 5, 3)
    assert (stages[0], stages[-1]) == (most, least)
    for stage, index in itertools.product(stages, range(1, 4)):
        assert stage[index] == most[index] or stage[:index] == least[:index]


def test_before_anything_is_cut_a_long_folder_is_named_once():
    paths = ["a.md", "services/billing/a.py", "src/a.py", "services/billing/tax/b.py", "src/b.py", "b.md"]
    whole = budget.fit(work(files=paths), None)
    assert "{" not in whole.body
    fitted = budget.fit(work(files=paths), None, lambda fitted: len(fitted.body) < len(whole.body))
    assert [file["path"] for file in fitted.work["working_files"]] == paths
    assert "a.md (new), services/billing/{a.py (new), tax/b.py (new)}, src/a.py (new), src/b.py" in fitted.body


def test_the_frame_fits_the_room_that_is_left_for_it():
    worst = 0
    for age, first in itertools.product(AGES, (render.OTHER_BRANCH, render.NEW_COMMITS)):
        snapshot = {"origin": {"at": NOW - age}, "body": "Task: x", "tokens": budget.BODY_TOKENS}
        text = render.for_model(snapshot, [(first, "x"), (render.FILE_GONE, "y")], NOW, invite=True)
        worst = max(worst, tokens.count(text) - tokens.count("Task: x\n"))
    assert worst == render.FRAME_TOKENS


awkward = st.sampled_from(["<|endoftext|>", "鬱", "🧑‍🚀", "'s", "1", " ", ".", "word "])
texts = st.builds(lambda unit, times: one_line(unit * times)[:400] or "x", st.text() | awkward, st.integers(1, 200))


def lists(most):
    return st.lists(texts, max_size=most)


@given(
    st.builds(work, texts, lists(12), lists(7), lists(4), lists(6), sdd=st.tuples(texts, texts, texts), step=texts)
    | st.builds(work, texts, lists(2), lists(2)),
    st.tuples(texts, texts, texts),
    st.sampled_from(AGES),
)
def test_any_content_stays_within_250_tokens(whole, names, age):
    snapshot = build.from_work(whole, {**ORIGIN, "branch": names[0]}, "api", None)
    changes = [(render.OTHER_BRANCH, names[1]), (render.FILE_GONE, names[2])]
    text = render.for_model(snapshot, changes, NOW + age, invite=True)
    assert tokens.count(text) <= 250
    assert f"Task: {whole['active_task']['description'][0]}" in text
    assert "\n\n" not in text
    assert snapshot["body"] == budget.Fitted(snapshot["hot_cache"], snapshot["hot_cache"]["git_branch"]).body
