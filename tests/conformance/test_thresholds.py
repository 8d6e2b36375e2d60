"""best_threshold, the metric `value`, tuned thresholds and top, against brute force."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import sqlmetrics as sm
from sqlmetrics._curves import planning
from tests.conformance.test_sweep import SCOPES, every_threshold
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped, ratio
from tests.support.tables import random_table

VALUES = {"tp": "amount", "fp": -25, "fn": sm.expr("-amount / 2")}


def figures(rows, threshold, strict=False):
    flagged = rows["s"] > threshold if strict else rows["s"] >= threshold
    c = oracle.counts(rows.y, flagged, rows.w)
    if_positive = np.where(flagged, rows["amount"], -rows["amount"] / 2)
    return c | {
        "f1": ratio(2 * c["tp"], 2 * c["tp"] + c["fp"] + c["fn"]),
        "precision": ratio(c["tp"], c["tp"] + c["fp"]),
        "recall": ratio(c["tp"], c["tp"] + c["fn"]),
        "fpr": ratio(c["fp"], c["fp"] + c["tn"]),
        "value": float(rows.w @ np.where(rows.y, if_positive, -25 * flagged)),
    }


def brute_force(rows, strict, goal, floors, candidates=None):
    tried = [1e308, *(candidates or every_threshold(rows, strict))] if len(rows) else []
    tried = [figures(rows, t, strict) | {"threshold": t} for t in tried]
    sign = -1 if goal == "fpr" else 1
    fit = [
        f for f in tried if f[goal] == f[goal] and all(f[m] >= b - 1e-14 for m, b in floors.items())
    ]
    best = max((sign * f[goal] for f in fit), default=None)
    winner = next((f for f in fit if sign * f[goal] >= best - 1e-12 * abs(best)), {})
    found = {
        name: winner.get(name) for name in ["threshold", "tp", "fp", "fn", "tn", goal, *floors]
    }
    found |= {} if len(rows) else dict.fromkeys(["tp", "fp", "fn", "tn"], 0)
    return found | {"feasible": bool(winner), "n": len(rows), "n_skipped": rows.skipped}


GOALS = [("f1", {}), ("fpr", {"recall": 0.5, "precision": 0.5}), ("precision", {}), ("value", {})]


@pytest.mark.parametrize(("by", "weight", "strict"), SCOPES)
@pytest.mark.parametrize(("goal", "floors"), GOALS, ids=[goal for goal, _ in GOALS])
def test_the_best_threshold_is_the_one_that_brute_force_finds(
    on, seed, by, weight, strict, goal, floors
):
    table = random_table(seed)
    p = on(table, weight=weight, strict=strict, values=VALUES)
    expected = [
        brute_force(rows, strict, goal, floors) for rows in grouped(table, by, weight=weight)
    ]
    assert_rows(p.best_threshold(goal, at_least=floors, by=by), expected)
    assert p.warned("skipped")


def test_the_best_of_a_grid(on):
    table = random_table(1)
    expected = [
        brute_force(r, False, "value", {}, [1, 0.75, 0.5, 0.25, 0]) for r in grouped(table, ["g"])
    ]
    assert_rows(on(table, values=VALUES).best_threshold("value", thresholds=5, by="g"), expected)


def test_flagging_nothing_can_win_and_no_threshold_may_fit(on):
    p = on({"y": [0, 1, 0, 0], "s": [0.9, 0.5, 0.5, 0.1]})
    cost = sm.Metric("cost", "fn + fp", better="lower")
    assert_rows(p.best_threshold(cost), [{"threshold": 1e308, "cost": 1.0, "tn": 3}])
    frame = p.best_threshold("recall", at_least={"precision": 0.5}, at_most={"flag_rate": 0.9})
    assert_rows(frame, [{"feasible": False, "threshold": None, "n": 4, "tp": None, "recall": None}])
    assert_rows(p.replace(where="y > 5").best_threshold(), [{"feasible": False, "n": 0, "tp": 0}])


def test_value_in_metrics_sweeps_and_baselines(on):
    table = random_table(2)
    p = on(table, values=VALUES, weight="w")
    (rows,) = grouped(table, weight="w")
    at = [{"value": figures(rows, t)["value"]} for t in [2, 0.5, -1, *every_threshold(rows, False)]]
    assert_rows(p.metrics(["value", "ks"]), at[1:2])
    assert_rows(p.sweep([-1, 0.5, 2], metrics="value"), at[:3])
    assert_rows(p.sweep(metrics="value"), at[3:])
    dummies = p.baselines("value", train={0: 3, 1: 1})
    none, model, every = (row["value"] for row in at[:3])
    assert_rows(
        dummies,
        {"value": [model, none, 0.75 * none + 0.25 * every, (none + every) / 2, every, none]},
    )
    c = figures(rows, 0.5)
    assert_rows(
        p.replace(values={"tn": 1.5, "fn": -2}).metrics("value"),
        {"value": [1.5 * c["tn"] - 2 * c["fn"]]},
    )


@pytest.mark.parametrize(
    ("values", "weight"),
    [
        ({"tp": "amount", "fp": -25, "tn": 2}, None),
        ({"tp": 90, "fp": -40, "tn": "amount"}, "w"),
        ({"fp": "amount", "fn": "amount"}, None),
    ],
    ids=["if flagged", "if spared", "if wrong"],
)
def test_any_outcome_s_worth_may_be_a_column_with_gaps(on, monkeypatch, values, weight):
    monkeypatch.setattr(planning, "FEW_ROWS", 0)
    table = random_table(4)
    table["amount"] = [
        None if g == "a" and i % 9 == 0 else amount - 40
        for i, (g, amount) in enumerate(zip(table["g"], table["amount"], strict=True))
    ]

    def value(rows, threshold):
        amounts = np.array(rows["amount"], float)
        tp, fp, fn, tn = (
            amounts if values.get(name) == "amount" else values.get(name, 0)
            for name in ("tp", "fp", "fn", "tn")
        )
        flagged = rows["s"] >= threshold
        return rows.w @ np.where(rows.y, np.where(flagged, tp, fn), np.where(flagged, fp, tn))

    def best(rows):
        tried = [value(rows, t) for t in [1e308, *every_threshold(rows, False)] if len(rows)]
        return max((found for found in tried if found == found), default=None)

    p, groups = on(table, values=values, weight=weight), list(grouped(table, ["g"], weight=weight))
    assert_rows(p.metrics("value", by="g"), {"value": [value(rows, 0.5) for rows in groups]})
    at_grid = [value(rows, t) for rows in groups for t in (0.6, 0.3)]
    assert_rows(p.sweep([0.3, 0.6], metrics="value", by="g"), {"value": at_grid})
    assert_rows(p.best_threshold("value", by="g"), {"value": [best(rows) for rows in groups]})


def test_a_missing_amount_matters_only_where_it_is_needed(on):
    p = on(
        {"y": [1, 1, 0], "s": [0.9, 0.2, 0.6], "amount": [10.0, None, None]},
        values={"tp": "amount"},
    )
    assert_rows(p.metrics("value"), [{"value": 10.0, "n": 3}])
    assert not p.warnings
    assert_rows(p.sweep(metrics="value", zero_division=0), {"value": [10.0, 10.0, None]})
    assert p.warned("amount")


def test_thresholds_tuned_on_one_table_apply_to_another(on):
    groups = {
        "g": ["a", "A", None, "new"],
        "k": [1, 2, 2, 1],
        "day": [date(2024, 1, d) for d in (3, 9, 9, 9)],
    }
    by = ["g", "k", sm.period("day", "week")]
    tuned = pd.DataFrame(
        {
            "g": ["a", "A", None],
            "k": [1, 2, 2],
            "day": pd.to_datetime(["2024-01-01", "2024-01-08", "2024-01-08"]),
        }
    )
    tuned = tuned.assign(feasible=True, threshold=[0.2, 0.6, 0.4], n=9)
    p = on({"y": [1] * 4, "s": [0.5] * 4, **groups})
    assert_rows(
        p.metrics(by=by, threshold=tuned),
        {"g": ["A", "a", "new", None], "tp": [0, 1, 0, 1], "n": [1, 1, 0, 1]},
    )
    assert p.warned("a group with no threshold (1 row)")
    assert_rows(
        p.replace(threshold=tuned.drop(columns="day")).metrics(),
        [{"tp": 2, "fn": 1, "n_skipped": 1}],
    )


def test_tuned_thresholds_reproduce_their_own_counts(on):
    p = on(random_table(3), strict=True)
    best = p.call("best_threshold", by=["h"])
    assert_rows(
        p.metrics(by="h", threshold=best), best[["h", "tp", "fp", "fn", "tn", "f1"]].to_dict("list")
    )


def taken(rows, k):
    tp = fp = 0.0
    threshold = None
    for score in sorted(set(rows["s"]), reverse=True):
        tied = rows["s"] == score
        share = min(1, (k - tp - fp) / rows.w[tied].sum())
        if share > 1e-9:
            c = oracle.counts(rows.y, tied, rows.w)
            tp, fp, threshold = tp + share * c["tp"], fp + share * c["fp"], score
    positives = rows.w @ rows.y
    precision = ratio(tp, tp + fp)
    lift = ratio(precision, ratio(positives, rows.w.sum()))
    return {"k": k, "threshold": threshold, "n": len(rows), "tp": tp, "fp": fp} | {
        "precision": precision,
        "recall": ratio(tp, positives),
        "lift": lift,
    }


def test_top_shares_out_ties_and_counts_weight(on, seed):
    table = random_table(seed)
    expected = [taken(rows, k) for rows in grouped(table, ["g"]) for k in (1, 7, 1000)]
    assert_rows(on(table).top([1000, 1, 7], by="g"), expected)
    (rows,) = grouped(table, weight="w")
    expected = [taken(rows, share * rows.w.sum()) for share in (0.1, 0.55, 1)]
    assert_rows(on(table, weight="w").top(fraction=[0.1, 0.55, 1]), expected)


def test_top_of_a_table_far_longer_than_its_cut(on):
    y = [None] * 150 + [1, 0, 1] + [0, 1] * 100 + [0] * 100
    s = [0.99] * 150 + [0.9, 0.8, 0.7] + [0.5] * 200 + [0.001 * i for i in range(100)]
    expected = {"threshold": [0.8, 0.5], "tp": [1.0, 3.0], "recall": [1 / 102, 3 / 102]}
    assert_rows(on({"y": y, "s": s}).top([2, 5]), expected | {"n_skipped": [150, 150]})
