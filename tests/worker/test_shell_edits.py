import pytest

TASK = "Add retries to the webhook sender"


def files(user):
    return {file["path"]: file["action"] for file in user.json("show")["hot_cache"]["working_files"]}


@pytest.fixture
def session(user):
    (user.repo / "dirty.txt").write_text("the user's own work\n")
    session = user.session()
    session.prompt(TASK)
    return session


@pytest.mark.parametrize("then", ["true", "git add . && git commit -qm 'Add retries'"])
def test_edits_are_found_and_files_that_were_dirty_are_not(user, session, then):
    session.bash(f"echo more >> README.md && mkdir src && echo x > 'src/new file.py' && {then}")
    session.stop()
    assert files(user) == {"README.md": "modified", "src/new file.py": "created"}


def test_a_failed_command_may_have_edited(user, session):
    user.sh("echo more >> README.md")
    session.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "./fix"}, error="Exit code 1")
    session.stop()
    assert files(user) == {"README.md": "modified"}


@pytest.mark.parametrize("command", ["git pull -q --rebase --autostash . theirs", "git checkout -q theirs"])
def test_what_git_brings_is_no_edit(user, command):
    user.sh("git checkout -qb theirs && echo x > theirs.py && git add . && git commit -qm Theirs")
    user.sh("git checkout -q main && echo mine >> README.md")
    session = user.session()
    session.prompt(TASK)
    session.bash(command)
    session.stop()
    assert files(user) == {}


def test_changes_between_turns_or_without_a_shell_are_the_users(user, session):
    user.sh("echo x > while_reading.txt")
    session.stop()
    user.sh("echo x > between_turns.txt")
    session.prompt("continue")
    session.bash("true")
    session.stop()
    assert files(user) == {}


def test_another_sessions_edit_is_not_taken_over(user, session):
    user.session().write("theirs.py")
    session.bash("echo x > ours.py")
    session.stop()
    assert files(user) == {"ours.py": "created"}


def test_build_output_and_removed_files_are_left_out(user, session):
    session.write("scratch.py")
    session.bash(r"rm scratch.py && printf '\0\1' > a.out && echo more >> README.md")
    session.stop()
    session.prompt("continue")
    session.bash("mkdir dist && for n in $(seq 30); do echo x > dist/$n.js; done")
    session.stop()
    assert files(user) == {"README.md": "modified"}


def test_a_repository_without_commits(user):
    user.sh("rm -rf .git && git init -q")
    session = user.session()
    session.prompt(TASK)
    session.bash("echo x > first.py")
    session.stop()
    assert files(user) == {"first.py": "created"}
    assert user.errors() == ""
