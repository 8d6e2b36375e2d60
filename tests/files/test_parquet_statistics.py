"""PyArrow and Polars leave NaN out of a column's minimum and maximum, and DuckDB trusts those."""

from math import nan

import duckdb
import pyarrow as pa
import pytest
from pyarrow import parquet

import sqlmetrics as sm
from tests.support.oracle import assert_rows

pytestmark = pytest.mark.filterwarnings("ignore::sqlmetrics.DataWarning")
# Only the first two rows are whole. The labels' statistics say that all are 1.
ROWS = {
    "y": [1.0, 1.0, nan, 1.0, 1.0],
    "s": [0.9, 0.2, 0.8, nan, 0.7],
    "w": [1.0, 2.0, 1.0, 1.0, nan],
}
ROWS["both"] = [[1 - s, s] for s in ROWS["s"]]


@pytest.mark.parametrize("route", ["file", "view", "relation", "text", "typed text"])
@pytest.mark.parametrize(
    "scores", [{"score": "s"}, {"score": "both", "classes": [0, 1]}], ids=["column", "list"]
)
def test_a_nan_is_missing_whatever_the_statistics_say(tmp_path, route, scores):
    parquet.write_table(pa.table(ROWS), path := tmp_path / "scored.parquet")
    con = duckdb.connect()
    (relation := con.read_parquet(str(path))).create_view("scored")
    source = {"file": path, "text": path, "relation": relation}.get(route, "scored")
    p = sm.Predictions(source, label="y", weight="w", con=con, **scores)
    if route.endswith("text"):
        found = con.sql((p if route == "text" else p.typed()).sql().metrics("accuracy")).df()
    else:
        found = p.metrics("accuracy")
    assert_rows(found, {"n": [2], "n_skipped": [3], "accuracy": [1 / 3]})


def test_a_relation_keeps_the_guard_beside_a_period(tmp_path):
    parquet.write_table(pa.table(ROWS | {"t": ["2024-01-01"] * 5}), path := tmp_path / "s.parquet")
    con = duckdb.connect()
    p = sm.Predictions(con.read_parquet(str(path)), label="y", score="s", weight="w")
    assert_rows(p.metrics("accuracy", by=sm.period("t", "day")), {"n": [2], "accuracy": [1 / 3]})


def test_a_leaderboard_of_a_view_skips_a_rival_s_nan(tmp_path):
    rows = {"y": [1, 1], "a": [0.9, 0.1], "b": [0.9, nan]}
    parquet.write_table(pa.table(rows), path := tmp_path / "scored.parquet")
    con = duckdb.connect()
    p = sm.Predictions(con.read_parquet(str(path)), label="y", score="a")
    assert_rows(p.leaderboard(["a", "b"], "recall"), {"n": [1, 1], "value": [1.0, 1.0]})
