"""The file that the user's instruction file imports. Every project reads it, so it holds global facts alone."""

from __future__ import annotations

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
    facts = blend.pinned(store, namespace, size) if config.read().get("blend", True) else []
    fsutil.write_atomic(layout.rendered_facts(), render.as_file(facts, namespace).encode())
