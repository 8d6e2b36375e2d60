"""One connection, shared with other threads and with the user's own transaction."""

import sqlite3
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import duckdb
import pandas as pd
import pytest

import sqlmetrics as sm

DATA = {"y": [1, 0, 1, 0, 0], "s": [0.9, 0.8, 0.2, 0.1, 0.3]}
POSTGRES_DRIVERS = ["psycopg", "psycopg2", "adbc_driver_postgresql.dbapi"]
only = pytest.mark.only


def auc(source, con, **arguments):
    p = sm.Predictions(source, con=con, **{"label": "y", "score": "s"} | arguments)
    return p.metrics("roc_auc")["roc_auc"][0]


def assert_all_right_at_once(*calls):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda call: call(), calls * (24 // len(calls)), timeout=120))
    assert found == pytest.approx([2 / 3] * len(found))


def connected(site, driver, autocommit):
    module = pytest.importorskip(driver)
    if driver != "psycopg2":
        return closing(module.connect(site.url, autocommit=autocommit))
    con = module.connect(site.url)
    con.autocommit = autocommit
    return closing(con)


def run(con, sql):
    with con.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()[0][0] if sql.startswith("SELECT") else None


def activity(site, process, column):
    return run(site.con, f"SELECT {column} FROM pg_stat_activity WHERE pid = {process}")


@only("duckdb", "sqlite", "postgres", "mysql", "mariadb", "clickhouse")
def test_calls_from_several_threads_take_turns(site):
    name, con = site.load(DATA), site.con
    if site.dialect == "sqlite":
        con = sqlite3.connect(":memory:", check_same_thread=False)
        site.con.backup(con)
    assert_all_right_at_once(lambda: auc(name, con))


def test_duckdb_s_tables_frames_files_and_relations_take_turns(tmp_path):
    con, frame = duckdb.connect(), pd.DataFrame(DATA)
    frame.to_csv(tmp_path / "scored.csv")
    con.execute("CREATE TABLE t AS SELECT * FROM frame")
    relation = con.table("t")
    assert_all_right_at_once(
        lambda: auc("t", con),
        lambda: auc(frame, con),
        lambda: auc(tmp_path / "scored.csv", con),
        lambda: auc(relation, None),
    )
    assert con.sql("SHOW TABLES").fetchall() == [("t",)]


@pytest.mark.parametrize("source", ["t", pd.DataFrame(DATA)], ids=["table", "frame"])
def test_a_call_on_duckdb_may_follow_the_user_s_own_statements(source):
    con = duckdb.connect()
    con.from_df(pd.DataFrame(DATA)).create("t")
    assert con.execute("SELECT COUNT(*) FROM t").fetchone() == (5,)
    assert auc(source, con) == pytest.approx(2 / 3)


@pytest.mark.skipif(duckdb.__version__ < "2", reason="DuckDB 1 ends a result at the next statement")
def test_no_result_on_duckdb_is_cut_short_in_silence():
    con = duckdb.connect()
    con.from_df(pd.DataFrame(DATA)).create("t")
    relation = con.table("t")
    con.execute("SELECT * FROM t").fetchone()
    with pytest.raises(sm.Error, match="Pass that connection as con="):
        auc(relation, None)
    with pytest.raises(sm.Error, match=r"unread rows.*con\.abort\(\)"):
        auc("t", con)
    con.abort()
    rows = con.cursor().execute("SELECT * FROM t")
    con.execute("INSERT INTO t VALUES (NULL, 0.5) RETURNING s")
    assert auc("t", con, where="y IS NOT NULL") == pytest.approx(2 / 3)
    assert (con.fetchall(), len(rows.fetchall())) == ([(0.5,)], 5)


def test_a_call_may_make_another_on_its_connection():
    con, inner = duckdb.connect(), []
    gappy = pd.DataFrame({"y": [1, 0, None], "s": [0.9, 0.1, 0.5]})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", sm.DataWarning)
        warnings.showwarning = lambda *_: inner.append(auc(pd.DataFrame(DATA), con))
        # A sweep warns between its two statements.
        sweep = sm.Predictions(gappy, label="y", score="s", con=con).sweep()
    assert list(sweep["threshold"]) == [0.9, 0.1]
    assert inner == pytest.approx([2 / 3])


def test_calls_on_two_connections_run_side_by_side():
    both_are_running = threading.Barrier(2, timeout=30)

    def call(_):
        con = sqlite3.connect(":memory:")
        con.create_function("meet", 0, both_are_running.wait)
        return auc(sm.query("SELECT 1 AS y, 0.9 + 0 * meet() AS s UNION SELECT 0, 0.1"), con)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(call, range(2))) == [1, 1]


@only("postgres")
@pytest.mark.parametrize("driver", POSTGRES_DRIVERS)
@pytest.mark.parametrize("state", ["autocommit", "idle", "writing"])
def test_postgres_is_left_as_it_was_after_a_result_and_after_an_error(site, driver, state):
    name, log = site.load({"y": [1, 0], "s": [2 / 3, 0.1]}), site.load({"n": [0]})
    with connected(site, driver, state == "autocommit") as con:
        process = run(con, "SELECT pg_backend_pid()")
        run(con, "SET extra_float_digits = -9")
        run(con, "SET jit = on")
        if state != "autocommit":
            con.commit()
        if state == "writing":
            run(con, f"INSERT INTO {log} VALUES (1)")
        before = activity(site, process, "state")
        p = sm.Predictions(name, label="y", score="s", con=con, dialect="postgres")
        found = p.sweep(by={"jit": sm.expr("current_setting('jit')")})
        assert (list(found["threshold"]), set(found["jit"])) == ([2 / 3, 0.1], {"off"})
        assert activity(site, process, "state") == before
        # After an error, ADBC refuses to send even a ROLLBACK TO SAVEPOINT.
        if not (driver.startswith("adbc") and state == "writing"):
            with pytest.raises(sm.DatabaseError, match="division by zero"):
                p.replace(score=sm.expr("s / (y - y)")).metrics()
        assert activity(site, process, "state") == before
        assert (
            run(con, "SELECT current_setting('jit') || current_setting('extra_float_digits')")
            == "on-9"
        )
        assert run(con, f"SELECT COUNT(*) FROM {log}") == 1 + (state == "writing")
        assert run(site.con, f"SELECT COUNT(*) FROM {log}") == 1


def hold_results_until(event, con):
    """psycopg2 lets a waiting thread in at any moment, even as a call ends, where the manual
    promises nothing. This keeps the call going until that thread has had its turn."""

    class Waiting(pytest.importorskip("psycopg2.extensions").cursor):
        def fetchall(self):
            if self.rowcount and b"pg_sleep" in self.query.lower():
                assert event.wait(20)
            return super().fetchall()

    con.cursor_factory = Waiting


@only("postgres")
@pytest.mark.parametrize(
    ("driver", "fails"), [("psycopg", False), ("psycopg", True), ("psycopg2", False)]
)
@pytest.mark.parametrize("in_transaction", [False, True])
def test_another_thread_s_write_is_neither_lost_nor_committed(site, driver, fails, in_transaction):
    name, log = site.load(DATA), site.load({"n": [0]})
    slow = f"CAST(pg_sleep(0.2) AS TEXT) = '' AND 1 / (s - {0.3 if fails else 5}) <> 0"
    with connected(site, driver, False) as con, ThreadPoolExecutor(1) as pool:
        process = run(con, "SELECT pg_backend_pid()")
        if not in_transaction:
            con.commit()
        written = threading.Event()
        if driver == "psycopg2":
            hold_results_until(written, con)
        call = pool.submit(auc, name, con, where=slow)
        while activity(site, process, "wait_event") != "PgSleep":
            assert not call.done()
            time.sleep(0.01)
        run(con, f"INSERT INTO {log} VALUES (1)")
        written.set()
        assert isinstance(call.exception(), sm.DatabaseError if fails else type(None))
        assert run(site.con, f"SELECT COUNT(*) FROM {log}") == 1
        con.commit()
        assert run(site.con, f"SELECT COUNT(*) FROM {log}") == 2


@only("postgres")
def test_a_thread_may_write_and_commit_on_psycopg_all_the_while(site):
    name, log = site.load(DATA), site.load({"n": [0]})
    with connected(site, "psycopg", False) as con, ThreadPoolExecutor(1) as pool:
        calls = pool.submit(assert_all_right_at_once, lambda: auc(name, con))
        written = 1
        while not calls.done():
            run(con, f"INSERT INTO {log} VALUES (1)")
            written += 1
            if written % 2:
                con.commit()
            time.sleep(0.001)
        calls.result()
        con.commit()
    assert run(site.con, f"SELECT COUNT(*) FROM {log}") == written


@only("mysql", "mariadb")
def test_mysql_is_not_left_in_a_snapshot_that_hides_later_rows(site):
    name = site.load(DATA)
    with closing(site.connect()) as con:
        con.autocommit(False)
        auc(name, con)
        site.execute(f"INSERT INTO {name} VALUES (1, 0.9)")
        assert run(con, f"SELECT COUNT(*) FROM {name}") == 6
        # That SELECT began the user's own snapshot, which stays.
        auc(name, con)
        site.execute(f"INSERT INTO {name} VALUES (1, 0.9)")
        assert run(con, f"SELECT COUNT(*) FROM {name}") == 6
