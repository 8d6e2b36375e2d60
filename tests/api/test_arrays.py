"""Arrays, Series and dicts in place of a table and its columns."""

import gc
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm

RNG = np.random.default_rng(0)
Y, S, S2, W = RNG.integers(0, 2, 200), RNG.random(200), RNG.random(200), RNG.random(200)
G = RNG.choice(["DE", "FR"], 200)
FRAME = pd.DataFrame({"y": Y, "s": S, "country": G}, index=np.arange(200)[::-1] * 3)


@pytest.mark.parametrize("kind", [np.array, pd.Series, pl.Series, pa.array, np.ndarray.tolist])
def test_every_kind_of_array_stands_for_a_column(kind):
    auc = sk.roc_auc_score(Y, S, sample_weight=W)
    p = sm.Predictions(label=kind(Y), score=kind(S), weight=kind(W))
    assert p.metrics("auc")["auc"][0] == pytest.approx(auc)
    p = sm.Predictions({"y": kind(Y), "s": kind(S), "w": kind(W)}, label="y", score="s", weight="w")
    assert p.compare(p.replace(threshold=0.2), "auc")["other"][0] == pytest.approx(auc)


@pytest.mark.parametrize("source", [FRAME, pl.from_pandas(FRAME), pa.table(FRAME), None])
def test_arrays_give_groups_thresholds_and_other_models(source):
    p = sm.Predictions(source, label=Y, score=S)
    found = p.metrics("recall", by=FRAME["country"], threshold=W)
    recalls = [sk.recall_score(Y[g == G], (S >= W)[g == G]) for g in ("DE", "FR")]
    assert found[["country", "recall"]].to_dict("list") == {
        "country": ["DE", "FR"],
        "recall": pytest.approx(recalls),
    }
    board = p.leaderboard({"a": S2, "b": sm.Predictions(source, label=Y, score=S)}, "auc")
    values = {"a": sk.roc_auc_score(Y, S2), "b": sk.roc_auc_score(Y, S)}
    assert dict(zip(board["model"], board["value"], strict=True)) == pytest.approx(values)
    tuned = p.best_threshold(by=G)
    assert p.metrics("f1", by=G, threshold=tuned)["f1"].tolist() == tuned["f1"].tolist()
    assert p.disparities(G, "recall", reference="FR")["slice_value"].tolist() == ["DE", "FR"]


def test_an_array_of_column_names_stays_one():
    p = sm.Predictions(FRAME[:2], label="y", score="s")
    assert list(p.metrics(by=np.array(["country", "y"])).columns[:2]) == ["country", "y"]
    assert p.metrics(by=np.array(["a", "b"]))["group"].tolist() == ["a", "b"]


def test_a_reference_may_have_other_rows():
    found = sm.Predictions(score=S).drift(sm.Predictions(score=pd.Series(S2[:50], range(7, 57))))
    assert found[["n", "n_reference"]].iloc[0].tolist() == [200, 50]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"label": FRAME["y"], "score": pd.Series(S)}, "indexes of y and score differ"),
        ({"source": FRAME, "label": "y", "score": FRAME["s"].sort_values()}, "indexes .* differ"),
        ({"label": Y, "score": S[1:]}, "199 values, but there are 200 rows"),
        ({"label": Y, "score": np.c_[1 - S, S]}, r"proba\[:, 1\]"),
        ({"source": "scored", "label": "y", "score": S}, "needs rows in memory"),
        ({"label": "y", "score": "s"}, "Pass the table first"),
        ({"source": {"y": Y, "s": S[1:]}, "label": "y", "score": "s"}, "one length"),
    ],
)
def test_rows_that_cannot_pair_are_an_error(arguments, message):
    with pytest.raises(sm.Error, match=message):
        sm.Predictions(**arguments).metrics()


@pytest.mark.parametrize("columns", [None, "s"])
def test_errors_keep_the_index(columns):
    worst = (FRAME["s"] - FRAME["y"]).abs().nlargest(5).index
    for p in (
        sm.Predictions(FRAME, label="y", score="s"),
        sm.Predictions(label=FRAME["y"], score=FRAME["s"]),
    ):
        found = p.errors(5, keep_index=True, columns=columns)
        assert found.index.equals(worst)
        assert found["s"].equals(FRAME["s"][worst]) and "sm_position" not in found


def test_no_cache_keeps_an_array_alive():
    scores = S.copy()
    sm.Predictions(label=Y, score=scores).metrics()
    watched = weakref.ref(scores)
    del scores
    gc.collect()
    assert watched() is None


def test_a_matrix_holds_the_scores_of_classes_or_tags():
    scores, y = RNG.dirichlet([1, 1, 1], 200), RNG.integers(0, 3, 200)
    for given in (scores, pd.DataFrame(scores)[[2, 0, 1]], scores.tolist()):
        p = sm.Predictions(label=y, score=given, classes=[0, 1, 2])
        assert p.metrics("log_loss")["log_loss"][0] == pytest.approx(sk.log_loss(y, scores))
    assert p.leaderboard({"a": scores, "b": scores[::-1]}, "brier")["n"].tolist() == [200, 200]
    with pytest.raises(sm.Error, match="3 columns, but there are 2 classes"):
        p.replace(classes=[0, 1])
    tags = RNG.integers(0, 2, (200, 3))
    found = sm.Predictions(label=tags, score=scores).per_class("auc")
    assert found["class_label"].tolist() == [0, 1, 2]
    assert found["auc"].tolist() == pytest.approx(sk.roc_auc_score(tags, scores, average=None))


def test_lists_of_tags_may_be_empty_or_missing():
    p = sm.Predictions(
        label=[["a"], [], ["b", "a"], None], prediction=[[], [], ["a"], ["a"]], multilabel=True
    )
    with pytest.warns(sm.DataWarning, match="1 of 4 items skipped"):
        assert p.per_class("recall")["recall"].tolist() == [0.5, 0.0]


def test_a_gap_in_an_arrow_dictionary_is_no_class():
    labels = pa.DictionaryArray.from_arrays(pa.array([0, 1, None, None], pa.int8()), ["no", "yes"])
    p = sm.Predictions(label=pa.chunked_array([labels[:1], labels[1:]]), score=[0.1, 0.9, 0.2, 0.3])
    with pytest.warns(sm.DataWarning, match="2 of 4 rows skipped"):
        assert p.metrics("recall")["recall"].tolist() == [1]


def masked(items):
    return np.ma.array([item or 0 for item in items], mask=[item is None for item in items])


@pytest.mark.parametrize("kind", [pl.Series, pa.array, masked, list])
def test_large_integers_beside_a_gap_stay_apart(kind):
    ids = [2**60 + 1, 2**60 + 2, None]
    rows = {"y": [1, 0, 1], "s": [0.9, 0.2, 0.4], "id": kind(ids)}
    p = sm.Predictions(rows, label="y", score="s")
    for by in ["id"] if kind is list else ["id", kind(ids)]:
        assert p.metrics("accuracy", by=by).iloc[:2, 0].tolist() == ids[:2]


def test_the_indexes_of_all_models_must_agree():
    scores = pd.Series(S)
    shuffled = scores.sample(frac=1, random_state=0)
    with pytest.raises(sm.Error, match=r"indexes .* differ"):
        sm.Predictions(label=Y).leaderboard({"a": scores, "b": shuffled}, "auc")
    with pytest.raises(sm.Error, match=r"indexes .* differ"):
        sm.Predictions(label=Y, score=scores).compare(sm.Predictions(label=Y, score=shuffled))


@pytest.mark.parametrize("given", [{"by": G}, {"threshold": W}])
def test_an_array_is_not_applied_to_a_reference_in_another_table(given):
    p = sm.Predictions(FRAME, label="y", score="s")
    for ours, theirs in [
        (p, p.replace(source=FRAME[::-1])),
        (sm.Predictions(score=S), sm.Predictions(label=Y, score=S2)),
    ]:
        with pytest.raises(sm.Error, match="says nothing of the reference's rows"):
            ours.drift(theirs, **given)
        with pytest.raises(sm.Error, match="says nothing of the reference's rows"):
            ours.estimate(reference=theirs, **given)
    assert not p.drift(p.replace(where="s >= 0"), **given)["psi"].any()


@pytest.mark.parametrize(
    "scores",
    [
        np.ma.array([[0.9, 0.1], [0.2, 0.8], [0, 0]], mask=[[0, 0], [0, 0], [1, 1]]),
        [[0.9, 0.1], [0.2, 0.8], None],
        pa.table({"a": [0.9, 0.2, None], "b": [0.1, 0.8, None]}),
    ],
    ids=["masked", "lists", "arrow"],
)
def test_a_missing_row_of_a_matrix_is_skipped(scores):
    p = sm.Predictions(label=[0, 1, 1], score=scores, classes=[0, 1])
    with pytest.warns(sm.DataWarning, match="1 of 3 rows skipped"):
        assert p.metrics("accuracy")["accuracy"].tolist() == [1]


def test_a_set_of_classes_is_sorted_as_a_model_sorts_them():
    names = list("abcdefgh")
    p = sm.Predictions(label=names, score=np.eye(8), classes=set(names))
    assert p.metrics("accuracy")["accuracy"].tolist() == [1]


def test_an_arrow_table_holds_models_or_groups():
    board = sm.Predictions(label=Y).leaderboard(pa.table({"a": S, "b": S2}), "auc")
    values = {"a": sk.roc_auc_score(Y, S), "b": sk.roc_auc_score(Y, S2)}
    assert dict(zip(board["model"], board["value"], strict=True)) == pytest.approx(values)
    found = sm.Predictions(label=Y, score=S).metrics(by=pa.table({"g": G}))
    assert found["n"].tolist() == [(G == "DE").sum(), (G == "FR").sum()]


@pytest.mark.parametrize("source", [pl.from_pandas(FRAME[:2]), pa.table(FRAME[:2])])
def test_a_series_is_read_alike_beside_any_source(source):
    months = pd.Series(pd.period_range("2024-01", periods=2, freq="M"))
    for by in (months, pd.Series(["a", 1]), pd.cut(pd.Series([1, 9]), [0, 5, 10])):
        found, expected = (
            sm.Predictions(rows, label="y", score="s").metrics("accuracy", by=by)["group"]
            for rows in (source, FRAME[:2].reset_index(drop=True))
        )
        assert found.tolist() == expected.tolist()


def test_arrays_of_too_many_dimensions_are_an_error():
    with pytest.raises(sm.Error, match=r"its shape is \(3, 3, 2\)"):
        sm.Predictions(label=np.eye(3), score=np.zeros((3, 3, 2)))
    with pytest.raises(sm.Error, match="is a MultiIndex"):
        sm.Predictions(label=Y, score=S).metrics(by=pd.MultiIndex.from_arrays([G, Y]))
