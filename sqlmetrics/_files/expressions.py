"""What the user's expressions and conditions tell about a file's columns."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

import sqlglot
from sqlglot import exp

from sqlmetrics._errors import warn
from sqlmetrics._request.references import Expr

_FIELDS = r"""(\s*\.\s*("[^"]*"|\w+)|\s*\[\s*'[^']*'\s*\])*"""
# From the end, every language counts alike.
_SUBSCRIPT = r"\s*\[\s*[^-'\s\]]"


def report_subscripts(expressions: Iterable[Expr], lists: Collection[str]) -> None:
    """Most users expect a JSON list to count from 0. `lists` hold one at any depth."""
    paths = [rf'(?i)(?<!\w){re.escape(name)}"?{_FIELDS}{_SUBSCRIPT}' for name in lists]
    for sql in dict.fromkeys(expression.sql for expression in expressions):
        if any(re.search(path, sql) for path in paths):
            warn(
                f"In {sql!r}, the JSON file's list counts from 1, so [1] is its first item. "
                "list_extract(list, 1) gives the same without this warning."
            )


def matched_with_numerals(columns: Iterable[exp.Column]) -> Iterator[str]:
    """The columns that are to equal a number in quotes, as in version = '1.10'."""
    for column in columns:
        test = column.parent
        if isinstance(test, exp.EQ | exp.NEQ | exp.In | exp.NullSafeEQ | exp.NullSafeNEQ):
            texts = (part.name for part in test.iter_expressions() if part.is_string)
            if any(re.fullmatch(r"[-+]?[\d.]+([eE]\d+)?", text) for text in texts):
                yield column.name


def relied_on(columns: Collection[exp.Column]) -> set[str]:
    """The columns that are used, and for whose NULLs no expression provides."""
    guarded = {c.parts[0].name for c in columns if c.find_ancestor(exp.Coalesce, exp.Is)}
    return {column.parts[0].name for column in columns} - guarded


def columns_in(expressions: Iterable[Expr]) -> Iterator[exp.Column]:
    for expression in dict.fromkeys(expressions):
        with suppress(sqlglot.errors.SqlglotError):  # DuckDB knows more than sqlglot
            yield from sqlglot.parse_one(expression.sql, read="duckdb").find_all(exp.Column)
