"""DuckDB's own ways to a curve, each faster than grouping by score on some kind of data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlmetrics._curves import running
from sqlmetrics._curves.base import Curve, need_of
from sqlmetrics._curves.portable import Apart
from sqlmetrics._request.catalog import Need

if TYPE_CHECKING:
    from sqlmetrics._sql.pipeline import Pipeline


@dataclass(frozen=True)
class Ranks(Apart):
    """Sort once, and look at the positives' ranks. For many distinct scores and no weights."""

    supplies = Need.POSITIVES

    def serves(self, q: Any) -> bool:
        return super().serves(q) and not q.table.weight

    def add_beside(self, sql: Pipeline, q: Any, totals: str, rows: str) -> dict[str, str]:
        sql.add("curves/duckdb/places", q)
        sql.add("curves/duckdb/positive_places", q)
        sql.add("curves/duckdb/reached", q, totals=totals)
        sql.add("curves/duckdb/at_positives", q)
        return {"all_negatives": "MAX(all_negatives)"}


@dataclass(frozen=True)
class SortedRows(Curve):
    """For a whole sweep: the four counts, and no measure, at every score."""

    rescans: bool
    scale: float = 1.0  # a power of 2 that makes each weight a whole number

    def serves(self, q: Any) -> bool:
        return False

    def add(self, sql: Pipeline, q: Any) -> None:
        q.table.add_rows(sql, q)
        rows = sql.add("curves/duckdb/units", q, scale=self.scale)
        sql.add("curves/duckdb/all_units", q)
        if self.rescans:
            sql.again(rows)
        else:
            sql.resume(rows, q)
        sql.add("curves/duckdb/sorted_rows", q)
        sql.add("curves/duckdb/at_last_rows", q, scale=self.scale)


@dataclass(frozen=True)
class Gaps(Apart):
    """With weights and few positives: merge the negatives between each two positives."""

    supplies = Need.POSITIVES

    def serves(self, q: Any) -> bool:
        return super().serves(q) and bool(q.table.weight)

    def add_beside(self, sql: Pipeline, q: Any, totals: str, rows: str) -> dict[str, str]:
        sql.add("curves/duckdb/gaps", q, totals=totals, rows=(rows, sql.again(rows)))
        running.add(sql, q, need=need_of(q))
        return {}


@dataclass(frozen=True, kw_only=True)
class Bitmap(Apart):
    """Sort nothing: count the pairs that positives win by looking negatives up in a bitmap."""

    supplies = Need.PAIRS

    words: int
    low: float
    high: float
    log_odds: bool  # whether the bitmap, from low to high, is spaced by log odds
    sampled_percent: float = 100.0

    def serves(self, q: Any) -> bool:
        return super().serves(q) and not q.table.weight and not q.keys

    def add_beside(self, sql: Pipeline, q: Any, totals: str, rows: str) -> dict[str, str]:
        def add_bits() -> str:
            for stage in ("positioned", "celled", "bits"):
                sql.add(f"curves/duckdb/{stage}", q, plan=self)
            return sql.last

        bits = add_bits()
        q.table.add_rows(sql, q, sampled_percent=self.sampled_percent)
        sql.add("curves/duckdb/bitmap", q, plan=self, rows=bits, sample=add_bits())
        sql.again(bits)
        looked_up = sql.add("curves/duckdb/looked_up", q)
        negatives = (looked_up, sql.again(looked_up))
        sql.add("curves/duckdb/pairs_won", q, totals=totals, negatives=negatives)
        return {"tie_share": "tie_share"}
