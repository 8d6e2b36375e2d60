"""A source that gives other rows when it is read again, or under a filter of ours."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from tests.support.oracle import assert_rows


@pytest.fixture(scope="module")
def con():
    rng, size = np.random.default_rng(0), 300_000
    y = (rng.random(size) < 0.1).astype(int)
    rows = {"id": np.arange(size) % 120_000, "y": y, "w": rng.integers(0, 3, size)}
    rows |= {"perfect": (y + rng.random(size)) / 2, "s": 1 / (1 + np.exp(-rng.normal(y - 1, 1)))}
    con = duckdb.connect(config={"threads": 1})
    con.from_df(pd.DataFrame(rows)).create("scored")
    con.execute("CREATE VIEW sampled AS FROM scored USING SAMPLE 60 PERCENT (bernoulli)")
    con.execute("CREATE VIEW latest AS SELECT DISTINCT ON (id) * FROM scored")
    con.execute("CREATE MACRO coin() AS random() < 0.6")
    return con


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("source", ["random() < 0.6", "coin()", "view", "relation"])
@pytest.mark.slow
def test_a_perfect_model_stays_perfect_on_a_random_sample(con, source, weight):
    arguments = {
        "view": {"source": "sampled", "con": con},
        "relation": {"source": con.sql("FROM scored USING SAMPLE 60 PERCENT (bernoulli)")},
    }.get(source, {"source": "scored", "where": source, "con": con})
    p = sm.Predictions(label="y", score="perfect", weight=weight, **arguments)
    for names in (["roc_auc"], ["average_precision", "ks", "f1"]):
        assert_rows(p.metrics(names), {name: [1.0] for name in names})
    assert_rows(p.best_threshold(), {"f1": [1.0], "fp": [0], "fn": [0]})
    assert_rows(p.top([10, 500]), {"tp": [10.0, 500.0], "precision": [1.0, 1.0]})
    assert_rows(p.compare("s", "roc_auc"), {"this": [1.0]})
    for sweep in (p.sweep(), p.sweep(max_points=50)):
        assert sweep[["tp", "fp", "fn", "tn"]].min().tolist()[1:] == [0, 0, 0]
        assert (sweep["tp"] + sweep["fn"]).nunique() == (sweep["fp"] + sweep["tn"]).nunique() == 1


@pytest.mark.parametrize("weight", [None, "w"])
def test_no_filter_of_ours_changes_what_a_view_returns(con, weight):
    rows = con.sql("FROM latest").df()
    y, s, w = rows["y"], rows["s"], rows["w"] if weight else None
    p = sm.Predictions("latest", label="y", score="s", weight=weight, con=con)
    expected = {"roc_auc": [sk.roc_auc_score(y, s, sample_weight=w)]}
    expected["recall"] = [sk.recall_score(y, s >= 0.5, sample_weight=w)]
    assert_rows(p.metrics(list(expected)), expected)
    assert_rows(con.sql(p.sql().metrics(list(expected))).df(), expected)
    wrong = ((s >= 0.5) != y) & (w != 0)
    assert len(p.errors(10**6, columns=["id"])) == wrong.sum()


@pytest.mark.parametrize("by", [None, "coin", sm.period("day", "month")], ids=str)
@pytest.mark.parametrize("names_con", [False, True])
def test_a_relation_with_random_columns_is_read_once(con, names_con, by):
    drawn = "-ln(1 - random()) AS w, random() < 0.5 AS coin, '2025-01-01' AS day"
    rows = con.sql(f"SELECT y, s, {drawn} FROM (FROM scored LIMIT 3000)")
    p = sm.Predictions(rows, label="y", score="s", weight="w", con=con if names_con else None)
    assert_rows(p.sweep(by=by).tail(1), {"fn": [0.0], "tn": [0.0], "recall": [1.0], "fpr": [1.0]})


@pytest.mark.parametrize("by", [None, sm.period("day", "month")], ids=str)
def test_no_filter_of_ours_changes_what_a_relation_returns(con, by):
    rows = con.sql("SELECT DISTINCT ON (id) *, DATE '2025-01-01' AS day FROM scored")
    y, s = rows.df()[["y", "s"]].to_numpy().T
    found = sm.Predictions(rows, label="y", score="s").metrics("roc_auc", by=by)
    assert_rows(found, {"roc_auc": [sk.roc_auc_score(y, s)]})


def test_a_label_that_arrives_between_two_statements_is_no_negative():
    con, statements = duckdb.connect(), []
    con.execute("CREATE TABLE t AS FROM (VALUES ('a', 0.9), ('b', 0.2)) AS v(y, s)")

    class Busy:
        """Another session commits a third label just before the statement that sweeps."""

        def cursor(self):
            self.inner = con.cursor()
            return self

        def execute(self, sql):
            if '"precision"' in sql and not statements:
                statements.append(con.execute("INSERT INTO t VALUES ('c', 0.5)"))
            self.inner.execute(sql)

        def __getattr__(self, name):
            return getattr(self.inner, name)

    p = sm.Predictions("t", label="y", score="s", positive="a", con=Busy(), dialect="duckdb")
    with pytest.raises(sm.Error, match="more than two classes"):
        p.sweep()


@pytest.mark.parametrize(
    "setting",
    ["default_order = 'desc'", "default_null_order = 'nulls_first'", "integer_division = true"],
)
@pytest.mark.slow
def test_no_setting_of_order_or_division_changes_a_number(con, setting):
    def answers():
        found = []
        for weight, where in [(None, None), ("w", None), ("w", "id < 300")]:
            p = sm.Predictions("scored", label="y", score="s", weight=weight, where=where, con=con)
            by = {"g": sm.expr("NULLIF(id % 3, 0)")}
            found += [p.metrics("roc_auc"), p.metrics(["roc_auc", "ks"], by=by), p.best_threshold()]
        found += [p.calibration(strategy="quantile"), p.errors(3), p.sweep(7), p.confusion()]
        return [*found, p.top(fraction=0.1), p.baselines(), p.rollup(3), p.compare("perfect")]

    expected = answers()
    con.execute(f"SET {setting}")
    try:
        for got, wanted in zip(answers(), expected, strict=True):
            pd.testing.assert_frame_equal(got, wanted, rtol=1e-12)
    finally:
        con.execute(f"RESET {setting.split()[0]}")


@pytest.mark.only("postgres")
def test_top_is_never_wrong_on_a_view_that_changes_between_reads(site):
    """Each row that is read has a lower score than all before it, and is a positive."""
    site.con.execute("CREATE TEMP SEQUENCE turn")
    site.con.execute("""CREATE TEMP VIEW sinking AS
        SELECT TRUE AS y, -nextval('turn') AS s FROM generate_series(1, 500)""")
    p = sm.Predictions("sinking", label="y", score="s", con=site.con)
    assert_rows(p.top(3), {"tp": [3.0], "n": [500]})
    assert site.by_hand(p.sql("postgres").top(3))["tp"].fillna(3).tolist() == [3]
