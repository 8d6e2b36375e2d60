"""`slices`: the values of several columns, ranked by a metric."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from sqlmetrics._curves.portable import Levels
from sqlmetrics._errors import Error, listing, warn
from sqlmetrics._inputs.base import Plans
from sqlmetrics._questions.base import Answer, Asker, Question, ThresholdLike, require_direction
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import By, Group, groups
from sqlmetrics._request.metrics import Metric

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._run.session import Result, Session
    from sqlmetrics._sql.pipeline import Pipeline


class AsksSlices(Asker[Answer]):
    def slices(
        self,
        columns: By,
        metric: str | Metric = "f1",
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        min_rows: int = 30,
        beta: float = 1.0,
        zero_division: float | None = None,
    ) -> Answer:
        """The values of several columns, ranked by a metric, worst first.

        Values with fewer than `min_rows` rows are too few to judge, and left out.

        >>> p.slices(["country", "channel"], "recall").head(2).round(3)
          slice_column slice_value     n  recall  overall
        0      channel       store  1598   0.133    0.248
        1      country          NO   401   0.182    0.248
        """
        named = None if metric == "f1" else [metric]
        scope, slices = (
            self._scope(by, named, ("f1",), beta, zero_division, threshold),
            groups(columns, self._table),
        )
        self._table.require_groups(slices)
        min_rows = arguments.whole_number("min_rows", min_rows, at_least=0)
        if not slices:
            raise Error("slices needs at least one column, and exactly one metric.")
        if len({column.name for column in slices}) < len(slices):
            raise Error(
                "slices has a column twice. Name each once, as in {'week': sm.period(...)}."
            )
        require_direction(scope["metrics"][0])
        return self._answer(Slices(**scope, slices=slices, min_rows=min_rows))


@dataclass(frozen=True, kw_only=True)
class Slices(Question):
    result_kinds: ClassVar = {"slice_column": "text"}

    slices: tuple[Group, ...]
    min_rows: int

    @property
    def all_groups(self) -> tuple[Group, ...]:
        return (*super().all_groups, *self.slices)

    @property
    def keys(self) -> tuple[str, ...]:
        return (*super().keys, "slice_number", "slice_value")

    def add_keys(self, sql: Pipeline) -> None:
        sql.add("slices/sliced", self)

    def plans(self, session: Session) -> Plans:
        return [None, Levels()]

    def build(self, sql: Pipeline) -> None:
        self.table.add_totals(sql, self)
        sql.result("questions/slices", self, keys=self.keys[:-2])

    def finished(self, session: Session, result: Result) -> pd.DataFrame:
        frame = super().finished(session, result)
        names = [s.name.text for s in self.slices if s.name.text not in {*frame["slice_column"]}]
        if names and result.checks["used"]:
            warn(
                f"No value of {listing(names)} has min_rows={self.min_rows} rows, so none is "
                "shown. Lower min_rows, or cut a continuous column into bins with sm.expr(...)."
            )
        return frame
