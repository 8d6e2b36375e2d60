from __future__ import annotations

import math
import sqlite3
from contextlib import closing
from typing import Any

from sqlglot import exp

from sqlmetrics._dialects import constants
from sqlmetrics._dialects.base import Dialect, with_exponent
from sqlmetrics._dialects.rewrites import unite_with_nothing
from sqlmetrics._dialects.zones import offset_seconds

# Beside a REAL, text is converted only if all of it spells a number.
_NUMBER_OR_NULL = "CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) END"


def _double(value: float) -> str:
    """SQLite reads a few decimal literals one bit off; those are built from exact parts."""
    literal = with_exponent(value)
    with closing(sqlite3.connect(":memory:")) as scratch:
        if scratch.execute(f"SELECT {literal}").fetchone()[0] == value:
            return literal
    fraction, exponent = math.frexp(value)
    exponent -= 53
    steps = [62] * (abs(exponent) // 62) + [abs(exponent) % 62]
    scaling = "".join(f" {'*' if exponent > 0 else '/'} {2**step}" for step in steps)
    return f"(CAST({int(fraction * 2**53)} AS REAL){scaling})"


def _largest(*numbers: str) -> str:
    """A function takes at most 127 arguments."""
    if len(numbers) > 100:
        return _largest(_largest(*numbers[:100]), *numbers[100:])
    return f"MAX({', '.join(numbers)})"


def _indexed_joins(tree: Any) -> Any:
    """SQLite 3.40 expects one row from some stages, and would then join them without an index."""
    joining = [join.parent for join in tree.find_all(exp.Join) if join.args.get("on")]
    joined = {table.name for select in joining for table in select.find_all(exp.Table)}
    for stage in tree.ctes:
        query = stage.this
        if stage.alias in joined and isinstance(query, exp.Select) and not query.args.get("limit"):
            unite_with_nothing(stage, "sqlite_master")
    return tree


DIALECT = Dialect(
    name="sqlite",
    sqlglot="sqlite",
    constants=constants.rows("SELECT {names} FROM (VALUES {rows})", "column{1} AS c{0}"),
    double=_double,
    rewrites=(_indexed_joins,),
    create_view="DROP VIEW IF EXISTS {0};\nCREATE VIEW {0} AS",
    dbt_strategy=None,
    is_typed=False,
    shares_stages=True,
    fences_by_limit=True,
    view_test=(
        "SELECT 1 WHERE {1} NOT IN (SELECT lower(name) FROM sqlite_master WHERE type = 'table' "
        "EXCEPT SELECT lower(name) FROM sqlite_temp_master)"
    ),
    functions={
        # A cast would turn any text into 0. As an infinity it is reported instead.
        "AS_DOUBLE": (
            "CASE WHEN typeof({0}) IN ('text', 'blob') THEN 9e999 ELSE CAST({0} AS REAL) END"
        ),
        "AS_THRESHOLD": _NUMBER_OR_NULL,  # where an infinity would pass unreported
        "AS_TEXT": "(CAST({0} AS TEXT) COLLATE BINARY)",
        "NUMBER_OR_NULL": _NUMBER_OR_NULL,
        "LARGEST": _largest,
        "NOT_A_NUMBER": "(1 = 0)",
        "GROUP_KEY": "{0} COLLATE BINARY",
        "PARTITION_KEY": "{0} COLLATE BINARY",
        "SORT_KEY": "{0} COLLATE BINARY NULLS LAST",
        "SAME_VALUE": "({0} IS {1} COLLATE BINARY)",
        "SAME_KEY": "{0} = {1} COLLATE BINARY",
        # Beside a column of numbers, '007' would equal 7.
        "SAME_KEY_ACROSS": (
            "{0} = {1} COLLATE BINARY AND ('text' NOT IN (typeof({0}), typeof({1})) "
            "OR CAST({0} AS TEXT) = CAST({1} AS TEXT) COLLATE BINARY)"
        ),
        "HOLDS_TEXT": "(typeof({0}) = 'text')",
        "UTC_CLOCK": (
            "CASE WHEN typeof({0}) = 'text' THEN datetime({0}) ELSE datetime({0}, 'auto') END"
        ),
        "ZONE_CLOCK": lambda t, zone: f"datetime({t}, ({offset_seconds(t, zone)}) || ' seconds')",
        "CLOCK_AT": "datetime({0})",
        "CLOCK_AGO": "datetime('now', '-{0} seconds')",
        "BESIDE_A_DATE": "datetime({0}, 'auto')",
        "HOLDS_DATE": "(typeof({0}) = 'text' AND length({0}) = 10)",
        "START_OF_HOUR": "strftime('%Y-%m-%d %H:00:00', {0})",
        "START_OF_DAY": "date({0})",
        "START_OF_WEEK": "date({0}, '-6 days', 'weekday 1')",
        "START_OF_MONTH": "date({0}, 'start of month')",
        "START_OF_QUARTER": (
            "date({0}, 'start of month', '-' || ((strftime('%m', {0}) - 1) % 3) || ' months')"
        ),
        "START_OF_YEAR": "date({0}, 'start of year')",
    },
)
