"""Requests so long that their SQL takes another form. benchmarks/growth.py times them."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sklearn import metrics as sk

import sqlmetrics as sm
from sqlmetrics import _dialects
from tests.support.oracle import assert_rows

SIZE = 120
ODD_TEXTS = ["a", "A", "á", "", "it's", 'a "b"', "a\\b", "a\nb", "|", "|0", "${x}", "50%", "😀"]
KEYS = {
    "text": [*ODD_TEXTS, *(f"shop {i}" for i in range(SIZE))],
    "whole numbers": [*range(-1, SIZE), 2**52],
    "doubles": [i / 7 for i in range(SIZE)],
    "days": [date(2000, 1, 1) + timedelta(i) for i in range(SIZE)],
}


@pytest.mark.parametrize("kind", KEYS)
def test_many_groups_each_find_their_own_threshold(on, kind):
    """Each has a score on its threshold, and one on the double just below."""
    keys = [None, *KEYS[kind]]
    listed = keys[:-1]
    cuts = np.random.default_rng(0).random(len(keys))
    tuned = pd.DataFrame({"g": pd.Series(listed, dtype=object), "threshold": cuts[:-1]})
    scores = [*cuts, *np.nextafter(cuts, 0)]
    p = on({"y": [1] * len(keys) + [0] * len(keys), "s": scores, "g": keys * 2})
    expected = {"tp": len(listed), "tn": len(listed), "fp": 0, "fn": 0, "n_skipped": 2}
    assert_rows(p.metrics(threshold=tuned), [expected])
    assert p.warned("a group with no threshold (2 rows)")


def test_many_groups_of_two_columns_and_their_errors(on):
    keys = [(g, k) for g in ("", "a", None) for k in (None, *range(50))]
    tuned = pd.DataFrame(keys, columns=["g", "k"]).assign(threshold=np.arange(len(keys)) / 256)
    columns = {"g": [g for g, _ in keys], "k": [k for _, k in keys]}
    p = on({"y": [1] * len(keys), "s": [0.5] * len(keys), **columns}, threshold=tuned)
    assert_rows(p.metrics(by="g"), {"g": ["", "a", None], "tp": [51, 51, 27], "fn": [0, 0, 24]})
    assert_rows(p.errors(2), {"error_type": ["fn", "fn"], "k": [49, 48]})


@pytest.mark.parametrize("kind", ["text", "whole numbers", "doubles"])
@pytest.mark.slow
def test_a_long_list_of_classes(on, kind):
    classes = KEYS[kind][::-1]
    y = np.arange(3 * len(classes)) % len(classes)
    guess = np.where(np.arange(len(y)) % 7, y, y * 3 % len(classes))
    columns = {"y": [classes[i] for i in y], "p": [classes[i] for i in guess]}
    p = on({name: [*c, None] for name, c in columns.items()}, prediction="p", classes=classes)
    expected = {"class_label": classes, "f1": list(sk.f1_score(y, guess, average=None))}
    assert_rows(p.per_class("f1"), expected)
    cells = p.confusion()
    assert list(cells["predicted"][: len(classes)]) == classes
    assert list(cells["n"]) == list(sk.confusion_matrix(y, guess).ravel())
    shares = {label: i + 1 for i, label in enumerate(classes)}
    dummies = p.baselines("accuracy", train=shares).set_index("strategy")["accuracy"]
    assert dummies["stratified"] == pytest.approx(1 / len(classes))


def test_a_label_outside_a_long_list_of_classes(on):
    p = on({"y": [0, 1, SIZE], "p": [0, 0, 0]}, prediction="p", classes=range(SIZE))
    assert_rows(p.by_hand("metrics", "accuracy"), [{"n": 2, "n_skipped": 1, "accuracy": 0.5}])
    with pytest.raises(sm.Error, match=str(SIZE)):
        p.call("metrics")


@pytest.mark.parametrize("dialect", ["bigquery", "redshift", "snowflake", "trino", "tsql"])
def test_a_long_list_parses_as_one_query(dialect):
    p = sm.Predictions("scored", label="y", prediction="p", classes=KEYS["text"])
    (tree,) = sqlglot.parse(p.sql(dialect).per_class(), _dialects.named(dialect).sqlglot)
    assert ("sm_lookup" in [stage.alias for stage in tree.ctes]) == (dialect != "redshift")


@pytest.mark.slow
def test_a_score_for_each_of_many_classes(on):
    size = 103
    y, scores = np.arange(2 * size) % size, np.random.default_rng(0).dirichlet([1] * size, 2 * size)
    columns = {f"p{i}": scores[:, i] for i in range(size)}
    p = on({"y": y, **columns}, score=dict(enumerate(columns)))
    expected = {
        "accuracy": sk.accuracy_score(y, scores.argmax(axis=1)),
        "top_5_accuracy": sk.top_k_accuracy_score(y, scores, k=5),
        "log_loss": sk.log_loss(y, scores),
        "roc_auc_ovr": sk.roc_auc_score(y, scores, multi_class="ovr"),
    }
    assert_rows(p.metrics(list(expected)), [expected])


def test_a_matrix_beyond_the_limit_is_refused_and_the_remedies_work(on):
    p = on({"y": [1, 2, 3], "p": [1, 3, 3], "g": ["a", "b", "b"]}, prediction="p", multiclass=True)
    assert len(p.confusion(by="g", max_rows=18)) == 18
    assert len(p.by_hand("confusion", max_rows=1)) == 9
    with pytest.raises(sm.Error, match=r"18 rows.*limit is 17.*per_class.*max_rows"):
        p.call("confusion", by="g", max_rows=17)
    pairs = {"y": [1, 2, 3], "p": [1, 3, 3], "n": [1, 1, 1]}
    assert_rows(p.metrics("accuracy", by=["y", "p"]), pairs)


@pytest.mark.only("duckdb", "postgres")
def test_ten_thousand_classes_are_too_many_for_a_matrix(on):
    rows = sm.query("SELECT i AS y FROM generate_series(1, 10000) AS numbers(i)")
    p = on(rows, prediction="y", multiclass=True)
    with pytest.raises(sm.Error, match="100,000,000 rows"):
        p.call("confusion")


@pytest.mark.parametrize("size", [3, 30])
def test_the_least_and_the_greatest_of_many(on, size):
    terms = ", ".join(f"tp - {(i + 2) % size}" for i in range(size - 1))
    formulas = {
        "least": f"LEAST(-fp, {terms})",
        "most": f"GREATEST(-fp, {terms})",
        "undefined": f"GREATEST({terms}, tp / tn)",
    }
    p = on({"y": [1, 1, 0], "s": [0.9, 0.8, 0.7]})
    found = p.metrics([sm.Metric(name, formula) for name, formula in formulas.items()])
    assert_rows(found, [{"least": min(-1, 3 - size), "most": 2, "undefined": None}])


def test_a_formula_that_multiplies_out_is_refused():
    metric = sm.Metric("root", "SQRT(" * 20 + "tp" + ")" * 20)
    with pytest.raises(sm.Error, match="more than 100,000 terms"):
        sm.Predictions("scored", label="y", score="s").sql("duckdb").metrics([metric])


@pytest.mark.parametrize("by", [None, "g"])
@pytest.mark.slow
def test_many_checks_each_with_its_own_threshold(on, by):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"y": rng.integers(2, size=60), "s": rng.integers(64, size=60) / 64})
    rows["g"] = ["a", "b"] * 30
    asked = [(["recall", "accuracy"][i % 2], i * 37 % 111 / 128) for i in range(SIZE)]
    checks = [{"metric": name, "at_least": 0.5, "threshold": cut} for name, cut in asked]
    observed = [
        np.mean((part.s >= cut)[part.y == 1] if name == "recall" else (part.s >= cut) == part.y)
        for part in ([part for _, part in rows.groupby(by)] if by else [rows])
        for name, cut in asked
    ]
    found = on(rows.to_dict("list")).check(checks, by=by)
    assert_rows(found, {"observed": observed, "passed": [value >= 0.5 for value in observed]})


@pytest.mark.only("duckdb")
def test_an_infinite_score_is_found_among_many_classes(on):
    columns = {f"p{i}": [float(i == 0), float(i == 1), 0.0] for i in range(SIZE)}
    table, scores = {"y": [0, 1, 2]} | columns, dict(enumerate(columns))
    p = on(table | {"p77": [0.0, 0.0, np.nan]}, score=scores)
    assert_rows(p.call("metrics", "accuracy"), [{"accuracy": 1, "n_skipped": 1}])
    p = on(table | {"p77": [0.0, 0.0, np.inf]}, score=scores)
    assert_rows(p.by_hand("audit"), [{"invalid": 1}])
    with pytest.raises(sm.Error, match="must be a finite number"):
        p.call("metrics")
