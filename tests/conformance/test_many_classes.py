import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk
from sklearn.dummy import DummyClassifier

import sqlmetrics as sm
from tests.support import oracle
from tests.support.oracle import assert_rows, grouped

CLASSES = ["low", "mid", "high", "unseen"]
SCORES = {name: f"p_{name}" for name in CLASSES}
HARD = [m for m in oracle.class_metrics([0, 1], [0, 1], None) if not m.startswith("kappa_")]


def random_classes(seed, size=70):
    rng = np.random.default_rng(seed)
    y = rng.choice(3, size, p=[0.5, 0.3, 0.2])
    scores = rng.integers(1, 5, (size, 4)) + 2 * np.eye(4)[y]
    scores /= scores.sum(1, keepdims=True)
    table = {"y": [CLASSES[k] for k in y], "p": [CLASSES[k] for k in scores.argmax(1)]}
    table |= {column: scores[:, k].tolist() for k, column in enumerate(SCORES.values())}
    table["y"][0] = table["p"][1] = table["p_mid"][1] = None
    return table | {
        "w": rng.integers(0, 9, size) / 3,
        "h": [None if i % 2 else 1 for i in range(size)],
    }


def read(table, by=(), weight=None, order=CLASSES):
    for rows in grouped(table, by, ("y", "p"), weight):
        y, p = (np.array([order.index(v) for v in rows.frame[c]]) for c in "yp")
        yield rows, y, p, np.column_stack([rows[c] for c in SCORES.values()])


@pytest.mark.parametrize(("by", "weight"), [([], None), (["h"], "w")])
def test_metrics_of_scores_and_of_hard_predictions_agree_with_scikit_learn(on, seed, by, weight):
    table = random_classes(seed)
    expected = [
        {"n": len(rows), "n_skipped": rows.skipped}
        | oracle.class_metrics(y, p, rows.w, scores, beta=2)
        for rows, y, p, scores in read(table, by, weight)
    ]
    scored = on(table, score=SCORES, weight=weight)
    assert_rows(scored.metrics(oracle.CLASS_METRICS, by=by, beta=2), expected)
    hard = scored.replace(score=None, prediction="p", multiclass=True)
    assert_rows(
        hard.metrics(HARD, by=by, beta=2), [{m: row[m] for m in ["n", *HARD]} for row in expected]
    )
    assert hard.warned(f"{sum(row['n_skipped'] for row in expected)} of")


@pytest.mark.parametrize("classes", [CLASSES, None], ids=["listed", "found"])
def test_confusion_and_per_class_list_the_classes_in_order(on, classes):
    table = random_classes(0)
    order = classes or sorted({*table["y"], *table["p"]} - {None})
    places, cells, each = range(len(order)), [], []
    for rows, y, p, _ in read(table, ["h"], "w", order):
        matrix = sk.confusion_matrix(y, p, labels=places, sample_weight=rows.w)
        cells += [
            {
                "actual": order[a],
                "predicted": order[b],
                "weight": matrix[a, b],
                "share": oracle.ratio(matrix[a, b], matrix[a].sum()),
            }
            for a in places
            for b in places
        ]
        each += [
            {"class_label": order[k], "n": (y == k).sum(), "weight": matrix[k].sum()}
            | oracle.count_metrics((y == k) * 1, p == k, rows.w)
            for k in places
            if classes or k in {*y, *p}
        ]
    asked = on(table, prediction="p", multiclass=True, classes=classes, weight="w")
    assert_rows(asked.confusion(by="h", normalize="actual"), cells)
    assert_rows(asked.per_class(oracle.COUNT_METRICS, by="h"), each)


def test_per_class_of_two_classes_and_intervals(on):
    low, high = stats.binomtest(2, 3).proportion_ci(method="wilson")
    table = {"y": [0, 0, 0, 1], "p": [0, 0, 1, 1], "w": [2] * 4}
    for many in (False, True):
        p = on(table, prediction="p", multiclass=many, weight="w")
        frame = p.per_class(["recall", "precision"], ci=0.95)
        assert_rows(
            frame,
            {"class_label": [0, 1], "n": [3, 1], "recall": [2 / 3, 1.0], "precision": [1.0, 0.5]},
        )
        assert_rows(frame[:1], [{"recall_low": float(low), "recall_high": float(high)}])
    low, high = stats.binomtest(3, 4).proportion_ci(method="wilson")
    assert_rows(
        p.metrics("accuracy", ci=0.95), [{"accuracy_low": float(low), "accuracy_high": float(high)}]
    )


def expected_dummy(strategy, y, w, train):
    """Each row once for each class that the dummy may predict, weighted by the chance."""
    model = DummyClassifier(strategy="prior" if strategy == "stratified" else strategy, constant=2)
    chances = np.zeros(4)
    model.fit(train, train)
    chances[model.classes_] = model.predict_proba([0])[0]
    scores = chances.copy()
    if strategy == "prior":
        chances = np.eye(4)[chances.argmax()]
    p = np.repeat(np.flatnonzero(chances), len(y))
    copies = len(p) // len(y)
    scores = np.eye(4)[p] if strategy == "stratified" else np.tile(scores, (len(p), 1))
    found = oracle.class_metrics(np.tile(y, copies), p, np.tile(w, copies) * chances[p], scores)
    return {name: found[name] for name in DUMMY_METRICS}


DUMMY_METRICS = [
    "accuracy",
    "f1_macro",
    "precision_weighted",
    "kappa_linear",
    "log_loss",
    "roc_auc_ovr",
]


@pytest.mark.parametrize("learns_from", ["itself", "table", "shares"])
@pytest.mark.slow
def test_dummies_of_many_classes(on, learns_from):
    table, taught = random_classes(0), np.array([1, 1, 2, 3])
    train = {"itself": None, "shares": {"mid": 2, "high": 1, "unseen": 1}}.get(learns_from)
    if learns_from == "table":
        train = on({"y": [CLASSES[k] for k in taught]}, score=None)
    expected = []
    for rows, y, p, scores in read(table, ["h"]):
        model = oracle.class_metrics(y, p, rows.w, scores)
        expected.append({name: model[name] for name in DUMMY_METRICS})
        for strategy in ("most_frequent", "stratified", "uniform", "constant", "prior"):
            expected.append(expected_dummy(strategy, y, rows.w, y if train is None else taught))
    assert_rows(
        on(table, score=SCORES).baselines(DUMMY_METRICS, by="h", train=train, constant="high"),
        expected,
    )


def test_dummies_and_slices_without_a_list_of_classes(on):
    p = on(
        {"y": [7, 7, 3, 3, 5], "p": [7, 7, 3, 5, 5], "g": list("aabbb")},
        prediction="p",
        multiclass=True,
    )
    assert_rows(p.baselines("accuracy"), {"accuracy": [0.8, 0.4, 0.36, 1 / 3, 0.4]})
    assert_rows(
        p.baselines("accuracy", train={5: 0.9, 9: 0.1}), {"accuracy": [0.8, 0.2, 0.18, 0.1, 0.2]}
    )
    assert_rows(
        p.slices("g", "accuracy", min_rows=1), {"slice_value": ["b", "a"], "overall": [0.8] * 2}
    )


def test_one_class_against_the_rest_uses_its_own_score(on):
    table = random_classes(0)
    (rows,) = grouped(table, needs=("y", "p_low"))
    expected = sk.roc_auc_score(rows.frame["y"] == "low", rows["p_low"])
    assert_rows(on(table, score=SCORES, positive="low").metrics("roc_auc"), {"roc_auc": [expected]})


def test_classes_that_look_alike_stay_apart_with_a_warning(on):
    p = on({"y": ["a", "A", "b"], "p": ["a", "a", "b"]}, prediction="p", multiclass=True)
    assert_rows(p.metrics("accuracy"), {"accuracy": [2 / 3]})
    assert_rows(p.per_class("recall"), {"class_label": ["A", "a", "b"], "recall": [0.0, 1.0, 1.0]})
    assert p.site.dialect == "sqlite" or p.warned("'A', 'a'")


def test_a_label_outside_the_classes_is_an_error_and_nan_is_no_class(on, site):
    two = 2.0 if site.dialect == "clickhouse" else 2  # it cannot mix floats and integers
    p = on(
        {"y": [1.0, 2.0, 3.0, float("nan")], "p": [two - 1, two, two, two]},
        prediction="p",
        multiclass=True,
    )
    assert_rows(p.metrics("recall_macro"), [{"n": 3, "n_skipped": 1, "recall_macro": 2 / 3}])
    with pytest.raises(sm.Error, match=r"not among the classes 1, 2.*'3"):
        p.replace(classes=[1, 2]).call("metrics")


@pytest.mark.only("duckdb", "sqlite", "postgres")
def test_a_thousand_classes(on):
    y = np.arange(3000) % 1000
    p = np.where(np.arange(3000) % 7, y, y * 3 % 1000)
    expected = {"f1_macro": [sk.f1_score(y, p, average="macro")]}
    assert_rows(on({"y": y, "p": p}, prediction="p", multiclass=True).metrics("f1_macro"), expected)


def test_a_frame_of_scores_goes_by_its_names_unless_pandas_numbered_it():
    def accuracy(classes, scores):
        return sm.Predictions(label=classes, score=scores, classes=classes).metrics()["accuracy"][0]

    assert accuracy(sorted(map(str, range(12))), pd.DataFrame(np.eye(12))) == 1
    assert accuracy([0, 1, 2], pd.DataFrame(np.eye(3))) == 1
    assert accuracy([0.0, 1.0, 2.0], pd.DataFrame(np.eye(3)[::-1], columns=[2, 1, 0])) == 1
    with pytest.warns(sm.DataWarning, match="as they are numbered"):
        assert accuracy([2, 1, 0], pd.DataFrame(np.eye(3)[::-1])) == 1
