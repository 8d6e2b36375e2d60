from sqlmetrics._dialects.base import GROUPS_BY_EQUALITY, NUMERAL_PATTERN, TINY_AS_ZERO, Dialect
from sqlmetrics._dialects.rewrites import trailing_spaces_count, typed_text_literals

# A boolean cannot be cast to text, except by way of SUPER. A time cannot be cast to SUPER.
_TEXT = (
    "CASE WHEN JSON_TYPEOF(CAST({0} AS SUPER)) = 'string' "
    "THEN CAST(CAST({0} AS SUPER) AS VARCHAR(65535)) "
    "WHEN {0} IS NOT NULL THEN JSON_SERIALIZE(CAST({0} AS SUPER)) END"
)
_EQUAL_OR_NULL = "({0} = {1} OR ({0} IS NULL AND {1} IS NULL))"

DIALECT = Dialect(
    name="redshift",
    sqlglot="redshift",
    constants=None,
    distributed=True,
    fold=str.lower,
    groups_exactly=False,
    rewrites=(typed_text_literals, trailing_spaces_count),
    double=lambda value: f"CAST('{value!r}' AS DOUBLE PRECISION)",
    functions={
        "AS_DOUBLE": "CAST({0} AS DOUBLE PRECISION)",
        "AS_TEXT": _TEXT,
        "AS_TEXT(boolean)": _TEXT,
        "AS_TEXT(text)": "CAST({0} AS VARCHAR(65535))",
        "AS_TEXT(not text)": "CAST({0} AS VARCHAR)",
        "AS_DOUBLE(boolean)": "CAST(CAST({0} AS INTEGER) AS DOUBLE PRECISION)",
        "UTC_CLOCK(date)": "CAST({0} AS TIMESTAMP)",
        "UTC_CLOCK(timestamp)": "{0}",
        "UTC_CLOCK(timestamptz)": "TIMEZONE('UTC', {0})",
        "NUMBER_OR_NULL": (
            f"CAST(CASE WHEN {_TEXT} ~ '{NUMERAL_PATTERN}|^NaN$' THEN {_TEXT} END "
            "AS DOUBLE PRECISION)"
        ),
        "UNLESS_TINY": TINY_AS_ZERO,
        "NOT_A_NUMBER": "({0} = CAST('NaN' AS DOUBLE PRECISION))",
        **GROUPS_BY_EQUALITY,
        "SAME_GROUP": _EQUAL_OR_NULL,
        "SAME_VALUE": _EQUAL_OR_NULL,
        "TYPED_NUMBER": "CAST({0} AS DOUBLE PRECISION)",  # an unset parameter is a bare NULL
        # Only a time with a zone has a longer text than its clock. The epoch is no way around:
        # DATE_PART takes no zone, and EXTRACT overflows after 2038 without one.
        "UTC_CLOCK": (
            "CASE WHEN LENGTH(CAST({0} AS VARCHAR)) "
            "> LENGTH(CAST(CAST({0} AS TIMESTAMP) AS VARCHAR)) "
            "THEN TIMEZONE('UTC', CAST({0} AS TIMESTAMPTZ)) ELSE CAST({0} AS TIMESTAMP) END"
        ),
        "ZONE_CLOCK": "CONVERT_TIMEZONE('UTC', {1}, {0})",
        "CLOCK_AGO": "(TIMEZONE('UTC', CAST(GETDATE() AS TIMESTAMPTZ)) - INTERVAL '{0} seconds')",
        "HOLDS_DATE": "LENGTH(CAST({0} AS VARCHAR)) = 10",
    },
)
