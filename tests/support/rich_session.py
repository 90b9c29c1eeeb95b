"""One session that uses every field that hotctx reads, as payloads and as a transcript."""

from tests.support.transcripts import Transcript


def tool_calls(folder, text):
    """(name, input, response), with `text` wherever free text may stand."""
    question = {"question": f"Which {text}?", "header": text, "options": [{"label": text, "description": text}]}
    return [
        ("Write", {"file_path": f"{folder}/src/{text}/a.py", "content": text}, {"type": "create"}),
        ("Read", {"file_path": f"{folder}/openspec/changes/{text}/tasks.md"}, {"file": {"content": text}}),
        ("Bash", {"command": f"git commit -F - <<'EOF'\nFix {text}\nEOF"}, {"stdout": text}),
        ("AskUserQuestion", {"questions": [question]}, {"answers": {question["question"]: text}}),
        ("ExitPlanMode", {"plan": f"# Plan {text}\n\n## Decisions\n- {text}"}, {}),
        ("TodoWrite", {"todos": [{"content": text, "status": "in_progress"}]}, {}),
        ("TaskCreate", {"subject": text}, {"task": {"id": "1"}}),
        ("Skill", {"skill": "sdd-apply", "args": text}, {}),
        ("mcp__engram__mem_save", {"title": text, "content": text}, {"content": '{"id": 7}'}),
    ]


def prompt(text):
    return f"Add retries with {text}\nFrom now on, always use {text}\nDecision: Take {text}"


def reply(text):
    return f"I chose {text}\nDecision: Keep {text}\nBlocker: Lacking {text}\nNext: Try {text}\nShould I use {text} ?"


def payloads(session, text):
    calls = tool_calls(session.cwd, text)
    return [
        session.payload("SessionStart", source="startup"),
        session.payload("UserPromptSubmit", prompt=prompt(text)),
        *(session.payload("PostToolUse", tool_name=a, tool_input=b, tool_response=c) for a, b, c in calls),
        session.payload("PostToolUseFailure", tool_name="Bash", tool_input={"command": text}, error=text),
        session.payload("Stop", last_assistant_message=reply(text)),
        session.payload("SessionEnd", reason="clear"),
    ]


def transcript(path, folder, text):
    written = Transcript(path, folder, at=1_700_000_000).user(prompt(text))
    for name, arguments, response in tool_calls(folder, text):
        written.tool(name, arguments, toolUseResult=response)
    written.queue("enqueue", f"Also add {text}").queue("remove")
    written.reject("Edit", {"file_path": "a.py"}, f"Use {text} instead").agent(reply(text))
    written.add("system", subtype="away_summary", content=f"We were adding {text}")
    return written.add("cost-state", totalCostUSD=0.5, modelUsage={"m": {"inputTokens": 10}})
