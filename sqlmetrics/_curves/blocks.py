"""The curves that count in blocks of scores, which takes one scan and no sort."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves import running
from sqlmetrics._curves.base import Curve
from sqlmetrics._request.catalog import Need

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


@dataclass(frozen=True)
class Blocks(Curve):
    """Each block is one level, with the true counts at its lowest score. For `exact=False`."""

    supplies = Need.BLOCKS
    top = "top_score"

    per_unit: int = 256  # about so many blocks for each unit of log odds

    def serves(self, q: Any) -> bool:
        return not q.exact

    def add(self, sql: Pipeline, q: Any) -> None:
        self.add_blocks(sql, q)
        sql.add("curves/doubts", q)

    def add_blocks(self, sql: Pipeline, q: Any, **context: Any) -> str:
        """Returns the stage of the tallies."""
        q.table.add_rows(sql, q, "blocks", partial(running.add_block_column, sql, q, self.per_unit))
        tallies = sql.add("curves/set_aside", q)
        q.table.sum_rows(sql, q, "blocks", "block", own="own_", **context)
        self._add_running(sql, q)
        return tallies

    def _add_running(self, sql: Pipeline, q: Any, *, is_long: bool = False) -> None:
        counts_rows = q.table.has_whole_counts and sql.target.checked
        running.in_one_window(sql, q, top=self.top, counts_rows=counts_rows, is_long=is_long)


@dataclass(frozen=True)
class Opened(Blocks):
    """Read again, and tell apart only the scores that can matter. The answer is then exact.

    The question says which: its `mark_blocks` sets `is_opened` on the curve of the blocks.
    """

    def serves(self, q: Any) -> bool:
        # Losses cannot be tallied, and all rows would be kept for the checks.
        return all(m.entry.opens for m in q.family("ranking")) and not q.family("probabilities")

    def add(self, sql: Pipeline, q: Any) -> None:
        self._add_opened(sql, q, self.add_blocks(sql, q, checked=False))

    def add_bare(self, sql: Pipeline, q: Any) -> str | None:
        if not sql.dialect.materializes:
            return super().add_bare(sql, q)  # one more use of the tallies would be one more scan
        tallies = self.add_blocks(sql, q, checked=False)
        curve = self._add_opened(sql, q, tallies, checked=False)
        sql.resume(tallies, q)
        totals = q.table.sum_rows(sql, q, "counts")
        sql.resume(curve, q)
        return str(totals)

    def _add_opened(self, sql: Pipeline, q: Any, tallies: str, **context: Any) -> str:
        q.mark_blocks(sql)
        marked = sql.last
        sql.add("curves/opened_blocks", q, marked=marked)
        q.table.add_rows(sql, q, None, partial(sql.add, "curves/opened_range", q))
        running.add_block_column(sql, q, self.per_unit)
        sql.add("curves/opened_rows", q)
        q.table.sum_rows(sql, q, "scores", "score", own="own_", checked=False)
        sql.add("curves/first_read", q, tallies=tallies, **context)
        sql.add("curves/opened_levels", q, "levels", marked=marked)
        self._add_running(sql, q, is_long=bool(q.table.amounts))  # `value` opens the most scores
        return sql.add("curves/compared_reads", q)
