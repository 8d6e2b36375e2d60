from __future__ import annotations

from typing import Any

from sqlglot import exp

from sqlmetrics._dialects.base import FILTERS, Dialect


def _string(literal: Any) -> Any:
    """Spark substitutes ${name} even inside a string, and a setting can turn escapes off."""
    text = literal.sql("spark")
    if "\\" not in text and "${" not in text:
        return literal
    return exp.Var(this=f"CAST(X'{literal.name.encode().hex()}' AS STRING)")


def _gather(tree: Any) -> Any:
    """On one worker, the later stages need no shuffle."""
    for stage in (cte.this for cte in tree.ctes if cte.this.meta.get("is_gathered")):
        stage.set("hint", exp.Hint(expressions=[exp.Var(this="COALESCE(1)")]))
    return tree


DIALECT = Dialect(
    name="spark",
    sqlglot="spark",
    rewrites=(_gather,),
    distributed=True,
    opens_blocks=True,
    string=_string,
    dbt_strategy=None,
    series="range({size}) AS {name}(i)",
    groups_by_position=False,  # it depends on a setting
    shares_stages=True,
    counts_directly=True,
    functions={
        "ROW_ID": "monotonically_increasing_id()",
        # SQL can read a vector of pyspark.ml only as text.
        "AS_NUMBERS": (
            "CASE WHEN typeof({0}) = 'array<float>' "
            "THEN CAST(from_json(CAST({0} AS STRING), 'array<float>') AS ARRAY<DOUBLE>) "
            "ELSE from_json(replace(CAST({0} AS STRING), 'NULL', 'null'), 'array<double>') END"
        ),
        "LIST_SIZE": "array_size({0})",
        "LIST_ITEM": "try_element_at({0}, {1})",
        "LIST_HAS": "array_contains({0}, {1})",
        "EACH_OF": (
            "explode(array_union(concat(COALESCE({0}, array()), COALESCE({1}, array())), array(NULL)))"
        ),
        **FILTERS,
        "AS_TEXT(text)": "{0}",
        "AS_TEXT": "CAST({0} AS STRING)",
        # A cast that fails throws inside Spark, which costs ten times the rest of a row.
        "NUMBER_OR_NULL": (
            "CASE WHEN LOWER(CAST({0} AS STRING)) NOT IN ('true', 'false', 'yes', 'no') "
            "THEN TRY_CAST(CAST({0} AS STRING) AS DOUBLE) END"
        ),
        "HOLDS_WHOLES": "typeof({0}) IN ('boolean', 'tinyint', 'smallint', 'int', 'bigint')",
        # A cast to a number would not compile for every other type.
        "FROM_WHOLE": (
            "CASE CAST({0} AS STRING) WHEN 'false' THEN 0 WHEN 'true' THEN 1 WHEN '0' THEN 0 "
            "ELSE TRY_CAST(CAST({0} AS STRING) AS DOUBLE) END"
        ),
        "SAME_VALUE": "({0} <=> {1})",
        # Whether a plain TIMESTAMP has a zone depends on a setting.
        "UTC_CLOCK": (
            "CASE WHEN typeof({0}) = 'timestamp' THEN TIMESTAMP_NTZ '1970-01-01 00:00:00' "
            "+ unix_micros(CAST({0} AS TIMESTAMP_LTZ)) * INTERVAL '0.000001' SECOND "
            "ELSE CAST({0} AS TIMESTAMP_NTZ) END"
        ),
        "UTC_DAY": (
            "CASE WHEN typeof({0}) = 'timestamp' "
            "THEN date_from_unix_date(CAST(FLOOR(unix_seconds(CAST({0} AS TIMESTAMP_LTZ)) / 86400) AS INT)) "
            "ELSE CAST({0} AS DATE) END"
        ),
        "ZONE_CLOCK": "convert_timezone('UTC', {1}, {0})",
        "CLOCK_AT": "CAST({0} AS TIMESTAMP_NTZ)",
        "CLOCK_AGO": (
            "(TIMESTAMP_NTZ '1970-01-01 00:00:00' "
            "+ make_dt_interval(0, 0, 0, unix_seconds(current_timestamp()) - {0}))"
        ),
        "HOLDS_DATE": "typeof({0}) = 'date'",
        # date_trunc would pass through the session's zone, in which some hours do not exist.
        "START_OF_HOUR": "make_timestamp_ntz(year({0}), month({0}), day({0}), hour({0}), 0, 0)",
        **{
            f"START_OF_{unit}": f"trunc(CAST({{0}} AS DATE), '{unit}')"
            for unit in ("WEEK", "MONTH", "QUARTER", "YEAR")
        },
    },
)
