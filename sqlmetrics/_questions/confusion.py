"""`confusion`: one row for each cell of the matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlmetrics._errors import Error
from sqlmetrics._questions.base import Answer, Asker, Question, ThresholdLike
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import By

if TYPE_CHECKING:
    from sqlmetrics._run.session import Checks, Session
    from sqlmetrics._sql.pipeline import Pipeline

NORMALIZE = ("actual", "predicted", "all")
MAX_CELLS = 50_000_000


class AsksConfusion(Asker[Answer]):
    def confusion(
        self,
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        normalize: str | None = None,
        worst: int | None = None,
        max_rows: int = MAX_CELLS,
    ) -> Answer:
        """The confusion matrix, one row for each cell.

        `normalize` adds each cell's share of its "actual" class, its "predicted" class or "all".
        `worst=10` gives only the ten most confused pairs of classes, largest first. A matrix with
        more than `max_rows` cells is refused rather than fetched.

        >>> p.confusion()
           actual  predicted     n  weight
        0       0          0  4871    4871
        1       0          1    20      20
        2       1          0    82      82
        3       1          1    27      27
        """
        self._table.require_one_label("A confusion matrix", "per_class() for each tag")
        if worst is not None:
            worst = arguments.whole_number("worst", worst, at_least=1)
        if normalize is not None:
            arguments.choice("normalize", normalize, NORMALIZE)
        max_rows = arguments.whole_number("max_rows", max_rows, at_least=1)
        scope = self._scope(by, threshold=threshold)
        return self._answer(Confusion(**scope, normalize=normalize, worst=worst, max_rows=max_rows))


@dataclass(frozen=True, kw_only=True)
class Confusion(Question):
    stored_columns = ("n_tp", "n_fp", "n_fn", "n_tn", "negative_label", "positive_label")

    normalize: str | None
    worst: int | None = None
    max_rows: int = MAX_CELLS

    def vet(self, session: Session, checks: Checks) -> None:
        if (cells := int(max(checks.get("cells", ()), default=0))) > self.max_rows:
            raise Error(
                f"This confusion matrix would have {cells:,} rows, and the limit is "
                f"{self.max_rows:,}. Ask per_class(), or count only the pairs that occur: "
                "confusion(worst=100). If you have the memory (about 450 bytes a row), raise "
                "max_rows=."
            )
        super().vet(session, checks)

    def build(self, sql: Pipeline) -> None:
        (self.table.add_occurring_cells if self.worst else self.table.add_cells)(sql, self)
        sql.result("questions/confusion", self)
