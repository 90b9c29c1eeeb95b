"""What is forgotten is gone from every file, and doesn't return."""

from concurrent.futures import ThreadPoolExecutor

TASK = "Add retries to the webhook sender"
DECISION = "Route failures through the Pelican queue"
REPLY = f"The sender now waits between attempts. We route failures through the pelican queue.\nDecision: {DECISION}"


def is_stored(user):
    return b"pelican" in user.stored().lower()


def test_forgetting_while_hooks_save_and_the_session_goes_on(user):
    session = user.session().turn(TASK, "a.py", reply=REPLY)
    user.session().start()
    with ThreadPoolExecutor(4) as pool:
        saves = [pool.submit(session.send, "Stop", last_assistant_message=REPLY) for _ in range(12)]
        assert DECISION in user.run("forget", "PELICAN").stdout
        for save in saves:
            save.result()
    session.turn("continue", "b.py", reply=REPLY).end()

    assert not is_stored(user)
    assert b"The sender now waits between attempts." in user.stored()
    assert TASK in user.resume().context


def test_a_snapshot_whose_journal_is_gone(user):
    user.session().turn(TASK, "a.py", reply=REPLY)
    for path in user.state.glob("projects/*/journals/*"):
        path.unlink()
    user.run("forget", "pelican")
    assert not is_stored(user)


def test_different_matches_need_an_id_or_all(user):
    user.session().turn(TASK, "a.py", reply=f"Decision: {DECISION}\nBlocker: Nobody can log in to Pelican")
    listing = user.run("forget", "pelican", status=1).stderr
    assert DECISION in user.resume().context

    user.run("forget", next(line.split()[0] for line in listing.splitlines() if "log in" in line))
    cache = user.json("show")["hot_cache"]
    assert (cache["recent_decisions"], cache["blockers"]) == ([DECISION], [])
    user.run("forget", "pelican", "--all")
    assert not is_stored(user)
    assert "nothing" in user.run("forget", "pelican", status=1).stderr


def test_a_short_statement_does_not_take_longer_ones_with_it(user):
    session = user.session().turn(TASK, "a.py", reply="Decision: Use Redis")
    user.run("forget", "use redis")
    session.turn("continue", reply="**Decision:** use Redis.\nDecision: Use Redis streams for the audit trail")
    assert user.json("show")["hot_cache"]["recent_decisions"] == ["Use Redis streams for the audit trail"]


def test_what_is_stated_again_by_hand_counts_again(user):
    user.session().turn(TASK, "a.py", reply=REPLY)
    user.run("forget", "pelican")
    user.run("decide", DECISION)
    assert DECISION in user.resume().context


def test_clear_asks_first_and_spares_other_projects(user):
    other = user.make_repo("other")
    user.session(cwd=other).turn("Translate the checkout page into Dutch", "a.py")
    user.session().turn(TASK, "a.py", reply=REPLY)
    user.run("clear", input="n\n", status=1)
    assert is_stored(user)
    user.run("clear", "--yes")
    assert not is_stored(user)
    assert TASK.encode() not in user.stored()
    assert "Dutch" in user.resume(cwd=other).context
