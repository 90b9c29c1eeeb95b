"""The repository's commits in the index, and `why`."""

import os
import subprocess

from hotctx.project.identity import Project
from hotctx.worker import commits

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def found(user, query):
    return [hit["text"] for hit in user.json("search", query)]


def test_a_message_is_indexed_masked_and_without_code_whatever_gits_settings(user):
    message = (
        f"Pin the zebrafish\n\nThe token is {SECRET} for now.\n```\nquokka()\n```\nCo-authored-by: Walrus <w@x.io>"
    )
    (user.repo / "café au lait.py").write_text("")
    user.sh("git config log.showRoot false; git config color.ui always; git config i18n.logOutputEncoding UTF-16")
    user.sh(f"git add . && git commit -qm '{message}' && git commit -q --allow-empty --allow-empty-message -m ''")
    head = user.sh("git rev-parse HEAD~").strip()
    (hit,) = user.json("search", "zebrafish")
    assert hit == {**hit, "session_id": None, "commit": head, "by": "commit", "project": "api"}
    assert user.run("search", "zebrafish").stdout.endswith(f"\n  git show {head[:8]}\n")
    assert [each["commit"] for each in user.json("why", "café au lait.py")] == [head]
    assert not any(word in user.stored() for word in (SECRET.encode(), b"quokka", b"Walrus"))
    assert user.errors() == ""


def test_the_index_follows_rewritten_history_and_every_worktree(user):
    user.sh("git commit -q --allow-empty -m 'Add the zebrafish'")
    assert found(user, "zebrafish")
    user.sh("git commit -q --amend --allow-empty -m 'Add the quokka'")
    user.sh("git worktree add -q ../side -b side && git -C ../side commit -q --allow-empty -m 'Add the walrus'")
    user.sh("git reflog expire --expire=now --all && git gc -q --prune=now")
    assert [bool(found(user, word)) for word in ("zebrafish", "quokka", "walrus")] == [False, True, True]
    user.lose_database()
    assert found(user, "quokka")


def test_a_long_history_is_taken_in_by_turns_the_newest_first_and_up_to_a_limit(user, monkeypatch):
    stream = (f"commit refs/heads/long\ncommitter a <a@x.io> {n + 1} +0000\ndata 7\nstep {n:02}\n" for n in range(30))
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream), text=True, cwd=user.repo, check=True)
    user.sh("git checkout -q long")
    monkeypatch.setenv("HOTCTX_HOME", str(user.state))
    monkeypatch.setattr(commits, "MAX_COMMITS", 25)
    project = Project(str(user.repo))
    project.register()
    os.makedirs(project.path())
    for oldest in (20, 10, 5, 5):
        commits.catch_up(project, 10)
        steps = sorted(hit["text"] for hit in user.json("search", "step", "--limit", 50))
        assert steps == [f"step {n:02}" for n in range(oldest, 30)]


def test_forget_and_clear_reach_commit_messages_for_good(user):
    user.sh(
        "git commit -q --allow-empty -m 'Move the staging host' -m 'It is called zebrafish. The quokka one is gone.'"
    )
    assert found(user, "zebrafish")
    assert "zebrafish" in user.run("forget", "zebrafish").stdout
    assert b"ebrafish" not in user.stored()
    user.lose_database()
    assert found(user, "quokka")
    assert b"ebrafish" not in user.stored()

    user.run("clear", "--yes")
    user.sh("sleep 1; git commit -q --allow-empty -m 'Add the walrus'")
    assert found(user, "walrus")
    assert b"uokka" not in user.stored()
    assert user.errors() == ""


def test_why_lists_what_is_behind_a_file_or_a_name_in_it(user):
    (user.repo / "src").mkdir()
    for message, first, second in [("Add both", 1, 1), ("Send 40 rows at most", 2, 1), ("Tune the other", 2, 2)]:
        code = f"def send(rows):\n    return {first}\n\n\ndef send_all(rows):\n    return {second}\n"
        (user.repo / "src/upload.py").write_text(code)
        user.sh(f"git add . && git commit -qm '{message}' --date '{9 - first - second} days ago'")
    session = user.session().turn("Make uploads resumable", "src/upload.py", reply="Uploads resume at the last row.")
    user.sh("git checkout -q .")

    listed = user.json("why", "upload.py", cwd=user.repo / "src")
    assert [each["text"] for each in listed][1:] == ["Tune the other", "Send 40 rows at most", "Add both"]
    assert listed[0] == {**listed[0], "session_id": session.id, "commit": None, "by": "agent"}
    assert list(listed[0]) == ["at", "session_id", "commit", "by", "text"]
    assert [each["text"] for each in user.json("why", "src/upload.py:send")] == ["Send 40 rows at most", "Add both"]
    assert f"More: hotctx brief {session.id[:8]}\n" in user.run("why", user.repo / "src/upload.py").stdout
    assert user.json("why", "src/upload.py:unheard_of") == []
    refused = {
        "nothing.py": "no file nothing.py",
        "src": "name a file",
        "/etc/hosts": "outside",
        "src/upload.py:3": "line",
    }
    for target, cause in refused.items():
        assert cause in user.run("why", target, status=1).stderr
