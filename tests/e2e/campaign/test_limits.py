"""Input past a stated limit is refused, by a process that may use little memory and little CPU time."""

import subprocess

import pytest

CAPS = "ulimit -v 600000; ulimit -t 10"
DEEP = "[" * 200_000 + "]" * 200_000


def capped(user, command):
    done = subprocess.run(f"{CAPS}; {command}", shell=True, cwd=user.repo, env=user.env, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert "MemoryError" not in done.stderr + user.errors()
    return done


@pytest.mark.parametrize(("source", "cause"), [("head -c 1000000000 /dev/zero", "over 64 MB"), ("cat deep", "nested")])
def test_payloads(user, source, cause):
    (user.repo / "deep").write_text(DEEP)
    assert capped(user, f"{source} | ({user.command('Stop')})").returncode == 0
    assert cause in user.errors()


@pytest.mark.parametrize("content", ["deep", "endless"])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("t.jsonl", "import t.jsonl"),
        ("facts.jsonl", "ingest facts.jsonl"),
        ("facts.md", "ingest facts.md"),
        ("~/.claude/settings.json", "install"),
        ("~/.hotctx/config.json", "show"),
    ],
)
def test_files(user, content, name, command):
    path = user.repo / name.replace("~", str(user.home))
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        file.write(f'{{"text": {DEEP}}}' if content == "deep" else '{"text": "' + "word " * 4000)
        if content == "endless":
            file.truncate(1 << 30)
    done = capped(user, f"hotctx {command}")
    assert done.returncode == 1
    assert path.name in done.stderr
