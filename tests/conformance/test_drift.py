"""drift and estimate, against NumPy and SciPy."""

from datetime import date

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

import sqlmetrics as sm
from tests.support.oracle import assert_rows, grouped, ratio
from tests.support.tables import random_table


def quantiles(rows, bins):
    """Whole weights stand for repeated rows."""
    return np.quantile(np.repeat(rows["s"], rows.w.astype(int)), np.arange(1, bins) / bins)


def drift(ours, theirs, edges, threshold=0.5):
    def shares(rows):
        return np.bincount(np.searchsorted(edges, rows["s"]), rows.w, len(edges) + 1) / rows.w.sum()

    a, b = shares(ours), shares(theirs)
    floored_a, floored_b = np.where(a == 0, 1e-4, a), np.where(b == 0, 1e-4, b)
    return {
        "n": len(ours),
        "n_reference": len(theirs),
        "mean_score": np.average(ours["s"], weights=ours.w),
        "reference_mean_score": np.average(theirs["s"], weights=theirs.w),
        "flag_rate": np.average(ours["s"] >= threshold, weights=ours.w),
        "reference_flag_rate": np.average(theirs["s"] >= threshold, weights=theirs.w),
        "psi": ((floored_a - floored_b) * np.log(floored_a / floored_b)).sum(),
        "js_distance": jensenshannon(a, b, base=2),
    }


def tables(seed):
    now, then = random_table(seed), random_table(seed + 10, 120)
    for table in (now, then):
        table["month"] = [1 + i % 2 for i in table["id"]]
        table["t"] = [date(2025, month, 9) for month in table["month"]]
        table["w"] = [float(1 + i % 3) for i in table["id"]]
    return now, then


@pytest.mark.parametrize("weight", [None, "w"])
def test_drift_by_period_and_group(on, seed, weight):
    now, then = tables(seed)
    p, reference = (on(t, weight=weight, weight_kind="frequency") for t in (now, then))
    theirs = {r.key: r for r in grouped(then, ["h"], ["s"], weight)}
    ours = list(grouped(now, ["month", "h"], ["s"], weight))
    expected = [drift(r, theirs[r.key[1:]], quantiles(theirs[r.key[1:]], 8), 0.3) for r in ours]
    by = [sm.period("t", "month"), "h"]
    assert_rows(p.drift(reference, bins=8, by=by, threshold=0.3), expected)


def test_drift_of_raw_scores_without_labels(on):
    now, then = tables(1)
    for table in (now, then):
        table["s"] = [s and 64 * s - 16 for s in table["s"]]
    p, reference = on(now, label=None, threshold=0), on(then, label=None)
    (ours,), (theirs,) = grouped(now, needs=["s"]), grouped(then, needs=["s"])
    assert_rows(p.drift(reference, bins=4), [drift(ours, theirs, quantiles(theirs, 4), 0)])
    edges = [-99, -98, 0, 16, 47.9]
    assert_rows(p.drift(reference, bins=edges), [drift(ours, theirs, edges, 0)])
    assert_rows(p.drift(p), [{"psi": 0.0, "js_distance": 0.0}], 0)


def test_a_group_or_a_reference_without_rows(on, site):
    p = on({"y": [1, 0, 1], "s": [0.2, 0.7, 0.9], "g": ["a", None, "new"]})
    frame = p.drift(p.replace(where="s < 0.8"), by="g")
    assert_rows(frame, {"n": [1, 1, 1], "n_reference": [1, 0, 1], "js_distance": [0.0, None, 0.0]})
    assert p.warned("no row for 1 group")
    empty = p.replace(where="s > 1")
    assert_rows(p.by_hand("drift", empty), [{"n": 3, "n_reference": 0, "psi": None}])
    assert_rows(empty.drift(p), [{"n": 0, "n_reference": 3, "psi": None, "js_distance": None}])
    for method in ("drift", "estimate") if site.takes_calls else ():
        with pytest.raises(sm.Error, match="The reference is empty"):
            p.call(method, reference=empty)


def expected_counts(rows, chance):
    known, flagged = ~np.isnan(chance), rows["s"] >= 0.5
    tp, fp, fn, tn = (
        (rows.w * part)[known & side].sum()
        for side in (flagged, ~flagged)
        for part in (chance, 1 - chance)
    )
    figures = {"precision": ratio(tp, tp + fp), "f2": ratio(5 * tp, 5 * tp + 4 * fn + fp)}
    counts = {"n": known.sum(), "n_skipped": rows.skipped + (~known).sum()}
    return counts | {"tp": tp, "fp": fp, "fn": fn, "tn": tn} | figures


def test_an_estimate_takes_scores_as_probabilities(on, seed):
    table = random_table(seed)
    expected = [expected_counts(r, r["s"]) for r in grouped(table, ["g"], ["s"], "w")]
    assert_rows(on(table, weight="w").estimate(["precision", "f2"], by="g"), expected)
    raw = on(table, score=sm.expr("s * 3"))
    assert_rows(raw.by_hand("estimate", zero_division=0), [{"tp": None, "precision": None}])
    with pytest.raises(sm.Error, match="Probabilities are needed for an estimate"):
        raw.call("estimate")


def test_an_estimate_takes_the_rates_of_a_reference(on, seed):
    now, then = tables(seed)
    then["y"] = [
        None if s is not None and s > 0.55 else y for y, s in zip(then["y"], then["s"], strict=True)
    ]
    expected = []
    for ours, scored, labelled in zip(
        grouped(now, ["h"], ["s"], "w"),
        grouped(then, ["h"], ["s"]),
        grouped(then, ["h"]),
        strict=True,
    ):

        def cell(rows, edges=quantiles(scored, 8)):  # noqa: B008
            return 2 * np.searchsorted(edges, rows["s"]) + (rows["s"] >= 0.5)

        rates = {c: labelled.y[cell(labelled) == c].mean() for c in set(cell(labelled))}
        expected.append(expected_counts(ours, np.array([rates.get(c, np.nan) for c in cell(ours)])))
    p = on(now, label=None, weight="w")
    assert_rows(p.estimate(["precision", "f2"], reference=on(then), bins=8, by="h"), expected)
    assert not p.site.takes_calls or "no labelled row in their bin" in p.warnings[-1]


@pytest.mark.parametrize(("missing_score", "stand_in"), [("lowest", -99.0), ("highest", 99.0)])
@pytest.mark.parametrize("bins", [4, [-1, 2]])
def test_a_missing_raw_score_falls_in_the_outermost_bin(on, missing_score, stand_in, bins):
    now, then = (
        [None, None, -3.5, 0.5, 1.5, 4.5],
        [None, None, None, -5.0, -4.0, -2.0, 1.0, 3.0, 5.0],
    )
    rows = [{"y": [i % 2 for i in range(len(s))], "s": s} for s in (now, then)]
    p, reference = (on(table, missing_score=missing_score, threshold=0) for table in rows)
    filled = [t | {"s": [stand_in if s is None else s for s in t["s"]]} for t in rows]
    (ours,), (theirs,) = (grouped(table) for table in filled)
    expected = drift(ours, theirs, quantiles(theirs, 4) if bins == 4 else bins)
    assert_rows(p.drift(reference, bins=bins), [{"psi": expected["psi"]}])


def test_a_reference_without_a_threshold_is_decided_as_strictly(on):
    rows = {"y": [0, 1, 0, 1], "s": [0.5, 0.5, 0.1, 0.9]}
    found = on(rows, strict=True).drift(on(rows), bins=2)
    assert_rows(found, [{"flag_rate": 0.25, "reference_flag_rate": 0.25}])


def test_a_reference_with_another_positive_class_draws_a_warning(on):
    rows = {"y": [0, 1, 0, 1], "s": [0.8, 0.4, 0.9, 0.1]}
    p = on(rows, positive=0)
    p.call("estimate", reference=on(rows), bins=2)
    assert p.warned("The positive class is 0 here, but not in the reference")
    assert_rows(p.call("estimate", reference=p, bins=2), [{"precision": 1}])
    assert p.warnings == []
