"""The curves that every engine can run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves import running
from sqlmetrics._curves.base import Curve, need_of
from sqlmetrics._request.catalog import Need
from sqlmetrics._sql import rereading

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


def chosen(sql: Pipeline) -> Curve:
    """Generated SQL has seen no data, and gets the curve that suits any."""
    return sql.target.plan or Levels()


@dataclass(frozen=True)
class Levels(Curve):
    """Group by score, then take running sums. The table's measures ride along, in one scan."""

    supplies = Need.EVERY_SCORE

    tallies: bool = False  # merge equal rows first, for few distinct scores

    def add(self, sql: Pipeline, q: Any) -> None:
        self._add_levels(sql, q)
        running.add(sql, q)

    def add_totals(self, sql: Pipeline, q: Any) -> None:
        self._add_levels(sql, q)
        if sql.dialect.distributed and need_of(q) == Need.PAIRS:
            # A block can stand for all its scores, which needs no join and so no second read.
            running.add_block_column(sql, q)
            running.in_one_window(sql, q, keys=(*q.keys, "block"), need=Need.PAIRS)
            sql.add("curves/merged_blocks", q)
            running.in_one_window(sql, q, need=Need.PAIRS, order="block")
            self.add_areas(sql, q, "carried", {"tie_share": "tie_share"})
        else:
            running.add(sql, q, need=need_of(q))
            self.add_areas(sql, q, "carried" if q.decision.fixed is None else "by score")

    def _add_levels(self, sql: Pipeline, q: Any) -> None:
        q.table.add_rows(sql, q, "scores" if self.tallies else None)
        sql.add("curves/ranked", q)
        q.table.sum_rows(sql, q, "levels", "score", own="own_", are_few=self.tallies)


@dataclass(frozen=True)
class Leading(Curve):
    """Each score of at least the `size` highest rows, which a LIMIT finds. The rest is one level."""

    supplies = Need.BLOCKS

    size: int
    rescans: bool = False  # a call knows that a second read is cheap

    def add(self, sql: Pipeline, q: Any) -> None:
        q.table.add_rows(sql, q)
        # DuckDB keeps rows faster than it parses a file again.
        rescans = not sql.dialect.has_plans and rereading.is_repeatable(q, sql.dialect)
        add_cut = partial(sql.add, "curves/leading", q, first=sql.last, size=self.size)
        if rescans or self.rescans:
            is_dear = sql.reading(q).parses or sql.target.checked or sql.dialect.fences_by_limit
            tally_by = "decisions" if is_dear else None
            q.table.add_rows(sql, q, tally_by, lambda: add_cut(rows=sql.last))
        else:
            add_cut(rows=sql.last)
        sql.add("curves/ranked", q)
        sql.fence()
        q.table.sum_rows(sql, q, "levels", "score", own="own_")
        running.in_one_window(sql, q)
        sql.add("curves/enough", q, size=self.size)


@dataclass(frozen=True)
class Apart(Curve):
    """Where a second read is cheap, the sort need not drag the other measures along."""

    supplies = Need.EVERY_SCORE

    rescans: bool = True  # False where reading the source again is dearer than keeping its rows

    def add(self, sql: Pipeline, q: Any) -> None:
        self.add_beside(sql, q, *self.add_counts(sql, q))

    def add_totals(self, sql: Pipeline, q: Any) -> None:
        totals, rows = self.add_counts(sql, q)
        self.add_areas(sql, q, columns=self.add_beside(sql, q, totals, rows))
        sql.add("beside", q, totals=totals)

    def add_counts(self, sql: Pipeline, q: Any) -> tuple[str, str]:
        """The stage of the totals, and one of single rows, which is the last."""
        if self.rescans:
            q.table.add_sums(sql, q)
            totals = sql.last
            q.table.add_rows(sql, q)
            return totals, sql.last
        q.table.add_rows(sql, q)
        rows = sql.last
        return q.table.sum_rows(sql, q, "counts"), sql.resume(rows, q)

    def add_beside(self, sql: Pipeline, q: Any, totals: str, rows: str) -> dict[str, str]:
        """The curve. Returns what stands in for `tie_share` and `all_negatives`."""
        sql.add("curves/used", q)
        sql.add("curves/levels", q)
        running.add(sql, q, need=need_of(q))
        return {}
