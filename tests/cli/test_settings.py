import json

import pytest


def test_a_project_overrides_the_users_setting(user):
    other = user.make_repo("other")
    assert "Decision:" in user.resume().context
    user.run("config", "markers", "off")
    user.run("config", "--project", "markers", "on", cwd=other)
    assert user.resume().output == {}
    assert user.run("config", "markers", cwd=other).stdout == "on\n"
    user.run("config", "--project", "--unset", "markers", cwd=other)
    assert "markers = off" in user.run("config", cwd=other).stdout


@pytest.mark.parametrize("arguments", [["colour", "on"], ["markers", "maybe"], ["retention_days", "-1"], ["--unset"]])
def test_wrong_usage_changes_nothing(user, arguments):
    user.run("config", *arguments, status=2)
    assert not (user.state / "config.json").exists()


def test_settings_saved_on_windows(user):
    user.state.mkdir()
    (user.state / "config.json").write_bytes(b'\xef\xbb\xbf{\r\n  "retention_days": 7\r\n}')
    assert user.run("config", "retention_days").stdout == "7\n"


def test_a_project_s_own_value_is_named_where_it_wins(user):
    user.run("config", "--project", "blend", "off")
    assert "`hotctx config --project blend on`" in user.run("context").stdout
    assert "--project --unset blend" in user.run("config", "blend", "on").stderr


def test_an_exclusion_goes_only_when_it_is_named(user):
    a, b, c = (str(user.folder / name) for name in "abc")
    for arguments in (["exclude", a], ["exclude", b], ["exclude", a], ["--project", "exclude", c]):
        user.run("config", *arguments)
    assert json.loads(user.run("config", "exclude").stdout) == [a, b, c]
    user.run("config", "--unset", "exclude", a)
    assert "is not in the user's list" in user.run("config", "--unset", "exclude", c, status=1).stderr
    assert json.loads(user.run("config", "exclude").stdout) == [b, c]
    user.run("config", "exclude", json.dumps([a]))
    assert json.loads(user.run("config", "exclude").stdout) == [a, c]
