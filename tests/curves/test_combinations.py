"""Random mixes of options, under the plans for large tables, on rows that repeat.

A plan may merge equal rows, so each figure must count them all. Two answers are independent of
that: the generated text's, and the one for distinct rows with their number of copies as a weight.
"""

import os
import random

import duckdb
import numpy as np
import pandas as pd
import pytest

import sqlmetrics as sm
from sqlmetrics._curves import planning
from tests.support.oracle import assert_rows
from tests.support.tables import random_table

COUNTS = ["f1", "mcc", "precision", "balanced_accuracy"]
RANKING = ["roc_auc", "roc_auc", "average_precision", "ks", "partial_auc_0.1"]
LOSSES = ["log_loss", "brier", "ece", "d2_brier"]
VALUES = [
    {"tp": "amount", "fp": -5},
    {"fn": "amount", "tn": 2},
    {"tp": 3, "fp": "amount", "fn": "amount"},
]
CASES = range(int(os.environ.get("SQLMETRICS_TEST_CASES", "40")))


def repeated_rows(draw):
    """The distinct rows with their `copies`, and all the rows."""
    rng = np.random.default_rng(draw.randrange(10**6))
    distinct = random_table(draw.randrange(10**6), 150)
    size = len(distinct["y"])
    has_few_levels = draw.random() < 0.5
    for name in ("s", "s2"):
        scores = rng.beta(2, 2, size).round(1 if has_few_levels else 12).tolist()
        distinct[name] = [old and new for old, new in zip(distinct[name], scores, strict=True)]
    distinct["amount"] = rng.choice([-20.0, 10.0, 35.5], size).tolist()
    distinct["cutoff"] = rng.choice([0.3, 0.6], size).tolist()
    copies = rng.integers(1, 5, size) if has_few_levels else 1 + (rng.random(size) < 0.02)
    rows = np.repeat(np.arange(size), copies)
    every = {name: [values[i] for i in rows] for name, values in distinct.items()}
    return distinct | {"copies": copies.tolist()}, every


def request(draw):
    """The table's arguments, the method, and its arguments."""

    def maybe(chance, *choices):
        return draw.choice(choices) if draw.random() < chance else None

    def given(**arguments):
        return {name: value for name, value in arguments.items() if value is not None}

    table = given(
        values=maybe(0.6, *VALUES),
        weight=maybe(0.25, "w"),
        strict=maybe(0.25, True),
        missing_score=maybe(0.3, "lowest", "highest"),
        missing_label=maybe(0.15, "negative"),
        positive=maybe(0.2, 0, 1),
        threshold=maybe(0.2, 0.3, "cutoff"),
        where=maybe(0.15, "h = 0"),
    )
    if maybe(0.15, True):
        table |= given(prediction="p", score="s", score_of=maybe(0.4, "prediction"))
    counts = COUNTS + ["value"] * 6 * ("values" in table)
    some = {draw.choice(names) for names in (counts, RANKING, draw.choice([RANKING, LOSSES]))}
    some, paired = sorted(some), sorted(some - {"value", "ece", "d2_brier"})
    unbounded = sm.Metric("own", "tp * tn - fp")
    method, arguments = draw.choice(
        [
            ("metrics", given(metrics=some, ci=maybe(0.3, 0.9))),
            ("metrics", {"metrics": [draw.choice(counts), draw.choice(RANKING)]}),
            ("metrics", {"metrics": [draw.choice(counts), "roc_auc"], "exact": False}),
            ("baselines", {"metrics": some}),
            ("sweep", {"metrics": draw.choice(counts)}),
            ("sweep", given(metrics=draw.choice(counts), thresholds=maybe(0.4, 5))),
            ("sweep", {"metrics": draw.choice(counts), "max_points": 6}),
            ("best_threshold", {"metric": draw.choice(counts)}),
            (
                "best_threshold",
                {
                    "metric": draw.choice(counts),
                    "at_least": {draw.choice([unbounded, *counts]): 0.3},
                },
            ),
            ("top", draw.choice([{"k": 20}, {"k": [3, 70]}, {"fraction": 0.3}])),
            ("gains", {"bins": 4}),
            ("calibration", {"bins": 4, "strategy": draw.choice(["uniform", "quantile"])}),
            ("compare", {"other": "s2", "metrics": paired}),
            ("leaderboard", {"models": ["s", "s2", "cutoff"], "metrics": paired}),
            ("estimate", {}),
        ]
    )
    return table, method, arguments | given(by=maybe(0.4, "g", ["g", "h"]))


@pytest.mark.slow
@pytest.mark.only("duckdb", "postgres")
@pytest.mark.filterwarnings("ignore:No sound interval", "ignore:The two models are decided")
@pytest.mark.parametrize("case", CASES)
def test_a_call_counts_every_copy_of_a_row(on, monkeypatch, case):
    monkeypatch.setattr(planning, "FEW_ROWS", 50)
    draw = random.Random(case)
    (distinct, every), (table, method, arguments) = repeated_rows(draw), request(draw)
    print(table, method, arguments)
    # `on` compares the call with the generated text.
    frame = getattr(on(every, **table), method)(**arguments)
    assert len(frame)
    if "weight" not in table:
        weighed = on(distinct, **table, weight="copies", weight_kind="frequency")
        expected = weighed.call(method, **arguments)
        figures = [c for c in frame.columns if c != "n" and not c.startswith("n_")]
        assert_rows(frame, {name: expected[name].tolist() for name in figures}, 1e-9)


def test_value_adds_up_every_row_of_a_large_table_with_few_scores():
    kinds = pd.DataFrame({"y": [1, 0, 1, 0], "s": [0.8, 0.6, 0.4, 0.2], "amount": 30.0})
    con = duckdb.connect()
    con.from_df(kinds.loc[kinds.index.repeat(30_000)]).create("scored")
    p = sm.Predictions("scored", label="y", score="s", values={"tp": "amount", "fp": -5}, con=con)
    assert p.metrics(["value", "roc_auc"])["value"].item() == 750_000
    assert p.baselines(["value", "roc_auc"])["value"][0] == 750_000
    assert sorted(p.sweep(metrics="value")["value"]) == [750_000, 900_000, 1_500_000, 1_650_000]
    best = p.best_threshold("value", at_least={sm.Metric("net", "tp - fp"): 0})
    assert best["value"].item() == 1_650_000
