"""`drift`: how far the scores have moved from those of a reference."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves import grids
from sqlmetrics._errors import counted, warn
from sqlmetrics._inputs.data_checks import ENOUGH_TO_TELL
from sqlmetrics._questions import referring
from sqlmetrics._questions.base import Answer, Asker, ThresholdLike
from sqlmetrics._request.groups import By, groups

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Checks, Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksDrift(Asker[Answer]):
    def drift(
        self,
        reference: Asker[Any],
        *,
        bins: int | Iterable[float] = 10,
        by: By = None,
        threshold: ThresholdLike = None,
    ) -> Answer:
        """How far the scores have moved from those of a reference. It needs no label.

        `reference` is a `Predictions` on the same connection. It is pooled over periods, and
        matched by every other group. `bins` is a number of its quantile bins, or their inner edges.

        >>> earlier = p.replace(where="id <= 2500")
        >>> p.replace(where="id > 2500").drift(earlier)[["n", "n_reference", "psi"]].round(4)
              n  n_reference     psi
        0  2500         2500  0.0101
        """
        ours = self._two_classes("drift")
        ours.require_score("drift")
        self._table.require_answers("drift")
        theirs, all_groups = referring.reference_table(reference, "drift"), groups(by)
        decision = ours.decision(threshold, all_groups)
        has_own = theirs.threshold is not None or theirs.prediction or decision.threshold is None
        if has_own and threshold is None:
            their_decision = theirs.decision(None)
        else:
            theirs, their_decision = replace(theirs, strict=ours.strict), decision
        side = referring.Scores(
            table=theirs.without_labels,
            groups=tuple(group for group in all_groups if not group.period),
            decision=their_decision,
        )
        question = Drift(
            table=ours.without_labels,
            groups=all_groups,
            decision=decision,
            reference=side,
            bins=referring.bins(bins),
        )
        return self._answer(question, reference=reference)


class Drift(referring.Referring):
    def build(self, sql: Pipeline) -> None:
        cells = self.add_tallies(sql)
        sql.add("grids/placed", self, lowest=0)
        self.table.sum_rows(sql, self, "bands", "band")
        grids.fill(sql, self, self.size)
        sql.add("drift/shares", self, cells=cells)
        sql.result("questions/drift", self, enough=ENOUGH_TO_TELL)

    def vet(self, session: Session, checks: Checks) -> None:
        super().vet(session, checks)
        if blind := checks.get("one_bin"):
            where = f" in {counted(blind, 'group')}" * bool(self.groups)
            warn(
                f"Nearly all scores of the reference are equal{where}, so one quantile bin holds "
                "every row, and psi and js_distance are 0 whatever has moved within it. Pass "
                "edges, as in drift(reference, bins=[0.5]), or watch flag_rate."
            )

    def finished(self, session: Session, result: Result) -> pd.DataFrame:
        frame = super().finished(session, result)
        if unmatched := int((frame["n_reference"] == 0).sum()):
            warn(
                f"The reference has no row for {counted(unmatched, 'group')}, so drift is undefined there."
            )
        return frame
