"""Warehouses charge by the scan, and a cluster must share out the work."""

import json
import re

import numpy as np
import pytest

import sqlmetrics as sm
from sqlmetrics._engines.clickhouse import ClickHouse
from sqlmetrics._engines.psycopg import Psycopg
from tests.support.plans import nodes, postgres_plan
from tests.support.tables import random_table

ONE_SCAN = [
    ("metrics", {"metrics": ["f1", "log_loss"], "by": "g"}),
    ("metrics", {"metrics": ["f1", "roc_auc"], "by": "g"}),
    ("metrics", {"metrics": ["ap", "ks"], "by": "g", "exact": False}),
    ("confusion", {"by": "g"}),
    ("sweep", {"thresholds": 11, "by": "g"}),
    ("baselines", {}),
    ("audit", {}),
]


def explained(site, sql):
    if site.dialect == "spark":
        return site.con.sql(sql)._jdf.queryExecution().optimizedPlan().toString()
    return "\n".join(map(str, site.by_hand(f"EXPLAIN {sql}").to_numpy().ravel()))


@pytest.mark.only("clickhouse", "spark", "trino")
@pytest.mark.parametrize(("method", "arguments"), ONE_SCAN, ids=str)
def test_the_source_is_read_once(on, site, method, arguments):
    sql = getattr(on(random_table(0)).p.sql(site.dialect), method)(**arguments)
    scan = {"clickhouse": "ReadFromMemory", "spark": "Repartition 1", "trino": "table = memory:"}
    assert explained(site, sql).count(scan[site.dialect]) == 1


def spark_windows(site, sql):
    """For each window: whether it is partitioned, and what the aggregate below it groups by."""

    def walk(node):
        children = [node.children().apply(i) for i in range(node.children().size())]
        if node.nodeName() == "Window":
            below = re.search(r"Aggregate \[(.*?)\], ", node.toString())[1]
            yield node.partitionSpec().toString(), below
        for child in children:
            yield from walk(child)

    return list(walk(site.con.sql(sql)._jdf.queryExecution().optimizedPlan()))


def trino_windows(site, sql):
    plan = json.loads(site.by_hand(f"EXPLAIN (TYPE LOGICAL, FORMAT JSON) {sql}").iloc[0, 0])
    for node in nodes(plan, "children"):
        if node["name"] == "Window":
            below = next(n for n in nodes(node, "children") if n["name"] == "Aggregate")
            names = {output["symbol"]: output["type"] for output in below["outputs"]}
            keys = below["descriptor"]["keys"].strip("[]").split(", ")
            partition = node["descriptor"].get("partitionBy", "").strip("[]").split(", ")
            yield [
                " ".join(
                    "block" if names.get(k, "bigint") == "bigint" else "score" for k in part if k
                )
                for part in (partition, keys)
            ]


@pytest.mark.only("spark", "trino")
@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("sweep", {}),
        ("sweep", {"max_points": 9}),
        ("metrics", {"metrics": "auc"}),
        ("metrics", {"metrics": "ap"}),
    ],
    ids=str,
)
def test_no_window_over_scores_runs_in_one_task(on, site, method, arguments):
    sql = getattr(on(random_table(0)).p.sql(site.dialect), method)(**arguments)
    windows = list((spark_windows if site.dialect == "spark" else trino_windows)(site, sql))
    assert any("score" in below for _, below in windows)
    for partition, below in windows:
        assert "block" in partition or ("block" in below and "score" not in below)


@pytest.mark.only("spark")
@pytest.mark.parametrize(("method", "size"), [("top", 10), ("sweep", 11)])
def test_spark_shuffles_by_key_only_for_the_tallies(site, method, size):
    rows = site.con.range(100, numPartitions=4).selectExpr("id % 2 AS y", "id / 100 AS s")
    rows.createOrReplaceTempView("in_parts")
    text = sm.Predictions("in_parts", label="y", score="s").sql("spark")
    plan = site.con.sql(f"EXPLAIN {getattr(text, method)(size)}").first()[0]
    assert plan.count("Exchange hashpartitioning") == 1


@pytest.mark.only("clickhouse", "spark")
def test_counts_fit_together_on_a_view_that_samples(site):
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.3
    table = site.load({"y": y.tolist(), "s": ((y + rng.random(400)) / 2).tolist()})
    coin = {"clickhouse": "randCanonical()", "spark": "rand()"}[site.dialect]
    temporary = "TEMPORARY" * (site.dialect == "spark")
    site.execute(
        f"CREATE {temporary} VIEW {table}_some AS SELECT * FROM {table} WHERE {coin} < 0.5"
    )
    p = sm.Predictions(f"{table}_some", label="y", score="s", con=site.con)
    for found in (p.best_threshold(), site.by_hand(p.sql(site.dialect).best_threshold())):
        assert 120 < found["n"][0] < 280
        assert found[["tp", "fp", "fn", "tn"]].to_numpy().sum() == found["n"][0]


@pytest.mark.only("clickhouse")
@pytest.mark.parametrize(("name", "scans"), [("kept", 2), ("default.kept", 2), ("seen", 1)])
def test_clickhouse_scans_only_a_stored_table_twice(site, monkeypatch, name, scans):
    rows = "SELECT number % 3 = 0 AS y, number / 9 AS s FROM numbers(9)"
    site.execute(f"CREATE OR REPLACE TABLE kept ENGINE MergeTree ORDER BY () AS {rows}")
    site.execute("CREATE OR REPLACE VIEW seen AS SELECT * FROM kept")
    sent, query = [], ClickHouse.query
    monkeypatch.setattr(ClickHouse, "query", lambda self, sql: sent.append(sql) or query(self, sql))
    found = sm.Predictions(name, label="y", score="s", con=site.con).metrics("roc_auc")
    assert found["roc_auc"][0] == pytest.approx(1 / 3)
    assert explained(site, sent[-1]).count("ReadFromMergeTree") == scans


@pytest.mark.only("clickhouse")
def test_clickhouse_reads_a_reference_no_more_often_for_more_bins(on, site):
    p = on(random_table(0)).p
    plans = [explained(site, p.sql("clickhouse").drift(p, bins=bins)) for bins in (2, 9)]
    few, many = (plan.count("ReadFromMemory") for plan in plans)
    # A subquery is run while the statement is planned, and leaves no trace in the plan.
    assert few == many >= 4


@pytest.fixture
def large(site, monkeypatch):
    """A table large enough for PostgreSQL's statistics to matter, and the statements sent."""
    sent, query = [], Psycopg.query
    monkeypatch.setattr(Psycopg, "query", lambda self, sql: sent.append(sql) or query(self, sql))
    site.execute(
        "CREATE TABLE large AS SELECT CASE WHEN i % 7 = 0 THEN 'yes' ELSE 'no' END AS y, "
        "i / 1e5::FLOAT8 AS s, 'c' || i % 3 AS g FROM generate_series(1, 100000) AS i; ANALYZE large"
    )
    yield sm.Predictions("large", label="y", score="s", con=site.con), sent
    site.execute("DROP TABLE large")


@pytest.mark.only("postgres")
def test_postgres_expects_few_tallies_and_shares_their_scan_among_workers(site, large):
    p, sent = large
    p.sweep(101, by="g")
    cheap = ["parallel_setup_cost = 0", "min_parallel_table_scan_size = 0"]
    steps = postgres_plan(site, sent[-1], *cheap)
    (tally,) = (step for step in steps if step.get("Partial Mode") == "Partial")
    assert tally["Strategy"] == "Hashed"
    assert tally["Plan Rows"] < 5000


@pytest.mark.only("postgres")
def test_postgres_hashes_the_opened_blocks_of_groups(site, large):
    p, sent = large
    assert len(p.best_threshold(by="g")) == 3
    joins = [step for step in postgres_plan(site, sent[-1]) if "Join Type" in step]
    assert any("block" in join.get("Hash Cond", "") for join in joins)


@pytest.mark.only("postgres")
def test_a_filter_on_a_view_reaches_the_scan_on_postgres(site, large):
    sql = large[0].sql("postgres").metrics(by="g")
    steps = postgres_plan(site, f"SELECT * FROM ({sql}) AS view WHERE g = 'c1'")
    (scan,) = (step for step in steps if step.get("Relation Name") == "large")
    assert "c1" in scan["Filter"]


@pytest.mark.only("postgres")
@pytest.mark.parametrize(("metric", "most"), [("f1", 1), ("roc_auc", 5), ("log_loss", 5)])
def test_postgres_parses_each_label_once(site, metric, most):
    """One parse reads its label a few times. Without a fence, each use would repeat them all."""
    if site.con.info.parameter_status("is_superuser") != "on":
        pytest.skip("Only a superuser can count the calls of a function.")
    with site.con.transaction(force_rollback=True):
        site.execute(
            "SET LOCAL track_functions = 'pl'; "
            "CREATE FUNCTION seen(y TEXT) RETURNS TEXT IMMUTABLE LANGUAGE plpgsql "
            "AS 'BEGIN RETURN y; END'; "
            "CREATE TABLE worded AS SELECT CASE WHEN i % 7 = 0 THEN 'yes' ELSE 'no' END AS y, "
            "i / 1001::FLOAT8 AS s FROM generate_series(1, 1000) AS i; "
            "CREATE VIEW watched AS SELECT seen(y) AS y, s FROM worded"
        )

        def reads():
            calls = "SELECT COALESCE(pg_stat_get_xact_function_calls('seen'::regproc), 0)"
            return site.execute(calls).fetchone()[0]

        p = sm.Predictions("watched", label="y", score="s", con=site.con)
        p.metrics(metric)
        by_call = reads()
        site.execute(p.sql("postgres").metrics(metric))
        assert 1000 <= by_call <= 1000 * most
        assert 1000 <= reads() - by_call <= 1000 * most


@pytest.mark.parametrize("coin", ["rand()", "rand64()", "randUniform(0, 9)"])
def test_a_random_sample_that_is_read_twice_draws_a_warning(coin):
    p = sm.Predictions("t", label="y", score="s", where=f"{coin} % 2 = 0")
    with pytest.warns(sm.DataWarning):
        p.sql("clickhouse").metrics("average_precision", ci=0.95)
    assert p.replace(where="random_forest(x) = 1").sql("clickhouse").metrics("auc", ci=0.95)
