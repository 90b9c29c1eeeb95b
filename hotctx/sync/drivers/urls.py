"""Servers' URLs, whose passwords must show nowhere."""

import re
from urllib.parse import unquote

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.text.strings import one_line

_HIDDEN = "[redacted]"
# Wider than any parser's reading, since a mistyped URL is the one that gets shown.
_BEFORE_HOST = re.compile(r":(?!//)(.+)@", re.DOTALL)
_PARAMETER = re.compile(r"password\s*=\s*('(?:\\.|[^'])*'?|[^&]+)", re.IGNORECASE)


def shown(url: str) -> str:
    hidden = {index for start, end in _password_spans(url) for index in range(start, end)}
    kept = (char if index not in hidden else _HIDDEN * (index - 1 not in hidden) for index, char in enumerate(url))
    return one_line("".join(kept)) if hidden else one_line(mask(url))


def check(url: str, setting: str, *schemes: str) -> None:
    """Refuse what a driver would misread: it would look a piece of the password up as a host, and quote it."""
    scheme, _, rest = url.partition("://")
    if scheme not in schemes:
        raise HotctxError(f"{setting} must start with {' or '.join(f'{each}://' for each in schemes)}")
    if re.search(r"[@/?#\[\]\s]|%(?![0-9A-Fa-f]{2})", rest.rpartition("@")[0]):
        raise HotctxError(
            f"{setting} is ambiguous: percent-encode any @ / ? # [ ] % or space in its user and password, as %40 for @"
        )


def failure(server: str, url: str, error: BaseException | str) -> HotctxError:
    cause = str(error) or type(error).__name__
    for start, end in _password_spans(url):
        for spelling in (url[start:end], unquote(url[start:end])):
            cause = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", _HIDDEN, cause)
    first_line = cause.partition("\n")[0]  # The rest may quote a row.
    return HotctxError(f"{server} at {shown(url)} failed: {one_line(first_line)}")


def _password_spans(url: str) -> list[tuple[int, int]]:
    return [match.span(1) for pattern in (_BEFORE_HOST, _PARAMETER) for match in pattern.finditer(url)]
