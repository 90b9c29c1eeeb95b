"""Made-up credentials of every kind, in every field and across every cut. None may reach the disk."""

import json

from click.testing import CliRunner

from hotctx import capture
from hotctx.capture import prose
from hotctx.cli.group import hotctx
from tests.support import rich_session
from tests.support.credentials import credentials, survives

# From the start of a text, or from its end.
CUTS = (capture.MAX_LINE, prose.MAX_CHARS // 2, prose._WINDOW)


def invoke(*arguments):
    CliRunner().invoke(hotctx, [str(argument) for argument in arguments], catch_exceptions=False)


def filler(length):
    return ("and so on " * length)[: max(length - 1, 0)]


def test_in_every_field(user, run_hook, chance, size):
    kinds = credentials(chance.randrange(10**6))
    assert len(kinds) >= 30
    for kind, text, secret in chance.sample(kinds, size(8, len(kinds))):
        session = user.session(id=text)
        session.transcript = user.folder / f"{text}.jsonl"
        for payload in rich_session.payloads(session, f"{text} "):
            run_hook(json.dumps(payload).encode())
        run_hook(json.dumps({"hook_event_name": text}).encode()[:-1])
        invoke("import", rich_session.transcript(user.folder / f"{kind}.jsonl", user.repo, f"{text} ").path)
        for command in ("task", "decide", "block", "next", "remember"):
            invoke(command, "--", f"Use {text}")
        (user.folder / "facts.md").write_text(f"- The key is {text}\n")
        invoke("ingest", user.folder / "facts.md")
        stored = user.stored().decode(errors="replace")
        assert "[redacted]" in stored
        assert not survives(secret, stored, 12), kind
        invoke("clear", "--yes")
    print(f"{size(8, len(kinds))} kinds")


def test_across_every_cut(user, run_hook, chance, size):
    kinds = credentials(chance.randrange(10**6))
    for kind, text, secret in chance.sample(kinds, size(15, len(kinds))):
        session = user.session()
        middle = text.index(secret[:8]) + min(len(secret) // 2, 20)
        for cut in CUTS:
            near, far = filler(cut - middle), filler(2 * cut + 3000)
            for long in (f"{near} {text}\n{far}", f"{far}\n{text}\n{filler(cut - len(text) + middle)}"):
                run_hook(json.dumps(session.payload("UserPromptSubmit", prompt=long)).encode())
                todo = {"tool_name": "TaskCreate", "tool_input": {"subject": long}}
                run_hook(json.dumps(session.payload("PostToolUse", **todo)).encode())
        assert not survives(secret, user.stored().decode(errors="replace"), 12), kind


def test_ordinary_text_hashes_and_paths_survive(user, run_hook, chance):
    commit = "".join(chance.choices("0123456789abcdef", k=40))
    path = "src/main/java/com/example/AccessTokenRefreshService2.java"
    text = f"Rotate the API key handling in {path}, which broke in {commit}"
    run_hook(json.dumps(user.session().payload("UserPromptSubmit", prompt=text)).encode())
    assert text.encode() in user.stored()
