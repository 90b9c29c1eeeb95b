import random

import pytest

from hotctx.capture import shell


def found(command):
    return list(shell.events({"command": command, "exit_code": 0}, "/repo", "/repo"))


@pytest.mark.parametrize(
    ("command", "subjects"),
    [
        ('git add . && git commit -m "Add a; b" -m "Why"', ["Add a; b"]),
        ("git -C sub commit -am 'Fix it'", ["Fix it"]),
        ('git commit -m"Tight"', ["Tight"]),
        ("git commit --message='Long form'", ["Long form"]),
        ("HUSKY=0 git commit -m Quiet", ["Quiet"]),
        ("# don't forget\ngit commit -m 'Close #4' # done", ["Close #4"]),
        ('git commit -m "$(cat <<\'EOF\'\nIt\'s the "subject"\n\nBody\nEOF\n)"', ['It\'s the "subject"']),
        ("git commit -F - <<EOF\nFrom input\nEOF", ["From input"]),
        ('git commit -m "$MESSAGE"', []),
        ("git commit --dry-run -m Trial", []),
        ("git commit --amend --no-edit", []),
        ("echo 'git commit -m Quoted'", []),
    ],
)
def test_commit_subjects(command, subjects):
    assert [event["text"] for event in found(command) if event["kind"] == "commit"] == subjects


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("rm -rf build a.py 2>/dev/null", ["/repo/build deleted", "/repo/a.py deleted"]),
        ("rm a.py > log.txt", ["/repo/a.py deleted"]),
        ("cd src && git mv a.py b.py", ["/repo/src/a.py deleted", "/repo/src/b.py modified"]),
        ("git -C sub rm config.py", ["/repo/sub/config.py deleted"]),
        ("git rm --cached a.py", []),
        ("docker rm web", []),
        ("cat > notes.sh <<EOF\nrm a.py\nEOF", []),
    ],
)
def test_files_removed_or_moved(command, files):
    assert [f"{event['path']} {event['action']}" for event in found(command) if event["kind"] == "file"] == files


@pytest.mark.parametrize(
    ("command", "moves"),
    [("git pull --rebase | tail -3", True), ("git switch main && sed -i s/a/b/ x", False), ("git status", False)],
)
def test_the_command_itself_is_never_kept(command, moves):
    assert found(command) == [{"kind": "shell", "moves_tree": True} if moves else {"kind": "shell"}]


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ('--title "A cart" --body x', ["A cart"]),
        ("--title=Cart", ["Cart"]),
        ('-t "$TITLE"', []),
        ("--fill", []),
    ],
)
def test_a_pull_requests_title_is_kept(options, titles):
    assert [event["text"] for event in found(f"gh pr create {options}") if event["kind"] == "title"] == titles


def after(command, output, exit_code=0):
    return list(shell.events({"command": command, "text": output, "exit_code": exit_code}, "/repo", "/repo"))[1:]


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "commits"),
    [
        ("git commit -m Add && git push", "[main (root-commit) a1b2c3d] Add\nfatal: no remote", 128, ["a1b2c3d Add"]),
        ("git commit -F message.txt", "[detached HEAD a1b2c3d] Add", 0, ["a1b2c3d Add"]),
        ("git commit -qm Add; git log --oneline", "a1b2c3d (HEAD -> main) Add\n0000aaa Old", 0, ["a1b2c3d Add"]),
        ("git revert HEAD", '[main a1b2c3d] Revert "Add"', 0, ['a1b2c3d Revert "Add"']),
        ("git commit -m A; git commit -m B", "nothing to commit\n[main a1b2c3d] B", 0, ["a1b2c3d B"]),
        ("git commit -m Add | tail -1", " 1 file changed, 1 insertion(+)", 0, ["None Add"]),
        ("git commit -m Add 2>&1 | tail -1", "husky - pre-commit script failed (code 1)", 0, []),
        ("git commit -m Add", "nothing to commit", 1, []),
        ("cat log.txt", "[main a1b2c3d] Add", 0, []),
    ],
)
def test_a_commit_counts_once_git_has_made_it(command, output, exit_code, commits):
    assert [f"{event.get('id')} {event['text']}" for event in after(command, output, exit_code)] == commits


def test_a_pull_requests_whole_address_is_kept():
    address = "https://git.example.com/team/shop/pull/12"
    pushed = "remote:   https://git.example.com/team/shop/pull/new/cart"
    assert after("git push && gh pr create --fill", f"{pushed}\n{address}\n") == [
        {"kind": "pull_request", "text": address}
    ]
    assert after("gh pr create -t Cart", "must first push the branch", 1) == []
    assert after("gh pr view 12", address) == []


def test_a_folder_that_the_client_reports_after_the_cd_is_not_entered_twice(tmp_path):
    (tmp_path / "src").mkdir()
    run = {"command": "cd src && rm a.py", "exit_code": 0}
    assert list(shell.events(run, str(tmp_path), str(tmp_path / "src")))[1]["path"] == str(tmp_path / "src" / "a.py")


def test_a_malformed_command_is_still_a_command():
    words = ["&&", "||", "|", ";", "&", "(", ")", "$(", '"', "'", "\\", "<<EOF", "EOF", ">", "--", "A=1", "#", "\n"]
    words += ["git commit -m", "git -C", "npm run", "pytest", "rm", "mv", "cd", "docker"]
    chooser = random.Random(1)
    for _ in range(3000):
        assert found(" ".join(chooser.choices(words, k=chooser.randint(1, 8))))[0]["kind"] == "shell"
