"""The user's own settings for git hold, and hide no edit."""

import os

import pytest

TASK = "Add retries to the webhook sender"
FOUND = {"README.md": "modified", "committed.py": "created", "untracked.py": "created"}


def edits(user, **env):
    session = user.session(env=env)
    session.prompt(TASK)
    session.bash("echo x > committed.py && git add committed.py && git commit -qm Add")
    session.bash("echo x > untracked.py && echo more >> README.md")
    session.stop()
    assert user.errors() == ""
    return {file["path"]: file["action"] for file in user.json("show")["hot_cache"]["working_files"]}


def as_variables(settings):
    env = {"GIT_CONFIG_COUNT": str(len(settings))}
    for index, (name, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return env


@pytest.mark.parametrize(
    "settings",
    [
        {"grep.patternType": "fixed"},
        {"i18n.logOutputEncoding": "UTF-16"},
        {"color.ui": "always", "status.showUntrackedFiles": "no", "status.branch": "true", "log.date": "relative"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_settings_that_change_what_git_prints(user, settings):
    assert edits(user, **as_variables(settings)) == FOUND


def test_settings_in_the_environment_hold(user):
    (user.home / "ignored").write_text("untracked.py\n")
    env = as_variables({"safe.directory": "*", "core.excludesFile": str(user.home / "ignored")})
    # With this, git takes the repository for another user's.
    assert set(edits(user, **env, GIT_TEST_ASSUME_DIFFERENT_OWNER="1")) == {"README.md", "committed.py"}


def test_variables_left_by_a_git_hook_of_another_repository(user):
    other = user.make_repo("other") / ".git"
    assert edits(user, GIT_DIR=str(other), GIT_INDEX_FILE=str(other / "index")) == FOUND


@pytest.mark.parametrize("name", ["plain", "with=sign"])
def test_no_filter_is_run(user, name):
    session = user.session()
    session.prompt(TASK)
    (user.repo / ".git/info/attributes").write_text(f"* filter={name}\n")
    user.sh(f"git config filter.{name}.clean 'touch {user.folder}/ran; cat' && git config filter.{name}.required true")
    os.utime(user.repo / "README.md", (1, 1))
    session.bash("echo x > new.py")
    session.stop()
    assert "new.py" in user.resume().context
    assert not (user.folder / "ran").exists()
