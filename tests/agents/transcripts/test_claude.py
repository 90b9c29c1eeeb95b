import pytest

from hotctx.agents.transcripts.base import cursor_at
from hotctx.agents.transcripts.claude import ClaudeTranscript
from tests.support.transcripts import Transcript

START = 1_750_000_000


@pytest.fixture
def past(tmp_path):
    return Transcript(tmp_path / "past.jsonl", at=START)


def events(past, cursor=None):
    with past.path.open("rb") as file:
        return list(ClaudeTranscript(file, cursor or cursor_at(0)))


def told(past):
    return [(event["kind"], event.get("text", event.get("path"))) for event in events(past)[:-1]]


def test_a_turn_has_remarks_and_ends_with_a_reply(past):
    past.user("Add a cart").agent("Looking.").write("cart.py").agent("Added.", id="m").agent("More?", id="m")
    path = "/home/dev/code/shop/cart.py"
    assert told(past) == [("prompt", "Add a cart"), ("remark", "Looking."), ("file", path), ("reply", "Added.\nMore?")]
    assert events(past)[0] == {"kind": "prompt", "text": "Add a cart", "at": START + 1, "branch": "main"}


def test_an_interrupted_turn_has_no_reply(past):
    past.user("Add a cart").agent("First I").user("[Request interrupted by user]")
    assert told(past) == [("prompt", "Add a cart"), ("remark", "First I")]


def test_injected_and_unknown_records_give_nothing(past):
    text = "Decision: use the old cart"
    past.add("attachment", attachment={"type": "hook_additional_context", "content": [text]})
    past.add("api-request-blob", message={"role": "user", "content": text})
    past.user(text, isMeta=True).user(text, isCompactSummary=True).user(text, isSidechain=True)
    past.agent(text, isSidechain=True).agent(text, isApiErrorMessage=True).agent("No response requested.")
    past.user(f"<bash-stdout>{text}</bash-stdout>").user(f"<local-command-stdout>{text}</local-command-stdout>")
    past.tool("WebFetch", {}, text).add("summary", summary=text)
    past.add("user", message=text).add("assistant", message=None, timestamp=7).add(["user"])
    assert told(past) == []


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("<task-notification>done</task-notification>\nRead the output file", {}),
        ('<teammate-message teammate_id="a">Use tabs</teammate-message>', {}),
        ("Operation stopped by hook: no", {}),
        ("Tool loaded.", {}),
        ("Check the deploy", {"promptSource": "system"}),
        ("Check the deploy", {"origin": {"kind": "task-notification"}}),
    ],
)
def test_a_machine_begins_a_turn_but_says_nothing(past, text, fields):
    assert told(past.user(text, **fields)) == [("prompt", "")]


def test_only_commands_that_reach_the_model_are_prompts(past):
    past.user("<command-name>/model</command-name><command-args>opus</command-args>")
    past.user("<local-command-stdout>Set</local-command-stdout>")
    past.user(
        "<command-message>fix</command-message>\n<command-name>/fix</command-name><command-args>12</command-args>"
    )
    past.user("Fix issue 12, carefully", isMeta=True).agent("Fixed.").user("<command-name>/exit</command-name>")
    assert told(past) == [("prompt", "/fix 12"), ("reply", "Fixed.")]


def test_each_queued_message_counts_once(past):
    past.queue("enqueue", "Own turn").queue("dequeue").user("Own turn")
    past.queue("enqueue", '{"task_id":"a"}').queue("enqueue", "Old client").queue("remove").queue("remove")
    past.queue("enqueue", "New client").queue("remove", "New client")
    past.add("attachment", attachment={"type": "queued_command", "prompt": "New client", "commandMode": "prompt"})
    past.queue("enqueue", "Taken back").queue("popAll").queue("remove")
    assert [(event["text"], event.get("source")) for event in events(past)[:-1]] == [
        ("Own turn", None),
        ("Old client", "queued"),
        ("New client", "queued"),
    ]


def test_a_rejected_call_gives_only_what_the_user_said(past):
    past.reject("Write", {"file_path": "/a.py"}, "Keep it in cart.py").reject("Bash", {"command": "git commit -m x"})
    past.reject("AskUserQuestion", {}, "The user wants to clarify these questions.")
    past.reject("ExitPlanMode", {"plan": "# Cart"})
    assert told(past) == [("feedback", "Keep it in cart.py"), ("plan", "# Cart")]
    assert events(past)[1]["status"] == "rejected"


@pytest.mark.parametrize("prefix", ["User has answered your questions:", "Your questions have been answered:"])
def test_answers_are_read_from_the_text_where_there_is_nothing_else(past, prefix):
    past.tool("AskUserQuestion", {}, f'{prefix} "Store?"="Redis", "Expiry?"="One day". You can now continue.')
    assert [(event["question"], event["text"]) for event in events(past)[:-1]] == [
        ("Store?", "Redis"),
        ("Expiry?", "One day"),
    ]


def test_usage_counts_each_message_once_however_the_reading_is_split(past):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 70, "output_tokens": 1}
    cursor = events(past.user("Go").agent("One", id="a", usage=usage))[-1]["cursor"]
    past.agent("Two", id="a", usage={**usage, "output_tokens": 5}).agent("Three", id="b", usage=usage)
    past.add("cost-state", totalCostUSD=0.25)
    for last in (events(past)[-1], events(past, cursor)[-1]):
        assert (last["tokens"], last["input"], last["cached"], last["usd"]) == (206, 200, 140, 0.25)


def test_what_the_clients_own_model_wrote_is_read(past):
    summary = "7. Pending Tasks:\n   None\n\n8. Current Work:\n   The cart adds up.\n\n9. Next Step:\n   Tax"
    past.user("Add a cart").add("ai-title", aiTitle="Shopping cart").add("ai-title", aiTitle="Shopping cart")
    past.user(summary, isCompactSummary=True)
    past.add("system", subtype="away_summary", content="Adding a cart. (turn off recaps in /config)")
    for name in ("recap", "cost"):
        past.add("system", subtype="local_command", content=f"<command-name>/{name}</command-name>")
        past.add("system", subtype="local_command", content=f"<local-command-stdout>A {name}.</local-command-stdout>")
    assert [(kind, text.strip()) for kind, text in told(past)[1:]] == [
        ("title", "Shopping cart"),
        *(("summary", text) for text in ("The cart adds up.", "Adding a cart.", "A recap.")),
    ]
