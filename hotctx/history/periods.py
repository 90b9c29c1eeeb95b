"""The days that a period such as "last week" means, and the tasks that were worked on in them."""

import time
from sqlite3 import Row

from hotctx.history.schema import SOURCE
from hotctx.store import database, forgotten
from hotctx.text.past import WEEKDAYS

_MAX_NOTES = 300
# A session that went on later may have lain idle all that time, so what it said and did in the period is counted.
_WORKED = f"""SELECT task, description, label, notes.tokens, CASE WHEN notes.at < :end THEN status END AS status,
        count(entries.at) AS amount, coalesce(max(entries.at), notes.at) AS at
    FROM (
        SELECT * FROM notes WHERE project = :project AND NOT is_aside AND session != :own AND description != :forgotten
        AND at >= :start AND began < :end ORDER BY at DESC LIMIT {_MAX_NOTES}
    ) AS notes
    JOIN sources ON (sources.project, key) = (notes.project, session)
    LEFT JOIN entries ON entries.number BETWEEN sources.number AND sources.number + {SOURCE - 1}
        AND entries.at BETWEEN max(:start, began) AND min(:end, notes.at)
    GROUP BY notes.number HAVING amount OR notes.at < :end"""


def tasks(project_id: str, but_session: str, period: str, now: float) -> list[Row]:
    """Each once, those with the most work first."""
    latest = f"SELECT *, sum(amount) AS total, max(at) FROM ({_WORKED}) GROUP BY task ORDER BY total DESC, at DESC"
    named = {"project": project_id, "own": but_session, "forgotten": forgotten.TASK}
    with database.reading() as connection:
        for start, end in readings(period, now) if connection else ():
            if connection and (found := connection.execute(latest, {**named, "start": start, "end": end}).fetchall()):
                return found
    return []


def readings(period: str, now: float) -> list[tuple[float, float]]:
    """The start and the end of what a period may mean in local time, the likeliest first."""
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
