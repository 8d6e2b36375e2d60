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
