"""The days that a period such as "last week" means, and the tasks that were worked on in them."""

from __future__ import annotations

import time
from sqlite3 import Connection

from hotctx.history.index import OWN_KEY, PLACE_BITS
from hotctx.text.past import WEEKDAYS

_MAX_TASKS = 300


class Worked:
    """A task, with its note's line for it, and how much was said and done on it in a period."""

    def __init__(self, at: float, amount: int, status: str, text: str, tokens: bytes) -> None:
        self.at, self.amount, self.status = at, amount, status
        self.passages, self.tokens = text.split("\n"), tokens


def readings(period: str, now: float) -> list[tuple[float, float]]:
    """The start and the end of what a `past.Period` may mean in local time, the likeliest first."""
    today = time.localtime(now)

    def days(first: int, after: int) -> tuple[float, float]:
        return day(today.tm_mon, today.tm_mday + first), day(today.tm_mon, today.tm_mday + after)

    def day(month: int, number: int) -> float:
        return time.mktime((today.tm_year, month, number, 0, 0, 0, 0, 0, -1))

    monday, (count, _, unit) = -today.tm_wday, period.partition(" ")
    if period in WEEKDAYS:
        back = (today.tm_wday - WEEKDAYS.index(period)) % 7 or 7
        return [days(-back, 1 - back)]
    if unit in ("days", "days ago"):
        return [days(-int(count), 1 if unit == "days" else 1 - int(count))]
    return {
        "this week": [days(monday, 1)],
        "last week": [days(monday - 7, monday), days(-7, 0)],
        "this month": [days(1 - today.tm_mday, 1)],
        "last month": [(day(today.tm_mon - 1, 1), day(today.tm_mon, 1)), days(-30, 0)],
    }[period]


def tasks(connection: Connection, project: str, but_session: str, start: float, end: float) -> list[Worked]:
    """Each task once, those with the most work first."""
    rows = connection.execute(
        f"""SELECT own.number, each.ended, each.task, each.status, each.status_is_sure, text, tokens
        FROM (SELECT *, {OWN_KEY} AS own_key FROM sessions WHERE project = ?1 AND task IS NOT NULL) AS each
        JOIN sessions AS own ON own.project = ?1 AND own.key = own_key
        JOIN entries ON entries.number = each.number << {PLACE_BITS}
        WHERE own_key != ?2 AND each.ended >= ?3 AND each.started < ?4 ORDER BY each.ended DESC LIMIT {_MAX_TASKS}""",
        [project, but_session, start, end],
    ).fetchall()
    activity = f"""SELECT count(*), max(at) FROM entries WHERE number >= ?1 << {PLACE_BITS}
        AND number < (?1 + 1) << {PLACE_BITS} AND kind != 'note' AND at > ?2 AND at <= ?3"""
    found: dict[str, Worked] = {}
    left: dict[int, float] = {}  # When each session left the task before.
    for session, ended, name, status, is_sure, text, tokens in reversed(rows):
        amount, latest = connection.execute(activity, [session, left.get(session, start), min(ended, end)]).fetchone()
        left[session] = ended
        # A session that went on later may have lain idle all that time, and its status is of that later time.
        if ended < end or amount:
            amount += found[name].amount if name in found else 0
            at, shown = (ended, status if is_sure else "") if ended < end else (latest, "")
            found[name] = Worked(at, amount, shown, text, tokens)
    return sorted(found.values(), key=lambda each: (each.amount, each.at), reverse=True)
