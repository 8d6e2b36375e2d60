"""DuckDB: the user's connection, a database file, a relation, or a private database."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

import duckdb
import pandas as pd

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._dialects.duckdb import UNDER_COLLATION
from sqlmetrics._engines import turns
from sqlmetrics._engines.base import Engine, Schema
from sqlmetrics._engines.duckdb_version import DUCKDB
from sqlmetrics._errors import DatabaseError, Error
from sqlmetrics._request import types
from sqlmetrics._request.sources import InMemory, Source, TableName

# A fixed name keeps compiled statements reusable; each call removes what it registers.
_VIEW = f"sqlmetrics_{uuid.uuid4().hex[:8]}"
# Types with more digits than a double, which is what DuckDB makes of them for pandas.
_WIDE = re.compile(
    r"U?HUGEINT|DECIMAL\((1[6-9]|[23]\d),\d+\)"
    + ("|U?BIGINT" if DUCKDB < (1, 1) else "")  # there, beside a NULL
)
_SAME_BY_ARROW = {"DOUBLE", "BIGINT", "INTEGER", "SMALLINT", "TINYINT", "VARCHAR"}


class DuckDB(Engine):
    def __init__(self, cleanup: ExitStack, connection: Any) -> None:
        super().__init__(cleanup, "duckdb")
        self._connection = connection
        self._prefix = f"{_VIEW}_{turns.depth()}"
        self._views = 0
        self._has_lossy_columns = False
        ((self._collation,),) = self._first_rows("SELECT current_setting('default_collation')")

    def spelling(self) -> Dialect:
        return UNDER_COLLATION if self._collation else super().spelling()

    def vet_zones(self) -> None:
        ((calendar,),) = self.rows("SELECT current_setting('Calendar')")
        if calendar != "gregorian":
            raise Error(
                f"DuckDB would convert time zones by this connection's {calendar} calendar, and "
                "give wrong periods. Run SET Calendar = 'gregorian' before the call."
            )

    def fetch(self, sql: str) -> pd.DataFrame:
        with translated(sql):
            if self._has_lossy_columns:
                return _without_loss(self._run(sql))
            frame: pd.DataFrame = self._result(sql).df()
            return frame

    def fetch_long(self, sql: str) -> pd.DataFrame:
        """DuckDB converts to Arrow on all threads, but to pandas on one."""
        with translated(sql):
            relation = self._run(sql)
            if find_spec("pyarrow") and _SAME_BY_ARROW.issuperset(map(str, relation.types)):
                table = relation.to_arrow_table()
                frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True)
                return frame
        return self.fetch(sql)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with translated(sql):
            return list(self._result(sql).fetchall())

    def describe(self, sql: str) -> Schema:
        with translated(sql):
            relation = self._run(sql)
            self._has_lossy_columns |= any(_carried_as(str(t)) for t in relation.types)
            return [
                (n, types.by_name(str(t)))
                for n, t in zip(relation.columns, relation.types, strict=True)
            ]

    def attach(self, source: Source) -> Source:
        if isinstance(source, InMemory):
            if source.library == "spark":
                raise Error("A Spark DataFrame runs on its own session. Leave out con=.")
            self._views += 1
            name = f"{self._prefix}_{self._views}"
            with translated(None):
                self._register(name, source)
            return TableName(name)
        return source

    def limit(self, settings: Mapping[str, object]) -> None:
        with translated(None):
            for name, value in settings.items():
                text = str(value).replace("'", "''")
                self._connection.execute(f"SET {name} = '{text}'")
                self.cleanup.callback(self._connection.execute, f"RESET {name}")

    def cancel(self) -> None:
        self._connection.interrupt()

    def progress(self) -> float | None:
        percent = getattr(self._connection, "query_progress", lambda: -1)()
        return percent / 100 if percent >= 0 else None

    def _first_rows(self, sql: str) -> list[tuple[Any, ...]]:
        """After `execute(...).fetchone()`, DuckDB 2 runs nothing until a fetch has found no row."""
        try:
            return self.rows(sql)
        except DatabaseError as error:
            if "unfinished result from execute()" not in str(error):
                raise
        if not self._connection:
            raise Error(
                "The relation's connection has a result that was not read to its end, as after "
                "fetchone(). Pass that connection as con=, or use fetchall()."
            )
        with translated(None):
            if self._connection.fetchone() is None:
                return self.rows(sql)
        raise Error(
            "A result on this DuckDB connection has unread rows, so it can run nothing else; "
            "finding that out took one of them. Use fetchall() before the call, or con.abort(), "
            "or read that result from con.cursor()."
        )

    def _run(self, sql: str) -> Any:
        return self._connection.sql(sql)

    def _result(self, sql: str) -> Any:
        # `execute` would replace the user's last result, such as the rows that an INSERT returned.
        return self._run(sql)

    def _register(self, name: str, source: InMemory) -> None:
        self._connection.register(name, source.data)
        self.cleanup.callback(self._drop, name)

    def _drop(self, name: str) -> None:
        # In a transaction that has failed, the rollback removes the view.
        with suppress(duckdb.Error):
            self._connection.unregister(name)


class OnOwnConnection(DuckDB):
    def _result(self, sql: str) -> Any:
        """Binds the statement once, where a relation does so twice."""
        try:
            return self._connection.execute(sql)
        except (KeyboardInterrupt, RuntimeError):
            # After Ctrl-C, DuckDB 1 would go on in its threads, and keep the connection open.
            self.cancel()
            raise


class OnRelation(DuckDB):
    """A relation does not reveal its connection, but it runs queries there."""

    def __init__(self, cleanup: ExitStack, relation: Any) -> None:
        self._data = relation
        super().__init__(cleanup, None)
        cleanup.callback(self._drop, f"{self._prefix}_1")

    def _run(self, sql: str) -> Any:
        return self._data.query(f"{self._prefix}_1", sql)

    def _register(self, name: str, source: InMemory) -> None:
        if source.data is not self._data:
            raise Error(
                "To combine a DuckDB relation with another table, pass its connection as con=."
            )

    def _drop(self, name: str) -> None:
        # DuckDB 1 leaves a view behind.
        with suppress(duckdb.Error):
            self._data.query(name, f"DROP VIEW IF EXISTS {name}")


def _carried_as(kind: str) -> str | None:
    """The form in which a column travels, if it would lose digits or its zone on the way to pandas."""
    if _WIDE.fullmatch(kind):
        return "CAST(#{} AS VARCHAR)"
    return "date_trunc('microsecond', #{})" if kind == "TIMESTAMPTZ_NS" else None


def _without_loss(relation: Any) -> pd.DataFrame:
    kinds = [str(t) for t in relation.types]
    columns = ((_carried_as(kind) or "#{}").format(i) for i, kind in enumerate(kinds, 1))
    frame: pd.DataFrame = relation.project(", ".join(columns)).df()
    for name, kind in zip(frame.columns, kinds, strict=True):
        if _WIDE.fullmatch(kind):
            parse = Decimal if "DECIMAL" in kind else int
            values = [parse(text) if isinstance(text, str) else None for text in frame[name]]
            frame[name] = pd.Series(values, dtype=object)
    frame.columns = pd.Index(relation.columns)
    return frame


@contextmanager
def translated(sql: str | None) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.OutOfMemoryException as error:
        cause = str(error).splitlines()[0]
        remedy = "Raise DuckDB's memory limit, or lower its number of threads."
        raise DatabaseError(f"DuckDB reports: {cause}. {remedy}", sql) from None
    except duckdb.Error as error:
        cause = re.split(r"\nLINE \d", str(error))[0].strip()
        raise DatabaseError(f"DuckDB reports: {cause}", sql) from None
    except RuntimeError as error:
        if "interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise
