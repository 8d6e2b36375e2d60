"""Opening only some blocks gives what trying every score gives."""

from fractions import Fraction
from math import ceil

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

import sqlmetrics as sm
from sqlmetrics._curves import planning
from tests.conformance.test_bounds import NAMES, assert_bounded
from tests.conformance.test_sweep import every_threshold
from tests.conformance.test_thresholds import GOALS, VALUES, brute_force, figures
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped
from tests.support.shapes import SHAPES, shaped_table

pytestmark = [pytest.mark.slow, pytest.mark.only("duckdb", "postgres", "mysql", "sqlite")]


@pytest.fixture(autouse=True)
def no_other_plan(monkeypatch):
    monkeypatch.setattr(planning, "FEW_ROWS", 0)
    monkeypatch.setattr(planning, "_ONE_READ", [])


def cases(on, shape):
    for seed, (by, weight, strict) in enumerate([([], None, False), (["g"], "w", True)]):
        table = shaped_table(shape, seed, 200)
        p = on(table, weight=weight, strict=strict, values=VALUES, threshold=0.5)
        yield p, by, strict, list(grouped(table, by, weight=weight))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_best_threshold(on, shape):
    for p, by, strict, groups in cases(on, shape):
        for goal, floors in GOALS:
            expected = [brute_force(rows, strict, goal, floors) for rows in groups]
            assert_rows(p.call("best_threshold", goal, at_least=floors, by=by), expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_ks_and_top(on, shape):
    for p, by, _, groups in cases(on, shape):
        gaps = [oracle.ranking_metrics(r.y, r["s"], r.w)["ks"] for r in groups]
        assert_rows(p.call("metrics", "ks", by=by), {"ks": gaps})
        found = [caught(rows, k) for rows in groups for k in (1, 37, 10_000)]
        assert_rows(p.call("top", [1, 37, 10_000], by=by), {"tp": found})


def caught(rows, room):
    found = 0.0
    for score in sorted(set(rows["s"]), reverse=True):
        tied = rows["s"] == score
        found += rows.w[tied] @ rows.y[tied] * min(1, room / rows.w[tied].sum())
        room = max(0, room - rows.w[tied].sum())
    return found


@pytest.mark.parametrize("shape", ["smooth", "clumped", "tied", "piled", "all equal"])
def test_quantile_bins(on, shape):
    table = shaped_table(shape, 2, 300)
    y, s = np.array(table["y"]), np.array(table["s"])
    # A score is above a quantile if it is above the sorted score just before it.
    edges = [np.sort(s)[ceil(Fraction(299 * i, 7)) - 1] for i in range(1, 7)]
    bins = np.searchsorted(edges, s)
    expected = [
        {
            "n": (bins == b).sum(),
            "positive_rate": y[bins == b].mean(),
            "mean_score": s[bins == b].mean(),
        }
        for b in np.unique(bins)
    ]
    assert_rows(on(table).call("calibration", 7, strategy="quantile"), expected)


@pytest.mark.parametrize("shape", ["smooth", "clumped", "heavy-tailed"])
def test_constraints_that_only_one_threshold_meets(on, shape):
    table = shaped_table(shape, 3, 200)
    (rows,) = grouped(table)
    for threshold in every_threshold(rows, False)[7::60]:
        at = figures(rows, threshold)
        limits = {name: at[name] for name in ("recall", "fpr")}
        frame = on(table).call("best_threshold", at_least=limits, at_most=limits)
        assert_rows(frame, [{"threshold": threshold, "tp": at["tp"], "fp": at["fp"]}])


def test_the_highest_threshold_of_a_flat_optimum_wins(on):
    # Where the classes alternate, accuracy is at its best after every positive.
    y = [0] * 50 + [0, 1] * 100 + [1] * 50
    s = np.linspace(0.499, 0.501, len(y)).tolist()
    p = on({"y": y, "s": s})
    assert_rows(p.call("best_threshold", "accuracy"), [{"threshold": s[249], "tp": 51, "fp": 0}])
    assert_rows(p.call("best_threshold", "recall"), [{"threshold": s[51], "fn": 0}])
    assert_rows(p.call("best_threshold", "precision"), [{"threshold": s[-1], "tp": 1}])


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("score_range", [(0, 1), (-5, 5), (1e-9, 1e-8), (-1e299, 1e299)])
def test_blocks_keep_the_order_of_scores_of_any_size(on, score_range):
    rng = np.random.default_rng(0)
    sizes = np.r_[10 ** rng.uniform(-323, 307.9, 150), 2.0 ** np.arange(-3, 4), 5e-324, 0]
    s = np.r_[sizes, -sizes, 1 - sizes[:50], score_range]
    s = np.r_[s, np.nextafter(s, np.inf)]
    table = {"y": rng.integers(0, 2, len(s)).tolist(), "s": s.tolist()}
    p, groups = on(table, score_range=score_range, threshold=0.5), list(grouped(table))
    assert_bounded(p.call("metrics", NAMES, exact=False), groups)
    assert_rows(p.call("top", [100, 400]), {"tp": [caught(groups[0], k) for k in (100, 400)]})
    gap = oracle.ranking_metrics(groups[0].y, s, groups[0].w)["ks"]
    assert_rows(p.call("metrics", "ks"), {"ks": [gap]})


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("power", [2.0**-20, 0.25, 0.5, 1.0, -0.5, -(2.0**20)])
def test_blocks_keep_the_order_of_neighbours_at_a_power_of_two(on, power):
    s = (np.float64(power).view("int64") + np.arange(-20, 20)).view("float64")
    table = {"y": [0] * 10 + [1] * 20 + [0] * 10, "s": s.tolist()}
    p, groups = on(table), list(grouped(table))
    assert_bounded(p.call("metrics", NAMES, exact=False), groups)
    for k in (5, 15, 25, 35):
        assert_rows(p.call("top", k), {"tp": [caught(groups[0], k)]})


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("options", [{}, {"threshold": 0.5}, {"weight": "w"}, {"threshold": "w"}])
@pytest.mark.parametrize("missing_score", ["skip", "lowest", "highest"])
def test_a_block_hides_no_missing_or_infinite_score(on, options, missing_score):
    def asked(*odd_scores):
        s = [0.2, 0.4, 0.6, 9.99999e307, -9.99999e307, None, np.nan, *odd_scores]
        table = {"y": [0] + [1] * (len(s) - 1), "s": s, "w": [1.0] * len(s)}
        p = on(table, missing_score=missing_score, **options)
        return [
            lambda: p.call("metrics", "auc", exact=False),
            lambda: p.call("metrics", "ks"),
            lambda: p.call("best_threshold"),
        ]

    skipped = 2 * (missing_score == "skip")
    for call in asked():
        assert_rows(call(), [{"n": 7 - skipped, "n_skipped": skipped}])
    for score in (np.inf, -np.inf, 1e308, -1e308):
        for call in asked(score):
            with pytest.raises(sm.Error, match="must be a finite number"):
                call()


@pytest.mark.parametrize(("outcome", "sign"), [("tp", 1), ("fn", -1)])
@pytest.mark.parametrize("place", [0, 3, 4, 9])
def test_value_is_undefined_just_where_it_needs_a_missing_amount(on, outcome, sign, place):
    y = np.array([1, 0, 0, 1, 1, 0, 1, 0, 0, 1])
    s, amount = 0.3 + np.arange(10) * 1e-6, np.where(np.arange(10) == place, np.nan, 10.0)
    thresholds, worths = [1e308, *s[::-1]], []
    for threshold in thresholds:
        counted = (y == 1) & ((s >= threshold) == (outcome == "tp"))
        worths.append(sign * amount[counted].sum() - ((y == 0) & (s >= threshold)).sum())
    table = {"y": y, "s": s, "a": [None if np.isnan(a) else sign * a for a in amount]}
    p = on(table, values={outcome: "a", "fp": -1})
    best = np.nanargmax(worths)
    found = p.best_threshold("value")
    assert_rows(found, [{"threshold": thresholds[best], "value": worths[best]}])
    assert p.warned("is missing in 1 row")
    swept = p.by_hand("sweep", metrics="value").sort_values("threshold", ascending=False)
    np.testing.assert_array_equal(swept["value"].astype(float)[-10:], worths[1:])


@pytest.mark.parametrize("shape", ["smooth", "tied"])
def test_a_thinned_sweep_of_value(on, shape):
    for p, by, strict, groups in cases(on, shape):
        found = p.call("sweep", metrics="value", max_points=6, by=by)
        parts = [part for _, part in found.groupby(by, dropna=False)] if by else [found]
        for rows, swept in zip(filter(len, groups), parts, strict=True):
            expected = [figures(rows, t, strict)["value"] for t in swept["threshold"]]
            assert_rows(swept, {"value": expected})


@pytest.mark.parametrize(("missing_score", "end"), [("lowest", 0.0), ("highest", 1.0)])
def test_missing_scores_share_the_quantile_bin_of_their_probability(on, missing_score, end):
    y, s = np.arange(100) % 3 == 0, [*[end] * 30, *np.linspace(0.1, 0.9, 40)]
    rates, _ = calibration_curve(y, [end] * 30 + s, n_bins=5, strategy="quantile")
    p = on({"y": y.astype(int), "s": [None] * 30 + s}, missing_score=missing_score)
    assert_rows(p.calibration(5, strategy="quantile"), {"positive_rate": rates.tolist()})
