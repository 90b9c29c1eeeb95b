"""Secrets that their own shape gives away: vendors' tokens and long random strings."""

from __future__ import annotations

DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
ALNUM = LOWER + UPPER + DIGITS
WORD = ALNUM + "_-"
_HEX = DIGITS + "abcdef"
_DOTTED = WORD + "."
_JOINERS = "_-+/.~:"

# Prefixes, the alphabet of what follows, and its least length (for hexadecimal, its exact length).
_FORMATS = (
    ("AKIA ASIA ABIA ACCA", UPPER + DIGITS, 16),  # AWS
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", ALNUM + "_", 20),
    ("glpat- glrt- gldt- glptt- glcbt- gloas-", _DOTTED, 20),  # GitLab
    ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxe. xapp-", _DOTTED, 20),  # Slack
    ("hooks.slack.com/services/ hooks.slack.com/triggers/ hooks.slack.com/workflows/", WORD + "/", 20),
    ("discord.com/api/webhooks/ discordapp.com/api/webhooks/", WORD + "/", 40),
    ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", ALNUM, 16),  # Stripe
    ("sk-", WORD, 20),  # OpenAI, Anthropic and many more
    ("AIza GOCSPX- ya29. 1//0", _DOTTED, 24),  # Google
    ("npm_ hf_ gsk_ xai- pplx- r8_ lin_api_ ntn_ secret_ sbp_ nfp_", ALNUM, 30),
    ("shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_", ALNUM, 32),  # Shopify, DigitalOcean
    ("pypi- dckr_pat_ dckr_oat_ hvs. hvb. hvr. glsa_ PMAK- sq0atp- sq0csp- tskey- figd_ sb_secret_", WORD, 22),
    ("SG. dp.pt. dp.st. pscale_", _DOTTED, 40),  # SendGrid, Doppler, PlanetScale
    ("ATATT sntrys_ sntryu_ glc_", WORD + "+/=", 32),  # Atlassian, Sentry, Grafana
    ("SK key- dapi", _HEX, 32),  # Twilio, Mailgun, Databricks
    (":AA", WORD, 32),  # Telegram
    ("AGE-SECRET-KEY-1", UPPER + DIGITS, 50),
    ("eyJ", _DOTTED, 30),  # JSON web tokens
)
VENDORS = {prefix: (alphabet, length) for prefixes, alphabet, length in _FORMATS for prefix in prefixes.split()}
_SHORTEST_TOKEN = 20
_SHORTEST_RANDOM = 28


def _table(classes: dict[str, str]) -> bytes:
    table = bytearray(b" " * 256)
    for symbol, chars in classes.items():
        for code in chars.encode():
            table[code] = ord(symbol)
    return bytes(table)


_IN_RUN = _table({"x": ALNUM + _JOINERS})
_CLASSES = _table({"a": LOWER, "A": UPPER, "0": DIGITS})
_ONLY_LOWER = _table({"a": LOWER})
_SPLIT = str.maketrans(_JOINERS + "=%", " " * (len(_JOINERS) + 2))


def skip(text: str, at: int, chars: str) -> int:
    """Where the run of `chars` that starts here ends."""
    while (piece := text[at : at + 64]) and not (rest := piece.lstrip(chars)):
        at += len(piece)
    return at + len(piece) - len(rest) if piece else at


def long_runs(text: str) -> list[tuple[int, int]]:
    """The stretches that could hold a token. Prose has few."""
    shape = text.encode("ascii", "replace").translate(_IN_RUN) + b" "
    runs, end, least = [], 0, b"x" * _SHORTEST_TOKEN
    while (start := shape.find(least, end)) >= 0:
        end = shape.find(b" ", start)
        runs.append((start, end))
    return runs


def vendor_token(text: str, at: int, prefix: str) -> tuple[int, int] | None:
    alphabet, length = VENDORS[prefix]
    body = at + len(prefix)
    before = text[max(at - 2, 0) : at]
    if len(prefix) < 4 and prefix[0].isalpha() and before[-1:] in tuple(LOWER) and before[0] != "\\":
        return None  # The end of a word, as in "task-", rather than of an escape.
    sample = text[body : body + 100]
    sample = sample[: len(sample) - len(sample.lstrip(alphabet))]
    if len(sample) < length or (alphabet == _HEX and len(sample) > length):
        return None
    pieces = sample.translate(_SPLIT).split()
    if LOWER in alphabet and b"aA" not in _shape(sample) and all(map(_is_word, pieces)):
        return None  # A name, as in "sk-learn-upgrade".
    token = text[body : skip(text, body, alphabet)].rstrip(".")
    return (body if prefix.endswith("/") else at), body + len(token)


def is_generated(value: str) -> bool:
    """Whether a machine made this, given some other reason to suspect it. Hashes count; joined words don't."""
    pieces = value.translate(_SPLIT).split()
    is_uuid = [len(piece) for piece in pieces] == [8, 4, 4, 4, 12]
    return is_uuid or any(len(piece) >= 12 and not _is_word(piece) for piece in pieces) or _is_noise(value, 16)


def random_strings(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The random parts of a long run, without the words of a path or a name around them."""
    run = text[start:end]
    pieces = run.translate(_SPLIT).split(" ") if len(run) >= _SHORTEST_RANDOM else []
    if not pieces or (run.islower() and max(map(len, pieces)) < _SHORTEST_RANDOM):
        return []
    spans, odd, at, in_path = [], [], start, "/" in run
    for piece in pieces:
        if len(piece) >= _SHORTEST_RANDOM and _is_random(piece, in_path):
            spans.append((at, at + len(piece)))
        if piece and not (len(piece) > 2 and piece.isalpha() and piece[1:].islower()):
            odd += [at, at + len(piece)]
        at += len(piece) + 1
    # Base64 has joiners of its own, so the pieces are also judged together.
    if odd and _is_noise(text[odd[0] : odd[-1]], _SHORTEST_RANDOM):
        spans.append((odd[0], odd[-1]))
    return [(first, skip(text, last, "=")) for first, last in spans]


def _is_random(piece: str, in_path: bool) -> bool:
    if not piece.lower().removeprefix("0x").strip(_HEX):
        return len(piece) > 66 and not piece.isdigit() and len(set(piece)) > 8  # Too long for a commit hash.
    if piece.islower() or piece.isupper():  # Caches and temporary folders have such names too.
        return not in_path and len(piece) >= 32 and _shape(piece.lower()).count(b"0a") >= 4
    return _is_noise(piece, _SHORTEST_RANDOM)


def _is_noise(value: str, least: int) -> bool:
    """Long, in both cases, changing often, with few joiners and few stretches that could be words."""
    if len(value) < least:
        return False
    shape = _shape(value)
    numbers, joiners = shape.count(b"0a") + shape.count(b"0A"), shape.count(b" ")
    changes = shape.count(b"aA") + shape.count(b"Aa")
    if not changes or changes + (0 if joiners else numbers) < len(value) / 8 or joiners > len(value) / 6:
        return False
    wordy = _wordiness(value) >= (0.6 if numbers > 2 else 0.42)
    return not wordy and not all(map(_is_word, value.translate(_SPLIT).split()))


def _is_word(piece: str) -> bool:
    """Whether a person could have written this: a number, a word or camelCase, with one number in it at most."""
    letters = piece.rstrip(DIGITS)
    shape = _shape(letters)
    if len(letters) < 5:
        return len(piece) < 20
    if shape.count(b"0a") + shape.count(b"0A") > 1:
        return False
    if letters.islower() or letters.isupper():
        return len(piece) < 20
    return _wordiness(letters) >= 0.5 and shape.count(b"aA") < len(letters) / 4


def _shape(value: str) -> bytes:
    return value.encode("ascii", "replace").translate(_CLASSES)


def _wordiness(value: str) -> float:
    """The share in runs of three or more small letters: about 0.16 in base64, and 0.7 in camelCase."""
    runs = value.encode("ascii", "replace").translate(_ONLY_LOWER).split()
    return sum(len(run) for run in runs if len(run) > 2) / len(value)
