"""What identifies a repository across machines."""

import os
import re

from hotctx.core.state.checkout import Checkout

_HOSTED = re.compile(r"[a-z][a-z+]*://(?:.*@)?([^/:]+)(?::\d*)?/(.*)|(?:[^/]*@)?([^/:]+):(?!//)(.*)")


def repository_of(checkout: Checkout) -> str | None:
    """Its remote as `host/owner/name`: the same over ssh and https, and without credentials. None if it has none."""
    url = checkout.remote()
    if not url:
        return None
    if hosted := _HOSTED.fullmatch(url.lower()):
        name = "/".join(part.strip("/") for part in hosted.groups() if part)
    else:
        name = os.path.normpath(os.path.join(checkout.root, url.removeprefix("file://")))
    return name.removesuffix(".git").rstrip("/")
