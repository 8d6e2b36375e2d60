"""`metrics`: one row of counts and metrics for each group."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlmetrics._inputs.base import Plans
from sqlmetrics._questions.base import DEFAULT_METRICS, Answer, Asker, Question, ThresholdLike
from sqlmetrics._request import arguments
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import ACCURACY, Metrics

if TYPE_CHECKING:
    from sqlmetrics._run.session import Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksMetrics(Asker[Answer]):
    def metrics(
        self,
        metrics: Metrics = None,
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        ci: float | None = None,
        beta: float = 1.0,
        zero_division: float | None = None,
        exact: bool = True,
    ) -> Answer:
        """The confusion counts and the metrics, one row for each group.

        Metrics of all families can be mixed. An undefined value is NaN (NULL in SQL), unless
        `zero_division` gives another. `ci=0.95` adds the bounds of a confidence interval to each.
        With `exact=False`, metrics of the ranking come from bands of scores, in one scan with no
        sort. Each is followed by `_min` and `_max`, between which the exact value must lie.

        >>> p.metrics(["precision", "recall"], by="channel").round(3)
          channel     n  n_skipped  tp  fp  fn    tn  precision  recall
        0     app  1718          0   7   8  30  1673      0.467   0.189
        1   store  1598          0   2   2  13  1581      0.500   0.133
        2     web  1684          0  18  10  39  1617      0.643   0.316
        """
        exact = arguments.flag("exact", exact)
        scope = self._scope(by, metrics, DEFAULT_METRICS, beta, zero_division, threshold, exact)
        return self._answer(Totals(**scope, z=None if ci is None else confidence(ci)))


class Totals(Question):
    def trials(self) -> Iterator[Question]:
        if self.table.is_tagged:
            yield self  # an item may be in several groups
            return
        yield Totals(table=self.table, decision=self.decision, metrics=self.vetted_metrics)
        if self.table.cluster:  # whether each group has enough of them
            yield self.with_metrics((self.table.fitted(ACCURACY),))

    def plans(self, session: Session) -> Plans:
        return self.table.plans(session, self)

    def build(self, sql: Pipeline) -> None:
        self.add_totals(sql)
        sql.result("questions/metrics", self)

    def add_totals(self, sql: Pipeline) -> None:
        self.share_source(sql)
        self.table.add_totals(sql, self)
        self.add_intervals(sql)
