import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sqlmetrics as sm


def verdict(path):
    return re.search(r'<section id="verdict".*?</section>', path.read_text("utf-8"), re.S)[0]


def test_the_verdict_names_the_dummy_the_imbalance_and_the_rows_left_out(tmp_path):
    rows = pd.DataFrame(
        {"y": [0] * 999 + [1, None, 1, None], "s": [0.1] * 1001 + [None] * 2, "id": "secret"}
    )
    with pytest.warns(sm.DataWarning, match="3 of 1,003") as caught:
        sm.Predictions(rows, label="y", score="s").report(tmp_path / "r.html")
    assert len(caught) == 1
    for words in [
        "no better than</span> always giving the most common answer",
        "99.9% of the rows, so accuracy is misleading",
        "3 had to be left out: 2 with no label, 1 with no score",
    ]:
        assert words in verdict(tmp_path / "r.html")
    assert "secret" not in (tmp_path / "r.html").read_text("utf-8")


def intervals(path):
    section = re.search(r'<section id="intervals".*?</section>', path.read_text("utf-8"), re.S)[0]
    rows = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', section, re.S)
    return {name: [float(n) for n in re.findall(r">(.*?)</td>", cells)] for name, cells in rows}


@pytest.mark.parametrize("decided_by", ["score", "prediction"])
def test_the_intervals_are_wilson_s_and_delong_s(tmp_path, decided_by):
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.3
    s = rng.random(400) ** np.where(y, 0.5, 1)
    given = {decided_by: s if decided_by == "score" else s >= 0.5}
    sm.Predictions(label=y, **given).report(tmp_path / "r.html")
    found = intervals(tmp_path / "r.html")
    recall = stats.binomtest(int((s[y] >= 0.5).sum()), int(y.sum()))
    ends = recall.proportion_ci(method="wilson")
    assert found["Recall"] == pytest.approx([recall.statistic, *ends], abs=1e-4)
    if decided_by == "score":
        wins = s[y, None] > s[None, ~y]
        variance = sum(wins.mean(side).var(ddof=1) / wins.shape[1 - side] for side in (0, 1))
        expected = [wins.mean(), *stats.norm.interval(0.95, wins.mean(), variance**0.5)]
        assert found["ROC AUC"] == pytest.approx(expected, abs=1e-4)


def test_hard_predictions_get_what_applies(tmp_path):
    rows = pd.DataFrame({"y": [0, 0, 1, 1], "p": [0, 1, 1, 1]})
    sm.Predictions(rows, label="y", prediction="p").report(tmp_path / "r.html")
    assert "holds 50.0% of the rows." in verdict(tmp_path / "r.html")
    assert 'id="slider"' not in (tmp_path / "r.html").read_text("utf-8")


def test_classes_that_are_never_found_are_named(tmp_path):
    y = ["a"] * 60 + ["b"] * 36 + ["c", "c", "d", "d"]
    rows = {"y": y, "p": [*y[:96], *"aabb"]}
    sm.Predictions(rows, label="y", prediction="p", multiclass=True).report(tmp_path / "r.html")
    for words in ("never finds 2 of the 4 classes", "Their recalls are 0", "accuracy hides"):
        assert words in verdict(tmp_path / "r.html")


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("y,s\n1,0.9\n0,0.1\n", {}, "gave the figures of this page"),
        ("y;s\n1;0,9\n0;0,1\n", {}, "does not give the figures"),
        ("y,s\n1,0.9\n0,0.1\n1,-999\n", {"missing": "-999"}, "does not give the figures"),
        (None, {}, "load them into a table named predictions"),
    ],
)
@pytest.mark.filterwarnings("ignore:1 of 3 rows skipped")
@pytest.mark.slow
def test_the_page_says_what_its_sql_assumes(tmp_path, content, options, words):
    (tmp_path / "a.csv").write_text(content or "")
    source = sm.file(tmp_path / "a.csv", **options) if content else {"y": [1, 0], "s": [0.9, 0.1]}
    sm.Predictions(source, label="y", score="s").report(tmp_path / "r.html")
    assert words in (tmp_path / "r.html").read_text("utf-8")


def test_an_empty_table_says_so(example, tmp_path):
    p = sm.Predictions(example, label="is_fraud", score="score", where="id < 0")
    p.report(tmp_path / "r.html", by="country")
    assert "nothing to judge" in verdict(tmp_path / "r.html")


@pytest.mark.parametrize("command", [["report"], ["plot", "roc"]])
@pytest.mark.slow
def test_a_failed_run_leaves_the_file_as_it_was(cli, example, tmp_path, command):
    out = tmp_path / "out.html"
    out.write_text("earlier")
    line = [*command, example, "--label=is_fraud", "--score=score", "--out", out]
    assert cli(*line, "--by=nowhere").status == 2
    assert (out.read_text(), list(tmp_path.iterdir())) == ("earlier", [out])
    assert cli(*line, "--by=country").status == 0
    assert "<html" in out.read_text("utf-8")


def test_the_source_is_never_written_over(cli, tmp_path):
    (source := tmp_path / "a.csv").write_text("y,s\n1,0.9\n0,0.1\n")
    result = cli("report", source, "--label=y", "--score=s", "--out", source)
    assert (result.status, source.read_text()) == (2, "y,s\n1,0.9\n0,0.1\n")
