"""Work follows its branch across worktrees and renames, and a repository is known wherever it goes."""

import json
import os
import shutil

import pytest

from hotctx.store import config

TASK = "Add retries to the webhook sender"
OTHER = "Translate the checkout page into Dutch"
DECISION = "Back off exponentially"


def worktree(user, name="side"):
    user.sh(f"git worktree add -q -b {name} ../{name}")
    return user.repo.parent / name


def work_on_two_branches(user):
    for switch, task in (("-qc retries", TASK), ("-q main", OTHER)):
        user.sh(f"git switch {switch}")
        user.session().turn(task, "a.py")


def test_a_session_follows_its_agent_into_a_sibling_worktree(user):
    user.session().turn(OTHER, "b.py")
    session = user.session()
    session.prompt(TASK)
    session.cwd = worktree(user)
    session.write("a.py")
    session.bash("echo x > by_shell.py")
    session.stop()
    assert OTHER in user.resume().context
    context = user.resume(cwd=session.cwd).context
    assert TASK in context
    assert all(
        part in context for part in ("Branch: side (2 files uncommitted)\n", " by_shell.py (new)", " a.py (new)")
    )
    assert "Warning" not in context
    assert user.errors() == ""


def test_an_edit_in_another_worktree_is_seen_from_both(user):
    tree = worktree(user)
    user.session().turn(TASK, "../side/src/a.py")
    here, there = user.resume().context, user.resume(cwd=tree).context
    assert "Files: ../side/src/a.py (new)\n" in here
    assert TASK in there
    assert "Branch: side\nFiles: src/a.py (new)\n" in there
    assert "Warning" not in here + there


@pytest.mark.parametrize("is_killed", [False, True])
def test_work_outlives_its_worktree(user, is_killed):
    user.sh("git switch -qc side")
    user.session().turn(OTHER, "b.py")
    user.sh("git switch -q main && git worktree add -q ../side side")
    session = user.session(cwd=user.repo.parent / "side")
    session.prompt(TASK)
    session.write("a.py")
    if not is_killed:
        session.stop()
    user.sh("git add . && git commit -qm Retries", cwd=session.cwd)
    user.sh("git worktree remove ../side && git switch -q side")
    assert TASK in user.resume().context
    user.sh("git switch -q main && git worktree add -q ../again side && git worktree move ../again ../moved")
    assert TASK in user.resume(cwd=user.repo.parent / "moved").context
    assert user.errors() == ""


def test_work_follows_a_renamed_branch_and_not_its_old_name(user):
    work_on_two_branches(user)
    user.sh("git branch -m retries fix/retries && git branch -m fix/retries feat/retries && git switch -q feat/retries")
    assert TASK in (context := user.resume().context)
    assert "Warning: the branch was renamed (feat/retries)" in context
    user.sh("git switch -qc retries main")
    assert TASK not in user.resume().context
    user.session().turn("Remove the legacy invoice exporter", "c.py")
    user.sh("git switch -q feat/retries")
    assert TASK in user.resume().context


def test_a_branch_that_is_made_again_keeps_its_work(user):
    work_on_two_branches(user)
    user.sh("git branch -qD retries && git switch -qc retries")
    assert TASK in user.resume().context


@pytest.mark.parametrize(("prompt", "kept"), [("continue", [DECISION]), (OTHER, [])])
def test_a_session_whose_start_was_never_seen_inherits(user, prompt, kept):
    killed = user.session()
    killed.prompt(f"{TASK}\nDecision: {DECISION}")
    killed.write("a.py")
    user.session().turn(prompt, "b.py")
    cache = user.json("show")["hot_cache"]
    assert cache["active_task"]["description"].startswith(TASK if kept else OTHER)
    assert cache["recent_decisions"] == kept


@pytest.mark.parametrize("stash", ["git stash -qu", "git add . && git stash -q"])
def test_a_stashed_file_is_not_called_gone(user, stash):
    user.session().turn(TASK, "src/a.py", "b.py")
    user.sh(f"mv b.py .. && {stash} && mv ../b.py .")
    assert "Warning: a file is stashed (src/a.py)." in user.resume().context
    user.sh("rm b.py")
    assert "Warning: a listed file is gone (b.py)." in user.resume().context
    user.sh("git stash drop")
    assert "gone (b.py, src/a.py)." in user.resume().context


def submodule(user):
    inner = user.make_repo("inner")
    add = "git -c protocol.file.allow=always submodule add -q"
    user.sh(f"{add} {inner} deep && git commit -qm Deep", cwd=user.make_repo("lib"))
    user.sh(f"{add} {user.folder}/lib vendor/lib && git commit -qm Lib")
    user.sh("git -c protocol.file.allow=always submodule update -q --init --recursive")
    user.sh(f"git worktree add -q {user.folder}/lib-tree", cwd=user.repo / "vendor/lib")
    user.make_repo("work/api/embedded")
    user.sh(f"{add} {inner} embedded")
    return [user.repo / "vendor/lib", user.repo / "vendor/lib/deep", user.repo / "embedded", user.folder / "lib-tree"]


def test_what_turns_a_repository_off_covers_its_submodules(user):
    folders = submodule(user)
    user.run("off")
    for folder in folders:
        session = user.session(cwd=folder)
        assert session.start().output == {}
        session.prompt(TASK)
    assert "submodule" in user.run("on", cwd=folders[0], status=1).stderr
    user.run("on")
    user.run("config", "--project", "exclude", "vendor")
    user.session(cwd=folders[1]).prompt(TASK)
    assert TASK.encode() not in user.stored()
    user.session(cwd=folders[2]).turn(OTHER, "a.py")
    assert OTHER in user.resume(cwd=folders[2]).context
    assert OTHER not in user.resume().context


def test_a_submodule_gets_its_parents_rules_and_gives_it_none(user):
    folders, rule, own = submodule(user), "Always sign your commits", "Never bump the version by hand"
    user.run("remember", "--project", rule)
    user.run("remember", "--project", own, cwd=folders[0])
    for folder in folders:
        assert rule in user.resume(cwd=folder).context
    assert own in user.resume(cwd=folders[1]).context
    assert rule in user.run("context", cwd=folders[0]).stdout
    assert own not in user.resume().context
    assert rule not in user.resume(cwd=user.make_repo("work/api/unrelated")).context


def test_exclude_warns_of_a_missing_folder(user):
    assert user.run("config", "exclude", user.home).stderr == ""
    assert "privat," in user.run("config", "exclude", "privat").stderr


def test_exclude_compares_as_the_file_system_does(tmp_path, monkeypatch):
    (tmp_path / "secret").mkdir()
    settings = {"exclude": [f"{tmp_path}/secret"]}
    ignores_case = (tmp_path / "SECRET").exists()
    assert config.is_excluded(f"{tmp_path}/SECRET/new/a.py", settings) == ignores_case
    stat = os.stat
    monkeypatch.setattr(os, "stat", lambda path, **options: stat(str(path).replace("SECRET", "secret"), **options))
    assert config.is_excluded(f"{tmp_path}/SECRET/new/a.py", settings)
    assert not config.is_excluded(f"{tmp_path}/SECRETS/a.py", settings)


@pytest.fixture
def bare_template(user):
    (user.folder / "template").mkdir()
    user.sh(f"git config --global init.templateDir {user.folder}/template")
    repo = user.make_repo("work/shop")
    assert not (repo / ".git/description").exists()
    user.session(cwd=repo).turn(TASK, "a.py")
    return repo


@pytest.mark.parametrize("by_first_release", [False, True])
def test_a_repository_without_a_description_is_followed(user, bare_template, by_first_release):
    for path in user.state.glob("roots/*.json") if by_first_release else ():
        path.write_text(
            json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "laid"})
        )
    user.sh("git gc -q", cwd=bare_template)
    assert user.json("show", cwd=bare_template)["hot_cache"]
    moved = bare_template.rename(user.folder / "moved")
    assert TASK not in str(user.resume(cwd=user.make_repo("work/shop")).output)
    assert TASK in user.resume(cwd=moved).context


def test_a_stranger_gets_nothing_though_it_may_have_the_same_inode(user, bare_template):
    shutil.rmtree(bare_template)
    assert TASK not in str(user.resume(cwd=user.make_repo("work/shop")).output)


def test_a_repository_whose_description_is_edited_keeps_its_memory(user):
    user.session().turn(TASK, "a.py")
    (user.repo / ".git/description").write_text("The shop's API\n")
    assert TASK in user.resume().context


def test_a_plain_folder_at_a_renamed_repositorys_path_is_a_stranger(user):
    user.session().turn(TASK, "a.py")
    moved = user.repo.rename(user.folder / "moved")
    user.repo.mkdir()
    assert TASK not in str(user.resume().output)
    assert TASK in user.resume(cwd=moved).context
    shutil.rmtree(moved / ".git")
    assert TASK in user.resume(cwd=moved).context
