from hotctx import tokens


def test_before_anything_has_happened(user):
    assert "hotctx install" in user.run("status").stdout
    assert user.json("status")["snapshot"] is None
    assert not user.state.exists()


def test_after_a_turn(user):
    user.session().turn("Add retries to the webhook sender", "a.py")
    status = user.json("status")
    assert list(status) == [
        "version",
        "project",
        "enabled",
        "installed",
        "last_run",
        "snapshot",
        "recalls",
        "distill",
        "errors",
    ]
    assert [place["path"] for place in status["installed"]] == [str(user.settings)]
    assert set(status["last_run"]) == {"UserPromptSubmit", "PostToolUse", "Stop"}
    assert status["snapshot"]["tokens"] == tokens.count(user.json("show")["context"])
    assert (status["enabled"], status["errors"]) == (True, [])
