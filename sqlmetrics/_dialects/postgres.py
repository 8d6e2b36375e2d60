from typing import Any

from sqlglot import exp

from sqlmetrics._dialects.base import (
    CLAMPED_BY_EXTREMES,
    FILTERS,
    GROUPS_BY_EQUALITY,
    NUMERAL_PATTERN,
    TINY_AS_ZERO,
    Dialect,
)
from sqlmetrics._dialects.rewrites import unite_with_nothing


def _string(literal: Any) -> Any:
    """In a plain string, standard_conforming_strings decides what a backslash means."""
    if "\\" not in literal.name:
        return literal
    escaped = literal.name.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n")
    return exp.Var(this=f"E'{escaped}'")


def _parallel_fences(tree: Any) -> Any:
    """Behind a plain OFFSET 0, which needs a cast, workers could not share the scan."""
    for stage in tree.ctes:
        if not (offset := stage.this.args.get("offset")):
            continue
        if offset.meta.get("may_be_filtered"):
            # A filter on a view passes a union, but the columns lose their statistics there.
            offset.pop()
            unite_with_nothing(stage, "generate_series(1, 0)")
        else:
            offset.set("expression", exp.Literal.string("0"))
    return tree


def _hashed_joins(tree: Any) -> Any:
    """The planner knows nothing of a stage's values, and would compare each pair or sort all."""
    for join in tree.find_all(exp.Join):
        if join.side and join.this.alias == "subset":
            join.set("side", "FULL")
        elif join.this.alias == "sieve":
            join.set("kind", "SEMI")  # which is written as EXISTS
    return tree


DIALECT = Dialect(
    name="postgres",
    sqlglot="postgres",
    rewrites=(_parallel_fences, _hashed_joins),
    string=_string,
    fold=str.lower,
    ignores_case=False,
    double=lambda value: f"{value!r}::FLOAT8" if value >= 0 else f"({value!r}::FLOAT8)",
    compared_double=lambda value: repr(value).replace("e+", "e"),
    series="generate_series(0, {last}) AS {name}(i)",
    qualifies_columns=False,
    fences=True,
    shares_stages=True,
    view_test="SELECT 1 FROM pg_class WHERE oid = to_regclass({0}) AND relkind IN ('v', 'f')",
    functions={
        "AS_NUMBERS": "CAST({0} AS DOUBLE PRECISION[])",
        "LIST_SIZE": "cardinality({0})",
        "LIST_ITEM": "({0})[array_lower({0}, 1) + {1} - 1]",
        "LIST_HAS": "{1} = ANY({0})",
        "EACH_OF": "unnest(ARRAY(SELECT unnest({0}) UNION SELECT unnest({1}) UNION SELECT NULL))",
        **FILTERS,
        "CLAMPED": CLAMPED_BY_EXTREMES,
        "NEAREST_WHOLE": "CAST({0} AS INTEGER)",
        "AS_DOUBLE": "CAST({0} AS DOUBLE PRECISION)",
        "AS_TEXT": "CAST({0} AS TEXT)",
        "NUMBER_OR_NULL": (
            "CASE CAST({0} AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 "
            "WHEN 'false' THEN 0 WHEN 'true' THEN 1 "
            f"ELSE CAST(CASE WHEN CAST({{0}} AS TEXT) ~ '{NUMERAL_PATTERN}|^NaN$' "
            "THEN CAST({0} AS TEXT) END AS DOUBLE PRECISION) END"
        ),
        **GROUPS_BY_EQUALITY,
        "SAME_GROUP(number)": GROUPS_BY_EQUALITY["SAME_GROUP(integer)"],
        # Arrays hold NULL equal to NULL. The planner drops each CASE, which gives both one type.
        # That type may be a REAL, and round an integer, so the values are compared again.
        "SAME_GROUP": (
            "ARRAY[CASE WHEN TRUE THEN {0} ELSE {1} END] = ARRAY[CASE WHEN FALSE THEN {0} ELSE {1} END] "
            "AND COALESCE({0} = {1}, {0} IS NULL AND {1} IS NULL)"
        ),
        "UNLESS_TINY": TINY_AS_ZERO,
        "NOT_A_NUMBER": "({0} = 'NaN')",
        "SORT_KEY": (
            "CASE WHEN CAST(pg_typeof({0}) AS TEXT) IN ('text', 'character varying', 'character') "
            'THEN CAST({0} AS TEXT) END COLLATE "C", {0}'
        ),
        "UTC_CLOCK": "(TIMESTAMP 'epoch' + DATE_PART('epoch', {0}) * INTERVAL '1 second')",
        "ZONE_CLOCK": "({0} AT TIME ZONE 'UTC' AT TIME ZONE {1})",
        "CLOCK_AGO": "((statement_timestamp() AT TIME ZONE 'UTC') - {0} * INTERVAL '1 second')",
        "HOLDS_DATE": "pg_typeof({0}) = CAST('date' AS REGTYPE)",
        "AS_DOUBLE(boolean)": "CAST(CAST({0} AS INTEGER) AS DOUBLE PRECISION)",
        "AS_TEXT(text)": "{0}",
        "SORT_KEY(text)": '{0} COLLATE "C"',
        "SORT_KEY(not text)": "{0}",
        "UTC_CLOCK(date)": "CAST({0} AS TIMESTAMP)",
        "UTC_CLOCK(timestamp)": "{0}",
        "UTC_CLOCK(timestamptz)": "({0} AT TIME ZONE 'UTC')",
        "INSTANT_IN_ZONE": "({0} AT TIME ZONE {1})",
    },
)
