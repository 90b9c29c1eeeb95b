import pytest

from hotctx.capture import shell


def found(command):
    return list(shell.events(command, "/repo"))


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
