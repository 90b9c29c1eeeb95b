"""`import --all`."""

import time

from hotctx.system import layout
from hotctx.text.strings import DAY
from tests.support.agents import recorded
from tests.support.transcripts import Transcript


def past(user, name, cwd, days=200, **options):
    path = user.home / ".claude" / "projects" / "any" / f"{name}.jsonl"
    return Transcript(path, cwd, at=time.time() - days * DAY, session_id=name, **options)


def logged(user, *arguments, **options):
    return [session["session_id"] for session in user.json("log", *arguments, **options)]


def test_each_transcript_goes_to_its_project_and_newer_work_stays(user):
    live = user.session().turn("Add rate limiting to the upload endpoint", "limiter.py")
    past(user, live.id, user.repo, days=0).turn("Rename the walrus module while hotctx is off")
    user.session().turn("Translate the okapi guide", "guide.md")
    user.run("forget", "okapi", "--all")
    user.session().turn("Cover bursts with a test", "test_limiter.py")
    secret, off, gone = user.make_repo("work/secret"), user.make_repo("work/off"), user.folder / "work" / "shop"
    user.run("config", "exclude", secret)
    user.run("off", cwd=off)
    old = past(user, "old", user.repo).turn("Store the prices in cents", "prices.py", reply="Floats lose a penny.")
    old.turn("Translate the okapi guide")
    for number in range(1100):  # More than the working set keeps, and than one batch holds.
        old.turn(f"Check item {number}", reply=f"Checked {'the narwhal' if number == 500 else number}.")
    past(user, "gone", gone).turn("Draw the basket icon", "icon.svg")
    past(user, "worktree", gone / ".claude/worktrees/x", days=199, branch="x").turn("Shade the basket icon", "i.svg")
    past(user, "own", gone / ".worktrees/1", days=198, branch="y").turn("Colour the basket icon", "i.svg")
    past(user, "unused", user.repo).add("file-history-snapshot").path.with_name("blank.jsonl").touch()
    past(user, "secret", secret).turn("Rename the walrus module")
    past(user, "off", off).turn("Rename the walrus module")
    past(user, "empty", user.repo).user("<local-command-stdout></local-command-stdout>")
    bad = old.path.with_name("bad.jsonl")
    bad.write_bytes(b"\0\1\2\n")

    before = user.stored()
    assert "Would import 4 sessions into 2 projects" in user.run("import", "--all", "--dry-run").stdout
    assert user.stored() == before
    done = user.run("import", "--all", cwd=user.home)
    assert done.stdout.splitlines()[:2] == [
        "Imported 4 sessions into 2 projects.",
        "Passed over: 1 already here, 3 without a request or an edit, 2 where hotctx is off, 1 unreadable.",
    ]
    assert str(bad) in done.stderr
    assert "Cover bursts" in user.run("show").stdout
    assert b"walrus" not in user.stored()
    assert b"okapi" not in user.stored()
    assert [hit["session_id"] for hit in user.json("search", "narwhal")] == ["old"]
    user.make_repo("work/shop")
    assert logged(user, cwd=gone) == ["own", "worktree", "gone"]

    old.turn("Round the totals once", reply="Only the pangolin total is rounded.")
    assert "Imported 1 session " in user.run("import", "--all").stdout
    assert len(user.json("search", "pangolin penny narwhal")) == 3
    assert user.errors() == ""


def test_what_retention_or_clear_took_stays_out(user):
    old = past(user, "old", user.repo).turn("Store prices in cents", "prices.py", reply="Floats lose a penny.")
    old.turn("Now format the prices", "prices.py", reply="Prices are formatted by locale in the cart and the mails.")
    user.run("import", "--all")
    user.session().turn("Add rate limiting", "limiter.py")
    assert user.json("search", "penny")
    user.prune()
    user.session().turn("Cover bursts with a test", "test_limiter.py")
    old.path.rename(old.path.with_name("moved.jsonl"))
    assert "1 already here" in user.run("import", "--all").stdout
    assert b"penny" not in user.stored()
    assert logged(user)[-1] == "old"

    user.run("clear", "--yes")
    assert "Imported 0" in user.run("import", "--all", "--agent", "codex").stdout
    assert "Imported 0" in user.run("import", "--all").stdout


def test_enough_for_several_processes_ends_by_showing_what_is_here(user):
    other = user.make_repo("work/shop")
    tasks = ["Draw the basket icon", "Translate the guide", "Add rate limiting", "Store the prices in cents"]
    for number, (folder, task) in enumerate(zip([other, user.repo] * 2, tasks, strict=True)):
        session = past(user, f"s{number}", folder, days=8 - number).user(task)
        session.write("prices.py", "price = 1\n" * 20_000)
        session.tool("Bash", {"command": f"cd {folder} && pytest | tail"}, "2 failed in 0.10s").agent("Two tests fail.")
    session.path.with_name("copy.jsonl").write_bytes(session.path.read_bytes())
    session.path.with_name("bad.jsonl.zst").write_bytes(b"damaged")
    shown = user.run("import", "--all").stdout.splitlines()
    assert shown[:2] == ["Imported 4 sessions into 2 projects.", "Passed over: 1 already here."]
    assert shown[3] == "Latest in api (4d ago): Store the prices in cents"
    assert shown[4].startswith("Open (check failed, 4d ago): ")
    assert user.json(*shown[-1].split("`")[-2].split()[1:])
    assert {event["text"] for event in recorded(user, "check")} == {"pytest"}
    assert "is damaged" in user.run("import", session.path.with_name("bad.jsonl.zst"), status=1).stderr
    assert user.errors() == ""


def test_a_plugins_user_is_offered_it_once(user):
    past(user, "old", user.repo).turn("Store prices in cents", "prices.py")
    env = {layout.PLUGIN_DATA: str(user.folder / "data")}
    assert "found 1 transcript of past sessions. Type `! hotctx import --all`" in user.resume(env=env).notice
    assert "import" not in user.resume(env=env).notice
