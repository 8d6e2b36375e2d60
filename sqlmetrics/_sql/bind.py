"""Fills a syntax tree's placeholders with quoted identifiers, literals and the user's own SQL."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import sqlglot
from sqlglot import exp

from sqlmetrics import _dialects
from sqlmetrics._dialects.base import Dialect
from sqlmetrics._errors import Error
from sqlmetrics._request.dashboards import Filters
from sqlmetrics._request.references import Column, Constants, Expr, Param, Query, Text, mentions
from sqlmetrics._request.sources import Files, Reader, Relation, TableName
from sqlmetrics._sql import dashboards, names
from sqlmetrics._sql.trees import Node, bound, from_alias, nodes, verbatim

_SOURCE_ALIAS = "sm_input"


def bind(tree: Node, bindings: Sequence[object], dialect: Dialect) -> None:
    placeholders = nodes(tree, exp.Placeholder)
    # Sources go first, because columns are qualified with their aliases.
    placeholders.sort(key=lambda node: not isinstance(node.parent, exp.Table))
    for node in placeholders:
        value = bound(node, bindings)
        if isinstance(node.parent, exp.Table):
            table = _source(value, dialect)
            table.set("sample", node.parent.args.get("sample"))
            node.parent.replace(table)
        else:
            node.replace(_value(value, node, dialect))


def _value(value: object, place: Node, dialect: Dialect) -> Node:
    match value:
        case Column(name, exact):
            column = names.identifier(names.folded(name, dialect, exact=exact))
            table = from_alias(place.find_ancestor(exp.Select))
            is_plain = not dialect.qualifies_columns and not place.find_ancestor(exp.Order)
            return exp.Column(this=column, table=None if is_plain else table)
        case Filters():

            def spelled(column: Column) -> str:
                return str(_value(column, place, dialect).sql(dialect.sqlglot))

            return verbatim(dashboards.condition(value, dialect, spelled))
        case Expr():
            if not dialect.columns_hide_aliases:
                _reject_our_names(value, place.find_ancestor(exp.Select), dialect)
            return verbatim(_users_sql(value, dialect))
        case Param():
            return verbatim(dashboards.parameter(value, dialect))
        case Text(text):
            return exp.Literal.string(text)
    raise TypeError(f"A template emitted {value!r}, which has no form in SQL.")


def _reject_our_names(code: Expr, select: Node, dialect: Dialect) -> None:
    for name in (column.alias for column in select.expressions):
        if name.startswith("sm_") and mentions(code, Column(name)):
            raise Error(
                f"In {dialect.name}, {name} in {code!r} would mean a column of our own. Rename "
                "yours in the source, with sm.query(...)."
            )


def _source(source: object, dialect: Dialect) -> Node:
    match source:
        case TableName():
            parts = [names.identifier(part) for part in names.table_parts(source, dialect)]
            # No alias, so that the user's SQL can qualify columns with the table's name.
            return exp.Table(**dict(zip(("this", "db", "catalog"), reversed(parts), strict=False)))
        case Relation(sql, name):
            alias = names.table_parts(name, dialect)[-1]
            return exp.Table(this=verbatim(sql), alias=exp.TableAlias(this=names.identifier(alias)))
        case Query():
            rows = verbatim(_users_sql(source, dialect))
        case Reader(sql):
            rows = verbatim(f"({sql})")
        case Constants(columns) if dialect.constants:
            rows = verbatim(f"({dialect.constants(columns, _literal_writer(dialect))})")
        case Files():
            rows = verbatim(file_reader(source))
        case _:
            raise TypeError(f"A template selected from {source!r}, which is not a source.")
    return exp.Table(this=rows, alias=exp.TableAlias(this=exp.to_identifier(_SOURCE_ALIAS)))


def _literal_writer(dialect: Dialect) -> Callable[[str | int | float], str]:
    generator = sqlglot.Dialect.get_or_raise(dialect.sqlglot).generator()

    def literal(value: str | int | float) -> str:
        if isinstance(value, str):
            return str(generator.sql(dialect.string(exp.Literal.string(value))))
        return dialect.double(value) if isinstance(value, float) else str(value)

    return literal


def file_reader(files: Files) -> str:
    """For generated SQL, which has not seen the file: DuckDB's own guesses, from all its rows."""
    path, form = files.path, files.format or "parquet"
    if not files.format and "*" not in path:
        path = path.rstrip("/") + "/**/*.parquet"
    options = {"union_by_name": True} | ({} if form == "parquet" else {"sample_size": -1})
    stated: dict[str, object] = {
        "delim": files.delimiter,
        "decimal_separator": files.decimal,
        "header": files.header_row != 0,
        "skip": max((files.header_row or 0) - 1, 0) or None,
        "dateformat": files.date_format,
        "names": files.names and list(files.names),
    }
    given = {name: value for name, value in stated.items() if value not in (None, "")}
    settings = options | (given if form == "csv" else {})
    arguments = (f", {name} = {exp.convert(v).sql('duckdb')}" for name, v in settings.items())
    function = "read_json_auto" if form == "json" else f"read_{form}"
    return f"{function}({exp.Literal.string(path).sql('duckdb')}{''.join(arguments)})"


def _users_sql(code: Expr | Query, dialect: Dialect) -> str:
    sql = code.sql
    if code.dialect and (written_in := _dialects.named(code.dialect)) is not dialect:
        try:
            sql = sqlglot.parse_one(sql, read=written_in.sqlglot).sql(
                dialect.sqlglot, unsupported_level=sqlglot.ErrorLevel.RAISE
            )
        except sqlglot.errors.SqlglotError as error:
            cause = str(error).splitlines()[0]
            raise Error(
                f"Cannot translate {sql!r} from {code.dialect} to {dialect.name}: {cause} "
                f"Write it in {dialect.name} and leave out dialect=."
            ) from None
    if ";" in sql and _has_semicolon(sql, dialect):
        raise Error(f"An expression, query or condition must not hold a second statement: {sql!r}.")
    # A comment on the last line must not swallow the parenthesis.
    ends_in_comment = any(mark in sql.rpartition("\n")[2] for mark in ("--", "#", "//"))
    return f"({sql}\n)" if ends_in_comment else f"({sql})"


def _has_semicolon(sql: str, dialect: Dialect) -> bool:
    """Outside strings and comments. Several drivers would run whatever follows it."""
    try:
        tokens = sqlglot.tokenize(sql, dialect.sqlglot)
    except sqlglot.errors.TokenError:
        return True
    return any(token.token_type == sqlglot.TokenType.SEMICOLON for token in tokens)
