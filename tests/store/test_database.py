"""The database is derived. Whatever befalls it, hooks go on recording and nothing is missing afterwards."""

import sqlite3
from contextlib import closing

import pytest

from tests.e2e.test_tasks import BLOCKER, FEATURE, OTHER, begun, interrupted


def everything(user):
    answers = [user.json(*command) for command in (["tasks"], ["log"], ["search", "signing"])]
    return [user.json("show")["hot_cache"], *answers]


def garble_rows(path):
    path.write_bytes(path.read_bytes().replace(b'"hot_cache":{', b'"hot_cache":?'))


def zero_all_but_the_first_page(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096].ljust(len(data), b"\0"))


DAMAGES = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"no database" * 1000),
    "zeroed": zero_all_but_the_first_page,
    "garbled": garble_rows,
}


def test_a_lost_or_damaged_one_is_built_anew_with_nothing_missing(user):
    interrupted(user).end()
    user.prune()
    begun(user).turn(OTHER, "export.py", reply="Begun.\nNext: Quote the commas")
    user.run("done", "csv")
    user.run("resume", "retry")
    user.run("decide", "Give up after a day")
    before = everything(user)
    assert all(before)
    for name, damage in DAMAGES.items():
        damage(user.state / "state.db")
        assert BLOCKER in user.resume().context, name
        user.settle()
        damage(user.state / "state.db")
        assert everything(user) == before, name

    user.run("forget", BLOCKER)
    assert b"signing" not in user.stored()


def test_a_rebuild_names_every_session_as_before_whichever_went_on_longest(user):
    first = begun(user).turn(OTHER, "export.py")
    second = begun(user).turn(FEATURE, "sender.py")
    first.turn("back to the retry work", "backoff.py").turn("back to the CSV export", "export.py")
    second.stop("Still at it.")
    before = user.json("log")
    user.lose_database()
    assert user.json("log") == before


@pytest.mark.parametrize("trouble", ["locked", "newer"])
def test_hooks_record_while_it_cannot_be_used(user, trouble):
    session = user.session().turn(FEATURE, "sender.py")
    with closing(sqlite3.connect(user.state / "state.db", isolation_level=None)) as other:
        (version,) = other.execute("PRAGMA user_version").fetchone()
        other.execute("BEGIN EXCLUSIVE" if trouble == "locked" else "PRAGMA user_version = 99")
        session.prompt(f"Blocker: {BLOCKER}")
        session.write("backoff.py")
        assert trouble in user.resume().notice
        other.execute("COMMIT" if trouble == "locked" else f"PRAGMA user_version = {version}")
    assert all(text in user.run("show").stdout for text in (BLOCKER, "backoff.py"))


def test_the_state_folder_may_have_any_name(user):
    user.env["HOTCTX_HOME"] = str(user.home / "100% state? #1")
    user.session().turn(FEATURE, "sender.py")
    assert FEATURE in user.resume().context
