"""Picks the engine for `con=`."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from typing import Any

from sqlmetrics import _dialects
from sqlmetrics._engines import drivers, turns, urls
from sqlmetrics._engines.base import Engine
from sqlmetrics._errors import Error
from sqlmetrics._request.sources import Files, InMemory, Source, lineage

# Dialects that are spoken over another one's driver.
_SPOKEN_OVER = {"postgres": "redshift", "spark": "databricks", "trino": "athena"}


def engine(cleanup: ExitStack, con: Any, dialect: str | None, source: Source) -> Engine:
    stated = dialect and _dialects.named(dialect).name
    found = _engine(cleanup, con, stated, source)
    if stated and stated not in (found.dialect, _SPOKEN_OVER.get(found.dialect)):
        cause = "there is no con=" if con is None else f"con is a {found.dialect} connection"
        raise Error(
            f"The dialect is {stated}, but {cause}. Pass a {stated} connection, or get the text "
            f"with p.sql({stated!r})."
        )
    found.dialect = stated or found.dialect
    return found


def _engine(cleanup: ExitStack, con: Any, stated: str | None, source: Source) -> Engine:
    from sqlmetrics._engines import duckdb, duckdb_opening

    library = source.library if isinstance(source, InMemory) else None
    if con is None and isinstance(source, InMemory) and library in ("relation", "spark"):
        if library == "relation":
            cleanup.enter_context(turns.turn("duckdb"))
            return duckdb.OnRelation(cleanup, source.data)
        con = source.data.sparkSession
    classes = lineage(con)
    if con is None:
        return duckdb.OnOwnConnection(cleanup, duckdb_opening.private(cleanup))
    if ("duckdb", "DuckDBPyConnection") in classes:
        if not isinstance(source, Files):
            cleanup.enter_context(turns.turn("duckdb", con))
            return duckdb.DuckDB(cleanup, con)
        # A wrong guess about a file fails a statement, which would abort the user's transaction.
        return duckdb.OnOwnConnection(cleanup, cleanup.enter_context(con.cursor()))
    if con is sys.modules["duckdb"]:
        raise Error("con is the module duckdb. Pass con=duckdb.default_connection().")
    if ("sqlalchemy", "URL") in classes:
        return _at(cleanup, con.render_as_string(hide_password=False))
    if isinstance(con, str | os.PathLike):
        return _at(cleanup, os.fspath(con))
    if ("sqlalchemy", "Engine") in classes or ("sqlalchemy", "Connection") in classes:
        return _through_sqlalchemy(cleanup, con, stated)
    return _on_connection(cleanup, con, stated)


def _at(cleanup: ExitStack, location: str) -> Engine:
    from sqlmetrics._engines import duckdb, duckdb_opening

    scheme, is_url, rest = location.partition("://")
    if is_url and scheme not in ("sqlite", "duckdb"):
        hidden = urls.secrets(location)
        return _through_sqlalchemy(cleanup, urls.open_engine(cleanup, location), None, hidden)
    if not is_url and urls.secrets(location):
        raise Error("con must be a file or a URL such as postgresql://user:password@host/database.")
    path = rest.removeprefix("/").partition("?")[0] if is_url else location
    if (is_url and scheme == "sqlite") or urls.is_sqlite_file(path):
        return _on_connection(cleanup, urls.open_sqlite(cleanup, path), None)
    if path == ":memory:":
        return duckdb.OnOwnConnection(cleanup, duckdb_opening.private(cleanup))
    return duckdb.OnOwnConnection(cleanup, duckdb_opening.open_file(cleanup, path))


def _through_sqlalchemy(
    cleanup: ExitStack, con: Any, stated: str | None, hidden: list[str] | None = None
) -> Engine:
    pool = con.engine
    hidden = hidden or urls.secrets(pool.url.render_as_string(hide_password=False))
    try:
        raw = (
            urls.borrow(cleanup, pool, hidden) if con is pool else con.connection.driver_connection
        )
    except Error:
        raise
    except Exception as error:
        raise Error(f"The SQLAlchemy connection cannot be used: {error}") from None
    by_url = drivers.of_scheme(pool.name)
    found = _on_connection(cleanup, raw, stated or (by_url.dialect if by_url else None))
    found.dialect = by_url.dialect if by_url else found.dialect
    found.secrets, found.reconnect = hidden, pool.raw_connection
    return found


def _on_connection(cleanup: ExitStack, con: Any, stated: str | None) -> Engine:
    from sqlmetrics._engines.dbapi import DBAPI

    con = drivers.unwrapped(con)
    if driver := drivers.of_connection(con):
        return driver.engine_class()(cleanup, con, driver.dialect)
    if not hasattr(con, "cursor"):
        raise Error(
            f"con cannot be a {type(con).__name__}. Pass a database file, a URL, a DuckDB, DB-API "
            "or SQLAlchemy connection, a SparkSession or a BigQuery client."
        )
    if not stated:
        raise Error(f"A {type(con).__name__} does not tell its SQL dialect. Pass dialect=.")
    # A wrapper around a known driver still needs that driver's care for transactions and types.
    known = next((d.engine_class() for d in drivers.DRIVERS if d.dialect == stated), DBAPI)
    return (known if issubclass(known, DBAPI) else DBAPI)(cleanup, con, stated)
