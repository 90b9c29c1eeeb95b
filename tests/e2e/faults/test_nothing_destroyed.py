"""Only a whole-word fit acts, statements merge, and every close can be undone whole."""

import pytest

from tests.e2e.test_tasks import BLOCKER, DECISION, FEATURE, LEFT, NEXT, OTHER, begun, names, shown
from tests.support.clock import DAY, shifted
from tests.support.transcripts import Transcript

RULE = "Never touch the ledger tables"


def test_done_takes_only_a_task_that_has_all_the_words(user):
    begun(user).turn(FEATURE, "sender.py", reply=LEFT).turn("Add a CSV export", "export.py")
    for words in ("PDF export", "end", "port"):
        assert "no task matches" in user.run("done", words, status=1).stderr
    assert "done" not in [task["status"] for task in user.json("tasks")]
    assert user.run("done", "webhook retries").stdout == f"Done: {FEATURE}\n"


@pytest.mark.parametrize("is_pruned", [False, True])
def test_resume_undoes_done_whole(user, is_pruned):
    begun(user).turn(FEATURE, "sender.py", reply=LEFT).end()
    user.run("done")
    if is_pruned:
        user.prune()
    assert (shown(user)["active_task"]["status"], shown(user)["blockers"]) == ("done", [])
    user.run("resume", "webhook")
    now = shown(user)
    assert (now["active_task"]["status"], now["blockers"], now["next"]) == ("blocked", [BLOCKER], NEXT)


def test_what_two_sessions_state_of_one_task_merges(user):
    begun(user).turn(FEATURE, "sender.py").end()
    one, other = begun(user), begun(user)
    one.turn("continue", "backoff.py", reply=f"Blocker: {BLOCKER}")
    other.turn("continue", "store.py", reply=f"Decision: {DECISION}")
    now = shown(user)
    assert (now["blockers"], now["recent_decisions"], names(user)) == ([BLOCKER], [DECISION], [FEATURE])
    assert {file["path"] for file in now["working_files"]} == {"sender.py", "backoff.py", "store.py"}


def test_a_session_that_is_resumed_after_pruning_goes_on_from_its_own_note(user):
    old = begun(user).turn(FEATURE, "sender.py", reply=LEFT)
    old.end()
    begun(user).turn(OTHER, "export.py").end()
    user.prune()
    assert f"Task: {OTHER}" not in old.start("resume").context
    old.turn("continue", "backoff.py")
    now = shown(user)
    assert (now["active_task"]["description"], now["recent_decisions"], now["blockers"]) == (
        FEATURE,
        [DECISION],
        [BLOCKER],
    )


def test_history_stays_for_good_by_default(user):
    user.session().turn(FEATURE, "sender.py", reply="It works. The queue was the culprit.").end()
    user.session(env=shifted(400 * DAY)).turn(OTHER, "export.py")
    assert b'"kind":"prompt","text":"Add retry' in user.stored()


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_repository_that_is_moved_by_copy_and_delete_keeps_its_memory(user, is_deleted):
    user.sh("git remote add origin git@example.com:acme/api.git")
    user.session().turn(FEATURE, "sender.py")
    user.run("remember", "--project", RULE)
    user.sh("cp -r api copy" + " && rm -rf api" * is_deleted, cwd=user.repo.parent)
    context = user.resume(cwd=user.repo.with_name("copy")).context
    assert (FEATURE in context, RULE in context) == (is_deleted, is_deleted)


def test_every_task_of_an_imported_session_is_listed(user):
    transcript = Transcript(user.home / ".claude/projects/any/long.jsonl", user.repo, at=1_700_000_000)
    for number in range(100):
        transcript.turn(f"Unrelated: build the gadget{number} exporter for vendor{number}", f"gadget{number}.py")
    user.run("import", "--all")
    assert len(names(user)) == 100


def test_a_session_that_was_only_reopened_under_the_hooks_is_imported(user):
    session = user.session()
    session.transcript = user.home / ".claude/projects/any" / f"{session.id}.jsonl"
    Transcript(session.transcript, user.repo, at=1_700_000_000, session_id=session.id).turn(FEATURE, "sender.py")
    session.start("resume")
    session.end()
    user.run("import", "--all")
    assert names(user) == [FEATURE]


def test_open_tasks_of_all_worktrees_are_listed_with_the_reason(user):
    user.sh("git worktree add -q ../other -b other")
    begun(user).turn(FEATURE, "sender.py", reply=LEFT)
    there = begun(user, cwd=user.repo.with_name("other")).turn(OTHER, "export.py")

    def reasons(**options):
        return {task["description"]: task["reason"] for task in user.json("tasks", "--open", **options)}

    assert reasons() == {FEATURE: None, OTHER: "uncommitted"}
    assert reasons(env=shifted(15 * DAY)) == {FEATURE: None}
    user.sh("git add . && git commit -qm 'Export invoices'", cwd=there.cwd)
    assert reasons() == {FEATURE: None}
