from sqlmetrics._dialects.base import FILTERS, GROUPS_BY_EQUALITY, THROUGH_TEXT, Dialect
from sqlmetrics._dialects.rewrites import elements_by_join

DIALECT = Dialect(
    name="trino",
    sqlglot="trino",
    distributed=True,
    rewrites=(elements_by_join,),
    functions={
        "AS_NUMBERS": "CAST({0} AS ARRAY(DOUBLE))",
        "LIST_SIZE": "cardinality({0})",
        "LIST_ITEM": "element_at({0}, {1})",
        "LIST_HAS": "contains({0}, {1})",
        "EACH_OF": (
            "UNNEST(array_union(COALESCE({0}, ARRAY[]) || COALESCE({1}, ARRAY[]), ARRAY[NULL])) "
            "AS sm_elements(sm_element)"
        ),
        "SUM_WHERE": FILTERS["SUM_WHERE"],
        # Trino 434 takes COUNT(*) FILTER (WHERE x) and COUNT(x) in one SELECT for the same count.
        "COUNT_WHERE": "count_if({0})",
        "UTC_CLOCK(date)": "CAST({0} AS TIMESTAMP(9))",
        "UTC_CLOCK(timestamp)": "CAST({0} AS TIMESTAMP(9))",
        "UTC_CLOCK(timestamptz)": "CAST({0} AT TIME ZONE 'UTC' AS TIMESTAMP(9))",
        "NUMBER_OR_NULL": "TRY_CAST(CAST({0} AS VARCHAR) AS DOUBLE)",
        # A cast would leave a REAL six digits.
        "NUMBER_OR_NULL(number)": "TRY_CAST(format('%s', {0}) AS DOUBLE)",
        # A cast keeps the padding of a CHAR. Uncast, it equals text with or without that.
        "AS_TEXT(symbol)": "RTRIM(CAST({0} AS VARCHAR))",
        "EXACT_TEXT(symbol)": "{0}",
        "EXACT_TEXT": "CAST({0} AS VARCHAR)",
        "CLOCK_AT": "CAST({0} AS TIMESTAMP(6))",
        "TYPED_NUMBER": THROUGH_TEXT,
        "ANY_TIME": "CAST({0} AS TIMESTAMP)",
        **GROUPS_BY_EQUALITY,
        # Bare, it becomes a dynamic filter, by which Trino can lose the rows of a NULL group.
        "SAME_GROUP": "IF({0} IS DISTINCT FROM {1}, 0, 1) = 1",
        "NOT_A_NUMBER": "is_nan({0})",
        "UTC_CLOCK": (
            "CASE WHEN typeof({0}) LIKE '%with time zone' "
            "THEN CAST(CAST({0} AS TIMESTAMP(9) WITH TIME ZONE) AT TIME ZONE 'UTC' "
            "AS TIMESTAMP(9)) "
            "ELSE CAST({0} AS TIMESTAMP(9)) END"
        ),
        "ZONE_CLOCK": "CAST(with_timezone({0}, 'UTC') AT TIME ZONE {1} AS TIMESTAMP(9))",
        "CLOCK_AGO": "date_add('second', -{0}, CAST(current_timestamp AT TIME ZONE 'UTC' AS TIMESTAMP(9)))",
        "HOLDS_DATE": "typeof({0}) = 'date'",
        "START_OF_HOUR": "CAST(DATE_TRUNC('hour', {0}) AS TIMESTAMP(3))",
    },
)
