"""What a dialect is: a table of the ways in which an engine's SQL departs from the templates'."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from sqlmetrics._dialects.constants import VALUES, Listing
from sqlmetrics._request.sources import Files
from sqlmetrics._request.types import TEXTS, Kind

Spelling: TypeAlias = str | Callable[..., str]

# The functions that templates call wherever engines disagree, with the usual spelling of each.
# `{0}` is the first argument. A dialect must spell those that are None here. A kind in parentheses
# marks a spelling for when the first argument is known to be of that kind.
FUNCTIONS: Mapping[str, Spelling | None] = {
    # The user's number as a double.
    "AS_DOUBLE": "CAST({0} AS DOUBLE)",
    "AS_THRESHOLD": None,  # the same for a threshold, which may be infinite
    # A value of any type as text; and as something that equals only the very same text.
    "AS_TEXT": "CAST({0} AS VARCHAR)",
    "EXACT_TEXT": None,
    # A value of any type as a double, or NULL if it spells no number. It never raises.
    "NUMBER_OR_NULL": None,
    # Whether a column is of booleans or integers, and then its number, which is quicker than that.
    "HOLDS_WHOLES": None,
    "FROM_WHOLE": None,
    "HOLDS_TEXT": None,  # only where each value has a type of its own
    # The largest of some numbers; anything if one is NULL.
    "LARGEST": lambda *numbers: f"GREATEST({', '.join(numbers)})",
    # A number, but at least {1} and at most {2}. NaN gives an end, and NULL an end or NULL.
    "CLAMPED": "CASE WHEN {0} > {1} AND {0} < {2} THEN {0} WHEN {0} >= {2} THEN {2} ELSE {1} END",
    # A score, or 0 if it is so small that the engine would raise an error for a share of it.
    "UNLESS_TINY": "{0}",
    "NOT_A_NUMBER": "isnan({0})",
    "COMPARED_NAN": None,  # the same, but it may be false where NaN fails every comparison
    "WITH_NAN": None,  # a double unchanged, only where the engine may wrongly rule NaN out
    "COUNT_WHERE": "COUNT(CASE WHEN {0} THEN 1 END)",
    "SUM_WHERE": "COALESCE(SUM(CASE WHEN {1} THEN {0} END), 0)",
    # A boolean of the user's as a number. NULL stays.
    "ONE_OR_ZERO": "CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 END",
    # 1 if true and 0 if false; either 0 or NULL for NULL.
    "ONE_IF": "CASE WHEN {0} THEN 1 ELSE 0 END",
    # A whole number less than one away from a double that is not negative.
    "NEAREST_WHOLE": "CAST(FLOOR({0} + 0.5) AS BIGINT)",
    # The user's values, told apart exactly, and sorted by code point with NULL last.
    "GROUP_KEY": "{0}",
    "PARTITION_KEY": "{0}",
    "SORT_KEY": "{0} NULLS LAST",
    "SAME_VALUE": "({0} IS NOT DISTINCT FROM {1})",
    # The same for a join by groups, in a form that the engine can hash or index. Any other would
    # compare each pair of groups.
    "SAME_GROUP": None,
    "SAME_GROUP_ACROSS": None,  # two tables, whose types or collations may differ
    # Keys of a join, where NULL matches nothing.
    "SAME_KEY": "{0} = {1}",
    "SAME_KEY_ACROSS": None,
    # A value that is to meet those of another column. An enum or padded text must do so as text.
    "MATCHABLE": "{0}",
    # A number that someone has typed into the statement, with its last digit intact.
    "TYPED_NUMBER": "{0}",
    # A date's text, in a form that compares with dates and with timestamps.
    "DATE_FROM": "CAST({0} AS DATE)",
    "ANY_TIME": "{0}",  # the same for the text of a date or of a time
    # A date, a timestamp or a timestamp with zone as a wall clock in UTC; that clock in a zone.
    "UTC_CLOCK": None,
    "ZONE_CLOCK": None,
    "UTC_DAY": None,  # that clock's date in UTC, only where it is quicker to get than the clock
    "CLOCK_AT": "CAST({0} AS TIMESTAMP)",  # such a clock, from its text
    "CLOCK_AGO": None,  # such a clock, so many seconds before now
    "BESIDE_A_DATE": "{0}",  # a time as it is, if that compares with a date
    "HOLDS_DATE": None,
    "START_OF_HOUR": "DATE_TRUNC('hour', {0})",
    "START_OF_DAY": "CAST({0} AS DATE)",
    "START_OF_WEEK": "CAST(DATE_TRUNC('week', {0}) AS DATE)",
    "START_OF_MONTH": "CAST(DATE_TRUNC('month', {0}) AS DATE)",
    "START_OF_QUARTER": "CAST(DATE_TRUNC('quarter', {0}) AS DATE)",
    "START_OF_YEAR": "CAST(DATE_TRUNC('year', {0}) AS DATE)",
    # A number that no other row has. It may differ from one read to the next.
    "ROW_ID": "ROW_NUMBER() OVER ()",
    # These only where the engine has lists. Places count from 1, and a missing list has no size.
    "AS_NUMBERS": None,
    "LIST_SIZE": None,
    "LIST_ITEM": None,
    "LIST_HAS": None,
    "EACH_OF": None,  # repeats the row for each distinct element of two lists, and for a NULL
    "AS_DOUBLE(double)": "{0}",
    "GROUP_KEY(not text)": "{0}",
    "PARTITION_KEY(not text)": "{0}",
    "SAME_KEY(not text)": "{0} = {1}",
    "HOLDS_DATE(date)": "TRUE",
    "HOLDS_DATE(timestamp)": "FALSE",
    "HOLDS_DATE(timestamptz)": "FALSE",
}

# Where a dialect does not spell the first, it is the second.
_OTHERWISE = {
    "EXACT_TEXT": "AS_TEXT",
    "AS_THRESHOLD": "AS_DOUBLE",
    "COMPARED_NAN": "NOT_A_NUMBER",
    "SAME_KEY_ACROSS": "SAME_KEY",
    "SAME_GROUP_ACROSS": "SAME_GROUP",
    "SAME_GROUP": "SAME_VALUE",
}

# For engines that hash only a plain equality.
GROUPS_BY_EQUALITY = {
    f"SAME_GROUP({kind})": (
        f"COALESCE({{0}}, {any_value}) = COALESCE({{1}}, {any_value}) "
        "AND ({0} IS NULL) = ({1} IS NULL)"
    )
    for kind, any_value in [
        ("integer", "0"),
        ("text", "''"),
        ("boolean", "FALSE"),
        ("date", "DATE '2000-01-01'"),
        ("period", "DATE '2000-01-01'"),
    ]
}

# For engines with the standard's FILTER.
FILTERS = {
    "COUNT_WHERE": "COUNT(*) FILTER (WHERE {0})",
    "SUM_WHERE": "COALESCE(SUM({0}) FILTER (WHERE {1}), 0)",
}

# For engines that have no NaN, or take it for the greatest number.
CLAMPED_BY_EXTREMES = "LEAST(GREATEST({0}, {1}), {2})"

# For engines that raise an error where a product underflows.
TINY_AS_ZERO = "CASE WHEN ABS({0}) < 1e-200 THEN 0 ELSE {0} END"

# For engines whose cast from a long decimal can be one bit off.
THROUGH_TEXT = "CAST(CAST({0} AS VARCHAR) AS DOUBLE)"

# For engines without a cast that may fail quietly. The short exponent cannot overflow.
NUMERAL_PATTERN = "^ *[-+]?([0-9]{{1,30}}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{{1,2}})? *$"


def with_exponent(value: float) -> str:
    """Without an exponent most engines read a decimal, not a double."""
    text = repr(value).replace("e+", "e")
    return text if "e" in text else text.removesuffix(".0") + "e0"


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    sqlglot: str
    functions: Mapping[str, Spelling] = field(default_factory=dict)
    rewrites: tuple[Callable[[Any], Any], ...] = ()
    double: Callable[[float], str] = with_exponent
    string: Callable[[Any], Any] = _unchanged
    fold: Callable[[str], str] = _unchanged  # how the engine stores a name written without quotes
    ignores_case: bool = True  # even of quoted column names
    quotes_whole_paths: bool = False  # `a.b.c` is three names
    is_typed: bool = True  # a column holds only values of its type
    has_booleans: bool = True
    compared_double: Callable[[float], str] | None = None  # a shorter `double`, for a comparison
    series: str = ""  # a table {name} whose column `i` runs from 0 to {last}, which is {size} - 1
    constants: Listing | None = VALUES  # without it, a list is a long CASE
    says_ascending: bool = False  # a setting can change the default direction of a sort
    groups_by_position: bool = True
    groups_exactly: bool = True  # GROUP_KEY tells any two texts apart
    counts_directly: bool = False  # conditional counts are quicker than tallying the rows first
    qualifies_columns: bool = True  # else a misspelt column could pass for an alias or a string
    columns_hide_aliases: bool = True  # a name that is both means the column
    fences: bool = False  # without OFFSET 0, it computes a stage's column again at each use
    fences_by_limit: bool = False  # so does this one, but a LIMIT makes it store the rows
    # It copies every row to a table for a subquery among the columns, or a window that looks ahead.
    # That costs more than a join, or a second sort.
    stores_rows: bool = False
    pushes_filters: bool = False  # into a view, even where that changes its rows
    pushes_sums: bool = False  # towards a join, writing out at each use the columns on the way
    shares_stages: bool = False  # a stage with random rows is read once, however often it is used
    materializes: bool = False  # but only if told to
    # Gives a row if the table with the path {0}, the name {1} and the schema {2} is a view. An
    # engine has it only if a second scan of a table costs little.
    view_test: str = ""
    distributed: bool = False  # a window over all rows would run on one worker
    opens_blocks: bool = False  # more scans cost less than a shuffle of all scores, in any text
    filters_windows: bool = False  # has QUALIFY, and can except columns from a *
    sorts_rows: bool = False  # spells WHOLE_ROW, a table's row as one value that can be sorted
    parameter: str = ":{0}"  # a named one
    create_view: str = "CREATE OR REPLACE VIEW {0} AS"
    views_need_schemas: bool = False  # for their own name, and for each table that they read
    # The strategy by which dbt's adapter replaces whole days; None where it has no safe one.
    dbt_strategy: str | None = "delete+insert"
    reads_files: bool = False
    has_plans: bool = False  # runs the stages in templates/stages/curves/duckdb/

    @cached_property
    def spelled(self) -> Mapping[str, Spelling | None]:
        return {**FUNCTIONS, **self.functions}

    @property
    def has_lists(self) -> bool:
        return "LIST_ITEM" in self.functions

    @property
    def has_cheap_subqueries(self) -> bool:
        """Whether many subqueries of one stage share its result, and add no step to the plan."""
        return self.shares_stages and not self.distributed

    def reads(self, files: Files) -> bool:
        """Whether generated SQL can name these files."""
        return self.reads_files and files.format != "xlsx"

    def stores(self, declared: Kind | None) -> Kind | None:
        """What a column of a declared kind is known to hold here."""
        if not self.is_typed:
            return None
        return "integer" if declared == "boolean" and not self.has_booleans else declared

    def variant(self, function: str, kind: Kind | None) -> str:
        """The name of a function's spelling for a first argument of this kind."""
        function = self._own(function)
        families = [kind, "not text"] if kind not in (*TEXTS, "nested", None) else [kind]
        options = [f"{function}({family})" for family in families]
        return next(
            (o for table in (self.functions, FUNCTIONS) for o in options if o in table), function
        )

    def spelling(self, function: str) -> Spelling:
        if (found := self.spelled[self._own(function)]) is None:
            raise NotImplementedError(f"The {self.name} dialect does not spell {function}.")
        return found

    def call(self, function: str, arguments: list[str]) -> str:
        spelling = self.spelling(function)
        return spelling.format(*arguments) if isinstance(spelling, str) else spelling(*arguments)

    def _own(self, function: str) -> str:
        while function in _OTHERWISE and function not in self.functions:
            function = _OTHERWISE[function]
        return function
