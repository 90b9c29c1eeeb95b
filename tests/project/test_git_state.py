import os

import pytest

from hotctx.project import git, git_state
from hotctx.project.checkout import Checkout
from hotctx.worker import git as worker_git

PATHS = ["README.md", "src/[id].py"]
COMMIT = "git add . && git commit -qm Work"


@pytest.fixture
def checkout(user, monkeypatch):
    """On a branch with two changed files. `../theirs` is a colleague's clone."""
    monkeypatch.setenv("HOME", str(user.home))
    user.sh("git clone -q --bare . ../origin && git clone -q ../origin ../theirs")
    user.sh("git remote add origin ../origin && git fetch -q && git checkout -qb feat/refunds")
    user.sh("echo more >> README.md && mkdir src && echo x > 'src/[id].py' && echo y > src/d.py")
    return Checkout.containing(str(user.repo))


def theirs(command):
    return f"(cd ../theirs && git fetch -q && {command} && git push -q) && git fetch -qp"


def summary(seen):
    return len(seen["uncommitted"]), seen["unpushed"], seen["merged"], seen["changed_upstream"]


PUSH = f"{COMMIT} && git push -q origin HEAD"
SQUASH = theirs(
    "git merge -q --squash origin/feat/refunds && git commit -qm Squashed && git push -qd origin feat/refunds"
)


@pytest.mark.parametrize("run", [git.run, worker_git.run])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git checkout -q README.md", (1, 0, False, [])),
        (COMMIT, (0, 1, False, [])),
        (PUSH, (0, 0, False, [])),
        (f"{PUSH}:other/name", (0, 0, False, [])),
        (f"{COMMIT} && git remote remove origin", (0, None, False, [])),
        (f"{COMMIT} && git checkout -q main", (0, 1, False, [])),
        (theirs(f"echo z >> README.md && touch z && {COMMIT}"), (2, 0, False, ["README.md"])),
        (f"{PUSH} && {theirs('git merge -q --no-ff -m Merge origin/feat/refunds')}", (0, 0, True, [])),
        (f"{PUSH} && {SQUASH}", (0, 0, True, [])),
    ],
)
def test_an_observation_follows_what_is_done(user, checkout, run, command, expected):
    seen = git_state.observe(checkout, PATHS, run=run)
    assert summary(seen) == (2, 0, False, [])
    user.sh("git status && touch unrelated && rm unrelated")
    assert git_state.holds(checkout, seen)
    user.sh(command)
    assert not git_state.holds(checkout, seen)
    assert summary(git_state.current(checkout, seen)) == expected


def test_a_push_alone_breaks_it(user, checkout):
    user.sh(f"{PUSH} && touch new && {COMMIT}")
    seen = git_state.observe(checkout, PATHS)
    user.sh("git push -q origin HEAD")
    assert (seen["unpushed"], git_state.current(checkout, seen)["unpushed"]) == (1, 0)


def test_a_merged_branch_that_was_deleted_is_known_by_its_commit(user, checkout):
    commit = user.sh(f"{COMMIT} && git log -1 --format=%h").strip()
    user.sh(
        "git checkout -q main && git merge -q feat/refunds && git push -q origin main && git branch -d feat/refunds"
    )
    assert git_state.observe(checkout, PATHS, [commit], "feat/refunds")["merged"]
    assert git_state.observe(checkout, PATHS, ["0123abc"], "feat/refunds")["unpushed"] is None


def test_no_program_of_the_repository_is_run_and_the_index_is_left_alone(user, checkout):
    user.sh(f"{COMMIT} && {theirs(f'echo z >> README.md && {COMMIT}')}")
    (user.repo / ".git/info/attributes").write_text("* filter=own diff=own\n")
    for name in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        user.sh(f"git config {name} 'touch {user.folder}/ran; cat'")
    os.utime(user.repo / "README.md", (1, 1))
    index = (user.repo / ".git/index").read_bytes()
    assert summary(git_state.observe(checkout, PATHS)) == (0, 1, False, ["README.md"])
    assert not (user.folder / "ran").exists()
    assert (user.repo / ".git/index").read_bytes() == index


def test_nothing_is_observed_where_git_fails(user, checkout):
    (user.repo / ".git/index").write_text("damaged")
    assert git_state.observe(checkout, PATHS) is None
    assert git_state.observe(Checkout(str(user.home)), PATHS) is None
