import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import dataset
from sklearn import metrics as sk

import sqlmetrics as sm
from sqlmetrics._engines.duckdb_opening import open_file
from tests.support.oracle import assert_rows

DATA = {"y": [1, 0, 1, 0, 0], "s": [0.9, 0.8, 0.2, 0.1, 0.3]}
EXPECTED = [{"n": 5, "tp": 1, "fp": 1, "fn": 1, "tn": 2, "roc_auc": 2 / 3}]


def evaluate(source, **arguments):
    return sm.Predictions(source, **{"label": "y", "score": "s"} | arguments).metrics("roc_auc")


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        connection.from_df(pd.DataFrame(DATA)).create("scored")
        yield connection


def arrow_stream(columns):
    return pa.table(columns).to_reader()


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, arrow_stream])
def test_tables_in_memory(make):
    assert_rows(evaluate(make(DATA)), EXPECTED)


def arrow_in_pandas(table):
    """pandas 2.0 holds neither structs nor lists of a fixed size."""
    both = table["both"].cast(pa.list_(pa.float16()))
    return (
        table.select(["y", "s"]).append_column("both", both).to_pandas(types_mapper=pd.ArrowDtype)
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda table: table,
        lambda table: table.to_batches()[0],
        arrow_in_pandas,
        dataset.dataset,
        pl.from_arrow,
    ],
    ids=["table", "batch", "pandas", "dataset", "polars"],
)
def test_16_bit_floats_in_any_column_of_arrow(make):
    rng = np.random.default_rng(0)
    s = rng.random(120_000).astype("float16")  # enough rows for a call to read them twice
    y = rng.random(len(s)) < s
    both = pa.FixedSizeListArray.from_arrays(pa.array(np.c_[1 - s, s].ravel()), 2)
    unread = pa.StructArray.from_arrays([pa.array(s)], ["part"])
    rows = make(pa.table({"y": y.astype(int), "s": s, "both": both, "unread": unread}))
    p = sm.Predictions(rows, label="y", score="s", where="y < 2")
    fpr, tpr, _ = sk.roc_curve(y, s.astype(float))
    assert_rows(p.metrics("ks"), [{"n": len(y), "ks": max(tpr - fpr)}])
    of_lists = sm.Predictions(rows, label="y", score="both", classes=[0, 1]).metrics("accuracy")
    assert_rows(of_lists, [{"accuracy": np.mean(y == (s > 1 - s))}])


def test_a_named_pandas_index_serves_as_a_column():
    assert_rows(evaluate(pd.DataFrame(DATA).set_index("y")), EXPECTED)


@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_files_and_globs(tmp_path, extension):
    frame = pd.DataFrame(DATA)
    write = getattr(pd.DataFrame, f"to_{extension}")
    write(frame, tmp_path / f"it's all.{extension}", index=False)
    write(frame[:2], tmp_path / f"part1.{extension}", index=False)
    write(frame[2:][["s", "y"]], tmp_path / f"part2.{extension}", index=False)
    for source in (tmp_path / f"it's all.{extension}", f"{tmp_path}/part*.{extension}"):
        assert_rows(evaluate(source), EXPECTED)
        sql = sm.Predictions(source, label="y", score="s").sql("duckdb").metrics("roc_auc")
        assert_rows(duckdb.connect().execute(sql).df(), EXPECTED)


def test_a_database_file_is_opened_read_only_and_let_go(tmp_path):
    path = tmp_path / "warehouse.duckdb"
    with duckdb.connect(str(path)) as writer:
        writer.execute("CREATE SCHEMA ml; CREATE SEQUENCE ticket")
        writer.from_df(pd.DataFrame(DATA)).create("ml.scored")
        assert_rows(evaluate("ml.scored", con=path), EXPECTED)
    before = path.read_bytes()
    assert_rows(evaluate("warehouse.ml.scored", con=str(path)), EXPECTED)
    with pytest.raises(sm.Error, match="read-only"):
        evaluate("ml.scored", con=path, where="nextval('ticket') > 0")
    assert path.read_bytes() == before
    duckdb.connect(str(path)).close()


@pytest.mark.parametrize("folder", [None, "", "my disk"])
def test_a_path_leaves_the_settings_of_a_connection_to_that_file(tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("it's.db") as writer:
        writer.from_df(pd.DataFrame(DATA)).create("scored")
    setting = "current_setting('temp_directory')"
    p = sm.Predictions("scored", label="y", score="s", con="it's.db")
    assert "sqlmetrics-" in p.metrics(by={"to": sm.expr(setting)})["to"][0]
    with duckdb.connect("it's.db", read_only=True) as reader:
        if folder is not None:
            reader.execute(f"SET temp_directory = '{folder}'")
        before = reader.sql(f"SELECT {setting}").fetchall()
        assert_rows(evaluate("scored", con="it's.db"), EXPECTED)
        assert reader.sql(f"SELECT {setting}").fetchall() == before
        reader.execute("SET lock_configuration = true")
        assert_rows(evaluate("scored", con="it's.db"), EXPECTED)


def test_a_call_keeps_its_spill_folder_when_an_earlier_one_ends(tmp_path):
    path, setting = str(tmp_path / "a.db"), "SELECT current_setting('temp_directory')"
    duckdb.connect(path).close()
    with duckdb.connect(path, read_only=True) as reader:
        before = reader.sql(setting).fetchall()
        with ExitStack() as later:
            with ExitStack() as earlier:
                open_file(earlier, path)
                open_file(later, path)
            assert "sqlmetrics-" in reader.sql(setting).fetchall()[0][0]
        assert reader.sql(setting).fetchall() == before


def test_a_file_that_is_open_with_other_options_is_explained(tmp_path):
    path = str(tmp_path / "warehouse.duckdb")
    with duckdb.connect(path, config={"threads": 1}), pytest.raises(sm.Error, match="as con="):
        evaluate("scored", con=path)


def test_the_user_s_connection_is_left_as_it_was(con):
    def state():
        tables = con.sql("SELECT table_name FROM information_schema.tables ORDER BY 1").fetchall()
        return tables, con.sql("SELECT name, value FROM duckdb_settings() ORDER BY 1").fetchall()

    con.execute("BEGIN; CREATE TEMP VIEW uncommitted AS SELECT * FROM scored")
    before = state()
    assert_rows(evaluate("uncommitted", con=con), EXPECTED)
    assert_rows(evaluate(pd.DataFrame(DATA), con=con), EXPECTED)
    assert_rows(evaluate(con.table("scored").filter("s > 0")), EXPECTED)
    with pytest.raises(sm.Error):
        evaluate(pd.DataFrame(DATA), con=con, score="absent")
    assert state() == before
    con.execute("ROLLBACK")


def test_a_second_statement_is_refused(con):
    with pytest.raises(sm.Error, match="second statement"):
        evaluate(
            "scored",
            con=con,
            where="true)) SELECT 1; DROP TABLE scored; WITH sm_source AS (SELECT (1",
        )
    assert_rows(evaluate("scored", con=con, where="'a;b' <> ''"), EXPECTED)


def test_each_call_sees_the_data_as_it_is_now(con):
    p = sm.Predictions("scored", label="y", score="s", con=con)
    assert p.metrics()["n"][0] == 5
    con.execute("INSERT INTO scored VALUES (1, 0.9)")
    assert p.metrics()["n"][0] == 6


def test_no_cache_keeps_a_frame_alive():
    frame = pd.DataFrame(DATA)
    evaluate(frame)
    watcher = weakref.ref(frame)
    del frame
    gc.collect()
    assert watcher() is None


def test_threads_do_not_see_each_other_s_frames():
    frames = [pd.DataFrame({"y": [1] * n, "s": [0.5] * n}) for n in range(1, 17)]
    with ThreadPoolExecutor(4) as pool:
        assert [f["n"][0] for f in pool.map(evaluate, frames)] == list(range(1, 17))


def test_metrics_at_a_threshold_read_each_row_once(con):
    con.execute("CREATE SEQUENCE reads")
    evaluate(sm.query("SELECT * FROM scored WHERE nextval('reads') > 0"), con=con)
    assert con.sql("SELECT currval('reads')").fetchall() == [(5,)]


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("absent.csv", {}, "No file matches 'absent.csv'"),
        ("scored", {"con": "absent.duckdb"}, "no database file"),
        ("scored", {}, "pass its database as con="),
        (pd.DataFrame({"y": [1], "s": [0.1], "S": [0.9]}), {}, "'s', 'S' all match"),
        (pa.table({"y": [[1, 2]], "s": [0.1]}), {}, "multilabel=True"),
        ("scored", {"con": duckdb}, "default_connection"),
        (pd.DataFrame(DATA), {"con": 3}, "con cannot be"),
    ],
)
def test_unusable_sources_say_why(source, arguments, message):
    with pytest.raises(sm.Error, match=message):
        evaluate(source, **arguments)


def test_a_database_error_holds_the_statement(con):
    with pytest.raises(sm.DatabaseError, match="no_such_function") as caught:
        evaluate("scored", con=con, score=sm.expr("no_such_function(s)"))
    assert "no_such_function(s)" in caught.value.sql
