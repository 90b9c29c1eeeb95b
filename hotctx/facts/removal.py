"""Finding facts to forget, and deleting them without a trace."""

from collections.abc import Sequence
from pathlib import Path

from hotctx.facts import claude_md, maintenance
from hotctx.facts.fact import key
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


def copies_of(facts: Sequence[Fact]) -> list[Fact]:
    """The same statements as the global ones among them, in any project."""
    found = (copy for fact in facts if fact["project"] is None for copy in read("key = ?", [key(fact["text"])]))
    return [copy for copy in found if copy not in facts]


def delete(facts: Sequence[Fact]) -> None:
    """A team loses them too. Follow it with `wipe_traces`."""
    if facts:
        with Store(write=True) as store:
            for fact in facts:
                store.withdraw(fact, "forget")
                store.delete("id = ?", [fact["id"]])
            claude_md.reset(store)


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
