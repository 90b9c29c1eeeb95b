import pytest

from tests.extract.stories import edit, user, work


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("a created, b modified, a modified", "a created, b modified"),
        ("a modified, b reviewed, a reviewed", "a modified, b reviewed"),
        ("a created, a deleted", ""),
        ("a created, a deleted, a modified", "a modified"),
        ("src/a modified, src2/b modified, src deleted", "src2/b modified"),
        (
            "a modified, b modified, c modified, d modified, e reviewed, f reviewed",
            "d modified, c modified, b modified, a modified, f reviewed",
        ),
    ],
)
def test_working_files(events, expected):
    files = work(user("Tidy the parser"), *(edit(*each.split()) for each in events.split(", ")))["working_files"]
    assert ", ".join(f"{file['path']} {file['action']}" for file in files) == expected
