"""What the charts are drawn from, against scikit-learn and brute force."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm

KINDS = ["confusion", "roc", "pr", "thresholds", "scores", "calibration", "gains", "trend"]


def drawn(chart):
    (rows,) = chart.to_dict()["datasets"].values()
    return pd.DataFrame(rows)


@pytest.fixture
def p(example):
    return sm.Predictions(example, label="is_fraud", score="score")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_the_command_saves_each_kind_by_group(cli, example, tmp_path, kind):
    by = ["--by=channel", *(["--by=scored_at:week"] if kind == "trend" else [])]
    line = ["plot", kind, example, "--label=is_fraud", "--score=score", *by]
    assert cli(*line, "-o", tmp_path / "p.svg").status == 0
    picture = (tmp_path / "p.svg").read_text("utf-8")
    assert all(f">{channel}" in picture for channel in ("store", "web"))


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_table_gives_an_empty_chart(p, kind):
    by = sm.period("scored_at", "day") if kind == "trend" else None
    assert "tooltip" in getattr(p.replace(where="id < 0").plot, kind)(by=by).to_json()


def test_the_curve_has_the_exact_area_the_dummy_and_the_threshold(p, example):
    rows, points = pd.read_csv(example), drawn(p.plot.pr(threshold=0.2))
    y, s = rows["is_fraud"], rows["score"]
    assert set(points["series"]) == {
        f"Model: average precision {sk.average_precision_score(y, s):.4f}"
    }
    assert list(points.query("part == 'dummy'")["precision"]) == [y.mean()] * 2
    (dot,) = points.query("part == 'current'").itertuples()
    assert (dot.precision, dot.recall) == (
        sk.precision_score(y, s >= 0.2),
        sk.recall_score(y, s >= 0.2),
    )


def test_thinning_keeps_the_shape_at_one_positive_in_ten_thousand():
    rng = np.random.default_rng(0)
    y = np.arange(300_000) < 30
    s = rng.normal(3 * y, 1)
    p = sm.Predictions(pd.DataFrame({"y": y, "s": s}), label="y", score="s", threshold=3)
    curve = drawn(p.plot.pr()).query("part == 'curve'")
    assert len(curve) <= 401
    steps = (curve["recall"].diff() * curve["precision"]).sum()
    assert steps == pytest.approx(sk.average_precision_score(y, s), abs=0.002)
    # Between two of the points, precision falls by little.
    precision, _, thresholds = sk.precision_recall_curve(y, s)
    kept = curve.dropna().sort_values("threshold")
    nearest = kept["precision"].to_numpy()[kept["threshold"].searchsorted(thresholds)]
    assert np.abs(nearest - precision[:-1]).max() < 0.02


@pytest.mark.parametrize("strict", [False, True])
def test_the_four_regions_of_the_scores_hold_the_four_counts(on, strict):
    scores = [0.05, 0.3, 0.3, 0.31, 0.9, 0.3, 0.2, 1.0, 0.0]
    p = on({"y": [0, 0, 0, 0, 0, 1, 1, 1, 1], "s": scores, "g": [1] * 9}, strict=strict)
    if not p.site.takes_calls:
        pytest.skip("only generated text runs on this engine")
    bars = drawn(p.p.plot.scores(threshold=0.3, by="g"))
    counts = bars.groupby(bars["outcome"].str.partition(" (")[0])["weight"].sum()
    cells = ["True negative", "False positive", "False negative", "True positive"]
    assert list(counts[cells]) == ([3, 2, 3, 1] if strict else [1, 4, 2, 2])


def test_an_undefined_value_or_an_empty_period_is_a_gap():
    days = pd.to_datetime(["2025-01-01", "2025-01-02", "2025-01-04"])
    p = sm.Predictions(
        pd.DataFrame({"y": [1, 0, 1], "s": [0.9, 0.9, 0.1], "t": days}), label="y", score="s"
    )
    values = drawn(p.plot.trend("recall", by=sm.period("t", "day")))["figure"]
    np.testing.assert_array_equal(values, [1, np.nan, np.nan, 0])


def test_what_cannot_be_drawn_is_refused(p, cli, example):
    with pytest.raises(sm.Error, match="one period"):
        p.plot.trend(by="country")
    with pytest.raises(sm.Error, match="needs scores"):
        p.replace(score=None, prediction="is_fraud").plot.roc()
    with pytest.raises(sm.Error, match="at most 48 groups"):
        p.plot.confusion(by="id")
    assert ".png, .svg or .html" in cli("plot", "pr", example, "--out=a.gif").err


def test_an_estimate_follows_the_known_values_and_is_marked(p):
    live = p.replace(time="scored_at", label_delay=28, as_of="2025-03-31", threshold=0.2)
    week = sm.period("scored_at", "week")
    with pytest.warns(sm.DataWarning, match="too young"):
        chart = live.plot.trend("precision", by=week, estimate=True)
    points = drawn(chart)
    assert (
        list(points["figure"].notna())
        == list(points["estimate"].isna())
        == [True] * 8 + [False] * 4
    )
    np.testing.assert_allclose(points["estimate"][8:], live.estimate(by=week)["precision"][8:])
    assert "is an estimate" in chart.to_dict()["title"]["subtitle"]


@pytest.mark.parametrize("by", ["scored_at:month", "channel"])
def test_drift_over_time_or_by_group(p, cli, example, tmp_path, by):
    flags = ["--score=score", "--reference-where=id < 999", f"--by={by}"]
    assert cli("plot", "drift", example, *flags, "-o", tmp_path / "p.svg").status == 0
    assert "psi" in (tmp_path / "p.svg").read_text("utf-8")
    groups = sm.period("scored_at", "month") if ":" in by else by
    points = drawn(p.plot.drift(early := p.replace(where="id < 999"), "js_distance", by=groups))
    values = points["figure" if ":" in by else "js_distance"]
    np.testing.assert_allclose(values, p.drift(early, by=groups)["js_distance"])


def test_models_and_classes_share_one_chart(p, example):
    rows = pd.read_csv(example)
    assert set(
        drawn(p.plot.roc({"old": "score", "new": p.replace(score="score_v2")}))["series"]
    ) == {
        f"{name}: ROC AUC {sk.roc_auc_score(rows['is_fraud'], rows[column]):.4f}"
        for name, column in (("old", "score"), ("new", "score_v2"))
    }
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 90)
    many = sm.Predictions(label=(y := np.arange(90) % 3), score=scores, classes=[0, 1, 2])
    assert set(drawn(many.plot.pr())["series"]) == {
        f"{i}: average precision {sk.average_precision_score(y == i, scores[:, i]):.4f}"
        for i in range(3)
    }
    bins = drawn(many.plot.calibration([0.5]))
    assert bins["group"].tolist() == [*"001122"]
    assert (bins["positive_rate_low"] < bins["positive_rate_high"]).all()


def test_the_curves_of_classes_vet_the_labels_and_leave_out_an_absent_class():
    p = sm.Predictions(label=list("cab"), score=np.eye(3), classes=list("cab"))
    shown = drawn(p.replace(label=list("cbb")).plot.roc())["series"]
    assert {name[0] for name in shown} == {"b", "c"}
    with pytest.raises(sm.Error, match="not among the classes"):
        p.replace(label=list("caz")).plot.calibration()


@pytest.mark.parametrize("strict", [False, True])
def test_between_two_scores_the_line_has_the_value_of_the_call(strict):
    p = sm.Predictions(label=[0, 1, 0, 1, 1, 1], score=[1, 2, 2, 3, 3, 4], strict=strict)
    chart = p.plot.thresholds("recall", threshold=2.5)
    corner = {"step-after": 2, "step-before": 3}[chart.to_dict()["layer"][0]["mark"]["interpolate"]]
    assert drawn(chart).set_index("threshold")["figure"][corner] == 0.75


def test_the_text_null_and_small_weights_are_shown_as_they_are():
    rows = {"y": [1, 1], "s": [0.9, 0.9], "g": ["NULL", None], "w": [0.001] * 2}
    cells = drawn(sm.Predictions(rows, label="y", score="s", weight="w").plot.confusion(by="g"))
    assert cells["group"].nunique() == 2
    assert cells["figures"].str.contains("0.001", regex=False).sum() == 2
