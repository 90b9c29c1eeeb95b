import pytest

from hotctx.agents import reopening


@pytest.mark.parametrize(
    ("agent", "transcript", "expected"),
    [
        ("claude", ".claude/projects/-shop/a1.jsonl", "claude --resume a1"),
        ("claude", "work/projects/-shop/a1.jsonl", "CLAUDE_CONFIG_DIR={}/work claude --resume a1"),
        (
            "claude",
            "w/projects/own/a1.jsonl",
            "CLAUDE_CONFIG_DIR={}/w CLAUDE_CODE_PROJECT_DIR_NAME=own claude --resume a1",
        ),
        ("codex", ".codex/sessions/2026/03/02/a1.jsonl", "codex resume a1"),
        ("codex", "work/sessions/2026/03/02/a1.jsonl", "CODEX_HOME={}/work codex resume a1"),
    ],
)
def test_the_command_has_the_sessions_variables_and_goes_with_its_files(
    tmp_path, monkeypatch, agent, transcript, expected
):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = tmp_path / transcript
    path.parent.mkdir(parents=True)
    path.touch()
    assert reopening.command(agent, "a1", str(tmp_path), str(path)) == f"cd {tmp_path} && {expected.format(tmp_path)}"
    assert reopening.command(agent, "a1", str(tmp_path / "gone"), str(path)) == ""
    path.unlink()
    assert reopening.command(agent, "a1", str(tmp_path), str(path)) == ""
