"""`search` and `log` over live sessions, and the index as a cache."""

import shutil

TASK = "Add retries to the HTTP client"
REPLY = "The client retries now. We never retry POST, because the gateway would charge twice."


def texts(user, *query, **options):
    return [hit["text"] for hit in user.json("search", *query, **options)]


def test_what_was_said_is_found_and_sessions_are_listed(user):
    session = user.session().turn(TASK, "src/http_client.py", reply=REPLY)
    session.prompt("把连接池的大小改成二十, as at the café")
    session.bash("git add . && git commit -qm 'Back off exponentially'")
    session.stop()
    session.transcript.parent.mkdir(parents=True, exist_ok=True)
    session.transcript.touch()
    other = user.make_repo("work/shop")
    user.session(cwd=other).turn("Draw the basket icon", "icon.svg", reply="The gateway logo is beside it.")

    hit = user.json("search", "what did we decide about retrying POST?")[0]
    assert hit == {**hit, "session_id": session.id, "project": "api", "branch": "main", "by": "agent"}
    assert list(hit) == ["session_id", "project", "branch", "at", "by", "text"]
    shown = user.run("search", "retrying", "post", "--limit", "1").stdout.splitlines()
    assert shown[0].endswith(" · api · main · agent")
    assert "never «retry» «POST», because" in shown[1]
    assert shown[2:] == [f"  hotctx brief {session.id[:8]}", f"  cd {user.repo} && claude --resume {session.id}"]
    assert REPLY in user.run(*shown[2].split()[1:]).stdout
    assert "--all-projects" in user.run("search", "retry", "--all-project", status=2).stderr
    assert "--limit" in user.run("search", "--limt=1", "retry", status=2).stderr
    assert user.run("search", "--no-verify").stdout == user.run("search", "--", "x", "--no-verify").stdout

    listed = user.json("log", "--since", "1d", "--all-projects")
    assert [(each["project"], each["agent"]) for each in listed] == [("shop", "claude"), ("api", "claude")]
    assert list(listed[0]) == ["session_id", "project", "branch", "agent", "started", "ended", "task", "status"]
    day, line = user.run("log", cwd=other).stdout.splitlines()
    assert day[-10:] == listed[0]["ended"][:10]
    assert "Draw the basket icon" in line
    assert line.endswith("(main, Claude Code)")
    assert user.json("log", "--since", "2999-01-01") == []
    assert "such as 12h" in user.run("log", "--since", "soon", status=1).stderr

    assert texts(user, "http_client.py")[0] == "src/http_client.py"
    assert texts(user, "exponential") == ["Back off exponentially"]
    assert texts(user, "basket") == []
    assert {hit["project"] for hit in user.json("search", "gateway", "--all-projects")} == {"api", "shop"}
    assert user.errors() == ""


def test_an_empty_answer_says_what_would_bring_more(user):
    assert "import --all" in user.run("log").stdout
    assert "import --all" in user.run("search", "basket").stdout
    shop = user.make_repo("work/shop")
    user.session(cwd=shop).turn("Draw the basket icon", "icon.svg")
    assert user.run("log", "--since", "1d").stdout == "No sessions. Try --all-projects.\n"
    assert user.run("log", "--since", "2999-01-01").stdout == "No sessions.\n"
    assert user.run("search", "basket").stdout.endswith(" Try --all-projects.\n")
    assert user.run("search", "zebrafish", "--all-projects").stdout == "Nothing that was said matches.\n"
    shutil.rmtree(shop)
    assert " · shop (folder gone) · " in user.run("search", "basket", "--all-projects").stdout


def test_the_index_is_a_cache_and_notes_outlive_journals(user):
    reply = f"{REPLY} The zebrafish fixture is slow.\n| quokka | gone |\nDecision: Give up after five attempts"
    user.session().turn(TASK, "client.py", reply=reply).turn("Now log each attempt", "client.py").end()
    index, found = user.state / "state.db", texts(user, "zebrafish")
    assert found
    whole = index.read_bytes()
    for damaged in (b"", b"not a database" * 99, whole[:4096] + b"\xff" * (len(whole) - 4096)):
        index.write_bytes(damaged)
        assert texts(user, "zebrafish") == found

    user.run("forget", "zebrafish")
    assert b"ebrafish" not in user.stored()
    assert texts(user, "quokka")

    user.prune()
    user.session(cwd=user.make_repo("work/shop")).turn("Draw the basket icon", "icon.svg")
    assert b"uokka" not in user.stored()
    index.unlink()
    assert len(user.json("log")) == 1
    assert [(hit["by"], hit["text"]) for hit in user.json("search", "five")] == [
        ("note", "Decision: Give up after five attempts")
    ]

    user.run("forget", "five attempts")
    assert b"five" not in user.stored()
    user.run("clear", "--yes")
    assert b"each attempt" not in user.stored()
    assert [each["project"] for each in user.json("log", "--all-projects")] == ["shop"]
    assert all("was damaged" in line for line in user.errors().splitlines())
    user.run("uninstall", "--purge")
    assert not user.state.exists()
