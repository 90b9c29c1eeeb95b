"""What a conversation has been given since it began or was last compacted, so that nothing arrives twice."""

from hotctx.store import side
from hotctx.store.journal import Journal
from hotctx.system import fsutil


class Given:
    """Each thing has a sort, such as "brief" or "recall", and a name. Only a hash of the name is kept."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def has(self, sort: str, name: str) -> bool:
        return _entry(sort, name) in side.read(self._journal).get("given", ())

    def count(self, sort: str) -> int:
        return sum(entry.startswith(f"{sort}:") for entry in side.read(self._journal).get("given", ()))

    def take(self, sort: str, name: str) -> bool:
        """Note it as given. True for only the first of the hooks that try, also when they run side by side."""
        with side.changing(self._journal) as state:
            if is_new := _entry(sort, name) not in state.setdefault("given", []):
                state["given"].append(_entry(sort, name))
        return is_new

    def clear(self) -> None:
        with side.changing(self._journal) as state:
            state["given"] = []


def _entry(sort: str, name: str) -> str:
    return f"{sort}:{fsutil.digest(name)}"
