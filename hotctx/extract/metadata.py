"""What a session tells besides its work: the observations that it saved in Engram, and its cost."""

from collections.abc import Sequence

from hotctx.events import Event
from hotctx.model import Cost, EngramRef

MAX_REFS = 30


def engram_references(events: Sequence[Event], inherited: list[EngramRef]) -> list[EngramRef]:
    """One for each observation, the last saved at the end. The id is empty where Engram didn't tell it."""
    refs = inherited
    for event in events:
        if event["kind"] == "engram":
            number, topic = event["id"], event["topic"]
            same = [ref for ref in refs if (number and ref["id"] == number) or (topic and ref["type"] == topic)]
            if same:
                # An update may give only a title, and a topic key is the better way back.
                number, topic = number or same[-1]["id"], topic if "/" in topic else same[-1]["type"] or topic
            refs = [*(ref for ref in refs if ref not in same), {"id": number, "type": topic}]
    return [ref for ref in refs if (ref["id"] or ref["type"]) and not ref["type"].startswith("hot-cache/")][-MAX_REFS:]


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
