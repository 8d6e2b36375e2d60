"""Python calls raise or warn alike on every engine, and generated SQL skips and counts."""

from math import inf, nan

import pytest

import sqlmetrics as sm
from tests.support.oracle import assert_rows

SCORES = [0.9, 0.2, 0.4]
QUESTIONS = [
    ("confusion",),
    ("sweep",),
    ("sweep", 3),
    ("baselines",),
    ("metrics", "auc"),
    ("audit",),
]


def test_the_audit_counts_each_cause(on):
    table = {
        "y": [1, 1, None, 0, 0, 0, 1.0, nan],
        "s": [0.9, None, 0.5, nan, 0.2, 0.3, 0.4, 0.1],
        "w": [1, 1, 1, 1, None, 0, 2, 1],
    }
    expected = {
        "n_rows": 8,
        "n_used": 2,
        "missing_label": 2,
        "missing_score": 2,
        "missing_score_positives": 1,
        "missing_weight": 1,
        "zero_weight": 1,
        "invalid": 0,
        "positives": 2,
        "negatives": 0,
        "label_coverage": 0.75,
        "min_score": 0.4,
        "max_score": 0.9,
    }
    p = on(table, weight="w")
    assert_rows(p.audit(), [expected])
    assert_rows(p.replace(positive=1).metrics(), [{"n": 2, "n_skipped": 5}])


@pytest.mark.parametrize(
    ("table", "arguments", "words", "skipped"),
    [
        ({"y": ["spam", "ham", "spam"]}, {}, ["positive=", "'ham'", "'spam'"], 3),
        ({"y": [1, 0, 2]}, {}, ["more than two", "'2'"], 1),
        ({"y": [1, 0, -1]}, {}, ["more than two", "'-1'"], 0),
        ({"y": [1.0, 0.0, 0.6]}, {}, ["more than two"], 1),
        ({"y": list("abc")}, {"positive": "a"}, ["multiclass", "'b'", "'c'"], 0),
        ({"y": list("abc")}, {"positive": "a", "negative": "b"}, ["neither", "'c'"], 1),
        ({"y": list("abb")}, {"positive": "A"}, ["matches no label", "'a'"], 0),
        ({"y": list("abc")}, {"positive": "x", "multiclass": True}, ["matches no label"], 0),
        ({"y": list("abb"), "p": list("acc")}, {"positive": "a", "prediction": "p"}, ["'c'"], 0),
        ({"y": [1, 0, 1], "w": [1, -2, 1]}, {"weight": "w"}, ["negative", "-2"], 1),
    ],
)
def test_rows_that_would_mislead_are_errors(on, table, arguments, words, skipped):
    p = on(table | {"s": SCORES}, **arguments)
    assert_rows(p.by_hand("metrics"), {"n_skipped": [skipped]})
    with pytest.raises(sm.Error) as caught:
        p.call("metrics")
    assert all(word in str(caught.value) for word in words)


@pytest.mark.parametrize("question", QUESTIONS, ids=str)
def test_every_question_notices_a_third_label_in_another_group(on, question):
    p = on({"y": list("abc"), "s": SCORES, "g": [1, 1, 2]}, positive="a")
    with pytest.raises(sm.Error, match="more than two classes"):
        p.call(*question, by="g")


def test_an_infinite_score_is_an_error(on, site):
    if not site.holds_infinity:
        pytest.skip("this engine cannot store an infinity")
    p = on({"y": [1, 0, 1], "s": [inf, -inf, 0.4]})
    assert_rows(p.by_hand("metrics", "roc_auc"), {"n": [1], "n_skipped": [2]})
    with pytest.raises(sm.Error, match=r"(?i)finite.*-inf"):
        p.call("sweep", 3)


def test_probability_metrics_refuse_other_scores(on):
    p = on({"y": [1, 0], "s": [2.5, -1e200]})
    frame = p.by_hand("metrics", ["log_loss", "brier", "roc_auc"], zero_division=0)
    assert_rows(frame, [{"log_loss": None, "brier": None, "roc_auc": 1.0}])
    with pytest.raises(sm.Error, match=r"brier.*2\.5"):
        p.call("metrics", ["f1", "brier"])


def test_the_default_threshold_on_raw_scores_warns(on):
    p = on({"y": [1, 0], "s": [2.5, -1.0]})
    p.call("metrics")
    assert p.warned("default threshold", "2 scores")
    p.call("metrics", threshold=0.5)
    assert not p.warnings


def test_missing_scores_can_be_an_error(on):
    with pytest.raises(sm.Error, match="missing in 1 row"):
        on({"y": [1, 0], "s": [0.5, None]}, missing_score="error").call("metrics")


def test_a_text_score_is_an_error(on):
    with pytest.raises(sm.Error, match=r"'s'.*text|text.*'s'"):
        on({"y": [1, 0], "s": ["0.9", "high"]}).call("metrics")


def test_missing_names_get_the_nearest_match(on):
    p = on({"y": [1, 0], "score": [0.9, 0.1]}, score="scroe")
    with pytest.raises(sm.Error, match=r"no column 'scroe'.*Did you mean 'score'"):
        p.call("metrics")
    with pytest.raises(sm.Error, match="no_such_table"):
        on("no_such_table").call("metrics")


def test_the_error_names_the_column_that_holds_the_bad_number(on):
    table = {"y": [0, 1, 1], "a": [0.9, 0.2, 0.1], "b": [0.1, 0.8, 0.9], "w": [1.0, -2.0, 1.0]}
    with pytest.raises(sm.Error, match=r"A weight must .* 'w' holds '-2"):
        on(table, score={0: "a", 1: "b"}, weight="w").call("metrics")
