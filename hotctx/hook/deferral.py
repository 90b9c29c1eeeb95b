"""What a start would tell the model, put off until the first prompt."""

from hotctx.store import side
from hotctx.store.journal import Journal


def owe(journal: Journal, source: str) -> None:
    """What is owed already stays so."""
    with side.changing(journal) as state:
        state.setdefault("owed", source)


def take(journal: Journal) -> str | None:
    """The source of that start. None if another registration of this hook was first."""
    with side.changing(journal) as state:
        return state.pop("owed", None)
