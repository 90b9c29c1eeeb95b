import json

import pytest

from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say, tool


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_a_session_gives_the_same_snapshot_live_and_imported(user, version):
    user.run("install")
    user.session().turn("Rewrite the invoice exporter", reply="Decision: Export invoices as CSV")
    replies = [
        tool("Read", file_path=str(user.repo / "README.md")),
        say("Decision: Validate codes on the server") + tool("Write", file_path=str(user.repo / "a.py"), content="a"),
        tool("Bash", command="git add a.py && git commit -qm 'Add discount codes'"),
        say("The field is there.\n\nBlocker: The payment sandbox is down"),
    ]
    with ScriptedApi(replies) as api:
        claude.run(user, api, "Add a discount code field to the checkout form", version=version)
    assert "Export invoices as CSV" in claude.text_of(api.requests[0])
    saved = [json.loads(path.read_text()) for path in user.state.glob("projects/*/sessions/*.json")]
    caches = [snapshot["hot_cache"] for snapshot in saved if "hot_cache" in snapshot]
    live = next(cache for cache in caches if "discount" in cache["active_task"]["description"])
    assert live["recent_decisions"] == ["Validate codes on the server"]
    assert live["blockers"] == ["The payment sandbox is down"]
    assert live["session_cost"]["tokens_used"] == 4 * 420
    assert (live["session_cost"]["total_usd"] is None) == (version == claude.OLD)

    imported = user.json("import", env={"HOTCTX_HOME": str(user.folder / "other-state")})["hot_cache"]
    assert imported == {**live, "timestamp": imported["timestamp"]}
    assert user.errors() == ""
