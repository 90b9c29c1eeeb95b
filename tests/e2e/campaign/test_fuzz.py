"""Generated payloads, transcripts and settings files, through the entry points that users reach."""

import json
import re

from click.testing import CliRunner

from hotctx import agents, tokens
from hotctx.cli.group import hotctx
from hotctx.errors import HotctxError
from hotctx.install.hosts import setup
from hotctx.system import log
from tests.e2e.campaign import mutation
from tests.support import rich_session

TEXT = "the retry queue instead of a loop"


def check_context(context):
    context.encode()  # Fails on a lone surrogate.
    parts = context.split("\n\n")
    briefs = [part for part in parts if part.startswith("The record of")]
    assert all(tokens.count(brief) <= 1000 for brief in briefs)
    assert all(tokens.count(part) <= 250 for part in parts if part.startswith("Resuming"))
    assert tokens.count("\n\n".join(part for part in parts if part not in briefs)) <= 250 + 1 + 600


def invoke(*arguments):
    """Any failure must be a message of ours."""
    result = CliRunner().invoke(hotctx, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0 or (result.exit_code == 1 and "Error: " in result.stderr)
    return result


def test_payloads(user, run_hook, chance, size, monkeypatch):
    failures = []
    monkeypatch.setattr(log, "error", lambda _, cause: failures.append(cause))
    sent = answered = 0
    while sent < size(400, 8000):
        agent = chance.choice([agents.DEFAULT, *agents.TITLES])
        if agent == agents.DEFAULT:
            session = rich_session.payloads(user.session(), TEXT)
        else:
            scene = setup.Scene(user.repo, rich_session.prompt(TEXT), user.repo / "a.py", rich_session.reply(TEXT))
            # A scene's ids are fixed, which would make one endless session of them all.
            session = [
                {**payload, "session_id": f"{payload['session_id']}-{sent}"}
                for _, payload in setup.load(agent).payloads(scene)
            ]
        for payload in [*session[:2], *chance.choices(session[1:-3], k=30), *session[-3:]]:
            data = mutation.encode(chance, mutation.spoil(chance, payload))
            if output := run_hook(data, agent):
                check_context(setup.load(agent).context(json.loads(output)))
                answered += 1
            sent += 1
            # A hook exits 0 whatever happens, so look at what it caught: a refusal is fine, a bug isn't.
            for cause in failures:
                if not isinstance(cause, HotctxError | str):
                    raise AssertionError(data) from cause
            failures.clear()
        if chance.random() < 0.05:
            invoke("clear", "--yes")
    assert answered > sent / 200
    print(f"{sent} payloads, {answered} answered")


def test_transcripts(user, inside, chance, size):
    path = rich_session.transcript(user.folder / "t.jsonl", user.repo, TEXT).path
    records = [json.loads(line) for line in path.read_text().splitlines()]
    count, read = size(300, 15_000), 0
    for _ in range(count):
        picked = [record for record in records if chance.random() < 0.8]
        path.write_bytes(b"\n".join(mutation.encode(chance, mutation.spoil(chance, each, 0.08)) for each in picked))
        result = invoke("import", "--dry-run", "--json", path)
        if result.exit_code == 0:
            check_context(json.loads(result.stdout)["context"])
            read += 1
    assert read > count / 2
    print(f"{count} transcripts, {read} read")


def test_settings_files(user, inside, chance, size):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "notify hotctx user"}]}
    usual = {"model": "a b", "env": {"A": "b c"}, "hooks": {"Stop": [theirs], "PostToolUse": [theirs], "Other": []}}
    user.settings.parent.mkdir()
    count, merged = size(150, 5000), 0
    for _ in range(count):
        layout = {"indent": chance.choice([None, 0, 2, "\t"]), "allow_nan": True}
        before = mutation.encode(chance, mutation.spoil(chance, usual, 0.2), 0.3, **layout)
        before = chance.choice([b"", b"\xef\xbb\xbf"]) + before.replace(b"\n", chance.choice([b"\n", b"\r\n"]))
        user.settings.write_bytes(before)
        if invoke("install").exit_code == 0:
            merged += 1
            after = user.settings.read_bytes()
            assert without_ours(after) == without_ours(before), before
            assert after.count(b"hotctx_hook") == len(setup.load(agents.DEFAULT).hooks)
            assert invoke("uninstall").exit_code == 0
        assert user.settings.read_bytes() == before
    assert count / 4 < merged < count
    print(f"{count} settings files, {merged} merged and the rest refused")


def without_ours(data):
    settings = json.loads(data.decode("utf-8-sig").strip() or "{}", parse_constant=str)
    groups = settings.pop("hooks", {}).items()
    theirs = {event: [each for each in found if not re.search("hotctx_hook", str(each))] for event, found in groups}
    return settings, {event: found for event, found in theirs.items() if found}
