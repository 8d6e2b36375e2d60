"""No setting of a connection changes a result, and a call leaves each setting as it was."""

import sqlite3
from contextlib import contextmanager
from datetime import UTC, datetime

import duckdb
import pandas as pd
import pytest

import sqlmetrics as sm
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

YES, LONG = "it's\\\n${x}", "long " * 5
WHEN = datetime(2024, 3, 4, 5, tzinfo=UTC)
DATA = {
    "y": [YES, "no", YES, "no", YES, "no", None],
    "s": [2 / 3, 0.1, 0.2, 0.9, 0.7, 0.7, 0.5],
    "g": ["A", "A", "a", "a", LONG + "b", LONG + "a", "A"],
    "t": Typed("instant", [WHEN] * 7),
}
GROUPS = ["A", "a", LONG + "a", LONG + "b"]
MYSQL = [
    {"sql_select_limit": 1, "max_sort_length": 16, "div_precision_increment": 0},
    {"sql_mode": "'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE'"},
]
SETTINGS = {
    "postgres": [
        {"extra_float_digits": -10, "DateStyle": "'German'", "standard_conforming_strings": "off"}
    ],
    "mysql": MYSQL,
    "mariadb": MYSQL,
    "clickhouse": [
        {"limit": 1, "join_use_nulls": 1, "join_default_strictness": "'ANY'"},
        {"date_time_output_format": "'unix_timestamp'", "output_format_float_precision": 2},
        {"offset": 1, "empty_result_for_aggregation_by_empty_set": 1},
    ],
    "spark": [
        {
            "spark.sql.ansi.enabled": "false",
            "spark.sql.caseSensitive": "true",
            "spark.sql.parser.escapedStringLiterals": "true",
            "spark.sql.timestampType": "TIMESTAMP_NTZ",
        }
    ],
}
only = pytest.mark.only


def current(site, name):
    if site.dialect == "spark":
        return site.con.conf.get(name)
    if site.dialect == "clickhouse":
        return str(site.con.query(f"SELECT getSetting('{name}') SETTINGS offset = 0"))
    return site.execute(
        f"SHOW {name}" if site.dialect == "postgres" else f"SELECT @@{name}"
    ).fetchall()


@contextmanager
def set_to(site, settings):
    try:
        for name, value in settings.items():
            site.execute(f"SET {name} = {value}")
        before = [current(site, name) for name in settings]
        yield
        assert [current(site, name) for name in settings] == before
    finally:
        for name in settings:
            site.execute(f"RESET {name}" if site.dialect == "spark" else f"SET {name} = DEFAULT")


def assert_right(source, con):
    p = sm.Predictions(source, label="y", score="s", positive=YES, con=con)
    with pytest.warns(sm.DataWarning, match="(?i)skipped"):
        metrics = p.metrics("roc_auc", by=["g", sm.period("t", "hour")], threshold=0.5)
        grid = p.sweep([0.15, 0.8], by="g")
        exact = p.sweep()
    assert_rows(metrics, {"g": GROUPS, "tp": [1, 0, 0, 1], "roc_auc": [1, 0, None, None]})
    assert set(metrics["t"]) == {pd.Timestamp("2024-03-04 05:00")}
    assert list(grid["tp"] + grid["fp"]) == [0, 1, 1, 2, 0, 1, 0, 1]
    assert list(exact["threshold"]) == [0.9, 0.7, 2 / 3, 0.2, 0.1]


@only(*SETTINGS)
def test_no_setting_changes_a_result(site):
    name = site.load(DATA)
    for settings in SETTINGS[getattr(site, "name", site.dialect)]:
        with set_to(site, settings):
            assert_right(name, site.con)


@only("mysql", "mariadb")
def test_neither_mysql_s_character_set_nor_its_padding_changes_a_label(site):
    name = site.load({"y": ["sí", "no"], "p": ["sí", "sí"]})
    site.execute(f"ALTER TABLE {name} MODIFY y CHAR(5)")
    p = sm.Predictions(name, label="y", prediction="p", positive="sí", con=site.con)
    site.con.set_character_set("latin1")
    try:
        with set_to(site, {"sql_mode": "'PAD_CHAR_TO_FULL_LENGTH'"}):
            assert_rows(p.metrics(), {"tp": [1], "fp": [1]})
        assert_rows(site.by_hand(p.sql("mysql").metrics()), {"tp": [1], "fp": [1]})
    finally:
        site.con.set_character_set("utf8mb4")


def test_duckdb_s_other_calendars_are_refused_where_they_would_matter():
    con = duckdb.connect()
    con.execute("CREATE TABLE t AS SELECT 1 AS y, 0.9 AS s, TIMESTAMP '2024-03-31 23:00' AS t")
    con.execute("SET Calendar = 'persian'")
    p = sm.Predictions("t", label="y", score="s", con=con)
    assert p.metrics(by=sm.period("t", "month"))["t"][0] == pd.Timestamp("2024-03-01")
    in_paris = sm.period("t", "month", "Europe/Paris")
    with pytest.raises(sm.Error, match="SET Calendar = 'gregorian'"):
        p.metrics(by=in_paris)
    con.execute("SET Calendar = 'gregorian'")
    assert p.metrics(by=in_paris)["t"][0] == pd.Timestamp("2024-04-01")


@only("clickhouse")
def test_a_limit_that_would_cut_the_result_short_is_an_error(site):
    p = sm.Predictions(site.load(DATA), label="y", score="s", positive=YES, con=site.con)
    limits = {"max_result_rows": 2, "result_overflow_mode": "'break'"}
    with set_to(site, limits), pytest.raises(sm.DatabaseError, match="Limit for result exceeded"):
        p.metrics(by="g")


@only("postgres")
def test_psycopg_s_factories_and_loaders_change_nothing(site):
    import psycopg
    from psycopg.types.string import TextLoader

    options = {"row_factory": psycopg.rows.scalar_row, "cursor_factory": psycopg.ClientCursor}
    with psycopg.connect(site.url, **options) as con:
        for name in ("int8", "float8", "numeric"):
            con.adapters.register_loader(name, TextLoader)
        assert_right(site.load(DATA), con)
        assert con.execute("SELECT 1.5").fetchone() == "1.5"


@only("sqlite")
def test_sqlite_s_factories_and_pragmas_change_nothing(site):
    name, con = site.load(DATA), sqlite3.connect(":memory:")
    site.con.backup(con)
    con.execute("PRAGMA reverse_unordered_selects = 1")
    con.text_factory, con.row_factory = bytes, lambda cursor, row: row[0]
    assert_right(name, con)
    assert con.execute("SELECT 'a'").fetchone() == b"a"


@pytest.mark.parametrize("collation", ["nocase", "nocase.noaccent", "de"])
@pytest.mark.parametrize("copies", [1, 20_000])
def test_duckdb_s_collation_applies_to_the_user_s_sql_alone(collation, copies):
    con = duckdb.connect()
    rows = pd.DataFrame({"y": [1, 0] * 3, "s": [0.9, 0.1, 0.2, 0.8, 0.5, 0.5], "g": list("aaAAáá")})
    con.register("given", rows)
    con.execute(f"CREATE TABLE t AS SELECT y, s + i / 1e9 AS s, g FROM given, range({copies}) r(i)")
    con.execute(f"SET default_collation = '{collation}'")
    p = sm.Predictions("t", label="y", score="s", con=con)
    found = p.metrics("roc_auc", by="g")
    assert_rows(found, {"g": ["A", "a", "á"], "roc_auc": [0, 1, 0.5]})
    ((count,),) = con.sql("SELECT COUNT(*) FROM t WHERE g = 'a'").fetchall()
    assert p.replace(where="g = 'a'").metrics()["n"][0] == count


@pytest.mark.parametrize("collation", ["nocase", "nocase.noaccent", "de"])
def test_duckdb_s_collation_makes_no_tag_a_repeat_of_another(collation):
    con = duckdb.connect()
    con.execute(
        "CREATE TABLE t AS SELECT 1 AS doc, UNNEST(['a', 'A', 'á']) AS tag, 1 AS y, 0.9 AS s"
    )
    con.execute(f"SET default_collation = '{collation}'")
    p = sm.Predictions("t", label="y", score="s", item="doc", tag="tag", con=con)
    with pytest.warns(sm.DataWarning, match="differ only in case"):
        assert_rows(p.metrics("f1_macro"), {"n": [1], "n_skipped": [0], "f1_macro": [1.0]})
    con.execute("INSERT INTO t VALUES (1, 'A', 1, 0.9)")
    with pytest.raises(sm.Error, match="several rows"):
        p.metrics("f1_macro")
