"""Whichever plan DuckDB is given, and however badly it fits, the answer is the same."""

import math

import duckdb
import numpy as np
import pandas as pd
import pytest

import sqlmetrics as sm
from sqlmetrics._curves import planning
from sqlmetrics._curves.blocks import Opened
from sqlmetrics._curves.duckdb import Bitmap, Gaps, Ranks
from sqlmetrics._curves.portable import Apart, Levels
from sqlmetrics._request.catalog import ENTRIES
from tests.conformance import (
    test_bad_rows,
    test_confidence,
    test_metrics,
    test_sweep,
    test_thresholds,
)
from tests.support import oracle
from tests.support.oracle import assert_rows
from tests.support.tables import random_table

pytestmark = [pytest.mark.slow, pytest.mark.only("duckdb")]
PLANS = [
    Levels(tallies=True),
    Apart(),
    Apart(rescans=False),
    Ranks(),
    Ranks(rescans=False),
    Gaps(),
    Bitmap(words=1, low=0.25, high=0.5, log_odds=False),
    Bitmap(words=50, low=-100.0, high=100.0, log_odds=False),
    Bitmap(words=500, low=-3.0, high=3.0, log_odds=True),
    Opened(16),
]


@pytest.fixture(params=PLANS, ids=repr)
def forced(request, monkeypatch):
    """There is no second plan, so one that gave up without cause would show."""
    plan = request.param
    monkeypatch.setattr(planning, "for_areas", lambda _, q: [plan if plan.serves(q) else None])
    return plan


@pytest.mark.parametrize("name", [entry.name for entry in ENTRIES if entry.family == "ranking"])
def test_a_plan_gives_every_metric_that_it_claims_to_serve(on, forced, name):
    for weight in (None, "w"):
        # `on` compares the call with the portable text, which has every score.
        assert on(random_table(5, 150), weight=weight).metrics(name)[name].notna().all()


def test_every_plan_passes_the_conformance_tests_of_ranking(on, site, forced):
    for by, weight in [([], None), (["g"], None), (["g"], "w")]:
        test_metrics.test_every_metric_agrees_with_scikit_learn(on, 0, by, weight)
        test_metrics.test_ranking_metrics_alone_on_raw_scores(
            on, 1, by, weight, ["roc_auc", "gini"]
        )
    test_metrics.test_missing_scores_can_count_as_lowest_or_highest(on, "lowest", 0.0)
    test_metrics.test_an_empty_table_gives_zero_counts_and_undefined_metrics(on)
    test_bad_rows.test_every_question_notices_a_third_label_in_another_group(on, ("metrics", "auc"))
    for weight in [None, "w"]:
        test_confidence.test_intervals_follow_their_stated_methods(on, weight)
    for y, weight in [(0, None), (0, "s"), (1, "s")]:
        one_class = on({"y": [y, y], "s": [0.1, 0.2]}, weight=weight)
        assert_rows(one_class.metrics("auc"), {"auc": [None]})
    # `on` compares these calls with the portable text.
    weighted = on(random_table(3), weight="w", missing_score="highest")
    assert len(weighted.baselines(metrics=["average_precision", "ks"], by="g")) > 6
    with pytest.raises(sm.Error, match="negative"):
        on({"y": [1, 1], "s": [0.5, 0.5], "w": [2, -1]}, weight="w").call("metrics", "auc")


@pytest.mark.parametrize("plan", [Levels(tallies=True), Opened(16)], ids=repr)
def test_every_curve_passes_the_conformance_tests_of_thresholds(on, monkeypatch, plan):
    monkeypatch.setattr(planning, "for_openings", lambda *_: [plan])
    monkeypatch.setattr(planning, "for_every_score", lambda *_: [Levels(tallies=True)])
    for by, weight in [([], None), (["g"], "w")]:
        test_sweep.test_an_exact_sweep_has_a_true_row_for_each_score(on, 2, by, weight, bool(by))
    test_sweep.test_thinning_keeps_true_rows_and_both_ends(on, 0, ["g"], None, True)
    for goal, floors in test_thresholds.GOALS:
        test_thresholds.test_the_best_threshold_is_the_one_that_brute_force_finds(
            on, 1, ["g"], None, False, goal, floors
        )
    test_thresholds.test_flagging_nothing_can_win_and_no_threshold_may_fit(on)
    test_thresholds.test_top_shares_out_ties_and_counts_weight(on, 0)


@pytest.mark.parametrize("per_unit", [16, 40])
@pytest.mark.parametrize("missing_score", ["skip", "lowest", "highest"])
def test_opened_blocks_keep_the_rows_that_sorting_everything_keeps(
    on, monkeypatch, per_unit, missing_score
):
    monkeypatch.setattr(planning, "for_openings", lambda *_: [Opened(per_unit)])
    table = random_table(per_unit, 600)
    for score, by, weight in [
        ("s", None, None),
        ("s", "g", "w"),
        (sm.expr("9 * s - 4"), "h", None),
    ]:
        p = on(
            table, score=score, weight=weight, missing_score=missing_score, values={"tp": "amount"}
        )
        # `on` compares the call with the portable text.
        assert len(p.sweep(max_points=9, by=by, metrics="value" if by == "h" else None)) >= 5


def clumped(rng, y):
    """Spread out where a sample looks, yet with a fifth of the positives in one tiny interval."""
    return np.where(
        y & (rng.random(len(y)) < 0.2), 0.5 + rng.random(len(y)) * 1e-9, rng.random(len(y))
    )


SCORES = {
    "uniform": (lambda rng, y: rng.random(len(y)) ** np.where(y, 0.5, 1), Bitmap),
    "piled": (lambda rng, y: 1 / (1 + np.exp(-rng.normal(8 * y - 5, 4))), Bitmap),
    "outliers": (lambda rng, y: rng.standard_cauchy(len(y)) + y, Bitmap),
    "rounded": (lambda rng, y: (rng.random(len(y)) ** np.where(y, 0.5, 1)).round(2), Levels),
    "clumped": (clumped, Bitmap),
    "negatives clump": (
        lambda rng, y: np.where(y & (rng.random(len(y)) > 0.03), 1, 1e-9) * rng.random(len(y)),
        Bitmap,
    ),
}


@pytest.mark.parametrize("name", SCORES)
def test_the_chosen_plan_is_exact_on_a_large_table(name, monkeypatch):
    rng = np.random.default_rng(0)
    y = (rng.random(150_000) < 0.05).astype(int)
    make, expected_plan = SCORES[name]
    s = make(rng, y)
    chosen, choose = [], planning.for_areas
    monkeypatch.setattr(planning, "for_areas", lambda *a: chosen.extend(choose(*a)) or chosen)
    con = duckdb.connect()
    con.from_df(pd.DataFrame({"y": y, "s": s})).create("scored")
    frame = sm.Predictions("scored", label="y", score="s", con=con).metrics("roc_auc", threshold=0)
    assert isinstance(chosen[0], expected_plan)
    assert_rows(frame, {"roc_auc": [oracle.ranking_metrics(y, s, None)["roc_auc"]]}, 1e-13)


@pytest.mark.parametrize("by", [None, "g"])
def test_gaps_keep_ties_and_groups_apart_on_a_large_table(by, monkeypatch):
    rng, size = np.random.default_rng(1), 150_000
    g = rng.choice(np.array(["a", "b", "only negatives", None]), size)
    y = ((rng.random(size) < 0.1) & (g != "only negatives")).astype(int)
    s = rng.normal(y, 1)
    s[:3000] = s[:3000].round(1)  # ties between the classes, also of 0.0 with -0.0
    table = pd.DataFrame({"g": g, "y": y, "s": s, "w": rng.random(size)})
    chosen, choose = [], planning.for_areas
    monkeypatch.setattr(planning, "for_areas", lambda *a: chosen.extend(choose(*a)) or chosen)
    con = duckdb.connect()
    con.from_df(table.astype({"g": object})).create("scored")
    names = ["roc_auc", "average_precision", "ks"]
    p = sm.Predictions("scored", label="y", score="s", weight="w", con=con)
    frame = p.metrics(names, threshold=0, by=by)
    assert chosen[0] == Gaps()
    parts = [part for _, part in table.groupby("g", dropna=False)] if by else [table]
    truths = [oracle.ranking_metrics(*(part[c].to_numpy() for c in "ysw")) for part in parts]
    assert_rows(frame, {name: [truth[name] for truth in truths] for name in names}, 1e-11)


@pytest.mark.parametrize(
    "values",
    [
        "(1, 2, 3)",
        "(9007199254740993, 9007199254740992, NULL)",
        "(18446744073709551615::UBIGINT, 1, NULL)",
        "(170141183460469231731687303715884105727, 1, NULL)",
        "('a', '', NULL)",
        "(NULL::TEXT, NULL, NULL)",
        "(NULL::INT, NULL, NULL)",
        "(DATE '2024-01-01', DATE '2024-02-05', NULL)",
        "(TIMESTAMPTZ '2024-01-01 10:00:00+00', TIMESTAMPTZ '2024-02-05 10:00:00+00', NULL)",
    ],
)
def test_a_whole_sweep_names_its_groups_as_other_questions_do(values):
    con = duckdb.connect()
    con.execute(f"CREATE TABLE t AS SELECT 1 AS y, 0.2 AS s, UNNEST(list_value{values}) AS g")
    p = sm.Predictions("t", label="y", score="s", con=con)
    by = sm.period("g", "month") if "2024" in values else "g"
    pd.testing.assert_series_equal(p.sweep(by=by).iloc[:, 0], p.metrics(by=by).iloc[:, 0])


@pytest.mark.parametrize("by", [None, "g"])
@pytest.mark.parametrize(
    ("lightest", "heaviest"), [(0, 0), (-16, 0), (-60, 0), (-150, -145), (130, 140), (-300, -290)]
)
def test_a_weighted_sweep_keeps_the_digits_of_every_count(lightest, heaviest, by):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"y": rng.integers(0, 2, 200), "s": rng.random(200).round(2)})
    rows["g"] = rng.integers(0, 2, 200) if by else 0
    # The lightest rows lie at both ends, where a rounding error of the total would drown them.
    rows["w"] = 10.0 ** np.where(abs(rows["s"] - 0.5) > 0.4, lightest, heaviest)
    rows["w"] *= rng.uniform(1, 10, 200)
    skipped = pd.DataFrame({"y": [None, 1], "s": 0.5, "g": 0, "w": [1e300, np.nan]}, dtype=float)
    p = sm.Predictions(pd.concat([rows, skipped]), label="y", score="s", weight="w")
    with pytest.warns(sm.DataWarning, match="2 of 202"):
        sweep = p.sweep(by=by)
    assert len(sweep) == len(rows.drop_duplicates(["g", "s"]))
    for found in sweep.to_dict("records"):
        own = rows[rows["g"] == found.get("g", 0)]
        flagged, positive = own["s"] >= found["threshold"], own["y"] == 1
        cells = [flagged & positive, flagged & ~positive, ~flagged & positive, ~flagged & ~positive]
        expected = [math.fsum(own["w"][cell]) for cell in cells]
        counts = [found[name] for name in ("tp", "fp", "fn", "tn")]
        assert counts == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize(("scores", "warns"), [([0.6, 0.9], True), ([0.6, 0.6], False)])
def test_few_distinct_scores_are_taken_for_confidences_unless_constant(
    on, monkeypatch, scores, warns
):
    monkeypatch.setattr(planning, "for_areas", lambda session, q: [Levels(tallies=True)])
    p = on({"y": [0, 1] * 20, "s": scores * 20})
    assert_rows(p.metrics("roc_auc"), {"roc_auc": [1.0 if warns else 0.5]})
    assert bool(p.warned("score_of='prediction'")) == warns
