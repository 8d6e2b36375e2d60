"""Several labels for one item, in three forms, against scikit-learn."""

import warnings
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from tests.support import lists
from tests.support.influence import wilson
from tests.support.oracle import assert_rows

NAMES = ["A", "a", "b", "rare"]
KINDS = {"precision": sk.precision_score, "recall": sk.recall_score, "f1": sk.f1_score}
KINDS |= {"f2": partial(sk.fbeta_score, beta=2), "jaccard": sk.jaccard_score}
OF_COUNTS = [f"{k}_{a}" for k in KINDS for a in ("micro", "macro", "weighted", "samples")]
OF_COUNTS += ["hamming_loss", "subset_accuracy"]
AREAS = {"roc_auc": sk.roc_auc_score, "average_precision": sk.average_precision_score}
OF_SCORES = [f"{name}_{average}" for name in AREAS for average in ("macro", "micro")]


@cache
def items(seed):
    """Labels, scores, weights and groups. A score of 0 is a pair that the long form may leave out."""
    rng = np.random.default_rng(seed)
    y = (rng.random((30, 4)) < [0.5, 0.3, 0.3, 0.05]).astype(int)
    y[:4] = [[1, 1, 1, 1], [1, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0]]
    s = np.clip(rng.normal(0.2 + 0.4 * y, 0.3), 0, 1).round(1)
    s = np.where((y == 1) & (s == 0), 0.1, s) * [1, 1, 1, 0.4]
    s[2] = 0
    return y, s, rng.uniform(0.5, 2, 30), np.arange(30) % 2


def described(on, form, seed=0, **arguments):
    y, s, w, g = items(seed)
    if form == "wide":
        table = {"w": [*w, 1.0], "g": [*g, 0]}
        for i in range(4):
            table[f"y{i}"] = [
                *(y[:, i] == 1 if i else y[:, i]),
                None if i == 2 else y[0, i] == 1 if i else 1,
            ]
            table[f"s{i}"] = [*s[:, i], 0.5]
        each = {p: {name: f"{p}{i}" for i, name in enumerate(NAMES)} for p in "ys"}
        return on(table, label=each["y"], score=each["s"], **arguments)
    if form == "lists":
        table = {"w": w, "g": g}
        for column, marks in (("y", y), ("p", s >= 0.5)):
            table[column] = ["|".join(np.array(NAMES)[row == 1].repeat(2)) for row in marks]
        own = {"label": lists.of_words(on.site, "y"), "prediction": lists.of_words(on.site, "p")}
        return on(table, multilabel=True, **own, **arguments)
    rows = [(i, NAMES[j], y[i, j], s[i, j], w[i], g[i]) for i, j in np.argwhere(y + s > 0)]
    rows += [(i, None, None, None, w[i], g[i]) for i in np.flatnonzero(~(y + s).any(1))]
    rows += [(99, "a", 1, 0.9, 1.0, 0), (99, "b", None, 0.9, 1.0, 0)]
    table = dict(zip(("doc", "topic", "y", "s", "w", "g"), zip(*rows, strict=True), strict=True))
    return on(table, item="doc", tag="topic", **arguments)


def figures(y, p, s, w):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = {
            name: KINDS[kind](y, p, average=average, sample_weight=w, zero_division=0)
            for name in OF_COUNTS[:-2]
            for kind, average in [name.split("_")]
        }
    found["hamming_loss"] = sk.hamming_loss(y, p, sample_weight=w)
    found["subset_accuracy"] = sk.accuracy_score(y, p, sample_weight=w)
    for name in OF_SCORES:
        area, _, average = name.rpartition("_")
        found[name] = AREAS[area](y, s, average=average, sample_weight=w)
    return found


@cache
def expected(seed, is_plain):
    y, s, w, g = items(seed)
    parts = [g >= 0] if is_plain else [g == 0, g == 1]
    return [
        figures(y[own], s[own] >= 0.5, s[own], None if is_plain else w[own]) | {"n": own.sum()}
        for own in parts
    ]


@pytest.mark.parametrize("form", ["long", "wide", "lists"])
@pytest.mark.parametrize("is_plain", [True, False])
def test_each_form_agrees_with_scikit_learn(on, seed, form, is_plain):
    names = OF_COUNTS + OF_SCORES * (form != "lists")
    p = described(on, form, seed, weight=None if is_plain else "w")
    found = p.metrics(names, by=None if is_plain else "g")
    assert_rows(found, [{n: row[n] for n in (*names, "n")} for row in expected(seed, is_plain)])
    assert found["n_skipped"].sum() == (form != "lists")


@pytest.mark.parametrize("form", ["long", "wide"])
def test_each_tag_has_a_row_with_intervals_and_averages(on, form):
    y, s, w, _ = items(0)
    p, whole = described(on, form, weight="w"), figures(y, s >= 0.5, s, w)
    own = {"f1": sk.f1_score(y, s >= 0.5, average=None, sample_weight=w)}
    own["roc_auc"] = sk.roc_auc_score(y, s, average=None, sample_weight=w)
    sizes = y.T @ w
    assert_rows(
        p.per_class(["f1", "roc_auc"], averages=True),
        {"class_label": [*NAMES, "micro", "macro", "weighted"], "n": [*y.sum(0), *[y.sum()] * 3]}
        | {
            name: [*each, whole[f"{name}_micro"], each.mean(), each @ sizes / sizes.sum()]
            for name, each in own.items()
        },
    )
    found = described(on, form).per_class(["specificity", "roc_auc"], ci=0.95)
    alone = on({"y": y[:, 3], "s": s[:, 3]}).metrics(["specificity", "roc_auc"], ci=0.95)
    assert_rows(found[3:], alone.iloc[:, 6:].to_dict("records"))


def test_a_mean_over_items_has_an_interval(on):
    y, s, *_ = items(0)
    low, high = wilson((y == (s >= 0.5)).all(1).mean(), len(y))
    found = described(on, "long").metrics("subset_accuracy", ci=0.95)
    assert_rows(found, [{"subset_accuracy_low": low, "subset_accuracy_high": high}])


@pytest.mark.parametrize(("form", "name"), [("long", "topic"), ("wide", "tag")])
def test_each_tag_is_tuned_and_takes_its_threshold_back(on, form, name):
    y, s, *_ = items(0)
    lowest = 0 if form == "wide" else 1e-9

    def best(y, s):
        return max(2 * (y @ (s >= t)) / (y.sum() + (s >= t).sum()) for t in s[s >= lowest])

    p, scores = described(on, form), [best(y[:, i], s[:, i]) for i in range(4)]
    tuned = p.best_threshold()
    assert_rows(tuned, {name: NAMES, "f1": scores, "n": [30] * 4})
    assert_rows(p.metrics("f1_macro", threshold=tuned), {"f1_macro": [np.mean(scores)]})
    assert_rows(p.best_threshold("f1_micro"), {"f1_micro": [best(y.ravel(), s.ravel())]})


@pytest.mark.parametrize("form", ["long", "wide"])
def test_dummies_guess_each_tag_on_its_own(on, form):
    y, _, w, _ = items(1)
    share = np.tile(np.average(y, 0, w), (len(y), 1))
    names = ["f1_macro", "f1_samples", "hamming_loss", "subset_accuracy", *OF_SCORES]
    found = described(on, form, 1, weight="w").baselines(names).set_index("strategy")
    for strategy, flags, scores in [
        ("prior", share > 0.5, share),
        ("constant", share < 2, share * 0),
    ]:
        own = figures(y, flags, scores, w)
        assert_rows(found.loc[[strategy]], [{name: own[name] for name in names}])
    right = np.where(y == 1, share, 1 - share)
    by_chance = {"subset_accuracy": right.prod(1), "hamming_loss": 1 - right.mean(1)}
    assert_rows(found.loc[["stratified"]], {n: [np.average(v, 0, w)] for n, v in by_chance.items()})


def test_checks_take_metrics_of_tags(on):
    checks = [
        {"metric": "f1_macro", "better_than": "uniform"},
        {"metric": "hamming_loss", "at_most": 0},
    ]
    whole = expected(0, True)[0]
    assert_rows(
        described(on, "long").check(checks),
        {"passed": [True, False], "observed": [whole["f1_macro"], whole["hamming_loss"]]},
    )


def test_a_check_of_n_lets_an_item_be_in_several_groups(on):
    table = {"i": [1] * 4, "t": list("abab"), "g": list("xxyy"), "y": [1, 0, 0, 1], "s": [0.5] * 4}
    found = on(table, item="i", tag="t").check({"metric": "n", "at_least": 1, "by": "g"})
    assert_rows(found, {"passed": [True, True], "observed": [1, 1]})


def test_a_repeated_pair_is_an_error_and_skipped_by_generated_sql(on):
    table = {
        "doc": [1, 1, 2],
        "topic": ["a", "a", "a"],
        "y": [1, 1, 0],
        "s": [0.9] * 3,
        "w": [1, 2, 1],
    }
    p = on(table, item="doc", tag="topic")
    assert_rows(p.by_hand("metrics", "f1_micro"), [{"n": 1, "n_skipped": 1, "f1_micro": 0.0}])
    for method in ("metrics", "best_threshold"):
        with pytest.raises(sm.Error, match=r"several rows: \(1, 'a'\)"):
            p.call(method)
    with pytest.raises(sm.Error, match="An item has one weight"):
        p.replace(tag="w", weight="w").call("metrics")


def test_each_of_many_tags_can_be_the_repeated_one_in_its_group_alone(on):
    tags = [f"t{i}" for i in range(130)]
    rows = [(0, tag, g) for tag in tags for g in ("x", "z", None)]
    rows += [(1 + i, tag, g) for i, tag in enumerate(tags) for g in ("x", "z", "z", None, None)]
    doc, topic, g = map(list, zip(*rows, strict=True))
    table = {"doc": doc, "topic": topic, "g": g, "y": [1] * len(rows), "s": [0.9] * len(rows)}
    found = on(table, item="doc", tag="topic").by_hand("metrics", "f1_micro", by="g")
    assert_rows(found, {"n": [131, 1, 1], "n_skipped": [0, 130, 130]})


def test_an_engine_without_lists_names_the_long_form():
    with pytest.raises(sm.Error, match="The long form works"):
        sm.Predictions("t", label="y", prediction="p", multilabel=True).sql("mysql").metrics()


@pytest.mark.parametrize(
    "method", ["confusion", "sweep", "errors", "gains", "calibration", "rollup"]
)
def test_a_method_without_meaning_for_tags_names_another(method):
    p = sm.Predictions("t", label="y", score="s", item="doc", tag="topic")
    with pytest.raises(sm.Error, match=r"several tags\. Use per_class"):
        getattr(p.sql(), method)()


@pytest.mark.parametrize("column", ["topic", "Topic", sm.expr("upper(topic)")])
@pytest.mark.parametrize("method", ["metrics", "slices", "disparities"])
def test_no_group_splits_an_item_by_its_tags(method, column):
    text = sm.Predictions("t", label="y", score="s", item="doc", tag="topic").sql()
    argument = {"metrics": "by", "slices": "columns", "disparities": "column"}[method]
    with pytest.raises(sm.Error, match="Groups hold whole items"):
        getattr(text, method)(**{argument: {"family": column}})
    assert text.metrics(by={"g": sm.expr("topic_count + length('topic')")})


@pytest.mark.parametrize(
    ("true", "given", "words"),
    [("1|0|1", "0|1|0", "indicators"), ("law", "Law", "case"), ("law", "law| ", "blank")],
)
def test_lists_that_are_rarely_meant_draw_a_warning(on, site, true, given, words):
    listed = {"label": lists.of_words(site, "y"), "prediction": lists.of_words(site, "p")}
    p = on({"y": [true], "p": [given]}, score=None, multilabel=True, **listed)
    p.call("metrics", "f1_micro")
    assert p.warned(words)


def test_a_tag_without_a_threshold_is_named_as_the_cause(on):
    rows = {"doc": [1, 1], "topic": ["a", "b"], "y": [0, 1], "s": [0.9, 0.4]}
    p = on(rows, item="doc", tag="topic")
    p.call("metrics", threshold=pd.DataFrame({"topic": ["a", "b"], "threshold": [None, 0.3]}))
    assert p.warned("a threshold is missing")
