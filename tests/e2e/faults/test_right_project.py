"""Memory stays with its project, follows it when it moves, and stops when it is turned off."""

import os
import shutil
import time

import pytest

from tests.support.clock import DAY

TASK = "Add retries to the webhook sender"
OTHER = "Translate the checkout page into Dutch"


def test_folders_of_one_name_share_nothing(user):
    user.session(cwd=user.make_repo("red/api")).turn(TASK, "a.py")
    assert TASK not in str(user.resume(cwd=user.make_repo("blue/api")).output)


def test_a_subfolder_and_a_symlink_are_the_same_project(user):
    link = user.folder / "link"
    link.symlink_to(user.repo)
    user.session(cwd=link).turn(TASK, "src/a.py")
    for folder in (user.repo, user.repo / "src", link):
        assert "Files: src/a.py (new)" in user.resume(cwd=folder).context


def test_without_git_the_launch_folder_is_the_project(user):
    one, two = user.home / "one", user.home / "two"
    one.mkdir()
    two.mkdir()
    user.sh("git init -q", cwd=user.home)  # For dotfiles.
    user.session(cwd=one).turn(TASK, "a.py")
    assert TASK in user.resume(cwd=one).context
    assert TASK not in str(user.resume(cwd=two).output)
    user.sh("git init -q", cwd=one)
    assert TASK in user.resume(cwd=one).context


def test_a_fresh_worktree_tells_only_the_user_of_work_elsewhere(user):
    user.session().turn(TASK, "a.py")
    tree = user.folder / "tree"
    user.sh(f"git worktree add -q -b side {tree}")
    answer = user.resume(cwd=tree)
    assert TASK not in answer.context
    assert TASK in answer.notice
    assert "\n" not in answer.notice

    user.session(cwd=tree).turn(OTHER, "b.py")
    assert "Branch: side" in user.resume(cwd=tree).context
    assert TASK in user.resume().context


def test_cd_into_another_repository(user):
    other = user.make_repo("other")
    session = user.session()
    session.prompt(TASK)
    session.cwd = other
    session.write("theirs.py")
    session.stop()
    assert "theirs.py" not in user.resume().context
    assert TASK in user.resume().context
    assert user.json("show", cwd=other)["hot_cache"] is None


def test_in_a_monorepo_the_launch_folder_comes_first(user):
    for name, task in (("web", OTHER), ("server", TASK)):
        (user.repo / name).mkdir()
        user.session(cwd=user.repo / name).turn(task, "main.py")
    assert OTHER in user.resume(cwd=user.repo / "web").context
    assert TASK in user.resume(cwd=user.repo / "server").context
    assert TASK in user.resume().context


def test_memory_follows_a_renamed_repository_and_not_its_old_path(user):
    user.session().turn(TASK, "a.py")
    moved = user.repo.rename(user.folder / "moved")
    assert TASK not in user.resume(cwd=user.make_repo("work/api")).context
    user.sh("git remote add origin https://example.com/new.git", cwd=moved)
    assert TASK in user.resume(cwd=moved).context


def test_a_fresh_clone_at_the_same_path_keeps_the_memory(user):
    clone = user.folder / "clone"
    user.sh(f"git clone -q . {clone}")
    user.session(cwd=clone).turn(TASK, "a.py")
    shutil.rmtree(clone)
    user.sh(f"git clone -q . {clone}")
    assert TASK in user.resume(cwd=clone).context


def test_journals_are_pruned_by_their_last_event_and_snapshots_stay(user):
    def age_journals():
        for path in user.state.glob("projects/*/journals/*"):
            os.utime(path, (time.time() - 31 * DAY,) * 2)

    elsewhere = user.make_repo("elsewhere")
    user.session(cwd=elsewhere).turn(OTHER, "b.py")
    busy = user.session().turn(TASK, "a.py")
    user.run("config", "retention_days", 30)
    age_journals()
    busy.turn("ok", "c.py")
    assert sum('"prompt"' in path.read_text() for path in user.state.glob("projects/*/journals/*")) == 1
    assert TASK in user.resume().context
    user.run("decide", "Use formal address", cwd=elsewhere)
    assert f"Task: {OTHER}" in user.resume(cwd=elsewhere).context


@pytest.mark.parametrize("way", ["off", "exclude", "variable"])
def test_off_is_off(user, way):
    user.session().turn(TASK, "a.py")
    env = {"HOTCTX_DISABLE": "1"} if way == "variable" else {}
    if way != "variable":
        user.run(*(["off"] if way == "off" else ["config", "exclude", user.repo.parent]))
    before = user.stored()

    session = user.session(env=env)
    assert session.start().output == {}
    assert session.prompt("What was I working on?").output == {}
    session.turn(OTHER, "b.py").end()

    (mark,) = user.state.glob("kept-out/*")  # A hash of the session's id, which keeps it from being imported.
    assert mark.read_bytes() == b""
    mark.unlink()
    assert user.stored() == before
    assert user.json("status", env=env)["enabled"] is False
    user.run("config", "exclude", "")
    user.run("on")
    assert TASK in user.resume().context


def test_an_excluded_folder_inside_a_project(user):
    user.run("config", "exclude", "private")
    session = user.session()
    session.prompt(TASK)
    session.write("private/diary.md")
    session.bash("echo x > private/salaries.csv; echo x > public.txt")
    session.stop()
    assert "Files: public.txt (new)\n" in user.resume().context
    assert b"diary" not in user.stored()
    assert b"salaries" not in user.stored()
