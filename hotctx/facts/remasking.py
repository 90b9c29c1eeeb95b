"""Masking stored facts again, once: the rules of an earlier release let through more than today's."""

from __future__ import annotations

from hotctx.facts.fact import key
from hotctx.facts.store import Store
from hotctx.masking import mask
from hotctx.model import Fact
from hotctx.text.terms import index_text


def masked(fact: Fact) -> Fact:
    text = mask(fact["text"])
    return fact if text == fact["text"] else {**fact, "text": text, "tokens": None}


def rewrite(store: Store) -> bool:
    """Call as the one writer. Returns whether any fact held a secret."""
    rows = store.connection.execute("SELECT number, text FROM facts")
    changed = [(number, clean) for number, text in rows if (clean := mask(text)) != text]
    for number, text in changed:
        run = store.connection.execute
        run("UPDATE facts SET text = ?, key = ?, tokens = NULL WHERE number = ?", [text, key(text), number])
        run("UPDATE facts_index SET terms = ? WHERE rowid = ?", [index_text(text), number])
        run("DELETE FROM embeddings WHERE fact = ?", [number])
    return bool(changed)
