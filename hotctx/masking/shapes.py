"""Secrets that their own shape gives away: vendors' tokens and long random strings."""

import re
from collections.abc import Iterator

from hotctx.masking.patterns import Span, compiled, fits, has

_ALNUM, _WORD, _DOTTED, _CAPITALS = "[A-Za-z0-9]", r"[\w-]", r"[\w.-]", "[A-Z0-9]"
# Prefixes, and what follows them.
_FORMATS = (
    ("AKIA ASIA ABIA ACCA A3T", _CAPITALS + "{16,}"),  # AWS
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    ("glpat- glrt- gldt- glptt- glcbt- gloas- glft- glffct- glimt- glagent- glsoat- GR1348941", _DOTTED + "{20,}"),
    ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp-", _DOTTED + "{20,}"),  # Slack
    ("hooks.slack.com/services/ hooks.slack.com/triggers/ hooks.slack.com/workflows/", r"[\w/-]{20,}"),
    ("discord.com/api/webhooks/ discordapp.com/api/webhooks/", r"[\w/-]{40,}"),
    ("sk_live_ sk_test_ rk_live_ rk_test_ sk_prod_ rk_prod_ whsec_", _ALNUM + "{16,}"),  # Stripe
    ("sk-", _WORD + "{20,}"),  # OpenAI, Anthropic and many more
    ("AIza GOCSPX- ya29. 1//0", _DOTTED + "{24,}"),  # Google
    ("npm_ hf_ gsk_ xai- pplx- r8_ lin_api_ ntn_ secret_ sbp_ nfp_", _ALNUM + "{30,}"),
    ("shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_", _ALNUM + "{32,}"),  # Shopify, DigitalOcean
    ("pypi- dckr_pat_ dckr_oat_ hvs. hvb. hvr. glsa_ PMAK- sq0atp- sq0csp- tskey- figd_ sb_secret_", _WORD + "{22,}"),
    ("SG. dp.pt. dp.st. pscale_", _DOTTED + "{40,}"),  # SendGrid, Doppler, PlanetScale
    ("ATATT sntrys_ sntryu_ glc_", r"[\w+/=-]{32,}"),  # Atlassian, Sentry, Grafana
    ("SK key- dapi", "[0-9a-f]{32}(?![0-9a-f])"),  # Twilio, Mailgun, Databricks
    ("pul- sgp_ squ_ sqp_ sqa_ rubygems_ shippo_live_ shippo_test_ rdme_ pnu_ api_org_ CLOJARS_", r"\w{34,}"),
    ("xkeysib- s-s4t2ud- s-s4t2af- HRKU- tk-us- fio-u- fo1_ dnkey- duffel_live_ duffel_test_ sha256~", _WORD + "{40,}"),
    ("dt0c01. .atlasv1. tfp_", _DOTTED + "{56,}"),  # Dynatrace, Terraform, Typeform
    ("p8e- ico-", _ALNUM + "{32,}"),  # Adobe, Infracost
    ("LTAI NRAK- NRII- NRJS- sm_aat_ sm_pat_ sm_sat_", _ALNUM + "{16,}"),  # Alibaba, New Relic, SettleMint
    ("pat", "[A-Za-z0-9.]{79,}"),  # Airtable
    ("pat. sat.", _DOTTED + "{68,}"),  # Harness
    ("EZAK EZTK", _ALNUM + "{54,}"),  # EasyPost
    ("EAAA", _WORD + "{22,}"),  # Square
    ("API-", _CAPITALS + "{26,}"),  # Octopus
    ("A3-", "[A-Z0-9-]{36,}"),  # 1Password
    ("FLWSECK_TEST- FLWSECK-", _WORD + "{12,}"),  # Flutterwave
    ("/IncomingWebhook/", r"[\w/-]{60,}"),  # Microsoft Teams
    (":AA", _WORD + "{32,}"),  # Telegram
    ("AGE-SECRET-KEY-1", _CAPITALS + "{50,}"),
    ("eyJ", _DOTTED + "{30,}"),  # JSON web tokens
)
VENDORS = {prefix: body for prefixes, body in _FORMATS for prefix in prefixes.split()}
_SHORTEST_RANDOM = 28
_RUN = r"[A-Za-z0-9_+/.~:-]{20,}"
_TOKEN_LIKE = r"[A-Za-z0-9]{16}|[A-Za-z0-9][A-Z].{0,100}[A-Z]"  # An unbroken part, or capitals inside words.
_TEMPORARY = ("/tmp/", "/var/folders/", "/Temp/", "/dev/shm/")
# An address up to the id of a document, which its site or the folder before it tells from a key.
_DOCUMENT = (
    r"(?:\b(?:docs|drive|forms|sites|colab|notion|figma|miro|sharepoint|onedrive|1drv|dropbox|box|loom|airtable|canva"
    r"|coda|quip|atlassian|youtube|gist|hackmd|excalidraw|lucid)\.(?![^/]*api)[\w.]+/(?:[^\s?#]*|\S*[?&](?:id|list)=)"
    r"|//\S+/(?:d|docs?|documents?|files?|folders?|pages?|wiki|boards?|design|spreadsheets?|notes?|artifacts?)/)\Z"
)


def find(text: str) -> Iterator[Span]:
    for run in compiled(_RUN).finditer(text):
        if has(_TOKEN_LIKE, run[0]):
            yield from _vendor_tokens(text, run)
            for start, end in _random_strings(run[0]):
                start, end = run.start() + start, run.start() + end
                if not _is_document_id(text, start):
                    yield start, end + text.startswith("=", end) + text.startswith("==", end)


def pieces_of(value: str) -> list[str]:
    return compiled(r"[^_+/.~:=%\s-]+").findall(value)


def is_generated(value: str) -> bool:
    """Whether a machine made this, given some other reason to suspect it. Hashes count; joined words don't."""
    pieces = pieces_of(value)
    is_uuid = [len(piece) for piece in pieces] == [8, 4, 4, 4, 12]
    return is_uuid or any(len(piece) >= 12 and not is_word(piece) for piece in pieces) or _is_noise(value, 16)


def is_word(piece: str) -> bool:
    """Whether a person could have written this: a number, a word or camelCase, with one number in it at most."""
    letters = piece.rstrip("0123456789")
    if len(letters) >= 5 and _count("[0-9][A-Za-z]", letters) > 1:
        return False
    if len(letters) < 5 or letters.islower() or letters.isupper():
        return len(piece) < 20
    return _wordiness(letters) >= 0.5 and _count("[a-z][A-Z]", letters) < len(letters) / 4


def _vendor_tokens(text: str, run: re.Match[str]) -> Iterator[Span]:
    for prefix in filter(run[0].__contains__, VENDORS):
        # A short prefix may be the end of a word, as in "task-", though not of an escape.
        edge = r"(?:(?<![a-z])|(?<=\\[a-z]))" if len(prefix) < 4 and prefix[0].isalpha() else ""
        tokens = compiled(rf"(?a){edge}{re.escape(prefix)}({VENDORS[prefix]})")
        for token in tokens.finditer(text, run.start(), run.end() + len("==")):
            body = token[1].rstrip(".")
            if body.isupper() or has("[a-z][A-Z]", body) or not all(map(is_word, pieces_of(body))):  # Not "sk-learn-…".
                yield token.start(1 if prefix.endswith("/") else 0), token.start(1) + len(body)
    if "-us" in run[0]:  # Mailchimp
        yield from (key.span() for key in compiled(r"[0-9a-f]{32}-us\d+").finditer(text, *run.span()))


def _is_document_id(text: str, start: int) -> bool:
    before = text[max(start - 200, 0) : start]
    return "/" in before and "." in before and has(_DOCUMENT, before) and not has(r"(?:hook|token|key)\S*\Z", before)


def _random_strings(run: str) -> list[Span]:
    """The random parts of a long run, without the words of a path or a name around them."""
    spans = _random_parts(run, in_path="/" in run)
    if not spans or not any(folder in run[:80] for folder in _TEMPORARY):
        return spans
    # Several short random names together look like one long secret, but no base64 has the joiners of both its kinds.
    stretches = [*re.split("[-_.]", run), *re.split("[/+.]", run)]
    return spans if any(_random_parts(stretch, in_path=True) for stretch in stretches) else []


def _random_parts(run: str, *, in_path: bool) -> list[Span]:
    pieces = list(compiled("[A-Za-z0-9]+").finditer(run))
    spans = [piece.span() for piece in pieces if len(piece[0]) >= _SHORTEST_RANDOM and _is_random(piece[0], in_path)]
    # Base64 has joiners of its own, so the pieces are also judged together.
    odd = [piece for piece in pieces if not fits("[A-Za-z][a-z]{2,}", piece[0])]
    if odd and _is_noise(run[odd[0].start() : odd[-1].end()], _SHORTEST_RANDOM):
        spans.append((odd[0].start(), odd[-1].end()))
    return spans


def _is_random(piece: str, in_path: bool) -> bool:
    if fits("(?:0x)?[0-9a-f]+", piece.lower()):
        return len(piece) > 66 and not piece.isdigit() and len(set(piece)) > 8  # Too long for a commit hash.
    if piece.islower() or piece.isupper():  # Caches and temporary folders have such names too.
        return not in_path and len(piece) >= 32 and _count("[0-9][A-Za-z]", piece) >= 4
    return _is_noise(piece, _SHORTEST_RANDOM)


def _is_noise(value: str, least: int) -> bool:
    """Long, in both cases, changing often, with few joiners and few stretches that could be words."""
    if len(value) < least:
        return False
    numbers, joiners = _count("[0-9][A-Za-z]", value), _count("[^A-Za-z0-9]", value)
    changes = _count("[a-z][A-Z]", value) + _count("[A-Z][a-z]", value)
    if not changes or changes + (0 if joiners else numbers) < len(value) / 8 or joiners > len(value) / 6:
        return False
    return _wordiness(value) < (0.6 if numbers > 2 else 0.42) and not all(map(is_word, pieces_of(value)))


def _wordiness(value: str) -> float:
    """The share in runs of three or more small letters: about 0.16 in base64, and 0.7 in camelCase."""
    return sum(map(len, compiled("[a-z]{3,}").findall(value))) / len(value)


def _count(pattern: str, value: str) -> int:
    return len(compiled(pattern).findall(value))
