"""The ways to point at data: columns, expressions, queries and periods."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias
from zoneinfo import ZoneInfo, available_timezones

from sqlmetrics._errors import Error, suggestion
from sqlmetrics._request import arrays
from sqlmetrics._request.arguments import choice

PERIOD_UNITS = ("hour", "day", "week", "month", "quarter", "year")
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Column:
    name: str
    exact: bool = False

    def __repr__(self) -> str:
        return f"sm.col({self.name!r})" if self.exact else repr(self.name)


@dataclass(frozen=True, kw_only=True)
class ArrayColumn(Column):
    """An array that a call adds to its in-memory source, if possible under this name."""

    values: arrays.Values

    def __repr__(self) -> str:
        return f"<array of {len(self.values.series):,}>"


@dataclass(frozen=True)
class Expr:
    sql: str
    dialect: str | None = None

    def __repr__(self) -> str:
        return f"sm.expr({self.sql!r})"


@dataclass(frozen=True)
class Query:
    sql: str
    dialect: str | None = None

    def __repr__(self) -> str:
        return f"sm.query({self.sql!r})"


Reference: TypeAlias = Column | Expr
ReferenceLike: TypeAlias = str | Column | Expr | arrays.ArrayLike


def mentions(reference: Reference, column: Reference | None) -> bool:
    """Whether it is that column, or an expression that names it."""
    if reference == column or not isinstance(column, Column):
        return reference == column
    if isinstance(reference, Column):
        return (
            not (reference.exact and column.exact) and reference.name.lower() == column.name.lower()
        )
    code = re.sub(r"'[^']*'", "", reference.sql)
    return bool(re.search(rf"(?i)(?<!\w){re.escape(column.name)}(?!\w|\s*[.(])", code))


@dataclass(frozen=True)
class Period:
    column: Reference
    unit: str
    timezone: str = "UTC"

    def __repr__(self) -> str:
        return f"sm.period({self.column!r}, {self.unit!r}, timezone={self.timezone!r})"


@dataclass(frozen=True)
class Param:
    name: str
    style: str
    default: float | None = None

    def __repr__(self) -> str:
        default = "" if self.default is None else f", default={self.default!r}"
        return f"sm.param({self.name!r}, style={self.style!r}{default})"


@dataclass(frozen=True)
class Name:
    """The user's name for a result column. Templates can emit it only as an identifier."""

    text: str


@dataclass(frozen=True)
class Text:
    """The user's text as a value. Templates can emit it only as a string literal."""

    text: str


@dataclass(frozen=True)
class Constants:
    """The columns of a table. Templates can emit it only as a source, and it is a single node."""

    columns: tuple[tuple[str | int | float, ...], ...]


def col(name: str) -> Column:
    """A column with exactly this name, whatever the dialect's case folding.

    >>> exact = p.replace(score=sm.col("Score"))
    """
    return Column(text_argument("A column name", name), exact=True)


def expr(sql: str, *, dialect: str | None = None) -> Expr:
    """A SQL expression. It goes in unchanged, unless `dialect` says what to translate it from.

    >>> p.metrics("recall", by={"large": sm.expr("amount > 100")}).round(3)
       large     n  n_skipped  tp  fp  fn    tn  recall
    0  False  4264          0   8  18  42  4196   0.160
    1   True   736          0  19   2  40   675   0.322
    """
    return Expr(text_argument("An expression", sql), dialect)


def query(sql: str, *, dialect: str | None = None) -> Query:
    """A SELECT as a source. It goes in unchanged, unless `dialect` says what to translate from.

    >>> recent = p.replace(source=sm.query("SELECT * FROM ml.scored WHERE version = 2"))
    """
    return Query(text_argument("A query", sql).strip().rstrip("; \t\r\n"), dialect)


def period(column: ReferenceLike, unit: str, timezone: str = "UTC") -> Period:
    """Group by the hour, day, week, month, quarter or year in which a time falls.

    Weeks start on Monday. A timestamp without a zone is read as UTC; a date is not shifted.

    >>> weekly = p.metrics(by=sm.period("scored_at", "week", "Europe/Paris"))
    """
    try:
        if timezone != "UTC":
            ZoneInfo(timezone)
    except (KeyError, ValueError, OSError, TypeError):
        raise Error(
            f"Unknown time zone {timezone!r}. Use an IANA name such as 'Europe/Paris'."
            + suggestion(str(timezone), available_timezones())
        ) from None
    return Period(reference("period", column), choice("A period", unit, PERIOD_UNITS), timezone)


def split_period(text: str) -> tuple[str, str | None]:
    """COLUMN:UNIT, as the command line and specs write a period."""
    head, _, unit = text.rpartition(":")
    return (head, unit) if head and unit in PERIOD_UNITS else (text, None)


def reference(argument: str, value: object) -> Reference:
    if isinstance(value, Column | Expr):
        return value
    if isinstance(value, str):
        return Column(text_argument(argument, value))
    if arrays.is_array(value):
        own = getattr(value, "name", None)
        name = own if isinstance(own, str) and own.strip() else argument.split()[-1].strip(",")
        return ArrayColumn(name, values=arrays.values(argument, value))
    raise Error(
        f"{argument} must be a column name, sm.col(...), sm.expr(...) or an array, "
        f"not a value of type {type(value).__name__}."
    )


def text_argument(argument: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise Error(f"{argument} must be text that is not empty, not {value!r}.")
    return str(value)
