"""Finding facts to forget, and deleting them without a trace."""

from collections.abc import Sequence

from hotctx.catalog import maintenance
from hotctx.core.facts import claude_md, database
from hotctx.core.facts.fact import key
from hotctx.core.facts.store import IN_SCOPE, Store
from hotctx.core.model import Fact


def with_id(fact_id: str) -> list[Fact]:
    """Of whichever project."""
    return _select("id = ?", [fact_id])


def within_reach(project: str) -> list[Fact]:
    """The project's and the global ones, in any namespace, and superseded ones too."""
    return _select(IN_SCOPE, [project])


def superseded_by(fact_id: str) -> list[Fact]:
    return _select("superseded_by = ?", [fact_id])


def delete(texts: Sequence[str], project: str | None) -> None:
    """Every fact that says one of these, in a project or, with None, anywhere. A team loses it too."""
    if texts and database.exists():
        with maintenance.writing() as store:
            where = "key = ?1 AND (?2 IS NULL OR project = ?2)"
            unwanted = [fact for text in texts for fact in store.select(where, [key(text), project])]
            for fact in unwanted:
                store.withdraw(fact, "forget")
                store.delete("id = ?", [fact["id"]])
            if unwanted:
                _finish(store)


def clear(project: str) -> None:
    if database.exists():
        with maintenance.writing() as store:
            store.delete("project = ?", [project])
            _finish(store)


def _finish(store: Store) -> None:
    store.set_view()
    claude_md.refresh(store)
    store.wipe_traces()


def _select(where: str, parameters: Sequence[object]) -> list[Fact]:
    if not database.exists():
        return []
    with Store() as store:
        return list(store.select(where, parameters))
