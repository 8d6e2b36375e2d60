"""`types=` and `p.typed()`: what may be declared, and what the text gains from it."""

import uuid
from datetime import UTC, date, datetime

import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

import sqlmetrics as sm
from tests.support.oracle import assert_rows
from tests.support.tables import Typed

pytestmark = pytest.mark.only("duckdb", "postgres")
MOMENTS = [datetime(2025, 3, day, 20) for day in (1, 2, 2, 9)]
ROWS = {
    "y": [True, False, True, False],
    "k": [1, 0, 1, 0],
    "word": ["yes", "no", "yes", "no"],
    "s": [0.9, 0.6, 0.3, 0.1],
    "day": [moment.date() for moment in MOMENTS],
    "clock": MOMENTS,
    "instant": Typed("instant", [moment.replace(tzinfo=UTC) for moment in MOMENTS]),
}
FRAUD = sm.Predictions(
    "ml.scored",
    label="is_fraud",
    score="score",
    types={"is_fraud": "boolean", "score": "double precision", "country": "text"},
)
# Name: the question, and on PostgreSQL the most characters and stages.
SHORT = {
    "counts": (lambda sql: sql.metrics(["precision", "recall"], by="country"), 1200, 2),
    "confusion": (lambda sql: sql.confusion(), 1900, 3),
    "roc_auc": (lambda sql: sql.metrics("roc_auc"), 2200, 4),
    "sweep": (lambda sql: sql.sweep(101), 2400, 5),
}


def created(site, select, kind="TABLE"):
    name = f"t_{uuid.uuid4().hex[:12]}"
    site.execute(f"CREATE {kind} {name} AS {select}")
    return name


def result_types(site, sql):
    return [(column[0], str(column[1])) for column in site.execute(sql).description]


@pytest.mark.parametrize(
    ("column", "right", "wrong"),
    [
        ("y", "boolean", "integer"),
        ("k", "number", "boolean"),
        ("word", "text", "boolean"),
        ("s", "number", "integer"),
        ("day", "date", "timestamp"),
        ("clock", "timestamp", "timestamptz"),
        ("instant", "timestamptz", "timestamp"),
    ],
)
def test_a_call_refuses_a_declared_type_that_is_wrong(on, column, right, wrong):
    p = on(ROWS, label=column if column in ("k", "word") else "y")
    by = sm.period(column, "day", "Asia/Tokyo") if column in ("day", "clock", "instant") else None
    pd.testing.assert_frame_equal(p.replace(types={column: right}).metrics(by=by), p.metrics(by=by))
    with pytest.raises(sm.Error, match=f"declares '{column}' as {wrong}, .*typed"):
        p.replace(types={column: wrong}).call("metrics", by=by)


@pytest.mark.parametrize(
    ("types", "words"),
    [
        (["y"], "must map columns to types"),
        ({"y": "bolean"}, "'bolean', given for 'y'.*boolean"),
        ({"y": "interval"}, "Leave that column out"),
        ({"y": bool}, "The type of 'y'"),
        ({1: "text"}, "A column in types"),
    ],
)
def test_what_is_no_type_is_refused_at_once(types, words):
    with pytest.raises(sm.Error, match=words):
        FRAUD.replace(types=types)


@pytest.mark.parametrize(
    ("label", "score", "group", "time"),
    [
        ("BOOL", "FLOAT8", "VARCHAR(20)", "TIMESTAMPTZ"),
        ("SMALLINT", "REAL", "CHAR(2)", "TIMESTAMP(3)"),
        ("NUMERIC(3, 1)", "DECIMAL(6, 3)", "TEXT", "DATE"),
        ("VARCHAR", "DOUBLE PRECISION", "INT8", "TIMESTAMP WITH TIME ZONE"),
    ],
)
def test_a_type_goes_by_the_name_in_the_ddl_or_in_the_catalog(on, site, label, score, group, time):
    written = {"y": label, "s": score, "g": group, "t": time}
    casts = ", ".join(f"CAST({column} AS {name}) AS {column}" for column, name in written.items())
    rows = "('1', 0.75, '7', '2025-03-01'), ('0', 0.5, '7', '2025-03-01'), ('1', 0.25, '8', NULL)"
    table = created(site, f"SELECT {casts} FROM (VALUES {rows}) AS v(y, s, g, t)")
    catalog = "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = "
    p, by = on(table), ["g", sm.period("t", "day", "Asia/Tokyo")]
    read = p.p.typed().sql(site.dialect).metrics(by=by)
    assert len(read) < len(p.p.sql(site.dialect).metrics(by=by))
    for types in written, dict(site.execute(f"{catalog}'{table}'").fetchall()):
        declared = p.replace(types=types)
        pd.testing.assert_frame_equal(declared.metrics(by=by), p.call("metrics", by=by))
        assert declared.p.sql(site.dialect).metrics(by=by) == read


def test_an_enum_can_be_declared_and_keeps_its_order(on, site):
    levels = f"level_{uuid.uuid4().hex[:12]}"
    site.execute(f"CREATE TYPE {levels} AS ENUM ('yes', 'no')")
    table = created(site, f"SELECT CAST(word AS {levels}) AS word, s FROM {site.load(ROWS)}")
    found = on(table, label="word", types={"word": "enum"}).metrics("accuracy", by="word")
    assert found[["word", "tp", "fp"]].to_numpy().tolist() == [["yes", 1, 0], ["no", 0, 1]]


def test_typed_reads_no_row_and_changes_only_the_copy(on, site):
    select = f"SELECT y, CAST(word AS DOUBLE PRECISION) AS s FROM {site.load(ROWS)}"
    p = on(created(site, select, "VIEW")).p
    before = p.sql(site.dialect).metrics()
    declared = p.replace(types={"y": "boolean", "s": "double"})
    assert p.typed().sql(site.dialect).metrics() == declared.sql(site.dialect).metrics() != before
    assert p.sql(site.dialect).metrics() == before
    with pytest.raises(sm.DatabaseError):
        p.metrics()


def test_typed_corrects_what_was_declared_and_passes_over_other_types(on, site):
    others = "ARRAY[1] AS list, INTERVAL '1 day' AS span, CAST(NULL AS UUID) AS id"
    p = on(created(site, f"SELECT y, s, {others} FROM {site.load(ROWS)}"), types={"y": "text"})
    p.p = p.p.typed()
    assert_rows(p.metrics("recall", by="id")[["recall"]], {"recall": [0.5]})


def test_typed_takes_a_late_label_s_type_from_its_own_table(on, site):
    truth = site.load({"id": [1, 2], "y": ["yes", "no"]})
    p = on({"id": [1, 2], "y": [False, False], "s": [0.9, 0.7]}, labels=truth, on="id")
    p.p = p.p.typed()
    assert_rows(p.metrics("precision")[["precision"]], {"precision": [0.5]})


def test_text_is_written_without_a_database():
    nowhere = FRAUD.replace(con="no-such-folder/w.duckdb")
    assert nowhere.sql("postgres").metrics() == FRAUD.sql("postgres").metrics()
    with pytest.raises(sm.Error, match="no-such-folder"):
        nowhere.typed()


@pytest.mark.parametrize("name", SHORT)
def test_typed_text_is_short_enough_to_review(name):
    ask, characters, stages = SHORT[name]
    sql = ask(FRAUD.sql("postgres"))
    assert len(sql) <= characters
    assert len(sqlglot.parse_one(sql, "postgres").ctes) <= stages


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize("name", SHORT)
def test_typed_text_has_no_needless_cast_branch_or_column(name, dialect):
    tree = sqlglot.parse_one(SHORT[name][0](FRAUD.sql(dialect)), dialect)
    cast = {node.this.name for node in tree.find_all(exp.Cast) if isinstance(node.this, exp.Column)}
    assert not cast & {"is_fraud", "score", "country"}
    assert not tree.find(exp.RegexpLike, exp.TryCast, exp.Boolean)
    selects = [*(stage.this for stage in tree.ctes), tree]
    for position, select in enumerate(selects[:-1], 1):
        used = {
            column.name for later in selects[position:] for column in later.find_all(exp.Column)
        }
        assert set(select.named_selects) <= used


@pytest.mark.only("postgres")
@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_a_filter_on_the_time_can_use_its_index(on, site, kind):
    time = f"CAST(DATE '2000-01-01' + i AS {kind})"
    rows = f"SELECT i % 3 = 0 AS y, i / 9e3 AS s, {time} AS t FROM generate_series(1, 9000) AS i"
    table = created(site, rows)
    site.execute(f"CREATE INDEX ON {table} (t); ANALYZE {table}")
    sql = on(table, where="t >= '2024-08-01'").p.typed().sql("postgres")
    week = sm.period("t", "week", "Asia/Tokyo")
    for text in sql.metrics(by=week), sql.metrics("roc_auc"), sql.sweep(11), sql.rollup(by=week):
        plan = "\n".join(line for (line,) in site.execute(f"EXPLAIN {text}"))
        assert "Index Cond: (t >= " in plan
        assert f"Seq Scan on {table}" not in plan


@pytest.mark.parametrize(
    "arguments",
    [
        {"label": "y"},
        {"label": "y", "positive": False},
        {"label": "k", "weight": "k"},
        {"label": "word"},
        {"label": "word", "positive": "yes", "negative": "no"},
        {"label": "k", "prediction": "y"},
    ],
    ids=str,
)
@pytest.mark.parametrize("time", ["day", "instant"])
def test_a_rollup_is_stored_alike_with_and_without_types(on, site, arguments, time):
    p = on(ROWS, **arguments).p
    by = [sm.period(time, "hour" if time == "instant" else "day", "Asia/Tokyo"), "word"]
    untyped, typed = (q.sql(site.dialect).rollup(3, by=by) for q in (p, p.typed()))
    assert typed != untyped
    assert result_types(site, typed) == result_types(site, untyped)
    pd.testing.assert_frame_equal(site.by_hand(typed), site.by_hand(untyped))


def test_a_stored_rollup_takes_types_too(on, site):
    days = on(ROWS).p.sql(site.dialect, ordered=False).rollup(3, by=sm.period("day", "day"))
    table, week = created(site, days), sm.period("day", "week")
    typed = sm.Rollup(table, con=site.con, types={"day": "date"})
    found = site.by_hand(typed.sql(site.dialect).metrics("recall", by=week))
    assert found[["day", "n"]].to_numpy().tolist() == [
        [date(2025, 2, 24), 3],
        [date(2025, 3, 3), 1],
    ]
    with pytest.raises(sm.Error, match="declares 'day' as text"):
        sm.Rollup(table, con=site.con, types={"day": "text"}).metrics(by=week)


def test_a_rival_with_labels_of_its_own_keeps_its_own_types(on, site, spec):
    scored = site.load({"id": [1, 2], "score": [0.9, 0.2]})
    ours = site.load({"id": [1, 2], "is_fraud": [True, False]})
    theirs = site.load({"id": [1, 2], "is_fraud": [1, 0]})
    path = spec(f"labels: {ours}\non: id", source=scored)
    model = path.read_text("utf-8")
    rival = model[model.index("  fraud:") :].replace("fraud:", "old:", 1).replace(ours, theirs)
    checks = "    checks: [{metric: accuracy, no_worse_than: old, on: id}]"
    path.write_text(f"{model}\n{checks}\n{rival}", "utf-8")
    assert sm.load(path)["fraud"].replace(con=site.con).typed().check()["passed"].tolist() == [True]


@pytest.mark.parametrize("form", ["frame", "csv", "json", "parquet", "xlsx"])
def test_a_call_accepts_the_types_that_typed_finds_in_a_file_or_frame(form, tmp_path):
    days = (
        ["2025-03-13", "2025-03-14"] if form in ("frame", "parquet") else ["13.3.2025", "14.3.2025"]
    )
    source = rows = pd.DataFrame({"y": ["yes", "no"], "s": [1, 0], "g": ["007", "8"], "t": days})
    if form != "frame":
        source = tmp_path / f"rows.{form}"
        options = {"orient": "records"} if form == "json" else {"index": False}
        getattr(rows, "to_excel" if form == "xlsx" else f"to_{form}")(source, **options)
    p, by = sm.Predictions(source, label="y", score="s"), ["g", sm.period("t", "day")]
    pd.testing.assert_frame_equal(p.typed().metrics(by=by), p.metrics(by=by))
