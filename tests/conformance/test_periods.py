from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

import sqlmetrics as sm
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

UNITS = ["hour", "day", "week", "month", "quarter", "year"]
# Around a new year, a Sunday night, and the clock changes of Berlin and of the session's zone.
MOMENTS = [
    datetime.fromisoformat(start) + timedelta(minutes=minutes)
    for start in ("2023-12-31 23:59:59", "2024-03-10 02:30", "2024-03-31 00:59", "2024-11-03 08:30")
    for minutes in (-400, -60, 0, 1, 60, 1400)
]


def start_of(unit, time):
    if unit == "week":
        time -= timedelta(days=time.weekday())
    month = {"year": 1, "quarter": (time.month - 1) // 3 * 3 + 1}.get(unit, time.month)
    day = time.day if unit in ("hour", "day", "week") else 1
    return datetime(time.year, month, day, time.hour if unit == "hour" else 0)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "Asia/Kolkata"])
@pytest.mark.parametrize("kind", ["date", "timestamp", "instant"])
def test_periods_follow_the_asked_zone_and_not_the_server_s(on, kind, zone):
    instants = [moment.replace(tzinfo=UTC) for moment in MOMENTS]
    stored = {"date": [m.date() for m in MOMENTS], "timestamp": MOMENTS, "instant": instants}[kind]
    if kind == "date":
        # West of UTC a shifted date would fall on the day before.
        zone = zone.replace("Asia/Kolkata", "America/Lima")
        local = [datetime(m.year, m.month, m.day) for m in MOMENTS]
    else:
        local = [instant.astimezone(ZoneInfo(zone)) for instant in instants]
    size = len(stored) + 1
    p = on({"y": [1] * size, "s": [0.5] * size, "t": Typed(kind, [*stored, None])})
    frame = p.metrics(by={f"the_{unit}": sm.period("t", unit, zone) for unit in UNITS})
    expected = Counter(tuple(start_of(unit, time) for unit in UNITS) for time in local)
    for position, unit in enumerate(UNITS):
        starts = [key[position] for key in sorted(expected)]
        frame[unit] = pd.to_datetime(frame[f"the_{unit}"])
        assert_rows(frame, {unit: [*starts, None]})
    assert_rows(frame, {"n": [*(n for _, n in sorted(expected.items())), 1]})


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("unit", UNITS)
def test_rows_without_a_time_come_last_in_every_question(on, unit):
    times = Typed("timestamp", [None, datetime(2024, 1, 1), None, None, datetime(2024, 1, 1)])
    p = on({"y": [1, 1, 0, 1, 0], "s": [0.5] * 5, "t": times})
    by = sm.period("t", unit)
    for frame in (p.metrics(by=by), p.metrics("auc", by=by), p.sweep(by=by)):
        assert_rows(frame, {"t": [datetime(2024, 1, 1), None], "tp": [1, 2]})


def test_a_period_is_named_after_its_column(on):
    p = on({"y": [1, 0], "s": [0.9, 0.1], "day": [date(2024, 5, 5), date(2024, 5, 6)]})
    frame = p.sweep([0.5], by=sm.period("day", "week"))
    assert list(pd.to_datetime(frame["day"])) == [datetime(2024, 4, 29), datetime(2024, 5, 6)]
