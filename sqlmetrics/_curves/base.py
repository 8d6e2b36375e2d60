"""What every curve says of itself, and how the metrics of the ranking follow from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from sqlmetrics._request.catalog import Need

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


def need_of(q: Any) -> Need:
    """What a request's metrics of the ranking need. DeLong's variance takes more than the pairs."""
    needs: list[Need] = [metric.entry.needs for metric in q.family("ranking")]
    return max(needs + [Need.POSITIVES] * bool(q.z and not q.table.cluster))


class Curve(ABC):
    """A row for each level of scores: its `positives` and `negatives`, and the four counts.

    A curve that reads the source twice sets `check_gave_up` where the reads differ.
    """

    supplies: ClassVar[Need]
    top: ClassVar[str] = "score"  # the column with a level's highest score

    def serves(self, q: Any) -> bool:
        """Whether the request's metrics of the ranking are right on this curve."""
        return self.supplies >= need_of(q)

    @abstractmethod
    def add(self, sql: Pipeline, q: Any) -> None: ...

    def add_bare(self, sql: Pipeline, q: Any) -> str | None:
        """As `add`, but it may leave the table's totals and checks in the stage that it returns."""
        self.add(sql, q)
        return None

    def add_totals(self, sql: Pipeline, q: Any) -> None:
        """One row for each of the keys, with the table's measures and the ranking's metrics."""
        totals = self.add_bare(sql, q)
        self.add_areas(sql, q, None if totals else "carried")
        if totals:
            sql.add("beside", q, totals=totals)

    def add_areas(
        self,
        sql: Pipeline,
        q: Any,
        own_counts: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> None:
        """`columns` stand in for `tie_share` and `all_negatives` in the formulas."""
        assert self.serves(q), f"{self} cannot give these metrics."
        given = {"metrics": q.family("ranking"), "columns": columns or {}}
        sql.add("curves/areas", q, own_counts=own_counts, **given)
