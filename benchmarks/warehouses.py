"""Our SQL and our calls beside SQL written by hand, on engines other than DuckDB.

SQLMETRICS_TEST_POSTGRES and SQLMETRICS_TEST_MYSQL name the servers. ClickHouse (chdb) and Spark
run on this machine. Every engine keeps its default settings.
"""

import os
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import rollup_view
import sqlglot
from measure import OURS, header, race, row, verdict

import sqlmetrics as sm

ROWS = 2_000_000
TABLE = f"scored_{uuid.uuid4().hex[:4]}"
# Arithmetic in place of random numbers, so that every engine holds the same rows.
GENERATED = """
    SELECT is_fraud, CASE WHEN is_fraud THEN SQRT(u) ELSE u * u END AS score,
      CONCAT('c', i % 20) AS country, {time} AS scored_at
    FROM (
      SELECT i, i * i % 1000003 % 20 = 0 AS is_fraud, 1735689600 + i * 7919 % 31536000 AS seconds,
        CAST(i * 1327217885 % 2147483647 + 1 AS {double}) / 2147483648 AS u
      FROM ({numbers}) AS numbers) AS drawn"""
FINITE = "score > CAST('-Infinity' AS {0}) AND score < CAST('Infinity' AS {0})"


class Absent(Exception):
    """The engine is not at hand."""


@dataclass
class Engine:
    con: object
    fetch: Callable[[str], pd.DataFrame]
    finite: str
    week: str
    double: str = "DOUBLE"
    count_if: str = "COUNT(CASE WHEN {} THEN 1 END)"


def server_url(name: str) -> str:
    variable = f"SQLMETRICS_TEST_{name.upper()}"
    if variable not in os.environ:
        raise Absent(f"{variable} is not set")
    return os.environ[variable]


def fetched(cursor, sql: str) -> pd.DataFrame:
    cursor.execute(sql)
    return pd.DataFrame(list(cursor.fetchall()), columns=[c[0] for c in cursor.description])


@contextmanager
def postgres(rows: int) -> Iterator[Engine]:
    import psycopg

    numbers = f"SELECT generate_series(1, CAST({rows} AS BIGINT)) AS i"
    select = GENERATED.format(numbers=numbers, double="FLOAT8", time="to_timestamp(seconds)")
    with psycopg.connect(server_url("postgres"), autocommit=True) as con:
        # Not a temporary table, which PostgreSQL would not scan in parallel.
        con.execute(f"CREATE TABLE {TABLE} AS {select}")
        try:
            con.execute(f"VACUUM ANALYZE {TABLE}")
            yield Engine(
                con,
                partial(fetched, con.cursor()),
                finite=FINITE.format("FLOAT8"),
                week="DATE_TRUNC('week', scored_at AT TIME ZONE 'UTC')",
                double="FLOAT8",
                count_if="COUNT(*) FILTER (WHERE {})",
            )
        finally:
            con.execute(f"DROP TABLE {TABLE}")


@contextmanager
def mysql(rows: int) -> Iterator[Engine]:
    import pymysql

    url = urlsplit(server_url("mysql"))
    numbers = f"""WITH RECURSIVE k(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM k WHERE n < 999)
        SELECT 1 + a.n + 1000 * b.n + 1000000 * c.n AS i FROM k a, k b, k c
        WHERE c.n <= {rows // 1_000_000} AND a.n + 1000 * b.n + 1000000 * c.n < {rows}"""
    time = "TIMESTAMP '1970-01-01 00:00:00' + INTERVAL seconds SECOND"
    con = pymysql.connect(
        host=url.hostname,
        port=url.port or 3306,
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        database=url.path[1:],
        autocommit=True,
    )
    with con, con.cursor() as cursor:
        columns = "is_fraud BOOLEAN, score DOUBLE, country VARCHAR(8), scored_at DATETIME"
        select = GENERATED.format(numbers=numbers, double="DOUBLE", time=time)
        cursor.execute(f"CREATE TABLE {TABLE} ({columns}) {select}")
        try:
            cursor.execute(f"ANALYZE TABLE {TABLE}")
            yield Engine(
                con,
                partial(fetched, cursor),
                finite="score IS NOT NULL",  # MySQL holds neither NaN nor infinity
                week="DATE(scored_at) - INTERVAL WEEKDAY(scored_at) DAY",
            )
        finally:
            cursor.execute(f"DROP TABLE {TABLE}")


@contextmanager
def clickhouse(rows: int) -> Iterator[Engine]:
    from chdb import session

    numbers = f"SELECT number AS i FROM numbers(1, {rows})"
    select = GENERATED.format(numbers=numbers, double="DOUBLE", time="toDateTime(seconds, 'UTC')")
    columns = "is_fraud Bool, score Float64, country String, scored_at DateTime('UTC')"
    with closing(session.Session()) as con:
        con.query(f"CREATE TABLE {TABLE} ({columns}) ENGINE MergeTree ORDER BY () AS {select}")
        yield Engine(
            con,
            lambda sql: con.query(sql, "ArrowTable").to_pandas(),
            finite="isFinite(score)",
            week="toMonday(scored_at)",
            count_if="countIf({})",
        )


@contextmanager
def spark(rows: int) -> Iterator[Engine]:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    numbers = f"SELECT id AS i FROM range(1, {rows + 1})"
    select = GENERATED.format(numbers=numbers, double="DOUBLE", time="timestamp_seconds(seconds)")
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.warehouse.dir": folder,
        }
        with SparkSession.builder.master("local[*]").config(map=settings).getOrCreate() as con:
            con.sparkContext.setLogLevel("OFF")
            con.sql(f"CREATE TABLE {TABLE} USING parquet AS {select}")

            def fetch(sql: str) -> pd.DataFrame:
                frame = con.sql(sql)
                return pd.DataFrame(frame.collect(), columns=frame.columns)

            week = "DATE_TRUNC('week', scored_at)"
            yield Engine(con, fetch, FINITE.format("DOUBLE"), week, count_if="COUNT_IF({})")


ENGINES = {engine.__name__: engine for engine in (postgres, mysql, clickhouse, spark)}


def by_hand(engine: Engine) -> dict[str, str]:
    """What a careful analyst would write: it skips NULL, NaN and infinity, and respects ties."""
    usable = f"FROM {TABLE} WHERE is_fraud IS NOT NULL AND {engine.finite}"
    count, real = engine.count_if.format, f"CAST({{}} AS {engine.double})".format
    classes = f"{count('is_fraud')} AS pos, {count('NOT is_fraud')} AS neg"

    def counts(key: str) -> str:
        return f"""
            SELECT k, {real("tp")} / NULLIF(flagged, 0) AS ppv, {real("tp")} / NULLIF(pos, 0) AS tpr
            FROM (
              SELECT {key} AS k, {count("is_fraud AND score >= 0.5")} AS tp,
                {count("score >= 0.5")} AS flagged, {count("is_fraud")} AS pos
              {usable} GROUP BY 1) AS counts
            ORDER BY k"""

    def curve(level: str) -> str:
        return f"""(
            SELECT cut, pos, neg, SUM(pos) OVER w AS tp, SUM(neg) OVER w AS fp,
              SUM(pos) OVER () AS positives
            FROM (SELECT {level} AS cut, {classes} {usable} GROUP BY 1) AS levels
            WINDOW w AS (ORDER BY cut DESC ROWS UNBOUNDED PRECEDING)) AS curve"""

    return {
        "country": counts("country"),
        "week": counts(engine.week),
        "sweep": f"""
            SELECT cut, tp, fp, {real("tp")} / (tp + fp) AS ppv, {real("tp")} / positives AS tpr
            FROM {curve("FLOOR(score * 100)")} ORDER BY cut DESC""",
        "auc": f"""
            SELECT SUM(neg * (tp - {real("pos")} / 2)) / SUM(pos) / SUM(neg) AS roc_auc
            FROM (
              SELECT pos, neg, SUM(pos) OVER (ORDER BY score DESC ROWS UNBOUNDED PRECEDING) AS tp
              FROM (SELECT score, {classes} {usable} GROUP BY score) AS levels) AS curve""",
        "top": f"""
            SELECT hits / 1000 AS ppv, hits / positives AS tpr FROM (
              SELECT above_pos + {real("tied_pos")} * (1000 - above) / tied AS hits, positives FROM (
                SELECT {count("score > cut")} AS above, {count("score = cut")} AS tied,
                  {count("is_fraud AND score > cut")} AS above_pos,
                  {count("is_fraud AND score = cut")} AS tied_pos, {count("is_fraud")} AS positives
                FROM (SELECT is_fraud, score {usable}) AS used CROSS JOIN (
                  SELECT MIN(score) AS cut
                  FROM (SELECT score {usable} ORDER BY score DESC LIMIT 1000) AS best) AS edge
              ) AS counts) AS shared_out""",
        "best_f1": f"""
            SELECT cut AS threshold, 2 * {real("tp")} / (tp + fp + positives) AS f1
            FROM {curve("score")} ORDER BY f1 DESC, cut DESC LIMIT 1""",
    }


@dataclass
class Question:
    title: str
    ask: Callable
    compared: tuple[str, ...] = ("precision", "recall")
    # How many times as long as by hand on PostgreSQL: typed text, untyped text, the call.
    targets: tuple[float, float, float] = (1.5, 2, 2)

    def numbers(self, answer: Callable[[], pd.DataFrame]) -> np.ndarray:
        frame = answer().rename(columns={"ppv": "precision", "tpr": "recall"})
        numbers = frame[list(self.compared)].astype(float)
        # By hand, a sweep has no row for a threshold that flags nothing new.
        return (numbers.dropna().drop_duplicates() if "tp" in numbers else numbers).to_numpy()


BOTH = ["precision", "recall"]
QUESTIONS = {
    "country": Question("Precision and recall by country", lambda p: p.metrics(BOTH, by="country")),
    "week": Question(
        "The same by week", lambda p: p.metrics(BOTH, by=sm.period("scored_at", "week"))
    ),
    "sweep": Question("Sweep over 101 thresholds", lambda p: p.sweep(101), ("tp", "fp", *BOTH)),
    "auc": Question("Exact ROC AUC", lambda p: p.metrics("roc_auc"), ("roc_auc",)),
    "top": Question("`top(1000)`", lambda p: p.top(1000), targets=(3, 3, 3)),
    "best_f1": Question(
        "Best F1", lambda p: p.best_threshold("f1"), ("threshold", "f1"), (1.5, np.inf, 0.6)
    ),
}
SORTED = ("auc", "best_f1")  # they take seconds
# The question, and the most characters and CTEs of its typed text on PostgreSQL.
SIZES = {
    "Precision and recall by country": (QUESTIONS["country"].ask, 1200, 2),
    "`confusion()`": (lambda p: p.confusion(), 1900, np.inf),
    "ROC AUC": (QUESTIONS["auc"].ask, 2200, np.inf),
    "`sweep(101)`": (QUESTIONS["sweep"].ask, 2400, np.inf),
}


def print_times(dialect: str, engine: Engine, p: sm.Predictions, questions: list[str]) -> None:
    ways = ("typed text", "untyped text", "call")
    header(f"{dialect}, ms", "by hand", *ways, *(f"{way} / by hand" for way in ways), "at most")
    for name in questions:
        question = QUESTIONS[name]
        answers = {
            "by hand": partial(engine.fetch, by_hand(engine)[name]),
            "typed": partial(engine.fetch, question.ask(p.typed().sql(dialect))),
            "untyped": partial(engine.fetch, question.ask(p.sql(dialect))),
            OURS: partial(question.ask, p),
        }
        calls = {way: partial(question.numbers, ask) for way, ask in answers.items()}
        # Spark compiles a statement on its first runs, and a server's single runs vary by half.
        results = race(calls, once_above=np.inf, turns=3 if name in SORTED else 9)
        hand, *ours = (result.seconds for result in results.values())
        targets = question.targets if dialect == "postgres" else (2, 2, 2)
        row(
            question.title,
            *(f"{seconds * 1e3:,.0f}" for seconds in (hand, *ours)),
            *(verdict(s / hand, at_most=most) for s, most in zip(ours, targets, strict=True)),
            ", ".join("any" if most == np.inf else f"{most:g}" for most in targets),
        )


def print_against_fetching(engine: Engine, p: sm.Predictions) -> None:
    from sklearn.metrics import roc_auc_score

    def in_memory() -> float:
        rows = engine.fetch(f"SELECT is_fraud, score FROM {TABLE} WHERE {engine.finite}").dropna()
        return roc_auc_score(rows.iloc[:, 0].astype(bool), rows.iloc[:, 1])

    calls = {OURS: lambda: p.metrics("roc_auc", exact=False)["roc_auc"], "fetched": in_memory}
    ours, theirs = (result.seconds for result in race(calls, tolerance=1e-3).values())
    header("ROC AUC, ms", "`exact=False`", "fetching for scikit-learn", "ratio (at most 1)")
    row("call", f"{ours * 1e3:,.0f}", f"{theirs * 1e3:,.0f}", verdict(ours / theirs, at_most=1))


def print_many_groups(dialect: str, p: sm.Predictions) -> None:
    """Stages are joined by group, which must not cost the square of their number."""
    calls = {
        unit: partial(p.metrics, "roc_auc", by=sm.period("scored_at", unit))
        for unit in ("week", "hour")
    }
    few, many = (result.seconds for result in race(calls, tolerance=None).values())
    header("ROC AUC, ms", "by 53 weeks", "by 8,760 hours", "ratio (at most 2)")
    row(dialect, f"{few * 1e3:,.0f}", f"{many * 1e3:,.0f}", verdict(many / few, at_most=2))


def print_by_country(dialect: str, p: sm.Predictions) -> None:
    """A group beside the bands or blocks must not tip the planner into sorting all rows."""
    names = ("sweep", "best_f1")
    header("ms", *(f"{QUESTIONS[name].title}, by country / whole" for name in names))
    cells = []
    for call in (partial(p.sweep, 101), p.best_threshold):
        results = race({"by": partial(call, by="country"), "whole": call}, tolerance=None)
        cells.append(" / ".join(f"{result.seconds * 1e3:,.0f}" for result in results.values()))
    row(dialect, *cells)


def print_sizes(dialect: str, p: sm.Predictions) -> None:
    def size(sql: str) -> tuple[int, int]:
        return len(sql), len(list(sqlglot.parse_one(sql, dialect).find_all(sqlglot.exp.CTE)))

    def judged(found: int, most: float) -> str:
        if dialect != "postgres" or most == np.inf:
            return f"{found:,}"
        return (
            f"{found:,} (at most {most:,})" if found <= most else f"**{found:,}** (missed {most:,})"
        )

    header(f"{dialect}, text", "untyped characters", "CTEs", "typed characters", "CTEs")
    for title, (ask, *limits) in SIZES.items():
        untyped, typed = size(ask(p.sql(dialect))), size(ask(p.typed().sql(dialect)))
        row(title, *(f"{n:,}" for n in untyped), *map(judged, typed, limits))


def run(
    rows: int = ROWS, engines: list[str] | None = None, questions: list[str] | None = None
) -> None:
    for dialect in engines or ENGINES:
        try:
            with ENGINES[dialect](rows) as engine:
                p = sm.Predictions(TABLE, label="is_fraud", score="score", con=engine.con)
                print_times(dialect, engine, p, questions or list(QUESTIONS))
                print_sizes(dialect, p)
                if not questions:
                    print_many_groups(dialect, p)
                    print_by_country(dialect, p)
                if dialect == "postgres" and not questions:
                    print_against_fetching(engine, p)
                    rollup_view.run(engine, TABLE)
        except (Absent, ModuleNotFoundError) as cause:
            if engines:
                raise SystemExit(f"{dialect}: {cause}") from cause
            print(f"\nSkipped {dialect}: {cause}")
