"""The file that the user's instruction file imports. Every project reads it, so it holds global facts alone."""

from hotctx.errors import HotctxError
from hotctx.facts import blend, render
from hotctx.facts.store import Store
from hotctx.store import config
from hotctx.system import fsutil, layout


def read() -> str:
    return (fsutil.read_bytes(layout.rendered_facts()) or b"").decode(errors="replace")


def is_ours() -> bool:
    """HOTCTX_HOME may be a folder with such a file of the user's own."""
    text = read()
    return not text.strip() or render.TITLE in text


def refresh(store: Store) -> None:
    """Call as the one writer, so that an older version can't overwrite a newer one."""
    if not is_ours():
        raise HotctxError(f"{layout.rendered_facts()} was not written by hotctx, which needs that name: move it away")
    namespace, size = store.view()
    facts = blend.pinned(store, namespace, size) if _is_wanted_everywhere() else []
    fsutil.write_atomic(layout.rendered_facts(), render.as_file(facts, namespace).encode())


def reset(store: Store) -> None:
    """After a command that changes facts, which ends what `hotctx context` had chosen."""
    store.set_view()
    refresh(store)


def _is_wanted_everywhere() -> bool:
    """A project where hotctx is off reads the file too. While there is one, the hooks give the others their facts."""
    stored = config.read()
    sections = [stored, *stored.get("projects", {}).values()]
    return all(each.get("enabled", True) and each.get("blend", True) and not each.get("exclude") for each in sections)
