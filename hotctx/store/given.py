"""What a conversation has been given since it began or was last compacted, so that nothing arrives twice."""

from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout


class Given:
    """Each thing has a sort, such as "brief" or "recall", and a name. Only a hash of the name is kept."""

    def __init__(self, journal: Journal) -> None:
        self._path = journal.project.session_path(journal.key, layout.GIVEN)

    def has(self, sort: str, name: str) -> bool:
        return _line(sort, name) in self._lines()

    def count(self, sort: str) -> int:
        return sum(line.startswith(f"{sort}:".encode()) for line in self._lines())

    def take(self, sort: str, name: str) -> bool:
        """Note it as given. True for only the first of the hooks that try, also when they run side by side."""
        with open(self._path, "a+b", buffering=0, opener=fsutil.open_private) as file:
            fsutil.lock(file.fileno())
            file.seek(0)
            is_new = _line(sort, name) not in file.read().splitlines(keepends=True)
            if is_new:
                file.write(_line(sort, name))
        return is_new

    def clear(self) -> None:
        fsutil.remove(self._path)

    def _lines(self) -> list[bytes]:
        return (fsutil.read_bytes(self._path) or b"").splitlines(keepends=True)


def _line(sort: str, name: str) -> bytes:
    return f"{sort}:{fsutil.digest(name)}\n".encode()
