"""Types that an engine would read in a way of its own: enums, padded text and short floats."""

from datetime import UTC, datetime

import pandas as pd
import pytest

import sqlmetrics as sm
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

TUNED = {"y": [1, 1, 0, 0], "s": [0.2, 0.4, 0.1, 0.3]}  # for two groups in turn


@pytest.mark.only("mysql", "mariadb")
def test_an_enum_of_digits_is_not_read_by_position(on, site):
    name = site.load({"y": list("001222"), "p": list("011212"), "s": [0.5] * 6})
    digits = "ENUM('0', '1', '2')"
    site.execute(f"ALTER TABLE {name} MODIFY y {digits}, MODIFY p {digits}")
    p = on(name, score=None, prediction="p", multiclass=True)
    assert_rows(p.replace(positive=2).metrics(), {"tp": [2], "fp": [0], "fn": [1]})
    for classes in ([0, 1, 2], ["0", "1", "2"]):
        assert_rows(p.replace(classes=classes).per_class(), {"recall": [1 / 2, 1, 2 / 3]})
    assert_rows(on(name, where="y <> '2'").metrics(), {"tp": [1], "fp": [2]})


@pytest.mark.only("postgres", "mysql", "mariadb", "trino")
def test_the_padding_of_a_label_does_not_count(site):
    name = site.load({"y": ["bad", "ok", "ok"], "p": ["bad", "bad", "ok"]})
    source = f"SELECT CAST(y AS CHAR(5)) AS y, p FROM {name}"
    p = sm.Predictions(sm.query(source), label="y", prediction="p", con=site.con)
    for reading in (p.replace(positive="bad"), p.replace(classes=["bad", "ok"])):
        assert_rows(reading.metrics("accuracy"), {"n": [3], "accuracy": [2 / 3]})
        text = reading.typed().sql(site.dialect).metrics("accuracy")
        assert_rows(site.by_hand(text), {"n": [3], "accuracy": [2 / 3]})


def assert_each_group_has_its_threshold(p):
    tuned = p.call("best_threshold", by="g")
    assert_rows(p.call("metrics", threshold=tuned), {"tp": [2], "tn": [2]})


@pytest.mark.only("postgres", "clickhouse", "trino")
@pytest.mark.parametrize("others", [0, 100])  # a long list is joined
def test_padded_groups_find_their_thresholds(on, site, others):
    name = site.load(TUNED | {"g": ["DE", "USA"] * 2})
    padded = "FixedString(3)" if site.dialect == "clickhouse" else "CHAR(3)"
    p = on(sm.query(f"SELECT y, s, CAST(g AS {padded}) AS g FROM {name}"))
    more = pd.DataFrame({"g": map(str, range(others)), "threshold": 0.5})
    tuned = pd.concat([p.call("best_threshold", by="g")[["g", "threshold"]], more])
    assert_rows(p.call("metrics", threshold=tuned), {"tp": [2], "tn": [2]})


def test_groups_of_short_floats_find_their_thresholds(on):
    assert_each_group_has_its_threshold(on(TUNED | {"g": Typed("float", [0.1, 0.2] * 2)}))


@pytest.mark.only("duckdb", "postgres", "mysql", "mariadb", "spark", "trino")
def test_groups_within_one_millisecond_find_their_thresholds(on, site):
    name = site.load(TUNED | {"g": ["2024-01-01 00:00:00", "2024-01-01 00:00:00.0004"] * 2})
    time = {"mysql": "DATETIME(6)", "spark": "TIMESTAMP"}.get(site.dialect, "TIMESTAMP(6)")
    rows = sm.query(f"SELECT y, s, CAST(g AS {time}) AS g FROM {name}")
    assert_each_group_has_its_threshold(on(rows))
    if site.dialect == "postgres":
        p = sm.Predictions(rows, label="y", score="s", con=site.con)
        untyped = p.sql("postgres").metrics(threshold=p.best_threshold(by="g"))
        assert_rows(site.by_hand(untyped), {"tp": [2], "tn": [2]})


@pytest.mark.only("duckdb", "postgres")
def test_keys_with_and_without_a_zone_draw_a_warning(on):
    noon = datetime(2024, 1, 1, 12, tzinfo=UTC)
    own = on({"y": [1], "s": [0.9], "k": Typed("timestamp", [noon.replace(tzinfo=None)])})
    own.call("compare", on({"y": [1], "s": [0.9], "k": Typed("instant", [noon])}), "f1", on="k")
    assert "has no time zone" in own.warnings[0]
    own.call("compare", own.replace(where="s > 0"), "f1", on="k")
    assert not own.warnings
