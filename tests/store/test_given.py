from concurrent.futures import ThreadPoolExecutor

import pytest

from hotctx.project.identity import Project
from hotctx.store.given import Given
from hotctx.store.journal import Journal


@pytest.fixture
def given(tmp_path):
    return lambda session="a": Given(Journal.of_session(Project(str(tmp_path)), session))


def test_one_of_many_hooks_gets_to_give_a_thing(given):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: given().take("brief", "refunds"), range(32))) == 1


def test_each_conversation_counts_its_own_by_sort_until_it_is_cleared(given):
    for sort, name in (("recall", "one"), ("recall", "two"), ("file", "one")):
        given().take(sort, name)
    assert (given().count("recall"), given().has("file", "one"), given().has("file", "two")) == (2, True, False)
    assert given("b").count("recall") == 0
    given().clear()
    assert given().take("file", "one")
