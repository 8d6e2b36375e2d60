"""`estimate`: the counts and metrics to expect before labels arrive."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import Error, counted, warn
from sqlmetrics._questions import referring
from sqlmetrics._questions.base import (
    DEFAULT_METRICS,
    Answer,
    Asker,
    ThresholdLike,
    require_count_metrics,
)
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import Metrics

if TYPE_CHECKING:
    from sqlmetrics._inputs.two_classes import TwoClasses
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksEstimate(Asker[Answer]):
    def estimate(
        self,
        metrics: Metrics = None,
        *,
        reference: Asker[Any] | None = None,
        bins: int | Iterable[float] = 20,
        by: By = None,
        threshold: ThresholdLike = None,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The counts and metrics to expect before labels arrive.

        Each score is taken as its row's probability or, with a labelled `reference`, each row is
        positive at the rate of its bin there. This assumes that a score still means what it meant:
        it cannot notice a model that has become wrong.

        >>> p.estimate(["precision", "recall"]).round(2)
              n  n_skipped     tp     fp     fn       tn  precision  recall
        0  5000          0  32.92  14.08  74.86  4878.14        0.7    0.31
        """
        ours = self._two_classes("estimate")
        ours.require_score("estimate")
        ours.require_answers("estimate")
        scope = self._scope(
            by, metrics, DEFAULT_METRICS, beta, zero_division, threshold, needs_label=False
        )
        require_count_metrics(scope["metrics"])
        if any(metric.needs_amounts for metric in scope["metrics"]):
            raise Error("estimate has only the four counts. For value, give values= as numbers.")
        side = None
        if reference is not None:
            theirs = referring.reference_table(reference, "estimate")
            theirs.require_label("The reference of estimate")
            _report_other_positive(ours, theirs)
            decision = scope["decision"]
            side = referring.Scores(
                table=replace(theirs, strict=ours.strict),
                groups=tuple(group for group in scope["groups"] if not group.period),
                decision=decision if decision.threshold is not None or theirs.prediction else None,
            )
        scope["table"] = ours.without_labels
        question = Estimate(**scope, reference=side, bins=referring.bins(bins))
        return self._answer(question, reference=reference)


def _report_other_positive(ours: TwoClasses, theirs: TwoClasses) -> None:
    with suppress(Error):  # the reference spells its classes otherwise
        if ours.positive and not theirs.is_positive(ours.positive):
            warn(
                f"The positive class is {ours.positive!r} here, but not in the reference, whose "
                "labels give the rates. Pass the same positive= to both, or leave it out here."
            )


class Estimate(referring.Referring):
    @property
    def needing_probabilities(self) -> list[str]:
        return [] if self.reference else ["an estimate without a reference"]

    def build(self, sql: Pipeline) -> None:
        if self.reference:
            # The threshold is an edge too.
            by_decision = bool(self.reference.decision)
            cells = self.add_tallies(sql, by_decision=by_decision)
            sql.add("estimate/rated", self, cells=cells, by_decision=by_decision)
        else:
            self.table.add_rows(sql, self, "decisions")
        sql.add("estimate/expected", self)
        sql.result("questions/estimate", self)

    def vet(self, session: Session, checks: Checks) -> None:
        super().vet(session, checks)
        if unrated := checks.get("unrated"):
            warn(
                f"{counted(unrated, 'row')} skipped, since the reference has no labelled row in "
                "their bin and group. Use fewer bins, or a longer reference."
            )
