"""Results that cannot be what was meant get a warning, and ordinary ones get none."""

from math import nan

import numpy as np
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from tests.support.oracle import assert_rows


def confident(size=60):
    rng = np.random.default_rng(3)
    y = rng.integers(0, 2, size)
    s = np.clip(rng.normal(0.35 + 0.3 * y, 0.2), 0.01, 0.99)
    p = (s >= 0.5).astype(int)
    return {"y": y, "s": s, "p": p, "c": np.where(p, s, 1 - s), "g": rng.integers(0, 3, size)}


@pytest.mark.parametrize("words", [None, np.array(["stay", "churn"])])
def test_the_confidence_of_a_decision_becomes_the_score_of_the_positive_class(on, words):
    table = confident()
    y, s = table["y"], table["s"]
    named = table if words is None else table | {"y": words[y], "p": words[table["p"]]}
    p = on(named, score="c", prediction="p", positive=None if words is None else "churn")
    p.metrics("roc_auc")
    assert p.warned("score_of='prediction'")
    p = p.replace(score_of="prediction")
    expected = {"roc_auc": [sk.roc_auc_score(y, s)], "log_loss": [sk.log_loss(y, s)]}
    assert_rows(p.metrics(list(expected)), expected)
    assert not p.warnings
    assert_rows(p.sweep([0.3]), {"tp": [((s >= 0.3) & (y == 1)).sum()]})
    assert_rows(p.compare("s", "roc_auc"), {"difference": [0.0]})


def test_confidences_are_noticed_without_a_prediction_but_ordinary_scores_are_not(on):
    p = on(confident(), score="c")
    p.call("sweep", 5)
    assert p.warned("score_of='prediction' and prediction=")
    (elsewhere := p.replace(where="COALESCE(g, 0) < 5")).call("metrics")
    assert elsewhere.warned("score_of='prediction' and prediction=")
    for ordinary in [
        {"score_of": "positive"},
        {"score": "s"},
        {"score": "s", "where": "s >= 0.5"},
        {"score": sm.expr("0.5 + s / 2"), "prediction": "p"},
        {"score": sm.expr("300 + 500 * s"), "threshold": 600},
    ]:
        (q := p.replace(**ordinary)).call("metrics")
        assert not q.warnings


def test_labels_for_flagged_rows_alone_do_not_make_scores_confidences(on):
    table = confident()
    p = on(
        table
        | {"y": [int(y) if s >= 0.5 else None for y, s in zip(table["y"], table["s"], strict=True)]}
    )
    p.call("metrics")
    assert p.warned("skipped")
    assert not p.warned("score_of")


def test_score_of_needs_a_prediction():
    with pytest.raises(sm.Error, match="prediction="):
        sm.Predictions("t", label="y", score="s", score_of="prediction")


def test_every_condition_of_a_list_holds(on):
    table = confident()
    frame = on(table, where=["g = 0 OR g = 1", "s > 0.3 OR y = 1"]).metrics()
    kept = (table["g"] < 2) & ((table["s"] > 0.3) | (table["y"] == 1))
    assert_rows(frame, {"n": [kept.sum()]})


def test_label_and_prediction_that_share_no_class_are_shown(on):
    y = ["0", "1", "2"] * 8
    p = on({"y": y, "p": [f"LABEL_{c}" for c in y], "q": y[1:] + y[:1]}, prediction="p")
    p = p.replace(multiclass=True)
    p.call("metrics", "accuracy")
    assert p.warned("share no class", "'LABEL_1'", "'2'")
    always_wrong = p.replace(prediction="q")
    assert_rows(always_wrong.call("metrics", "accuracy"), {"accuracy": [0.0]})
    assert not always_wrong.warnings


def test_probabilities_given_as_predictions_are_sent_to_score(on):
    with pytest.raises(sm.Error, match="Pass them as score="):
        on(confident(), prediction="s").call("metrics")


@pytest.mark.parametrize("metric", ["recall", "roc_auc"])
@pytest.mark.parametrize("method", ["compare", "leaderboard"])
def test_the_scores_of_a_rival_are_vetted(on, method, metric):
    table = confident()
    p = on(table | {"huge": np.r_[table["s"][1:], 1.7e308]}, threshold=0.5)

    def ask(rival):
        p.call(method, rival if method == "compare" else ["s", rival], metric)

    ask("c")
    assert p.warned("score_of='prediction'")
    with pytest.raises(sm.Error, match="must be a finite number"):
        ask("huge")


def test_models_that_are_decided_differently_are_not_compared_silently(on):
    table = confident()
    p = on(table | {"p": (table["s"] >= 0.1).astype(int), "copy": table["s"]}, score="s")
    p = p.replace(prediction="p")
    p.call("compare", "copy", "f1")
    assert p.warned("decided differently", "threshold=")
    p.call("check", {"metric": "f1", "no_worse_than": "copy"})
    assert p.warned("decided differently")
    for metric, arguments in [("roc_auc", {}), ("f1", {"threshold": 0.1})]:
        assert_rows(p.call("compare", "copy", metric, **arguments), {"difference": [0.0]})
        assert not p.warnings


def test_a_threshold_that_moves_only_one_model_draws_a_warning(on):
    p = on({"y": [1, 1, 0], "s": [0.6, 0.1, 0.1], "old": [0.6, 0.4, 0.1]})
    old = p.replace(score="old")
    p.call("check", {"metric": "recall", "threshold": 0.3, "no_worse_than": old})
    assert p.warned("applies only to this model")
    for rival, other in [("old", 1.0), (old.replace(threshold=0.5), 0.5)]:
        assert_rows(p.call("compare", rival, "recall", threshold=0.3), {"other": [other]})
        assert not p.warnings


def test_drift_says_when_its_bins_can_show_none(on):
    reference = on({"s": [0.2] + [1.0] * 19}, label=None)
    p = on({"s": [0.0] * 20}, label=None)
    assert_rows(p.call("drift", reference), {"psi": [0.0]})
    assert p.warned("one quantile bin", "bins=[0.5]")
    p.call("check", {"metric": "psi", "at_most": 0.1, "reference": reference})
    assert p.warned("one quantile bin")
    assert p.call("drift", reference, bins=[0.5])["psi"][0] > 1
    assert not p.warnings


def test_one_of_many_scored_classes_says_that_a_half_replaces_the_highest_score(on):
    table = {"y": list("aab"), "a": [0.4, 0.6, 0.1], "b": [0.3, 0.2, 0.8], "c": [0.3, 0.2, 0.1]}
    p = on(table, score={name: name for name in "abc"}, positive="a")
    assert_rows(p.call("metrics", "recall"), {"recall": [0.5]})
    assert p.warned("highest", "threshold=")
    for metric, arguments in [("roc_auc", {}), ("recall", {"threshold": 0.5})]:
        p.call("metrics", metric, **arguments)
        assert not p.warnings


@pytest.mark.parametrize(
    ("y", "p"),
    [([0, 0, 1, 1, 2, 2, 2], [1, 2, 1, 3, 2, 2, 1]), ([0, 0, 0], [1, 1, 2])],
    ids=["some", "all that occur"],
)
def test_zero_division_nan_leaves_undefined_classes_out_of_a_mean(on, y, p):
    expected = {
        f"{name}_{average}": [metric(y, p, average=average, zero_division=nan)]
        for name, metric in [("precision", sk.precision_score), ("recall", sk.recall_score)]
        for average in ("macro", "weighted")
    }
    predictions = on({"y": y, "p": p}, prediction="p", multiclass=True)
    assert_rows(predictions.metrics(list(expected), zero_division=nan), expected)


def test_a_boolean_score_counts_as_zero_or_one(on):
    p = on({"y": [1, 0, 1, 0], "s": [True, False, False, None]})
    assert_rows(p.call("metrics", "roc_auc"), {"n": [3], "tp": [1], "roc_auc": [0.75]})


def test_slices_says_why_a_continuous_column_has_none(on):
    p = on(confident())
    assert len(p.call("slices", ["g", "s"], min_rows=5)) == 3
    assert p.warned("'s'", "min_rows=5")


def test_the_warning_about_raw_scores_says_that_ranking_is_unaffected(on):
    p = on({"y": [1, 0], "s": [2.5, -1.0]})
    p.call("metrics", "roc_auc")
    assert p.warned("does not affect roc_auc")


@pytest.mark.parametrize("metric", ["roc_auc", "recall", "ks"])
def test_many_classes_are_sent_to_a_method_that_takes_the_metric(metric):
    p = sm.Predictions("t", label="y", score={"a": "pa", "b": "pb", "c": "pc"})
    with pytest.raises(sm.Error, match="positive=") as caught:
        p.sql().metrics(metric)
    assert "use per_class()" in str(caught.value)
    p.sql().per_class(metric)


@pytest.mark.parametrize("zero_division", [0, 1])
def test_what_stands_in_for_an_undefined_value_has_no_test(on, zero_division):
    p = on({"y": [1, 0, 1, 0, 1], "s": [0.9, 0.8, 0.7, 0.1, 0.2], "s2": [0.1] * 5})
    found = p.compare("s2", ["precision", "recall"], zero_division=zero_division)
    untested = dict.fromkeys(["low", "high", "z", "p_value"])
    assert_rows(found[:1], [{"other": zero_division} | untested])
    assert_rows(found[1:], [{"z": p.compare("s2", "recall")["z"][0]}])
