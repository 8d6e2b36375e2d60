"""`compare`: this model minus another, on the rows that both scored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmetrics._questions import influence, paired
from sqlmetrics._questions.base import DEFAULT_METRICS, Answer, Asker, ThresholdLike
from sqlmetrics._request.base import confidence
from sqlmetrics._request.groups import By
from sqlmetrics._request.metrics import Metrics
from sqlmetrics._request.references import ReferenceLike

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


class AsksCompare(Asker[Answer]):
    def compare(
        self,
        other: ReferenceLike | AsksCompare[Any],
        metrics: Metrics = None,
        *,
        on: ReferenceLike | Sequence[ReferenceLike] | None = None,
        by: By = None,
        threshold: ThresholdLike = None,
        other_threshold: ThresholdLike = None,
        ci: float = 0.95,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """This model minus another, with paired intervals and tests, on the rows that both scored.

        `other` is a score column, which shares this model's threshold, or a `Predictions` on the
        same connection, which brings its own. Where their rows differ, `on` is the key of a pair.

        >>> p.compare("score_v2", "roc_auc")[["difference", "low", "high", "p_value"]].round(4)
           difference    low    high  p_value
        0     -0.0279 -0.045 -0.0108   0.0014
        """
        this, keys = self._paired_rows("compare"), paired.pairing_keys(on)
        scope = self._scope(by, metrics, DEFAULT_METRICS, beta, zero_division, threshold)
        if other_threshold is None and not isinstance(other, Asker):
            other_threshold = threshold
        shared = {"groups": scope["groups"], "metrics": scope["metrics"], "on": keys}
        side = paired.rival(this, other, threshold=other_threshold, **shared)
        question = Compare(
            **scope, on=keys, others=(side,), z=confidence(ci), is_moved=threshold is not None
        )
        return self._answer(question, other=other)


@dataclass(frozen=True, kw_only=True)
class Compare(paired.Paired):
    result_kinds: ClassVar = {"metric": "text"}

    is_moved: bool = False  # the call gives this model a threshold

    @property
    def caveats(self) -> list[str]:
        own, theirs = (side.decision for side in self.sides)
        assert own and theirs
        if not (self.family("counts") and self.is_moved and theirs.is_default) or own.fixed == 0.5:
            return super().caveats
        return [
            "threshold= applies only to this model; the other is decided by the default 0.5. "
            "Give it a threshold of its own, or pass other_threshold= to compare.",
            *super().caveats,
        ]

    @property
    def prefixes(self) -> list[str]:
        return ["this", "other"]

    def build(self, sql: Pipeline) -> None:
        rows = self.add_rows(sql)
        influence.add_row_values(sql, self, self.on_cells, self.prefixes)
        influence.add_spreads(sql, self, self.on_cells, self.prefixes)
        self.add_areas(sql, rows, self.prefixes, {"this": [0], "other": [1]})
        sql.add("paired/tests", self, shows_bounds=False)
        sql.result("questions/compare", self)

    def skipped(self, rows: str) -> str:
        return (
            f"{rows} skipped, since not both models have a label and a prediction there. "
            "n_only_this and n_only_other count those that one model has."
        )
