"""`best_threshold`: where a metric is best, under floors and ceilings on others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmetrics._curves import grids, planning, portable, running
from sqlmetrics._errors import Error
from sqlmetrics._inputs.base import Input, Plans
from sqlmetrics._inputs.tags import EachTag, Tags
from sqlmetrics._questions.base import (
    MAX_ROWS,
    Answer,
    Asker,
    Question,
    Thresholds,
    require_count_metrics,
    require_direction,
)
from sqlmetrics._request import arguments, groups
from sqlmetrics._request import metrics as metric_names
from sqlmetrics._request.group_thresholds import remembered
from sqlmetrics._request.groups import By, Group
from sqlmetrics._request.metrics import Asked, Metric
from sqlmetrics._request.thresholds import Grid, Listed, threshold_set

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksBestThreshold(Asker[Answer]):
    def best_threshold(
        self,
        metric: str | Metric = "f1",
        *,
        at_least: Mapping[Any, float] | None = None,
        at_most: Mapping[Any, float] | None = None,
        thresholds: Thresholds = None,
        by: By = None,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The threshold at which a metric is best, under floors and ceilings on others.

        Every distinct score is tried, or else `thresholds`; so is flagging nothing (1e308). Of
        equally good ones the highest wins. The result can be given to `threshold=`. With tags
        each gets its own, unless the metric is a micro mean.

        >>> p.best_threshold("recall", at_least={"precision": 0.5}).round(3)
           feasible  threshold     n  n_skipped  tp  fp  fn    tn  recall  precision
        0      True      0.268  5000          0  49  48  60  4843    0.45      0.505
        """
        table, each_tag = self._table, None
        if isinstance(table, Tags):
            by, each_tag = _without_tag(by, table), None if _is_micro(metric) else table.tag_group
            table = table.as_kind(EachTag)
        table.require_score("best_threshold")
        table.require_threshold("best_threshold")
        scope = self._scope(by, [metric], (), beta, zero_division, fitted_to=table)
        scope |= {
            "table": table,
            "each_tag": each_tag,
            "more_keys": ("class_key",) * bool(each_tag),
        }
        constraints = _constraints(table, at_least, at_most, beta)
        if each_tag and any(_is_micro(c.metric.name.text) for c in constraints):
            raise Error("A micro mean is of all tags together. Optimise one too, such as f1_micro.")
        asked = tuple(dict.fromkeys([*scope.pop("metrics"), *(c.metric for c in constraints)]))
        tried = threshold_set(thresholds, self._table.score_range)
        require_count_metrics(asked)
        require_direction(asked[0])
        return self._answer(
            BestThreshold(**scope, metrics=asked, constraints=constraints, thresholds=tried)
        )


def _without_tag(by: By, table: Tags) -> By:
    name = table.tag_group.name.text
    listed = [] if by is None else groups.listed(by, table)
    return [key for key in listed if not (isinstance(key, str) and key == name)]


def _is_micro(metric: object) -> bool:
    return isinstance(metric, str) and metric.strip().lower().endswith("_micro")


@dataclass(frozen=True)
class Constraint:
    metric: Asked
    is_floor: bool
    bound: float

    def test(self, slack: float = 1e-14) -> str:
        """A bound that is met exactly must not be lost to rounding."""
        margin = slack * abs(self.bound)
        return f">= {self.bound - margin}" if self.is_floor else f"<= {self.bound + margin}"


@dataclass(frozen=True, kw_only=True)
class BestThreshold(Question):
    result_kinds: ClassVar = {"feasible": "flag"}

    constraints: tuple[Constraint, ...]
    thresholds: Grid | Listed | None
    each_tag: Group | None = None

    @property
    def expected_range(self) -> tuple[float, float] | None:
        return self.table.score_range if isinstance(self.thresholds, Grid) else None

    def build(self, sql: Pipeline) -> None:
        keys, dialect, totals = self.keys, sql.dialect, None
        opens = dialect.opens_blocks and self._is_bounded and self.table.has_plain_rows
        opens &= not sql.target.plan
        if self.thresholds:
            grids.add(sql, self, self.thresholds)
        else:
            if opens:
                sql.share_source(self)
            totals = (planning.opened(self) if opens else portable.chosen(sql)).add_bare(sql, self)
            sql.add("curves/thresholds", self)
        if dialect.distributed and not (self.thresholds or opens):
            # Each block has its own finalists, so that no window sees every score.
            running.add_block_column(sql, self)
            keys = (*keys, "block")
        self._add_best(sql, keys, joins=bool(dialect.has_plans and sql.target.plan))
        sql.add("best_threshold/finalists", self, keys=keys)
        sql.add("best_threshold/wholes", self)
        sql.add("best_threshold/candidates", self)
        self._add_best(sql, self.keys)
        sql.add("best_threshold/highest", self)
        sql.result("questions/best_threshold", self, totals=totals)

    def mark_blocks(self, sql: Pipeline) -> None:
        sql.add("curves/thresholds", self)
        self._add_best(sql, self.keys)
        sql.add("best_threshold/highest", self)
        sql.add("best_threshold/marked", self)

    def _add_best(self, sql: Pipeline, keys: tuple[str, ...], *, joins: bool = False) -> None:
        judged = sql.add("best_threshold/judged", self)
        template = "best_by_join" if joins else "best"
        sql.add(f"best_threshold/{template}", self, "best", keys=keys, judged=judged)

    def plans(self, session: Session) -> Plans:
        if self.thresholds:
            return [None]
        choose = planning.for_openings if self._is_bounded else planning.for_every_score
        return choose(session, self)

    @property
    def _is_bounded(self) -> bool:
        """Whether the counts at the edges of a block limit the metrics inside it."""
        return all(metric.entry.monotone for metric in self.metrics)

    def answer(self, session: Session) -> pd.DataFrame:
        if self.thresholds and self.thresholds.size > MAX_ROWS:
            raise Error(
                "That grid is too long. Without thresholds=, every distinct score is tried."
            )
        frame = super().answer(session)
        frame.attrs.update(remembered((*self.groups, *filter(None, [self.each_tag]))))
        return frame

    def kinds_of_result(self, session: Session, result: Result) -> dict[str, str]:
        own = {self.each_tag.name.text: "class"} if self.each_tag else {}
        return super().kinds_of_result(session, result) | own

    def lacks_value(self, frame: pd.DataFrame) -> bool:
        return True  # a threshold whose value is undefined might have won


def _constraints(
    table: Input, at_least: object, at_most: object, beta: float
) -> tuple[Constraint, ...]:
    found: list[Constraint] = []
    for argument, given in (("at_least", at_least), ("at_most", at_most)):
        if given is not None and not isinstance(given, Mapping):
            raise Error(f"{argument} must map metrics to bounds, as in {{'precision': 0.9}}.")
        for name, value in (given or {}).items():
            metric = table.fitted(*metric_names.asked([name], (), beta))
            bound = arguments.number(f"The bound on {metric.name.text}", value)
            if not metric.entry.low <= bound <= metric.entry.high:
                raise Error(
                    f"{metric.name.text} lies between {metric.entry.low:g} and "
                    f"{metric.entry.high:g}, so {bound:g} is no bound for it. For 90%, write 0.9."
                )
            found.append(Constraint(metric, argument == "at_least", bound))
    for floor in (c for c in found if c.is_floor):
        for ceiling in (c for c in found if not c.is_floor and c.bound < floor.bound):
            if floor.metric.means(ceiling.metric):
                raise Error(
                    f"{floor.metric.name.text} cannot be at least {floor.bound:g} "
                    f"and at most {ceiling.bound:g}."
                )
    return tuple(found)
