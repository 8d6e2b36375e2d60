"""exact=False: the bounds hold scikit-learn's value, from rows and from a rollup."""

import numpy as np
import pytest

import sqlmetrics as sm
from tests.conformance.test_rollups import refused, stored
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped
from tests.support.shapes import SHAPES, shaped_table
from tests.support.tables import random_table

NAMES = ["roc_auc", "gini", "average_precision", "ks"]


def assert_bounded(frame, groups):
    for row, rows in zip(frame.to_dict("records"), groups, strict=True):
        truth = oracle.ranking_metrics(rows.y, rows["s"], rows.w)
        for name in NAMES:
            low, value, high = (row[name + end] for end in ("_min", "", "_max"))
            if np.isnan(truth[name]):
                assert all(x is None or np.isnan(x) for x in (low, value, high)), name
            else:
                assert low - 1e-12 <= truth[name] <= high + 1e-12, name
                assert low - 1e-12 <= value <= high + 1e-12, name


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_bounds_hold_on_every_shape_of_scores(on, seed, weight):
    parts = {shape: shaped_table(shape, seed, 120) for shape in SHAPES}
    table = {name: [v for part in parts.values() for v in part[name]] for name in "ysw"}
    table["g"] = [shape for shape in SHAPES for _ in range(120)]
    frame = on(table, weight=weight, threshold=0.5).metrics(NAMES, by="g", exact=False)
    assert_bounded(frame, grouped(table, ["g"], weight=weight))
    width = dict(zip(frame["g"], frame["roc_auc_max"] - frame["roc_auc_min"], strict=True))
    assert width["all equal"] == 0 and width["heavy-tailed"] < 0.005 and width["clumped"] > 0.05


def test_other_figures_stay_exact_and_bad_rows_are_skipped(on):
    table = random_table(1)
    p = on(table, weight="w", values={"tp": "amount"})
    for others in (["f1", "value"], ["log_loss"]):
        frame = p.metrics([*NAMES, *others], by="g", exact=False)
        assert p.warned("skipped")
        assert_bounded(frame, grouped(table, ["g"], weight="w"))
        exact = p.metrics(others, by="g")
        assert_rows(frame, exact.to_dict("list"))
    empty = p.replace(where="y > 5").metrics("ks", exact=False)
    assert_rows(empty, [{"n": 0, "tp": 0.0, "ks": None, "ks_min": None, "ks_max": None}])


def test_a_band_counts_as_one_tie(on):
    p = on({"y": [1, 1, 0, 0, None], "s": [0.9, 0.600001, 0.6, None, 0.3]}, missing_score="lowest")
    frame = p.metrics(["auc", "ap", "recall"], exact=False)
    assert list(frame.columns)[6:10] == ["auc", "auc_min", "auc_max", "ap"]
    expected = {"auc": 0.875, "auc_min": 0.75, "auc_max": 1.0, "ap": 5 / 6, "ap_max": 1.0}
    assert_rows(frame, [expected | {"n": 4, "n_skipped": 1}])


def test_the_bands_follow_the_range_of_the_scores(on):
    table = shaped_table("reversed", 0)
    widths = []
    for score_range in [(0, 1), (560, 640)]:
        frame = on(table, score_range=score_range, threshold=600).metrics(NAMES, exact=False)
        assert_bounded(frame, grouped(table))
        widths.append(frame["roc_auc_max"][0] - frame["roc_auc_min"][0])
    assert widths[1] < 0.02 < widths[0]


def test_a_rollup_gives_bounds_from_its_bands(on, site, seed):
    table, weight = random_table(seed), [None, "w"][seed % 2]
    rollup = stored(site, on(table, weight=weight).rollup(5, by=["g", "h"]))
    groups = list(grouped(table, ["g"], weight=weight))
    frame = rollup.metrics([*NAMES, "recall"], by="g", threshold=0.25, exact=False)
    assert_bounded(frame, groups)
    as_ties = [
        oracle.ranking_metrics(r.y, np.floor(r["s"] * 4), r.w)
        | oracle.counts(r.y, r["s"] >= 0.25, r.w)
        | {"n": len(r)}
        for r in groups
    ]
    assert_rows(frame, [{n: row[n] for n in [*NAMES, "n", "tp", "tn"]} for row in as_ties])
    tied = on(table, weight=weight, score=sm.expr("FLOOR(s * 4) / 4")).metrics("auc", ci=0.9)
    assert_rows(rollup.metrics("auc", ci=0.9, exact=False), tied.to_dict("list"))


@pytest.mark.only("duckdb", "postgres")
def test_what_has_no_bounds_is_refused(on, site):
    table = random_table(0)
    with pytest.raises(sm.Error, match=r"but not partial_auc_0\.1"):
        on(table).metrics("partial_auc_0.1", exact=False)
    unscored = stored(site, on(table, prediction="p").rollup())
    refused(unscored, "made without scores", metrics="auc", exact=False)
    assert unscored.by_hand("metrics", "auc", exact=False)["auc"].isna().all()
    mixed = stored(site, on(table).rollup(3), on(table).rollup(5))
    assert mixed.by_hand("metrics", "auc", exact=False)["auc_max"].isna().all()
    with pytest.raises(sm.Error, match="pass exact=False"):
        stored(site, on(table).rollup(3)).call("metrics", "auc")


@pytest.mark.parametrize("score_range", [(0, 1), (0, 1000), (-1, 1)])
@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.only("duckdb")
def test_the_counts_stay_exact_for_scores_next_to_the_usual_threshold(on, score_range, strict):
    scores = [0.4999, np.nextafter(0.5, 0), 0.5, np.nextafter(0.5, 1), 0.5001]
    p = on({"y": [1] * 5, "s": list(map(float, scores))}, score_range=score_range, strict=strict)
    assert_rows(p.metrics("auc", exact=False), {"tp": [3 - strict], "fn": [2 + strict]})
