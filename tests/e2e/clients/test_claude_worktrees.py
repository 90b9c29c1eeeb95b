from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say, tool


def test_work_after_enter_worktree_is_filed_under_that_worktree(user):
    user.run("install")
    tree = user.repo / ".claude/worktrees/side"
    replies = [
        tool("EnterWorktree", name="side"),
        say("Decision: Validate codes on the server") + tool("Write", file_path=str(tree / "a.py"), content="a"),
        say("The field is there."),
    ]
    with ScriptedApi(replies) as api:
        claude.run(user, api, "Add a discount code field to the checkout form", "--allowedTools", "EnterWorktree")
    assert user.json("show")["hot_cache"] is None
    cache = user.json("show", cwd=tree)["hot_cache"]
    assert cache["git_branch"] == "worktree-side"
    assert cache["working_files"] == [{"path": "a.py", "action": "created"}]
    # Only the transcript has this, and the client moves it with the session.
    assert cache["recent_decisions"] == ["Validate codes on the server"]
    assert user.errors() == ""
