"""Facts as JSON: what `facts`, `recall` and `export` print, and what `ingest` reads back."""

from datetime import datetime, timezone
from typing import Any

from hotctx.errors import HotctxError
from hotctx.facts import fact as facts
from hotctx.model import Fact

VERSION = 1
_TIMES = ("created", "updated", "mentioned")


def of(fact: Fact) -> dict[str, Any]:
    record: dict[str, Any] = dict(fact)
    for field in _TIMES:
        record[field] = datetime.fromtimestamp(record[field], timezone.utc).isoformat(timespec="milliseconds")
    return record


def exported(fact: Fact) -> dict[str, Any]:
    return {**of(fact), "hotctx": VERSION}


def is_exported(record: dict[str, Any]) -> bool:
    """Another program's records may have an `id` or a `source` that means something else."""
    return "hotctx" in record


def restored(record: dict[str, Any]) -> Fact:
    if record["hotctx"] != VERSION:
        raise HotctxError(f"it has format version {record['hotctx']}, from a newer hotctx: upgrade hotctx")
    fact: Any = {}
    for field, is_valid in _CHECKS.items():
        try:
            value = datetime.fromisoformat(record[field]).timestamp() if field in _TIMES else record[field]
            if not is_valid(value):
                raise ValueError
        except (KeyError, TypeError, ValueError):
            raise HotctxError(f'"{field}" is missing or not valid') from None
        fact[field] = value
    result: Fact = {**fact, "text": facts.clean(record["text"]), "tokens": None}  # type: ignore[typeddict-item]
    return result


def _is_id(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and value.isalnum() and len(value) <= 64


_CHECKS: dict[str, Any] = {
    "id": _is_id,
    "kind": facts.KINDS.__contains__,
    "namespace": lambda value: isinstance(value, str) and facts.check_namespace(value),
    "source": facts.CONFIDENCE.__contains__,
    "confidence": lambda value: 0 <= value <= 1,
    "status": ("active", "superseded").__contains__,
    **dict.fromkeys(("project", "superseded_by"), lambda value: value is None or _is_id(value)),
    **dict.fromkeys(_TIMES, lambda value: 0 <= value < 2**37),
    **dict.fromkeys(("recalls", "restatements"), lambda value: type(value) is int and 0 <= value < 2**53),
    **dict.fromkeys(("shared", "from_teammate"), lambda value: isinstance(value, bool)),
}
