"""Secrets that their own shape gives away: vendors' tokens, long random strings and private keys."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import ALNUM, DIGITS, LOWER, UPPER, WORD, Span, at_each, shape_of
from hotctx.masking.randomness import HEX, is_word, pieces_of, random_strings, skip

_DOTTED = WORD + "."
# Prefixes, the alphabet of what follows, and its least length (for hexadecimal, its exact length).
_FORMATS = (
    ("AKIA ASIA ABIA ACCA A3T", UPPER + DIGITS, 16),  # AWS
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", ALNUM + "_", 20),
    ("glpat- glrt- gldt- glptt- glcbt- gloas- glft- glffct- glimt- glagent- glsoat- GR1348941", _DOTTED, 20),  # GitLab
    ("xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp-", _DOTTED, 20),  # Slack
    ("hooks.slack.com/services/ hooks.slack.com/triggers/ hooks.slack.com/workflows/", WORD + "/", 20),
    ("discord.com/api/webhooks/ discordapp.com/api/webhooks/", WORD + "/", 40),
    ("sk_live_ sk_test_ rk_live_ rk_test_ sk_prod_ rk_prod_ whsec_", ALNUM, 16),  # Stripe
    ("sk-", WORD, 20),  # OpenAI, Anthropic and many more
    ("AIza GOCSPX- ya29. 1//0", _DOTTED, 24),  # Google
    ("npm_ hf_ gsk_ xai- pplx- r8_ lin_api_ ntn_ secret_ sbp_ nfp_", ALNUM, 30),
    ("shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_", ALNUM, 32),  # Shopify, DigitalOcean
    ("pypi- dckr_pat_ dckr_oat_ hvs. hvb. hvr. glsa_ PMAK- sq0atp- sq0csp- tskey- figd_ sb_secret_", WORD, 22),
    ("SG. dp.pt. dp.st. pscale_", _DOTTED, 40),  # SendGrid, Doppler, PlanetScale
    ("ATATT sntrys_ sntryu_ glc_", WORD + "+/=", 32),  # Atlassian, Sentry, Grafana
    ("SK key- dapi", HEX, 32),  # Twilio, Mailgun, Databricks
    ("pul- sgp_ squ_ sqp_ sqa_ rubygems_ shippo_live_ shippo_test_ rdme_ pnu_ api_org_ CLOJARS_", ALNUM + "_", 34),
    ("xkeysib- s-s4t2ud- s-s4t2af- HRKU- tk-us- fio-u- fo1_ dnkey- duffel_live_ duffel_test_ sha256~", WORD, 40),
    ("dt0c01. .atlasv1. tfp_", _DOTTED, 56),  # Dynatrace, Terraform, Typeform
    ("p8e- ico-", ALNUM, 32),  # Adobe, Infracost
    ("LTAI NRAK- NRII- NRJS- sm_aat_ sm_pat_ sm_sat_", ALNUM, 16),  # Alibaba, New Relic, SettleMint
    ("pat", ALNUM + ".", 79),  # Airtable
    ("pat. sat.", _DOTTED, 68),  # Harness
    ("EZAK EZTK", ALNUM, 54),  # EasyPost
    ("EAAA", WORD, 22),  # Square
    ("API-", UPPER + DIGITS, 26),  # Octopus
    ("A3-", UPPER + DIGITS + "-", 36),  # 1Password
    ("FLWSECK_TEST- FLWSECK-", WORD, 12),  # Flutterwave
    ("/IncomingWebhook/", WORD + "/", 60),  # Microsoft Teams
    (":AA", WORD, 32),  # Telegram
    ("AGE-SECRET-KEY-1", UPPER + DIGITS, 50),
    ("eyJ", _DOTTED, 30),  # JSON web tokens
)
VENDORS = {prefix: (alphabet, length) for prefixes, alphabet, length in _FORMATS for prefix in prefixes.split()}


def in_runs(text: str, runs: list[Span]) -> Iterator[Span]:
    for start, end in runs:
        yield from random_strings(text, start, end)
    joined = " ".join(text[start:end] for start, end in runs)  # Spares a search of the whole text for every vendor.
    yield from at_each(_vendor_token, text, text, [prefix for prefix in VENDORS if prefix in joined])
    if "-us" in joined:
        yield from at_each(_mailchimp_key, text, text, ["-us"])


def private_keys(text: str, lowered: str) -> Iterator[Span]:
    yield from at_each(_key_block, text, lowered, ["----begin ", "---- begin "])
    yield from at_each(_putty_key, text, text, ["Private-Lines: "])


def _vendor_token(text: str, at: int, prefix: str) -> Span | None:
    alphabet, length = VENDORS[prefix]
    body = at + len(prefix)
    before = text[max(at - 2, 0) : at]
    if len(prefix) < 4 and prefix[0].isalpha() and before[-1:] in tuple(LOWER) and before[0] != "\\":
        return None  # The end of a word, as in "task-", rather than of an escape.
    sample = text[body : body + 100]
    sample = sample[: len(sample) - len(sample.lstrip(alphabet))]
    if len(sample) < length or (alphabet == HEX and len(sample) > length):
        return None
    if LOWER in alphabet and b"aA" not in shape_of(sample) and all(map(is_word, pieces_of(sample))):
        return None  # A name, as in "sk-learn-upgrade".
    token = text[body : skip(text, body, alphabet)].rstrip(".")
    return (body if prefix.endswith("/") else at), body + len(token)


def _mailchimp_key(text: str, at: int, suffix: str) -> Span | None:
    end = skip(text, at + len(suffix), DIGITS)
    return (at - 32, end) if at >= 32 and not text[at - 32 : at].strip(HEX) and end > at + len(suffix) else None


def _key_block(text: str, at: int, trigger: str) -> Span | None:
    """A private key, to its last line or, without one, as far as its lines look like a key's."""
    label, dashes, _ = text[at + len(trigger) : at + 80].partition("----")
    if "PRIVATE KEY" not in label or not dashes or not text.startswith(trigger.upper(), at):
        return None
    end = position = skip(text, at + len(trigger) + len(label), "-")
    following = text.find(trigger.upper(), end)
    limit = following if following >= 0 else len(text)
    start = at - (text[at - 1 : at] == "-")
    if (close := text.find(trigger.upper().replace("BEGIN", "END"), end, limit)) >= 0:
        last = text.find("----", close + 8, close + 80)
        return start, skip(text, last, "-") if last >= 0 else close + 8
    for line in text[end:limit].replace("\\r", "  ").replace("\\n", " \n").split("\n"):
        in_header = line.lstrip().startswith(("Proc-Type:", "DEK-Info:", "Version:", "Comment:"))
        body = line.strip(" \t\r>\"'+,")
        stop = len(line) if in_header else skip(line, skip(line, 0, " \t>\"'"), ALNUM + "+/=")
        while len(line[stop : stop + 17].lstrip(" ")) == 16 and skip(line, stop + 1, ALNUM + "+/=") > stop + 16:
            stop = skip(line, stop + 1, ALNUM + "+/=")  # Lines that were joined with spaces.
        whole = not line[stop:].strip(" \t\r\"'+,")
        if body and (whole or stop >= 16):
            end = position + stop
        if not whole:
            break
        position += len(line) + 1
    return (start, end) if end > at + len(trigger) + len(label) + 5 else None


def _putty_key(text: str, at: int, trigger: str) -> Span | None:
    start = end = skip(text, at + len(trigger), DIGITS + "\r\n")
    while (following := skip(text, (line := skip(text, end, "\r\n")), ALNUM + "+/=")) - line >= 16:
        end = following
    return (start, end) if end > start else None
