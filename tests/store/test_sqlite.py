import sqlite3

import pytest

from hotctx.errors import HotctxError
from hotctx.facts import fact
from hotctx.facts.store import Store


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOTCTX_HOME", str(tmp_path))


def test_an_old_sqlite_is_refused_before_a_file_is_made(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(HotctxError, match=r"SQLite 3\.26\.0, and 3\.27 or later"), Store():
        pass
    assert not Store.exists()


def test_a_lack_of_space_is_named_and_loses_nothing():
    with Store(write=True) as store:
        store.insert(fact.new("The cache is Redis", "project", None, "remember"))

    def outgrow_the_disk():
        with Store(write=True) as store:
            store.connection.execute("PRAGMA max_page_count = 1")
            for number in range(100):
                store.insert(fact.new(f"{number} " * 400, "project", None, "ingest"))

    with pytest.raises(HotctxError, match="no space is left"):
        outgrow_the_disk()
    with Store() as store:
        assert [each["text"] for each in store.select("1")] == ["The cache is Redis"]
