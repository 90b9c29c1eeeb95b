"""Finding facts to forget, and deleting them without a trace."""

from collections.abc import Callable, Sequence
from pathlib import Path

from hotctx.facts import claude_md, maintenance
from hotctx.facts.store import IN_SCOPE, Store, read
from hotctx.model import Fact
from hotctx.system import layout


def with_id(fact_id: str) -> list[Fact]:
    """Of whichever project."""
    return read("id = ?", [fact_id])


def within_reach(project: str) -> list[Fact]:
    """The project's and the global ones, in any namespace, and superseded ones too."""
    return read(IN_SCOPE, [project])


def superseded_by(fact_id: str) -> list[Fact]:
    return read("superseded_by = ?", [fact_id])


def delete(
    global_keys: Sequence[str], own_keys: Sequence[str], project: str, is_forgotten: Callable[[Fact], bool]
) -> list[Fact]:
    """The facts with these keys, anywhere and in one project. A team loses them too. Follow it with `wipe_traces`."""

    def unwanted(store: Store) -> list[Fact]:
        scoped = [*((key, None) for key in global_keys), *((key, project) for key in own_keys)]
        facts = (fact for each in scoped for fact in store.select("key = ?1 AND (?2 IS NULL OR project = ?2)", each))
        return list(filter(is_forgotten, facts))

    if not Store.exists():
        return []
    with Store() as store:
        if not unwanted(store):
            return []
    with Store(write=True) as store:
        for fact in (facts := unwanted(store)):
            store.withdraw(fact, "forget")
            store.delete("id = ?", [fact["id"]])
        claude_md.reset(store)
    return facts


def clear(project: str) -> None:
    if Store.exists():
        with maintenance.writing() as store:
            store.delete("project = ?", [project])
            claude_md.reset(store)
        wipe_traces()


def wipe_traces() -> None:
    if Store.exists():
        with Store(write=True) as store:
            for draft in Path(layout.state()).glob(f"{layout.RENDERED_FACTS}.*{layout.DRAFT}"):  # Left by a kill.
                draft.unlink()
            store.wipe_traces()
