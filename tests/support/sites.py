"""The engines under test: how to reach each, load a table, and run text by hand."""

import json
import os
import re
import sqlite3
import struct
import sys
import tempfile
import uuid
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

import duckdb
import pandas as pd

from tests.support.tables import is_missing, typed

TYPES = {
    "bool": "BOOLEAN",
    "int": "BIGINT",
    "float": "REAL",
    "double": "DOUBLE PRECISION",
    "decimal": "DECIMAL(12, 4)",
    "text": "TEXT",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMP WITH TIME ZONE",
}
# Far from UTC and with daylight saving, so that any reliance on the session's zone shows.
SESSION_ZONE = "America/Los_Angeles"


class Absent(Exception):
    """The engine is not at hand."""


def server_url(engine):
    variable = f"SQLMETRICS_TEST_{engine.upper()}"
    if variable not in os.environ:
        raise Absent(f"no server: {variable} is not set (see docs/contributing.md)")
    return os.environ[variable]


class Site:
    dialect = None
    types = TYPES
    quote = '"'
    marker = "%s"
    takes_calls = True  # False where only generated text can be run
    asks_twice = True  # False where a call's generated text is not run as well
    runs_typed_text = bool(os.environ.get("SQLMETRICS_TEST_TYPED"))  # beside the untyped one
    holds_nan = True
    holds_infinity = True
    seeds = 1

    def __init__(self):
        self.con = self.connect()
        self.loaded = {}

    def load(self, columns, name=None):
        columns = {column: typed(values) for column, values in columns.items()}
        name = name or f"t_{uuid.uuid4().hex[:12]}"
        stored = [[self.stored(c.type, v) for v in c.values] for c in columns.values()]
        self.create(name, {n: c.type for n, c in columns.items()}, list(zip(*stored, strict=True)))
        self.loaded[name] = {column: self.types[c.type] for column, c in columns.items()}
        return name

    def types_of(self, source):
        """Those of a table that `load` has made, by the engine's own names."""
        return self.loaded.get(getattr(source, "name", None), {})

    def stored(self, kind, value):
        return None if is_missing(value) and not self.holds_nan else value

    def quoted(self, name):
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def declaration(self, kinds):
        return ", ".join(f"{self.quoted(n)} {self.types[kind]}" for n, kind in kinds.items())

    def create(self, name, kinds, rows):
        self.execute(f"DROP TABLE IF EXISTS {self.quoted(name)}")
        self.execute(f"CREATE TABLE {self.quoted(name)} ({self.declaration(kinds)})")
        if rows:
            target = self.quoted(name).replace("%", "%%" if self.marker == "%s" else "%")
            markers = ", ".join([self.marker] * len(kinds))
            self.con.cursor().executemany(f"INSERT INTO {target} VALUES ({markers})", rows)

    def execute(self, sql):
        cursor = self.con.cursor()
        cursor.execute(sql)
        return cursor

    def by_hand(self, sql):
        cursor = self.execute(sql)
        rows = cursor.fetchall()
        return _frame((column[0] for column in cursor.description), rows)

    def close(self):
        self.con.close()


class DuckDB(Site):
    dialect = "duckdb"
    marker = "?"
    seeds = 3

    def connect(self):
        con = duckdb.connect()
        con.execute(f"SET GLOBAL TimeZone = '{SESSION_ZONE}'")
        con.execute("SET integer_division = true")  # so that a division of integers shows
        return con

    def stored(self, kind, value):
        # A NaN parameter would arrive as NULL.
        return repr(value) if isinstance(value, float) else value


class SQLite(Site):
    dialect = "sqlite"
    marker = "?"
    holds_nan = False

    def connect(self):
        return sqlite3.connect(":memory:", isolation_level=None)

    def stored(self, kind, value):
        if value is not None and kind in ("date", "timestamp", "instant"):
            return str(value)
        return float(value) if value is not None and kind == "decimal" else value


class Postgres(Site):
    dialect = "postgres"
    seeds = 2
    runs_typed_text = True

    def connect(self):
        self.url = server_url("postgres")
        import psycopg

        # Without JIT, as docs/engines.md advises those who paste the text.
        options = f"-c TimeZone={SESSION_ZONE} -c jit=off"
        return psycopg.connect(self.url, autocommit=True, options=options)


class Redshift(Site):
    """PostgreSQL 9.5 stands in: it types literals as Redshift does. The SQL runs unchanged."""

    dialect = "redshift"
    types = TYPES | {"text": "VARCHAR(256)"}

    def connect(self):
        url = server_url("redshift")
        import psycopg2

        settings = f"TimeZone={SESSION_ZONE} standard_conforming_strings=off extra_float_digits=3"

        class Connection(psycopg2.extensions.connection):
            __module__ = "redshift_connector"  # by which a call chooses the dialect

        options = " ".join(f"-c {setting}" for setting in settings.split())
        con = psycopg2.connect(url, connection_factory=Connection, options=options)
        con.autocommit = True
        con.cursor().execute(Path(__file__).with_name("redshift.sql").read_text("utf-8"))
        return con


class MySQL(Site):
    name = dialect = "mysql"
    quote = "`"
    holds_nan = holds_infinity = False
    types = TYPES | {"float": "FLOAT", "timestamp": "DATETIME", "instant": "TIMESTAMP NULL"}
    types["text"] = "VARCHAR(200)"

    def connect(self):
        self.url = server_url(self.name)
        import pymysql

        url = urlsplit(self.url)
        return pymysql.connect(
            host=url.hostname,
            port=url.port,
            user=url.username,
            password=url.password or "",
            database=url.path[1:],
            autocommit=True,
            init_command="SET time_zone = '-08:00'",
        )

    def stored(self, kind, value):
        if kind == "instant" and value:
            return value.astimezone(timezone(timedelta(hours=-8))).replace(tzinfo=None)
        return super().stored(kind, value)

    def create(self, name, kinds, rows):
        # PyMySQL's own batching trips over a % in a name.
        super().create(name, kinds, [])
        if rows:
            self.execute(
                f"INSERT INTO {self.quoted(name)} VALUES " + ", ".join(map(self.con.escape, rows))
            )


class MariaDB(MySQL):
    name = "mariadb"

    def by_hand(self, sql):
        # As docs/engines.md asks of those who paste the text.
        return super().by_hand(f"SET STATEMENT time_zone = '+00:00' FOR {sql}")


class ClickHouse(Site):
    dialect = "clickhouse"
    quote = "`"
    types: ClassVar = {
        kind: f"Nullable({name})"
        for kind, name in zip(
            TYPES,
            [
                "Bool",
                "Int64",
                "Float32",
                "Float64",
                "Decimal(12, 4)",
                "String",
                "Date",
                "DateTime('UTC')",
                "DateTime",
            ],
            strict=True,
        )
    }

    def connect(self):
        from chdb import session

        con = session.Session()
        con.query(f"SET session_timezone = '{SESSION_ZONE}'")
        con.query("SET use_variant_as_common_type = 0")  # as on servers before 26.1
        return con

    def create(self, name, kinds, rows):
        def literal(kind, value):
            if value is None:
                return "NULL"
            if kind in ("timestamp", "instant"):
                return f"toDateTime({int(value.replace(tzinfo=UTC).timestamp())})"
            if kind in ("text", "date"):
                return f"unhex('{str(value).encode().hex()}')"
            return (
                f"reinterpretAsFloat64(unhex('{struct.pack('<d', value).hex()}'))"
                if kind == "double"
                else str(value)
            )

        # Columns without a NULL are not Nullable, as is usual here.
        columns = [
            f"{self.quoted(n)} {self.types[k] if any(r[i] is None for r in rows) else self.types[k][9:-1]}"
            for i, (n, k) in enumerate(kinds.items())
        ]
        self.con.query(
            f"CREATE OR REPLACE TABLE {self.quoted(name)} ({', '.join(columns)}) ENGINE Memory"
        )
        if rows:
            values = (", ".join(map(literal, kinds.values(), row)) for row in rows)
            self.con.query(f"INSERT INTO {self.quoted(name)} VALUES ({'), ('.join(values)})")

    def execute(self, sql):
        self.con.query(sql)

    def by_hand(self, sql):
        table = self.con.query(sql, "ArrowTable")
        # Arrow receives a DateTime as its seconds.
        times = (
            c.cast("int64").cast("timestamp[s]") if c.type == "uint32" else c for c in table.columns
        )
        columns = [column.to_pylist() for column in times]
        if not table.num_columns:
            table_columns = self.con.query(f"DESCRIBE ({sql})", "ArrowTable")["name"].to_pylist()
            return pd.DataFrame(columns=table_columns)
        return _frame(table.column_names, zip(*columns, strict=True))


class Spark(Site):
    dialect = "spark"
    quote = "`"
    types = TYPES | {"double": "DOUBLE", "text": "STRING"}
    types |= {"timestamp": "TIMESTAMP_NTZ", "instant": "TIMESTAMP"}

    def connect(self):
        self.folder = tempfile.TemporaryDirectory()
        settings = {
            "spark.sql.shuffle.partitions": 1,
            "spark.sql.adaptive.enabled": False,
            "spark.sql.codegen.wholeStage": False,
            "spark.sql.session.timeZone": SESSION_ZONE,
            "spark.sql.warehouse.dir": self.folder.name,
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m",
        }
        return spark_session("local[1]", settings)

    def stored(self, kind, value):
        return float(value) if kind == "double" and value is not None else value

    def create(self, name, kinds, rows):
        import pyarrow as pa

        arrow = [
            pa.bool_(),
            pa.int64(),
            pa.float32(),
            pa.float64(),
            pa.decimal128(12, 4),
            pa.string(),
        ]
        arrow += [pa.date32(), pa.timestamp("us"), pa.timestamp("us", "UTC")]
        types = dict(zip(TYPES, arrow, strict=True))
        columns = [
            pa.array([row[i] for row in rows], types[k]) for i, k in enumerate(kinds.values())
        ]
        frame = self.con.createDataFrame(pa.table(columns, list(kinds)), self.declaration(kinds))
        frame.coalesce(1).createOrReplaceTempView(self.quoted(name))

    def execute(self, sql):
        self.con.sql(sql)

    def by_hand(self, sql):
        frame = self.con.sql(sql)
        return _frame(frame.columns, frame.collect())

    def close(self):
        self.con.stop()


def spark_session(master, settings):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    local = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    local |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    session = SparkSession.builder.master(master).config(map=local | settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    return session


class Trino(Site):
    dialect = "trino"
    types = TYPES | {"text": "VARCHAR", "double": "DOUBLE"}

    def connect(self):
        self.url = server_url("trino")
        import trino

        url = urlsplit(self.url)
        catalog, schema = url.path[1:].split("/")
        return trino.dbapi.connect(
            url.hostname,
            url.port,
            url.username,
            catalog=catalog,
            schema=schema,
            timezone=SESSION_ZONE,
        )

    def execute(self, sql):
        cursor = super().execute(sql)
        if not sql.lstrip().startswith(("WITH", "SELECT", "EXPLAIN")):
            cursor.fetchall()
        return cursor

    def create(self, name, kinds, rows):
        super().create(name, kinds, [])
        if rows:
            values = (", ".join(map(self.literal, kinds.values(), row)) for row in rows)
            self.execute(f"INSERT INTO {self.quoted(name)} VALUES ({'), ('.join(values)})")

    def literal(self, kind, value):
        if value is None:
            return f"CAST(NULL AS {self.types[kind]})"
        text = str(value).replace("'", "''")
        if kind in ("float", "double"):
            text = text.replace("nan", "NaN").replace("inf", "Infinity")
        return f"CAST('{text}' AS {self.types[kind]})"


class ZetaSQL(Site):
    """Google's reference implementation stands in for BigQuery. Tables are inlined as literals."""

    dialect = "bigquery"
    takes_calls = False
    types: ClassVar = dict(
        zip(
            TYPES,
            "BOOL INT64 FLOAT64 FLOAT64 NUMERIC STRING DATE DATETIME TIMESTAMP".split(),
            strict=True,
        )
    )

    def connect(self):
        from zetasql import api, types

        language = types.LanguageOptions.maximum_features()
        language.product_mode = types.ProductMode.PRODUCT_EXTERNAL
        functions = types.ZetaSQLBuiltinFunctionOptions(language_options=language)
        self.catalog = api.CatalogBuilder("tests").with_builtin_functions(functions).build()
        self.options = types.AnalyzerOptions(language_options=language, default_timezone="UTC")
        self.tables = {}
        return api

    def create(self, name, kinds, rows):
        def literal(kind, value):
            text = "NULL" if value is None else json.dumps(str(value), ensure_ascii=False)
            return f"CAST({text} AS {self.types[kind]})"

        fields = ", ".join(f"`{column}` {self.types[kind]}" for column, kind in kinds.items())
        values = ", ".join(
            f"STRUCT({', '.join(map(literal, kinds.values(), row))})" for row in rows
        )
        self.tables[name] = f"`{name}` AS (SELECT * FROM UNNEST(ARRAY<STRUCT<{fields}>>[{values}]))"

    def by_hand(self, sql):
        used = [table for name, table in self.tables.items() if name in sql]
        builder = self.con.PreparedQuery.builder().set_sql(f"WITH {', '.join(used)} ({sql})")
        with (
            builder.set_analyzer_options(self.options).set_catalog(self.catalog).prepare() as query
        ):
            data = query.execute().content.table_data
            rows = data.row if data else []
            assert not any("." in column.name for column in query.columns)  # BigQuery's own rule
            names = [re.sub(r"(?<=_auc_0)_", ".", column.name) for column in query.columns]
            return _frame(
                names, ([self.value(cell.to_proto()) for cell in row.cell] for row in rows)
            )

    def value(self, cell):
        field = cell.WhichOneof("value")
        value = field and getattr(cell, field)
        if field == "date_value":
            return datetime(1970, 1, 1) + timedelta(days=value)
        if field == "datetime_value":
            bits = value.bit_field_datetime_seconds
            widths = [(26, 14), (22, 4), (17, 5), (12, 5), (6, 6), (0, 6)]
            return datetime(*(bits >> shift & (1 << width) - 1 for shift, width in widths))
        return value

    def close(self):
        pass


def _frame(names, rows):
    return pd.DataFrame([tuple(row) for row in rows], columns=list(names), dtype=object)


SITES = {
    "duckdb": DuckDB,
    "sqlite": SQLite,
    "postgres": Postgres,
    "mysql": MySQL,
    "mariadb": MariaDB,
    "clickhouse": ClickHouse,
    "spark": Spark,
    "trino": Trino,
    "zetasql": ZetaSQL,
    "redshift": Redshift,
}
REQUIRED_IN_CI = ("duckdb", "sqlite", "postgres", "mysql", "clickhouse", "spark")
