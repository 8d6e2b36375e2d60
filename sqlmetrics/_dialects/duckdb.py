from dataclasses import replace

from sqlmetrics._dialects import constants
from sqlmetrics._dialects.base import FILTERS, THROUGH_TEXT, Dialect

# Before 1.5, DuckDB takes DATE_TRUNC of a stored column for never NULL, and so misplaces NULL.
_TRUNCATED = "CASE WHEN {0} IS NOT NULL THEN DATE_TRUNC('%s', {0}) END"
# A cast would round nanoseconds up, even into the next day, and epoch_us takes none with a zone.
_FROM_NANOSECONDS = "WHEN ends_with(typeof({0}), '_NS') THEN CAST(epoch({0}) * 1e6 AS BIGINT)"
_FROM_INSTANT = "epoch_us(CAST({0} AS TIMESTAMPTZ))"
# An infinite time has no microseconds, and must not pass for a missing one.
_CLOCK = "COALESCE(make_timestamp(%s), CAST({0} AS TIMESTAMP))"

DIALECT = Dialect(
    name="duckdb",
    sqlglot="duckdb",
    constants=constants.split_texts,
    series="range({size}) AS {name}(i)",
    says_ascending=True,
    pushes_filters=True,
    pushes_sums=True,
    shares_stages=True,
    materializes=True,
    view_test="SELECT 1 FROM duckdb_views() WHERE NOT internal AND lower(view_name) = {1}",
    parameter="${0}",
    reads_files=True,
    has_plans=True,
    filters_windows=True,
    sorts_rows=True,
    functions={
        "AS_NUMBERS": "TRY_CAST({0} AS DOUBLE[])",
        "LIST_SIZE": "len({0})",
        "LIST_ITEM": "list_extract({0}, {1})",
        "LIST_HAS": "list_contains({0}, {1})",
        "EACH_OF": "UNNEST(list_append(list_distinct(list_concat({0}, {1})), NULL))",
        "AS_DOUBLE": "TRY_CAST({0} AS DOUBLE)",
        "NUMBER_OR_NULL": "TRY_CAST({0} AS DOUBLE)",
        # Parquet's minimum and maximum leave NaN out, and DuckDB 2 answers even isnan from them.
        "WITH_NAN": "CASE WHEN isfinite({0}) = isinf({0}) THEN CAST('NaN' AS DOUBLE) ELSE {0} END",
        # A connection's settings can change the default direction, and where NULL goes.
        "SORT_KEY": "{0} ASC NULLS LAST",
        "TYPED_NUMBER": THROUGH_TEXT,
        # Four times as fast as COUNT(CASE ...), but NULL over no rows.
        "COUNT_WHERE": "COALESCE(count_if({0}), 0)",
        "SUM_WHERE": FILTERS["SUM_WHERE"],
        "ONE_OR_ZERO": "CAST({0} AS TINYINT)",
        "ONE_IF": "CAST({0} AS INTEGER)",
        "NEAREST_WHOLE": "CAST({0} AS INTEGER)",
        # Only DuckDB's own plans use these.
        # DuckDB 1.0 will not shift into the top bit.
        "BIT_AT": "(CAST(9223372036854775808 AS UBIGINT) >> CAST(63 - ({0}) AS UBIGINT))",
        "BITS_SET": "bit_count({0})",
        "ANY_BITS": "bit_or({0})",
        "FINGERPRINT": lambda *values: f"hash({', '.join(values)})",
        "QUANTILES": lambda value, *shares: f"quantile_disc({value}, [{', '.join(shares)}])",
        "NTH_HIGHEST": "list_min(max({0}, {1}))",  # or the lowest, of fewer; since DuckDB 1.1
        "WHOLE_ROW": "{0}",
        "UTC_CLOCK": _CLOCK
        % (
            f"CASE {_FROM_NANOSECONDS} WHEN ends_with(typeof({{0}}), 'ZONE') "
            f"THEN {_FROM_INSTANT} ELSE epoch_us(CAST({{0}} AS TIMESTAMP)) END"
        ),
        "ZONE_CLOCK": "timezone({1}, timezone('UTC', {0}))",
        "CLOCK_AGO": "make_timestamp(epoch_us(now()) - CAST({0} AS BIGINT) * 1000000)",
        "START_OF_HOUR": _TRUNCATED % "hour",
        **{
            f"START_OF_{unit.upper()}": f"CAST({_TRUNCATED % unit} AS DATE)"
            for unit in ("week", "month", "quarter", "year")
        },
        "HOLDS_DATE": "typeof({0}) = 'DATE'",
        "AS_TEXT(text)": "{0}",
        "UTC_CLOCK(date)": "CAST({0} AS TIMESTAMP)",
        "UTC_CLOCK(timestamp)": _CLOCK % "epoch_us({0})",
        "UTC_CLOCK(timestamptz)": _CLOCK % f"CASE {_FROM_NANOSECONDS} ELSE {_FROM_INSTANT} END",
        "INSTANT_IN_ZONE": _CLOCK % "epoch_us(timezone({1}, {0}))",
    },
)


def _bytes(value: str) -> str:
    """NULL for any type but text, since only text takes a COLLATE."""
    return f"CASE WHEN typeof({value}) LIKE 'VARCHAR%' THEN encode(CAST({value} AS VARCHAR)) END"


_FIRST, _SECOND = _bytes("{0}"), _bytes("{1}")

# For a connection whose default_collation may hold 'a' and 'A' equal. Grouping is slower so.
UNDER_COLLATION = replace(
    DIALECT,
    functions={
        **DIALECT.functions,
        "AS_TEXT": '(CAST({0} AS VARCHAR) COLLATE "C")',
        "AS_TEXT(text)": '({0} COLLATE "C")',
        "SORT_KEY(not text)": "{0} ASC NULLS LAST",
        "GROUP_KEY": "{0}, " + _FIRST,
        "PARTITION_KEY": "{0}, " + _FIRST,
        "SORT_KEY": _FIRST + " ASC NULLS LAST, {0} ASC NULLS LAST",
        "SAME_VALUE": f"({{0}} IS NOT DISTINCT FROM {{1}} AND {_FIRST} IS NOT DISTINCT FROM {_SECOND})",
        "SAME_KEY": f"({{0}} = {{1}} AND COALESCE({_FIRST} = {_SECOND}, TRUE))",
    },
)
