import itertools

from hypothesis import given
from hypothesis import strategies as st

from hotctx import tokens
from hotctx.notes import budget, build, render
from hotctx.text.strings import one_line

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
        "status_is_sure": True,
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
    def frame(age, changes, compacted):
        bodies = [{"lines": {"Task": "x"}, "tokens": budget.SHORT_BODY_TOKENS}]
        snapshot = {"origin": {"at": NOW - age}, "hot_cache": {}, "bodies": bodies}
        text = render.for_model(snapshot, changes, NOW, invite=True, compacted=compacted)
        assert render.INVITATION in text
        return tokens.count(text) - tokens.count("Task: x\n")

    of_branch = (render.OTHER_BRANCH, render.RENAMED_BRANCH, render.NEW_COMMITS)
    warned = [[(first, "x"), (last, "y")] for first in of_branch for last in (render.FILE_GONE, render.FILE_STASHED)]
    worst = max(itertools.starmap(frame, itertools.product(AGES, warned, (False, True))))
    assert worst == render.FRAME_TOKENS + render.WARNING_TOKENS
    assert max(frame(age, [], False) for age in (0, 59 * 60, 23 * 3600)) == render.FRAME_TOKENS


def test_items_are_joined_without_a_full_stop_before_the_semicolon():
    body = render.body(work(decisions=["Keep v1.", "Drop v0."], blockers=["Which port?", "CI is down"]), None)
    assert body.splitlines()[1:] == ["Decisions: Keep v1; Drop v0.", "Blockers: Which port? CI is down"]


def test_quotations_go_after_spare_files_and_before_anything_stated():
    quotes = ["The suite is green on the first of the two machines.", "Should I merge it?", "The cache is left cold."]
    ending = {"last_prompt": "ship it", "left_off": " … ".join(quotes), "left_off_is_quote": True}
    stages = []
    for words in range(0, 150, 4):
        whole = work("Fix" + " it" * words, [f"src/f{number}.py" for number in range(8)], ["Keep v1"] * 5, ["CI", "QA"])
        whole["working_files"][-1]["action"] = "reviewed"
        cut = budget.fit({**whole, **ending, "quote_ranks": [2, 0, 1]}, "main").work
        kept = cut["left_off"].split(" … ") if cut["left_off"] else []
        stages.append(kept)
        assert kept == quotes or len(cut["working_files"]) <= 5
        assert not kept or (len(cut["recent_decisions"]), len(cut["blockers"])) == (5, 2)
    assert [kept for kept, _ in itertools.groupby(stages)] == [quotes, quotes[1:], quotes[1:2], []]


awkward = st.sampled_from(["<|endoftext|>", "鬱", "🧑‍🚀", "'s", "1", " ", ".", "word "])
texts = st.builds(lambda unit, times: one_line(unit * times)[:400] or "x", st.text() | awkward, st.integers(1, 200))


checks = st.fixed_dictionaries(
    {"command": texts, "result": st.sampled_from(["failed", None]), "summary": texts, "edited_since": st.booleans()}
)
DIRTY = {"uncommitted": 100, "unpushed": None, "pull_request": None}


def lists(most):
    return st.lists(texts, max_size=most)


@given(
    st.builds(work, texts, lists(12), lists(7), lists(4), lists(6), sdd=st.tuples(texts, texts, texts), step=texts)
    | st.builds(work, texts, lists(2), lists(2)),
    st.tuples(texts, texts, texts),
    st.sampled_from(AGES),
    st.fixed_dictionaries(
        {},
        optional={
            "check": checks,
            "git": st.just(DIRTY),
            "last_prompt": texts,
            "left_off": texts,
            "left_off_is_quote": st.booleans(),
        },
    ),
)
def test_any_content_stays_within_250_tokens(whole, names, age, ending):
    snapshot = build.from_work({**whole, **ending}, {**ORIGIN, "branch": names[0]}, "api", None)
    changes = [(render.OTHER_BRANCH, names[1]), (render.FILE_GONE, names[2])]
    text = render.for_model(snapshot, changes, NOW + age, invite=True)
    assert tokens.count(text) <= 250
    assert tokens.count(render.for_model(snapshot, [], NOW, invite=True)) <= 250
    assert text.endswith(render.INVITATION)
    assert f"Task: {whole['active_task']['description'][0]}" in text
    assert "\n\n" not in text
    assert snapshot["body"] == budget.Fitted(snapshot["hot_cache"], snapshot["hot_cache"]["git_branch"]).body
