"""Where stages are joined by group, a NULL group meets itself, and no stand-in for NULL."""

from datetime import date, datetime

import numpy as np
import pytest
from sklearn import metrics as sk

import sqlmetrics as sm
from tests.support.asking import with_types
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

# In the order of a result. The first of each is what a dialect may put in the place of NULL.
GROUPS = {
    "int": [0, 1, None],
    "text": ["", "a", None],
    "bool": [False, True, None],
    "double": [0.0, 0.5, None],
    "date": [date(2000, 1, 1), date(2000, 1, 2), None],
    "timestamp": [datetime(2000, 1, 1), datetime(2000, 1, 1, 1), None],
}
Y = np.array([[0, 1, 0, 1], [1, 1, 0, 0], [0, 0, 1, 1]])
S = np.array([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]) / 16


def table(kind, copies=(1, 1, 1)):
    rows = [
        (y, s, g)
        for g, ys, ss, n in zip(GROUPS[kind], Y, S, copies, strict=True)
        for y, s in [*zip(ys, ss, strict=True)] * n
    ]
    y, s, g = map(list, zip(*rows, strict=True))
    return {"y": y, "s": s, "g": Typed(kind, g)}


@pytest.mark.parametrize("kind", GROUPS)
def test_each_group_meets_its_own_rows(on, kind):
    p, by = on(table(kind)), sm.period("g", "hour") if kind == "timestamp" else "g"
    areas = [sk.roc_auc_score(y, s) for y, s in zip(Y, S, strict=True)]
    frame = p.per_class("roc_auc", by=by)
    assert_rows(frame, {"n": [2] * 6, "roc_auc": np.repeat(areas, 2).tolist()})
    assert_rows(p.best_threshold(by=by), {"threshold": [2 / 16, 5 / 16, 11 / 16], "n": [4] * 3})


@pytest.mark.parametrize("kind", ["int", "text", "double"])
def test_each_group_meets_its_own_reference(on, kind):
    theirs = table(kind, copies=(1, 2, 3))
    if kind == "double":
        theirs["g"].type = "float"
    frame = on(table(kind)).drift(on(theirs), bins=2, by="g")
    assert_rows(frame, {"n": [4] * 3, "n_reference": [4, 8, 12], "psi": [0.0] * 3})


def test_text_meets_only_the_number_that_it_spells(on, site):
    texts = table("text", copies=(1, 2, 3))
    texts["g"] = Typed("text", ["0"] * 4 + ["other"] * 8 + [None] * 12)
    own, theirs = (with_types(on(rows).p, site) for rows in (table("int"), texts))
    expected = {"n": [4] * 3, "n_reference": [4, 0, 12]}
    assert_rows(site.by_hand(own.sql(site.dialect).drift(theirs, bins=2, by="g")), expected)
    assert_rows(on(table("int")).call("drift", on(texts), bins=2, by="g"), expected)
    estimate = on(table("int")).call("estimate", "accuracy", reference=on(texts), bins=2, by="g")
    assert_rows(estimate, {"n": [4, 0, 4], "n_skipped": [0, 4, 0]})


@pytest.mark.only("postgres")
def test_a_real_meets_only_its_own_integer(site):
    def scored(groups):
        rows = f"SELECT 1 AS y, 0.5 AS s, unnest({groups}) AS g"
        return sm.Predictions(sm.query(rows), label="y", score="s", con=site.con)

    own, theirs = scored("ARRAY[16777216::REAL]"), scored("ARRAY[16777216, 16777217]")
    asked, expected = {"bins": [0.3], "by": "g"}, {"n": [1], "n_reference": [1]}
    assert_rows(own.drift(theirs, **asked), expected)
    assert_rows(site.by_hand(own.sql("postgres").drift(theirs, **asked)), expected)


@pytest.mark.only("mysql", "mariadb")
def test_floats_that_print_alike_are_groups_of_their_own(on, site):
    name = site.load(
        {"y": [1, 0] * 2, "s": [0.9, 0.8, 0.1, 0.2], "g": [1234567] * 2 + [1234568] * 2}
    )
    site.execute(f"ALTER TABLE {name} MODIFY g FLOAT")
    assert_rows(on(name).by_hand("metrics", "roc_auc", by="g"), {"roc_auc": [1.0, 0.0]})


SYMBOLS = [("Enum('a', 'b')", "Enum('x', 'b', 'a')"), ("FixedString(3)", "FixedString(2)")]


@pytest.mark.only("clickhouse")
@pytest.mark.parametrize("types", SYMBOLS, ids=["enums", "padded"])
def test_two_types_of_symbols_meet_by_their_text(on, site, types):
    def loaded(columns, **kinds):
        name = site.load(columns)
        retyped = ", ".join(
            f"CAST({column} AS {kind}) AS {column}" for column, kind in kinds.items()
        )
        site.execute(f"CREATE VIEW {name}_v AS SELECT * REPLACE ({retyped}) FROM {name}")
        site.loaded[f"{name}_v"] = site.loaded[name] | kinds
        return f"{name}_v"

    rows = {"k": ["a", "a", "b"], "i": [1, 2, 1], "y": [0, 1, 1], "s": [0.2, 0.1, 0.9]}
    own, theirs = (loaded(rows, k=kind) for kind in types)
    for ask in (on(own).call, on(own).by_hand):  # which spell such a group differently
        assert_rows(ask("drift", on(theirs), bins=[0.5], by="k"), {"n_reference": [2, 1]})
    assert_rows(on(own).compare(on(theirs), "accuracy", on=["k", "i"]), {"n": [3], "this": [2 / 3]})
    labelled = on(own, labels=theirs, on=["k", "i"])
    assert_rows(labelled.metrics(), {"tp": [1], "fn": [1], "tn": [1]})
    assert_rows(labelled.ranking("k", "mrr"), {"n_queries": [2], "mrr": [0.75]})
    classes = loaded({"y": ["a", "b", "b"], "p": ["a", "b", "a"]}, y=types[0], p=types[1])
    many = on(classes, score=None, prediction="p", multiclass=True)
    assert_rows(
        many.metrics(["accuracy", "recall_macro"]), {"accuracy": [2 / 3], "recall_macro": [0.75]}
    )


def test_models_pair_on_a_key_that_is_text_in_one_table(on):
    rows = {"y": [1, 0, 1], "s": [0.9, 0.8, 0.7]}
    own, theirs = on(rows | {"k": [1, 2, 7]}), on(rows | {"k": ["1", "2", "007"]})
    if own.site.dialect == "sqlite":
        pytest.skip("its columns have no types")
    assert_rows(own.call("compare", theirs, "accuracy", on="k"), {"n": [2], "this": [0.5]})


@pytest.mark.only("sqlite")
def test_sqlite_takes_no_text_for_the_number_that_it_spells(on, site):
    labels = site.load({"k": ["1", "01", "2"], "y": [1, 0, 0]})
    p = on({"k": [1, 2], "s": [0.9, 0.2]}, labels=labels, on="k")
    assert_rows(p.metrics("accuracy"), {"n": [2], "accuracy": [1]})
    p = on({"y": [0, 1, 2], "p": list("012")}, score=None, prediction="p", multiclass=True)
    with pytest.raises(sm.Error, match="one of label and prediction is text"):
        p.call("metrics")
    assert_rows(p.replace(classes=[0, 1, 2]).metrics("accuracy"), {"accuracy": [1]})


@pytest.mark.only("clickhouse")
@pytest.mark.parametrize("wrapper", ["Array({})", "SimpleAggregateFunction(any, {})"])
def test_enums_within_another_type_meet_by_their_text(on, site, wrapper):
    is_list, name = wrapper.startswith("Array"), site.load({"y": ["a", "b"]})
    y, p = (
        f"CAST({'[assumeNotNull(y)]' if is_list else 'y'} AS {wrapper.format(kind)})"
        for kind in ("Enum8('a' = 1, 'b' = 2)", "Enum8('b' = 1, 'a' = 2)")
    )
    rows = sm.query(f"SELECT {y} AS t, {p} AS p FROM {name}")
    kind = {"multilabel" if is_list else "multiclass": True}
    found = on(rows, label="t", score=None, prediction="p", **kind).per_class("recall")
    assert_rows(found, {"class_label": ["a", "b"], "recall": [1, 1]})


@pytest.mark.only("duckdb", "postgres", "mysql")
@pytest.mark.parametrize("kinds", [(int, float), (float, int)])
def test_keys_that_have_lost_digits_draw_a_warning(on, kinds):
    rows = {"y": [1, 0], "s": [0.9, 0.8]}
    own, theirs = (on(rows | {"k": [kind(1), kind(2**53 + 1)]}) for kind in kinds)
    labelled = own.replace(labels=theirs.p._table.source.name, on="k")
    labelled.call("metrics")
    assert "too large to keep every digit" in labelled.warnings[0]
    own.call("compare", theirs, "accuracy", on="k")
    assert "too large to keep every digit" in own.warnings[0]
    assert_rows(own.call("compare", theirs, "accuracy", on="s"), {"n": [2]})
    assert not own.warnings


@pytest.mark.only("postgres")
def test_keys_that_cannot_be_compared_get_a_remedy(site):
    key = "CAST(md5('a') AS UUID)"
    own, labels = (
        sm.query(f"SELECT {key} AS id, 0.9 AS s"),
        sm.query(f"SELECT {key}::TEXT AS id, 1 AS y"),
    )
    p = sm.Predictions(own, label="y", score="s", labels=labels, on="id", con=site.con)
    with pytest.raises(sm.Error, match="uuid = text") as raised:
        p.metrics()
    remedy = sm.expr(str(raised.value).split("'")[1])
    assert_rows(p.replace(on={remedy: "id"}).metrics(), {"tp": [1]})


@pytest.mark.only("mysql", "mariadb")
def test_a_reference_of_another_collation(on, site):
    theirs = site.load(table("text", copies=(1, 2, 3)))
    site.execute(f"ALTER TABLE {theirs} MODIFY g VARCHAR(9) COLLATE utf8mb4_unicode_ci")
    frame = on(table("text")).drift(on(theirs), bins=2, by="g")
    assert_rows(frame, {"n_reference": [4, 8, 12]})


@pytest.mark.only("postgres")
@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (("'{}'", "'{1}'"), "INT[]"),
        (("'x'", "'y'"), "CHAR(3)"),
        (("'0'", "'1'"), "information_schema.cardinal_number"),
    ],
)
def test_groups_of_arrays_and_domains(on, site, values, kind):
    name = site.load(table("int"))
    cast = f"CAST(CASE g WHEN 0 THEN {values[0]} WHEN 1 THEN {values[1]} END AS {kind})"
    site.execute(f"ALTER TABLE {name} ALTER g TYPE {kind} USING {cast}")
    p = sm.Predictions(name, label="y", score="s", con=site.con)
    assert_rows(p.metrics("roc_auc", by="g"), {"n": [4] * 3, "roc_auc": [0.75, 0.0, 1.0]})
    assert_rows(p.best_threshold(by="g"), {"threshold": [2 / 16, 5 / 16, 11 / 16]})
