"""`disparities`: each value of a column against a reference value, with an interval on the gap."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from sqlmetrics._errors import Error
from sqlmetrics._questions.base import DEFAULT_METRICS, Answer, Asker, ThresholdLike
from sqlmetrics._questions.metrics import Totals
from sqlmetrics._request import group_thresholds
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By, groups
from sqlmetrics._request.labels import Label
from sqlmetrics._request.metrics import Metrics
from sqlmetrics._request.references import Expr, Name

if TYPE_CHECKING:
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksDisparities(Asker[Answer]):
    def disparities(
        self,
        column: By,
        metrics: Metrics = None,
        *,
        reference: object = None,
        by: By = None,
        threshold: ThresholdLike = None,
        ci: float = 0.95,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """Each value of a column against a reference value, with an interval on the gap.

        `reference` is by default the most frequent value. `low` and `high` bound the difference.

        >>> gaps = p.disparities("channel", "selection_rate", reference="web")
        >>> gaps[["slice_value", "value", "difference", "ratio"]].round(4)
          slice_value   value  difference   ratio
        0         app  0.0087     -0.0079  0.5251
        1       store  0.0025     -0.0141  0.1505
        2         web  0.0166      0.0000  1.0000
        """
        found = groups({"column": column} if isinstance(column, Expr) else column, self._table)
        if len(found) != 1:
            raise Error("disparities takes one column. Combine several with sm.expr(...).")
        self._table.require_groups(found)
        default = DEFAULT_METRICS if self._table.label else ("selection_rate",)
        scope = self._scope(by, metrics, default, beta, zero_division, threshold, needs_label=False)
        if not scope["metrics"]:
            raise Error("disparities needs at least one metric.")
        for metric in (m for m in scope["metrics"] if m.entry.name != "flag_rate"):
            self._table.require_label(metric.name.text)
        scope["decision"] = self._table.decision(threshold, (*scope["groups"], *found))
        scope["groups"] += (replace(found[0], name=Name("slice_value")),)
        form, value = group_thresholds.comparable(reference)
        return self._answer(Disparities(**scope, z=confidence(ci), form=form, reference=value))


@dataclass(frozen=True, kw_only=True)
class Disparities(Totals):
    """The column is its last group."""

    result_kinds: ClassVar = {"metric": "text"}

    reference: str | float | None
    form: str  # in which the column is compared with it

    @property
    def number(self) -> float | None:
        """A reference from the command line is text, also for a column of numbers."""
        return Label(self.reference).number if isinstance(self.reference, str) else None

    def build(self, sql: Pipeline) -> None:
        self.add_totals(sql)
        self._mark_reference(sql, "n", " + ".join(self.table.answered))
        sql.result("questions/disparities", self, keys=self.keys[:-1])

    def add_beside_clusters(self, sql: Pipeline) -> None:
        self._mark_reference(sql, "all_rows", "total")
        sql.add("disparities/shared_clusters", self, keys=self.keys[:-1])

    def _mark_reference(self, sql: Pipeline, rows: str, weight: str) -> None:
        counts_weight = self.table.weight and not self.table.has_sampling_weights
        size = weight if counts_weight else rows
        sql.add("disparities/referred", self, keys=self.keys[:-1], size=size)

    def vet(self, session: Session, checks: Checks) -> None:
        super().vet(session, checks)
        if checks["used"] and not checks["references"]:
            raise Error(
                f"No row has the reference {self.reference!r} in {self.groups[-1].column!r}. "
                "Check its spelling, or leave out reference= to see the values."
            )
