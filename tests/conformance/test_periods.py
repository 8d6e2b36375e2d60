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


@pytest.mark.only("duckdb", "sqlite", "postgres", "redshift", "spark")
@pytest.mark.parametrize("kind", ["timestamp", "instant"])
def test_the_last_microsecond_of_a_day_belongs_to_it(on, kind):
    zone = UTC if kind == "instant" else None
    times = [datetime(2025, 11, 30, hour, 59, 59, 999_999, zone) for hour in (14, 23)]
    p = on({"y": [1, 1], "s": [0.5, 0.5], "t": Typed(kind, times)})
    for zone, days in [("UTC", ["2025-11-30"]), ("Asia/Tokyo", ["2025-11-30", "2025-12-01"])]:
        found = p.metrics(by=sm.period("t", "day", zone))["t"]
        assert list(pd.to_datetime(found)) == list(pd.to_datetime(days))


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("stored_zone", [None, "UTC"])
@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_the_last_nanosecond_of_a_period_belongs_to_it(on, site, tmp_path, stored_zone, zone):
    starts = pd.DatetimeIndex(["1975-12-01", "2025-12-01"]).as_unit("ns")
    times = (starts - pd.Timedelta(1, "ns")).tz_localize(zone).tz_convert(stored_zone)
    path = tmp_path / "scored.parquet"
    (rows := pd.DataFrame({"y": 1, "s": 0.9, "t": times})).to_parquet(path)
    in_memory = sm.Predictions(rows, label="y", score="s")
    p = on(sm.query(f"SELECT * FROM '{path}'"))
    for unit, before in [("hour", "1h"), ("day", "1D"), ("week", "7D"), ("month", "30D")]:
        for source in (p, in_memory):
            found = source.metrics(by=sm.period("t", unit, zone))
            assert list(found["t"]) == list(starts - pd.Timedelta(before))
    p = sm.Predictions(path, label="y", score="s")
    assert p.replace(time="t", label_delay=1).metrics()["n"][0] == 2
    assert list(p.metrics(by="t")["t"]) == list(times.floor("us"))


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP", "TIMESTAMPTZ"])
def test_an_infinite_time_is_not_a_missing_one(on, kind):
    times = "unnest(['-infinity', '2024-01-01', 'infinity', NULL])"
    p = on(sm.query(f"SELECT 1 AS y, 0.9 AS s, CAST({times} AS {kind}) AS t"))
    assert_rows(p.replace(time="t", label_delay=3).metrics(), {"n": [2], "n_skipped": [2]})
    for zone in ("UTC", "Asia/Tokyo"):
        with pytest.raises(sm.Error, match="infinity"):
            p.metrics(by=sm.period("t", "day", zone))


def test_a_period_is_named_after_its_column(on):
    p = on({"y": [1, 0], "s": [0.9, 0.1], "day": [date(2024, 5, 5), date(2024, 5, 6)]})
    frame = p.sweep([0.5], by=sm.period("day", "week"))
    assert list(pd.to_datetime(frame["day"])) == [datetime(2024, 4, 29), datetime(2024, 5, 6)]
