"""The report, and plots saved as HTML, in headless Chromium."""

import math
import re
import warnings

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>"
A4_WIDTH = 688  # pixels, within the margins


@pytest.fixture
def report(visit, tmp_path):
    def opened(p, **arguments):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", sm.DataWarning)
            p.report(tmp_path / "r.html", **arguments)
        assert (tmp_path / "r.html").stat().st_size < 2_000_000
        return visit(tmp_path / "r.html")

    return opened


@pytest.fixture
def p(example):
    return sm.Predictions(example, label="is_fraud", score="score")


def number(text):
    return math.nan if text == "undefined" else float(text.replace(",", ""))


def figures(page):
    cells = page.locator("[data-figure]").all()
    return {cell.get_attribute("data-figure"): number(cell.inner_text()) for cell in cells}


def column(page, section, heading):
    """Its figures by the names of their rows, in the order shown."""
    place = page.locator(f"#{section} thead th").all_text_contents().index(heading)
    rows = page.locator(f"#{section} tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.firstChild.textContent))"
    )
    return {row[0]: number(row[place]) for row in rows}


def enter(page, field, text):
    page.fill(field, text)
    page.press(field, "Tab")


def statement(page, title):
    return (
        page.locator("#sql details", has=page.locator("summary", has_text=title))
        .locator("pre")
        .text_content()
    )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"strict": True, "weight": "amount", "values": {"tp": "amount", "fp": -5}},
        {"score": sm.expr("100 * ln(score + 1e-6)"), "threshold": -80},
    ],
    ids=["probabilities", "strict and weighted", "raw scores"],
)
def test_every_figure_and_its_sql_follow_the_slider(report, p, changes):
    page = report(p := p.replace(**changes), by="country")
    assert float(page.input_value("#threshold")) == changes.get("threshold", 0.5)
    page.focus("#slider")
    thresholds = set()
    for key in ["Shift", "ArrowLeft", "PageDown", "End", "Home"]:
        page.keyboard.press(key)
        typed, shown = page.input_value("#threshold"), figures(page)
        thresholds.add(threshold := float(typed))
        names = [name for name in shown if name not in ("tp", "fp", "fn", "tn")]
        true = p.metrics(names, threshold=threshold).iloc[0]
        assert len(shown) >= 10
        for name, value in shown.items():
            close = 0.0051 if name in ("tp", "fp", "fn", "tn", "value") else 0.000051
            assert value == pytest.approx(true[name], abs=close, nan_ok=True), name
        place = [float(page.get_attribute("#roc .marker", axis)) for axis in ("cx", "cy")]
        assert place == pytest.approx([50 + 310 * true["fpr"], 255 - 245 * true["recall"]])
        assert f"{typed}, accuracy is {true['accuracy']:.4f}" in page.inner_text("#verdict")
        assert column(page, "dummies", "Recall")["The model"] == shown["recall"]
        groups = duckdb.sql(statement(page, "Groups")).df().set_index("country")["recall"]
        assert column(page, "groups", "Recall") == pytest.approx(groups.to_dict(), abs=0.000051)
        cells = duckdb.sql(statement(page, "Confusion matrix")).df()["weight"]
        assert cells.tolist() == pytest.approx(true[["tn", "fp", "fn", "tp"]].tolist())
    assert len(thresholds) == 5


@pytest.mark.only("duckdb", "postgres")
def test_the_copied_sql_gives_the_counts_at_a_typed_threshold(report, site, example):
    rows = pd.read_csv(example, nrows=800)
    table = site.load({name: rows[name].tolist() for name in ("is_fraud", "score", "country")})
    p = sm.Predictions(
        table, label="is_fraud", score="score", where="country <> 'DE'", con=site.con
    )
    page, rows = report(p), rows[rows["country"] != "DE"]
    enter(page, "#threshold", "0,03")
    cells = sk.confusion_matrix(rows["is_fraud"], rows["score"] >= 0.03).ravel().tolist()
    assert [figures(page)[name] for name in ("tn", "fp", "fn", "tp")] == cells
    assert site.by_hand(statement(page, "Confusion matrix"))["n"].tolist() == cells
    assert all(
        w in page.inner_text("#about") for w in ("country <> 'DE'", "is_fraud", site.dialect)
    )


def test_one_step_leads_to_a_goal_and_back(report, p):
    page = report(p, by="country")
    page.click("#best")
    assert float(page.input_value("#threshold")) == p.best_threshold()["threshold"][0]
    for goal, other in (("recall", "precision"), ("precision", "recall")):
        enter(page, f"#{goal}", "60%")
        best = p.best_threshold(other, at_least={goal: 0.6})[other][0]
        assert figures(page)[goal] >= 0.6
        assert figures(page)[other] == pytest.approx(best, abs=0.02)
    enter(page, "#threshold", "0.0315301")
    assert "nearest threshold" in page.inner_text("#moved")
    recalls = column(page, "groups", "Recall")
    assert page.inner_text("#groups .worst th") == min(recalls, key=recalls.get)
    page.click("#groups thead >> text=Recall")
    assert list(column(page, "groups", "Recall").values()) == sorted(recalls.values())
    page.click("#reset")
    assert figures(page)["tp"] == p.metrics()["tp"][0]


def test_a_model_with_its_own_decisions_starts_at_them(report, p):
    page = report(p := p.replace(prediction=sm.expr("score_v2 > 0.3")), by="channel")
    own = p.metrics("recall", by="channel").set_index("channel")["recall"].round(4).to_dict()
    enter(page, "#threshold", "0.9")
    assert column(page, "groups", "Recall") != own
    page.click("#reset")
    assert column(page, "groups", "Recall") == own
    assert "own decisions" in page.inner_text("#verdict")


def test_rows_without_a_threshold_count_for_the_dummy_at_a_stop(report):
    rows = {"y": [1] * 5 + [0] * 35, "s": [0.9] * 5 + [0.1] * 25 + [0.9] * 10}
    rows["cut"] = [0.5] * 10 + [None] * 30
    page = report(sm.Predictions(rows, label="y", score="s", threshold="cut"))
    enter(page, "#threshold", "0.5")
    assert re.search("0.7500. That is no better .* 0.8750", page.inner_text("#verdict"))


def test_the_trend_has_a_gap_where_weeks_have_no_rows(report):
    rows = {"y": [1] * 3, "s": [0.9] * 3, "t": ["2024-01-01", "2024-01-08", "2024-06-03"]}
    page = report(sm.Predictions(rows, label="y", score="s", time="t"))
    assert page.locator("#trend-1 circle").count() == 3
    assert page.locator("#trend-1 line.curve").count() == 1


def test_small_weights_keep_their_digits(report, p):
    page = report(p := p.replace(weight=sm.expr("1 / 5000")))
    assert figures(page)["tp"] == pytest.approx(p.metrics()["tp"][0])
    assert all(w in page.inner_text("#verdict") for w in ("97.8% of the weight", "are weighted"))


def live_rows(days=730, size=30_000):
    rng = np.random.default_rng(0)
    y = (rng.random(size) < 0.3).astype(int)
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, days, size), "D")
    scores = np.clip(rng.normal(0.35 + 0.3 * y, 0.2), 0, 1)
    return pd.DataFrame({"y": y, "s": scores, "t": times, "g": rng.choice(list("ABCDE"), size)})


def test_a_long_history_shows_the_newest_weeks_and_a_trend(report):
    described = {"time": "t", "label_delay": 30, "as_of": "2026-01-01"}
    p = sm.Predictions(live_rows(), label="y", score="s", **described)
    page = report(p, by=[sm.period("t", "week"), "g"])
    assert next(iter(column(page, "groups", "Rows"))) == "2025-12-29, A"
    assert "300 newest" in page.inner_text("#groups")
    assert "This does not follow the slider" in page.inner_text("#trend")
    assert page.locator("#trend-0 .point").count() > 95
    assert page.locator("#trend-0 .young").count() == 1
    assert "too recent" in page.inner_text("#verdict")


def classes(count, size=4000):
    rng = np.random.default_rng(0)
    names = np.array([f"A class with a long name {i}" for i in range(count)])
    y = rng.integers(0, count, size)
    p = np.where(rng.random(size) < 0.7, y, rng.integers(0, count, size))
    rows = {"y": names[y], "p": names[p], "g": rng.choice(["x" * 80, "y"], size)}
    return sm.Predictions(rows, label="y", prediction="p", multiclass=True)


def outside(page, width, parts):
    """The cells that reach beyond the page, or break a word of a heading."""
    return page.locator(parts).evaluate_all(
        f"cells => cells.filter(c => c.getBoundingClientRect().right > {width} + 1"
        " || c.scrollWidth > c.clientWidth + 1).map(c => c.textContent)"
    )


@pytest.mark.parametrize("kind", ["two classes", "20 classes"])
def test_names_and_figures_fit_a_laptop_a_phone_and_paper(report, p, kind):
    long_names = {"g": sm.expr("repeat(country, 40)")}
    page = report(p, by=long_names) if kind == "two classes" else report(classes(20), by="g")
    for width, media, parts in [
        (1280, "screen", "td, th"),
        (360, "screen", ".figures td, .figures th"),
        (A4_WIDTH, "print", "td, th"),
    ]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert outside(page, width, parts) == []


def test_the_page_follows_dark_mode_except_on_paper(report, p):
    page, colours = report(p), []
    for media in ("screen", "print"):
        page.emulate_media(media=media, color_scheme="dark")
        colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colours == ["rgb(21, 24, 28)", "rgb(255, 255, 255)"]


def test_tags_and_abstentions_get_what_applies(report, p):
    rng = np.random.default_rng(0)
    y, s = rng.integers(0, 2, (50, 3)), rng.random((50, 3)) * [1, 1, 0.4]
    page = report(sm.Predictions(label=y, score=s), by=np.arange(50) % 2)
    recalls = sk.recall_score(y, s >= 0.5, average=None).round(4)
    assert list(column(page, "classes", "Recall").values()) == recalls.tolist()
    assert "never finds 1 of the 3 tags" in page.inner_text("#verdict")
    page = report(p := p.replace(abstain=(0.1, 0.5)))
    coverage = p.metrics("coverage")["coverage"][0]
    assert f"coverage is {coverage:.4f}" in page.inner_text("#verdict")
    assert page.locator("#slider").count() == 0


@pytest.fixture
def hostile():
    rng = np.random.default_rng(0)
    labels = {name: rng.choice([HOSTILE, "b"], 60) for name in ("y", "p", HOSTILE)}
    return pd.DataFrame(labels | {"s": rng.random(60), "t": pd.date_range("2025", periods=60)})


@pytest.mark.parametrize(
    "kind", [{"score": "s", "positive": HOSTILE}, {"prediction": "p", "multiclass": True}]
)
def test_markup_in_the_data_shows_as_text_in_the_report(report, hostile, kind):
    page = report(sm.Predictions(hostile, label="y", **kind), by=HOSTILE)
    assert page.inner_text("#groups table").count(HOSTILE) == 2
    assert HOSTILE in page.inner_text(".matrix")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("kind", ["confusion", "pr", "thresholds", "trend"])
def test_markup_in_the_data_shows_as_text_in_a_saved_plot(visit, hostile, tmp_path, kind):
    plot = getattr(sm.Predictions(hostile, label="y", score="s", positive=HOSTILE).plot, kind)
    own = [sm.Metric("m" + HOSTILE, "tp / n")] if kind in ("thresholds", "trend") else []
    chart = plot(*own, by=[HOSTILE, sm.period("t", "year")])
    chart.save(tmp_path / "p.html", inline=True, embed_options={"renderer": "svg"})
    page = visit(tmp_path / "p.html")
    assert "/script><img src=x" in page.locator("svg.marks").text_content()
    assert page.locator("img").count() == 0
