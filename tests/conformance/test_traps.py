"""The places where engines disagree, each with the one right answer."""

from datetime import date
from decimal import Decimal
from math import log

import numpy as np
import pandas as pd
import pytest

import sqlmetrics as sm
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

SCORES = [0.9, 0.8, 0.2, 0.1, 0.3]
COUNTS = {"tp": [1], "fp": [1], "fn": [1], "tn": [2]}


@pytest.mark.parametrize(
    ("kind", "yes", "no", "positive"),
    [
        ("bool", True, False, None),
        ("bool", False, True, False),
        ("int", 1, -1, None),
        ("int", 2, 1, "2"),
        ("int", 1, 0, True),
        ("double", 1.0, 0.0, None),
        ("double", 2.5, 2.0, 2.5),
        ("decimal", Decimal(1), Decimal(0), None),
        ("text", "Yes", " no", None),
        ("text", "t", "f", None),
        ("text", "1", "0", 1),
        ("text", "1", "other", 1),
        ("text", "007", "7", "007"),
        ("text", "a", "A", "a"),
        ("text", "a", "a ", "a"),
    ],
)
def test_labels_of_every_type(on, kind, yes, no, positive):
    p = on({"y": Typed(kind, [yes, no, yes, no, no]), "s": SCORES}, positive=positive)
    assert_rows(p.metrics(), COUNTS)


def test_a_boolean_label_beside_an_integer_prediction(on):
    table = {"y": [True, False, True, False, False], "p": [1, 1, 0, 0, 0]}
    assert_rows(on(table, prediction="p").metrics(), COUNTS)


def test_integer_and_decimal_columns_divide_as_reals(on):
    table = {
        "y": [1, 1, 1, 0],
        "s": Typed("decimal", [Decimal(v) for v in ("0.7", "0.1", "0.3", "0.3")]),
        "rank": [9, 1, 3, 3],
        "w": Typed("decimal", [Decimal(1)] * 4),
    }
    expected = [{"recall": 1 / 3, "roc_auc": 0.5}]
    p = on(table, weight="w")
    assert_rows(p.metrics(["recall", "roc_auc"], threshold=0.7), expected, 1e-15)
    p = p.replace(score="rank", weight=None)
    assert_rows(p.metrics(["recall", "roc_auc"], threshold=3.5), expected, 1e-15)


def test_a_float32_score_is_widened_before_it_is_compared(on):
    just_below = float(np.float32(0.7))
    p = on({"y": [1, 1], "s": Typed("float", [just_below, 0.75])})
    assert_rows(p.metrics(threshold=0.7), {"tp": [1]})
    assert_rows(p.sweep(), {"threshold": [0.75, just_below]})


def test_thresholds_survive_as_literals_to_the_last_bit(on):
    rng = np.random.default_rng(0)
    # The first two are among those that SQLite's parser rounds wrongly.
    values = sorted([0.877137, 0.002877, *rng.random(130), *10 ** rng.uniform(-300, 300, 18)])
    frame = on({"y": [1] * 150, "s": values}).sweep(values)
    assert_rows(frame, {"threshold": values[::-1], "tp": list(range(1, 151))})


def test_products_of_large_counts_do_not_overflow(on):
    table = {"y": [1, 1, 0, 0], "p": [1, 0, 1, 0], "w": [3 * 10**17, 10**17, 10**17, 3 * 10**17]}
    frame = on(table, prediction="p", weight="w").metrics(["mcc", "kappa"])
    assert_rows(frame, [{"mcc": 0.5, "kappa": 0.5}])


def test_tiny_probabilities_neither_underflow_nor_escape_the_clip(on):
    frame = on({"y": [0, 1], "s": [1e-300, 1e-300]}).metrics(["brier", "log_loss"])
    assert_rows(frame, [{"brier": 0.5, "log_loss": -log(np.finfo(float).eps) / 2}])


def test_the_smallest_scores_beside_weights_that_add_up_to_one(on):
    p = on({"y": [0, 1, 0, 1], "s": [5e-324, 5e-324, 0.0, 0.75], "w": [0.25] * 4}, weight="w")
    assert_rows(p.metrics("ece"), {"ece": [0.3125]})
    assert_rows(p.calibration(2), {"mean_score": [0.0, 0.75]})
    assert_rows(p.errors(columns="y"), {"y": [1]})


@pytest.mark.only("postgres")
def test_a_weight_whose_square_underflows_is_explained(on):
    p = on({"y": [1, 1, 1], "s": [0.9, 0.1, 0.9], "w": [1.0, 1.0, 1e-200]}, weight="w")
    with pytest.raises(sm.Error, match="tiny weight") as raised:
        p.call("metrics", "recall", ci=0.95)
    remedy = sm.expr(str(raised.value).split("'")[1])
    assert_rows(p.replace(weight=remedy).metrics("recall", ci=0.95), {"recall": [0.5]})


@pytest.mark.only("mysql", "mariadb")
@pytest.mark.parametrize("positive", [None, 1, True])
def test_a_bit_is_zero_or_one(on, site, positive):
    name = site.load({"y": [1, 0, 1, 0, 0], "p": [1, 1, 0, 0, 0], "s": SCORES})
    site.execute(f"ALTER TABLE {name} MODIFY y BIT(1), MODIFY p BIT(1)")
    p = on(name, positive=positive)
    assert_rows(p.metrics("roc_auc"), COUNTS | {"roc_auc": [2 / 3]})
    assert_rows(p.replace(score=None, prediction="p").metrics(), COUNTS)


@pytest.mark.only("sqlite")
def test_a_threshold_in_text_is_its_number_or_missing(on):
    p = on({"y": [1, 1, 1], "s": [0.9, 0.2, 0.9], "cut": ["0.5", "0.5", "NA"]}, threshold="cut")
    assert_rows(p.metrics(), {"tp": [1], "fn": [1], "n_skipped": [1]})
    assert p.warned("a missing threshold (1 row)")


@pytest.mark.only("sqlite")
@pytest.mark.parametrize("time", [20240115, 1705276800000, "01/15/2024", "2024-01-15 10:00:00+00"])
def test_a_time_that_sqlite_cannot_read_is_reported(on, time):
    p = on({"y": [1], "s": [0.9], "at": [time]})
    p.call("metrics", by=sm.period("at", "month"))
    assert p.warned(repr(time), "sm.expr")
    aged = p.replace(time="at", label_delay=1)
    aged.call("metrics")
    assert repr(time) in aged.warnings[0]
    recent = p.replace(time="at")
    recent.call("check", [{"metric": "n", "at_least": 1, "last_days": 7}])
    assert repr(time) in recent.warnings[0]


@pytest.mark.only("sqlite")
@pytest.mark.parametrize("time", [1705276800, 2460324.5, "2024-01-15 10:00:00+00:00", "", None])
def test_a_time_that_sqlite_reads_or_that_is_missing_draws_no_warning(on, time):
    p = on({"y": [1], "s": [0.9], "at": [time]})
    month = p.call("metrics", by=sm.period("at", "month"))["at"][0]
    assert month == pd.Timestamp("2024-01-01") if time else pd.isna(month)
    assert not p.warnings


def test_the_count_of_positives_is_not_the_count_of_known_labels(on):
    p = on({"y": [1, 0, 0, 0, 0], "s": [0.5] * 5})
    expected = {"n": [5], "n_skipped": [0], "average_precision": [0.2]}
    assert_rows(p.metrics("average_precision"), expected)


def test_minus_zero_ties_with_zero(on):
    p = on({"y": [1, 0], "s": [-0.0, 0.0]})
    assert_rows(p.metrics("roc_auc"), {"roc_auc": [0.5]})
    assert len(p.sweep()) == 1


@pytest.mark.parametrize("question", ["metrics", "grid", "exact"])
def test_groups_that_a_collation_would_merge_stay_apart_in_code_point_order(on, question):
    groups = ["", "A", "B", "a", "a ", "á", None]
    p = on({"y": [1] * 7, "s": [0.5] * 7, "g": groups[::-1]})
    frame = p.metrics("ks", by="g") if question == "metrics" else None
    frame = p.sweep([0.5] if question == "grid" else None, by="g") if frame is None else frame
    assert_rows(frame, {"g": groups, "tp": [1] * 7})


@pytest.mark.parametrize(
    "groups", [[-1, 2, 10, None], [False, True, None], [0.5, 2.5, 10.0, None]], ids=str
)
def test_groups_keep_their_type_and_its_order(on, groups):
    size = len(groups)
    p = on({"y": [1] * size, "s": [0.5] * size, "g": groups[::-1]})
    assert_rows(p.metrics("average_precision", by="g"), {"g": groups, "n": [1] * size})


def test_a_grid_longer_than_any_limit_on_unions(on):
    frame = on({"y": [1, 0], "s": [0.25, 0.75]}).sweep(1001, metrics="recall")
    assert_rows(frame, {"tp": [0] * 750 + [1] * 251, "fp": [0] * 250 + [1] * 751})


@pytest.mark.parametrize(
    "names",
    [
        ("tp", "n", "threshold", "weight"),
        ("select", "order", "from", "group"),
        ("it's", 'say "hi"', "100%s", "{{ x }} $label :p0 ?"),
        ("sm_score", "sm_label", "used", "group_1"),
    ],
    ids=["ours", "keywords", "punctuation", "internal"],
)
def test_any_column_name_works(on, site, names):
    label, score, weight, group = names
    table = {label: [1, 0, 1, 0, 0], score: SCORES, weight: [1] * 5, group: ["x"] * 5}
    p = on(table, label=label, score=score, weight=weight)
    if site.dialect == "bigquery":  # whose result columns cannot hold such characters
        table["g"], group = table[group], "g"
        p = on(table, label=label, score=score, weight=weight)
    assert_rows(p.metrics(["f1", "roc_auc"], by=group), COUNTS | {group: ["x"], "roc_auc": [2 / 3]})
    assert_rows(p.sweep([0.5], by=group), COUNTS)


@pytest.mark.parametrize(
    "text", ["it's \\", '"; -- %s %(x)s ? {{ 1 }} {0} $label :p0 ${x}', "a\n  b\\n 日本"]
)
def test_any_label_or_group_value_stays_text(on, text):
    table = {"y": [text, "no", text, "no", "no"], "s": SCORES, "g": [text] * 5}
    frame = on(table, positive=text).confusion(by="g")
    assert_rows(frame, {"g": [text] * 4, "actual": ["no", "no", text, text], "n": [2, 1, 1, 1]})


def test_a_table_may_share_a_name_with_a_column_or_hold_a_space(on, site):
    for name in ("score", "my counts"):
        site.load({"y": [1, 0, 1, 0, 0], "score": SCORES}, name)
        assert_rows(on(name, score="score").metrics(), COUNTS)


def test_an_exact_name_keeps_its_case(on):
    p = on({"y": [1, 0, 1, 0, 0], "MyScore": SCORES}, score=sm.col("MyScore"))
    assert_rows(p.metrics(), COUNTS)


def test_unordered_text_works_as_a_subquery(on, site):
    p = on({"y": [1, 0, 1, 0, 0], "s": SCORES, "g": [1] * 5}).p
    sql = p.sql(site.dialect, ordered=False).sweep(3, by="g")
    assert_rows(site.by_hand(f"SELECT MAX(q.tp) AS most FROM ({sql}) AS q"), {"most": [2]})


@pytest.mark.only("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse", "trino")
def test_unordered_text_works_as_a_view(on, site):
    p = on({"y": [1, 0, 1, 0, 0], "s": SCORES}).p
    view = f"{p._table.source.name}_view"
    site.execute(f"CREATE VIEW {view} AS {p.sql(site.dialect, ordered=False).metrics('roc_auc')}")
    assert_rows(site.by_hand(f"SELECT tp, roc_auc FROM {view}"), {"tp": [1], "roc_auc": [2 / 3]})


def test_results_have_the_same_types_on_every_engine(on):
    table = {"y": [1, 0], "s": [0.9, 0.1], "k": [1, None], "g": ["a", None], "x": [0.5, 1.5]}
    table |= {"day": [date(2024, 1, 1), None], "w": Typed("decimal", [Decimal(1)] * 2)}
    by = ["k", "g", "x", sm.period("day", "month")]
    text = str(pd.Series(["text"]).dtype)
    groups = ["Int64", text, "float64", "datetime64[us]"]
    frame = on(table).call("metrics", "precision", by=by)
    assert [str(t) for t in frame.dtypes] == [*groups, *["int64"] * 6, "float64"]
    frame = on(table, weight="w").call("confusion", normalize="all")
    assert [str(t) for t in frame.dtypes] == ["int64"] * 3 + ["float64"] * 2


def test_a_condition_on_a_column_named_as_ours_is_right_or_refused(on, site):
    p = on({"y": [1, 0, 1], "s": [0.9, 0.1, 0.2], "sm_score": [5, 5, 0]}, where="sm_score = 5")
    if site.dialect == "clickhouse":
        with pytest.raises(sm.Error, match="would mean a column of our own"):
            p.metrics()
    else:
        assert_rows(p.metrics(), {"n": [2], "tp": [1], "tn": [1]})
