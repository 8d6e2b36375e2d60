"""A model that may decline to answer."""

import numpy as np
import pytest

import sqlmetrics as sm
from tests.support import oracle
from tests.support.influence import wilson
from tests.support.oracle import assert_rows, grouped
from tests.support.tables import random_table

WORDS = {
    "y": ["cat", "cat", "dog", "dog", "cat", None],
    "p": ["cat", "unsure", "cat", "unsure", None, "unsure"],
}


@pytest.mark.parametrize(("by", "weight"), [([], None), (["h"], "w")])
def test_metrics_are_of_the_rows_outside_a_band(on, by, weight):
    table, expected = random_table(1), []
    for rows in grouped(table, by, weight=weight):
        s, w = rows["s"], rows.w
        own = (s < 0.4) | (s >= 0.6)
        coverage = w[own].sum() / w.sum()
        row = {"n": own.sum(), "n_skipped": rows.skipped, "n_abstained": (~own).sum()}
        row |= oracle.counts(rows.y[own], s[own] >= 0.6, w[own])
        row["roc_auc"] = oracle.ranking_metrics(rows.y[own], s[own], w[own])["roc_auc"]
        low = wilson(coverage, w.sum() ** 2 / (w @ w))[0]
        expected.append(row | {"coverage": coverage, "coverage_low": low})
    found = on(table, weight=weight, abstain=(0.4, 0.6)).metrics(
        ["roc_auc", "coverage"], by=by, ci=0.95
    )
    assert_rows(found, expected)
    assert list(found.columns[len(by) :][:3]) == ["n", "n_skipped", "n_abstained"]


@pytest.mark.parametrize(
    "classes", [{"positive": "cat"}, {"multiclass": True}, {"classes": ["cat", "dog"]}], ids=str
)
def test_a_predicted_value_means_no_answer(on, classes):
    p = on(WORDS, prediction="p", abstain="unsure", **classes)
    row = {"n": 2, "n_skipped": 2, "n_abstained": 2, "accuracy": 0.5, "coverage": 0.5}
    assert_rows(p.metrics(["accuracy", "coverage"]), [row])
    assert p.warned("2 of 6 rows skipped")
    assert_rows(p.audit(), [{"n_used": 2, "n_abstained": 2, "missing_prediction": 1}])
    assert_rows(p.baselines("coverage")[:1], [{"coverage": 0.5}])


def test_a_number_can_mean_no_answer(on):
    p = on({"y": [1, 0, 1], "p": np.array([1, -1, 0])}, prediction="p", abstain=-1)
    assert_rows(
        p.check({"metric": "coverage", "at_least": 0.9}), [{"passed": False, "observed": 2 / 3}]
    )


def test_the_advice_on_a_third_prediction_names_abstain(on):
    p = on(WORDS, prediction="p", positive="cat", where="y IS NOT NULL AND p IS NOT NULL")
    with pytest.raises(sm.Error, match="pass abstain="):
        p.call("metrics")
    (many := p.replace(multiclass=True)).call("metrics")
    assert many.warned("abstain='unsure'")


@pytest.mark.parametrize("method", ["sweep", "best_threshold", "gains", "rollup", "estimate"])
def test_a_method_that_cannot_allow_for_a_band_says_so(method):
    with pytest.raises(sm.Error, match=r"p.replace\(abstain=None\)"):
        getattr(sm.Predictions("t", label="y", score="s", abstain=(0.4, 0.6)).sql(), method)()


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_rows_behind_a_coverage_include_abstentions(on, weight):
    rows = {"g": list("aabbbb"), "y": [0, 1] * 3, "s": [0.1, 0.9, 0.9, 0.5, 0.5, 0.5], "w": [2] * 6}
    p = on(rows, abstain=(0.4, 0.6), weight=weight)
    expected = {"slice_value": ["b", "a"], "n": [4, 2], "coverage": [0.25, 1.0]}
    assert_rows(p.slices("g", "coverage", min_rows=2), expected)
    checks = [{"metric": m, "at_least": 0.5, "min_rows": 2} for m in ("coverage", "accuracy")]
    expected = {"g": ["a", "a", "b"], "n": [2, 2, 4], "passed": [True, True, False]}
    assert_rows(p.check(checks, by="g"), expected)


def test_an_abstention_in_another_case_draws_a_warning(on):
    p = on({"y": ["a", "b"], "p": ["a", "Skip"]}, prediction="p", multiclass=True, abstain="skip")
    p.call("metrics")
    assert p.warned("abstain='Skip'")
    (p := p.replace(abstain="Skip")).call("metrics")
    assert not p.warnings


def test_a_coverage_names_the_cluster_as_the_cause_of_having_no_interval():
    p = sm.Predictions("t", label="y", score="s", abstain=(0.4, 0.6), cluster="c")
    with pytest.raises(sm.Error, match="coverage with cluster="):
        p.sql().check([{"metric": "coverage", "at_least": 0.5, "ci": 0.9}])
