import io
import json

import pytest

from hotctx.agents.transcripts import claude_fates


def transcript(*links):
    """Each link is a prompt and the prompt whose reply it follows."""
    records = []
    for second, (name, follows) in enumerate(links):
        shared = {"timestamp": f"2026-01-01T00:00:{second:02}Z", "sessionId": "s"}
        parent = follows and f"{follows}-reply"
        records.append({**shared, "type": "user", "uuid": name, "parentUuid": parent, "message": {"content": name}})
        records.append({**shared, "type": "assistant", "uuid": f"{name}-reply", "parentUuid": name})
    return io.BytesIO("".join(json.dumps(record) + "\n" for record in records).encode())


@pytest.mark.parametrize(
    ("links", "rewound"),
    [
        ([("a", None), ("b", "a"), ("c", "b")], ""),
        ([("a", None), ("b", "a"), ("c", "b"), ("d", "a"), ("e", "a")], "bcd"),
        ([("a", None), ("b", "a"), ("a", None), ("b", "a"), ("c", "b")], ""),  # Records that are written again.
        ([("a", None), ("b", "a"), ("c", "a"), ("d", "b"), ("e", "c"), ("f", "d")], ""),  # Two terminals.
    ],
)
def test_what_counts_as_rewound(links, rewound):
    sent = claude_fates.sent(transcript(*links), 0, 0)
    assert "".join(each.text for each in sent if each.fate == "rewound") == rewound
