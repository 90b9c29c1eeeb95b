"""Search by meaning, fused with search by keyword. It needs the extra `semantic`, and is not for hooks."""

import importlib.util
import sqlite3
from collections import Counter
from collections.abc import Sequence

from hotctx.facts import search

_DEPTH = 50  # Of each ranking.
_RANK_OFFSET = 60  # The usual constant of reciprocal rank fusion.
_MIN_COSINE = 0.25  # Below it two sentences have nothing in common, and an unrelated query should find nothing.
_BATCH = 256


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def fused(
    connection: sqlite3.Connection, query: str, where: str, parameters: Sequence[object], limit: int
) -> list[int]:
    """Like `search.ranked`, which is all it does without the extra. Raises HotctxError if the model can't be had."""
    by_keyword = search.ranked(connection, query, where, parameters, max(limit, _DEPTH))
    if not is_installed():
        return by_keyword[:limit]
    scores: Counter[int] = Counter()
    for ranking in (by_keyword, _by_meaning(connection, query, where, parameters, max(limit, _DEPTH))):
        scores.update({number: 1 / (_RANK_OFFSET + rank) for rank, number in enumerate(ranking, 1)})
    return [number for number, _ in scores.most_common(limit)]


def _by_meaning(
    connection: sqlite3.Connection, query: str, where: str, parameters: Sequence[object], limit: int
) -> list[int]:
    import numpy

    from hotctx.facts import embedding

    wanted = embedding.of([query])[0]
    _embed_new_facts(connection, where, parameters)
    rows = connection.execute(
        f"SELECT number, vector FROM facts JOIN embeddings ON fact = number WHERE {where}", parameters
    ).fetchall()
    cosines = (
        numpy.frombuffer(b"".join(vector for _, vector in rows), embedding.STORED).reshape(-1, len(wanted)) @ wanted
    )
    return [rows[index][0] for index in numpy.argsort(-cosines)[:limit] if cosines[index] >= _MIN_COSINE]


def _embed_new_facts(connection: sqlite3.Connection, where: str, parameters: Sequence[object]) -> None:
    """Each batch is saved on its own, so that an interrupted run keeps its work and no writer waits for the model."""
    from rich.console import Console
    from rich.progress import track

    from hotctx.facts import embedding

    missing = f"SELECT number, text FROM facts WHERE number NOT IN (SELECT fact FROM embeddings) AND {where}"
    rows = connection.execute(f"{missing} ORDER BY length(text)", parameters).fetchall()
    starts = range(0, len(rows), _BATCH)
    for start in track(starts, "Embedding", console=Console(stderr=True), disable=len(starts) < 5):
        numbers, texts = zip(*rows[start : start + _BATCH], strict=True)
        vectors = [vector.tobytes() for vector in embedding.of(texts).astype(embedding.STORED)]
        connection.execute("BEGIN IMMEDIATE")
        # By way of `facts`, since one may have been forgotten meanwhile.
        insert = "INSERT OR IGNORE INTO embeddings SELECT number, ? FROM facts WHERE number = ?"
        connection.executemany(insert, zip(vectors, numbers, strict=True))
        connection.commit()
