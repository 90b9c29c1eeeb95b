"""Good input, spoilt at random."""

import json

PIECES = [
    *("", " ", "\n", "\r\n", "\t", "\0", "\x1b[2J", "\u2028", "\ud83d", "\udce9", "🧑‍🚀", "認証を直して。", "İß", "…"),
    *(
        "Decision: ",
        "\nBlocker: ",
        "\nNext: ",
        "```",
        "~~~",
        "<a-b>",
        "</a-b>",
        "<",
        "**",
        "> ",
        "1. ",
        "?",
        ". ",
        ": ",
    ),
    *("'", '"', "\\", "<<EOF\n", "\nEOF\n", "$(", ")", " && ", "git commit -m ", "git ", "rm ", "mv a ", "cd ", "#"),
    *("../", "/", "@~/x", "a.py", "password=", "://", "-----BEGIN PRIVATE KEY-----", "*** Add File: ", "/opsx:apply "),
    *(
        "Add retries to the sender",
        "use tabs instead of spaces",
        "From now on, always ",
        "option B",
        "ok",
        "2",
        "never ",
    ),
    *("openspec/changes/x/tasks.md", "What was I working on?", "<|endoftext|>", "NEAR(", " OR ", "*"),
]
ODDITIES = [None, True, 0, -1, 1e308, 10**30, float("nan"), [], {}, [[]], [None], {"": {}}, "9999-99-99T00:00:00Z"]


def text(chance):
    return "".join(chance.choices(PIECES, k=chance.choice([1, 2, 5, 12, 40]))) * chance.choice([1, 1, 1, 1, 30])


def spoil(chance, value, rate=0.12):
    """A JSON value with some of its parts dropped, or replaced by text or by another type."""
    if chance.random() < rate / 4:
        return chance.choice(ODDITIES)
    if isinstance(value, dict):
        return {key: spoil(chance, item, rate) for key, item in value.items() if chance.random() > rate / 4}
    if isinstance(value, list):
        return [spoil(chance, item, rate) for item in value]
    if isinstance(value, str) and chance.random() < rate * (6 if " " in value else 1):
        return chance.choice(["", value]) + text(chance)
    return value


def encode(chance, value, rate=0.05, **options):
    """As JSON, now and then with a few bytes cut out or put in."""
    data = json.dumps(value, ensure_ascii=chance.random() < 0.5, **options).encode("utf-8", "surrogatepass")
    if chance.random() < rate:
        at = chance.randrange(len(data))
        stray = chance.choice([b"", b",", b"}", b"]", b'"', b"\\", b"\xff", b"\0", b"//", b"/*", b"\r\n"])
        data = data[:at] + stray + data[at + chance.choice([0, 1, 5, len(data)]) :]
    return data
