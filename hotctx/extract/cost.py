"""What a session has cost."""

from collections.abc import Sequence

from hotctx.core.events import Event
from hotctx.core.model import Cost


def session_cost(events: Sequence[Event]) -> Cost | None:
    """Dollars only where the client recorded them: prices change, and a subscription has none."""
    usage = next((event for event in reversed(events) if event["kind"] == "usage"), None)
    if usage is None or not usage["tokens"]:
        return None
    return {
        "total_usd": round(usage["usd"], 4) if "usd" in usage else None,
        "tokens_used": usage["tokens"],
        "cache_hit_ratio": round(usage["cached"] / usage["input"], 2) if usage["input"] else None,
    }
