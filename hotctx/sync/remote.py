"""What identifies a repository across machines."""

import os
import re

from hotctx.errors import HotctxError
from hotctx.project import git
from hotctx.project.checkout import Checkout
from hotctx.store.config import Settings
from hotctx.system import fsutil

_HOST = r"(\[[0-9a-f]*:[0-9a-f:.]*\]|[^/:]+)"  # An IPv6 address stands in brackets.
_HOSTED = re.compile(rf"[a-z][a-z+]*://(?:.*@)?{_HOST}(?::\d*)?/(.*)|(?:[^/]*@)?{_HOST}:(?!//)(.*)")
_URL_SETTING = re.compile(r"remote\.(.+)\.url")
# Hosts that give one repository several addresses. Each is rewritten in turn, towards the usual one.
_SPELLINGS = (
    (r"^(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)/", r"\1/"),
    (r"^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/([^/]+/[^/]+)/", r"dev.azure.com/\1/_git/"),
    (r"^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?", r"dev.azure.com/\1/"),
    (r"^(dev\.azure\.com/[^/]+)/_git/([^/]+)$", r"\1/\2/_git/\2"),
    # Bitbucket Server has `scm` in front over https alone. On GitLab that would be a group.
    (r"^((?![^/]*gitlab)[^/]+)/(?:bitbucket/|stash/)?scm/([^/]+/[^/]+)$", r"\1/\2"),
    (" ", "%20"),
)


def repository_of(checkout: Checkout, settings: Settings) -> str:
    """The hash of its name. Empty if it has none."""
    if chosen := settings["repository"].strip():
        is_address = _hosted_name(chosen) or chosen.startswith(("/", "file://"))
        return fsutil.digest(name_of(chosen, checkout) if is_address else _usual(_bare(chosen.lower())))
    url = url_of(checkout)
    return fsutil.digest(name_of(url, checkout)) if url else ""


def url_of(checkout: Checkout) -> str | None:
    return next(iter(urls_of(checkout)), None)


def urls_of(checkout: Checkout) -> list[str]:
    """Those of `origin`, or else of the first remote. Git fetches from the first."""
    if not checkout.git_dir:
        return []
    try:
        remotes = [found[1] for name in git.setting_names(checkout) if (found := _URL_SETTING.fullmatch(name))]
        if not remotes and not checkout.remote():
            return []
        remote = "origin" if "origin" in remotes or not remotes else remotes[0]
        return git.run(checkout, "remote", "get-url", "--all", "--", remote).splitlines()
    except HotctxError as error:
        raise HotctxError(
            f"the project's remote is unknown, since {error}."
            " Mend that, or name it: `hotctx config --project repository URL`"
        ) from None


def name_of(url: str, checkout: Checkout) -> str:
    """As `host/owner/name`: the same over ssh and https, and without credentials."""
    return _usual(plain_name(url, checkout))


def _usual(name: str) -> str:
    for pattern, usual in _SPELLINGS if not os.path.isabs(name) else ():
        name = re.sub(pattern, usual, name)
    return name


def plain_name(url: str, checkout: Checkout) -> str:
    """As the URL spells it."""
    return _hosted_name(url) or _bare(os.path.normpath(os.path.join(checkout.root, url.removeprefix("file://"))))


def _hosted_name(url: str) -> str | None:
    """None for a folder."""
    hosted = _HOSTED.fullmatch(url.lower())
    return _bare("/".join(part.strip("/") for part in hosted.groups() if part)) if hosted else None


def _bare(name: str) -> str:
    return name.removesuffix(".git").rstrip("/")
