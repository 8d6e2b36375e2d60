from __future__ import annotations

from typing import Any

from sqlglot import exp

from sqlmetrics._dialects import constants
from sqlmetrics._dialects.base import Dialect
from sqlmetrics._dialects.rewrites import lead_as_frame, name_shared_windows, qualify_columns

# Two enums are compared by their numbers. Dashboards could not parse a CAST to such a type.
_MATCHABLE = (
    "accurateCast({0}, if(match(toTypeName({0}), '^(SimpleAggregateFunction[^,]*, )?"
    "(Nullable.|LowCardinality.)*(Enum|FixedString)'), 'Nullable(String)', toTypeName({0})))"
)
_TAGS = f"arrayMap(sm_e -> {_MATCHABLE.format('sm_e')}, %s)"


def _nullable_where_needed(tree: Any) -> Any:
    """Nullable numbers take half as long again, but where there is no row only they give NULL."""
    stages = {stage.alias: stage.this for stage in tree.ctes}
    aggregates = tree.find_all(exp.Sum, exp.Min, exp.Max, exp.Avg)
    needed = [node.this for node in aggregates if _may_lack_rows(node)]
    for join in (j for j in tree.find_all(exp.Join) if j.side and j.this.name in stages):
        used = {
            column.name
            for column in join.parent.find_all(exp.Column)
            if column.table == join.this.alias_or_name and not column.find_ancestor(exp.Join)
            if not (_defaults_to_zero(column) or column.name.startswith("sm_"))  # may be a list
        }
        for select in stages[join.this.name].find_all(exp.Select):
            for column in [c for c in select.expressions if c.alias_or_name in used]:
                named = column if column.alias else column.replace(column.as_(column.this))
                needed.append(named.this)
    for node in needed:
        node.replace(call := exp.Anonymous(this="NULLABLE"))
        call.append("expressions", node)
    for cast in list(tree.find_all(exp.Cast)):
        if cast.is_type("double") and not isinstance(cast.this, exp.Null):
            if isinstance(cast.this, exp.Anonymous) and cast.this.name == "COUNT_WHERE":
                cast.this.set("this", "UNSIGNED_COUNT")
            cast.replace(exp.Anonymous(this="PLAIN_DOUBLE", expressions=[cast.this]))
    return tree


def _may_lack_rows(aggregate: Any) -> bool:
    window = aggregate.parent if isinstance(aggregate.parent, exp.Window) else None
    if aggregate.key == "sum" and _defaults_to_zero(window or aggregate):
        return False
    if not window:
        return not aggregate.find_ancestor(exp.Select).args.get("group")
    frame = window.args.get("spec")
    return frame is not None and frame.text("end") != "CURRENT ROW"


def _defaults_to_zero(node: Any) -> bool:
    user = node.parent
    return isinstance(user, exp.Coalesce) and user.expressions == [exp.Literal.number(0)]


DIALECT = Dialect(
    name="clickhouse",
    sqlglot="clickhouse",
    constants=constants.arrays,
    ignores_case=False,
    rewrites=(qualify_columns, lead_as_frame, _nullable_where_needed, name_shared_windows),
    filters_windows=True,
    parameter="{{{0}:Float64}}",
    series="(SELECT toInt64(number) AS i FROM numbers({size})) AS {name}",
    groups_by_position=False,  # it depends on a setting
    columns_hide_aliases=False,
    counts_directly=True,
    view_test=(
        # Naming the database keeps it from asking every remote one for its tables.
        "SELECT 1 FROM system.tables WHERE lower(name) = {1} "
        "AND database IN ('', if({2} = '', currentDatabase(), {2})) "
        "HAVING count() = 0 OR countIf(engine NOT LIKE '%MergeTree' AND engine <> 'Memory') > 0"
    ),
    functions={
        "NULLABLE": "toNullable({0})",
        "PLAIN_DOUBLE": "toFloat64({0})",
        "UNSIGNED_COUNT": "countIf({0})",
        "AS_NUMBERS": "CAST({0} AS Array(Nullable(Float64)))",
        "LIST_SIZE": "length({0})",
        "LIST_ITEM": "arrayElement({0}, {1})",
        "LIST_HAS": f"has({_TAGS % '{0}'}, {{1}})",
        "EACH_OF": (
            f"arrayJoin(arrayPushBack(arrayDistinct(arrayConcat({_TAGS % '{0}'}, {_TAGS % '{1}'})), NULL))"
        ),
        "AS_DOUBLE(double)": "({0} + 0)",
        "AS_TEXT(text)": "{0}",
        # Adding 0 turns -0.0, which would be a group of its own, into 0.0.
        "AS_DOUBLE": "(CAST({0} AS Nullable(Float64)) + 0)",
        "AS_TEXT": "CAST({0} AS Nullable(String))",
        "NUMBER_OR_NULL": "toFloat64OrNull(CAST({0} AS Nullable(String)))",
        "HOLDS_WHOLES": "match(toTypeName({0}), '^(Nullable.)?(Bool|U?Int[0-9])')",
        "FROM_WHOLE": "accurateCastOrNull({0}, 'Float64')",
        "NOT_A_NUMBER": "isNaN({0})",
        "COMPARED_NAN": "FALSE",
        # Unsigned counts have no common type with signed numbers.
        "COUNT_WHERE": "toInt64(countIf({0}))",
        "NEAREST_WHOLE": "toInt64({0} + 0.5)",
        "ONE_IF": "toUInt8({0})",
        "CLAMPED": "if({0} > {1}, least({0}, {2}), {1})",
        "MATCHABLE": _MATCHABLE,
        "MATCHABLE(symbol)": "CAST({0} AS Nullable(String))",
        "MATCHABLE(text)": "{0}",
        "MATCHABLE(not text)": "{0}",
        "SAME_VALUE": "isNotDistinctFrom({0}, {1})",
        # A DateTime is always an instant. The clock is kept as one whose zone is UTC.
        "UTC_CLOCK": "toTimeZone(toDateTime64({0}, 6, 'UTC'), 'UTC')",
        "UTC_CLOCK(timestamp)": "toTimeZone({0}, 'UTC')",
        # A plain DateTime could not go back before 1970.
        "ZONE_CLOCK": "addSeconds(toDateTime64({0}, 6, 'UTC'), timeZoneOffset(toTimeZone({0}, {1})))",
        "CLOCK_AT": "toDateTime64({0}, 6, 'UTC')",
        "CLOCK_AGO": "subtractSeconds(now64(6, 'UTC'), {0})",
        "HOLDS_DATE": "toTypeName({0}) NOT LIKE '%DateTime%'",
        "START_OF_HOUR": "toStartOfHour({0})",
        "START_OF_DAY": "toDate32({0})",
        "START_OF_WEEK": "subtractDays(toDate32({0}), toDayOfWeek(toDate32({0})) - 1)",
        "START_OF_MONTH": "makeDate32(toYear({0}), toMonth({0}), 1)",
        "START_OF_QUARTER": "makeDate32(toYear({0}), 3 * toQuarter({0}) - 2, 1)",
        "START_OF_YEAR": "makeDate32(toYear({0}), 1, 1)",
    },
)
