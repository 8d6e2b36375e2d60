"""A year of days and 20 groups, from the raw Parquet file and from its rollup."""

import tempfile
from pathlib import Path

import duckdb
from measure import OURS, header, race, row, verdict

import sqlmetrics as sm

MONTH = sm.period("t", "month")
QUESTIONS = {
    "Metrics": lambda x: x.metrics()["f1"],
    "Metrics by month and group, at 0.3": lambda x: x.metrics(by=[MONTH, "g"], threshold=0.3)["f1"],
    "Sweep over 101 thresholds, by group": lambda x: x.sweep(101, by="g")["f1"],
}


def run(rows: int) -> None:
    rows *= 10
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as con:
        raw, stored = Path(folder) / "raw.parquet", Path(folder) / "rollup.parquet"
        con.execute(f"""SET enable_progress_bar = false; SELECT setseed(0); COPY (
            SELECT t, g, y, pow(random(), 1 - y / 2) AS s FROM (
              SELECT TIMESTAMP '2025-01-01' + to_seconds(i * 365 * 86400 // {rows}) AS t,
                CAST(hash(i) % 20 AS INT) AS g, CAST(random() < 0.05 AS INT) AS y
              FROM range({rows}) AS numbers(i))) TO '{raw}'""")
        p = sm.Predictions(raw, label="y", score="s", con=con)
        counts = p.rollup(by=[sm.period("t", "day"), "g"])
        con.from_df(counts).to_parquet(str(stored))
        rollup = sm.Rollup(stored, con=con)
        header(
            "question", f"{rows:,} rows", f"rollup of {len(counts):,}", "at least", "times as fast"
        )
        for title, ask in QUESTIONS.items():
            slow, quick = race(
                {"raw": lambda ask=ask: ask(p), OURS: lambda ask=ask: ask(rollup)}
            ).values()
            times = (f"{result.seconds * 1e3:,.0f}" for result in (slow, quick))
            row(title, *times, 20, verdict(slow.seconds / quick.seconds, at_least=20))
