"""MySQL and MariaDB."""

from __future__ import annotations

from typing import Any

from sqlglot import exp

from sqlmetrics._dialects import constants
from sqlmetrics._dialects.base import CLAMPED_BY_EXTREMES, NUMERAL_PATTERN, Dialect
from sqlmetrics._dialects.rewrites import name_shared_windows
from sqlmetrics._dialects.zones import offset_seconds


def _read_timestamps_in_utc(tree: Any) -> Any:
    """A TIMESTAMP is shown in the session's zone, and no expression tells it from a DATETIME."""
    if any(call.name == "UTC_CLOCK" for call in tree.find_all(exp.Anonymous)):
        tree.set("hint", exp.Hint(expressions=[exp.Var(this="SET_VAR(time_zone = '+00:00')")]))
    return tree


def _string(literal: Any) -> Any:
    """An escape depends on sql_mode, and a letter beyond ASCII on the connection's character set."""
    if literal.name.isascii() and "\\" not in literal.sql("mysql"):
        return literal
    return exp.Var(this=f"_utf8mb4 X'{literal.name.encode().hex()}'")


_BYTES = "CAST({0} AS BINARY)"  # collations hold 'a', 'A', 'a ' and 'á' equal
_SAME_BYTES = "(CAST({0} AS BINARY) <=> CAST({1} AS BINARY))"

DIALECT = Dialect(
    name="mysql",
    sqlglot="mysql",
    constants=constants.json_table,
    string=_string,
    rewrites=(_read_timestamps_in_utc, name_shared_windows),
    has_booleans=False,
    fences_by_limit=True,
    stores_rows=True,
    view_test="SELECT 1 FROM information_schema.views WHERE LOWER(table_name) = {1}",
    functions={
        "AS_TEXT": "CONVERT({0} USING utf8mb4)",
        "EXACT_TEXT": "CAST(CONVERT({0} USING utf8mb4) AS BINARY)",
        # A BIT(1) is one raw byte. An ENUM would be cast to its position.
        "NUMBER_OR_NULL": (
            "CASE CAST({0} AS BINARY) WHEN '0' THEN 0 WHEN '1' THEN 1 "
            "WHEN X'00' THEN 0 WHEN X'01' THEN 1 ELSE "
            f"CASE WHEN CONVERT({{0}} USING utf8mb4) REGEXP '{NUMERAL_PATTERN}' "
            "THEN CASE WHEN CHARSET({0}) = 'binary' THEN CAST({0} AS DOUBLE) "
            "ELSE CAST(CONVERT({0} USING utf8mb4) AS DOUBLE) END END END"
        ),
        "NOT_A_NUMBER": "FALSE",
        "CLAMPED": CLAMPED_BY_EXTREMES,
        "ONE_IF": "({0})",
        "NEAREST_WHOLE": "CAST({0} AS SIGNED)",
        "GROUP_KEY": "{0}, " + _BYTES,
        "PARTITION_KEY": _BYTES + ", {0}",  # the bytes of a FLOAT have six digits
        "SORT_KEY": f"{{0}} IS NULL, CASE WHEN CHARSET({{0}}) <> 'binary' THEN {_BYTES} END, {{0}}",
        "SAME_VALUE": _SAME_BYTES,
        # The bytes alone would leave the index of a join to its other keys, which have few values.
        "SAME_GROUP": f"{{0}} <=> {{1}} AND {_SAME_BYTES}",
        "SAME_GROUP(not text)": "{0} <=> {1}",
        "SAME_GROUP_ACROSS": _SAME_BYTES,
        "SAME_GROUP_ACROSS(not text)": "{0} <=> {1}",
        "SAME_KEY": (
            "({0} = {1} AND ((CHARSET({0}) = 'binary' AND CHARSET({1}) = 'binary') OR "
            "CAST(CONVERT({0} USING utf8mb4) AS BINARY) = CAST(CONVERT({1} USING utf8mb4) AS BINARY)))"
        ),
        "UTC_CLOCK": "CAST({0} AS DATETIME(6))",
        # CONVERT_TZ gives NULL unless the server has loaded its zone tables.
        "ZONE_CLOCK": lambda t, zone: f"TIMESTAMPADD(SECOND, {offset_seconds(t, zone)}, {t})",
        "CLOCK_AT": "CAST({0} AS DATETIME(6))",
        "CLOCK_AGO": "TIMESTAMPADD(SECOND, -{0}, UTC_TIMESTAMP(6))",
        "HOLDS_DATE": "CHAR_LENGTH({0}) = 10",
        "START_OF_HOUR": "TIMESTAMPADD(HOUR, HOUR({0}), CAST(DATE({0}) AS DATETIME))",
        "START_OF_WEEK": "DATE_SUB(DATE({0}), INTERVAL WEEKDAY({0}) DAY)",
        "START_OF_MONTH": "DATE_SUB(DATE({0}), INTERVAL DAYOFMONTH({0}) - 1 DAY)",
        "START_OF_QUARTER": "DATE_ADD(MAKEDATE(YEAR({0}), 1), INTERVAL QUARTER({0}) - 1 QUARTER)",
        "START_OF_YEAR": "MAKEDATE(YEAR({0}), 1)",
        "SORT_KEY(not text)": "{0} IS NULL, {0}",
        "SORT_KEY(text)": f"{{0}} IS NULL, {_BYTES}",
        "SAME_VALUE(not text)": "({0} <=> {1})",
    },
)
