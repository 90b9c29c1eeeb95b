"""How the checkout has changed since a snapshot was taken."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.model import Snapshot
    from hotctx.core.state.checkout import Checkout

    Change = tuple[str, str]  # Fixed words, and the names that they are about.

OTHER_BRANCH = "now on another branch"
NEW_COMMITS = "new commits since"
FILE_GONE = "a listed file is gone"


def since(snapshot: Snapshot, checkout: Checkout) -> list[Change]:
    origin, (branch, head) = snapshot["origin"], checkout.position()
    changes = []
    if origin["branch"] and branch != origin["branch"]:
        changes.append((OTHER_BRANCH, branch or "detached"))
    elif origin["head"] is not None and head and head != origin["head"]:
        changes.append((NEW_COMMITS, ""))
    paths = [file["path"] for file in snapshot["hot_cache"]["working_files"]]
    gone = [path for path in paths if not _may_exist(checkout.root, path)]
    if gone:
        changes.append((FILE_GONE, ", ".join(gone)))
    return changes


def _may_exist(root: str, path: str) -> bool:
    # As bytes, since the locale may be unable to spell the name. A masked name can't be looked up at all.
    return "[redacted]" in path or os.path.lexists(os.path.join(os.fsencode(root), path.encode()))
