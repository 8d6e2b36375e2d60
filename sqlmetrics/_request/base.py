"""What every request says: which rows, in which groups, decided how, and measured by what."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, ClassVar, Self

from sqlmetrics._errors import Error
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import Group
from sqlmetrics._request.labels import Label
from sqlmetrics._request.metrics import Asked
from sqlmetrics._request.references import Column, Expr, Param, Reference, Text
from sqlmetrics._request.sources import Source
from sqlmetrics._request.table import Decision, Table

_LABEL = re.compile(r"(other\d+_)?label(_\d+|_list)?")  # the parts that hold one


@dataclass(frozen=True)
class Recent:
    """Texts that dbt replaces on each run, so that only recent days are counted again.

    The first group is then the day. Rows without one are always counted again.
    """

    mode: Text  # becomes 'full' or 'recent'
    first_day: Text
    earlier_day: Text  # before the first in every time zone
    definition: int  # changes with what is counted


@dataclass(frozen=True, kw_only=True)
class Request:
    reads_whole_rows: ClassVar[bool] = False  # and not only the columns that it names
    sums_scores: ClassVar[bool] = False  # even where they are no probabilities
    ties_missing_scores: ClassVar[bool] = False  # with those of 0 or 1, rather than beyond them

    table: Table
    groups: tuple[Group, ...] = ()
    decision: Decision | None = None
    metrics: tuple[Asked, ...] = ()
    zero_division: float | None = None
    z: float | None = None  # half the width of an interval, in standard errors
    recent: Recent | None = None
    more_keys: tuple[str, ...] = ()  # columns that tell results apart within a group

    def build(self, sql: Any) -> None:
        """Adds its stages and its result to a `Pipeline`."""
        raise NotImplementedError

    def mark_blocks(self, sql: Any) -> None:
        """On a curve of blocks of scores, sets `is_opened` for those whose inside matters."""
        sql.add("curves/largest_gap", self)

    def add_keys(self, sql: Any) -> None:
        """Adds a stage, if it has keys beyond its groups, just before the rows are summed."""

    @property
    def keys(self) -> tuple[str, ...]:
        """The names of the groups inside the SQL."""
        return (*(f"group_{i}" for i in range(1, len(self.groups) + 1)), *self.more_keys)

    @property
    def all_groups(self) -> tuple[Group, ...]:
        """The groups of the result, then those that the SQL needs for itself."""
        by_group = self.decision and self.decision.by_group
        return (*self.groups, *(by_group.groups if by_group else ()))

    @property
    def tuned_keys(self) -> list[str]:
        """The names inside the SQL of the groups that have thresholds of their own."""
        by_group = self.decision and self.decision.by_group
        tuned = enumerate(by_group.groups if by_group else (), len(self.groups) + 1)
        return [f"group_{i}" for i, _ in tuned]

    @property
    def columns(self) -> dict[str, Reference | Param]:
        """Every column that is read, by the part that it plays."""
        found: dict[str, Reference | Param] = {**self.table.columns}
        if self.decision and isinstance(self.decision.threshold, Column | Expr | Param):
            found["threshold"] = self.decision.threshold
        return found | {f"group_{i}": group.column for i, group in enumerate(self.all_groups, 1)}

    @property
    def reads(self) -> list[tuple[Table, dict[str, Reference | Param]]]:
        """Each source as a table of its own, with the columns that are read from it."""
        table, columns = self.table, self.columns
        if not table.labels:
            return [(table, columns)]
        labels: dict[str, Reference | Param]
        labels = {p: columns.pop(p) for p in list(columns) if _LABEL.fullmatch(p)}
        for i, keys in enumerate(table.on):
            columns[f"pair_key_{i}"], labels[f"pair_key_{i}"] = keys
        return [(replace(table, labels=None, on=()), columns), (table.of_labels, labels)]

    @property
    def sides(self) -> tuple[Request, ...]:
        """The requests that each read one table."""
        return (self,)

    @property
    def number_parts(self) -> list[str]:
        numbers = ("score", "weight", "threshold", "worth", "stored_number")
        return [part for part in self.columns if part.startswith(numbers)]

    @property
    def time_parts(self) -> set[str]:
        periods = {f"group_{i}" for i, group in enumerate(self.all_groups, 1) if group.period}
        return periods | {"time"}

    @property
    def expected_range(self) -> tuple[float, float] | None:
        """The scores outside which the user must be told."""
        on_default = self.decision and self.decision.is_default
        return (0.0, 1.0) if on_default or self.needing_probabilities else None

    @property
    def needing_probabilities(self) -> list[str]:
        return [m.name.text for m in self.family("probabilities") if m.needs_probabilities]

    @property
    def named_negatives(self) -> list[Label]:
        """Labels that the call takes for the negative class; only the data can confirm it."""
        return []

    @property
    def squares_weights(self) -> bool:
        """Intervals under sampling weights need the sums of their squares."""
        return bool(self.z) and self.table.has_sampling_weights

    @property
    def exact(self) -> bool:
        return not any(metric.is_banded for metric in self.metrics)

    def family(self, name: str) -> tuple[Asked, ...]:
        return tuple(m for m in self.metrics if m.family == name and m.is_available)

    def column_of(self, metric: Asked) -> str:
        """The name of a metric inside the SQL."""
        return f"{metric.entry.stem}_{self.metrics.index(metric) + 1}"

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        return replace(self, table=change(self.table))

    def with_sources(self, source_of: Callable[[Table], Source]) -> Self:
        return self.with_tables(lambda table: table.with_sources(source_of))


def confidence(ci: object) -> float:
    level = ci if isinstance(ci, bool) else arguments.number("ci", ci)
    if not 0 < level < 1 - 1e-12:
        raise Error(f"ci must lie between 0 and 1, as in 0.95, not {ci!r}.")
    return NormalDist().inv_cdf((1 + level) / 2)
