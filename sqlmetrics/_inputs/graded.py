"""Rows whose label is a grade of relevance, for ranked lists."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import Error, counted, listing, warn
from sqlmetrics._inputs import rows
from sqlmetrics._inputs.two_classes import TwoClasses
from sqlmetrics._request.metrics import Asked

if TYPE_CHECKING:
    from sqlmetrics._request.base import Request
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline


class Graded(TwoClasses):
    used = "grade IS NOT NULL"
    checks = "graded_checks"
    may_hold_confidences = False

    @property
    def fills_labels(self) -> bool:
        return bool(self.labels) or super().fills_labels

    @property
    def judgements(self) -> Graded:
        """The table of labels, on its own."""
        bare = self.of_labels.without_predictions
        return replace(bare, weight=None, cluster=None, label_delay=None, missing_score="skip")

    def fitted(self, metric: Asked) -> Asked:
        if metric.family != "lists":
            raise Error(
                f"{metric.name.text} is no metric of a ranked list. Choose precision_at_10, "
                "recall_at_10, hit_rate_at_10, ndcg_at_10 (or any other k), ndcg, map or mrr."
            )
        return metric

    def add_rows(
        self,
        sql: Pipeline,
        q: Request,
        tally_by: str | None = None,
        add_bands: Callable[[], object] | None = None,
        **options: Any,
    ) -> None:
        rows.add_weighed(sql, q, **options | {"keeps_weightless": True})
        rows.add_labels(sql, q, "two_classes/labels")
        sql.add("ranking/graded", q)
        if self.score_of == "prediction":
            sql.add("two_classes/confidences", q)
        sql.add("two_classes/scored", q)

    def add_sums(self, sql: Pipeline, q: Request, **context: Any) -> None:
        self.add_rows(sql, q)
        sql.add("ranking/vetted", q)

    def report_skipped(self, q: Request, checks: Checks, rows_of: str = "") -> None:
        if skipped := checks["skipped"]:
            causes = "query, label or weight" if self.weight else "query or label"
            causes += ", or as too young for label_delay" * bool(checks.get("young"))
            rows = counted(skipped + checks["used"], "row")
            warn(f"{skipped:,} of {rows}{rows_of} skipped for a missing {causes}.", topic="skipped")

    def vet(self, session: Session, q: Request, checks: Checks) -> None:
        if bad := {*checks.get("bad_grades", ()), *checks.get("bad_judgements", ())}:
            raise Error(
                f"A label in a ranked list is a grade of 0 or more, but {self.label!r} holds "
                f"{listing(sorted(bad), 5)}. Name the relevant label with positive=, or convert "
                "them with sm.expr(...)."
            )
        super().vet(session, q, checks)
