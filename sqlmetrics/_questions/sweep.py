"""`sweep`: the counts and metrics at many thresholds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlmetrics._curves import grids, planning, portable, running
from sqlmetrics._errors import Error
from sqlmetrics._inputs import data_checks
from sqlmetrics._inputs.base import Plans
from sqlmetrics._inputs.stored_rollup import MOST_THRESHOLDS, StoredRollup
from sqlmetrics._questions import limits
from sqlmetrics._questions.base import (
    MAX_ROWS,
    Answer,
    Asker,
    Question,
    Thresholds,
    require_count_metrics,
)
from sqlmetrics._questions.metrics import Totals
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import Metrics
from sqlmetrics._request.sources import TableName
from sqlmetrics._request.thresholds import Grid, Listed, threshold_set
from sqlmetrics._run.probes import count

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksSweep(Asker[Answer]):
    def sweep(
        self,
        thresholds: Thresholds = None,
        *,
        metrics: Metrics = None,
        max_points: int | None = None,
        max_rows: int = MAX_ROWS,
        by: By = None,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The counts and metrics at many thresholds, highest first.

        `thresholds` is None for every distinct score, a number of evenly spaced ones, or a list.
        `max_points` thins an exact sweep to at most that many true rows for each group. A result
        of more than `max_rows` rows is refused rather than fetched.

        >>> p.sweep([0.1, 0.5], metrics=["precision", "recall"]).round(3)
           threshold  tp   fp  fn    tn  precision  recall
        0        0.5  27   20  82  4871      0.574   0.248
        1        0.1  68  159  41  4732      0.300   0.624
        """
        self._table.require_score("A sweep")
        self._table.require_threshold("A sweep")
        if max_points is not None:
            max_points = arguments.whole_number("max_points", max_points, at_least=2)
        default = ("precision", "recall", "f1", "fpr")
        return self._answer(
            (StoredSweep if isinstance(self._table, StoredRollup) else Sweep)(
                **self._scope(by, metrics, default, beta, zero_division),
                thresholds=threshold_set(thresholds, self._table.score_range),
                max_points=max_points,
                max_rows=arguments.whole_number("max_rows", max_rows, at_least=1),
            )
        )


@dataclass(frozen=True, kw_only=True)
class Sweep(Question):
    thresholds: Grid | Listed | None
    max_points: int | None
    max_rows: int

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count_metrics(self.metrics)
        if self.max_points and self.thresholds:
            raise Error("max_points thins an exact sweep. Give it or thresholds, not both.")

    @property
    def expected_range(self) -> tuple[float, float] | None:
        return self.table.score_range if isinstance(self.thresholds, Grid) else None

    def build(self, sql: Pipeline) -> None:
        if self.thresholds:
            grids.add(sql, self, self.thresholds)
        else:
            portable.chosen(sql).add(sql, self)
            if self.max_points:
                sql.add("sweep/spaced", self)
                sql.add("sweep/thinned", self)
            if self.max_points and self.table.weight:
                sql.add("sweep/entered", self)
            sql.add("curves/thresholds", self)
        sql.result("questions/sweep", self)

    def mark_blocks(self, sql: Pipeline) -> None:
        sql.add("sweep/spaced", self)
        sql.add("sweep/marked", self)

    def plans(self, session: Session) -> Plans:
        if self.max_points:
            per_unit = max(16, min(self.max_points * (1 if self.keys else 5), 100_000))
            return planning.for_openings(session, self, per_unit)
        return [None] if self.thresholds else planning.for_every_score(session, self)

    def run(self, session: Session) -> Result:
        self._refuse_long(session)
        is_whole = not self.thresholds and not self.max_points
        if not (is_whole and session.dialect.has_plans and session.is_steady(self)):
            return super().run(session)
        # Check columns would be as long as the sweep itself, so they come before and after it.
        checks = data_checks.alone(session, self)
        data_checks.reject_bad_rows(session, self, checks)
        plan = planning.for_whole_sweep(session, self)
        result = session.run(self, plan=plan, is_long=True)
        may_change = isinstance(self.table.source, TableName)
        if may_change and data_checks.alone(session, self) != checks:
            return super().run(session)
        return replace(result, checks=checks)

    def _refuse_long(self, session: Session) -> None:
        limit = self.max_rows
        if self.thresholds:
            limits.refuse_long_grid(
                session, self, "sweep", self.thresholds.size, ", or max_points="
            )
            return
        groups = count(session, self, "groups") if self.max_points and self.groups else 1
        if self.max_points and groups * self.max_points <= limit:
            return
        # On DuckDB the first rows settle it for a huge table, without reading the rest.
        peeks = session.dialect.has_plans
        if count(session, self, "rows", limit + 1 if peeks else None) > limit:
            remedy = "Thin it with max_points=1000, or ask for a grid with thresholds=101"
            for head in [limit + limit // 4, None] if peeks else [None]:
                size = count(session, self, "scores", head)
                limits.refuse_beyond_limit(self, "sweep", size, remedy, at_least=True)


class StoredSweep(Sweep):
    """A rollup holds its bands already, and can only be asked for thresholds among them."""

    stored_columns = ("score_low", "score_high")

    table: StoredRollup

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_points:
            raise Error(
                "A rollup has no exact sweep to thin. Choose among its grid with thresholds=."
            )
        if self.thresholds and self.thresholds.size > MOST_THRESHOLDS:
            raise Error("No rollup has so many thresholds. Leave out thresholds= to get its own.")

    def build(self, sql: Pipeline) -> None:
        bands = self.table.add_judged(sql, self, "band")
        running.in_one_window(sql, self, order="band")
        if self.thresholds:
            sql.add("rollup/chosen", self, bands=bands, grid=self.thresholds)
        else:
            sql.add("rollup/sound", self)
        sql.result("questions/sweep", self)

    def run(self, session: Session) -> Result:
        # A sweep may have no row to carry the checks.
        first = session.run(Totals(table=self.table, groups=self.groups), checked=True)
        checks, chosen = first.checks, self.thresholds
        self.table.vet(session, self, checks)
        size = chosen.size * len(first.frame) if chosen else checks["bands"]
        limits.refuse_beyond_limit(self, "sweep", size, "Use fewer thresholds or groups")
        if checks["used"] and not checks["bands"]:
            raise self.table.off_grid(session, None)
        result = session.run(self)
        frame: pd.DataFrame = result.frame
        for threshold in frame["threshold"][frame["tp"].isna()]:
            raise self.table.off_grid(session, float(threshold))
        return replace(result, checks=checks)
